import { FieldPath, pathText, show } from '../../util/data';
import { hasSyntax, NameSyntax } from '../name-syntax';

/** Something in a built-in object that the API server refuses, or might. */
export interface Flaw {
  /** `unknown` is a name that the schema lacks, and `invalid` is all else. */
  readonly type: 'unknown' | 'invalid';
  /**
   * Only a cluster that is newer than the schema leaves doubt. There, a name that resembles no mistake is taken to be
   * `newer`, and one that may be either is `unsure`.
   */
  readonly doubt?: 'newer' | 'unsure';
  readonly field: FieldPath;
  /** A whole sentence, which names the field. */
  readonly problem: string;
  readonly fix: string;
}

export function invalid(field: FieldPath, problem: string, fix: string): Flaw {
  return { type: 'invalid', field, problem: `${pathText(field)} ${problem}`, fix };
}

/** An absent name is the schema's to report. */
export function* nameFlaws(field: FieldPath, name: string | undefined, syntax: NameSyntax): Iterable<Flaw> {
  if (name && !hasSyntax(name, syntax)) yield invalid(field, `cannot be ${show(name)}`, `use ${syntax.expected}`);
}
