// Multi-node NVLink: which pools have it, and how much of it a tenant holds.
import { byGrant } from './groups';
import { amountsIn, Holding, holdingsOf } from './holdings';
import { withEveryLoan } from './loans';
import { ClusterModel, PoolModel, TenantModel } from './types';
import { GPUS } from './units';
import { deviceClassQuotaKey } from '../kube/quota';
import { NVLINK } from '../nvidia/nvlink';
import { memoize, sortedUnique, sum } from '../util/collections';

export const nvLinkPools = memoize(({ pools }: ClusterModel): readonly PoolModel[] =>
  pools.filter(({ multiNodeNvLink }) => multiNodeNvLink),
);

export const holdsNvLink = (holdings: readonly Holding[]): boolean => holdings.some(({ pool }) => pool.multiNodeNvLink);

/** Those that the tenant may claim devices of: by an exception, and by holding a pool with NVLink. */
export function deviceClassesOf(model: ClusterModel, tenant: TenantModel): readonly string[] {
  const { deviceClasses } = tenant.allowed;
  const isHolder = nvLinkPools(model).length > 0 && holdsNvLink(holdingsOf(model, tenant));
  return isHolder ? sortedUnique([...deviceClasses, NVLINK.channelClass]) : deviceClasses;
}

/** Each has a DaemonSet in the platform's namespace. Some outlast their job, so there are more than channels. */
const SPARE_DOMAINS = 20;

/** A channel comes with a whole node, so a namespace gets one for each that its grants and loans can fill. */
export function nvLinkCaps(model: ClusterModel, tenant: TenantModel, namespace: string): Array<[string, number]> {
  const holdings = holdingsOf(model, tenant);
  const isHolder = holdsNvLink(holdings);
  // As with GPUs, adding an isolated tenant changes no other tenant's quota.
  const isClosed =
    nvLinkPools(model).some(({ owner }) => !owner) && !tenant.allowed.deviceClasses.includes(NVLINK.channelClass);
  const nodesOf = (parts: readonly Holding[]): number =>
    Math.max(
      ...parts.map(({ pool, grant }) =>
        pool.multiNodeNvLink ? Math.floor((amountsIn(grant, namespace)[GPUS] ?? 0) / pool.gpusPerNode) : 0,
      ),
    );
  const channels = isHolder ? sum([...byGrant(holdingsOf(withEveryLoan(model), tenant)).values()].map(nodesOf)) : 0;
  return isHolder || isClosed
    ? [
        [deviceClassQuotaKey(NVLINK.channelClass), channels],
        [`count/${NVLINK.resource}.${NVLINK.group}`, isHolder ? channels + SPARE_DOMAINS : 0],
      ]
    : [];
}
