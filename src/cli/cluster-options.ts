// What the commands that talk to a cluster have in common.
import { choice, Output, refuseFlags, UsageError } from './command';
import { Kind, KINDS, pluralOf, resourceName } from '../kube/kinds';
import { printable } from '../util/escapes';
import { DAY } from '../util/time';

export const CLUSTER_OPTIONS = {
  kubeconfig: { type: 'string' },
  context: { type: 'string' },
  kubectl: { type: 'string' },
  format: { type: 'string', default: 'text' },
  quiet: { type: 'boolean' },
} as const;

export const CONNECTION_USAGE = `  --kubeconfig FILE       passed to kubectl
  --context NAME          passed to kubectl
  --kubectl PROGRAM       the kubectl to run; by default the one on PATH
  --quiet                 show no progress`;

export const CLUSTER_USAGE = `  --format FORMAT         text (the default), json or sarif; text shortens long lists
${CONNECTION_USAGE}`;

/** Prints at most a line a second, so that a large cluster does not flood a log. */
export function progressOf(output: Output, quiet: boolean | undefined): (text: string) => void {
  let last = -Infinity;
  return (text) => {
    if (!quiet && Date.now() - last >= 1000) {
      last = Date.now();
      output.note(printable(text));
    }
  };
}

/** The values of a flag that may be repeated, or hold several with commas. */
export function listed(values: readonly string[] = []): string[] {
  return values
    .flatMap((value) => value.split(','))
    .map((value) => value.trim())
    .filter(Boolean);
}

/** The value of `--timeout`. */
export function secondsOf(given: string): number {
  const seconds = Number(given);
  if (!(seconds > 0 && seconds <= DAY / 1000)) {
    throw new UsageError(`--timeout is '${given}'; give a number of seconds, above 0 and up to a day`);
  }
  return seconds;
}

/** The value of `--none`. */
export function kindNamed(name: string): Kind {
  const kinds = Object.keys(KINDS) as Kind[];
  return (
    kinds.find((kind) => [kind.toLowerCase(), pluralOf(kind), resourceName(kind)].includes(name.toLowerCase())) ??
    choice('--none', name, kinds)
  );
}

/** Refuses the flags of a live cluster beside files, and those of files without any. */
export function checkSource(files: readonly string[], values: Readonly<Record<string, unknown>>): void {
  if (files.length > 0) {
    refuseFlags(
      values,
      ['kubeconfig', 'context', 'kubectl'],
      'is for a live cluster; leave out either it or the files',
    );
  } else {
    refuseFlags(values, ['none'], 'is for files; name some, or leave it out');
  }
}
