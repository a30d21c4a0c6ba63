import fc from 'fast-check';
import { checked, distinct, ourRules, warningAgrees } from './agreement';
import { Enforcement } from '../../../src';
import { checksIn } from '../../../src/admission/rules';
import { patchesAsLists } from '../../../src/admission/templates/rewrite';
import { checkManifests, Team } from '../../../src/commands/check';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { Admission } from '../../../src/workloads/admit';
import { TENANT_ADMIN } from '../../../src/workloads/admit/requesters';
import { randomObjects, WORKLOAD_KINDS, workloadOf } from '../../cluster/fixtures/random-objects';
import { find, newCluster, synth, team, wholePool } from '../../support/declare';
import { estate, ESTATES } from '../../workloads/admit/estates';

const QUEUE = 'kueue.x-k8s.io/queue-name';

function verdictsOn(objects: any[]) {
  const admission = new Admission(synthesizedFrom('test', objects));
  return (workload: any) => {
    const { warnings, refusals, undecided } = admission.admit(workload, TENANT_ADMIN);
    return [...[...warnings, ...refusals].map(({ rule }) => rule), ...undecided];
  };
}

test.each(ESTATES.map((row, seed) => [...row, seed] as const))(
  'with %s, the warning names the rules that check does',
  (_, props, queueing, seed) => {
    const objects = synth(estate(props, queueing));
    const output = synthesizedFrom('test', objects);
    const warned = verdictsOn(objects);
    const pods = fc
      .sample(randomObjects(output.model), { seed, numRuns: Number(process.env.RUNS ?? 60) })
      .filter(({ kind, metadata }: any) => kind === 'Pod' && metadata.namespace !== 'default');
    const results = pods.map((pod: any, index) => {
      // In turn the queue is named on the template, on the workload instead, and on both.
      const { [QUEUE]: queue, ...others } = pod.metadata.labels;
      const template = index % 3 === 1 ? { ...pod, metadata: { ...pod.metadata, labels: others } } : pod;
      const workload = workloadOf(
        WORKLOAD_KINDS[index % 5],
        template,
        queue && index % 3 > 0 ? { [QUEUE]: queue } : {},
      );
      const [warning, check] = [distinct(warned(workload)), ourRules(checked(output, workload))];
      return { agrees: warningAgrees(warning, check, pod), warning, check, workload: JSON.stringify(workload) };
    });
    expect(results.filter(({ agrees }) => !agrees).slice(0, 3)).toEqual([]);
    expect(distinct(results.map(({ warning }) => (warning.length > 0 ? 'warned' : 'silent')))).toEqual([
      'silent',
      'warned',
    ]);
  },
);

test('a workload gets the same findings among many as alone, although some share a verdict', () => {
  const output = synthesizedFrom('test', synth(estate({ mutation: true }, true)));
  const workloads = fc
    .sample(randomObjects(output.model), { seed: 1, numRuns: 300 })
    .filter(({ kind, metadata }: any) => kind === 'Pod' && metadata.namespace === 'two-pools')
    .map((pod: any, index) =>
      workloadOf('Deployment', { ...pod, metadata: { ...pod.metadata, name: `app-${index}` } }),
    );
  const findingsOn = (objects: any[]) =>
    checkManifests(objects, new Team(output, 'two-pools'), ['over-quota', 'stuck-rollout']).findings;
  const alone = workloads.flatMap((workload) => findingsOn([workload]));
  expect(findingsOn([...workloads, ...workloads])).toEqual([...alone, ...alone]);
  expect(distinct(alone.map(({ id }) => id)).length).toBeGreaterThan(5);
});

test('every check that reads only the pod and its Namespace is carried over, and the policy can never refuse', () => {
  const objects = synth(estate({ mutation: true }, true));
  const { model } = synthesizedFrom('test', objects);
  const { spec } = find(objects, 'ValidatingAdmissionPolicy', 'gpu-tenancy-templates');
  const readQuota = ['inactive-tenant', 'quota-pending'];
  const checks = [...checksIn('pods', model), ...checksIn('baseline', model)].filter(
    ({ rule }) => !readQuota.includes(rule),
  );
  expect(spec.validations.map(({ message }: any) => message)).toEqual(
    checks.map(({ rule, message }) => `[${rule}] ${message}`),
  );
  expect([spec.failurePolicy, spec.paramKind]).toEqual(['Ignore', undefined]);
  expect(find(objects, 'ValidatingAdmissionPolicyBinding', 'gpu-tenancy-templates').spec.validationActions).toEqual([
    'Warn',
  ]);
});

const asking = (namespace: string, spec = {}) =>
  workloadOf('Deployment', {
    metadata: { name: 'web', namespace },
    spec: { containers: [{ name: 'main', image: 'any', resources: { limits: { 'nvidia.com/gpu': 1 } } }], ...spec },
  });

test('a staged tenant, whose pods are admitted, is not warned', () => {
  const cluster = newCluster();
  const pool = wholePool(cluster);
  pool.grant(team(cluster, 'staged', { adoption: { admission: Enforcement.WARN } }), { gpus: 1 });
  pool.grant(team(cluster, 'enforced'), { gpus: 1 });
  expect(['staged', 'enforced'].map((name) => verdictsOn(synth(cluster))(asking(name)))).toEqual([[], ['pin-pool']]);
});

test('a runtime class that may pin the pod silences only the rules on placement', () => {
  const cluster = newCluster({ allowedRuntimeClasses: ['object'] });
  wholePool(cluster).grant(team(cluster), { gpus: 1 });
  const warned = verdictsOn(synth(cluster));
  expect(warned(asking('team', { runtimeClassName: 'object', nodeName: 'any' }))).toEqual(['node-name']);
  expect(warned(asking('team', { runtimeClassName: 'nvidia' }))).toEqual(['pin-pool']);
});

test('a pod without its queue is told so once', () => {
  expect(
    verdictsOn(synth(estate({}, true)))(asking('isolated', { nodeSelector: { 'gpu-tenancy/pool': 'isolated' } })),
  ).toEqual(['queue']);
});

test.each([
  ['Job', true],
  ['Job', false],
  ['Deployment', true],
])("a %s in a group's queue gets the first pool that its selector leaves open", (kind, isForeign) => {
  const objects = synth(estate({}, true));
  const output = synthesizedFrom('test', objects);
  const pod = asking('grouped', { nodeSelector: { 'gpu-tenancy/pool': isForeign ? 'whole' : 'second' } }).spec.template;
  const workload = workloadOf(
    kind,
    { ...pod, metadata: { name: 'web', namespace: 'grouped' } },
    { [QUEUE]: 'grouped.any' },
  );
  const expected = isForeign ? ['foreign-pool'] : [];
  expect([verdictsOn(objects)(workload), ourRules(checked(output, workload))]).toEqual([expected, expected]);
});

test('text in a patch stays text', () => {
  expect(patchesAsLists("[JSONPatch{op: 'add', path: '/a}, value: ', value: {'b': {}}}]")).toBe(
    "[[dyn('add'), dyn('/a}, value: '), dyn({'b': {}})]]",
  );
});
