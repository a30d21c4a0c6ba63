import { parseArgs, ParseArgsConfig } from 'util';

/** 0 when all is well, 1 when there are findings, 2 when the command could not tell. */
export type ExitCode = 0 | 1 | 2;

export interface Output {
  /** The result, for standard output. */
  readonly print: (text: string) => void;
  /** Progress and errors, for standard error. */
  readonly note: (text: string) => void;
}

export interface Command {
  /** What `--help` prints. */
  readonly usage: string;
  readonly run: (args: string[], output: Output) => ExitCode | Promise<ExitCode>;
}

/** A mistake in the command line. The usage is printed after it. */
export class UsageError extends Error {}

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<T extends Options> = ReturnType<typeof parseArgs<{ args: string[]; options: T; allowPositionals: true }>>;

export function parseCommandLine<T extends Options>(args: string[], options: T): Parsed<T> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // Node goes on to explain how to pass a positional that starts with a dash.
    throw new UsageError((error as Error).message.split('. ')[0]);
  }
}

export function choice<T extends string>(flag: string, value: string | undefined, choices: readonly T[]): T {
  const chosen = choices.find((candidate) => candidate === value);
  if (chosen === undefined) {
    throw new UsageError(
      `${flag} is ${value === undefined ? 'missing' : `'${value}'`}; use one of ${choices.join(', ')}`,
    );
  }
  return chosen;
}

/** Names the first of these flags that was given. */
export function refuseFlags(
  values: Readonly<Record<string, unknown>>,
  flags: readonly string[],
  problem: string,
): void {
  const given = flags.find((flag) => values[flag] !== undefined);
  if (given) {
    throw new UsageError(`--${given} ${problem}`);
  }
}
