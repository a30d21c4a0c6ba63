// The people and the caps of namespaces that have their own, before or after.
import { Change, change } from './change';
import { capChanges } from './quota-changes';
import { asDeclaredIn, environmentOf, Role, ROLES } from '../../model/environments';
import { siblingAccounts, subjectNames, writersOf } from '../../model/subjects';
import { TenantModel } from '../../model/types';
import { aboutTenant } from '../../readings/phrases';
import { listSome, unlessEmpty } from '../../util/collections';
import { same, without } from '../../util/compare';

const POWERS: Record<Role, string> = {
  admins: 'read its Secrets and data, and run anything as it',
  members: 'read its Secrets and data, and run anything as it',
  viewers: 'read its objects and logs',
};

export function* environmentChanges(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  for (const namespace of to.namespaces) {
    const earlier = from?.namespaces.includes(namespace) ? from : undefined;
    const environments = [earlier && environmentOf(earlier, namespace), environmentOf(to, namespace)];
    const [old, current] = [earlier && asDeclaredIn(earlier, namespace), asDeclaredIn(to, namespace)];
    const changes = [
      ...ROLES.filter((role) => environments.some((own) => own?.[role])).flatMap((role) => [
        ...roleChanges(old, current, role, from),
      ]),
      ...(old && environments.some((own) => own?.quota) ? quotaChanges(old, current) : []),
    ];
    yield* changes.map((one) => ({ ...one, message: `in namespace ${namespace}, ${one.message}` }));
  }
  for (const message of without(reachableAccounts(to), from ? reachableAccounts(from) : [])) {
    yield change('trust-widened', aboutTenant(to), message);
  }
}

function quotaChanges(from: TenantModel, to: TenantModel): Change[] {
  const defaults = ({ defaultRequests, defaultLimits }: TenantModel): object => ({ defaultRequests, defaultLimits });
  const moved = same(defaults(from), defaults(to))
    ? []
    : [change('other-change', aboutTenant(to), 'the defaults for containers that state none change')];
  return unlessEmpty([...capChanges(from, to)]) ?? moved;
}

/**
 * @param from the same namespace before; undefined if it is new
 * @param tenant its tenant before. A new namespace has no data, but shares that tenant's grants, nodes and network
 */
export function* roleChanges(
  from: TenantModel | undefined,
  to: TenantModel,
  role: Role,
  tenant?: TenantModel,
): Iterable<Change> {
  const [old, current] = [subjectNames(from?.[role]), subjectNames(to[role])];
  const [added, removed] = [without(current, old), without(old, current)];
  const asHigh = ROLES.slice(0, ROLES.indexOf(role)).flatMap((higher) => subjectNames(from?.[higher]));
  const strangers = tenant && role !== 'viewers' ? without(added, writersOf(tenant)) : [];
  const raised = from ? without(added, asHigh) : strangers;
  if (raised.length > 0) {
    const power = from ? POWERS[role] : 'run pods as this tenant';
    yield change('access-widened', aboutTenant(to), `new ${role}: ${listSome(raised)}, who can ${power}`);
  }
  if (added.length > raised.length) {
    yield change('access-granted', aboutTenant(to), `new ${role}: ${listSome(without(added, raised))}`);
  }
  if (removed.length > 0) {
    const left = role === 'admins' ? '; role bindings that they made stay, and audit --against lists them' : '';
    yield change('access-revoked', aboutTenant(to), `no longer ${role}: ${listSome(removed)}${left}`);
  }
}

function reachableAccounts(tenant: TenantModel): string[] {
  return siblingAccounts(tenant).flatMap(({ subject, role, namespace, minters }) =>
    minters.map((minter) => `${minter} can act as ${subject}, one of the ${role} of namespace ${namespace}`),
  );
}
