import { POD_SECURITY_PROBES, QUOTA_PROBES } from './built-in';
import { Probe, ProbeCase, ProbeContext } from './probe';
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

/**
 * What can be tried in one namespace. Where the tenant is suspended, the ordinary requests of the other rules are
 * refused too.
 */
export function casesIn(context: ProbeContext): Array<{ probe: RuleProbe; built: ProbeCase }> {
  const probes = PROBES.filter(({ rule }) => !context.tenant.suspended || rule === 'inactive-tenant');
  return probes.flatMap((probe) => [probe.build(context) ?? []].flat().map((built) => ({ probe, built })));
}

/** The rule behind a refusal or a warning from the API server. */
export function refusingRule(message: string): ProbeRule | undefined {
  return (
    ruleInMessage(message) ??
    (/violates? PodSecurity/.test(message) ? 'pod-security' : /exceeded quota/.test(message) ? 'quota' : undefined)
  );
}
