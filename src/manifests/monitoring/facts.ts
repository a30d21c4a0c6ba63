// The declaration as constant series. Alerts join with these, so their number does not depend on the tenants.
import { expectedTaint, kindOf } from './coverage';
import { kubeLabel, kubeResource, quoted, RecordingRule, RuleGroup, SERIES } from './promql';
import { grantName, guaranteeOf } from '../../model/groups';
import { Guarantee, guaranteedUnits, guaranteesOf } from '../../model/guarantees';
import { amountsIn, Holding, holdingsOf, indexOf, trustKey } from '../../model/holdings';
import { loanClassesOf } from '../../model/loan-classes';
import { DOMAIN } from '../../model/names';
import { quotaKeyOf } from '../../model/quotas';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../../model/types';
import { gpuUnitsOf } from '../../model/units';
import { groupBy, memoize, sortedUnique, sum, uniqueBy } from '../../util/collections';
import { digestOf } from '../../util/digest';

export const INTERVAL = '1m';

/** Where a node is claimed by several pools, the highest wins: a name cannot be lost as a label can. */
export const CLAIM = { existingLabels: 1, poolLabel: 2, name: 3 } as const;

/** The most that a part holds on average. With names of the greatest length it then stays under 256 KiB. */
const FACTS_PER_PART = 400;

function fact(record: string, value: number, labels: Record<string, string | undefined>): RecordingRule {
  return {
    record,
    expr: `vector(${value})`,
    labels: Object.fromEntries(Object.entries(labels).flatMap(([name, text]) => (text ? [[name, text]] : []))),
  };
}

export function poolFacts(settings: ClusterSettings, pool: PoolModel): RecordingRule[] {
  const taint = expectedTaint(settings, pool);
  return [
    fact(SERIES.pool, 1, {
      pool: pool.name,
      kind: kindOf(settings, pool),
      tenant: pool.owner,
      closed: String(pool.tainted),
    }),
    ...(taint ? [fact(SERIES.poolTaint, 1, { pool: pool.name, ...taint })] : []),
    ...gpuUnitsOf(pool).map((unit) =>
      fact(SERIES.poolResource, unit.perNode, {
        pool: pool.name,
        resource: unit.resource,
        kube_resource: kubeResource(unit.resource),
        quota_key: quotaKeyOf(settings, pool, unit),
      }),
    ),
    ...('count' in pool.nodes ? [fact(SERIES.provisionedNodes, pool.nodes.count, { pool: pool.name })] : []),
    ...nodeFacts(pool),
  ];
}

function nodeFacts({ name: pool, nodes }: PoolModel): RecordingRule[] {
  if (nodes.kind === 'existing') {
    const matchers = Object.entries(nodes.labels)
      .map(([key, value]) => `${kubeLabel(key)}=${quoted(value)}`)
      .sort()
      .join(', ');
    return [
      {
        record: SERIES.declaredNode,
        expr: `${CLAIM.existingLabels} * group by (node) (kube_node_labels{${matchers}})`,
        labels: { pool },
      },
    ];
  }
  return 'names' in nodes ? nodes.names.map((node) => fact(SERIES.declaredNode, CLAIM.name, { pool, node })) : [];
}

/** What a guarantee needs depends on the other tenants, but the number of its facts does not. */
export function tenantFactCount(tenant: TenantModel, holdings: readonly Holding[]): number {
  return tenantFacts(tenant, holdings).length + sum(guaranteedUnits(holdings).map(({ parts }) => parts.length));
}

function guaranteeFacts({ tenant, on, pools, unit: { resource }, needed }: Guarantee): RecordingRule[] {
  return pools.map(({ name: pool }) =>
    fact(SERIES.guaranteeNeeds, needed, { tenant: tenant.name, granted: on, pool, resource }),
  );
}

/** What holds for a grant as a whole. Under a queue, its namespaces' amounts can add up to more than it. */
function wholeGrantFacts({ name: tenant, namespaces }: TenantModel, holdings: readonly Holding[]): RecordingRule[] {
  const facts = holdings.flatMap(({ pool, grant }) =>
    gpuUnitsOf(pool).flatMap(({ id, resource }) => {
      const labels = { tenant, pool: grantName(grant), resource };
      const isOverstated = sum(namespaces.map((namespace) => amountsIn(grant, namespace)[id] ?? 0)) > grant.amounts[id];
      return [
        ...(isOverstated ? [fact(SERIES.cap, grant.amounts[id], labels)] : []),
        ...(guaranteeOf(grant)[id] > 0 ? [fact(SERIES.guaranteed, guaranteeOf(grant)[id], labels)] : []),
      ];
    }),
  );
  return uniqueBy(facts, (rule) => JSON.stringify(rule));
}

