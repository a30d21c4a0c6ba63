import { guaranteeLimits } from './guarantee-limits';
import { fullerLayout, formatLayout } from '../../hardware/mig-geometry';
import { listSome, sum, uniqueBy, isEmpty } from '../../util/collections';
import { about, ModelFinding } from '../findings';
import { Holding, holdersOf } from '../holdings';
import { isQueued } from '../queues';
import { ClusterModel, PoolModel } from '../types';
import { capacityOf, describeAmount, nodeCount, Unit, unitsOf } from '../units';

export function* capacityFindings(model: ClusterModel): Iterable<ModelFinding> {
  for (const pool of model.pools) {
    const holdings = holdersOf(model, pool);
    for (const unit of unitsOf(pool)) {
      yield* unitFindings(
        model,
        pool,
        unit,
        holdings.filter(({ grant }) => grant.amounts[unit.id] > 0),
      );
    }
    yield* guaranteeLimits(model, pool);
    yield* wastefulLayouts(pool);
  }
}

function* unitFindings(
  model: ClusterModel,
  pool: PoolModel,
  unit: Unit,
  holdings: readonly Holding[],
): Iterable<ModelFinding> {
  const queued = isQueued(model.settings, pool);
  const capacity = capacityOf(pool, unit);
  const amount = (count: number): string => describeAmount(unit.id, count);
  const nodesFor = (count: number): string =>
    `grow the pool from ${nodeCount(pool)} to ${Math.ceil(count / unit.perNode)} nodes`;
  // A group's holder can take its whole cap here. What it is promised is judged with the group.
  const claims = holdings.map(({ tenant, grant: { amounts, guaranteed, group } }) => ({
    tenant,
    group,
    cap: Math.min(amounts[unit.id], group ? capacity : Infinity),
    guaranteed: guaranteed[unit.id] ?? 0,
  }));

  const tooLarge = claims.filter(({ cap }) => cap > capacity);
  for (const { tenant, cap } of tooLarge) {
    yield about(
      'tenant',
      tenant,
      'grant-exceeds-pool',
      `its grant is ${amount(cap)}, but pool '${pool.name}' has ${capacity} (${unit.perNode} on each node); ` +
        `grant at most ${capacity}, or ${nodesFor(cap)}`,
    );
  }
  const caps = sum(claims.map(({ cap }) => cap));
  if (tooLarge.length > 0 || caps <= capacity) {
    return;
  }

  const guarantees = claims.filter(({ guaranteed }) => guaranteed > 0);
  const promised = sum(guarantees.map(({ guaranteed }) => guaranteed));
  if (queued && promised > capacity) {
    const terms = listSome(guarantees.map(({ tenant, guaranteed }) => `${tenant.name} ${guaranteed}`));
    yield about(
      'pool',
      pool,
      'guarantee-unmet',
      `its guarantees (${terms}) add up to ${amount(promised)}, but it has ${capacity}; ` +
        `guarantee less, or ${nodesFor(promised)}`,
    );
  }
  for (const { tenant, cap, guaranteed } of queued ? [] : guarantees) {
    const others = caps - cap;
    if (capacity - others < guaranteed) {
      const left =
        others > capacity ? `none (${others} of ${capacity})` : `${capacity} - ${others} = ${capacity - others}`;
      yield about(
        'tenant',
        tenant,
        'guarantee-unmet',
        `it is guaranteed ${amount(guaranteed)} on pool '${pool.name}', but the others' caps leave it ${left}; ` +
          `lower their caps by ${guaranteed + others - capacity} in all, ` +
          `add GpuQueueing so that lent GPUs are reclaimed, or ${nodesFor(guaranteed + others)}`,
      );
    }
  }

  const exposed = claims.filter(({ guaranteed, group }) => guaranteed === 0 && !group).map(({ tenant }) => tenant.name);
  if (exposed.length > 0) {
    yield about(
      'pool',
      pool,
      'pool-oversubscribed',
      `its grants add up to ${amount(caps)}, but it has ${capacity}, ` +
        `so ${listSome(exposed)} can be left waiting while under quota; ` +
        `${unit.kind === 'extra' ? '' : 'give them a guarantee, '}lower the grants, or ${nodesFor(caps)}`,
    );
  }
}

function* wastefulLayouts(pool: PoolModel): Iterable<ModelFinding> {
  for (const layout of uniqueBy(pool.division.layouts ?? [], formatLayout)) {
    const fuller = pool.gpu && !isEmpty(layout) ? fullerLayout(pool.gpu, layout) : undefined;
    if (fuller) {
      yield about(
        'pool',
        pool,
        'mig-layout-wasteful',
        `the layout ${formatLayout(layout)} leaves part of the GPU unused; ${formatLayout(fuller)} also fits`,
      );
    }
  }
}
