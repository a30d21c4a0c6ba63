// Each Kubernetes version has a cdk8s-plus package of its own, so its values are taken by their shape.
import { parseQuantity } from '../kube/quantity';
import { fail } from '../model/input';
import { show } from '../util/data';

/** A `Cpu` of any version of cdk8s-plus. */
export interface ICpuAmount {
  /** A quantity such as `500m`. */
  readonly amount: string;
}

/** Amounts of CPU, which a quota takes as numbers. */
export class Cores {
  /** The number of cores in a `Cpu` of cdk8s-plus. */
  public static of(cpu: ICpuAmount): number {
    const cores = typeof cpu?.amount === 'string' ? parseQuantity(cpu.amount) : NaN;
    return Number.isFinite(cores)
      ? cores
      : fail('Cores.of', 'invalid-value', `cpu is ${show(cpu)}; use a Cpu of cdk8s-plus, such as Cpu.millis(250)`);
  }

  private constructor() {}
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
