// Writes a placement into a rendered workload.
import { unlessEmpty } from './collections';
import { PRODUCT_LABEL } from './discovered-labels';
import { FindingId } from './findings';
import { fail, isPlainObject, show } from './input';
import { NVIDIA } from './names';
import { podRequests } from './pod-requests';
import { PodSettings } from './pod-settings';
import { podTemplatesOf, queuedPartOf } from './pod-templates';

type Json = Record<string, unknown>;

interface Term {
  matchExpressions?: Json[];
}

interface Container {
  name?: string;
  restartPolicy?: string;
  resources?: { limits?: Json; requests?: Json; claims?: Json[] };
}

export interface PodTemplate {
  metadata?: { labels?: Json };
  spec: {
    containers: Container[];
    initContainers?: Container[];
    nodeName?: string;
    nodeSelector?: Json;
    tolerations?: Json[];
    resourceClaims?: Json[];
    affinity?: {
      nodeAffinity?: {
        requiredDuringSchedulingIgnoredDuringExecution?: { nodeSelectorTerms?: Term[] };
        preferredDuringSchedulingIgnoredDuringExecution?: Json[];
      };
    };
  };
}

interface Edit {
  readonly where: string;
  readonly settings: PodSettings;
  readonly container?: string;
  readonly warn?: (id: FindingId, message: string) => void;
}

/** Without paths, it places the templates that `podTemplatesOf` finds. */
export function applyPlacement(workload: Json, edit: Edit, paths: readonly string[]): void {
  labelWorkload(workload, edit);
  const known = podTemplatesOf(workload).map(({ path }) => `/${path.join('/')}`);
  for (const path of paths.length > 0 ? paths : [known[0] ?? '/spec/template']) {
    const templates = valuesAt(workload, path);
    if (templates.length === 0 || !templates.every(isPodTemplate)) {
      refuse(edit, `there is no pod template (an object with spec.containers) at ${show(path)}; correct podTemplatePaths, or add a container`);
    }
    templates.forEach((template) => placePod(template, edit));
  }
}

export function labelWorkload(workload: Json, edit: Edit): void {
  if (workload.kind === 'DaemonSet' && edit.settings.selectors.length > 1) {
    refuse(edit, 'a DaemonSet\'s controller replaces the affinity that keeps pods on a group; place one DaemonSet on each pool');
  }
  addLabels(queuedPartOf(workload), edit);
}

function refuse({ where }: Pick<Edit, 'where'>, problem: string): never {
  return fail(where, 'placement-refused', problem);
}

/** Follows a JSON pointer or a dotted path, in which `*` stands for every item. */
function valuesAt(root: unknown, path: string): unknown[] {
  const steps = path.startsWith('/') ? path.split('/').map((step) => step.replace(/~1/g, '/').replace(/~0/g, '~')) : path.split(/[.[\]]/);
  return steps.filter(Boolean).reduce((values: unknown[], step) => values.flatMap((value) => {
    if (typeof value !== 'object' || value === null) {
      return [];
    }
    return step === '*' ? Object.values(value) : [(value as Json)[step]];
  }), [root]);
}

function isPodTemplate(value: unknown): value is PodTemplate {
  return isPlainObject(value) && isPlainObject(value.spec) && Array.isArray(value.spec.containers) && value.spec.containers.length > 0;
}

/** Sets values that the workload does not contradict. */
function assign(edit: Pick<Edit, 'where'>, target: Json, values: object, field: string): void {
  for (const [key, value] of Object.entries(values).filter((entry) => entry[1] !== undefined)) {
    // Charts write '' for a class that they leave unset.
    const isSet = Object.hasOwn(target, key) && (target[key] !== '' || field !== '');
    if (isSet && String(target[key]) !== value) {
      refuse(edit, `its ${field}${key} is ${show(target[key])}, but the placement needs ${show(value)}; remove it, or place the workload to match`);
    }
    target[key] = value;
  }
}

