import { existingNodes, karpenterNodes, nodeCount, nodeNames } from './private/node-input';
import { checked, Given } from '../model/input';
import { NodeSource } from '../model/types';

/** What a taint does to pods that do not tolerate it. */
export enum TaintEffect {
  /** They are not scheduled. */
  NO_SCHEDULE = 'NoSchedule',
  /** The scheduler avoids the node. */
  PREFER_NO_SCHEDULE = 'PreferNoSchedule',
  /** They are not scheduled, and those that run are evicted. */
  NO_EXECUTE = 'NoExecute',
}

/** A taint on a node. */
export interface NodeTaint {
  /** The key. */
  readonly key: string;
  /**
   * The value.
   * @default ""
   */
  readonly value?: string;
  /** The effect. */
  readonly effect: TaintEffect;
}

/** Nodes that are already labelled and tainted. */
export interface ExistingNodesOptions {
  /** How many there are. */
  readonly count: number;
  /**
   * Labels that these nodes have, and that no other node has all of.
   *
   * They may include what discovery writes, such as `nvidia.com/gpu.product`, with the value that it has under the
   * pool's config: `renameShares: false` appends `-SHARED`. They may not include labels that change during an upgrade,
   * such as those under `nvidia.com/cuda.` and `nvidia.com/gpu.deploy.`.
   */
  readonly labels: Record<string, string>;
  /**
   * The taints that they have. One must keep strangers out, unless the pool sets `tainted: false`.
   *
   * Pools may share a taint. A tenant's pod that tolerates its key must then select a granted pool, even if it asks for
   * no GPU.
   * @default - none
   */
  readonly taints?: NodeTaint[];
}

/** The provider's node class that a Karpenter NodePool refers to. */
export interface NodeClassReference {
  /** Such as `karpenter.k8s.aws`. */
  readonly group: string;
  /** Such as `EC2NodeClass`. */
  readonly kind: string;
  /** The object's name. */
  readonly name: string;
}

/** Nodes that Karpenter starts on demand. */
export interface KarpenterNodesOptions {
  /** The most nodes that it may start. */
  readonly maxNodes: number;
  /** The provider's node class. */
  readonly nodeClass: NodeClassReference;
  /**
   * The instance types to choose from. On AWS and Azure, only those with the pool's GPU model and count are started.
   *
   * An empty list leaves the choice to `instanceFamilies` and `requirements`.
   */
  readonly instanceTypes: string[];
  /**
   * The instance families to choose from, such as `g6` on AWS or `N` on Azure.
   * @default - any that `instanceTypes` and `requirements` allow
   */
  readonly instanceFamilies?: string[];
  /**
   * Further well-known labels and the values allowed for them.
   * @default - only `karpenter.sh/capacity-type`, as `on-demand` or `reserved`
   */
  readonly requirements?: Record<string, string[]>;
  /**
   * Taints that a new node carries until one of your agents removes them. The GPU Operator tolerates them; placed pods
   * do not.
   *
   * If one protects something, such as a network plugin's does, add its key to the cluster's `reservedTaints`, so that
   * no tenant can tolerate it.
   * @default - none
   */
  readonly startupTaints?: NodeTaint[];
}

/** Which nodes make up a pool, and what gives them its labels and taints. */
export class Nodes {
  /**
   * These nodes, labelled and tainted by a rule for the Node Feature Discovery that the GPU Operator ships.
   *
   * A node has no taint until it is discovered. Uninstalling the operator leaves the labels and taints. Discovery drops
   * keys without a prefix, and most taints under `kubernetes.io`, so synthesis refuses those.
   */
  public static named(names: string[]): Nodes {
    return new Nodes({ kind: 'named', names: checked('Nodes.named', 'names', names, nodeNames) });
  }

  /**
   * These nodes, as Node manifests. Applying one replaces the node's whole list of taints, so prefer `named`.
   *
   * A misspelt name creates a Node with no machine. The Nodes are protected from pruning, so when one leaves its pool,
   * remove its labels and taints with kubectl.
   */
  public static manifests(names: string[]): Nodes {
    return new Nodes({ kind: 'manifests', names: checked('Nodes.manifests', 'names', names, nodeNames) });
  }

  /** So many nodes, to which something else gives the pool's `nodeLabels` and `nodeTaints`. */
  public static provisioned(count: number): Nodes {
    return new Nodes({ kind: 'provisioned', count: checked('Nodes.provisioned', 'count', count, nodeCount) });
  }

  /** No nodes for now: a pool that waits in a `PoolGroup` for nodes to move to it, or that they have all left. */
  public static none(): Nodes {
    return new Nodes({ kind: 'provisioned', count: 0 });
  }

  /** Nodes that keep the labels and taints they already have. */
  public static existing(options: ExistingNodesOptions): Nodes {
    return new Nodes(existingNodes(new Given('Nodes.existing', options)));
  }

  /**
   * Nodes of a Karpenter NodePool, which is emitted under the pool's name.
   *
   * The NodePool is limited to `maxNodes`, which Karpenter honours from 1.11, and to what those nodes advertise as
   * `nvidia.com/gpu`. On AWS, EKS Auto Mode and Azure it also requires the pool's card and count. To spare long jobs,
   * its nodes never expire, are removed only after ten empty minutes, and are not replaced when they drift. It is
   * protected from pruning, since deleting a NodePool deletes its nodes.
   *
   * An EC2NodeClass with an `al2023` alias brings a driver and toolkit, so declare them preinstalled, or use an
   * external stack. With an image of your own that has neither, acknowledge `image-has-driver`.
   */
  public static karpenter(options: KarpenterNodesOptions): Nodes {
    return new Nodes(karpenterNodes(new Given('Nodes.karpenter', options)));
  }

  /** @internal */
  public readonly _source: NodeSource;

  private constructor(source: NodeSource) {
    this._source = source;
  }

  /** How many nodes there are, or may be at most. */
  public get count(): number {
    return 'names' in this._source ? this._source.names.length : this._source.count;
  }
}
