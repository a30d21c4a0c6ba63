// Who holds what now, as plain data. What could not be seen is null, and never 0.
import { ObjectRef, describeRef } from '../../../kube/object';
import { Hold } from '../../../readings/estate/capacity/holds';
import { Account, ledgerOf } from '../../../readings/estate/capacity/ledger';
import { CapacityReading } from '../../../readings/estate/capacity/read';
import { Amounts, isDead, NodeStock, Outage, PoolStock, stockOf } from '../../../readings/estate/capacity/stock';
import { groupBy, listSome, sortedUnique, sum } from '../../../util/collections';
import { InputError } from '../../../util/input-error';

export interface UnitUsage {
  readonly unit: string;
  readonly resource: string;
  readonly capacity: number;
  readonly unavailable: number | null;
  readonly inUse: number | null;
  readonly free: number | null;
  readonly largestFit: number | null;
}

export interface NodeUsage {
  readonly name: string;
  readonly state: Outage['cause'] | 'ready';
  readonly taint?: string;
  /** In cores and in bytes. */
  readonly freeCpu: number | null;
  readonly freeMemory: number | null;
  readonly units: ReadonlyArray<UnitUsage & { readonly advertised: number }>;
}

export interface PoolUsage {
  readonly name: string;
  readonly isDeclared: boolean;
  readonly units: ReadonlyArray<UnitUsage & { readonly unprovisioned: number }>;
  readonly nodes: readonly NodeUsage[];
}

export interface WorkloadUsage extends ObjectRef {
  readonly inUse: number;
  readonly waiting: number;
}

export interface TenantUsage {
  /** A namespace that is no tenant's stands for itself. */
  readonly name: string;
  readonly isTenant: boolean;
  /** The pool or the group. Null for a namespace, whose quota knows no pools. */
  readonly pool: string | null;
  readonly unit: string;
  readonly resource: string;
  /** Null where no cap is known. */
  readonly granted: number | null;
  readonly guaranteed: number | null;
  /** What the loans that are open now add to `granted`. */
  readonly onLoan: number;
  readonly inUse: number | null;
  /** The part of `inUse` on nodes that are dead. */
  readonly stranded: number | null;
  readonly waiting: number | null;
  readonly workloads: readonly WorkloadUsage[];
}

export interface Usage {
  readonly pools: readonly PoolUsage[];
  readonly tenants: readonly TenantUsage[];
  readonly gaps: readonly string[];
}

export interface Narrowing {
  /** A tenant, or a namespace. */
  readonly tenant?: string;
  /** A pool, or a group. */
  readonly pool?: string;
}

export function usageOf(reading: CapacityReading, narrowing: Narrowing = {}): Usage {
  const { view, seesNodes, seesHolds, gaps } = reading;
  const allPools = seesNodes ? stockOf(view).pools.filter(({ units }) => units.length > 0) : [];
  const { pools, accounts } = narrowed(reading, allPools, ledgerOf(view, reading.tenants), narrowing);
  return {
    pools: pools.map((pool) => poolUsage(pool, seesHolds())),
    tenants: accounts.map(tenantUsageIn(reading)),
    gaps,
  };
}

