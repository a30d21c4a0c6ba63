// What `why` finds.
import { ObjectRef } from '../../kube/object';
import { compareText, groupBy, sum } from '../../util/collections';

export type CauseId =
  | 'refused'
  | 'over-quota'
  | 'queued'
  | 'gated'
  | 'claim'
  | 'preempting'
  | 'no-nodes'
  | 'selector'
  | 'taint'
  | 'too-large'
  | 'cpu-or-memory'
  | 'node-down'
  | 'scattered'
  | 'pool-full'
  | 'no-room'
  | 'in-order'
  | 'idle'
  | 'failed';

export interface Holder {
  /** A pod, a claim, a queued job or a namespace. */
  readonly name: string;
  readonly amount: number;
}

export interface Explanation {
  /** Undefined where nothing waits, and where the cause is not known. */
  readonly cause?: CauseId;
  /** One clause, which follows the object's name. */
  readonly message: string;
  /** The numbers, in sentences. */
  readonly facts?: readonly string[];
  /** Who has what is wanted. `resource` is its name on a node, or a quota's key. With `node`, only there. */
  readonly held?: { readonly resource: string; readonly node?: string; readonly by: readonly Holder[] };
  /** What would end the wait. */
  readonly fix?: string;
  /** The words of the scheduler, of Kueue or of a controller. */
  readonly quoted?: { readonly source: string; readonly words: string };
}

export interface Answer extends Explanation {
  readonly object: ObjectRef;
  readonly status: 'placed' | 'waiting' | 'unknown';
  /** What could not be seen. */
  readonly gaps: readonly string[];
}

/** One for each name, the largest first. */
export function totalled(holders: readonly Holder[]): Holder[] {
  return [...groupBy(holders, ({ name }) => name)]
    .map(([name, same]) => ({ name, amount: sum(same.map(({ amount }) => amount)) }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount || compareText(a.name, b.name));
}
