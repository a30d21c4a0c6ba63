// What the tests that hold `check` and the warning to one verdict share.
import { checkManifests, Team } from '../../../src/commands/check';
import { Synthesized } from '../../../src/releases/synthesized';

/** Pod Security warns by itself, and the policy leaves quota and nodes to `check`. */
const NOT_WARNED_OF = [
  'pod-security',
  'over-quota',
  'fits-no-node',
  'stuck-rollout',
  'invalid-request',
  'queue-uncovered',
];

export const distinct = (rules: Array<string | undefined>) => [...new Set(rules)].sort();

/** The ids of what `check` finds, and then of what it could not tell. */
export function checked(output: Synthesized, workload: any): string[] {
  const { findings, gaps } = checkManifests([workload], new Team(output, workload.metadata.namespace), [
    'selector-unmatched',
  ]);
  return [...findings.map(({ id }) => id), ...gaps];
}

export const ourRules = (ids: string[]) => distinct(ids.filter((id) => !NOT_WARNED_OF.includes(id)));

/** A policy cannot read a RuntimeClass, so where one may carry a node selector the warning may name fewer rules. */
export function warningAgrees(warning: string[], check: string[], { spec: { runtimeClassName = '' } }: any): boolean {
  const isUnread =
    ['kata', 'gvisor'].includes(runtimeClassName) ||
    (runtimeClassName.startsWith('gpu-tenancy-pool-') && warning.includes('runtime-class'));
  return isUnread ? warning.every((rule) => check.includes(rule)) : String(warning) === String(check);
}
