// A tenant for each namespace that uses GPUs or has a quota for them.
import { capIn, GrantFinder, ImportedGrant } from './grants';
import { ImportedPool } from './pools';
import { Reading } from './reading';
import { groupBy, listSome, sortedUnique, uniqueBy, unlessEmpty } from '../../model/collections';
import { passes, text } from '../../model/input';
import { POD_SECURITY } from '../../model/names';
import { canonicalKibibytes } from '../../model/quantity';
import { meansEveryone } from '../../model/subjects';
import { checkStaysText, dnsLabel } from '../../model/syntax';
import { unitOf } from '../../model/units';
import { ClusterView } from '../audit/view';
import { listAt, textAt } from '../fields';
import { roleOf } from '../role-bindings';
import { Typed } from '../shapes';

/** The start of the props that name a role's subjects. */
const ROLES = new Map([
  ['ClusterRole admin', 'admin'], ['ClusterRole cluster-admin', 'admin'], ['ClusterRole edit', 'member'], ['ClusterRole view', 'viewer'],
]);
const RESERVED_NAME = /^(default|kueue-system|constructor|kube-.*)$/;

export interface ImportedTenant {
  readonly name: string;
  /** As a TenantFile takes them. */
  readonly props: Record<string, unknown>;
  readonly grants: readonly ImportedGrant[];
  /** What a person has to decide. */
  readonly decisions: readonly string[];
  /** Its namespace enforces Pod Security already, and not enforcing it here would loosen it. */
  readonly keepsPodSecurity: boolean;
}

export function tenantsOf(view: ClusterView, reading: Reading, pools: readonly ImportedPool[]): { tenants: ImportedTenant[]; leftOut: string[] } {
  const byNamespace = <T extends { metadata: { namespace?: string } }>(objects: T[]): Map<string, T[]> => (
    groupBy(objects, ({ metadata }) => metadata.namespace ?? 'default')
  );
  const [quotas, bindings] = [byNamespace(reading.all('ResourceQuota')), byNamespace(reading.all('RoleBinding'))];
  const pods = groupBy(view.userPods.filter(({ devices, share }) => devices ?? share), ({ namespace }) => namespace);
  const finder = new GrantFinder(view, pools);
  const leftOut: string[] = [];
  const tenants: ImportedTenant[] = [];
  for (const name of sortedUnique(view.gpuNamespaces)) {
    if (RESERVED_NAME.test(name) || !passes(() => dnsLabel('', '', name))) {
      leftOut.push(`namespace ${name}: no tenant can have this name; move its GPU workloads, or list it in systemNamespaces`);
      continue;
    }
    const { grants, decisions, unserved } = finder.grantsOf(name, pods.get(name) ?? [], quotas.get(name) ?? []);
    const scheme = pods.get(name)?.find(({ share }) => share)?.share?.scheme;
    if (unserved.length > 0 || scheme) {
      const what = scheme ? `its pods take parts of cards through ${scheme.name}` : `no pool gives it ${listSome(unserved)}`;
      leftOut.push(`namespace ${name}: ${what}, so it has no grant for that`);
    }
    const level = reading.get('Namespace', name)?.metadata.labels?.[POD_SECURITY.enforce];
    const keepsPodSecurity = level === 'baseline' || level === 'restricted';
    const access = accessOf(name, bindings.get(name) ?? []);
    const lists = reading.waysOut.listsOf(name);
    const props = {
      ...access.props,
      podSecurity: level === 'restricted' ? level : undefined,
      quota: quotaOf(quotas.get(name) ?? []),
      ...lists,
      allowedCapabilities: keepsPodSecurity ? undefined : lists.allowedCapabilities,
      allowedPriorityClasses: unlessEmpty((lists.allowedPriorityClasses ?? []).filter((one) => one !== reading.defaultPriorityClass)),
      ...reading.waysOut.flagsOf(name),
    };
    tenants.push({ name, props, grants, decisions: [...access.decisions, ...decisions], keepsPodSecurity });
  }
  return { tenants: withIsolation(tenants), leftOut };
}

/** A tenant has DEVICE isolation today unless another holds shares of the same GPUs. */
function withIsolation(tenants: readonly ImportedTenant[]): ImportedTenant[] {
  const sharedUnits = ({ grants }: ImportedTenant): string[] => grants.flatMap(({ pool, amounts }) => (
    Object.keys(amounts).filter((id) => unitOf(pool, id)?.shared).map((id) => `${pool.name} ${id}`)
  ));
  const holders = groupBy(tenants.flatMap((tenant) => sharedUnits(tenant).map((unit) => ({ unit, tenant }))), ({ unit }) => unit);
  return tenants.map((tenant) => {
    const crowded = sharedUnits(tenant).filter((unit) => (holders.get(unit) ?? []).length > 1);
    if (crowded.length === 0) {
      return tenant;
    }
    const pools = sortedUnique(crowded.map((unit) => unit.split(' ')[0])).join(', ');
    const decision = `it shares GPU memory and faults with others on ${pools}. If they trust each other, give them one trustDomain and remove isolation.`;
    return { ...tenant, props: { isolation: 'none', ...tenant.props }, decisions: [decision, ...tenant.decisions] };
  });
}

function accessOf(namespace: string, bindings: ReadonlyArray<Typed<'RoleBinding'>>): { props: Record<string, unknown[]>; decisions: string[] } {
  const lists = new Map<string, unknown[]>();
  const others: string[] = [];
  for (const binding of bindings) {
    const role = ROLES.get(roleOf(binding));
    for (const subject of listAt(binding, 'subjects')) {
      const [kind, name] = [textAt(subject, 'kind'), textAt(subject, 'name')];
      const home = textAt(subject, 'namespace') || namespace;
      const isUsable = ['Group', 'User', role !== 'member' && 'ServiceAccount'].includes(kind) && !meansEveryone(name)
        && passes(() => checkStaysText('', '', text('', '', name)));
      if (role && isUsable) {
        const entry = kind === 'ServiceAccount' ? { name, namespace: home === namespace ? undefined : home } : name;
        lists.set(`${role}${kind}s`, [...lists.get(`${role}${kind}s`) ?? [], entry]);
      } else if (kind !== 'ServiceAccount' || home !== namespace) {
        others.push(binding.metadata.name);
      }
    }
  }
  const props = sortedUnique(lists.keys()).map((prop) => [prop, uniqueBy(lists.get(prop) ?? [], (entry) => JSON.stringify(entry))] as const);
  const hasAdmins = props.some(([prop]) => prop.startsWith('admin'));
  return {
    props: Object.fromEntries(props),
    decisions: [
      ...hasAdmins ? [] : ['no RoleBinding makes anyone its admin. Set adminGroups.'],
      ...others.length > 0 ? [`the RoleBindings ${listSome(sortedUnique(others))} give rights that are not declared here. Declare or delete them.`] : [],
    ],
  };
}

function quotaOf(quotas: ReadonlyArray<Typed<'ResourceQuota'>>): object | undefined {
  const size = (bytes: number | undefined): string | undefined => (bytes ? canonicalKibibytes(Math.ceil(bytes / 1024)) : undefined);
  const pods = capIn(quotas, 'pods');
  const caps = {
    cpu: capIn(quotas, 'requests.cpu', 'cpu') || undefined,
    memory: size(capIn(quotas, 'requests.memory', 'memory')),
    storage: size(capIn(quotas, 'requests.storage')),
    objects: pods === undefined ? undefined : { pods },
  };
  return Object.values(caps).some(Boolean) ? caps : undefined;
}
