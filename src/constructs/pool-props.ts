import { Size } from 'cdk8s';
import { GpuModel } from './gpu-model';
import { Nodes, NodeTaint } from './nodes';

/** Props of every pool. */
export interface PoolProps {
  /** The pool's nodes. They must all be alike. */
  readonly nodes: Nodes;
  /**
   * Whether the nodes carry the pool's taint. Set it to false while adopting a running cluster.
   * @default true
   */
  readonly tainted?: boolean;
  /**
   * Labels of your own for the nodes.
   *
   * They may include the operator's inputs, such as `nvidia.com/gpu.present` and `nvidia.com/gpu.deploy.driver`, but
   * nothing that discovery writes.
   * @default - none
   */
  readonly extraNodeLabels?: Record<string, string>;
  /**
   * Taints of your own for the nodes. Placed workloads and the GPU Operator tolerate them.
   * @default - none
   */
  readonly extraNodeTaints?: NodeTaint[];
  /**
   * Other extended resources that each node advertises, such as `rdma/hca` or `vpc.amazonaws.com/efa`.
   *
   * Any name that is not a GPU's will do, including `nvidia.com/hostdev`. Admission restricts such a resource only if
   * some pool declares it.
   * @default - none
   */
  readonly extraResources?: Record<string, number>;
  /**
   * Your own Kueue queues serve the pool, and `GpuQueueing` leaves it alone. A workload that names its queue then needs
   * no placing, so each flavor's `nodeLabels` must include the labels that select the pool.
   *
   * Kueue sets no priority class, so grant a tenant several such pools of one resource as a `PoolGroup`.
   * @default false
   */
  readonly externalQueues?: boolean;
}

/** How a pool's GPUs were divided before. Give the props that the pool had. */
export interface RetainedConfig {
  /**
   * The earlier `replicas`.
   * @default - nothing was shared
   */
  readonly replicas?: number;
  /**
   * Whether those replicas were MPS shares.
   * @default - true on an MPS pool
   */
  readonly mps?: boolean;
  /**
   * The earlier `renameShares`.
   * @default true
   */
  readonly renameShares?: boolean;
  /**
   * The earlier `slices`.
   * @default - none
   */
  readonly slices?: Record<string, number>;
  /**
   * The earlier `layouts`.
   * @default - none
   */
  readonly layouts?: Array<Record<string, number>>;
}

/** Props of every pool with GPUs. */
export interface GpuPoolProps extends PoolProps {
  /** The GPU in every node. */
  readonly gpu: GpuModel;
  /** How many GPUs each node has. */
  readonly gpusPerNode: number;
  /**
   * The resource that an external stack advertises. On GKE, shares and slices are `nvidia.com/gpu`.
   * @default - the name that NVIDIA's device plugin gives
   */
  readonly resourceName?: string;
  /**
   * Earlier configs whose keys stay in the ConfigMaps, for nodes that still name them. A missing key stops the device
   * plugin.
   * @default - none
   */
  readonly retainedConfigs?: RetainedConfig[];
  /**
   * What one node offers to pods. Where several trust domains hold the pool, a pod may request only the part of it that
   * comes with its GPUs, slices or shares.
   * @default - a pod with a GPU may request any amount of CPU and memory
   */
  readonly nodeSize?: NodeSize;
}

/** A node's allocatable resources, less what its DaemonSets request. */
export interface NodeSize {
  /** In cores. */
  readonly cpu: number;
  /** Such as `Size.gibibytes(960)`. */
  readonly memory: Size;
}

/** Props of a `WholeGpuPool`. */
export interface WholeGpuPoolProps extends GpuPoolProps {
  /**
   * Pass the GPUs through to Kata VMs of this runtime class, such as `kata-qemu-nvidia-gpu`. Every pod on the pool must
   * use the class, and a pod takes all the GPUs of a node.
   *
   * The GPUs are advertised as `nvidia.com/pgpu`. Kata and its RuntimeClass come from the kata-deploy chart, which must
   * tolerate the pool's taint. `kata-qemu-nvidia-gpu` selects nodes without confidential computing, so beside a
   * confidential class, label its nodes `nvidia.com/cc.mode=off`. Before Kubernetes 1.34, the kubelet needs the feature
   * gate `KubeletPodResourcesGet`.
   * @default - ordinary containers
   */
  readonly sandboxRuntimeClass?: string;
  /**
   * Let the pool's tenants create ComputeDomains, which join the GPUs of several nodes of a rack over NVLink.
   *
   * A node has one channel, so a pod with a claim of its own must take all the GPUs of its node. It needs Kubernetes
   * 1.32, and beside the device plugin also the driver that `computeDomainValues` configures.
   * @default false
   */
  readonly multiNodeNvLink?: boolean;
}

/**
 * Props of a `MigPartitionedPool`. Give either `slices` or `layouts`.
 *
 * A layout is valid when no profile exceeds its instance limit, the compute and memory slices fit the card, and at most
 * one instance takes the media engines. The numbers in the names do not decide it: `{ '3g.40gb': 2, '1g.10gb': 1 }` has
 * seven compute slices and still does not fit an A100.
 */
export interface MigPartitionedPoolProps extends GpuPoolProps {
  /**
   * The slices of every GPU, by MIG profile.
   * @default - `layouts` is given instead
   */
  readonly slices?: Record<string, number>;
  /**
   * The slices of each GPU of a node. `{}` leaves that GPU whole.
   * @default - `slices` is given instead
   */
  readonly layouts?: Array<Record<string, number>>;
  /**
   * Time-slice each slice into so many shares, which have no isolation from each other. Grants then count shares. Whole
   * GPUs stay whole.
   * @default - slices are not shared
   */
  readonly replicas?: number;
  /**
   * With `replicas`, append `.shared` to the resource names.
   * @default true
   */
  readonly renameShares?: boolean;
}

/** Props of a time-sliced or MPS pool. */
export interface SharedPoolProps extends GpuPoolProps {
  /** Shares of each GPU: from 2 to 1,000, and under MPS at most 48 (16 on a V100 or a Pascal card). */
  readonly replicas: number;
  /**
   * Advertise shares as `nvidia.com/gpu.shared`, so that no one mistakes one for a GPU.
   *
   * Turn it off for charts that can ask only for `nvidia.com/gpu`.
   * @default true
   */
  readonly renameShares?: boolean;
}
