import { RuleResult, STATUSES } from '../../readings/proof/results';
import { groupBy } from '../../util/collections';

/** Such as `2 fail, 5 pass`. */
export function statusCounts(items: ReadonlyArray<Pick<RuleResult, 'status'>>): string {
  const groups = groupBy(items, ({ status }) => status);
  return STATUSES.flatMap((status) => {
    const group = groups.get(status);
    return group ? `${group.length} ${status}` : [];
  }).join(', ');
}

/** A line for each tenant and rule, with how its probes ended. */
export function resultTable(results: readonly RuleResult[]): string[] {
  const width = Math.max(0, ...new Set(results.map(({ rule }) => rule.length)));
  return [...groupBy(results, ({ tenant }) => (tenant ? `tenant ${tenant}` : 'cluster'))].flatMap(
    ([heading, group]) => [
      heading,
      ...group.map(({ rule, status, probes }) => {
        return (
          `  ${(status === 'fail' ? 'FAIL' : status).padEnd(9)}  ${rule.padEnd(width)}  ` +
          `${status === 'not-tried' ? probes[0].detail : statusCounts(probes)}`
        );
      }),
      '',
    ],
  );
}
