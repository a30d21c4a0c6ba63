// Writes a placement into a rendered workload.
import { keepToClique } from './clique';
import { containersOf, runTogether } from '../../kube/containers';
import { queuedPartOf, workloadKindOf } from '../../kube/pod-templates';
import { podRequests } from '../../kube/pod-use';
import { LabelRequirement } from '../../kube/shapes/common';
import { Container, NodeTerm } from '../../kube/shapes/pods';
import { fail } from '../../model/input';
import { classKeeping, PodSettings } from '../../model/pod-settings';
import { isGpuAmong } from '../../model/units';
import { unlessEmpty } from '../../util/collections';
import { Editable, editableCopy, Fields, show } from '../../util/data';
import { ReadTemplate } from '../templates';

export type EditablePod = Editable<ReadTemplate['pod']>;

interface Edit {
  readonly where: string;
  readonly settings: PodSettings;
  readonly container?: string;
}

export function labelWorkload(workload: Fields, edit: Edit): void {
  if (workloadKindOf(workload)?.onEachNode && edit.settings.selectors.length > 1) {
    refuse(
      edit,
      "a DaemonSet's controller replaces the affinity that keeps pods on a group; place one DaemonSet on each pool",
    );
  }
  addLabels(queuedPartOf(workload), edit);
}

function refuse({ where }: Pick<Edit, 'where'>, problem: string): never {
  return fail(where, 'placement-refused', problem);
}

/** Sets values that the workload does not contradict. */
function assign(edit: Pick<Edit, 'where'>, target: Fields, values: object, field: string): void {
  for (const [key, value] of Object.entries(values).filter((entry) => entry[1] !== undefined)) {
    // Charts write '' for a class that they leave unset.
    const isSet = Object.hasOwn(target, key) && (target[key] !== '' || field !== '');
    if (isSet && String(target[key]) !== value) {
      refuse(
        edit,
        `its ${field}${key} is ${show(target[key])}, but the placement needs ${show(value)}; ` +
          'remove it, or place the workload to match',
      );
    }
    if (!isSet) {
      target[key] = value;
    }
  }
}

function addLabels(object: Pick<EditablePod, 'metadata'>, edit: Edit): void {
  if (Object.keys(edit.settings.labels).length > 0) {
    assign(edit, ((object.metadata ??= {}).labels ??= {}), edit.settings.labels, 'label ');
  }
}

function withAdded<T extends object>(list: readonly T[] | undefined, additions: readonly T[]): Array<Editable<T>> {
  const fingerprint = (item: object): string => JSON.stringify(Object.entries(item).sort());
  const items = (list ?? []).map(editableCopy);
  const present = new Set(items.map(fingerprint));
  return [...items, ...additions.map(editableCopy).filter((item) => !present.has(fingerprint(item)))];
}

/** For a pod that may run on any node, but only in its tenant's sandbox. */
export function sandboxPod({ spec }: EditablePod, where: string, runtimeClassName: string | undefined): void {
  assign({ where }, spec, { runtimeClassName }, '');
}

export function placePod(template: EditablePod, edit: Edit): void {
  const { spec } = template;
  const { nodeSelector, tolerations, runtimeClassName, resourceClaims } = edit.settings;
  if (spec.nodeName) {
    refuse(
      edit,
      `its nodeName is ${show(spec.nodeName)}, which admission refuses; ` +
        'select the node by its kubernetes.io/hostname label',
    );
  }
  addLabels(template, edit);
  if (edit.settings.priorityClassName !== undefined) {
    spec.priorityClassName = classKeeping(edit.settings, spec.priorityClassName, (problem) => refuse(edit, problem));
  }
  assign(edit, spec, { runtimeClassName }, '');
  assign(edit, (spec.nodeSelector ??= {}), nodeSelector, 'nodeSelector ');
  if (tolerations.length > 0) {
    spec.tolerations = withAdded(spec.tolerations, tolerations);
  }

  addAffinity(template, edit);
  if (edit.settings.keepsToClique) {
    keepToClique(template);
  }
  if (resourceClaims.length > 0) {
    claimDevices(template, edit);
  }
  if (Object.keys(edit.settings.limits).length > 0) {
    requestDevices(template, edit);
  } else if (edit.container !== undefined) {
    chooseContainer(template, edit);
  }
  checkGpuRequests(template, edit);
}

