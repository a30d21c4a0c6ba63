import { Change, change } from './change';
import { grantName } from '../../model/groups';
import { holdingsOf } from '../../model/holdings';
import { defaultQueueOf } from '../../model/queues';
import { ClusterModel, TenantModel } from '../../model/types';
import { aboutTenant } from '../../readings/phrases';

export function* queueChanges(
  before: ClusterModel,
  after: ClusterModel,
  from: TenantModel,
  to: TenantModel,
): Iterable<Change> {
  const subject = aboutTenant(to);
  const [weight, newWeight] = [from.queueWeight ?? 1, to.queueWeight ?? 1];
  if (weight !== newWeight) {
    yield change(
      newWeight > weight ? 'quota-grows' : 'quota-shrinks',
      subject,
      `its weight in fair sharing goes from ${weight} to ${newWeight}`,
    );
  }
  const defaultPool = (model: ClusterModel, tenant: TenantModel): string | undefined => {
    const holding = defaultQueueOf(model.settings, holdingsOf(model, tenant));
    return holding && grantName(holding.grant);
  };
  const [old, current] = [defaultPool(before, from), defaultPool(after, to)];
  if (old && current && old !== current) {
    yield change(
      'placement-changed',
      subject,
      `its default queue moves from ${old} to ${current}, and a LocalQueue cannot be changed; ` +
        'delete the one named default before applying',
    );
  } else if (old !== current) {
    yield change(
      'placement-changed',
      subject,
      current
        ? `its new workloads that name no queue, CPU-only ones too, now wait in the queue of ${current}`
        : 'its default queue is removed, and workloads that Kueue sent there wait forever; ' +
            'create them again with a queue',
    );
  }
}
