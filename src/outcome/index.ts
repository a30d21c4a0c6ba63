import { Finding } from './finding';
import { Outcome } from './outcome';
import { toSarif } from './sarif';
import { toText } from './text';
import { toJson } from '../util/escapes';

export * from './finding';
export * from './outcome';

export const FORMATS = ['text', 'json', 'sarif'] as const;

interface RenderOptions {
  /** Lines that open the text. */
  readonly preface?: readonly string[];
  /** The file that SARIF results point to. */
  readonly artifact?: string;
}

export function render(
  outcome: Outcome,
  format: (typeof FORMATS)[number],
  { preface, artifact = 'cluster' }: RenderOptions = {},
): string {
  if (format === 'text') {
    return toText(outcome, preface);
  }
  if (format === 'sarif') {
    return toJson(toSarif(outcome, artifact), 2);
  }
  return toJson(
    { formatVersion: 1, ...outcome, findings: outcome.findings.map(published), descriptions: undefined },
    2,
  );
}

/** Users' scripts read these keys. */
function published({ id, level, message, fix, objects, file, line, container }: Finding): Finding {
  return { id, level, message, fix, objects, file, line, container };
}
