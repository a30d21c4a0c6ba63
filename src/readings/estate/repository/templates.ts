// The pods that workloads in files would make.
import { GpuUse } from './gpu-use';
import { allContainers } from '../../../kube/containers';
import { locationOf } from '../../../kube/files';
import { KubeObject, ObjectRef, refOf } from '../../../kube/object';
import { podTemplatesOf } from '../../../kube/pod-templates';
import { parseQuantity } from '../../../kube/quantity';
import { PodSpec, PodTemplate, TEMPLATE } from '../../../kube/shapes/pods';
import { Misfit, shaped } from '../../../kube/shapes/shape';
import { Release } from '../../../nvidia/chart-values';
import { VISIBLE_DEVICES } from '../../../nvidia/device-injection';
import { FieldPath } from '../../../util/data';
import { isAccelerator, mentionsGpus } from '../accelerators';
import { podFacts, PodFacts, TemplateFacts } from '../snapshot/pods';
import { Snapshot } from '../snapshot/snapshot';

/** Tools differ on whether a bare `on` among the arguments is text, and no check reads them. */
const CONTAINERS = [{ ...TEMPLATE.spec.containers[0], args: 'any' }] as const;
const JUDGED_TEMPLATE = { ...TEMPLATE, spec: { ...TEMPLATE.spec, containers: CONTAINERS, initContainers: CONTAINERS } };

/** Adds those that have to do with GPUs. It stops at a field of the wrong type, and returns that. */
export function readTemplates(object: KubeObject, snapshot: Snapshot): Misfit | undefined {
  const workload = { ...refOf(object), namespace: object.metadata.namespace ?? snapshot.unstatedNamespace };
  for (const { template: written, path, locate } of podTemplatesOf(object)) {
    if (!mentionsGpus(JSON.stringify(written)) && !asksForDevices(written.spec)) {
      continue;
    }
    const template = shaped(written, JUDGED_TEMPLATE) as PodTemplate | Misfit;
    if (template instanceof Misfit) {
      return template;
    }
    const { spec = {} } = template;
    snapshot.noteImages(spec, workload, () => locationOf(object));
    snapshot.templates.push({
      ...factsOf(workload, template),
      locate: (field) => locationOf(object, locate(field) ?? path),
      refusedRequest: refusedRequest(spec),
    });
  }
  return undefined;
}

const asksForDevices = (spec: object): boolean =>
  [...JSON.stringify(spec).matchAll(/"([\w.-]+\/[\w.-]+)":/g)].some(([, key]) => isAccelerator(key));

/** What a chart's values suggest of its pods. Only rendering the chart would show it. */
export function templateOfValues({ ref, namespace = '', values }: Release, use: GpuUse): TemplateFacts {
  const { field, limits, runtimeClass, privileged, variable } = use;
  const container = {
    resources: { limits },
    securityContext: { privileged: privileged !== undefined },
    env: variable && [{ name: VISIBLE_DEVICES, value: variable.value }],
  };
  const facts = factsOf(ref, { spec: { runtimeClassName: runtimeClass, containers: [container] } });
  const fieldOf = (path: FieldPath): FieldPath =>
    (path.includes('env') && variable?.field) || (path.includes('privileged') && privileged) || field;
  return { ...facts, namespace, locate: (path) => locationOf(values, fieldOf(path)), isGuess: true };
}

function factsOf(workload: ObjectRef, { metadata, spec }: PodTemplate): PodFacts {
  const { name, namespace = '' } = workload;
  const { labels, annotations } = metadata ?? {};
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace, labels, annotations }, spec };
  return { ...podFacts(pod), workload };
}

/** The API server wants an extended resource under limits, in whole units, and any request equal to it. */
function refusedRequest(spec: PodSpec): string | undefined {
  for (const { name, resources: { limits = {}, requests = {} } = {} } of allContainers(spec)) {
    for (const resource of Object.keys({ ...limits, ...requests }).filter(isAccelerator)) {
      const limit = parseQuantity(limits[resource] ?? NaN);
      if (!Number.isInteger(limit) || parseQuantity(requests[resource] ?? limit) !== limit) {
        return `container ${name} must have ${resource} under limits, as a whole number that equals any request`;
      }
    }
  }
  return undefined;
}
