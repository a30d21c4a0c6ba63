// A Namespace outlasts its tenant, so whoever gets its name starts out with all that is in it.
import { Change, change } from './change';
import { indexOf } from '../../model/holdings';
import { LABELS } from '../../model/names';
import { subjectNames, writersOf } from '../../model/subjects';
import { ClusterModel, TenantModel } from '../../model/types';
import { Conformance } from '../../readings/conformance';
import { aboutTenant } from '../../readings/phrases';

const INHERITANCE =
  'data, pods, accounts and role bindings; ' +
  'unless it is the same team, delete the namespace first or choose another name';

/** An output forgets a removed tenant. Only the audit, or a plan from a cluster's objects, sees its Namespace. */
export function* reusedNames(before: Conformance, after: ClusterModel): Iterable<Change> {
  const earlier = indexOf(before.model);
  for (const tenant of after.tenants) {
    const namesake = earlier.tenants.get(tenant.name);
    if (namesake && changesHands(namesake, tenant)) {
      const message = `none of its admins and members stays, and the new ones inherit its ${INHERITANCE}`;
      yield change('name-reused', aboutTenant(tenant), message);
    }
    for (const namespace of tenant.namespaces.filter((name) => !earlier.tenantsByNamespace.has(name))) {
      const owner = before.objects.get('Namespace', namespace)?.metadata.labels?.[LABELS.tenant];
      if (owner !== undefined) {
        const message = `namespace ${namespace} is left from an earlier tenant ${owner}, with its ${INHERITANCE}`;
        yield change('name-reused', aboutTenant(tenant), message);
      }
    }
  }
}

function changesHands(from: TenantModel, to: TenantModel): boolean {
  const [old, current] = [writersOf(from), writersOf(to)];
  const hasAdmins = [from, to].every(({ admins }) => subjectNames(admins).length > 0);
  return hasAdmins && !old.some((name) => current.includes(name));
}
