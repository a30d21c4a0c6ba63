// Each pool against its nodes.
import { GpuSpec } from '../../../hardware/gpu-spec';
import { indexOf } from '../../../model/holdings';
import { ClusterModel, ClusterSettings, PoolModel } from '../../../model/types';
import { nodeCount, unitsOf } from '../../../model/units';
import { isDiscoveredProduct, plainProduct } from '../../../nvidia/discovery';
import { Hardware } from '../../../readings/estate/hardware';
import { NodeFacts, nodeRef } from '../../../readings/estate/snapshot/nodes';
import { ClusterView } from '../../../readings/estate/view';
import { missingLabels, missingTaints } from '../../../readings/node-setup';
import { groupBy, sortedUnique } from '../../../util/collections';
import { digestOf } from '../../../util/digest';
import { AuditFinding, finding } from '../findings';

/** Of a pool that is not yet applied as it is declared, only what the apply cannot change is compared. */
export function* nodeFindings(
  view: ClusterView,
  { settings, pools }: ClusterModel,
  hasAnyApplied: boolean,
): Iterable<AuditFinding> {
  const byPool = groupBy(view.snapshot.nodes.values(), ({ name }) => view.poolOf(name)?.name ?? '');
  for (const pool of pools) {
    const nodes = byPool.get(pool.name) ?? [];
    const recorded = view.records && indexOf(view.records).pools.get(pool.name);
    const applied = hasAnyApplied && (!view.records || (recorded && digestOf(recorded) === digestOf(pool)));
    yield* membershipFindings(view, pool, nodes);
    for (const node of nodes) {
      const hardware = view.gpuNodes.get(node.name)?.hardware;
      yield* hardware ? cardFindings(pool, node, hardware) : [];
      yield* applied || !('names' in pool.nodes) ? markFindings(settings, pool, node) : [];
      yield* applied ? resourceFindings(view, settings, pool, node) : [];
    }
  }
}

function* membershipFindings(
  { snapshot }: ClusterView,
  pool: PoolModel,
  nodes: readonly NodeFacts[],
): Iterable<AuditFinding> {
  if (!('names' in pool.nodes)) {
    if (nodes.length > nodeCount(pool)) {
      yield finding(
        'node-undeclared',
        nodes.map(nodeRef),
        `pool ${pool.name} has ${nodes.length} nodes, but ${nodeCount(pool)} were declared`,
        'check that each is yours, since a node can register with any label; then raise the count',
      );
    } else if (nodes.length === 0 && pool.nodes.kind === 'existing') {
      yield finding(
        'node-missing',
        [],
        `no node has the labels of pool ${pool.name}`,
        'correct the labels in Nodes.existing, unless its nodes are scaled to zero',
      );
    }
    return;
  }
  const names = new Set(pool.nodes.names);
  for (const name of pool.nodes.names.filter((each) => !snapshot.nodes.has(each))) {
    yield finding(
      'node-missing',
      [nodeRef({ name })],
      `pool ${pool.name} names nodes that are not in the cluster`,
      'correct the names, or have the nodes join',
    );
  }
  for (const node of nodes.filter(({ name }) => !names.has(name))) {
    yield finding(
      'node-undeclared',
      [nodeRef(node)],
      `nodes that pool ${pool.name} does not name have its label`,
      'remove the label, or name them in the pool',
    );
  }
}

function* markFindings(settings: ClusterSettings, pool: PoolModel, node: NodeFacts): Iterable<AuditFinding> {
  const fix =
    pool.nodes.kind === 'named'
      ? "check that Node Feature Discovery runs on them, with the operator's values from operatorValues"
      : "have whatever provisions them set the pool's nodeLabels and nodeTaints";
  const labels = missingLabels(settings, pool, node.labels);
  if (labels.length > 0) {
    yield finding(
      'node-label-missing',
      [nodeRef(node)],
      `nodes of pool ${pool.name} lack the label ${labels.join(', ')}`,
      fix,
    );
  }
  const taints = missingTaints(settings, pool, node.taints);
  if (taints.length > 0) {
    yield finding(
      'node-taint-missing',
      [nodeRef(node)],
      `nodes of pool ${pool.name} lack the taint ${taints.join(', ')}, so other pods can land on them`,
      fix,
    );
  }
}

function* cardFindings(
  { name, gpu, gpusPerNode }: PoolModel,
  node: NodeFacts,
  { product, cards, gpus }: Hardware,
): Iterable<AuditFinding> {
  const fix = 'correct the pool, or move the nodes to another';
  if (gpu && product && isOtherCard(gpu, product, cards)) {
    yield finding(
      'wrong-gpu-model',
      [nodeRef(node)],
      `pool ${name} is declared with the ${gpu.name}, but its nodes have ${product}`,
      fix,
    );
  }
  if (gpus !== undefined && gpus !== gpusPerNode) {
    yield finding(
      'wrong-gpu-count',
      [nodeRef(node)],
      `pool ${name} is declared with ${gpusPerNode} GPUs a node, but its nodes have ${gpus}`,
      fix,
    );
  }
}

/** A product that the catalogue lacks contradicts only a card whose own labels are known. */
function isOtherCard({ name, productLabels }: GpuSpec, product: string, candidates: readonly GpuSpec[]): boolean {
  if (productLabels.includes(plainProduct(product))) {
    return false;
  }
  return candidates.length > 0
    ? !candidates.some((card) => card.name === name)
    : productLabels.length > 0 && isDiscoveredProduct(product);
}

function* resourceFindings(
  view: ClusterView,
  { allocation }: ClusterSettings,
  pool: PoolModel,
  node: NodeFacts,
): Iterable<AuditFinding> {
  const units = unitsOf(pool);
  const wanted = new Map(
    units.map(({ id, kind, resource, perNode }) => [
      allocation === 'DRA' && kind !== 'extra' ? `DRA ${id}` : resource,
      perNode,
    ]),
  );
  const found = new Map(
    Object.entries(node.capacity).filter(([resource]) => view.isGpu(resource) || wanted.has(resource)),
  );
  if (allocation === 'DRA') {
    groupBy(view.gpuNodes.get(node.name)?.hardware.draDevices.values() ?? [], ({ unit }) => unit).forEach(
      (devices, unit) => found.set(`DRA ${unit}`, devices.length),
    );
  }
  const differences = sortedUnique([...wanted.keys(), ...found.keys()])
    .filter((resource) => wanted.get(resource) !== found.get(resource))
    .map((resource) => `${found.get(resource) ?? 0} ${resource} instead of ${wanted.get(resource) ?? 0}`);
  // The count of a share that keeps its name can equal that of whole GPUs.
  for (const { resource, shared } of units) {
    const offer = view.gpuNodes.get(node.name)?.hardware.offers.get(resource);
    const mode = pool.division.kind === 'mps' ? 'mps' : 'time-slicing';
    if (offer?.sharing && !offer.sharing.isByName && (!shared || offer.sharing.mode !== mode)) {
      differences.push(`${resource} shared by ${offer.sharing.mode}`);
    }
  }
  if (differences.length > 0) {
    yield finding(
      'resources-differ',
      [nodeRef(node)],
      `nodes of pool ${pool.name} advertise ${differences.join(', ')}`,
      'check their config labels, and the logs of the device plugin and the MIG manager on them',
    );
  }
}
