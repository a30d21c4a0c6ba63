// A cluster as the simulator and the page see it.

export interface SimUnit {
  readonly id: string;
  /** Such as `GPU` or `1g.10gb slice`. */
  readonly noun: string;
  readonly perNode: number;
  readonly shared: boolean;
  readonly quotaKey: string;
  /** Tenants that can take it beyond their grants. */
  readonly takers: readonly string[];
}

/** One unit's place on a GPU. */
export interface SimSlot {
  readonly unit: string;
  /** Its part of the GPU, from 0 to 1. */
  readonly size: number;
}

export interface SimPool {
  readonly name: string;
  /** Such as `2 nodes of 8 H100-80GB, whole`. */
  readonly description: string;
  readonly nodeCount: number;
  /** Empty where something else chooses the nodes. */
  readonly nodeNames: readonly string[];
  /** The slots of each GPU of a node. */
  readonly gpus: ReadonlyArray<readonly SimSlot[]>;
  readonly units: readonly SimUnit[];
}

export interface SimQuota {
  readonly name: string;
  /** Absent where it counts every pod, but for those of `exceptClasses`. */
  readonly priorityClasses?: readonly string[];
  readonly exceptClasses?: readonly string[];
  readonly hard: Readonly<Record<string, number>>;
}

interface SimGrant {
  readonly pool: string;
  readonly units: readonly string[];
  readonly priorityClass?: string;
}

export interface SimNamespace {
  readonly name: string;
  readonly tenant: string;
  /** Whether admission refuses what the grants do not offer. */
  readonly judged: boolean;
  readonly grants: readonly SimGrant[];
  readonly quotas: readonly SimQuota[];
}

export interface World {
  readonly pools: readonly SimPool[];
  readonly namespaces: readonly SimNamespace[];
  /** Under DRA the quota counts claims, so it holds a pod back instead of refusing it. */
  readonly claims: boolean;
  readonly queueing: boolean;
}

export interface PodRequest {
  readonly namespace: string;
  readonly pool: string;
  readonly unit: string;
  readonly count: number;
}

export interface PodOutcome {
  readonly verdict: 'runs' | 'waits' | 'refused';
  readonly cause: 'room' | 'no-grant' | 'one-share' | 'quota' | 'pool-full' | 'fragmentation' | 'too-large';
  readonly explanation: string;
}

export interface Pod extends PodRequest {
  readonly id: number;
  /** How much of `count` the quota has been charged: all of it, except for claims that are held back. */
  charged: number;
  /** The index of its node in the pool, once it runs. */
  node?: number;
  /** Indexes into the slots of its node, counted across the GPUs. */
  slots: readonly number[];
}
