import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { IPool } from './placement';
import { idIn } from '../manifests/tenant-scope';
import { fail } from '../model/input';

/**
 * The objects that a tenant has in one namespace. Asking for one that the declaration does not call for is an error.
 *
 * They are named `<namespace>-quota`, `-defaults`, `-default-deny`, `-allow`, `-admins`, `-members` and `-viewers`.
 * Those for one pool are named `<namespace>.<pool>`.
 */
export class TenantObjects {
  /** @internal */
  public static _of(scope: Construct, tenant: string, namespace: string): TenantObjects {
    return new TenantObjects(scope, tenant, namespace);
  }

  private constructor(
    private readonly scope: Construct,
    private readonly tenant: string,
    private readonly name: string,
  ) {}

  /** The Namespace. */
  public get namespace(): ApiObject {
    return this.child('Namespace', 'createNamespace is true');
  }

  /** The ResourceQuota that counts all its pods. */
  public get quota(): ApiObject {
    return this.child('Quota', 'it is declared');
  }

  /** The LimitRange with its default requests. */
  public get limitRange(): ApiObject {
    return this.child('LimitRange', 'its quota caps cpu or memory');
  }

  /** The NetworkPolicy that denies all traffic. */
  public get defaultDeny(): ApiObject {
    return this.child('DefaultDeny', 'its network policies are enforced');
  }

  /** The NetworkPolicy that opens DNS and the declared paths. */
  public get allow(): ApiObject {
    return this.child('Allow', 'its network policies are enforced');
  }

  /** The RoleBinding of its admins. */
  public get admins(): ApiObject {
    return this.child('Admins', 'it is declared');
  }

  /** The RoleBinding of its members. */
  public get members(): ApiObject {
    return this.child('Members', 'it is declared');
  }

  /** The RoleBinding of its viewers. */
  public get viewers(): ApiObject {
    return this.child('Viewers', 'it is declared');
  }

  /** The ResourceQuota that counts its pods on one pool or group. */
  public poolQuota(pool: IPool): ApiObject {
    return this.child(`Quota-${pool?.poolName}`, 'it holds that pool and another with the same resource name');
  }

  /** Its LocalQueue for a pool or group. */
  public localQueue(pool: IPool): ApiObject {
    return this.child(`LocalQueue-${pool?.poolName}`, 'it holds that pool and GpuQueueing covers it');
  }

  /** Its ClusterQueue for a pool or group, which all its namespaces share. */
  public clusterQueue(pool: IPool): ApiObject {
    return this.child(`ClusterQueue-${pool?.poolName}`, 'it holds that pool and GpuQueueing covers it', this.tenant);
  }

  private child(id: string, condition: string, namespace = this.name): ApiObject {
    const child = this.scope.node.tryFindChild(idIn(this.tenant, namespace, id));
    return ApiObject.isApiObject(child)
      ? child
      : fail(
          this.scope.node.path,
          'invalid-value',
          `it has no object ${id}, which exists only where ${condition}; declare that first`,
        );
  }
}
