import { possibleConfigs } from './requests';
import { groupBy, listSome, sortedUnique } from '../../../model/collections';
import { PRODUCT_LABEL } from '../../../model/discovered-labels';
import { isConfined, trustKey } from '../../../model/holdings';
import { NVIDIA } from '../../../model/names';
import { TenantModel } from '../../../model/types';
import { GPUS, unitsOf } from '../../../model/units';
import { ObjectRef } from '../../references';
import { computeInstanceIn, isOtherAccelerator, unshared } from '../accelerators';
import { AuditFinding, AuditId, finding, guess, located } from '../findings';
import { Share } from '../schemes';
import { nodeRef, podRef } from '../snapshot/snapshot';
import { sharingIn } from '../stack/plugin-config';
import { ClusterView, GpuNode } from '../view';

/** One object's hold on a node. */
interface Use {
  readonly namespace: string;
  readonly object: ObjectRef;
  /** Undefined for a pod without a GPU. */
  readonly resource?: string;
  readonly isSlice?: boolean;
  readonly share?: Share;
}

/** Uses that are equally close to each other. */
interface Group {
  readonly id: keyof typeof WAYS;
  readonly uses: readonly Use[];
  /** The scheme or the MIG instance. */
  readonly through?: string;
  /** What would make it untrue. */
  readonly unless?: string;
}

const OWN_NODES = 'if they do not trust each other, give each its own nodes; otherwise declare them as tenants';
const OWN_DEVICES = 'give each whole GPUs or MIG slices; if they trust each other, declare them as tenants with one trustDomain';

const WAYS = {
  'sharing-time-slicing': ['share GPUs by time-slicing: one can exhaust the memory of the others, and its fault stops them all', OWN_DEVICES],
  'sharing-mps': ['share GPUs through MPS: they run in one GPU context, and the fault of one stops them all', OWN_DEVICES],
  'sharing-software': [
    'share a GPU with limits in software only: a pod can bypass its limit, and its fault stops the others',
    OWN_DEVICES,
  ],
  'sharing-mig-instance': ['hold compute instances, which share the memory of their GPU instance', OWN_DEVICES],
  'sharing-mig': ['share a node by MIG slices: their GPU memory is separate, but they share the kernel and the driver', OWN_NODES],
  'sharing-whole-gpu': ['share a node by whole GPUs: their GPUs are separate, but they share the kernel and the driver', OWN_NODES],
  'sharing-cpu-only': ['share a GPU node, some of them with pods that hold no GPU', 'taint the GPU nodes and move those pods, or pass a platform namespace to --system-namespace'],
} satisfies Partial<Record<AuditId, [string, string]>>;

export function* sharingFindings(view: ClusterView): Iterable<AuditFinding> {
  const claims = groupBy(view.claimedDevices(), ({ node }) => node);
  for (const node of view.gpuNodes.values()) {
    const uses = (view.userPodsByNode.get(node.name) ?? []).flatMap((pod): Use[] => {
      const use = { namespace: pod.namespace, object: podRef(pod) };
      const resources = view.gpusOf(pod);
      if (resources.length === 0 && !pod.share) {
        // What a pod does with an unknown accelerator is reported as not checked.
        return pod.devices && Object.keys(pod.devices).some(isOtherAccelerator) ? [] : [use];
      }
      return (resources.length > 0 ? resources : [NVIDIA.gpu]).map((resource) => {
        const { slice, sharing } = node.hardware.offers.get(resource) ?? {};
        const share = node.registration?.allMig
          ? undefined
          : pod.share ?? (sharing?.scheme && { scheme: sharing.scheme, cards: [] });
        return { namespace: use.namespace, object: use.object, resource, isSlice: slice !== undefined, share };
      });
    });
    for (const { namespace, claim, device } of claims.get(node.name) ?? []) {
      const isSlice = (node.hardware.draDevices.get(device)?.unit ?? GPUS) !== GPUS;
      uses.push({ namespace, object: { kind: 'ResourceClaim', namespace, name: claim }, resource: device, isSlice });
    }
    yield* sharingOn(view, node, uses);
  }
}

/** From the closest sharing to the loosest. Namespaces that were reported together are not reported again. */
function* sharingOn(view: ClusterView, node: GpuNode, uses: readonly Use[]): Iterable<AuditFinding> {
  const holders = uses.filter(({ resource }) => resource !== undefined);
  if (holders.length === 0) {
    return;
  }
  const doubt = [...node.hardware.offers.values()].find((offer) => offer.doubt)?.doubt;
  const onDevice = [...replicaGroups(node, holders), ...softwareGroups(holders), ...instanceGroups(node, holders)];
  const onNode: Group[] = [
    { id: 'sharing-mig', uses: holders.filter(({ isSlice }) => isSlice) },
    { id: 'sharing-whole-gpu', uses: holders, unless: doubt && `they are shares that discovery does not know of: ${doubt}` },
    { id: 'sharing-cpu-only', uses },
  ];
  const reported: Array<ReadonlySet<string>> = [];
  for (const group of [...onDevice, ...onNode]) {
    const namespaces = sortedUnique(group.uses.map(({ namespace }) => namespace));
    const objects = (tenant: TenantModel): boolean => (onDevice.includes(group)
      ? tenant.isolation !== 'NONE'
      : isConfined(tenant));
    if (namespaces.length > 1 && !isDeclared(view, namespaces, objects) && !reported.some((earlier) => namespaces.every((name) => earlier.has(name)))) {
      reported.push(new Set(namespaces));
      yield findingOf(group, namespaces, [nodeRef(node)]);
    }
  }
}

