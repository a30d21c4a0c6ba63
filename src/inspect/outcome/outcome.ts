// What audit and verify give back, in the one shape that every output format reads.
import { ObjectRef } from '../references';

/** A note is shown, and changes no exit code. */
export type Level = 'error' | 'warning' | 'note';

export interface Finding<Id extends string = string> {
  readonly id: Id;
  readonly level: Level;
  readonly message: string;
  readonly fix: string;
  readonly objects: readonly ObjectRef[];
  /** Where to mend it, when it was read from a file. */
  readonly file?: string;
  readonly line?: number;
  /** The container at fault, which the message names too. */
  readonly container?: string;
}

/** What an id stands for. SARIF and the manual's reference pages both show it. */
export interface Description {
  /** A clause, in plain text. */
  readonly summary: string;
  /** Whole sentences that add the exact conditions and limits. */
  readonly detail?: string;
}

/** A file that was passed over. */
export interface Skipped {
  readonly file: string;
  /** Starts with the file. */
  readonly message: string;
}

export interface Outcome {
  readonly command: string;
  readonly status: 'clean' | 'findings' | 'incomplete';
  /** One line on what was looked at. */
  readonly scope: string;
  readonly findings: readonly Finding[];
  /** What could not be checked, and why. */
  readonly gaps: readonly string[];
  readonly skipped?: readonly Skipped[];
  /** What each finding's id stands for. */
  readonly descriptions: Readonly<Record<string, Description>>;
}

export const EXIT_CODES = { clean: 0, findings: 1, incomplete: 2 } as const;

export function hasFindings(findings: readonly Finding[]): boolean {
  return findings.some(({ level }) => level !== 'note');
}
