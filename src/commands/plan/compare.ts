import { Change, change, ChangeId } from './change';
import { listSome } from '../../util/collections';
import { without } from '../../util/compare';

export const MODES = ['OFF', 'AUDIT', 'WARN', 'DENY'];

/** A move along a scale that runs from the weakest value to the strictest. */
export function* alongScale<T>(
  subject: string,
  what: string,
  scale: readonly T[],
  before: T,
  after: T,
  down: ChangeId = 'control-weakened',
): Iterable<Change> {
  const move = `${what} goes from ${before} to ${after}`;
  if (scale.indexOf(after) < scale.indexOf(before)) {
    yield change(down, subject, move);
  } else if (before !== after) {
    yield change('control-tightened', subject, `${move}; what was accepted so far may be refused`);
  }
}

/** A change to a list of things that are allowed beyond the closed defaults. */
export function* allowances(
  subject: string,
  what: string,
  before: readonly string[],
  after: readonly string[],
): Iterable<Change> {
  if (before.length + after.length === 0) {
    return;
  }
  const [added, removed] = [without(after, before), without(before, after)];
  if (added.length > 0) {
    yield change('exception-added', subject, `${what} now allowed: ${listSome(added)}`);
  }
  if (removed.length > 0) {
    yield change('control-tightened', subject, `${what} no longer allowed: ${listSome(removed)}`);
  }
}
