// What audit, check and verify give back, in the one shape that every output format reads.
import { Description, Finding } from './finding';

/** A file that was passed over. */
export interface Skipped {
  readonly file: string;
  /** Starts with the file. */
  readonly message: string;
}

export const EXIT_CODES = { clean: 0, findings: 1, incomplete: 2 } as const;
export type Status = keyof typeof EXIT_CODES;

export interface Outcome {
  readonly command: string;
  readonly status: Status;
  /** One line on what was looked at. */
  readonly scope: string;
  readonly findings: readonly Finding[];
  /** What could not be checked, and why. */
  readonly gaps: readonly string[];
  readonly skipped?: readonly Skipped[];
  /** What each finding's id stands for. */
  readonly descriptions: Readonly<Record<string, Description>>;
}

export function hasFindings(findings: readonly Finding[]): boolean {
  return findings.some(({ level }) => level !== 'note');
}

interface Evidence extends Pick<Outcome, 'findings' | 'gaps'> {
  /** A live cluster left questions unanswered. That outweighs findings, since a second run may find others. */
  readonly isCutShort?: boolean;
}

/** Findings remain valid when something was not checked. Without findings, that is incomplete and never clean. */
export function statusOf({ findings, gaps, isCutShort }: Evidence): Status {
  if (isCutShort) {
    return 'incomplete';
  }
  if (hasFindings(findings)) {
    return 'findings';
  }
  return gaps.length > 0 ? 'incomplete' : 'clean';
}