function narrowed(reading: CapacityReading, pools: PoolStock[], accounts: Account[], { tenant, pool }: Narrowing) {
  const { view, tenants } = reading;
  const poolOf = ({ node = '' }: Hold): string | undefined => stockOf(view).poolOfNode.get(node)?.name;
  const poolsOf = (account: Account): string[] => [
    ...account.pools.map(({ name }) => name),
    ...account.held.flatMap((hold) => poolOf(hold) ?? []),
  ];
  const refuseUnknown = (what: string, name: string, known: string[]): void => {
    if (!known.includes(name)) {
      const advice = known.length > 0 ? `use one of ${listSome(sortedUnique(known))}` : `leave --${what} out`;
      throw new InputError(`no ${what} named '${name}' can be seen; ${advice}`);
    }
  };
  if (tenant !== undefined) {
    const holder = tenants.find(({ namespaces }) => namespaces.includes(tenant))?.name ?? tenant;
    refuseUnknown('tenant', holder, [...tenants.map(({ name }) => name), ...accounts.map((each) => each.holder)]);
    const own = accounts.filter((account) => account.holder === holder);
    const mayUse = (stock: PoolStock) => (account: Account) =>
      poolsOf(account).includes(stock.name) ||
      (!account.isTenant && !stock.pool && stock.units.some(({ resource }) => resource === account.resource));
    [pools, accounts] = [pools.filter((stock) => own.some(mayUse(stock))), own];
  }
  if (pool !== undefined) {
    const granted = accounts.flatMap((account) => [...poolsOf(account), ...(account.on ? [account.on] : [])]);
    refuseUnknown('pool', pool, [...pools.map(({ name }) => name), ...granted]);
    const names = new Set([pool, ...accounts.filter(({ on }) => on === pool).flatMap(poolsOf)]);
    pools = pools.filter(({ name }) => names.has(name));
    accounts = accounts
      .filter((account) => poolsOf(account).some((name) => names.has(name)))
      // A grant is shown whole, but a namespace has none, and shows what it holds here.
      .map((each) =>
        each.isTenant ? each : { ...each, held: each.held.filter((hold) => names.has(poolOf(hold) ?? '')) },
      );
  }
  return { pools, accounts };
}

function poolUsage({ name, pool, units, nodes }: PoolStock, seesHolds: boolean): PoolUsage {
  const ifSeen = (amount: number | undefined): number | null => (seesHolds ? (amount ?? null) : null);
  const unitUsage = (unit: string, resource: string, amounts: Amounts): UnitUsage => ({
    unit,
    resource,
    capacity: amounts.capacity,
    // What is unavailable on a cordoned node depends on what runs there.
    unavailable: amounts.unavailable === 0 && !nodes.some(({ outage }) => outage) ? 0 : ifSeen(amounts.unavailable),
    inUse: ifSeen(amounts.inUse),
    free: ifSeen(amounts.free),
    largestFit: ifSeen(amounts.largestFit),
  });
  const nodeUsage = (node: NodeStock): NodeUsage => ({
    name: node.name,
    state: node.outage?.cause ?? 'ready',
    taint: node.outage?.detail,
    freeCpu: ifSeen(node.left.cpu),
    freeMemory: ifSeen(node.left.memory),
    units: units.flatMap(({ id, resource }) => {
      const unit = node.units.get(resource);
      return unit?.capacity ? [{ ...unitUsage(id, resource, unit), advertised: unit.advertised }] : [];
    }),
  });
  return {
    name,
    isDeclared: pool !== undefined,
    units: units.map((unit) => ({ ...unitUsage(unit.id, unit.resource, unit), unprovisioned: unit.unprovisioned })),
    nodes: nodes.map(nodeUsage),
  };
}

const total = (holds: readonly Hold[]): number => sum(holds.map(({ amount }) => amount));

function tenantUsageIn({ view, tenants, seesNodes, seesHolds }: CapacityReading): (account: Account) => TenantUsage {
  const namespacesOf = new Map(tenants.map(({ name, namespaces }) => [name, namespaces]));
  const nodes = stockOf(view).pools.flatMap((pool) => pool.nodes);
  const dead = new Set(nodes.filter(({ outage }) => isDead(outage)).map(({ name }) => name));
  return ({ holder, isTenant, on, unit, resource, granted, guaranteed, onLoan = 0, held, waiting }) => {
    const isSeen = (namespacesOf.get(holder) ?? [holder]).every((namespace) => seesHolds(namespace));
    const workloads = [...groupBy([...held, ...waiting], ({ workload }) => describeRef(workload)).values()];
    return {
      name: holder,
      isTenant,
      pool: on ?? null,
      unit,
      resource,
      granted: granted ?? null,
      guaranteed: guaranteed ?? null,
      onLoan,
      inUse: isSeen ? total(held) : null,
      stranded: isSeen && seesNodes ? total(held.filter(({ node = '' }) => dead.has(node))) : null,
      waiting: isSeen ? total(waiting) : null,
      workloads: workloads.map((holds) => ({
        ...holds[0].workload,
        inUse: total(holds.filter(({ node }) => node !== undefined)),
        waiting: total(holds.filter(({ node }) => node === undefined)),
      })),
    };
  };
}
