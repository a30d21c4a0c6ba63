// The checks on a new pod, turned into checks on a workload's pod template. No rule is written a second time.
import {
  futurePodVariables,
  MAY_BE_PINNED_BY_CLASS,
  MAY_BE_PINNED_BY_FLAVOR,
  onFuturePod,
  variablesOnFuturePod,
} from './future-pod';
import { Variables, variablesRead, withoutLiterals } from './rewrite';
import { LABELS } from '../../model/names';
import { hasExternalQueues } from '../../model/queues';
import { ClusterModel } from '../../model/types';
import { labelOf } from '../cel';
import { Match, POLICIES } from '../policies';
import { checksIn, RuleCheck } from '../rules';

export const WORKLOADS: readonly Match[] = [
  { group: 'apps', resources: ['daemonsets', 'deployments', 'statefulsets'], operations: ['CREATE', 'UPDATE'] },
  { group: 'batch', resources: ['cronjobs', 'jobs'], operations: ['CREATE', 'UPDATE'] },
];

export interface TemplateChecks {
  /** In order. */
  readonly variables: Variables;
  readonly checks: readonly RuleCheck[];
}

/** `waiver` gives the CEL under which a check says nothing, from the names of the variables that it reads. */
function carriedOver(
  policy: 'pods' | 'baseline',
  model: ClusterModel,
  waiver: (read: Set<string>) => string | undefined,
): TemplateChecks {
  const checks = checksIn(policy, model);
  const variables: Variables = Object.assign(
    {},
    POLICIES[policy].variables?.(model),
    ...checks.map((check) => check.variables),
  );
  const rewritten = (expression: string): string => onFuturePod(expression, policy, 'final');
  const verdicts: Record<string, string> = {};
  const carried: RuleCheck[] = [];
  for (const check of checks) {
    const read = variablesRead([check.holds], variables);
    const code = [check.holds, ...[...read].map((name) => variables[name])].map(rewritten).map(withoutLiterals);
    // This request is not the controller's, and with a param the policy could refuse.
    if (code.some((text) => /\b(authorizer|params|userInfo)\b/.test(text))) {
      continue;
    }
    const nameOf = (index: number): string => `${policy}Holds${index}`;
    verdicts[nameOf(carried.length)] =
      `dyn(${[waiver(read), `(${rewritten(check.holds)})`].filter(Boolean).join(' || ')}) == true`;
    // The server warns of every check that fails, but a rule's later checks on a pod take the earlier ones for granted.
    const earlier = carried.flatMap(({ rule }, index) =>
      policy === 'pods' && rule === check.rule ? [`!variables.${nameOf(index)}`] : [],
    );
    const holds = [`variables.${nameOf(carried.length)}`, ...earlier].join(' || ');
    carried.push({ ...check, holds, exempts: undefined, detail: check.detail && rewritten(check.detail) });
  }
  return { variables: { ...variablesOnFuturePod(variables, policy, 'final'), ...verdicts }, checks: carried };
}

export function templateChecks(model: ClusterModel): TemplateChecks {
  const mayBePinned = hasExternalQueues(model)
    ? `(${MAY_BE_PINNED_BY_CLASS} || (${MAY_BE_PINNED_BY_FLAVOR}))`
    : MAY_BE_PINNED_BY_CLASS;
  const pods = carriedOver('pods', model, (read) =>
    read.has('pinned') ? `(${mayBePinned} && size(variables.pods_pinned) == 0)` : undefined,
  );
  // Elsewhere Pod Security warns by itself.
  const baseline = carriedOver('baseline', model, () => 'variables.outsideBaseline');
  const checks = [...pods.checks, ...baseline.checks];
  const variables: Variables = {
    ...futurePodVariables(model),
    outsideBaseline: `${labelOf('namespaceObject', LABELS.baseline)} != 'deny'`,
    ...pods.variables,
    ...baseline.variables,
  };
  const read = variablesRead(
    checks.flatMap(({ holds, detail = '' }) => [holds, detail]),
    variables,
  );
  return { checks, variables: Object.fromEntries(Object.entries(variables).filter(([name]) => read.has(name))) };
}
