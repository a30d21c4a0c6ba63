// Grants on groups. All else about them is judged pool by pool.
import { isEmpty, listSome, sum } from '../../util/collections';
import { about, FindingId, ModelFinding } from '../findings';
import { capsOf, grantName, groupGrants, guaranteedOnPool, guaranteeOf, unitCapacity } from '../groups';
import { mostOfOthers } from '../guarantees';
import { Holding, holdersOf } from '../holdings';
import { isQueued } from '../queues';
import { ClusterModel } from '../types';
import { describeAmount, GPUS, nodeCount, unitOf } from '../units';

export function* groupFindings(model: ClusterModel): Iterable<ModelFinding> {
  for (const parts of groupGrants(model)) {
    const [{ tenant, grant }] = parts;
    const name = grantName(grant);
    const queued = parts.filter(({ pool }) => isQueued(model.settings, pool));
    if (queued.length > 0 && queued.length < parts.length) {
      yield about(
        'tenant',
        tenant,
        'queue-invalid',
        `only some pools of its group '${name}' are queued; list the group in GpuQueueing's pools`,
      );
    }
    if (tenant.namespaces.length > 1 && !grant.split) {
      yield about(
        'tenant',
        tenant,
        'grant-not-split',
        `each of its ${tenant.namespaces.length} namespaces could use the whole grant on group '${name}', ` +
          'with or without a queue; give the grant a split',
      );
    }
    for (const unit of Object.keys(capsOf(parts))) {
      yield* unitFindings(
        model,
        parts.filter((part) => part.grant.amounts[unit] > 0),
        unit,
      );
    }
  }
}

function* unitFindings(model: ClusterModel, parts: readonly Holding[], unit: string): Iterable<ModelFinding> {
  const [{ tenant, grant, pool: first }] = parts;
  const finding = (id: FindingId, message: string): ModelFinding => about('tenant', tenant, id, message);
  const amount = (count: number): string => `${describeAmount(unit, count)} on group '${grantName(grant)}'`;
  const [cap, guaranteed] = [grant.amounts[unit], guaranteeOf(grant)[unit] ?? 0];
  const capacity = sum(parts.map(({ pool }) => unitCapacity(pool, unit)));
  if (cap > capacity) {
    yield finding(
      'grant-exceeds-pool',
      `its grant is ${amount(cap)}, whose pools have ${capacity}; grant at most that, or add nodes`,
    );
    return;
  }

  const queued = isQueued(model.settings, first);
  const left = Math.max(0, capacity - mostOfOthers(model)(parts, unit));
  const reserved = (holding: Holding): number => guaranteedOnPool(model)(holding)[unit] ?? 0;
  const overfull = parts.filter(
    (part) => reserved(part) > 0 && sum(holdersOf(model, part.pool).map(reserved)) > unitCapacity(part.pool, unit),
  );
  if (queued && overfull.length > 0) {
    yield finding(
      'guarantee-unmet',
      `it is guaranteed ${amount(guaranteed)}, but with the other guarantees that is more than ` +
        `${listSome(parts.map(({ pool }) => pool.name))} can set aside; guarantee less, or add nodes`,
    );
  } else if (!queued && left < guaranteed) {
    yield finding(
      'guarantee-unmet',
      `it is guaranteed ${amount(guaranteed)}, but the others' caps leave it ${left} of ${capacity}; ` +
        'lower their caps, add GpuQueueing so that lent GPUs are reclaimed, or add nodes',
    );
  } else if (isEmpty(guaranteeOf(grant)) && left < cap) {
    yield finding(
      'pool-oversubscribed',
      `its grant is ${amount(cap)}, but the others' caps leave it ${left} of ${capacity}, ` +
        'so it can be left waiting while under quota; give it a guarantee, lower the grants, or add nodes',
    );
  } else if (unit === GPUS && !first.sandboxRuntimeClass) {
    const nodes = sum(parts.map(({ pool }) => nodeCount(pool)));
    const together = Math.ceil(Math.max(guaranteed, left) / nodes);
    if (together < Math.min(guaranteed, Math.max(...parts.map(({ pool }) => unitOf(pool, unit)?.perNode ?? 0)))) {
      yield finding(
        'guarantee-limited',
        `its guaranteed ${amount(guaranteed)} may be scattered over ${nodes} nodes, so a pod that needs more than ` +
          `${describeAmount(GPUS, together)} can still wait; ` +
          'give it a pool of its own for such pods, or acknowledge this',
      );
    }
  }

  const admitted = sum(parts.map(({ pool }) => Math.min(cap, unitCapacity(pool, unit))));
  if (queued && admitted > cap && unitOf(first, unit)?.kind !== 'extra') {
    yield finding(
      'queue-exceeds-quota',
      `Kueue caps each pool apart, so it can admit ${amount(admitted)}, and the pods beyond ${cap} ` +
        'then wait for the quota instead; grant all that the group has, or acknowledge this',
    );
  } else if (queued && grant.split && tenant.namespaces.length > 1) {
    yield finding(
      'queue-exceeds-quota',
      `its queue admits ${amount(cap)} in any namespace, where the split then refuses pods; acknowledge this`,
    );
  }
}
