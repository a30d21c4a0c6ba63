// A tenant for each namespace that uses GPUs, waits to, or has a quota or a queue for them.
import { GrantFinder } from './grants';
import { ImportedGrant } from './groups';
import { ImportedPool } from './pools';
import { Reading } from './reading';
import { Typed } from '../../kube/kinds';
import { POD_SECURITY } from '../../kube/pod-security-levels';
import { canonicalKibibytes } from '../../kube/quantity';
import { lowestCap } from '../../kube/quota';
import { roleOf } from '../../kube/rbac';
import { overlapping } from '../../model/hosts';
import { passes } from '../../model/input';
import { meansEveryone } from '../../model/subjects';
import { dnsLabel, plainName } from '../../model/syntax';
import { unitOf } from '../../model/units';
import { NVLINK } from '../../nvidia/nvlink';
import { reachableQuotasOf } from '../../readings/estate/queues';
import { PodFacts } from '../../readings/estate/snapshot/pods';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../readings/estate/view';
import { groupBy, listSome, sortedUnique, uniqueBy, unlessEmpty } from '../../util/collections';
import { without } from '../../util/compare';

/** The start of the props that name a role's subjects. */
const ROLES = new Map([
  ['ClusterRole admin', 'admin'],
  ['ClusterRole cluster-admin', 'admin'],
  ['ClusterRole edit', 'member'],
  ['ClusterRole view', 'viewer'],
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

export function defaultPriorityClassOf(snapshot: Snapshot): string | undefined {
  const defaults = snapshot.all('PriorityClass').filter(({ globalDefault }) => globalDefault);
  return defaults.pop()?.metadata.name;
}

/** The users' pods with devices, and those that idle workloads would have. */
export function devicePodsOf(view: ClusterView, { seen }: Reading): PodFacts[] {
  const idle = seen.idle.filter(({ namespace }) => !view.isSystem(namespace));
  return [...view.userPods, ...idle].filter(({ devices, share }) => devices ?? share);
}

function teamNamespaces(view: ClusterView, pods: readonly PodFacts[]): string[] {
  const queued = [...reachableQuotasOf(view)].filter(([, quotas]) =>
    quotas.some(({ resource }) => view.isGpu(resource)),
  );
  return sortedUnique([
    ...view.gpuNamespaces,
    ...pods.filter((pod) => view.gpusOf(pod).length > 0).map(({ namespace }) => namespace),
    ...queued.map(([namespace]) => namespace).filter((namespace) => !view.isSystem(namespace)),
  ]);
}

export function tenantsOf(
  view: ClusterView,
  reading: Reading,
  pools: readonly ImportedPool[],
): { tenants: ImportedTenant[]; leftOut: string[] } {
  const { snapshot } = view;
  const defaultClass = defaultPriorityClassOf(snapshot);
  const { waysOut, hopeless } = reading.seen;
  const devicePods = devicePodsOf(view, reading);
  const pods = groupBy(devicePods, ({ namespace }) => namespace);
  const finder = new GrantFinder(view, pools);
  const offered = pools.flatMap(({ model }) => model.gpu?.resource ?? []);
  const leftOut: string[] = [];
  const tenants: ImportedTenant[] = [];
  for (const name of teamNamespaces(view, devicePods)) {
    if (RESERVED_NAME.test(name) || !passes(name, dnsLabel)) {
      leftOut.push(
        `namespace ${name}: no tenant can have this name; move its GPU workloads, or list it in systemNamespaces`,
      );
      continue;
    }
    const quotas = snapshot.inNamespace('ResourceQuota', name);
    const { grants, decisions, leftOut: ungranted } = finder.grantsOf(name, pods.get(name) ?? [], quotas);
    const scheme = pods.get(name)?.find(({ share }) => share)?.share?.scheme;
    const lines = scheme
      ? [`its pods take parts of cards through ${scheme.name}, so it has no grant for that`]
      : ungranted;
    leftOut.push(...lines.map((line) => `namespace ${name}: ${line}`), ...hopeless.in(name));
    const level = snapshot.get('Namespace', name)?.metadata.labels?.[POD_SECURITY.enforce];
    const keepsPodSecurity = level === 'baseline' || level === 'restricted';
    const access = accessOf(name, snapshot.inNamespace('RoleBinding', name));
    const lists = waysOut.listsOf(name);
    const isGranted = (deviceClass: string): boolean =>
      deviceClass === NVLINK.channelClass && grants.some((grant) => grant.pools.some((pool) => pool.multiNodeNvLink));
    const props = {
      ...access.props,
      podSecurity: level === 'restricted' ? level : undefined,
      quota: quotaOf(quotas),
      ...lists,
      allowedAccelerators: unlessEmpty(without(lists.allowedAccelerators ?? [], offered)),
      allowedCapabilities: keepsPodSecurity ? undefined : lists.allowedCapabilities,
      allowedDeviceClasses: unlessEmpty((lists.allowedDeviceClasses ?? []).filter((one) => !isGranted(one))),
      allowedPriorityClasses: unlessEmpty((lists.allowedPriorityClasses ?? []).filter((one) => one !== defaultClass)),
      ...waysOut.flagsOf(name),
    };
    tenants.push({ name, props, grants, decisions: [...access.decisions, ...decisions], keepsPodSecurity });
  }
  return { tenants: withOwnHosts(withIsolation(withIdlePods(view, pools, tenants))), leftOut };
}

/** A tenant whose pods without a GPU run on a pool that it shares needs the exception for that. */
function withIdlePods(
  view: ClusterView,
  pools: readonly ImportedPool[],
  tenants: readonly ImportedTenant[],
): ImportedTenant[] {
  const held = tenants.flatMap(({ name, grants }) =>
    grants.flatMap((grant) => grant.pools).map((pool) => ({ name, pool })),
  );
  const byPool = groupBy(held, ({ pool }) => pool);
  const idling = new Set<string>();
  for (const { model, nodes } of pools.filter((pool) => pool.model.tainted)) {
    const holders = new Set(byPool.get(model)?.map(({ name }) => name));
    const pods = holders.size > 1 ? nodes.flatMap(({ name }) => view.userPodsByNode.get(name) ?? []) : [];
    pods
      .filter((pod) => holders.has(pod.namespace) && view.gpusOf(pod).length === 0)
      .forEach(({ namespace }) => idling.add(namespace));
  }
  return tenants.map((tenant) =>
    idling.has(tenant.name) ? { ...tenant, props: { ...tenant.props, allowPodsWithoutDevices: true } } : tenant,
  );
}

/** Namespaces may share a host today. Nothing shows whose it is, so neither gets it. */
function withOwnHosts(tenants: readonly ImportedTenant[]): ImportedTenant[] {
  const hostsOf = ({ props }: ImportedTenant): string[] => (props.allowedHosts as string[] | undefined) ?? [];
  const claims = tenants.flatMap((tenant) => hostsOf(tenant).map((host) => ({ owner: tenant, host })));
  const contested = new Set(overlapping(claims).flatMap((pair) => pair.map(({ host }) => host)));
  return tenants.map((tenant) => {
    const shared = hostsOf(tenant).filter((host) => contested.has(host));
    if (shared.length === 0) {
      return tenant;
    }
    const allowedHosts = unlessEmpty(hostsOf(tenant).filter((host) => !contested.has(host)));
    const decision = `another tenant claims ${listSome(shared)} too. Put each host into allowedHosts of one of them.`;
    return { ...tenant, props: { ...tenant.props, allowedHosts }, decisions: [decision, ...tenant.decisions] };
  });
}

/** A tenant has DEVICE isolation today unless another holds shares of the same GPUs. */
function withIsolation(tenants: readonly ImportedTenant[]): ImportedTenant[] {
  const sharedUnits = ({ grants }: ImportedTenant): string[] =>
    grants.flatMap(({ pools, amounts }) =>
      pools.flatMap((pool) =>
        Object.keys(amounts)
          .filter((id) => unitOf(pool, id)?.shared)
          .map((id) => `${pool.name} ${id}`),
      ),
    );
  const holders = groupBy(
    tenants.flatMap((tenant) => sharedUnits(tenant).map((unit) => ({ unit, tenant }))),
    ({ unit }) => unit,
  );
  return tenants.map((tenant) => {
    const crowded = sharedUnits(tenant).filter((unit) => (holders.get(unit) ?? []).length > 1);
    if (crowded.length === 0) {
      return tenant;
    }
    const pools = sortedUnique(crowded.map((unit) => unit.split(' ')[0])).join(', ');
    const decision =
      `it shares GPU memory and faults with others on ${pools}. ` +
      'If they trust each other, give them one trustDomain and remove isolation.';
    return { ...tenant, props: { isolation: 'none', ...tenant.props }, decisions: [decision, ...tenant.decisions] };
  });
}

function accessOf(
  namespace: string,
  bindings: ReadonlyArray<Typed<'RoleBinding'>>,
): { props: Record<string, unknown[]>; decisions: string[] } {
  const lists = new Map<string, unknown[]>();
  const others: string[] = [];
  for (const binding of bindings) {
    const role = ROLES.get(roleOf(binding));
    for (const { kind = '', name = '', namespace: stated } of binding.subjects ?? []) {
      const home = stated || namespace;
      const isUsable =
        ['Group', 'User', 'ServiceAccount'].includes(kind) && !meansEveryone(name) && passes(name, plainName);
      if (role && isUsable) {
        const entry = kind === 'ServiceAccount' ? { name, namespace: home === namespace ? undefined : home } : name;
        lists.set(`${role}${kind}s`, [...(lists.get(`${role}${kind}s`) ?? []), entry]);
      } else if (kind !== 'ServiceAccount' || home !== namespace) {
        others.push(binding.metadata.name);
      }
    }
  }
  const props = sortedUnique(lists.keys()).map(
    (prop) => [prop, uniqueBy(lists.get(prop) ?? [], (entry) => JSON.stringify(entry))] as const,
  );
  const hasAdmins = props.some(([prop]) => prop.startsWith('admin'));
  return {
    props: Object.fromEntries(props),
    decisions: [
      ...(hasAdmins ? [] : ['no RoleBinding makes anyone its admin. Set adminGroups.']),
      ...(others.length > 0
        ? [
            `the RoleBindings ${listSome(sortedUnique(others))} give rights that are not declared here. ` +
              'Declare or delete them.',
          ]
        : []),
    ],
  };
}

/** A cap beyond these is how people say that there is none, and no prop takes it. */
const [MOST_COUNTED, MOST_BYTES] = [1e9, 2 ** 60];

function quotaOf(quotas: ReadonlyArray<Typed<'ResourceQuota'>>): object | undefined {
  const capOf = (most: number, ...keys: string[]): number | undefined =>
    [Math.min(...keys.map((key) => lowestCap(quotas, key)))].find((cap) => cap < most);
  const size = (...keys: string[]): string | undefined => {
    const bytes = capOf(MOST_BYTES, ...keys);
    return bytes ? canonicalKibibytes(Math.ceil(bytes / 1024)) : undefined;
  };
  const pods = capOf(MOST_COUNTED, 'pods');
  const caps = {
    cpu: Math.round((capOf(MOST_COUNTED, 'requests.cpu', 'cpu') ?? 0) * 1000) / 1000 || undefined,
    memory: size('requests.memory', 'memory'),
    storage: size('requests.storage'),
    objects: pods === undefined ? undefined : { pods: Math.floor(pods) },
  };
  return Object.values(caps).some(Boolean) ? caps : undefined;
}
