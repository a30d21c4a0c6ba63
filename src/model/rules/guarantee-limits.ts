// What can keep a tenant from a guarantee whose arithmetic holds.
import { isEmpty, listSome, memoize, sum } from '../../util/collections';
import { lacksCap } from '../environments';
import { about, ModelFinding } from '../findings';
import { guaranteeOf } from '../groups';
import { holdersOf, Holding } from '../holdings';
import { guardTaint } from '../membership';
import { levelNamed, NO_PRIORITY, ordinaryPriority, plainClassesOf } from '../priorities';
import { isQueued } from '../queues';
import { hasPoolClass } from '../quota-scopes';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../types';
import { capacityOf, describeAmount, GPUS, nodeCount, unitOf } from '../units';

const names = (tenants: readonly TenantModel[]): string => listSome(tenants.map(({ name }) => name));

/** What else of a node a pod needs, with the prop that caps it. */
const NODE_CAPS = {
  'requests.cpu': 'cpu',
  'requests.memory': 'memory',
  'limits.memory': 'memoryLimit',
  'requests.ephemeral-storage': 'ephemeralStorage',
};

const withoutAdmission = memoize((model: ClusterModel) =>
  model.tenants.filter(({ enforcement }) => enforcement.admission !== 'DENY'),
);

/** Whether a pod of the tenant can evict one that names no class. A class that is not described may have any value. */
function mayPreempt(settings: ClusterSettings, tenant: TenantModel, pool: PoolModel): boolean {
  const ordinary = ordinaryPriority(settings);
  const chosen = plainClassesOf(settings, tenant)
    .filter((name) => name !== settings.defaultPriorityClass)
    .map((name) => levelNamed(settings, name));
  const usable = ordinary && hasPoolClass(settings, pool) ? [...chosen, NO_PRIORITY] : chosen;
  return usable.some((priority) => !priority || (priority.preempts && priority.value > (ordinary?.value ?? -Infinity)));
}

export function* guaranteeLimits(model: ClusterModel, pool: PoolModel): Iterable<ModelFinding> {
  const { settings } = model;
  const holdings = holdersOf(model, pool);
  const promised = holdings.filter(({ grant }) => !isEmpty(guaranteeOf(grant)));
  if (promised.length === 0) {
    return;
  }
  const limit = (message: string): ModelFinding => about('pool', pool, 'guarantee-limited', message);
  const threatensAnother = (tenant: TenantModel): boolean => promised.some((holding) => holding.tenant !== tenant);
  const rivals = holdings.map(({ tenant }) => tenant).filter(threatensAnother);

  if (pool.nodes.kind === 'karpenter') {
    yield limit(
      'its nodes are autoscaled, so a guarantee holds only while the cloud has machines to give; ' +
        'back it with a capacity reservation',
    );
  }
  if (pool.nodes.kind === 'existing' ? !guardTaint(settings, pool) : !pool.tainted) {
    yield limit(
      'its nodes have no taint, so pods of namespaces without a grant can take guaranteed GPUs; taint the nodes',
    );
  }
  const unguarded = withoutAdmission(model).filter(threatensAnother);
  if (unguarded.length > 0) {
    yield limit(
      `admission refuses nothing for ${names(unguarded)}, whose pods can take guaranteed GPUs outside any grant; ` +
        'enforce admission',
    );
  }
  // A queue caps its tenant as well.
  const uncapped = isQueued(settings, pool) ? [] : rivals.filter(({ enforcement }) => !enforcement.quota);
  if (uncapped.length > 0) {
    yield limit(
      `its guarantees depend on the caps of ${names(uncapped)}, whose quota is not yet enforced; enforce the quota`,
    );
  }
  const preempting = rivals.filter((tenant) => mayPreempt(settings, tenant, pool));
  if (preempting.length > 0) {
    yield limit(
      `${names(preempting)} may use priority classes, with which the scheduler can evict a neighbour's pods within ` +
        'its guarantee; allow only PriorityLevels that never preempt, or whose value is at most that of ordinary pods',
    );
  }
  const greedy = rivals.filter((rival) => Object.keys(NODE_CAPS).some((key) => lacksCap(rival, key)));
  if (greedy.length > 0) {
    const missing = Object.entries(NODE_CAPS)
      .filter(([key]) => greedy.some((rival) => lacksCap(rival, key)))
      .map(([, prop]) => `quota.${prop}`);
    yield limit(
      `pods of ${names(greedy)} can fill a node without taking a GPU, ` +
        'and a neighbour then waits within its guarantee; ' +
        `set ${missing.join(', ')} low enough to leave room`,
    );
  }
  yield* fragmentation(pool, holdings);
}

/** Neighbours' pods may be spread evenly over the nodes. Pods take one slice or share, and a sandbox a whole node. */
function* fragmentation(pool: PoolModel, holdings: readonly Holding[]): Iterable<ModelFinding> {
  const unit = unitOf(pool, GPUS);
  if (!unit || pool.sandboxRuntimeClass) {
    return;
  }
  const caps = sum(holdings.map(({ grant }) => grant.amounts[GPUS] ?? 0));
  for (const { tenant, grant } of holdings) {
    const guaranteed = grant.guaranteed[GPUS] ?? 0;
    const free = Math.max(guaranteed, capacityOf(pool, unit) - (caps - (grant.amounts[GPUS] ?? 0)));
    const surelyTogether = Math.ceil(free / nodeCount(pool));
    if (surelyTogether < Math.min(guaranteed, unit.perNode)) {
      yield about(
        'tenant',
        tenant,
        'guarantee-limited',
        `its ${guaranteed} guaranteed GPUs on pool '${pool.name}' may be scattered over ${nodeCount(pool)} nodes, ` +
          'so a pod that needs more than ' +
          `${describeAmount(GPUS, surelyTogether)} can still wait; ` +
          'give it a pool of its own for such pods, or acknowledge this',
      );
    }
  }
}
