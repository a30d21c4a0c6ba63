import { CATALOGUE } from '../../hardware/catalogue';
import { ifNvidia } from '../../hardware/vendors';
import { NVIDIA } from '../../nvidia/names';
import { listSome } from '../../util/collections';
import { about, ModelFinding } from '../findings';
import { hardwareRequirements, INSTANCE_TYPE, isRestrictedKey, PROVIDERS } from '../karpenter';
import { nodeLabels } from '../membership';
import { ClusterModel, ClusterSettings, KarpenterNodes, PoolModel } from '../types';

/** Pools whose nodes Karpenter starts. */
export function* karpenterFindings({ settings, pools }: ClusterModel): Iterable<ModelFinding> {
  for (const pool of pools) {
    if (pool.nodes.kind !== 'karpenter') {
      continue;
    }
    yield* restrictedKeys(settings, pool, pool.nodes);
    if (pool.gpu) {
      yield* unforeseenCapacity(settings, pool);
      yield* otherHardware(pool, pool.nodes, pool.gpu.name);
      yield* secondDriver(settings, pool, pool.nodes);
    }
  }
}

function valuesOf({ requirements }: KarpenterNodes, key?: string): readonly string[] | undefined {
  return requirements.find((requirement) => requirement.key === key)?.values;
}

function* restrictedKeys(settings: ClusterSettings, pool: PoolModel, nodes: KarpenterNodes): Iterable<ModelFinding> {
  for (const { key } of nodes.requirements.filter((requirement) => isRestrictedKey(requirement.key))) {
    yield about(
      'pool',
      pool,
      'karpenter-key-restricted',
      `Karpenter allows no requirement on '${key}', so the NodePool leaves it out; remove it from requirements`,
    );
  }
  for (const key of Object.keys(nodeLabels(settings, pool)).filter(isRestrictedKey)) {
    yield about(
      'pool',
      pool,
      'karpenter-key-restricted',
      `Karpenter allows no label '${key}', so the cluster will refuse the NodePool; use another key`,
    );
  }
}

function* unforeseenCapacity({ allocation }: ClusterSettings, pool: PoolModel): Iterable<ModelFinding> {
  if (pool.division.kind !== 'whole' || pool.sandboxRuntimeClass !== undefined || allocation === 'DRA') {
    yield about(
      'pool',
      pool,
      'autoscaler-blind',
      `Karpenter knows only an instance type's whole ${NVIDIA.gpu}, ` +
        "so it cannot foresee this pool's capacity and may " +
        'start no node for a waiting pod; ' +
        'describe the capacity in a NodeOverlay, or use Nodes.provisioned with a fixed group',
    );
  }
}

function* otherHardware(pool: PoolModel, nodes: KarpenterNodes, card: string): Iterable<ModelFinding> {
  const provider = PROVIDERS.get(nodes.nodeClassRef.group);
  const types = valuesOf(nodes, INSTANCE_TYPE) ?? [];
  const mismatches: string[] = [];
  for (const choice of [...types, ...(valuesOf(nodes, provider?.labels.family) ?? [])]) {
    const has = provider?.hardwareOf?.(choice);
    // A custom card may be one of the catalogue's under another name.
    const isOtherCard = card in CATALOGUE && has?.card !== card;
    if (has && (isOtherCard || (has.gpus ?? pool.gpusPerNode) !== pool.gpusPerNode)) {
      mismatches.push(`${choice} has ${has.gpus === undefined ? '' : `${has.gpus} × `}${has.card}`);
    }
  }
  for (const {
    key,
    values: [needed],
  } of hardwareRequirements(pool, nodes)) {
    if (valuesOf(nodes, key)?.includes(needed) === false) {
      mismatches.push(`the requirement on ${key} leaves out ${needed}`);
    }
  }

  const declared = `${pool.gpusPerNode} × ${card}`;
  const isCardHeld = provider?.cardOf(card) !== undefined || valuesOf(nodes, provider?.labels.gpuName)?.length === 1;
  if (mismatches.length > 0) {
    yield about(
      'pool',
      pool,
      'instance-type-mismatch',
      `the pool declares ${declared}, but ${listSome(mismatches)}; ` +
        'correct gpu and gpusPerNode, or give other hardware a pool of its own',
    );
  } else if (!isCardHeld && types.length !== 1) {
    yield about(
      'pool',
      pool,
      'instance-types-unchecked',
      `no label that we know of ${nodes.nodeClassRef.group} restricts the NodePool to ${declared}; ` +
        'name one instance type, or check that all those it allows have that hardware and acknowledge this',
    );
  }
}

function* secondDriver(settings: ClusterSettings, pool: PoolModel, nodes: KarpenterNodes): Iterable<ModelFinding> {
  const provider = PROVIDERS.get(nodes.nodeClassRef.group);
  if (provider && ifNvidia(pool.gpu) && settings.gpuStack === 'OPERATOR' && !settings.operator.driverPreinstalled) {
    yield about(
      'pool',
      pool,
      'image-has-driver',
      `the usual images of ${nodes.nodeClassRef.kind} come with a driver, ` +
        'and the operator is set to install its own; ' +
        provider.imageAdvice,
    );
  }
}
