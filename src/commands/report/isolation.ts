import { Paths, pathsByTenant } from './paths';
import { risksOf } from './risks';
import { Member, TenantSet } from './tenant-set';
import { BASES, Basis, Layer, Report, Sharing, TenantReport } from './types';
import { KubeObject } from '../../kube/object';
import { subjectsOf } from '../../kube/rbac';
import { holdersOf, holdingsOf, isConfined } from '../../model/holdings';
import { IsolationLevel } from '../../model/isolation-levels';
import { loanPeriods } from '../../model/loans';
import { MARK } from '../../model/names';
import { levelsOf } from '../../model/priorities';
import { holdersAnywhere, writersOf } from '../../model/subjects';
import { ClusterModel, PoolModel, TenantModel } from '../../model/types';
import { unitsOf } from '../../model/units';
import { Conformance } from '../../readings/conformance';
import { isGuarded, isRestrained } from '../../readings/conformance/safeguards';
import { groupBy, isEmpty, sortedUnique, uniqueBy } from '../../util/collections';

const LEAST_BASIS: Record<IsolationLevel, Basis> = {
  NONE: 'placement-only',
  DEVICE: 'partitioning',
  NODE: 'node',
  CLUSTER: 'cluster',
};

/** The basis that is left when outsiders share a layer, closest layer first. */
const BASIS_WHEN_SHARED: ReadonlyArray<[Layer, Basis]> = [
  ['gpu-memory', 'shared-gpu'],
  ['physical-gpu', 'partitioning'],
  ['node', 'device'],
  ['control-plane', 'node'],
];

interface Group {
  readonly layer: Layer;
  readonly what: string;
  readonly why: string;
  readonly members: readonly Member[];
}

export function isolationOf(conformance: Conformance): Report['isolation'] {
  const { model } = conformance;
  // Nothing is known of a tenant without its record, so it is taken for an outsider that is not confined.
  const unrecorded = conformance.unrecorded.map((name) => ({ name }));
  const everyone = [...model.tenants, ...unrecorded];
  const onOpenNodes = [...model.tenants.filter((tenant) => runsOnOpenNodes(conformance, tenant)), ...unrecorded];
  const groups: Group[] = [
    ...model.pools.flatMap((pool) => poolGroupsOverTime(model, pool)),
    {
      layer: 'node' as const,
      what: "nodes that no pool's taint protects",
      why: 'their pods without a GPU are not confined to tainted pools',
      members: onOpenNodes,
    },
    {
      layer: 'control-plane' as const,
      what: 'the API server and scheduler',
      why: 'they are in one cluster',
      members: everyone,
    },
    ...adminGroups(model.tenants),
  ].filter(({ members }) => members.length > 1);
  const memberships = groupBy(
    groups.flatMap((group) => {
      const set = new TenantSet(group.members);
      return group.members.map(({ name }) => ({ name, group, set }));
    }),
    ({ name }) => name,
  );

  const all = new TenantSet(everyone);
  const unrestrained = new TenantSet(model.tenants.filter((tenant) => !isRestrained(conformance, tenant)));
  const paths = pathsByTenant(conformance);

  const tenants = model.tenants.map((tenant): TenantReport => {
    const restrained = isRestrained(conformance, tenant);
    const { network, sharing: connections } = paths.get(tenant) as Paths;
    // A pod that nothing holds back can take any node, and from there any GPU.
    const exposure = exposureTo(restrained, (restrained ? unrestrained : all).seenBy(tenant));
    const sharing = [
      ...exposure,
      ...(memberships.get(tenant.name) ?? []).map(({ group: { layer, what }, set }): Sharing => ({
        layer,
        what,
        ...set.seenBy(tenant),
      })),
      ...connections,
    ].filter(({ trusted, outsiders }) => trusted.count + outsiders.count > 0);
    const isSetUp = holdingsOf(model, tenant).every(({ pool }) => conformance.keeps('set-up', pool.name));
    const basisAgainst = (count: (shared: Sharing) => number): Basis => {
      const closest = BASIS_WHEN_SHARED.find(([layer]) => sharing.some((one) => one.layer === layer && count(one) > 0));
      return restrained && isSetUp && count(exposure[0]) === 0 ? (closest?.[1] ?? 'cluster') : 'placement-only';
    };
    const basis = basisAgainst(({ outsiders }) => outsiders.count);
    return {
      name: tenant.name,
      trustDomain: tenant.trustDomain,
      namespaces: tenant.namespaces,
      asked: tenant.isolation,
      basis,
      separation: basisAgainst(({ outsiders, trusted }) => outsiders.count + trusted.count),
      met: BASES.indexOf(basis) >= BASES.indexOf(LEAST_BASIS[tenant.isolation]),
      suspended: tenant.suspended === true,
      priorities: levelsOf(model.settings, tenant)
        .map(({ name, value, preempts }) => ({ name, value, preempts }))
        .sort((a, b) => b.value - a.value),
      environments: (tenant.environments ?? []).map(({ namespace, ...own }) => ({
        namespace,
        own: Object.entries(own).flatMap(([key, value]) => (value ? [key === 'isolated' ? 'network' : key] : [])),
      })),
      restrained,
      access: rolesIn(conformance, tenant),
      sharing,
      network,
      risks: risksOf(conformance, tenant, network, sharing),
    };
  });
  return { tenants, groups: groups.map((group) => ({ ...group, members: group.members.map(({ name }) => name) })) };
}

