import { Change, change } from './change';
import { poolUseChanges } from './pool-uses';
import { canonicalCores, canonicalKibibytes } from '../../kube/quantity';
import { describeTaint } from '../../kube/taints';
import { holdersOf, indexOf } from '../../model/holdings';
import { poolSelector, toleratedTaints } from '../../model/membership';
import { sharedPools } from '../../model/node-shares';
import { findingsOf } from '../../model/rules';
import { ClusterModel, PoolModel } from '../../model/types';
import { listsItsNodes, namedNodes, nodeCount } from '../../model/units';
import { NVIDIA } from '../../nvidia/names';
import { MIG_DISABLED, migConfig, pluginConfig } from '../../nvidia/node-configs';
import { aboutPool, describeHardware, describeSetUp, listNames } from '../../readings/phrases';
import { groupBy, keyValuePairs, listSome, plural } from '../../util/collections';
import { paired, same, without } from '../../util/compare';

/** Nodes that undergo the same change. Without names, they are those of a pool whose nodes something else provides. */
interface Move {
  readonly from?: PoolModel;
  readonly to?: PoolModel;
  readonly names?: readonly string[];
}

const ONCE_CORDONED = "and a pool's own label and taint go only from a cordoned node";

export function* nodeChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  for (const [from, to] of paired(indexOf(before).pools, indexOf(after).pools)) {
    if (from && to) {
      yield* markChanges(before, after, from, to);
      yield* sizeChanges(from, to);
      yield* poolUseChanges(from, to);
      yield* shareChanges(before, after, from, to);
      yield* newlyHeldHardware(before, after, to);
    } else if (to) {
      yield change('pool-added', aboutPool(to), `${describeHardware(to)}, ${describeSetUp(to)}`);
    } else if (from) {
      yield change(
        'pool-removed',
        aboutPool(from),
        `its ${describeHardware(from)} leave the declaration; ${fateOfNodes(from)}`,
      );
    }
  }
  for (const move of movesOf(before, after)) {
    yield* setUpChanges(move);
    yield* membershipChanges(before, after, move);
  }
}

function fateOfNodes({ nodes }: PoolModel): string {
  return {
    named: "they lose the pool's labels and taint once they are cordoned, so drain them, and uncordon them after that",
    manifests: 'Node objects are never pruned, so remove their labels and taints by hand',
    karpenter: 'its NodePool is never pruned, and deleting it by hand deletes the nodes',
    provisioned: 'they keep their labels and taints until their provisioner changes them',
    existing: 'they keep their labels and taints',
  }[nodes.kind];
}

function movesOf(before: ClusterModel, after: ClusterModel): Move[] {
  const poolsByNode = ({ pools }: ClusterModel): Map<string, PoolModel> =>
    new Map(pools.flatMap((pool) => namedNodes(pool).map((name) => [name, pool] as const)));
  const unnamed = [...paired(indexOf(before).pools, indexOf(after).pools)].flatMap(([from, to]) =>
    from && to && !(listsItsNodes(from) && listsItsNodes(to))
      ? [{ from, to }]
      : !from && to?.nodes.kind === 'existing'
        ? [{ to }]
        : [],
  );
  const named = groupBy(
    paired(poolsByNode(before), poolsByNode(after)),
    ([from, to]) => `${from?.name ?? ''} ${to?.name ?? ''}`,
  );
  return [
    ...unnamed,
    ...[...named.values()].map((group) => ({
      from: group[0][0],
      to: group[0][1],
      names: group.map(([, , name]) => name),
    })),
  ];
}

function describeNodes({ from, to, names }: Move): string {
  return names
    ? `${names.length === 1 ? 'node' : 'nodes'} ${listSome(names)}`
    : `its ${plural(nodeCount((from ?? to) as PoolModel), 'node')}`;
}