function addAffinity({ spec }: EditablePod, edit: Edit): void {
  const { terms, preferences, selectors } = edit.settings;
  const affinity = ((spec.affinity ??= {}).nodeAffinity ??= {});
  const required = (affinity.requiredDuringSchedulingIgnoredDuringExecution ??= {});
  const own: readonly NodeTerm[] = required.nodeSelectorTerms?.length ? required.nodeSelectorTerms : [{}];
  // Terms are ORed, so one without the pool would let the pod leave it. A term that has it already is not multiplied
  // again.
  required.nodeSelectorTerms = own.flatMap((term) => {
    const extended = terms.map((requirements) => ({
      ...term,
      matchExpressions: withAdded<LabelRequirement>(term.matchExpressions, requirements),
    }));
    const unchanged = extended.find(
      ({ matchExpressions }) => matchExpressions.length === term.matchExpressions?.length,
    );
    return editableCopy(unchanged ? [unchanged] : extended);
  });
  if (selectors.length > 1) {
    affinity.preferredDuringSchedulingIgnoredDuringExecution = withAdded(
      affinity.preferredDuringSchedulingIgnoredDuringExecution,
      preferences.map(editableCopy),
    );
    spec.nodeSelector = unlessEmpty(spec.nodeSelector ?? {});
  }
}

const isGpu = (name: string, edit: Edit): boolean => isGpuAmong(edit.settings.gpuNames, name);

function gpuRequests({ resources }: Container, edit: Edit): Array<[string, number]> {
  return Object.entries({ ...resources?.requests, ...resources?.limits })
    .filter(([name, amount]) => isGpu(name, edit) && String(amount) !== '0')
    .map(([name, amount]) => [name, Number(amount)]);
}

/** Other containers may ask for GPUs too, on their own or by another placement. */
function checkGpuRequests(template: EditablePod, edit: Edit): void {
  const { limits, resourceClaims, ceilings } = edit.settings;
  const all = containersOf(template.spec);
  const requestsOf = (container: Container): Array<[string, number]> => gpuRequests(container, edit);
  if (resourceClaims.length === 0 && !Object.keys(limits).some((name) => isGpu(name, edit))) {
    const [asked] = all
      .filter(({ name }) => edit.container === undefined || name === edit.container)
      .flatMap(requestsOf);
    if (asked) {
      refuse(
        edit,
        `its container asks for ${asked[0]}, but a count of 0 places a CPU-only pod; ` +
          'remove that request, or give its amount as the count',
      );
    }
  }
  const requests = podRequests(template.spec);
  for (const [resource] of all.flatMap(requestsOf)) {
    const needed = requests.get(resource) ?? 0;
    const most = ceilings[resource] ?? 0;
    if (needed > most) {
      refuse(
        edit,
        `its containers ask for ${needed} ${resource} in all, ` +
          `but the grant and a node of the pool give one pod ${most}; ask for fewer, or raise the grant`,
      );
    }
  }
}

function chooseContainer({ spec }: EditablePod, edit: Edit): Editable<Container> {
  const all = containersOf(spec);
  const names = all.map(({ name }) => name).join(', ');
  if (edit.container === undefined) {
    return spec.containers?.length === 1
      ? spec.containers[0]
      : refuse(edit, `the pod has several containers (${names}); name one with the container option`);
  }
  return (
    all.find(({ name }) => name === edit.container) ??
    refuse(edit, `the pod has no container ${show(edit.container)}; use one of ${names}`)
  );
}

function requestDevices(template: EditablePod, edit: Edit): void {
  const { limits } = edit.settings;
  const container = chooseContainer(template, edit);
  const resources = (container.resources ??= {});
  const other = gpuRequests(container, edit).find(([name]) => !(name in limits));
  if (other) {
    refuse(
      edit,
      `its container already asks for ${other[0]}, but the placement gives ${Object.keys(limits).join(', ')}; ` +
        'remove that request',
    );
  }
  assign(edit, (resources.limits ??= {}), limits, 'limit of ');
  assign(edit, (resources.requests ??= {}), limits, 'request of ');
}

/** Like a request for a GPU, a claim passes between containers that never run together. */
function claimDevices(template: EditablePod, edit: Edit): void {
  const { spec } = template;
  const container = chooseContainer(template, edit);
  const rivals = containersOf(spec).filter((other) => runTogether(spec, container, other));
  const busy = new Set(rivals.flatMap(({ resources }) => resources?.claims ?? []).map(({ name }) => name));
  const claims = (spec.resourceClaims ??= []);
  for (const { resourceClaimTemplateName } of edit.settings.resourceClaims) {
    const idle = claims.find(
      (claim) => claim.resourceClaimTemplateName === resourceClaimTemplateName && !busy.has(claim.name),
    );
    const name = idle?.name ?? freeClaimName(claims);
    if (!idle) {
      claims.push({ name, resourceClaimTemplateName });
    }
    ((container.resources ??= {}).claims ??= []).push({ name });
    busy.add(name);
  }
}

function freeClaimName(claims: ReadonlyArray<{ name?: string }>): string {
  let index = claims.length;
  while (claims.some(({ name }) => name === `gpu-${index}`)) {
    index++;
  }
  return `gpu-${index}`;
}
