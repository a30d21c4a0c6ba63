// What each tenant holds and waits for, against what it may use.
import { Allowance, namespaceAllowances, tenantAllowances, uncapped } from './allowances';
import { claimedResource, Hold } from './holds';
import { PoolStock, Stock, stockOf } from './stock';
import { untolerated } from '../../../kube/taints';
import { localQueueName } from '../../../model/names';
import { TenantModel } from '../../../model/types';
import { groupBy, sortedBy, sortedUnique } from '../../../util/collections';
import { mayLandOn } from '../../../workloads/routes';
import { isAccelerator } from '../accelerators';
import { ClusterView } from '../view';

export interface Account extends Allowance {
  /** On nodes, dead or alive. */
  readonly held: readonly Hold[];
  /** For a node, or in a queue. */
  readonly waiting: readonly Hold[];
}

/**
 * By holder. What a tenant has outside its grants is an account with a grant of 0.
 * @param tenants those of the declaration, or those whose own records could be read
 */
export function ledgerOf(view: ClusterView, tenants: readonly TenantModel[]): Account[] {
  const stock = stockOf(view);
  const holdsIn = groupBy(stock.holds, ({ namespace }) => namespace);
  const ofTenants = tenants.flatMap((tenant) => {
    const holds = tenant.namespaces.flatMap((namespace) => holdsIn.get(namespace) ?? []);
    const ungranted = (resource: string, on?: PoolStock): Allowance => ({
      ...uncapped(tenant.name, resource),
      isTenant: true,
      on: on?.name,
      pools: on ? [{ name: on.name, selector: {}, taints: [] }] : [],
      granted: 0,
      guaranteed: 0,
    });
    return accountsOf(view, stock, tenantAllowances(view, tenant), holds, ungranted);
  });
  const owned = new Set(tenants.flatMap(({ namespaces }) => namespaces));
  const withQuotas = view.snapshot.all('ResourceQuota').map(({ metadata }) => metadata.namespace ?? 'default');
  const ofNamespaces = sortedUnique([...holdsIn.keys(), ...withQuotas])
    .filter((namespace) => !owned.has(namespace))
    .flatMap((namespace) =>
      accountsOf(view, stock, namespaceAllowances(view, namespace), holdsIn.get(namespace) ?? [], (resource) =>
        uncapped(namespace, resource),
      ),
    )
    .filter(({ granted, held, waiting }) => granted !== 0 || held.length + waiting.length > 0);
  return sortedBy([...ofTenants, ...ofNamespaces], ({ holder, on = '' }) => `${holder} ${on}`);
}

function accountsOf(
  view: ClusterView,
  stock: Stock,
  allowances: readonly Allowance[],
  holds: readonly Hold[],
  open: (resource: string, on?: PoolStock) => Allowance,
): Account[] {
  const empty = (allowance: Allowance) => ({ ...allowance, held: [] as Hold[], waiting: [] as Hold[] });
  const accounts = allowances.map(empty);
  for (const hold of holds) {
    const pool = hold.node === undefined ? undefined : stock.poolOfNode.get(hold.node);
    let account = drawnOn(accounts, hold, pool, view.declared !== undefined);
    const resource = hold.resource ?? resourceOfClass(hold.deviceClass);
    const unit = pool?.units.find((each) => each.resource === resource);
    if (!account && resource && (unit || !hold.resource || view.isCounted(resource))) {
      account = empty(open(resource, pool));
      accounts.push(account);
    }
    account?.[hold.node === undefined ? 'waiting' : 'held'].push(hold);
  }
  return accounts.map((account) =>
    account.granted && account.isTenant ? account : { ...account, unit: unitOn(stock, account) },
  );
}

/** Without a grant, only its nodes show whether a resource is a GPU or a share of one. */
function unitOn({ poolOfNode }: Stock, { held, resource, unit }: Account): string {
  const units = held.flatMap(({ node = '' }) => poolOfNode.get(node)?.units ?? []);
  const ids = sortedUnique(units.filter((each) => each.resource === resource).map(({ id }) => id));
  return ids.length > 1 ? resource : (ids[0] ?? unit);
}

/** Undefined for a class that is not about accelerators. */
function resourceOfClass(deviceClass = ''): string | undefined {
  return isAccelerator(`/${deviceClass}`) ? claimedResource(deviceClass) : undefined;
}

/** The pool of its node decides. Until there is one, its queue does, and then where it may land. */
function drawnOn<A extends Allowance>(
  all: A[],
  hold: Hold,
  pool: PoolStock | undefined,
  knowsPools: boolean,
): A | undefined {
  const { namespace, deviceClass, queue, steering } = hold;
  const resource = hold.resource ?? resourceOfClass(deviceClass);
  const ofClass = all.find(({ deviceClasses }) => deviceClasses.includes(deviceClass ?? ''));
  const offering = all.filter((allowance) => allowance.resource === resource);
  if (pool && knowsPools) {
    return offering.find(({ isTenant, pools }) => !isTenant || pools.some(({ name }) => name === pool.name));
  }
  if (ofClass || offering.length < 2 || !steering) {
    return ofClass ?? offering[0];
  }
  const reachable = offering.filter(({ pools }) => pools.some((each) => mayLandOn(steering, each)));
  return (
    offering.find(({ on = '' }) => localQueueName(namespace, on) === queue) ??
    reachable.find(({ pools }) => pools.some(({ taints }) => untolerated(steering, taints).length === 0)) ??
    reachable[0] ??
    offering[0]
  );
}
