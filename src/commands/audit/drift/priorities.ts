// A level that describes someone else's class is a claim, on which the pools' classes and the guarantees rest.
import { ClusterModel } from '../../../model/types';
import { priorityOf } from '../../../readings/estate/priorities';
import { ClusterView } from '../../../readings/estate/view';
import { describePriority } from '../../../readings/phrases';
import { AuditFinding, finding } from '../findings';

export function* describedLevelFindings({ snapshot }: ClusterView, { settings }: ClusterModel): Iterable<AuditFinding> {
  for (const level of settings.priorityLevels?.filter(({ existing }) => existing) ?? []) {
    const ref = { kind: 'PriorityClass', name: level.name };
    const found = snapshot.get('PriorityClass', level.name);
    const [declared, actual] = [describePriority(level), found && describePriority(priorityOf(found))];
    if (!found) {
      const message = `PriorityClass ${level.name} is described as existing, but is not in the cluster`;
      yield finding('object-missing', [ref], message, 'create it, or remove existing from its PriorityLevel');
    } else if (actual !== declared) {
      const message = `PriorityClass ${level.name} has ${actual}, but is described with ${declared}`;
      yield finding('object-changed', [ref], message, 'correct its PriorityLevel');
    }
  }
}
