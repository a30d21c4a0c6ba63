import { RuleResult, STATUSES } from '../../readings/proof/results';
import { groupBy } from '../../util/collections';

/** A line for each tenant and rule, with how its probes ended. */
export function resultTable(results: readonly RuleResult[]): string[] {
  const width = Math.max(0, ...new Set(results.map(({ rule }) => rule.length)));
  return [...groupBy(results, ({ tenant }) => (tenant ? `tenant ${tenant}` : 'cluster'))].flatMap(
    ([heading, group]) => [
      heading,
      ...group.map(({ rule, status, probes }) => {
        const counts = STATUSES.map((each) => [probes.filter((probe) => probe.status === each).length, each])
          .filter(([count]) => count)
          .map((pair) => pair.join(' '));
        return (
          `  ${(status === 'fail' ? 'FAIL' : status).padEnd(9)}  ${rule.padEnd(width)}  ` +
          `${status === 'not-tried' ? probes[0].detail : counts.join(', ')}`
        );
      }),
      '',
    ],
  );
}
