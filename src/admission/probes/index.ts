import { POD_SECURITY_PROBES, QUOTA_PROBES } from './built-in';
import { Probe } from './probe';
import { RuleId, ruleInMessage, RULES } from '../rules';

/** Our own rules, and the two controls of Kubernetes that we configure. */
export type ProbeRule = RuleId | 'pod-security' | 'quota';

export interface RuleProbe extends Probe {
  readonly rule: ProbeRule;
}

const forRule = (rule: ProbeRule, probes: readonly Probe[]): RuleProbe[] => probes.map((probe) => ({ ...probe, rule }));

/** What a tenant's admin might try. The cluster tests and `gpu-tenancy verify` run this one table. */
export const PROBES: readonly RuleProbe[] = [
  ...RULES.flatMap(({ id, probes }) => forRule(id, probes)),
  ...forRule('pod-security', POD_SECURITY_PROBES),
  ...forRule('quota', QUOTA_PROBES),
];

/** The rule behind a refusal or a warning from the API server. */
export function refusingRule(message: string): ProbeRule | undefined {
  return ruleInMessage(message) ?? (/violates? PodSecurity/.test(message) ? 'pod-security' : /exceeded quota/.test(message) ? 'quota' : undefined);
}
