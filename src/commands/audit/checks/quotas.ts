import { Typed } from '../../../kube/kinds';
import { describeRef, refOf } from '../../../kube/object';
import { parseQuantity } from '../../../kube/quantity';
import { deviceClassQuotaKey, isUnscoped, limitsOf, lowestCap, resourceQuotaKey } from '../../../kube/quota';
import { grantedUnits, holdingsOf, indexOf } from '../../../model/holdings';
import { located } from '../../../outcome/finding';
import { Supply, supplyOf } from '../../../readings/estate/holders';
import { namespaceRef } from '../../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../../readings/estate/view';
import { groupBy, sortedUnique } from '../../../util/collections';
import { AuditFinding, finding, findingOnEach } from '../findings';

type Quota = Typed<'ResourceQuota'>;

export function* quotaFindings(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot } = view;
  const supply = supplyOf(view);
  for (const quota of snapshot.all('ResourceQuota')) {
    const namespace = quota.metadata.namespace ?? snapshot.unstatedNamespace;
    if (!view.isSystem(namespace)) {
      yield* keyFindings(view, quota, snapshot.inNamespace('ResourceQuota', namespace), supply);
    }
  }
  yield* missingFindings(view, supply);
}

function* missingFindings(view: ClusterView, { advertised }: Supply): Iterable<AuditFinding> {
  const claimants = new Set(view.claimedDevices().map(({ namespace }) => namespace));
  const askers = [...view.userPods, ...view.userTemplates].filter(({ devices }) => devices);
  const askersIn = groupBy(askers, ({ namespace }) => namespace);
  for (const namespace of view.wholeGpuNamespaces()) {
    const quotas = view.snapshot.inNamespace('ResourceQuota', namespace);
    const asked = (askersIn.get(namespace) ?? []).flatMap((pod) => view.gpusOf(pod));
    const reachable = grantedResources(view, namespace) ?? [...advertised.keys(), ...asked];
    const keys = sortedUnique(reachable).map(resourceQuotaKey);
    const missing = keys.filter((key) => lowestCap(quotas, key) === Infinity);
    if (claimants.has(namespace) && !view.tenantOf(namespace) && !quotas.some(capsDeviceClass)) {
      missing.push(deviceClassQuotaKey('<class>'));
    }
    if (missing.length > 0 && view.records && view.isMarkedAsTenant(namespace) && !grantedResources(view, namespace)) {
      yield finding(
        'quota-missing',
        [namespaceRef(namespace)],
        `namespace ${namespace} has a tenant's label but not its quota, ` +
          'so only the admission policies keep its new pods from the GPUs',
        'if the tenant was removed, delete the namespace once its data can go; otherwise apply the manifests again',
      );
    } else if (missing.length > 0) {
      yield findingOnEach('quota-missing', [namespaceRef(namespace)], namespace, {
        say: (namespaces, isOne) =>
          `nothing caps ${missing.join(', ')} in ${namespaces}, so ${isOne ? 'it' : 'each'} can take all of them`,
        noun: 'namespace',
        fix: 'add those keys to a ResourceQuota without scopes, with 0 for what should not be used',
      });
    }
  }
}

function capsDeviceClass(quota: Quota): boolean {
  return isUnscoped(quota) && [...limitsOf(quota).keys()].some((key) => key.endsWith(deviceClassQuotaKey('')));
}

function* keyFindings(
  view: ClusterView,
  quota: Quota,
  siblings: readonly Quota[],
  { advertised, available }: Supply,
): Iterable<AuditFinding> {
  const where = describeRef(refOf(quota));
  const offered = [...advertised.keys()].sort();
  for (const [key, quantity] of Object.entries(quota.spec?.hard ?? {})) {
    const resource = key.replace(/^(requests?|limits?|count)[./]/, '');
    if (!view.isGpu(resource)) {
      continue;
    }
    const amount = parseQuantity(quantity);
    const effective = resourceQuotaKey(resource);
    if (key !== effective) {
      const isCovered = Math.min(limitsOf(quota).get(effective) ?? Infinity, lowestCap(siblings, effective)) <= amount;
      if (!isCovered) {
        const found = findingOnEach('quota-ineffective', [refOf(quota)], where, {
          say: (quotas, isOne) =>
            `${quotas} ${isOne ? 'sets' : 'set'} ${key}, which the server accepts and never counts`,
          fix: `write ${effective}`,
        });
        yield located(found, quota, ['spec', 'hard', key]);
      }
    } else if (amount > 0 && available(resource) === 0 && offered.length > 0) {
      yield findingOnEach('quota-ineffective', [refOf(quota)], where, {
        say: (quotas, isOne) => `${quotas} ${isOne ? 'caps' : 'cap'} ${resource}, which no node advertises`,
        fix: `cap what the nodes have (${offered.join(', ')}), unless those with ${resource} are scaled to zero`,
      });
    } else if (amount > available(resource) && offered.length > 0) {
      yield finding(
        'quota-exceeds-hardware',
        [refOf(quota)],
        `${where} allows ${amount} ${resource}, but the cluster has ${available(resource)}`,
        'lower it, unless an autoscaler adds that many',
      );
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
  return counted
    ? holdingsOf(records, tenant)
        .flatMap((holding) => grantedUnits(holding, namespace))
        .map(({ resource }) => resource)
    : [];
}
