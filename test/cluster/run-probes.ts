import { ControlPlane, ref } from './harness';
import { casesIn, PROBES, refusingRule, RuleProbe } from '../../src/admission/probes';
import { ProbeCase, probeContext, ProbeRequest } from '../../src/admission/probes/probe';
import { readModel } from '../../src/releases/records';
import { memoizeText, uniqueBy } from '../../src/util/collections';
import { adminOf } from '../support/declare';

/** Gives a tenant's admins everything in their namespace, as a careless extra role would. */
export const EVERYTHING = {
  ...ref('ClusterRole', 'everything'),
  rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }],
};

const WARNING_RULES: unknown[] = PROBES.filter(({ onlyWarns }) => onlyWarns).map(({ rule }) => rule);

export interface Outcome {
  readonly probe: RuleProbe;
  readonly waived: boolean;
  /** 'admitted', the rule that refused the request, or the server's message when no rule did. */
  readonly allowed: string;
  readonly refused: string;
}

async function send(
  plane: ControlPlane,
  tenant: string,
  { who, verb, object, body, subresource }: ProbeRequest & { who: ProbeCase['as'] },
): Promise<string> {
  const as =
    who === 'platform'
      ? undefined
      : !who
        ? adminOf(tenant)
        : 'node' in who
          ? { user: `system:node:${who.node}`, groups: ['system:nodes'] }
          : who;
  const options = { as, subresource, dryRun: true };
  const result = await (verb === 'patch'
    ? plane.try.patch(object, body!, options)
    : verb === 'create'
      ? plane.try.create(object, { ...options, body: body ?? object })
      : plane.try.delete(object, options));
  // The server looks for a binding's pod only after admission.
  if (result.ok || (object.kind === 'Binding' && result.status === 404)) {
    const warning = result.warnings.map(refusingRule).find((rule) => WARNING_RULES.includes(rule));
    return warning ?? 'admitted';
  }
  return refusingRule(result.message) ?? result.message;
}

/** Runs every probe that applies to a tenant, as dry runs, after creating what they need. */
export async function runProbes(plane: ControlPlane, objects: any[], tenant: string): Promise<Outcome[]> {
  const model = readModel(objects)!;
  const context = probeContext(
    model,
    model.tenants.find(({ name }) => name === tenant)!,
  );
  const cases = casesIn(context);
  for (const object of uniqueBy(
    cases.flatMap(({ built }) => built.given ?? []),
    (given) => JSON.stringify(given),
  )) {
    const { ok, status, message } = await plane.try.create(object);
    // Quota is charged before the server notices that the object exists.
    if (!ok && status !== 409 && !(await plane.try.get(object)).ok) {
      throw new Error(message);
    }
  }
  // Many probes share their ordinary request.
  const answerTo = memoizeText((asked) => send(plane, tenant, JSON.parse(asked)));
  const outcomes = [];
  for (const { probe, built } of cases) {
    const [allowed, refused] = await Promise.all(
      [built.allowed, built.refused].map((request) => answerTo(JSON.stringify({ who: built.as, ...request }))),
    );
    outcomes.push({ probe, waived: probe.waived?.(context) ?? false, allowed, refused });
  }
  return outcomes;
}

/** The probes whose ordinary request was refused, or whose attempt did not end as it should. */
export function failures(outcomes: Outcome[]) {
  return outcomes
    .filter(
      ({ probe, waived, allowed, refused }) =>
        allowed !== 'admitted' || !(waived ? ['admitted'] : [probe.rule, ...(probe.overlaps ?? [])]).includes(refused),
    )
    .map(({ probe, waived, allowed, refused }) => ({
      id: probe.id,
      expected: waived ? 'admitted' : probe.rule,
      allowed,
      refused,
    }));
}
