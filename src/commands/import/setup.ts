// How one node's GPUs are divided now. A set-up counts only if it would advertise exactly what the node does.
import { possibleLayouts } from './mig-layouts';
import { gpuOfProduct } from '../../hardware/catalogue';
import { Division } from '../../hardware/division';
import { GpuSpec, MPS_MAX_REPLICAS } from '../../hardware/gpu-spec';
import { describeTaint } from '../../kube/taints';
import { GKE_LABEL } from '../../model/discovered-labels';
import { passes } from '../../model/input';
import { taint } from '../../model/syntax';
import { NodeSource, PoolModel } from '../../model/types';
import { MAX_GPUS_PER_NODE, MAX_TIME_SLICES, unitsOf } from '../../model/units';
import { DISCOVERED, plainProduct, profileOfProduct } from '../../nvidia/discovery';
import { NVIDIA } from '../../nvidia/names';
import { isMigResource, migResourceName, unshared } from '../../nvidia/resources';
import { isMigSelected, migEntriesOf } from '../../readings/estate/stack';
import { ClusterView, GpuNode } from '../../readings/estate/view';
import { uniqueBy } from '../../util/collections';

/** GKE's names that leave out what tells two cards apart. It offers one card under each. */
const GKE_CARDS = new Map([
  ['nvidia-tesla-a100', 'A100-40GB'],
  ['nvidia-tesla-v100', 'V100-SXM2-16GB'],
  ['nvidia-tesla-p100', 'P100-PCIE-16GB'],
]);

export type Setup = Required<Pick<PoolModel, 'gpu' | 'gpusPerNode' | 'division'>> & Pick<PoolModel, 'resourceName'>;

export function asPool(setup: Setup, name = '', nodes: NodeSource = { kind: 'provisioned', count: 1 }): PoolModel {
  return {
    name,
    ...setup,
    nodes,
    retained: [],
    extraResources: {},
    extraLabels: {},
    extraTaints: [],
    tainted: false,
    acknowledged: {},
  };
}

/** The set-up, or why no pool can declare it. */
export function setupOf(view: ClusterView, node: GpuNode): Setup | string {
  const obstacle = obstacleIn(node);
  if (obstacle) {
    return obstacle;
  }
  const gpu = cardOf(node);
  if (typeof gpu === 'string') {
    return gpu;
  }
  const { offers } = node.hardware;
  const isMig = [...offers.values()].some(({ slice }) => slice);
  // Its pool would call off a layout that the MIG manager has yet to apply, or one whose slices are not advertised.
  if (!isMig && isMigSelected(node) && (migEntriesOf(view, node)?.some((entry) => entry['mig-enabled']) ?? true)) {
    return `the MIG config ${node.labels[NVIDIA.migConfigLabel]} is selected, but no slice is advertised`;
  }
  const candidates = isMig ? migSetups(view, node, gpu) : [undividedSetup(node, gpu)];
  const fitting = uniqueBy(
    candidates.filter((setup) => advertisesTheSame(setup, node)),
    (setup) => JSON.stringify(setup),
  );
  if (fitting.length === 1) {
    return fitting[0];
  }
  const advertised = [...offers].map(([resource, { count }]) => `${count} ${resource}`).join(' and ');
  return isMig
    ? `neither a MIG config nor the labels show one layout that a pool can declare and that gives ${advertised}`
    : `no pool of the ${gpu.name} advertises ${advertised} with the count of GPUs and the sharing that the labels show`;
}

function obstacleIn({ registration, guards, hardware: { offers, draDevices } }: GpuNode): string | undefined {
  const unwritable = guards.find(({ key, value, effect }) => !passes({ key, value, effect }, taint));
  if (unwritable) {
    return `kubectl would not read the taint ${describeTaint(unwritable)} back as text; give it another value`;
  }
  const all = [...offers.values()];
  const scheme = registration?.scheme ?? all.find(({ sharing }) => sharing?.scheme)?.sharing?.scheme;
  if (scheme) {
    return `the cards are shared by ${scheme.name}, which no pool can declare`;
  }
  if (draDevices.size > 0) {
    return 'the GPUs are handed out by DRA, which is not imported; declare them by hand, with Allocation.DRA';
  }
  if (offers.has(NVIDIA.passthroughGpu)) {
    return 'the GPUs are passed through to VMs; declare them by hand, with sandboxRuntimeClass';
  }
  if (offers.size === 0) {
    return 'no GPU is advertised now, so nothing shows how they are divided';
  }
  const doubt = all
    .map((offer) => offer.doubt ?? (offer.sharing?.isGuess ? offer.sharing.reason : undefined))
    .find(Boolean);
  return doubt && `it is not clear what the GPUs are, and a pool has one model: ${doubt}`;
}

