// Each Kubernetes version has a cdk8s-plus package of its own, so its values are taken by their shape.

/** A `Cpu` of any version of cdk8s-plus. */
export interface ICpuAmount {
  /** A quantity such as `500m`. */
  readonly amount: string;
}

/** A `User`, `Group` or `ServiceAccount` of any version of cdk8s-plus. */
export interface IRoleSubject {
  /** Its kind, name and namespace. */
  toSubjectConfiguration(): any;
}

/**
 * A `NetworkPolicyIpBlock`, `Namespace`, `Namespaces`, `Pods` or workload of any version of cdk8s-plus.
 *
 * It must name its namespaces, and select pods by labels alone.
 */
export interface IPolicyPeer {
  /** Its addresses or selectors. */
  toNetworkPolicyPeerConfig(): any;
}

/** A `NetworkPolicyPort` of any version of cdk8s-plus. */
export interface IPolicyPort {
  /** @internal */
  _toKube(): any;
}
