import { memoize } from '../../model/collections';
import { amountsIn } from '../../model/holdings';
import { quotaKeyOf } from '../../model/quotas';
import { PoolModel } from '../../model/types';
import { Unit } from '../../model/units';
import { Conformance } from '../conformance';
import { namesOf } from '../conformance/difference';
import { arePodsJudged } from '../conformance/safeguards';
import { isUnscoped, limitsOf } from '../resource-quotas';

const unjudgedTenants = memoize((conformance: Conformance) => conformance.model.tenants.filter((tenant) => !arePodsJudged(conformance, tenant)));

/** The tenants that can take a unit beyond any grant of it: admission does not stop them, and no quota holds them to their grant. */
export function takersOf(conformance: Conformance, pool: PoolModel, unit: Unit): string[] {
  const { model, objects } = conformance;
  const key = quotaKeyOf(model.settings, pool, unit);
  return namesOf(unjudgedTenants(conformance).filter((tenant) => tenant.namespaces.some((namespace) => {
    const grant = tenant.grants.find((held) => held.pool === pool.name);
    const caps = objects.inNamespace('ResourceQuota', namespace).filter(isUnscoped)
      .flatMap((quota) => limitsOf(quota).get(key) ?? []);
    return Math.min(...caps) > ((grant && amountsIn(grant, namespace)[unit.id]) ?? 0);
  })));
}
