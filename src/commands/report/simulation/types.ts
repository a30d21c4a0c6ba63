// A cluster as the simulator and the page see it.
import { ContainerDefaults } from '../../../kube/pod-use';
import { Scope } from '../../../kube/quota';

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
  /** How many slots in a row are shares of one GPU or slice. */
  readonly replicas: number;
  readonly units: readonly SimUnit[];
  /** A sandbox takes all the GPUs of a node. */
  readonly isSandboxed: boolean;
  /** Kueue decides who runs here, and a pod's priority evicts no one. */
  readonly isQueued: boolean;
}

export interface SimQuota {
  readonly name: string;
  readonly scopes: readonly Scope[];
  readonly hard: Readonly<Record<string, number>>;
}

/** A namespace's way onto one pool. */
export interface SimGrant {
  readonly pool: string;
  /** The group or the loan that it is part of. A group's pools follow each other in its order. */
  readonly via?: string;
  readonly isLoan: boolean;
  readonly units: readonly string[];
  /** By unit, for the whole tenant. */
  readonly caps: Readonly<Record<string, number>>;
  /** By unit, for the whole tenant on this pool. */
  readonly guaranteed: Readonly<Record<string, number>>;
  /** The class that a quota counts a pod by. Each of the pool's classes is counted alike. */
  readonly priorityClass?: string;
}

export interface SimPriority {
  /** Empty for a pod that names none. */
  readonly name: string;
  readonly value: number;
  readonly preempts: boolean;
}

export interface SimNamespace {
  readonly name: string;
  readonly tenant: string;
  /** Whether admission refuses what the grants do not offer. */
  readonly judged: boolean;
  /** Set where admission refuses every pod. */
  readonly closed?: 'suspended' | 'removed';
  readonly grants: readonly SimGrant[];
  /** The first is that of a pod which names none. */
  readonly priorities: readonly SimPriority[];
  /** A simulated pod asks only for GPUs, so these decide whether it is in the scope BestEffort. */
  readonly defaults: ContainerDefaults;
  readonly quotas: readonly SimQuota[];
}

export interface World {
  readonly pools: readonly SimPool[];
  readonly namespaces: readonly SimNamespace[];
  /** Under DRA the quota counts claims, so it holds a pod back instead of refusing it. */
  readonly claims: boolean;
}

/** What a pod asks for, but for how many. */
export interface Target {
  readonly namespace: string;
  /** With a group, any of its pools. */
  readonly pool: string;
  /** The group or the loan that it is placed on. */
  readonly via?: string;
  readonly unit: string;
}

export interface PodRequest extends Target {
  readonly count: number;
  /** The name of a priority level. */
  readonly priority?: string;
}

export interface PodOutcome {
  readonly verdict: 'runs' | 'waits' | 'refused';
  readonly cause:
    | 'room'
    | 'preempts'
    | 'reclaims'
    | 'closed'
    | 'no-grant'
    | 'one-share'
    | 'whole-node'
    | 'quota'
    | 'queue'
    | 'pool-full'
    | 'fragmentation'
    | 'too-large';
  readonly explanation: string;
  /** Set where it runs. */
  readonly place?: Place;
}

export interface Place {
  readonly pool: string;
  readonly node: number;
  /** The pods that must leave first. */
  readonly victims: readonly Pod[];
}

export interface Pod extends PodRequest {
  readonly id: number;
  /** Once it runs, the one that it is on. */
  pool: string;
  /** How much of `count` the quota has been charged: all of it, except for claims that are held back. */
  charged: number;
  /** The index of its node in the pool, once it runs. */
  node?: number;
  /** Indexes into the slots of its node, counted across the GPUs. */
  slots: readonly number[];
}
