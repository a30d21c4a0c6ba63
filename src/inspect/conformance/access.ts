// Role bindings: ours, and those that give someone undeclared rights in a tenant, or a tenant rights outside itself.
import { Comparison, Context, Deviation, namesOf } from './difference';
import { Power, powerOf } from './roles';
import { Rendered } from '../../manifests/render';
import { groupBy, listSome, memoize, sortedUnique } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { homeOfSubject, subjectNames } from '../../model/subjects';
import { ClusterModel, TenantModel } from '../../model/types';
import { without } from '../compare';
import { roleOf, subjectsOf, writersOf } from '../role-bindings';

const EVERYONE = ['Group system:authenticated', 'Group system:unauthenticated', 'Group system:serviceaccounts'];

const tenantsByAdmin = memoize(({ tenants }: ClusterModel) => (
  groupBy(tenants.flatMap((tenant) => writersOf(tenant).map((admin) => ({ admin, tenant }))), ({ admin }) => admin)
));

/** The tenants whose admins or members can act as this subject. */
function tenantsBehind(model: ClusterModel, subject: string): readonly TenantModel[] {
  if (EVERYONE.includes(subject)) {
    return model.tenants;
  }
  const home = indexOf(model).tenantsByNamespace.get(homeOfSubject(subject) ?? '');
  return [...(tenantsByAdmin(model).get(subject) ?? []).map(({ tenant }) => tenant), ...home ? [home] : []];
}

/** What follows when these subjects get the binding's role. */
function reachOf(binding: KubeObject, subjects: readonly string[], host: TenantModel | undefined, { model, objects }: Context): Partial<Deviation> {
  const guests = sortedUnique(namesOf(subjects.flatMap((subject) => tenantsBehind(model, subject)).filter((tenant) => tenant !== host)));
  const takesControl = guests.length > 0 && powerOf(binding, objects) === 'control';
  // From outside every tenant's namespace, such as from kube-system, there is a way onto any node.
  const tenants = takesControl && !host ? namesOf(model.tenants) : sortedUnique([...guests, ...host ? [host.name] : []]);
  return { tenants, undoes: { restraint: takesControl ? guests : [] } };
}

function* compare({ object, tenant = '' }: Rendered, found: KubeObject, context: Context): Iterable<Deviation> {
  const grantsOf = (binding: KubeObject): Map<string, string> => new Map(subjectsOf(binding).map((subject) => [`${roleOf(binding)} to ${subject}`, subject]));
  const [declared, actual] = [grantsOf(object), grantsOf(found)];
  for (const [grant, subject] of actual) {
    const isDemoted = subjectsOf(object).includes(subject) && powerOf(found, context.objects) === 'read' && powerOf(object, context.objects) === 'control';
    if (!declared.has(grant) && !isDemoted) {
      const reach = reachOf(found, [subject], indexOf(context.model).tenants.get(tenant), context);
      yield { ...reach, field: grant, effect: 'looser', problem: `gives ${grant}, which is not declared` };
    }
  }
  for (const grant of without(declared.keys(), actual.keys())) {
    yield { field: grant, effect: 'stricter', problem: `does not give ${grant}, which is declared` };
  }
}

export const bindingComparison: Comparison = { purpose: () => ({ promise: 'access', whenMissing: 'stricter' }), compare };

/** Inside its own namespaces a tenant may pass its rights on to its admins and its own service accounts. */
function isInsider(tenant: TenantModel, subject: string, power: Power): boolean {
  return tenant.namespaces.includes(homeOfSubject(subject) ?? '') || subjectNames(tenant.admins).includes(subject)
    || (power !== 'control' && subjectNames(tenant.members).includes(subject))
    || (power === 'read' && subjectNames(tenant.viewers).includes(subject));
}

export function* foreignBinding(binding: KubeObject, context: Context): Iterable<Deviation> {
  const { model, objects } = context;
  const host = binding.kind === 'RoleBinding' ? indexOf(model).tenantsByNamespace.get(binding.metadata.namespace ?? '') : undefined;
  const power = powerOf(binding, objects);
  // Every cluster lets everyone do a little, such as read discovery or ask what they may do.
  const isCommonRight = power === 'read' || power === 'write' || (power === 'unknown' && 'kubernetes.io/bootstrapping' in (binding.metadata.labels ?? {}));
  const subjects = subjectsOf(binding).filter((subject) => (host
    ? !isInsider(host, subject, power)
    : tenantsBehind(model, subject).length > 0 && !(EVERYONE.includes(subject) && isCommonRight)));
  if (subjects.length > 0) {
    const isUnknown = power === 'unknown' && !host;
    yield {
      ...reachOf(binding, subjects, host, context),
      field: '',
      found: [roleOf(binding), subjects, power],
      effect: isUnknown ? 'unknown' : 'looser',
      promise: 'access',
      problem: `gives ${roleOf(binding)}${isUnknown ? ', whose rules were not found,' : ''} to ${listSome(subjects)}, outside the declaration`,
      readOnly: power === 'read',
    };
  } else if (host && binding.roleRef === undefined) {
    yield { field: '', effect: 'unknown', promise: 'access', tenants: [host.name], problem: 'names no role' };
  }
}
