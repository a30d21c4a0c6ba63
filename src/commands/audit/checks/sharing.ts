import { ObjectRef } from '../../../kube/object';
import { isConfined, trustKey } from '../../../model/holdings';
import { TenantModel } from '../../../model/types';
import { unitsOf } from '../../../model/units';
import { DISCOVERED } from '../../../nvidia/discovery';
import { NVIDIA } from '../../../nvidia/names';
import { PluginConfig, sharingIn } from '../../../nvidia/plugin-config';
import { computeInstanceIn, unshared } from '../../../nvidia/resources';
import { located } from '../../../outcome/finding';
import { isOverdrawn } from '../../../readings/estate/cards';
import { possibleConfigs } from '../../../readings/estate/configs';
import { Use, usesByNode } from '../../../readings/estate/holders';
import { nodeRef } from '../../../readings/estate/snapshot/nodes';
import { PodFacts } from '../../../readings/estate/snapshot/pods';
import { ClusterView, GpuNode } from '../../../readings/estate/view';
import { groupBy, listSome, sortedUnique } from '../../../util/collections';
import { AuditFinding, AuditId, finding, guess } from '../findings';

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
const OWN_DEVICES =
  'give each whole GPUs or MIG slices; if they trust each other, declare them as tenants with one trustDomain';

const WAYS = {
  'sharing-time-slicing': [
    'share GPUs by time-slicing: one can exhaust the memory of the others, and its fault stops them all',
    OWN_DEVICES,
  ],
  'sharing-mps': [
    'share GPUs through MPS: they run in one GPU context, and the fault of one stops them all',
    OWN_DEVICES,
  ],
  'sharing-software': [
    'share a GPU with limits in software only: a pod can bypass its limit, and its fault stops the others',
    OWN_DEVICES,
  ],
  'sharing-mig-instance': ['hold compute instances, which share the memory of their GPU instance', OWN_DEVICES],
  'sharing-mig': [
    'share a node by MIG slices: their GPU memory is separate, but they share the kernel and the driver',
    OWN_NODES,
  ],
  'sharing-whole-gpu': [
    'share a node by whole GPUs: their GPUs are separate, but they share the kernel and the driver',
    OWN_NODES,
  ],
  'sharing-cpu-only': [
    'share a GPU node, some of them with pods that hold no GPU',
    'taint the GPU nodes and move those pods, or pass a platform namespace to --system-namespace',
  ],
} satisfies Partial<Record<AuditId, [string, string]>>;

export function* sharingFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const [node, uses] of usesByNode(view)) {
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
  // Nothing may be called separate on a node that hands out more than it has.
  const apart = isOverdrawn(view, node.name) ? [] : holders;
  const onNode: Group[] = [
    { id: 'sharing-mig', uses: apart.filter(({ isSlice }) => isSlice) },
    {
      id: 'sharing-whole-gpu',
      uses: apart,
      unless: doubt && `they are not whole GPUs: ${doubt}`,
    },
    { id: 'sharing-cpu-only', uses: apart === holders || holders.length < uses.length ? uses : [] },
  ];
  const reported: Array<ReadonlySet<string>> = [];
  for (const group of [...onDevice, ...onNode]) {
    const namespaces = sortedUnique(group.uses.map(({ namespace }) => namespace));
    const objects = (tenant: TenantModel): boolean =>
      onDevice.includes(group) ? tenant.isolation !== 'NONE' : isConfined(tenant);
    const isReported = reported.some((earlier) => namespaces.every((name) => earlier.has(name)));
    if (namespaces.length > 1 && !isReported && !isDeclared(view, namespaces, objects)) {
      reported.push(new Set(namespaces));
      yield findingOf(group, namespaces, [nodeRef(node)]);
    }
  }
}

function findingOf(
  { id, uses, through, unless }: Group,
  namespaces: readonly string[],
  nodes: readonly ObjectRef[],
): AuditFinding {
  const [how, fix] = WAYS[id];
  const message = `namespaces ${listSome(namespaces)} ${how}${through ? ` (${through})` : ''}`;
  const found = finding(id, [...nodes, ...uses.map(({ object }) => object)], message, fix);
  return unless ? guess(found, unless) : found;
}

function replicaGroups({ hardware }: GpuNode, holders: readonly Use[]): Group[] {
  return [...hardware.offers].flatMap(([resource, { sharing }]): Group[] =>
    !sharing || sharing.mode === 'software'
      ? []
      : [
          {
            id: `sharing-${sharing.mode}`,
            uses: holders.filter((use) => use.resource === resource),
            unless: sharing.isGuess ? notShared(sharing.reason) : undefined,
          },
        ],
  );
}

