// One thing that is wrong, in the shape that every command gives it.
import { locationOf, Locator } from '../kube/files';
import { ObjectRef } from '../kube/object';
import { FieldPath } from '../util/data';

/** A note is shown, and changes no exit code. */
export type Level = 'error' | 'warning' | 'note';

/** What an id stands for: a row of any table of ids. SARIF and the manual's reference pages both show it. */
export interface Description {
  /** A clause, in plain text. */
  readonly summary: string;
  /** Whole sentences that add the exact conditions and limits. */
  readonly detail?: string;
  /** Set where every finding of the id has the same one. */
  readonly fix?: string;
}

/** An id whose findings have one level. */
export interface FindingKind<L extends Level = Level> extends Description {
  readonly level: L;
}

function withLevel<L extends Level>(level: L) {
  return (summary: string, detail?: string): FindingKind<L> => ({ level, summary, detail });
}
export const error = withLevel('error');
export const warning = withLevel('warning');
export const note = withLevel('note');

/** Code decides by the id, the objects and the field. `message` and `fix` are for people, and are never read back. */
export interface Finding<Id extends string = string> {
  readonly id: Id;
  readonly level: Level;
  /** The reason. */
  readonly message: string;
  readonly fix: string;
  readonly objects: readonly ObjectRef[];
  /** The field at fault, in the object that the finding was located in. */
  readonly field?: FieldPath;
  /** Where to mend it, when it was read from a file. `located` sets both. */
  readonly file?: string;
  readonly line?: number;
  /** The container at fault, which the message names too. */
  readonly container?: string;
}

/**
 * The finding with its field, and with that field's file and line if it was read from a file.
 *
 * @param source an object as the reader returned it, or the locator of something that was made out of objects
 */
export function located<F extends Finding>(
  finding: F,
  source: object | Locator | undefined,
  field: FieldPath = finding.field ?? [],
): F {
  const location = isLocator(source) ? source(field) : source && locationOf(source, field);
  return { ...finding, ...(field.length > 0 && { field }), ...location };
}

const isLocator = (source: unknown): source is Locator => typeof source === 'function';
