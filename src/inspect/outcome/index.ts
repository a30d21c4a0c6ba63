import { Outcome } from './outcome';
import { toSarif } from './sarif';
import { toText } from './text';
import { toJson } from '../escapes';

export * from './outcome';

export const FORMATS = ['text', 'json', 'sarif'] as const;

interface RenderOptions {
  /** Lines that open the text. */
  readonly preface?: readonly string[];
  /** The file that SARIF results point to. */
  readonly artifact?: string;
}

export function render(outcome: Outcome, format: typeof FORMATS[number], { preface, artifact = 'cluster' }: RenderOptions = {}): string {
  if (format === 'text') {
    return toText(outcome, preface);
  }
  return toJson(format === 'sarif' ? toSarif(outcome, artifact) : { formatVersion: 1, ...outcome, descriptions: undefined }, 2);
}
