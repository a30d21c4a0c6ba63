import { containerRangeOf } from '../../kube/limit-range';
import { inScopes, limitsOf, lowestCap, scopesOf, traitsOf } from '../../kube/quota';
import { holdersOf } from '../../model/holdings';
import { routesOf } from '../../model/placement';
import { quotaKeyOf } from '../../model/quotas';
import { PoolModel, TenantModel } from '../../model/types';
import { capacityOf, Unit } from '../../model/units';
import { Conformance } from '../../readings/conformance';
import { arePodsJudged } from '../../readings/conformance/safeguards';
import { memoize, sortedBy, sum } from '../../util/collections';

interface Taker {
  readonly name: string;
  readonly takesAll: boolean;
}

const unjudgedTenants = memoize((conformance: Conformance) =>
  conformance.model.tenants.filter((tenant) => !arePodsJudged(conformance, tenant)),
);

/**
 * The tenants that can take a unit beyond any grant of it. Admission only keeps a tenant to the pools and units that it
 * holds, so each of those needs a quota. Without admission a pod can leave any scope, and only a plain quota counts.
 */
export function takersOf(conformance: Conformance, pool: PoolModel, unit: Unit): Taker[] {
  const { model, objects } = conformance;
  const key = quotaKeyOf(model.settings, pool, unit);
  /** 0 where that is no more than it was granted. */
  const reachIn = (tenant: TenantModel, namespace: string): number => {
    const route = routesOf(model, tenant, namespace).find((one) => one.pool === pool.name);
    const granted = route?.units.find(({ id }) => id === unit.id)?.granted;
    const quotas = objects.inNamespace('ResourceQuota', namespace);
    const beyond = (cap: number): number => (cap > (granted ?? 0) ? cap : 0);
    if (!arePodsJudged(conformance, tenant)) {
      return beyond(lowestCap(quotas, key));
    }
    const defaults = containerRangeOf(objects.inNamespace('LimitRange', namespace));
    const traits = traitsOf({ priorityClassName: route?.priorityClass, containers: [{}] }, defaults);
    const counting = quotas.filter((quota) => inScopes(scopesOf(quota), traits));
    const isHeldBack = granted === undefined || route?.queue || tenant.suspended;
    return isHeldBack ? 0 : beyond(Math.min(...counting.flatMap((quota) => limitsOf(quota).get(key) ?? [])));
  };
  const candidates = new Set([...unjudgedTenants(conformance), ...holdersOf(model, pool).map(({ tenant }) => tenant)]);
  const takers = [...candidates].flatMap((tenant) => {
    const reach = sum(tenant.namespaces.map((namespace) => reachIn(tenant, namespace)));
    return reach > 0 ? [{ name: tenant.name, takesAll: reach >= capacityOf(pool, unit) }] : [];
  });
  return sortedBy(takers, ({ name }) => name);
}
