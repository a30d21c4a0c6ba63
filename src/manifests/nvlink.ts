// What tenants and NVIDIA's driver need for ComputeDomains.
import type { k8s } from 'cdk8s-plus-28';
import { roleBinding } from './access';
import { Manifest } from './manifest';
import { poolTolerations } from './operator-values';
import { TenantScope } from './tenant-scope';
import { Values } from './values-merge';
import { RBAC_GROUP } from '../kube/kinds';
import { COMPUTE_DOMAIN_ROLE, extraBindingName } from '../model/names';
import { ClusterModel, ClusterSettings, PoolModel } from '../model/types';
import { NVLINK, OPERATOR_DRIVER_ROOT } from '../nvidia/nvlink';
import { GKE_DRIVER_FOLDER } from '../nvidia/operator-chart';

const roleOf = (pool: PoolModel): string => `${COMPUTE_DOMAIN_ROLE}.${pool.name}`;

/** NVIDIA's chart aggregates no role for the kind. */
export function computeDomainRole(_: ClusterSettings, pool: PoolModel): Manifest[] {
  const verbs = ['create', 'delete', 'get', 'list', 'patch', 'update', 'watch'];
  const rules: k8s.PolicyRule[] = [{ apiGroups: [NVLINK.group], resources: [NVLINK.resource], verbs }];
  const role: Manifest = {
    id: 'ComputeDomainRole',
    apiVersion: `${RBAC_GROUP}/v1`,
    kind: 'ClusterRole',
    name: roleOf(pool),
    stage: 'guards',
    fields: { rules: () => rules },
  };
  return pool.multiNodeNvLink ? [role] : [];
}

/** A binding that outlives the grant gives nothing, since the channel's class is closed then. */
export function computeDomainBindings(scope: TenantScope): Manifest[] {
  const { tenant, holdings, namespace } = scope;
  const people = [tenant.admins, ...(tenant.members ? [tenant.members] : [])];
  return holdings
    .filter(({ pool }) => pool.multiNodeNvLink)
    .map(({ pool }) =>
      roleBinding(
        scope,
        `ComputeDomains-${pool.name}`,
        extraBindingName(namespace, roleOf(pool)),
        roleOf(pool),
        ...people,
      ),
    );
}

/** For the DRA driver's own chart, beside the device plugin. */
export function computeDomainValues(model: ClusterModel): Values {
  const { gpuStack, gke, operator } = model.settings;
  const preinstalledAt = gke ? GKE_DRIVER_FOLDER : '/';
  return {
    nvidiaDriverRoot: gpuStack === 'OPERATOR' && !operator.driverPreinstalled ? OPERATOR_DRIVER_ROOT : preinstalledAt,
    resources: { gpus: { enabled: false }, computeDomains: { enabled: true, imex: { mode: 'driverManaged' } } },
    kubeletPlugin: { tolerations: poolTolerations(model) },
  };
}
