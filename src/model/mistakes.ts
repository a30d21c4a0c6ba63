// What is wrong with the values that a user gave, as data. It becomes a sentence last.
import { FindingId } from './findings';
import { FieldPath } from '../util/data';

export interface Mistake {
  readonly id: FindingId;
  /** The construct's path or the factory's name. */
  readonly where: string;
  /** Of the prop. It is empty where the call as a whole is wrong. */
  readonly path: FieldPath;
  /** What the prop is called, where the reason goes on from that, as in "is 0". */
  readonly subject?: string;
  readonly reason: string;
  readonly fix?: string;
}

/** Without the place, for which a file has its line. */
export function sentenceOf({ id, subject, reason, fix }: Omit<Mistake, 'where' | 'path'>): string {
  return `${subject ? `${subject} ` : ''}${reason}${fix ? `; ${fix}` : ''} [${id}]`;
}

function messageOf(mistakes: readonly Mistake[]): string {
  const lines = mistakes.map((mistake) => `${mistake.where}: ${sentenceOf(mistake)}`);
  return lines.length === 1 ? lines[0] : [`${lines.length} mistakes:`, ...lines].join('\n  ');
}

/** One without mistakes stops a check that needs a value which has been reported already. */
export class MistakeError extends Error {
  // Node would print an ordinary field below the message.
  readonly #mistakes: readonly Mistake[];

  constructor(mistakes: readonly Mistake[]) {
    super(messageOf(mistakes));
    this.#mistakes = mistakes;
  }

  public get mistakes(): readonly Mistake[] {
    return this.#mistakes;
  }
}

export function alreadyReported(): never {
  throw new MistakeError([]);
}

/** What a step reports, or undefined if it passes. Any other error is a fault of ours, and is not caught. */
export function mistakesOf(step: () => void): readonly Mistake[] | undefined {
  try {
    step();
    return undefined;
  } catch (error) {
    if (error instanceof MistakeError) {
      return error.mistakes;
    }
    throw error;
  }
}

/** Runs checks to the end, and then throws all that they found. */
export class Collector {
  private readonly failures: Array<readonly Mistake[]> = [];

  /** Whether the step passed. */
  public attempt(step: () => void): boolean {
    const mistakes = mistakesOf(step);
    if (mistakes) {
      this.failures.push(mistakes);
    }
    return !mistakes;
  }

  public finish(): void {
    if (this.failures.length > 0) {
      throw new MistakeError(this.failures.flat());
    }
  }
}

/** Like `map`, but a mistake in one item does not hide those in the others. */
export function mapAll<T, R>(items: readonly T[], step: (item: T, index: number) => R): R[] {
  const collector = new Collector();
  const results: R[] = [];
  for (const [index, item] of items.entries()) {
    collector.attempt(() => results.push(step(item, index)));
  }
  collector.finish();
  return results;
}

/** The results of independent checks, or the mistakes of them all. */
export function all<T extends unknown[]>(...steps: { [K in keyof T]: () => T[K] }): T {
  return mapAll(steps, (step) => step()) as T;
}