function addLabels(object: Pick<PodTemplate, 'metadata'>, edit: Edit): void {
  if (Object.keys(edit.settings.labels).length > 0) {
    assign(edit, (object.metadata ??= {}).labels ??= {}, edit.settings.labels, 'label ');
  }
}

function withAdded(list: Json[] | undefined, additions: readonly object[]): Json[] {
  const fingerprint = (item: object): string => JSON.stringify(Object.entries(item).sort());
  const present = new Set(list?.map(fingerprint));
  return [...list ?? [], ...additions.filter((item) => !present.has(fingerprint(item))) as Json[]];
}

/** For a pod that may run on any node, but only in its tenant's sandbox. */
export function sandboxPod({ spec }: PodTemplate, where: string, runtimeClassName: string | undefined): void {
  assign({ where }, spec, { runtimeClassName }, '');
}

export function placePod(template: PodTemplate, shared: Edit): void {
  // A copy for each template: YAML would write a shared object as an alias.
  const edit = { ...shared, settings: JSON.parse(JSON.stringify(shared.settings)) as PodSettings };
  const { spec } = template;
  const { nodeSelector, tolerations, priorityClassName, runtimeClassName, resourceClaims } = edit.settings;
  if (spec.nodeName) {
    refuse(edit, `its nodeName is ${show(spec.nodeName)}, which admission refuses; select the node by its kubernetes.io/hostname label`);
  }
  addLabels(template, edit);
  assign(edit, spec, { priorityClassName, runtimeClassName }, '');
  assign(edit, spec.nodeSelector ??= {}, nodeSelector, 'nodeSelector ');
  if (tolerations.length > 0) {
    spec.tolerations = withAdded(spec.tolerations, tolerations);
  }

  addAffinity(template, edit);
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

function addAffinity({ spec }: PodTemplate, edit: Edit): void {
  const { terms, preferences, selectors } = edit.settings;
  const affinity = (spec.affinity ??= {}).nodeAffinity ??= {};
  const required = affinity.requiredDuringSchedulingIgnoredDuringExecution ??= {};
  const own = required.nodeSelectorTerms?.length ? required.nodeSelectorTerms : [{}];
  checkAffinity(spec.nodeSelector ?? {}, own, edit);
  // Terms are ORed, so one without the pool would let the pod leave it. A term that has it already is not multiplied again.
  required.nodeSelectorTerms = own.flatMap((term) => {
    const extended = terms.map((requirements) => ({ ...term, matchExpressions: withAdded(term.matchExpressions, requirements) }));
    const unchanged = extended.find(({ matchExpressions }) => matchExpressions.length === term.matchExpressions?.length);
    return JSON.parse(JSON.stringify(unchanged ? [unchanged] : extended)) as Term[];
  });
  if (selectors.length > 1) {
    affinity.preferredDuringSchedulingIgnoredDuringExecution = withAdded(affinity.preferredDuringSchedulingIgnoredDuringExecution, preferences);
    spec.nodeSelector = unlessEmpty(spec.nodeSelector ?? {});
  }
}

/** What keeps the pod from all nodes with one of these values for each key, if anything does. */
function obstacleTo(known: Readonly<Record<string, readonly string[]>>, selector: Json, terms: readonly Term[]): Json | undefined {
  const excludes = ({ key, operator, values }: Json): boolean => Object.hasOwn(known, String(key)) && known[String(key)].every((value) => {
    const isListed = Array.isArray(values) && values.includes(value);
    return operator === 'DoesNotExist' || operator === (isListed ? 'NotIn' : 'In');
  });
  const obstacles = terms.map((term) => term.matchExpressions?.find(excludes));
  return Object.entries(selector).map(([key, value]) => ({ key, operator: 'In', values: [value] })).find(excludes)
    ?? (obstacles.every(Boolean) ? obstacles[0] : undefined);
}

function checkAffinity(selector: Json, terms: readonly Term[], edit: Edit): void {
  const { selectors, products } = edit.settings;
  const labels = selectors.map((each) => Object.fromEntries(Object.entries(each).map(([key, value]) => [key, [value]])));
  const obstacles = labels.map((known) => obstacleTo(known, selector, terms));
  if (obstacles.every(Boolean)) {
    refuse(edit, `its node affinity requires ${show(obstacles[0])}, which no node of the pool meets; remove that, or place the workload to match`);
  }
  // The catalogue may lack a spelling of the card, so this only warns.
  if (products.length > 0 && obstacleTo({ [PRODUCT_LABEL]: products }, selector, terms)) {
    edit.warn?.('selector-unmatched', `it selects a ${PRODUCT_LABEL} that the nodes it is placed on do not have, so its pods would wait forever; `
      + `remove that, or select ${products.filter((product) => !products.includes(`NVIDIA-${product}`)).join(' or ')}`);
  }
}

const isGpu = (name: string, edit: Edit): boolean => name.startsWith(NVIDIA.prefix) && !edit.settings.nonGpus.includes(name);

function gpuRequests({ resources }: Container, edit: Edit): Array<[string, number]> {
  return Object.entries({ ...resources?.requests, ...resources?.limits })
    .filter(([name, amount]) => isGpu(name, edit) && String(amount) !== '0').map(([name, amount]) => [name, Number(amount)]);
}

/** Other containers may ask for GPUs too, on their own or by another placement. */
function checkGpuRequests(template: PodTemplate, edit: Edit): void {
  const { containers, initContainers = [] } = template.spec;
  const { limits, resourceClaims, ceilings } = edit.settings;
  const all = [...containers, ...initContainers];
  const requestsOf = (container: Container): Array<[string, number]> => gpuRequests(container, edit);
  if (resourceClaims.length === 0 && !Object.keys(limits).some((name) => isGpu(name, edit))) {
    const [asked] = all.filter(({ name }) => edit.container === undefined || name === edit.container).flatMap(requestsOf);
    if (asked) {
      refuse(edit, `its container asks for ${asked[0]}, but a count of 0 places a CPU-only pod; remove that request, or give its amount as the count`);
    }
  }
  const requests = podRequests(template.spec);
  for (const [resource] of all.flatMap(requestsOf)) {
    const needed = requests.get(resource) ?? 0;
    const most = ceilings[resource] ?? 0;
    if (needed > most) {
      refuse(edit, `its containers ask for ${needed} ${resource} in all, but the grant and a node of the pool give one pod ${most}; ask for fewer, or raise the grant`);
    }
  }
}

function chooseContainer({ spec }: PodTemplate, edit: Edit): Container {
  const all = [...spec.containers, ...spec.initContainers ?? []];
  const names = all.map(({ name }) => name).join(', ');
  if (edit.container === undefined) {
    return spec.containers.length === 1 ? spec.containers[0] : refuse(edit, `the pod has several containers (${names}); name one with the container option`);
  }
  return all.find(({ name }) => name === edit.container) ?? refuse(edit, `the pod has no container ${show(edit.container)}; use one of ${names}`);
}

function requestDevices(template: PodTemplate, edit: Edit): void {
  const { limits } = edit.settings;
  const container = chooseContainer(template, edit);
  const resources = container.resources ??= {};
  const other = gpuRequests(container, edit).find(([name]) => !(name in limits));
  if (other) {
    refuse(edit, `its container already asks for ${other[0]}, but the placement gives ${Object.keys(limits).join(', ')}; remove that request`);
  }
  assign(edit, resources.limits ??= {}, limits, 'limit of ');
  assign(edit, resources.requests ??= {}, limits, 'request of ');
}

function claimDevices(template: PodTemplate, edit: Edit): void {
  const { spec } = template;
  // Numbered on from those of an earlier placement, which belong to another container.
  const taken = spec.resourceClaims?.length ?? 0;
  const claims = edit.settings.resourceClaims.map((claim, index) => ({ ...claim, name: `gpu-${taken + index}` }));
  const resources = chooseContainer(template, edit).resources ??= {};
  spec.resourceClaims = withAdded(spec.resourceClaims, claims);
  resources.claims = withAdded(resources.claims, claims.map(({ name }) => ({ name })));
}
