// Every rule's probes, through the emitted CEL. A new rule is covered as soon as it is in RULES.
import { requesterOf, StandIn } from './stand-in';
import { casesIn, PROBES } from '../../src/admission/probes';
import { probeContext } from '../../src/admission/probes/probe';
import { RULES } from '../../src/admission/rules';
import { memoizeText } from '../../src/util/collections';
import { synth, team } from '../support/declare';
import { estate, ESTATES } from '../workloads/admit/estates';

const CLUSTERS = ESTATES.map(([name, props, queueing]) => {
  const cluster = estate(props, queueing);
  team(cluster, 'suspended', { suspended: true });
  team(cluster, 'trusted', { allowDelegation: true, allowLongLivedTokens: true });
  return { name, objects: synth(cluster) };
});

function outcomesOn(cluster: string, server: StandIn) {
  // Many probes share their ordinary request.
  const answerTo = memoizeText((asked) => {
    const { request, as, given = [] } = JSON.parse(asked);
    const { refusals, warnings } = server.given(...given).send(request, requesterOf(as));
    return { refusals: refusals.map(({ rule }) => rule), warnings: warnings.map(({ rule }) => rule) };
  });
  return server.model.tenants.flatMap((tenant) => {
    const context = probeContext(server.model, tenant);
    return casesIn(context).map(({ probe, built: { allowed, refused, as, given } }) => {
      const [ordinary, attempt] = [allowed, refused].map((request) => answerTo(JSON.stringify({ request, as, given })));
      const where = `${probe.id}, for ${tenant.name} with ${cluster}`;
      return { probe, where, isWaived: probe.waived?.(context) ?? false, ordinary, attempt };
    });
  });
}

const OUTCOMES = CLUSTERS.flatMap(({ name, objects }) => outcomesOn(name, new StandIn(objects)));

type Outcome = (typeof OUTCOMES)[number];
const answering = ({ probe, attempt }: Outcome) => (probe.onlyWarns ? attempt.warnings : attempt.refusals);

function isRight(outcome: Outcome) {
  const { probe, isWaived, attempt } = outcome;
  const isAnswered = [probe.rule, ...(probe.overlaps ?? [])].some((rule) => answering(outcome).includes(rule));
  const goesThrough = attempt.refusals.length === 0;
  return isWaived ? goesThrough : isAnswered && goesThrough === Boolean(probe.onlyWarns);
}

describe.each([...new Set(PROBES.map(({ rule }) => rule))])('%s', (rule) => {
  const outcomes = OUTCOMES.filter(({ probe }) => probe.rule === rule);

  test('each attempt is stopped unless it is waived, and the ordinary request beside it is admitted', () => {
    const wrong = outcomes.filter((outcome) => !isRight(outcome) || outcome.ordinary.refusals.length > 0);
    expect(wrong.map(({ where, ordinary, attempt }) => ({ where, ordinary, attempt }))).toEqual([]);
  });

  test('each of its probes has something to try in one of the estates', () => {
    const tried = new Set(outcomes.filter(({ isWaived }) => !isWaived).map(({ probe }) => probe.id));
    expect(PROBES.filter((probe) => probe.rule === rule && !tried.has(probe.id)).map(({ id }) => id)).toEqual([]);
  });
});

test('each rule answers some probe itself, and does not hide behind one that overlaps it', () => {
  const answered = new Set(OUTCOMES.flatMap(answering));
  // A cluster that is in sync offers nothing to try it on. requests.test.ts has one that is not.
  expect(RULES.map(({ id }) => id).filter((id) => !answered.has(id))).toEqual(['quota-pending']);
});

test("without our policies, only Kubernetes' own controls stop an attempt", () => {
  const [{ name, objects }] = CLUSTERS;
  const unguarded = new StandIn(objects, (all) => all.filter(({ kind }) => !kind.includes('AdmissionPolicy')));
  expect(new Set(outcomesOn(name, unguarded).flatMap(answering))).toEqual(new Set(['pod-security', 'quota']));
});
