// Role bindings: ours, and those that give someone undeclared rights in a tenant, or a tenant rights outside itself.
import { Comparison, Context, Deviation, Expected, ForeignReading, namesOf, Stakes } from './difference';
import { Binding, Power, powerOf, roleOf, subjectsOf } from '../../kube/rbac';
import { indexOf } from '../../model/holdings';
import { gainersThrough, holdersOfAtLeast, homeOfSubject, writersOf } from '../../model/subjects';
import { ClusterModel, TenantModel } from '../../model/types';
import { groupBy, listSome, memoize, sortedUnique } from '../../util/collections';
import { without } from '../../util/compare';

type BindingKind = 'RoleBinding' | 'ClusterRoleBinding';

const EVERYONE = ['Group system:authenticated', 'Group system:unauthenticated', 'Group system:serviceaccounts'];

const tenantsByAdmin = memoize(({ tenants }: ClusterModel) =>
  groupBy(
    tenants.flatMap((tenant) => writersOf(tenant).map((admin) => ({ admin, tenant }))),
    ({ admin }) => admin,
  ),
);

/** The tenants whose admins or members can act as this subject. */
function tenantsBehind(model: ClusterModel, subject: string): readonly TenantModel[] {
  if (EVERYONE.includes(subject)) {
    return model.tenants;
  }
  const home = indexOf(model).tenantsByNamespace.get(homeOfSubject(subject) ?? '');
  return [...(tenantsByAdmin(model).get(subject) ?? []).map(({ tenant }) => tenant), ...(home ? [home] : [])];
}

/** What follows when these subjects get the binding's role. */
function reachOf(
  binding: Binding,
  subjects: readonly string[],
  host: TenantModel | undefined,
  { model, objects }: Context,
): Stakes {
  const guests = sortedUnique(
    namesOf(subjects.flatMap((subject) => tenantsBehind(model, subject)).filter((tenant) => tenant !== host)),
  );
  const takesControl = guests.length > 0 && powerOf(binding, objects) === 'control';
  // From outside every tenant's namespace, such as from kube-system, there is a way onto any node.
  const tenants =
    takesControl && !host ? namesOf(model.tenants) : sortedUnique([...guests, ...(host ? [host.name] : [])]);
  return { tenants, undoes: { restraint: takesControl ? guests : [] } };
}

function* compare(
  { object, tenant = '' }: Expected<BindingKind>,
  found: Binding,
  context: Context,
): Iterable<Deviation> {
  const grantsOf = (binding: Binding): Map<string, string> =>
    new Map(subjectsOf(binding).map((subject) => [`${roleOf(binding)} to ${subject}`, subject]));
  const [declared, actual] = [grantsOf(object), grantsOf(found)];
  for (const [grant, subject] of actual) {
    const isDemoted =
      subjectsOf(object).includes(subject) &&
      powerOf(found, context.objects) === 'read' &&
      powerOf(object, context.objects) === 'control';
    if (!declared.has(grant) && !isDemoted) {
      const reach = reachOf(found, [subject], indexOf(context.model).tenants.get(tenant), context);
      // What is bound for the whole cluster reaches into every tenant.
      const tenants = found.kind === 'ClusterRoleBinding' ? namesOf(context.model.tenants) : reach.tenants;
      yield {
        ...reach,
        tenants,
        field: grant,
        grant,
        effect: 'looser',
        problem: `gives ${grant}, which is not declared`,
      };
    }
  }
  for (const grant of without(declared.keys(), actual.keys())) {
    yield { field: grant, grant, effect: 'stricter', problem: `does not give ${grant}, which is declared` };
  }
}

/** It may give anyone anything. */
function atWorst(model: ClusterModel): Stakes {
  const everyone = namesOf(model.tenants);
  return { tenants: everyone, undoes: { restraint: everyone } };
}

export const bindingComparison: Comparison<BindingKind> = {
  purpose: () => ({ promise: 'access', whenMissing: 'stricter' }),
  compare,
  atWorst: (_, model) => atWorst(model),
};

/** Inside its own namespaces a tenant may pass its rights on to its admins and its own service accounts. */
function isInsider(tenant: TenantModel, namespace: string, subject: string, power: Power): boolean {
  const role = power === 'control' ? 'admins' : power === 'read' ? 'viewers' : 'members';
  const home = homeOfSubject(subject) ?? '';
  return (
    (tenant.namespaces.includes(home) && gainersThrough(tenant, home, namespace, role).length === 0) ||
    holdersOfAtLeast(tenant, namespace, role).includes(subject)
  );
}

function* undeclaredRights(binding: Binding, context: Context): Iterable<Deviation> {
  const { model, objects } = context;
  const host =
    binding.kind === 'RoleBinding'
      ? indexOf(model).tenantsByNamespace.get(binding.metadata.namespace ?? '')
      : undefined;
  const power = powerOf(binding, objects);
  // Every cluster lets everyone do a little, such as read discovery or ask what they may do.
  const isCommonRight =
    power === 'read' ||
    power === 'write' ||
    (power === 'unknown' && 'kubernetes.io/bootstrapping' in (binding.metadata.labels ?? {}));
  const subjects = subjectsOf(binding).filter((subject) =>
    host
      ? !isInsider(host, binding.metadata.namespace ?? '', subject, power)
      : tenantsBehind(model, subject).length > 0 && !(EVERYONE.includes(subject) && isCommonRight),
  );
  if (subjects.length > 0) {
    const isUnknown = power === 'unknown' && !host;
    yield {
      ...reachOf(binding, subjects, host, context),
      field: '',
      found: [roleOf(binding), subjects, power],
      effect: isUnknown ? 'unknown' : 'looser',
      problem:
        `gives ${roleOf(binding)}${isUnknown ? ', whose rules were not found,' : ''} to ${listSome(subjects)}, ` +
        'outside the declaration',
      readOnly: power === 'read',
    };
  } else if (host && binding.roleRef === undefined) {
    yield { field: '', effect: 'unknown', tenants: [host.name], problem: 'names no role' };
  }
}

export const foreignBinding: ForeignReading<BindingKind> = {
  promise: 'access',
  read: undeclaredRights,
  atWorst: (_, model) => atWorst(model),
};