function findingOf(
  { id, uses, through, unless }: Group, namespaces: readonly string[], nodes: readonly ObjectRef[],
): AuditFinding {
  const [how, fix] = WAYS[id];
  const message = `namespaces ${listSome(namespaces)} ${how}${through ? ` (${through})` : ''}`;
  const found = finding(id, [...nodes, ...uses.map(({ object }) => object)], message, fix);
  return unless ? guess(found, unless) : found;
}

function replicaGroups({ hardware }: GpuNode, holders: readonly Use[]): Group[] {
  return [...hardware.offers].flatMap(([resource, { sharing }]): Group[] => (!sharing || sharing.mode === 'software' ? [] : [{
    id: `sharing-${sharing.mode}`,
    uses: holders.filter((use) => use.resource === resource),
    unless: sharing.isGuess ? notShared(sharing.reason) : undefined,
  }]));
}

const notShared = (reason: string): string => `something else explains that ${reason}`;

/** One for each card. A pod that does not say which card it has may be on any. */
function softwareGroups(holders: readonly Use[]): Group[] {
  return [...groupBy(holders.filter(({ share }) => share), ({ share }) => (
    share?.scheme.name ?? ''
  ))].flatMap(([through, sharers]) => {
    const cards = sortedUnique(sharers.flatMap(({ share }) => share?.cards ?? []));
    return (cards.length > 0 ? cards : ['']).map((card): Group => (
      {
        id: 'sharing-software',
        through,
        uses: sharers.filter(({ share }) => !share?.cards.length || share.cards.includes(card)),
      }
    ));
  });
}

/** Compute instances whose GPU instances have one profile, if two of them fit into one. */
function instanceGroups({ labels }: GpuNode, holders: readonly Use[]): Group[] {
  const parts = holders.flatMap((use) => {
    const part = use.isSlice
      ? computeInstanceIn((use.resource === NVIDIA.gpu ? labels[PRODUCT_LABEL] : use.resource) ?? '')
      : undefined;
    return part ? [{ ...part, use }] : [];
  });
  return [...groupBy(parts, ({ parent }) => parent)].flatMap(([through, siblings]): Group[] => {
    const [smallest, next] = siblings.map(({ slices }) => slices).sort((a, b) => a - b);
    return smallest + next <= siblings[0].parentSlices
      ? [{ id: 'sharing-mig-instance', through, uses: siblings.map(({ use }) => use) }]
      : [];
  });
}

/** Without nodes: namespaces whose workloads ask for shares of one kind, and so can meet on a GPU. */
export function* plannedSharingFindings(view: ClusterView): Iterable<AuditFinding> {
  if (view.snapshot.nodes.size > 0) {
    return;
  }
  const configs = view.stacks.flatMap(({ plugins }) => plugins).flatMap((plugin) => possibleConfigs(view, plugin));
  const asks = view.userTemplates.filter(({ namespace }) => namespace).flatMap((template) => {
    const ask = (id: Group['id'], through: string) => [{ id, through, template }];
    return template.share ? ask('sharing-software',
      template.share.scheme.name) : view.gpusOf(template).flatMap((resource) => {
      const base = unshared(resource);
      const block = configs.map((config) => sharingIn(config, base))
        .find((each) => each && each.renamed === (base !== resource))?.block;
      const part = computeInstanceIn(resource);
      if (block || base !== resource) {
        return ask(block === 'mps' ? 'sharing-mps' : 'sharing-time-slicing', resource);
      }
      return part ? ask('sharing-mig-instance', part.parent) : [];
    });
  });
  for (const group of groupBy(asks, ({ id, through }) => `${id} ${through}`).values()) {
    const [{ id, through, template: first }] = group;
    const uses = group.map(({ template }) => ({ namespace: template.namespace, object: template.workload }));
    const namespaces = sortedUnique(uses.map(({ namespace }) => namespace));
    if (namespaces.length > 1 && !isDeclared(view, namespaces, ({ isolation }) => isolation !== 'NONE')) {
      const unless = 'their pods never get the same shared GPU';
      yield located(findingOf({ id, through, uses, unless }, namespaces, []), first.locate(['spec', 'containers']));
    }
  }
}

/** Whether all are tenants that trust each other, or that all accept outsiders this close. */
function isDeclared(view: ClusterView, namespaces: readonly string[], objects: (tenant: TenantModel) => boolean): boolean {
  const tenants = namespaces.flatMap((namespace) => view.tenantOf(namespace) ?? []);
  return tenants.length === namespaces.length && (new Set(tenants.map(trustKey)).size === 1 || !tenants.some(objects));
}

export function* disguiseFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const node of view.gpuNodes.values()) {
    const { sharing, slice } = node.hardware.offers.get(NVIDIA.gpu) ?? {};
    const pool = view.poolOf(node.name);
    const declared = pool && unitsOf(pool).find(({ resource }) => resource === NVIDIA.gpu);
    if (sharing && !declared?.shared) {
      const how = sharing.scheme?.name ?? (sharing.mode === 'mps' ? 'MPS' : 'time-slicing');
      const found = finding('gpu-is-share', [nodeRef(node)],
        `${NVIDIA.gpu} is a share by ${how}, not a GPU (${sharing.reason})`, sharing.scheme
          ? `give ${how}'s shares another resource name, or taint these nodes`
          : `set renameByDefault in the device plugin's config, so that shares are ${NVIDIA.gpu}.shared; where a cloud's plugin cannot rename, taint these nodes`);
      yield sharing.isGuess ? guess(found, 'something else explains the count') : found;
    }
    if (slice && declared?.kind !== 'slice') {
      yield finding('gpu-is-slice', [nodeRef(node)], `${NVIDIA.gpu} is a MIG slice, not a GPU (${slice.reason})`,
        'use the mixed MIG strategy, which names each slice by its profile; where a cloud\'s plugin cannot, taint these nodes');
    }
  }
}