function exposureTo(restrained: boolean, others: Omit<Sharing, 'layer' | 'what'>): Sharing[] {
  const cause = restrained ? 'open to unrestrained pods' : 'open to its unrestrained pods';
  return [
    { layer: 'gpu-memory', what: `every GPU, ${cause}`, ...others },
    { layer: 'node', what: `every node, ${cause}`, ...others },
    { layer: 'network', what: `every node's own network, ${cause}`, ...others },
  ];
}

/** A period of loans adds a group only where it brings tenants together who are apart without them. */
function poolGroupsOverTime(model: ClusterModel, pool: PoolModel): Group[] {
  const lent = loanPeriods(model).flatMap(({ loans, model: during }) => {
    const names = loans.filter((loan) => loan.pool === pool.name).map(({ name }) => name);
    return names.length === 0 ? [] : poolGroups(during, pool).map((group) => ({ group, names }));
  });
  const keyOf = ({ what, members }: Group): string => `${what} ${members.map(({ name }) => name)}`;
  const standing = poolGroups(model, pool);
  const known = new Set(standing.map(keyOf));
  const added = uniqueBy(lent, ({ group }) => keyOf(group)).filter(({ group }) => !known.has(keyOf(group)));
  return [
    ...standing,
    ...added.map(({ group, names }) => ({
      ...group,
      what: `${group.what} during the loan ${names.join(' and ')}`,
      why: 'each holds a grant or a loan there',
    })),
  ];
}

function poolGroups(model: ClusterModel, pool: PoolModel): Group[] {
  const holdings = holdersOf(model, pool);
  const holding = (ids: readonly string[]): TenantModel[] =>
    holdings.filter(({ grant }) => ids.some((id) => grant.amounts[id] > 0)).map(({ tenant }) => tenant);
  const layouts = new Set(
    (pool.division.layouts ?? [])
      .filter((layout) => !isEmpty(layout))
      .map((layout) => Object.keys(layout).sort().join(', ')),
  );
  return [
    ...unitsOf(pool)
      .filter(({ shared }) => shared)
      .map(({ id, kind }): Group => ({
        layer: 'gpu-memory',
        what: `the ${kind === 'slice' ? `${id} slices` : 'GPUs'} of pool ${pool.name}`,
        why: 'each holds shares of them',
        members: holding([id]),
      })),
    ...[...layouts].map((profiles): Group => ({
      layer: 'physical-gpu',
      what: `the GPUs of pool ${pool.name} that are cut into ${profiles}`,
      why: 'each holds slices of them',
      members: holding(profiles.split(', ')),
    })),
    {
      layer: 'node',
      what: `the nodes of pool ${pool.name}`,
      why: 'each holds a grant on it',
      members: holdings.map(({ tenant }) => tenant),
    },
  ];
}

/**
 * Pods without a GPU go to any untainted node unless their tenant is confined, and a pool without its taint is such a
 * place.
 */
function runsOnOpenNodes(conformance: Conformance, tenant: TenantModel): boolean {
  return !isConfined(tenant) || holdingsOf(conformance.model, tenant).some(({ pool }) => !isGuarded(conformance, pool));
}

/** Lines such as `admin: Group search`. */
function rolesIn({ objects }: Conformance, { namespaces, environments }: TenantModel): string[] {
  const bindings = namespaces
    .flatMap((namespace) => objects.inNamespace('RoleBinding', namespace))
    .filter(({ roleRef, subjects = [] }) => roleRef?.name !== MARK.role && subjects.length > 0);
  const where = ({ metadata }: KubeObject): string => (environments ? ` in ${metadata.namespace}` : '');
  return sortedUnique(
    bindings.map((binding) => `${binding.roleRef?.name ?? ''}${where(binding)}: ${subjectsOf(binding).join(', ')}`),
  );
}

function adminGroups(tenants: readonly TenantModel[]): Group[] {
  const posts = tenants.flatMap((tenant) => writersOf(tenant).map((admin) => ({ admin, tenant })));
  return [...groupBy(posts, ({ admin }) => admin)].map(([admin, held]) => {
    const members = held.map(({ tenant }) => tenant);
    const role = members.every((tenant) => holdersAnywhere(tenant, 'admins').includes(admin)) ? 'admin' : 'member';
    return { layer: 'control-plane', what: `the ${role} ${admin}`, why: 'each declares it', members };
  });
}