function cardOf({ labels, hardware: { cards, product } }: GpuNode): GpuSpec | string {
  const discovered = labels[DISCOVERED.product];
  const named = [GKE_CARDS.get(labels[`${GKE_LABEL}accelerator`]), discovered && gpuOfProduct(discovered)?.name];
  const card = cards.length === 1 ? cards[0] : cards.find(({ name }) => named.includes(name));
  if (card) {
    return card;
  }
  const memoryGb = Math.round(Number(labels[DISCOVERED.memory]) / 1024);
  if (cards.length === 0 && discovered && memoryGb > 0 && labels[DISCOVERED.migCapable] !== 'true') {
    const label = plainProduct(discovered);
    return { name: label, memoryGb, productLabels: [label], mpsMaxReplicas: MPS_MAX_REPLICAS };
  }
  return cards.length > 1
    ? `the labels do not show whether the card is the ${cards.map(({ name }) => name).join(' or the ')}`
    : `${product ? `the card ${product} is not in the catalogue` : 'no label names the card'}; ` +
        'declare the pool by hand';
}

/** Undefined where the resource is shared and nothing says into how many parts. */
function replicasOf({ hardware }: GpuNode, resource: string): number | undefined {
  const sharing = hardware.offers.get(resource)?.sharing;
  return sharing ? sharing.replicas : 1;
}

function sharedAs(resource: string, replicas: number): Pick<Division, 'replicas' | 'unrenamed'> {
  return replicas === 1 ? {} : { replicas, unrenamed: resource === unshared(resource) || undefined };
}

function undividedSetup(node: GpuNode, gpu: GpuSpec): Setup {
  const { gpus, offers } = node.hardware;
  const [[resource, offer]] = offers;
  const replicas = replicasOf(node, resource) ?? offer.count / (gpus ?? NaN);
  const sharedKind = offer.sharing?.mode === 'mps' ? 'mps' : 'time-sliced';
  const division: Division = { kind: replicas === 1 ? 'whole' : sharedKind, ...sharedAs(resource, replicas) };
  return { gpu, gpusPerNode: gpus ?? offer.count / replicas, division };
}

function migSetups(view: ClusterView, node: GpuNode, gpu: GpuSpec): Setup[] {
  const sliced = [...node.hardware.offers].filter(([, { slice }]) => slice);
  const [[first]] = sliced;
  const replicas = replicasOf(node, first) ?? NaN;
  // Under the single strategy, and on GKE, a label names the one profile.
  const labelled = node.labels[`${GKE_LABEL}gpu-partition-size`] ?? profileOfProduct(node.labels[DISCOVERED.product]);
  const slices: Record<string, number> = {};
  for (const [resource, { count }] of sliced) {
    const name = isMigResource(resource) ? unshared(resource) : migResourceName(labelled ?? '');
    slices[gpu.mig?.profiles.find((profile) => migResourceName(profile.name) === name)?.name ?? name] =
      count / replicas;
  }
  return possibleLayouts(view, node, gpu, slices).map(({ gpus, layouts }) => ({
    gpu,
    gpusPerNode: gpus,
    division: { kind: 'mig', layouts, ...sharedAs(first, replicas) },
    resourceName: isMigResource(first) ? undefined : first,
  }));
}

function advertisesTheSame(setup: Setup, { hardware: { offers } }: GpuNode): boolean {
  const {
    gpu,
    gpusPerNode,
    division: { kind, replicas = 1 },
  } = setup;
  const mostReplicas = kind === 'mps' ? gpu.mpsMaxReplicas : MAX_TIME_SLICES;
  if (
    !Number.isInteger(gpusPerNode) ||
    gpusPerNode > MAX_GPUS_PER_NODE ||
    !Number.isInteger(replicas) ||
    replicas > mostReplicas
  ) {
    return false;
  }
  const units = unitsOf(asPool(setup));
  return (
    units.length === offers.size &&
    units.every(({ resource, perNode, shared }) => {
      const offer = offers.get(resource);
      const mode = kind === 'mps' ? 'mps' : 'time-slicing';
      return offer?.count === perNode && offer.sharing?.mode === (shared ? mode : undefined);
    })
  );
}
