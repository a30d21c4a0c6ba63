// How a pool's pods reach it, and what they may do there.
import { Change, change } from './change';
import { PoolModel } from '../../model/types';
import { aboutPool } from '../../readings/phrases';

export function* poolUseChanges(from: PoolModel, to: PoolModel): Iterable<Change> {
  const subject = aboutPool(to);
  if (from.multiNodeNvLink !== to.multiNodeNvLink) {
    yield to.multiNodeNvLink
      ? change(
          'exception-added',
          subject,
          'its tenants may form ComputeDomains over NVLink, and a pod with a claim of its own must take a whole node',
        )
      : change('control-tightened', subject, 'its tenants get no more NVLink channels; running pods keep theirs');
  }
  if (from.externalQueues !== to.externalQueues) {
    yield change(
      'placement-changed',
      subject,
      to.externalQueues
        ? 'your own queues now serve it, and workloads that name a queue of GpuQueueing there wait forever'
        : 'your own queues no longer serve it; place the workloads that name them',
    );
  }
}
