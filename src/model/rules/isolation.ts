import { listSome } from '../../util/collections';
import { about, ModelFinding } from '../findings';
import { holdersOf, holdingsOf, isConfined, trustKey } from '../holdings';
import { stagedControls } from '../posture';
import { ordinaryPriority } from '../priorities';
import { quotaScopesOf } from '../quota-scopes';
import { ClusterModel, PoolModel, TenantModel } from '../types';
import { unitsOf } from '../units';

export function* isolationFindings(model: ClusterModel): Iterable<ModelFinding> {
  for (const pool of model.pools) {
    yield* poolBreaches(model, pool);
  }
  for (const [tenant, outsiders] of amongOutsiders(model.tenants, ({ isolation }) => isolation === 'CLUSTER')) {
    yield about(
      'tenant',
      tenant,
      'isolation-cluster',
      `isolation is CLUSTER, but ${outsiders} in this cluster; ` +
        'move the tenant to a GpuCluster of its own, or give them one trustDomain',
    );
  }
  for (const tenant of model.tenants) {
    if (isConfined(tenant) && holdingsOf(model, tenant).length === 0) {
      yield about(
        'tenant',
        tenant,
        'isolation-node',
        `isolation is ${tenant.isolation}, which keeps all its pods on its pools, but it holds none; grant it a pool`,
      );
    }
  }
  yield* unequalPriorities(model);
  yield* notEnforced(model);
}

function* poolBreaches(model: ClusterModel, pool: PoolModel): Iterable<ModelFinding> {
  const holdings = holdersOf(model, pool);
  for (const [tenant, outsiders] of amongOutsiders(
    holdings.map((holding) => holding.tenant),
    isConfined,
  )) {
    yield about(
      'tenant',
      tenant,
      'isolation-node',
      `isolation is ${tenant.isolation}, but ${outsiders} on its pool '${pool.name}'; ` +
        'give each a pool of its own, give them one trustDomain, or lower isolation to DEVICE',
    );
  }
  for (const unit of unitsOf(pool).filter(({ shared }) => shared)) {
    const sharers = holdings.filter(({ grant }) => grant.amounts[unit.id] > 0).map(({ tenant }) => tenant);
    for (const [tenant, outsiders] of amongOutsiders(sharers, ({ isolation }) => isolation === 'DEVICE')) {
      yield about(
        'tenant',
        tenant,
        'isolation-device',
        `isolation is DEVICE, but ${outsiders} on the ${unit.resource} of pool '${pool.name}', ` +
          'whose holders share GPU memory and faults; ' +
          'use whole GPUs or unshared MIG slices, give them one trustDomain, or set isolation to NONE',
      );
    }
  }
}

/** Each tenant that objects to outsiders and has some in the group, with a phrase that names them. */
function* amongOutsiders(
  group: readonly TenantModel[],
  objects: (tenant: TenantModel) => boolean,
): Iterable<[TenantModel, string]> {
  const phrases = new Map<string, string>();
  for (const tenant of group.filter(objects)) {
    const key = trustKey(tenant);
    const phrase = phrases.get(key) ?? describeOutsiders(group.filter((other) => trustKey(other) !== key));
    phrases.set(key, phrase);
    if (phrase) {
      yield [tenant, phrase];
    }
  }
}

function describeOutsiders(outsiders: readonly TenantModel[]): string {
  const names = listSome(outsiders.map(({ name }) => `'${name}'`));
  return names && `${names}, outside its trust domain, ${outsiders.length === 1 ? 'is' : 'are'} also`;
}

/** A pool's plain class has priority 0, and every other pod gets that of a default class which we do not know. */
function* unequalPriorities(model: ClusterModel): Iterable<ModelFinding> {
  const { defaultPriorityClass } = model.settings;
  if (ordinaryPriority(model.settings)) {
    return;
  }
  const classed = new Map(
    model.tenants.map((tenant) => [tenant, quotaScopesOf(model.settings, holdingsOf(model, tenant))]),
  );
  for (const pool of model.pools) {
    const holders = holdersOf(model, pool).map(({ tenant }) => tenant);
    const names = holders
      .filter((tenant) => classed.get(tenant)?.get(pool.name)?.requiredClass)
      .map(({ name }) => `'${name}'`);
    if (names.length > 0 && holders.length > 1) {
      yield about(
        'pool',
        pool,
        'priority-unequal',
        `the GPU pods of ${listSome(names)} must use the pool's priority class, of value 0, ` +
          `while neighbours' pods get '${defaultPriorityClass}', so one can preempt the other; ` +
          `describe that class, as in new PriorityLevel(cluster, '${defaultPriorityClass}', { value, existing: true })`,
      );
    }
  }
}

function* notEnforced({ settings, pools, tenants }: ClusterModel): Iterable<ModelFinding> {
  if (settings.enforcement !== 'DENY') {
    yield about(
      'cluster',
      settings,
      'isolation-not-enforced',
      `enforcement is ${settings.enforcement}, so admission refuses nothing and isolation is placement only; ` +
        'set it to DENY when the cluster is ready',
    );
  }
  for (const tenant of tenants) {
    const staged = stagedControls(tenant).filter(
      (control) => control !== 'admission' || settings.enforcement === 'DENY',
    );
    if (staged.length > 0) {
      yield about(
        'tenant',
        tenant,
        'isolation-not-enforced',
        `not yet enforced: ${staged.join(', ')}; ` +
          'until the adoption prop is removed, other tenants are not protected from this one',
      );
    }
  }
  for (const pool of pools.filter(({ tainted }) => !tainted)) {
    yield about(
      'pool',
      pool,
      'isolation-not-enforced',
      'tainted is false, so any pod can land on its nodes; remove the prop once its workloads tolerate the pool',
    );
  }
}
