import { groupBy, keyValuePairs, listSome } from '../../util/collections';
import { about, ModelFinding } from '../findings';
import { configLabels, guardTaint, nodeLabels, nodeTaints, poolSelector } from '../membership';
import { inDomain, keyInDomains, keyPrefix } from '../syntax';
import { ClusterModel, ClusterSettings, PoolModel } from '../types';
import { namedNodes, nvidiaNonGpus } from '../units';

export function* nodeFindings(model: ClusterModel): Iterable<ModelFinding> {
  yield* nodesNamedTwice(model.pools);
  yield* overlappingSelectors(model);
  yield* openedPrefix(model);
  for (const pool of model.pools) {
    yield* provisionerFindings(model.settings, pool);
    if (pool.resourceName !== undefined && nvidiaNonGpus(model).includes(pool.resourceName)) {
      yield about(
        'pool',
        pool,
        'name-collision',
        `its GPUs are named ${pool.resourceName}, which is also among the extraResources or unrationedResources; ` +
          'remove it there',
      );
    }
  }
}

function* nodesNamedTwice(pools: readonly PoolModel[]): Iterable<ModelFinding> {
  const members = pools.flatMap((pool) => namedNodes(pool).map((node) => ({ node, pool })));
  for (const [node, [first, ...others]] of groupBy(members, (member) => member.node)) {
    for (const { pool } of others) {
      yield about(
        'pool',
        pool,
        'node-in-two-pools',
        `node '${node}' is also in pool '${first.pool.name}'; remove it from one of them`,
      );
    }
  }
}

/** Our own label keeps pools apart. Labels that nodes already have do so only where they differ in a value. */
function* overlappingSelectors({ settings, pools }: ClusterModel): Iterable<ModelFinding> {
  for (const pool of pools.filter(({ nodes }) => nodes.kind === 'existing')) {
    const wanted = Object.entries(poolSelector(settings, pool));
    const unproven: string[] = [];
    for (const other of pools.filter((candidate) => candidate !== pool)) {
      const has = { ...poolSelector(settings, other), ...other.extraLabels };
      if (wanted.every(([key, value]) => has[key] === value)) {
        yield about(
          'pool',
          pool,
          'node-in-two-pools',
          `its labels also match every node of pool '${other.name}'; add a label that tells them apart`,
        );
      } else if (!wanted.some(([key, value]) => Object.hasOwn(has, key) && has[key] !== value)) {
        unproven.push(`'${other.name}'`);
      }
    }
    if (unproven.length > 0) {
      yield about(
        'pool',
        pool,
        'pools-may-overlap',
        `nothing shows that its labels match no node of ${listSome(unproven)}; ` +
          'select pools by different values of one label, or check the nodes and acknowledge this',
      );
    }
  }
}

/** Discovery may write a prefix for all its sources or for none, and one source is a folder on each node. */
function* openedPrefix({ settings, pools }: ClusterModel): Iterable<ModelFinding> {
  const prefix = settings.nodeLabelPrefix;
  if (inDomain(prefix, 'node-restriction.kubernetes.io') && pools.some(({ nodes }) => nodes.kind === 'named')) {
    yield about(
      'cluster',
      settings,
      'label-prefix-open',
      `Nodes.named lets Node Feature Discovery write labels under ${prefix}, ` +
        'and it also takes them from files on a node, ' +
        "so any node can still give itself a pool's label; use Nodes.provisioned and label the nodes with kubectl",
    );
  }
}

function* provisionerFindings(settings: ClusterSettings, pool: PoolModel): Iterable<ModelFinding> {
  const { kind } = pool.nodes;
  const isDivided =
    pool.gpu !== undefined && (pool.division.kind !== 'whole' || pool.sandboxRuntimeClass !== undefined);
  if (kind === 'named') {
    yield* refusedByDiscovery(settings, pool);
  }
  if (kind === 'manifests') {
    yield about(
      'pool',
      pool,
      'node-manifests-own-taints',
      "an applied Node replaces the node's whole taint list, " +
        'and a misspelt name creates a Node without a machine; prefer Nodes.named',
    );
  }
  if (kind === 'existing' && pool.tainted && !guardTaint(settings, pool)) {
    yield about(
      'pool',
      pool,
      'pool-without-taint',
      'its nodes have no NoSchedule or NoExecute taint, so any pod can land on them; ' +
        'list one in Nodes.existing, or set tainted: false while you add it',
    );
  }
  const needed = keyValuePairs(configLabels(settings, pool));
  if (kind === 'existing' && isDivided && needed.length > 0) {
    yield about(
      'pool',
      pool,
      'nodes-need-labels',
      `its nodes also need ${needed.join(' and ')}; run what \`gpu-tenancy nodes --for kubectl\` prints`,
    );
  }
}

/** Node Feature Discovery drops these keys with no more than a log line. */
function* refusedByDiscovery(settings: ClusterSettings, pool: PoolModel): Iterable<ModelFinding> {
  if (settings.gpuStack === 'EXTERNAL') {
    yield about(
      'pool',
      pool,
      'unsupported-combination',
      "Nodes.named needs the GPU Operator's Node Feature Discovery, and gpuStack is EXTERNAL; " +
        'use Nodes.existing, Nodes.provisioned or Nodes.karpenter',
    );
  }
  const refusedTaints = nodeTaints(settings, pool)
    .map(({ key }) => key)
    .filter(
      (key) =>
        keyPrefix(key) === '' ||
        (keyInDomains(key, 'kubernetes.io') && !keyInDomains(key, 'feature.node.kubernetes.io')),
    );
  const refusedLabels = Object.keys(nodeLabels(settings, pool)).filter((key) => keyPrefix(key) === '');
  for (const key of [...refusedTaints, ...refusedLabels]) {
    yield about(
      'pool',
      pool,
      'node-rule-refused',
      `Node Feature Discovery will not set '${key}': ` +
        `keys need a prefix, and a taint's cannot be under kubernetes.io; change the key, or use Nodes.provisioned`,
    );
  }
}
