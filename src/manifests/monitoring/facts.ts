// The declaration as constant series. Alerts join with these, so their number does not depend on the tenants.
import { expectedTaint, kindOf } from './coverage';
import { kubeLabel, kubeResource, quoted, RecordingRule, RuleGroup, SERIES } from './promql';
import { groupBy, memoize, uniqueBy } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { grantName } from '../../model/groups';
import { amountsIn, Holding, holdingsOf, trustKey } from '../../model/holdings';
import { DOMAIN } from '../../model/names';
import { quotaKeyOf } from '../../model/quotas';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../../model/types';
import { gpuUnitsOf } from '../../model/units';

export const INTERVAL = '1m';

/** Where a node is claimed by several pools, the highest wins: a name cannot be lost as a label can. */
export const CLAIM = { existingLabels: 1, poolLabel: 2, name: 3 } as const;

/** The most that a part holds on average. With names of the greatest length it then stays under 256 KiB. */
const FACTS_PER_PART = 400;

function fact(record: string, value: number, labels: Record<string, string | undefined>): RecordingRule {
  return { record, expr: `vector(${value})`, labels: Object.fromEntries(Object.entries(labels).flatMap(([name, text]) => (text ? [[name, text]] : []))) };
}

export function poolFacts(settings: ClusterSettings, pool: PoolModel): RecordingRule[] {
  const taint = expectedTaint(settings, pool);
  return [
    fact(SERIES.pool, 1, { pool: pool.name, kind: kindOf(pool), tenant: pool.owner, closed: String(pool.tainted) }),
    ...(taint ? [fact(SERIES.poolTaint, 1, { pool: pool.name, ...taint })] : []),
    ...gpuUnitsOf(pool).map((unit) => fact(SERIES.poolResource, unit.perNode, {
      pool: pool.name,
      resource: unit.resource,
      kube_resource: kubeResource(unit.resource),
      quota_key: quotaKeyOf(settings, pool, unit),
    })),
    ...nodeFacts(pool),
  ];
}

function nodeFacts({ name: pool, nodes }: PoolModel): RecordingRule[] {
  if (nodes.kind === 'existing') {
    const matchers = Object.entries(nodes.labels).map(([key, value]) => `${kubeLabel(key)}=${quoted(value)}`).sort().join(', ');
    return [{ record: SERIES.declaredNode, expr: `${CLAIM.existingLabels} * group by (node) (kube_node_labels{${matchers}})`, labels: { pool } }];
  }
  return 'names' in nodes ? nodes.names.map((node) => fact(SERIES.declaredNode, CLAIM.name, { pool, node })) : [];
}

export function tenantFacts(tenant: TenantModel, holdings: readonly Holding[]): RecordingRule[] {
  const { name, namespaces, isolation } = tenant;
  const grantFacts = ({ pool, grant }: Holding): RecordingRule[] => {
    const devices = namespaces.flatMap((namespace) => {
      const amounts = amountsIn(grant, namespace);
      return gpuUnitsOf(pool).filter(({ id }) => amounts[id] > 0)
        .map(({ id, resource }) => fact(SERIES.granted, amounts[id], { tenant: name, namespace, pool: pool.name, resource }));
    });
    return devices.length > 0 ? devices : [fact(SERIES.nodesOnly, 1, { tenant: name, pool: pool.name })];
  };
  return [
    ...namespaces.map((namespace) => fact(SERIES.namespace, 1, { tenant: name, namespace, trust_domain: trustKey(tenant), isolation })),
    ...holdings.flatMap(grantFacts),
    ...groupFacts(holdings.filter(({ grant }) => grant.group), grantFacts),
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

/** One group for each part. Each records that it is loaded, since a lost part would make its tenants look like intruders. */
export const factGroups = memoize((model: ClusterModel): RuleGroup[] => {
  const facts = [
    ...model.pools.flatMap((pool) => poolFacts(model.settings, pool)),
    ...model.tenants.flatMap((tenant) => tenantFacts(tenant, holdingsOf(model, tenant))),
  ];
  const count = partCount(facts.length);
  const parts = groupBy(facts, ({ record, labels }) => String(parseInt(digestOf([record, labels]).slice(0, 8), 16) % count));
  return Array.from({ length: count }, (_, index) => ({
    name: `${DOMAIN}-declaration-${index}`,
    interval: INTERVAL,
    rules: [...parts.get(String(index)) ?? [], fact(SERIES.part, 1, { part: String(index) })],
  }));
});