/** A lent pool counts as held for as long as the loan is declared. One alert of its own says when it is over. */
export function loanFacts(
  settings: ClusterSettings,
  poolNamed: (name: string) => PoolModel,
  tenant: TenantModel,
  holdings: readonly Holding[],
): RecordingRule[] {
  const { name, loans = [] } = tenant;
  const lent = loans.flatMap(({ namespace, pool, amounts }) => {
    const held = holdings.find(({ grant }) => grant.pool === pool)?.grant;
    const units = gpuUnitsOf(poolNamed(pool)).filter(({ id }) => amounts[id] > 0);
    return units.flatMap(({ id, resource }) =>
      sortedUnique([pool, held ? grantName(held) : pool]).map((on) => ({
        labels: { tenant: name, namespace, pool: on, resource },
        amount: amounts[id],
        granted: (held && amountsIn(held, namespace)[id]) ?? 0,
      })),
    );
  });
  return [
    ...[...groupBy(lent, ({ labels }) => JSON.stringify(labels)).values()].map((same) =>
      fact(SERIES.withLoans, same[0].granted + sum(same.map(({ amount }) => amount)), same[0].labels),
    ),
    ...loans.flatMap((loan) =>
      loanClassesOf(settings, tenant, loan).map((priorityClass) =>
        fact(SERIES.loanEnd, Date.parse(loan.until) / 1000, {
          namespace: loan.namespace,
          priority_class: priorityClass,
        }),
      ),
    ),
  ];
}

function tenantFacts(tenant: TenantModel, holdings: readonly Holding[]): RecordingRule[] {
  const { name, namespaces, isolation } = tenant;
  const grantFacts = ({ pool, grant }: Holding): RecordingRule[] => {
    const devices = namespaces.flatMap((namespace) => {
      const amounts = amountsIn(grant, namespace);
      return gpuUnitsOf(pool)
        .filter(({ id }) => amounts[id] > 0)
        .map(({ id, resource }) =>
          fact(SERIES.granted, amounts[id], { tenant: name, namespace, pool: pool.name, resource }),
        );
    });
    return devices.length > 0 ? devices : [fact(SERIES.nodesOnly, 1, { tenant: name, pool: pool.name })];
  };
  return [
    ...namespaces.map((namespace) =>
      fact(SERIES.namespace, 1, { tenant: name, namespace, trust_domain: trustKey(tenant), isolation }),
    ),
    ...holdings.flatMap(grantFacts),
    ...wholeGrantFacts(tenant, holdings),
    ...groupFacts(
      holdings.filter(({ grant }) => grant.group),
      grantFacts,
    ),
  ];
}

/** A grant on a group appears once more under the group's name, as if that were a pool's. */
function groupFacts(parts: readonly Holding[], grantFacts: (holding: Holding) => RecordingRule[]): RecordingRule[] {
  const facts = parts.flatMap((part) => [
    fact(SERIES.groupMember, 1, { tenant: part.tenant.name, pool: part.pool.name, group: grantName(part.grant) }),
    ...grantFacts(part).map((rule) => ({ ...rule, labels: { ...rule.labels, pool: grantName(part.grant) } })),
  ]);
  return uniqueBy(facts, (rule) => JSON.stringify(rule));
}

/** A power of two, so that facts change parts only when their number doubles. */
export function partCount(facts: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, facts / FACTS_PER_PART)));
}

/**
 * One group for each part. Each records that it is loaded, since a lost part would make its tenants look like
 * intruders.
 */
export const factGroups = memoize((model: ClusterModel): RuleGroup[] => {
  const poolNamed = (name: string): PoolModel => indexOf(model).pools.get(name) as PoolModel;
  const facts = [
    ...model.pools.flatMap((pool) => poolFacts(model.settings, pool)),
    ...model.tenants.flatMap((tenant) => tenantFacts(tenant, holdingsOf(model, tenant))),
    ...guaranteesOf(model).flatMap(guaranteeFacts),
    ...model.tenants.flatMap((tenant) => loanFacts(model.settings, poolNamed, tenant, holdingsOf(model, tenant))),
  ];
  const count = partCount(facts.length);
  const parts = groupBy(facts, ({ record, labels }) =>
    String(parseInt(digestOf([record, labels]).slice(0, 8), 16) % count),
  );
  return Array.from({ length: count }, (_, index) => ({
    name: `${DOMAIN}-declaration-${index}`,
    interval: INTERVAL,
    rules: [...(parts.get(String(index)) ?? []), fact(SERIES.part, 1, { part: String(index) })],
  }));
});