const notShared = (reason: string): string => `something else explains that ${reason}`;

/** One for each card. A pod that does not say which card it has may be on any. */
function softwareGroups(holders: readonly Use[]): Group[] {
  const withShares = holders.filter(({ share }) => share);
  const byScheme = groupBy(withShares, ({ share }) => share?.scheme.name ?? '');
  return [...byScheme].flatMap(([through, sharers]) => {
    const cards = sortedUnique(sharers.flatMap(({ share }) => share?.cards ?? []));
    return (cards.length > 0 ? cards : ['']).map((card): Group => ({
      id: 'sharing-software',
      through,
      uses: sharers.filter(({ share }) => !share?.cards.length || share.cards.includes(card)),
    }));
  });
}

/** Compute instances whose GPU instances have one profile, if two of them fit into one. */
function instanceGroups({ labels }: GpuNode, holders: readonly Use[]): Group[] {
  const parts = holders.flatMap((use) => {
    const part = use.isSlice
      ? computeInstanceIn((use.resource === NVIDIA.gpu ? labels[DISCOVERED.product] : use.resource) ?? '')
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
  const configs = view.stacks
    .flatMap(({ plugins }) => plugins)
    .flatMap((plugin) => possibleConfigs(view.snapshot, plugin));
  const asks = view.userTemplates
    .filter(({ namespace }) => namespace)
    .flatMap((template) => sharesAskedBy(view, template, configs).map((way) => ({ ...way, template })));
  for (const group of groupBy(asks, ({ id, through }) => `${id} ${through}`).values()) {
    const [{ id, through, template: first }] = group;
    const uses = group.map(({ template }) => ({ namespace: template.namespace, object: template.workload }));
    const namespaces = sortedUnique(uses.map(({ namespace }) => namespace));
    if (namespaces.length > 1 && !isDeclared(view, namespaces, ({ isolation }) => isolation !== 'NONE')) {
      const unless = 'their pods never get the same shared GPU';
      yield located(findingOf({ id, through, uses, unless }, namespaces, []), first.locate, ['spec', 'containers']);
    }
  }
}

/** The ways in which a template's pods would share a GPU, under any of these configs. */
function sharesAskedBy(
  view: ClusterView,
  template: PodFacts,
  configs: ReadonlyArray<PluginConfig | undefined>,
): Array<Pick<Group, 'id' | 'through'>> {
  if (template.share) {
    return [{ id: 'sharing-software', through: template.share.scheme.name }];
  }
  return view.gpusOf(template).flatMap((resource): Array<Pick<Group, 'id' | 'through'>> => {
    const isRenamed = unshared(resource) !== resource;
    const sharings = configs.map((config) => sharingIn(config, unshared(resource)));
    const block = sharings.find((each) => each?.renamed === isRenamed)?.block;
    if (block || isRenamed) {
      return [{ id: block === 'mps' ? 'sharing-mps' : 'sharing-time-slicing', through: resource }];
    }
    const part = computeInstanceIn(resource);
    return part ? [{ id: 'sharing-mig-instance', through: part.parent }] : [];
  });
}

/** Whether all are tenants that trust each other, or that all accept outsiders this close. */
function isDeclared(
  view: ClusterView,
  namespaces: readonly string[],
  objects: (tenant: TenantModel) => boolean,
): boolean {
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
      const found = finding(
        'gpu-is-share',
        [nodeRef(node)],
        `${NVIDIA.gpu} is a share by ${how}, not a GPU (${sharing.reason})`,
        sharing.scheme
          ? `give ${how}'s shares another resource name, or taint these nodes`
          : `set renameByDefault in the device plugin's config, so that shares are ${NVIDIA.gpu}.shared; ` +
              `where a cloud's plugin cannot rename, taint these nodes`,
      );
      yield sharing.isGuess ? guess(found, 'something else explains the count') : found;
    }
    if (slice && declared?.kind !== 'slice') {
      yield finding(
        'gpu-is-slice',
        [nodeRef(node)],
        `${NVIDIA.gpu} is a MIG slice, not a GPU (${slice.reason})`,
        'use the mixed MIG strategy, which names each slice by its profile; ' +
          "where a cloud's plugin cannot, taint these nodes",
      );
    }
  }
}