function* setUpChanges(move: Move): Iterable<Change> {
  const { from, to, names } = move;
  // Only discovery takes labels back. The operator applies its default, which has no MIG, when it next labels any node.
  if (!to && from?.nodes.kind !== 'named') {
    return;
  }
  const subject = aboutPool((to ?? from) as PoolModel);
  const partitioning = (pool?: PoolModel): string =>
    `${(pool ? migConfig(pool.division) : MIG_DISABLED).key} ${pool?.sandboxRuntimeClass !== undefined}`;
  const step = `${from ? `from ${describeSetUp(from)} ` : ''}to ${to ? describeSetUp(to) : 'whole GPUs'}`;
  const when = names ? '' : '; this happens as each node gets its new labels';
  if (partitioning(from) !== partitioning(to)) {
    const delay =
      !to && from?.division.kind === 'mig'
        ? `; the operator can do that much later, so label the nodes ${NVIDIA.migConfigLabel}=${MIG_DISABLED.key} ` +
          'while they are drained'
        : '';
    yield change(
      'nodes-repartitioned',
      subject,
      `drain ${describeNodes(move)} first: the GPUs are repartitioned ${step}${when}${delay}`,
      names,
    );
  } else if (from && to && pluginConfig(from.division).key !== pluginConfig(to.division).key) {
    yield change(
      'nodes-reconfigured',
      subject,
      `drain ${describeNodes(move)} first: the device plugin goes ${step}, ` +
        `and running pods keep the GPUs that they have${when}`,
      names,
    );
  }
}

function* membershipChanges(before: ClusterModel, after: ClusterModel, move: Move): Iterable<Change> {
  const { from, to, names } = move;
  const holders = (model: ClusterModel, pool: PoolModel): string =>
    listNames(holdersOf(model, pool).map(({ tenant }) => tenant));
  if (from && to && from.name !== to.name) {
    yield change(
      'nodes-change-hands',
      aboutPool(to),
      `drain ${describeNodes(move)} first: moved from pool ${from.name} (held by ${holders(before, from)}) ` +
        `to this one (held by ${holders(after, to)}), and running pods stay`,
      names,
    );
  } else if (from && !to && indexOf(after).pools.has(from.name)) {
    yield change(
      'nodes-removed',
      aboutPool(from),
      `no longer names ${describeNodes(move)}; ${fateOfNodes(from)}`,
      names,
    );
  } else if (to && !from && names) {
    const evicts = to.extraTaints.some(({ effect }) => effect === 'NoExecute');
    yield change(
      evicts ? 'nodes-remarked' : 'nodes-added',
      aboutPool(to),
      `gains ${describeNodes(move)}; ` +
        `pods that already run there ${evicts ? 'are evicted by its NoExecute taint' : 'stay'}`,
      names,
    );
  }
}

function* markChanges(before: ClusterModel, after: ClusterModel, from: PoolModel, to: PoolModel): Iterable<Change> {
  const subject = aboutPool(to);
  const marks = ({ settings }: ClusterModel, pool: PoolModel): string[] => [
    ...keyValuePairs(poolSelector(settings, pool)),
    ...toleratedTaints(settings, pool).map(describeTaint),
  ];
  const extras = ({ extraLabels }: PoolModel): string[] => keyValuePairs(extraLabels);
  const [old, current] = [marks(before, from), marks(after, to)];
  const [gained, lost] = [without(current, old), without([...old, ...extras(from)], [...current, ...extras(to)])];
  if (gained.length + lost.length > 0) {
    const moves = [
      ...(lost.length > 0 ? [`lose ${listSome(lost)}`] : []),
      ...(gained.length > 0 ? [`need ${listSome(gained)}`] : []),
    ];
    yield change(
      'nodes-remarked',
      subject,
      `its nodes ${moves.join(' and ')}${lost.length > 0 ? `, ${ONCE_CORDONED}` : ''}; ` +
        'synthesize and roll out its workloads again',
    );
  }
  if (from.nodes.kind !== to.nodes.kind && nodeCount(from) > 0 && !(nodeCount(to) === 0 && 'names' in from.nodes)) {
    yield change(
      'nodes-remarked',
      subject,
      `its nodes go from Nodes.${from.nodes.kind} to Nodes.${to.nodes.kind}; of the old ones, ${fateOfNodes(from)}`,
    );
  }
  if (from.tainted && !to.tainted) {
    yield change(
      'control-weakened',
      subject,
      'its nodes lose their taint once cordoned, and then any pod can land on them',
    );
  } else if (to.tainted && !from.tainted) {
    yield change(
      'control-tightened',
      subject,
      'its nodes get their taint; running pods stay, and new ones must tolerate it',
    );
  }
}

