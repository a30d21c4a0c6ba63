import { quotaCaps } from './quota-input';
import { holdersOf, namesRole, PEOPLE_CHECKS } from './subjects-input';
import { freeNamespace, TenantSurroundings } from './tenant-input';
import { Role } from '../../model/environments';
import { flag, Given, optional, PropChecks, propsOf } from '../../model/input';
import { all } from '../../model/mistakes';
import { EnvironmentModel, Subjects, TenantModel } from '../../model/types';
import { sortedBy, sortedUnique } from '../../util/collections';
import { NamespaceOptions } from '../environment';

const CHECKS = {
  ...PEOPLE_CHECKS,
  quota: optional(quotaCaps),
  isolated: flag(false),
} satisfies PropChecks<NamespaceOptions>;

/**
 * The fields of a tenant that a further namespace changes.
 * @param given the namespace's options
 */
export function withNamespace(
  given: Given,
  surroundings: TenantSurroundings,
  tenant: TenantModel,
  name: string,
): Pick<TenantModel, 'namespaces' | 'environments'> {
  const [namespace, options] = all(
    () => freeNamespace(surroundings)(given.below('name', name, 'the name')),
    () => propsOf(given, CHECKS),
  );
  if (options.isolated && !tenant.enforcement.network) {
    const reason = "isolated needs network policies, and the tenant's adoption.network is false";
    given.prop('isolated').refuse('unsupported-combination', reason, 'remove one of them');
  }
  const own = (role: Role): Subjects | undefined =>
    namesRole(given, role) ? holdersOf(role, namespace, options) : undefined;
  const differences: Omit<EnvironmentModel, 'namespace'> = {
    admins: own('admins'),
    members: own('members'),
    viewers: own('viewers'),
    quota: options.quota,
    isolated: options.isolated || undefined,
  };
  const environments = [...(tenant.environments ?? []), { namespace, ...differences }];
  return {
    namespaces: [tenant.name, ...sortedUnique([...tenant.namespaces.slice(1), namespace])],
    environments: Object.values(differences).some(Boolean)
      ? sortedBy(environments, (environment) => environment.namespace)
      : tenant.environments,
  };
}
