import { about, ModelFinding } from '../findings';
import { isUnmeasuredUnderDra } from '../posture';
import { ClusterModel } from '../types';

/** What NVIDIA's DRA driver cannot do. */
export function* draFindings({ settings, pools }: ClusterModel): Iterable<ModelFinding> {
  if (settings.allocation !== 'DRA') {
    return;
  }
  for (const pool of pools) {
    const { kind, replicas } = pool.division;
    if (replicas !== undefined) {
      const limit =
        kind === 'mps'
          ? 'offers MPS only inside one claim and behind the alpha gate MPSSupport'
          : 'shares a GPU between claims only behind the alpha gate ConsumableShares';
      yield about(
        'pool',
        pool,
        'unsupported-combination',
        `NVIDIA's DRA driver ${limit}, so this library grants no shares of it; ` +
          'use whole GPUs, MIG or the device plugin',
      );
    } else if (kind === 'mig') {
      yield about(
        'pool',
        pool,
        'mig-manual',
        'under DRA the operator runs no MIG manager, so nothing partitions these GPUs; ' +
          'apply the emitted MIG config with nvidia-mig-parted on each node, and then restart its kubelet plugin',
      );
    }
    if (isUnmeasuredUnderDra(settings, pool)) {
      yield about(
        'pool',
        pool,
        'mig-unmeasured',
        "the operator's exporter and validator claim a whole card, and its nodes have none, so both stay Pending " +
          'and no alert on its devices can fire; leave one card of each node whole with layouts, or acknowledge this',
      );
    }
    if (pool.sandboxRuntimeClass) {
      yield about(
        'pool',
        pool,
        'unsupported-combination',
        "NVIDIA's DRA driver offers passthrough to a sandbox only behind the alpha gate PassthroughSupport; " +
          'use the device plugin',
      );
    }
  }
  if (settings.gke && settings.gpuStack === 'OPERATOR') {
    yield about(
      'cluster',
      settings,
      'dra-on-gke',
      "NVIDIA describes no install of its operator's DRA driver on GKE, and none over an earlier install anywhere; " +
        'use the device plugin, or try it on a new cluster and acknowledge this',
    );
  }
  if (settings.queueing) {
    yield about(
      'cluster',
      settings,
      'unsupported-combination',
      'Kueue counts DRA devices only through deviceClassMappings in its own configuration, ' +
        'which manifests cannot set; drop GpuQueueing or use the device plugin',
    );
  }
}