function* sizeChanges(from: PoolModel, to: PoolModel): Iterable<Change> {
  const subject = aboutPool(to);
  const [old, current] = [nodeCount(from), nodeCount(to)];
  if (old !== current && !(listsItsNodes(from) && listsItsNodes(to))) {
    yield change(
      current < old ? 'nodes-removed' : 'nodes-added',
      subject,
      `goes from ${plural(old, 'node')} to ${current}`,
    );
  }
  const hardware = ({ gpu, gpusPerNode, extraResources }: PoolModel): unknown => [
    gpu?.name,
    gpusPerNode,
    extraResources,
  ];
  if (!same(hardware(from), hardware(to))) {
    yield change(
      'nodes-reconfigured',
      subject,
      `its nodes are declared with other GPUs or extra resources, now ${describeHardware(to)}; ` +
        'check that they have them',
    );
  }
  const template = ({ nodes }: PoolModel): unknown =>
    nodes.kind === 'karpenter' && [nodes.nodeClassRef, nodes.requirements, nodes.startupTaints];
  if (from.nodes.kind === to.nodes.kind && !same(template(from), template(to))) {
    yield change(
      'nodes-reconfigured',
      subject,
      'Karpenter will start other nodes; ' +
        'the NodePool does not replace drifted ones, so delete those when they are idle',
    );
  }
}

/** What the rule node-share asks of the pool's pods. A larger node lets them request more. */
function* shareChanges(before: ClusterModel, after: ClusterModel, from: PoolModel, to: PoolModel): Iterable<Change> {
  const subject = aboutPool(to);
  if (sharedPools(after).includes(to) && !sharedPools(before).includes(from)) {
    const sizing = to.nodeSize ? ', and may request only the CPU and memory that come with it' : '';
    yield change('control-tightened', subject, `outsiders hold it too, so each new pod there needs a GPU${sizing}`);
  }
  if (same(from.nodeSize, to.nodeSize)) {
    return;
  }
  const [old, current] = [from, to].map(({ nodeSize }) => nodeSize ?? { cores: Infinity, kibibytes: Infinity });
  const isLarger = current.cores > old.cores || current.kibibytes > old.kibibytes;
  yield change(
    isLarger ? 'control-weakened' : 'control-tightened',
    subject,
    `its nodeSize, which limits the requests of pods beside outsiders, goes from ${describeSize(from)} to ` +
      describeSize(to),
  );
}

const describeSize = ({ nodeSize }: PoolModel): string =>
  nodeSize ? `${canonicalCores(nodeSize.cores)} CPU and ${canonicalKibibytes(nodeSize.kibibytes)}` : 'none';

/** An upgrade of the library can change which machines a NodePool starts. */
function* newlyHeldHardware(before: ClusterModel, after: ClusterModel, pool: PoolModel): Iterable<Change> {
  if (!before.settings.earlier?.startsAnyHardware || after.settings.earlier?.startsAnyHardware) {
    return;
  }
  const mismatch = findingsOf(after).find(
    ({ id, subject }) => id === 'instance-type-mismatch' && subject.name === pool.name,
  );
  if (mismatch) {
    yield change(
      'nodes-reconfigured',
      aboutPool(pool),
      `Karpenter will start only the declared hardware from now on: ${mismatch.message}`,
    );
  }
}
