import { Change, change } from './change';
import { ClusterSettings, PriorityLevelModel } from '../../model/types';
import { CLUSTER, describePriority } from '../../readings/phrases';
import { paired } from '../../util/compare';

const byName = ({ priorityLevels = [] }: ClusterSettings): Map<string, PriorityLevelModel> =>
  new Map(priorityLevels.map((level) => [level.name, level]));

export function* priorityChanges(from: ClusterSettings, to: ClusterSettings): Iterable<Change> {
  for (const [old, current, name] of paired(byName(from), byName(to))) {
    const level = `priority level ${name}`;
    if (old && current) {
      yield* levelChanges(level, old, current);
    } else if (current) {
      yield change('other-change', CLUSTER, `${level} is new, with ${describePriority(current)}`);
    } else {
      const fix = 'synthesize and roll out the workloads that name it, which would be refused';
      yield change('placement-changed', CLUSTER, `${level} is removed, with the pools' classes for it; ${fix}`);
    }
  }
}

function* levelChanges(level: string, old: PriorityLevelModel, current: PriorityLevelModel): Iterable<Change> {
  if (old.value !== current.value || old.preempts !== current.preempts) {
    const mayEvictMore = current.preempts && (!old.preempts || current.value > old.value);
    yield change(
      mayEvictMore ? 'exception-added' : 'stack-changed',
      CLUSTER,
      `${level} goes from ${describePriority(old)} to ${describePriority(current)}; the server lets neither change, ` +
        "so delete its class and the pools' classes for it just before the apply. Running pods keep their priority",
    );
  }
  if (old.existing !== current.existing) {
    yield current.existing
      ? change('stack-changed', CLUSTER, `the class of ${level} leaves the output; keep it from being pruned`)
      : change('other-change', CLUSTER, `the class of ${level} is now in the output`);
  }
}
