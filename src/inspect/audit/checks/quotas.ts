import { groupBy, sortedUnique } from '../../../model/collections';
import { grantedUnits, holdingsOf, indexOf } from '../../../model/holdings';
import { deviceClassQuotaKey, resourceQuotaKey } from '../../../model/names';
import { parseQuantity } from '../../../model/quantity';
import { capacityOf, unitsOf } from '../../../model/units';
import { describeRef, refOf } from '../../references';
import { isUnscoped } from '../../resource-quotas';
import { Typed } from '../../shapes';
import { AuditFinding, finding, locatedIn } from '../findings';
import { namespaceRef } from '../snapshot/snapshot';
import { ClusterView } from '../view';

type Quota = Typed<'ResourceQuota'>;

export function* quotaFindings(view: ClusterView): Iterable<AuditFinding> {
  const quotas = groupBy(view.snapshot.all('ResourceQuota'), ({ metadata }) => (
    metadata.namespace ?? view.snapshot.unstatedNamespace
  ));
  const advertised = totals([...view.gpuNodes.values()].flatMap(({ hardware }) => [...hardware.offers].map(([resource, { count }]) => [resource, count] as const)));
  // Nodes that a provisioner has yet to add are hardware too.
  const planned = totals((view.declared?.pools ?? []).filter(({ nodes }) => !('names' in nodes))
    .flatMap((pool) => unitsOf(pool).map((unit) => [unit.resource, capacityOf(pool, unit)] as const)));
  const unplanned = totals([...view.gpuNodes.values()].filter(({ name }) => 'names' in (view.poolOf(name)?.nodes ?? { names: [] }))
    .flatMap(({ hardware }) => [...hardware.offers].map(([resource, { count }]) => [resource, count] as const)));
  const available = (resource: string): number => Math.max(advertised.get(resource) ?? 0, (planned.get(resource) ?? 0) + (unplanned.get(resource) ?? 0));

  for (const [namespace, own] of quotas) {
    if (!view.isSystem(namespace)) {
      yield* own.flatMap((quota) => [...keyFindings(view, quota, own, available, [...advertised.keys()])]);
    }
  }
  const claimants = new Set(view.claimedDevices().map(({ namespace }) => namespace));
  const asked = [...view.userPods, ...view.userTemplates]
    .flatMap((pod) => view.gpusOf(pod).map((resource) => ({ namespace: pod.namespace, resource })));
  const askedIn = groupBy(asked, ({ namespace }) => namespace);
  for (const namespace of view.wholeGpuNamespaces()) {
    const reachable = grantedResources(view, namespace) ?? [...advertised.keys(), ...(askedIn.get(namespace) ?? []).map(({ resource }) => resource)];
    const capped = (quotas.get(namespace) ?? []).filter(isUnscoped).flatMap(({ spec }) => Object.keys(spec?.hard ?? {}));
    const missing = sortedUnique(reachable).map(resourceQuotaKey).filter((key) => !capped.includes(key));
    if (claimants.has(namespace) && !view.tenantOf(namespace) && !capped.some((key) => key.endsWith(deviceClassQuotaKey('')))) {
      missing.push(deviceClassQuotaKey('<class>'));
    }
    if (missing.length > 0 && view.records && view.isMarkedAsTenant(namespace) && !grantedResources(view, namespace)) {
      yield finding('quota-missing', [namespaceRef(namespace)],
        `namespace ${namespace} has a tenant's label but not its quota, so only the admission policies keep its new pods from the GPUs`,
        'if the tenant was removed, delete the namespace once its data can go; otherwise apply the manifests again');
    } else if (missing.length > 0) {
      yield finding('quota-missing', [namespaceRef(namespace)], `nothing caps ${missing.join(', ')} in namespace ${namespace}, so it can take all of them`,
        'add those keys to a ResourceQuota without scopes, with 0 for what it should not use');
    }
  }
}

function* keyFindings(view: ClusterView, quota: Quota, siblings: readonly Quota[], available: (resource: string) => number, offered: string[]): Iterable<AuditFinding> {
  const where = describeRef(refOf(quota));
  for (const [key, quantity] of Object.entries(quota.spec?.hard ?? {})) {
    const resource = key.replace(/^(requests?|limits?|count)[./]/, '');
    if (!view.isGpu(resource)) {
      continue;
    }
    const amount = parseQuantity(quantity);
    const effective = resourceQuotaKey(resource);
    if (key !== effective) {
      const isCovered = siblings.some((other) => (other === quota || isUnscoped(other)) && parseQuantity(other.spec?.hard?.[effective] ?? NaN) <= amount);
      if (!isCovered) {
        const found = finding('quota-ineffective', [refOf(quota)],
          `${where} sets ${key}, which the server accepts and never counts`, `write ${effective}`);
        yield locatedIn(found, quota, 'spec', 'hard', key);
      }
    } else if (amount > 0 && available(resource) === 0 && offered.length > 0) {
      yield finding('quota-ineffective', [refOf(quota)], `${where} caps ${resource}, which no node advertises`,
        `cap what the nodes have (${offered.sort().join(', ')}), unless those with ${resource} are scaled to zero`);
    } else if (amount > available(resource) && offered.length > 0) {
      yield finding('quota-exceeds-hardware', [refOf(quota)], `${where} allows ${amount} ${resource}, but the cluster has ${available(resource)}`,
        'lower it, unless an autoscaler adds that many');
    }
  }
}

/** Admission keeps a tenant from every other resource. Undefined for a namespace that is not a tenant in force. */
function grantedResources({ records }: ClusterView, namespace: string): string[] | undefined {
  const tenant = records && indexOf(records).tenantsByNamespace.get(namespace);
  if (!records || !tenant) {
    return undefined;
  }
  const counted = tenant.enforcement.quota && records.settings.allocation !== 'DRA';
  return counted ? holdingsOf(records, tenant).flatMap((holding) => grantedUnits(holding, namespace)).map(({ resource }) => resource) : [];
}

function totals(amounts: ReadonlyArray<readonly [string, number]>): Map<string, number> {
  const sums = new Map<string, number>();
  amounts.forEach(([resource, amount]) => sums.set(resource, (sums.get(resource) ?? 0) + amount));
  return sums;
}
