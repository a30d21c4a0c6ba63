import { Finding } from './finding';
import { Outcome } from './outcome';
import { describeRef } from '../kube/object';
import { groupBy, listSome, plural } from '../util/collections';
import { printable } from '../util/escapes';

const MOST_OF_ONE_ID = 20;
const MOST_SKIPPED = 8;

/** `preface` holds lines to go before the findings. */
export function toText(outcome: Outcome, preface: readonly string[] = []): string {
  const { skipped = [] } = outcome;
  const groups = [...groupBy(outcome.findings, ({ id }) => id)];
  const lines = [
    ...preface,
    ...groups.flatMap(([id, findings]) => [
      ...findings.slice(0, MOST_OF_ONE_ID).flatMap(findingLines),
      ...(findings.length > MOST_OF_ONE_ID
        ? [`and ${findings.length - MOST_OF_ONE_ID} more of [${id}]; --format json lists all`, '']
        : []),
    ]),
    ...skipped.slice(0, MOST_SKIPPED).map(({ message }) => `skipped: ${message}`),
    ...(skipped.length > MOST_SKIPPED
      ? [`skipped: ${skipped.length - MOST_SKIPPED} more files; --format json lists all`]
      : []),
    ...outcome.gaps.map((gap) => `not checked: ${gap}`),
    ...(outcome.gaps.length + skipped.length > 0 ? [''] : []),
    `${verdict(outcome)} (${outcome.scope})`,
  ];
  return lines.map(printable).join('\n');
}

function findingLines({ id, level, message, objects, fix, file, line }: Finding): string[] {
  return [
    `${level} [${id}] ${message}`,
    ...(file ? [`  at: ${file}${line ? `:${line}` : ''}`] : []),
    ...(objects.length > 0 ? [`  objects: ${listSome(objects.map(describeRef))}`] : []),
    `  fix: ${fix}`,
    '',
  ];
}

function verdict({ status, findings }: Outcome): string {
  const counts = [...groupBy(findings, ({ level }) => level)]
    .map(([level, group]) => plural(group.length, level))
    .join(', ');
  return [{ clean: 'clean', findings: 'not clean', incomplete: 'could not tell' }[status], counts]
    .filter(Boolean)
    .join(': ');
}
