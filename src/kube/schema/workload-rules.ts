// What the API server demands of a built-in workload beyond its schema. These are the rules that people break; the
// server has more.
import { Flaw, invalid, nameFlaws } from './flaw';
import { FieldPath, show } from '../../util/data';
import { containerPath, containersOf } from '../containers';
import { isOfKind } from '../decode';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  dnsSubdomainUpTo,
  hasSyntax,
  LABEL_KEY,
  LABEL_VALUE,
  NameSyntax,
  PORT_NAME,
} from '../name-syntax';
import { KubeObject, Labels } from '../object';
import { selectsEverything, selectsLabels } from '../selectors';
import { Container, PodSpec, PodTemplate } from '../shapes/pods';

/** A StatefulSet's name becomes a host's and a Job's a label's value. A CronJob adds 11 characters for its Jobs. */
const NAMES: Readonly<Record<string, NameSyntax>> = {
  StatefulSet: DNS_LABEL,
  Job: dnsSubdomainUpTo(63),
  CronJob: dnsSubdomainUpTo(52),
};
/** All others have a domain. */
const STANDARD_RESOURCE = /^(cpu|memory|ephemeral-storage|hugepages-.+)$/;

/**
 * @param workload decoded
 * @param path of its pod template
 */
export function workloadFlaws(workload: KubeObject, pod: PodTemplate, path: FieldPath): Flaw[] {
  const { kind, metadata } = workload;
  const name = metadata.name === metadata.generateName ? metadata.name.replace(/-$/, '') : metadata.name;
  return [
    ...nameFlaws(['metadata', 'name'], name, (!metadata.generateName && NAMES[kind]) || DNS_SUBDOMAIN),
    ...labelFlaws(['metadata', 'labels'], metadata.labels),
    ...(path.length > 0 ? labelFlaws([...path, 'metadata', 'labels'], pod.metadata?.labels) : []),
    ...labelFlaws([...path, 'spec', 'nodeSelector'], pod.spec?.nodeSelector),
    ...selectorFlaws(workload, pod.metadata?.labels ?? {}),
    ...restartFlaws(workload, pod.spec ?? {}, [...path, 'spec', 'restartPolicy']),
    ...podFlaws(workload, pod.spec ?? {}, path),
  ];
}

function* labelFlaws(path: FieldPath, labels: Labels = {}): Iterable<Flaw> {
  for (const [key, value] of Object.entries(labels)) {
    if (!hasSyntax(key, LABEL_KEY)) yield invalid([...path, key], 'is no valid key', `use ${LABEL_KEY.expected}`);
    yield* nameFlaws([...path, key], value, LABEL_VALUE);
  }
}

function* selectorFlaws(workload: KubeObject, labels: Labels): Iterable<Flaw> {
  if (!isOfKind(workload, 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet') || !workload.spec?.selector) return;
  const { selector } = workload.spec;
  if (selectsEverything(selector)) {
    yield invalid(['spec', 'selector'], 'is empty', "put the template's labels under matchLabels");
  } else if (!selectsLabels(selector, labels)) {
    yield invalid(['spec', 'selector'], 'does not select the pod template', 'give the template those labels');
  }
}

function* restartFlaws(workload: KubeObject, { restartPolicy }: PodSpec, field: FieldPath): Iterable<Flaw> {
  if (isOfKind(workload, 'Job', 'CronJob')) {
    if (!restartPolicy || restartPolicy === 'Always') {
      yield invalid(field, `${restartPolicy ? 'cannot be Always' : 'is required'} in a Job`, 'use Never or OnFailure');
    }
  } else if (workload.kind !== 'Pod' && (restartPolicy === 'Never' || restartPolicy === 'OnFailure')) {
    yield invalid(field, `must be Always in a ${workload.kind}`, 'remove it, or use a Job');
  }
}

function* podFlaws(workload: KubeObject, spec: PodSpec, path: FieldPath): Iterable<Flaw> {
  const containers = containersOf(spec);
  const volumes = spec.volumes ?? [];
  const pathOf = (container: Container): FieldPath => [...path, ...containerPath(spec, container)];
  yield* distinctNameFlaws(containers.map((container) => [container.name, pathOf(container)]));
  yield* distinctNameFlaws(volumes.map(({ name }, index) => [name, [...path, 'spec', 'volumes', index]]));

  const claims = isOfKind(workload, 'StatefulSet') ? (workload.spec?.volumeClaimTemplates ?? []) : [];
  const mountable = new Set([...volumes.map(({ name }) => name), ...claims.map(({ metadata }) => metadata?.name)]);
  for (const container of containers) {
    yield* containerFlaws(container, pathOf(container), mountable);
  }
}

function* distinctNameFlaws(named: ReadonlyArray<[string | undefined, FieldPath]>): Iterable<Flaw> {
  const seen = new Set<string | undefined>();
  for (const [name, path] of named) {
    yield* nameFlaws([...path, 'name'], name, DNS_LABEL);
    if (name && seen.has(name)) yield invalid([...path, 'name'], `repeats ${show(name)}`, 'choose another');
    seen.add(name);
  }
}

function* containerFlaws(container: Container, path: FieldPath, volumes: Set<string | undefined>): Iterable<Flaw> {
  const { volumeMounts = [], ports = [], resources } = container;
  for (const [index, { name }] of volumeMounts.entries()) {
    if (name && !volumes.has(name)) {
      const field = [...path, 'volumeMounts', index, 'name'];
      yield invalid(field, `is ${show(name)}, but the pod has no such volume`, 'add the volume, or correct the name');
    }
  }
  for (const [index, { name }] of ports.entries()) {
    yield* nameFlaws([...path, 'ports', index, 'name'], name, PORT_NAME);
  }
  for (const side of ['limits', 'requests'] as const) {
    for (const name of Object.keys(resources?.[side] ?? {})) {
      if (!name.includes('/') && !STANDARD_RESOURCE.test(name)) {
        const fix = "use cpu, memory, ephemeral-storage, or a device's name with its domain";
        yield invalid([...path, 'resources', side, name], 'is no resource of a container', fix);
      }
    }
  }
}
