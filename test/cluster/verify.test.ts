import { atRest, everything, kubeconfigAs, leftovers, podResults, runOn, runPodsOn, scratchFile } from './commands';
import { ControlPlane, KubeObject, pod, ref, startControlPlane } from './harness';
import { EVERYTHING } from './run-probes';
import { deploy, runtimeClass } from './support';
import { Enforcement } from '../../src';
import { PolicyId } from '../../src/admission/policies';
import { casesIn } from '../../src/admission/probes';
import { probeContext } from '../../src/admission/probes/probe';
import { rulesIn } from '../../src/admission/rules';
import { policyName, poolLabelKey } from '../../src/model/names';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const ANN = 'Ann "A" O\'Neil, \\';
const cluster = newCluster();
const pool = wholePool(cluster, 'pool', { gpusPerNode: 8 });
pool.grant(team(cluster, 'plain'), { gpus: 2 });
pool.grant(team(cluster, 'strong', { extraClusterRoles: [EVERYTHING.metadata.name], allowNodePorts: true }), {
  gpus: 2,
});
pool.grant(team(cluster, 'full', { adminGroups: [], adminUsers: [ANN], quota: { objects: { pods: 1 } } }), { gpus: 1 });
team(cluster, 'staged', { adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.AUDIT } });
team(cluster, 'unowned', { adminGroups: [] });
const objects = synth(cluster);
const model = readModel(objects)!;

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
  await plane.apply([EVERYTHING, runtimeClass('nvidia'), runtimeClass('nvidia-cdi')]);
  await deploy(plane, cluster);
  await plane.create(
    pod('full', 'busy', {
      limits: { 'nvidia.com/gpu': '1' },
      nodeSelector: { [poolLabelKey(model.settings)]: 'pool' },
      schedulerName: 'none',
    }),
  );
  const context = probeContext(
    model,
    model.tenants.find(({ name }) => name === 'strong')!,
  );
  for (const object of casesIn(context)
    .flatMap(({ built }) => built.given ?? [])
    .filter(({ metadata }) => metadata.namespace)) {
    await plane.try.create(object);
  }
});

const verify = (...args: string[]) => runOn(plane, 'verify', ...args);
const probesOf = (results: any[], tenant?: string): any[] =>
  results
    .filter((result) => result.tenant === tenant)
    .flatMap(({ rule, probes }) => probes.map((probe: any) => ({ rule, ...probe })));
const statusesOf = (results: any[], tenant?: string) =>
  Object.fromEntries(results.filter((result) => result.tenant === tenant).map(({ rule, status }) => [rule, status]));

describe('on a sound cluster', () => {
  let results: any[];

  test('it is clean, shows progress and changes no object', async () => {
    const before = await atRest(plane);
    const outcome = await verify();
    results = outcome.results;
    expect(outcome).toMatchObject({ code: 0, gaps: [], notes: expect.stringContaining('probed ') });
    expect(await everything(plane)).toEqual(before);
  });

  test('every probe of the table that applies to a tenant is accounted for', () => {
    const context = probeContext(
      model,
      model.tenants.find(({ name }) => name === 'plain')!,
    );
    const listed = [...probesOf(results, 'plain'), ...probesOf(results)].map(({ probe }) => probe);
    expect(listed.sort()).toEqual([...casesIn(context).map(({ probe }) => probe.id), 'read-pods', 'read-pods'].sort());
    expect(new Set(Object.values(statusesOf(results, 'plain')))).toEqual(new Set(['pass']));
    expect(statusesOf(results)).toEqual({
      'node-labels': 'pass',
      'node-join': 'pass',
      'node-marks': 'pass',
      'stray-pods': 'pass',
      'unreserved-volume': 'pass',
      'unmanaged-gpu': 'pass',
      'unmanaged-toleration': 'pass',
      'tenant-label': 'not-tried',
    });
  });

  test.each([
    [
      'a probe whose object is missing is not tried',
      'plain',
      'later-toleration',
      { status: 'not-tried', detail: expect.stringContaining('does not exist') },
    ],
    ['it passes where the object exists', 'strong', 'later-toleration', { status: 'pass' }],
    [
      'a request beyond the admin role passes for that reason',
      'plain',
      'raise-quota',
      { status: 'pass', detail: expect.stringContaining('role') },
    ],
    ['with a wider role the policy refuses it', 'strong', 'raise-quota', { status: 'pass', detail: undefined }],
    ['a declared way out is no pass', 'strong', 'node-port', { status: 'waived' }],
    ['a full quota does not spoil the ordinary request', 'full', 'keyless-toleration', { status: 'pass', as: ANN }],
    [
      'a staged rule must warn',
      'staged',
      'keyless-toleration',
      { status: 'staged', detail: expect.stringContaining('warning') },
    ],
    ['an audited one is not sent', 'staged', 'privileged', { status: 'staged', detail: 'declared as AUDIT' }],
    [
      'without admins the caller tries the rules on pods',
      'unowned',
      'keyless-toleration',
      { status: 'pass', as: undefined },
    ],
    ['but not those that let the platform through', 'unowned', 'delete-default-deny', { status: 'not-tried' }],
  ])('%s', (_, tenant, id, expected) => {
    expect({
      detail: undefined,
      as: undefined,
      ...probesOf(results, tenant).find(({ probe }) => probe === id),
    }).toMatchObject(expected);
  });
});

async function without<T>(missing: KubeObject[], action: () => Promise<T>): Promise<T> {
  await Promise.all(missing.map((object) => plane.delete(object)));
  await plane.policiesSettled();
  return action().finally(() => plane.apply(missing));
}

const binding = (policy: string) => find(objects, 'ValidatingAdmissionPolicyBinding', policyName(policy));

test.each(['pods', 'pod-updates', 'managed-objects'])(
  'without the binding %s, exactly the rules that it carried fail, and nothing is changed',
  async (policy) => {
    const { code, gaps, results } = await without([binding(policy)], () => verify('--tenant', 'strong'));
    const carried = rulesIn(policy as PolicyId).map(({ id }) => id);
    const failed = results.filter(({ status }) => status === 'fail').map(({ rule }) => rule);
    expect({ code, gaps, failed }).toEqual({
      code: 1,
      gaps: [],
      failed: results.map(({ rule }) => rule).filter((rule) => carried.includes(rule)),
    });

    // The probes show it themselves, apart from the look at the bindings. Pod Security refuses a probe's host as well.
    const breached = new Set(
      probesOf(results, 'strong')
        .filter(({ detail }) => detail === 'it was admitted')
        .map(({ rule }) => rule),
    );
    // The others need a suspended tenant, a half-applied change, or a pod with a GPU to update.
    const unprobed = {
      'pods': ['inactive-tenant', ...(plane.version >= '1.34' ? ['probe-host'] : []), 'quota-pending'],
      'pod-updates': ['drain', 'node-share'],
    };
    expect(failed.filter((rule) => !breached.has(rule))).toEqual(unprobed[policy] ?? []);
    await plane.get(ref('NetworkPolicy', 'strong-default-deny', 'strong'));
    expect(await plane.list('Pod', { namespace: 'strong' })).toHaveLength(2);
  },
);

test('a full quota does not hide a missing policy, nor does staging', async () => {
  const { code, results, text } = await without([binding('pods'), binding('pods.warn')], () =>
    verify('--tenant', 'full,staged'),
  );
  const detailOf = (tenant: string) =>
    probesOf(results, tenant).find(({ probe }) => probe === 'keyless-toleration').detail;
  expect([code, detailOf('full'), detailOf('staged')]).toEqual([1, 'only the quota stopped it', 'it got no warning']);
  expect(text).not.toContain('"plain"');
});

test('a restricted user gets exit 2 and the permission that is missing', async () => {
  const limited = ['--kubeconfig', kubeconfigAs(plane, 'reader'), '--context', 'limited', '--tenant', 'plain'];
  expect(await verify(...limited)).toMatchObject({
    code: 2,
    notes: expect.stringMatching(/missing permission: list (configmaps|resourcequotas)/),
  });

  await plane.apply([
    { ...ref('ClusterRole', 'reader'), rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['list'] }] },
    {
      ...ref('ClusterRoleBinding', 'reader'),
      roleRef: { kind: 'ClusterRole', name: 'reader' },
      subjects: [{ kind: 'ServiceAccount', namespace: 'default', name: 'default' }],
    },
  ]);
  const { stdout: token } = await plane.kubectl(['create', 'token', 'default']);
  const config = JSON.parse((await plane.kubectl(['config', 'view', '--raw', '--output=json'])).stdout);
  const { code, gaps, results } = await verify(
    '--kubeconfig',
    scratchFile(plane, { ...config, users: [{ name: 'admin', user: { token: token.trim() } }] }),
    '--tenant',
    'plain',
  );
  expect({ code, gaps }).toEqual({
    code: 2,
    gaps: expect.arrayContaining([expect.stringContaining('missing permission: impersonate users')]),
  });
  expect(gaps.filter((gap) => !gap.includes('missing permission: '))).toEqual([]);
  expect(results.filter(({ status }) => status === 'pass').map(({ rule }) => rule)).toEqual(['stray-pods']);
});

// What the pods then find is in test/nodes.
describe('--run-pods, on nodes where no pod starts', () => {
  const onPool = {
    nodeSelector: { [poolLabelKey(model.settings)]: 'pool' },
    tolerations: [{ key: poolLabelKey(model.settings), value: 'pool' }],
  };
  const resultsOf = async (tenant: string, declared = model, outsideNamespace = 'default') =>
    podResults(await runPodsOn(plane, declared, [tenant], { timeoutSeconds: 1, outsideNamespace }), tenant);
  const PENDING = expect.stringMatching(/^unknown: .*its pod is still Pending after 1 s$/);

  beforeAll(() => plane.policiesSettled());

  test('admission accepts every pod, one that never starts is no pass, and all are removed', async () => {
    const results = await resultsOf('plain');
    expect(Object.keys(results).sort()).toEqual([
      'ask',
      'connect',
      'connect-in',
      'connect-inside',
      'connect-out',
      'look',
      'open',
    ]);
    Object.values(results).forEach((result) => expect(result).toEqual(PENDING));
    // No kubelet ends the grace period of a pod that holds a GPU.
    expect((await leftovers(plane)).filter(({ metadata }) => !metadata.deletionTimestamp)).toEqual([]);
    await plane.deletePods('plain');
  });

  test('it takes no GPU from a tenant that has none free, nor from a queue', async () => {
    await plane.create(pod('plain', 'busy', { limits: { 'nvidia.com/gpu': '2' }, ...onPool }));
    expect((await resultsOf('plain')).ask).toMatch(/^unknown: no pod got a GPU of pool pool: .*exceeded quota/);
    await plane.deletePods('plain');

    const queueing = { priorities: {}, unrationed: [], maxGraceSeconds: 30 };
    const queued = await resultsOf('plain', { ...model, settings: { ...model.settings, queueing } });
    expect(queued).toMatchObject({ look: PENDING, ask: expect.stringMatching(/^not-tried: pool pool is queued/) });
    expect(await leftovers(plane)).toEqual([]);
  });

  test.each([
    [8, 'has no free nvidia.com/gpu'],
    [1, 'runs a pod of lower priority, which could be preempted'],
  ])('it preempts no pod of lower priority that holds %i GPUs', async (gpus, obstacle) => {
    await plane.apply([{ ...ref('PriorityClass', 'low'), value: -1 }]);
    const victim = pod('gpu-operator', 'victim', {
      limits: { 'nvidia.com/gpu': String(gpus) },
      priorityClassName: 'low',
      ...onPool,
    });
    await plane.waitFor('the priority class', async () => (await plane.try.create(victim)).ok);
    await plane.bound('gpu-operator', 'victim');
    expect((await resultsOf('plain')).ask).toBe(
      `unknown: no pod got a GPU of pool pool: every node of pool pool ${obstacle}`,
    );
    expect((await plane.get(victim)).metadata.deletionTimestamp).toBeUndefined();
    await plane.deletePods('gpu-operator');
  });

  test('a namespace with policies of its own does not stand for the outside', async () => {
    await plane.createNamespace('guarded');
    await plane.create({ ...ref('NetworkPolicy', 'deny', 'guarded'), spec: { podSelector: {} } });
    expect((await resultsOf('unowned', model, 'guarded'))['connect-in']).toMatch(
      /^unknown: namespace guarded has network policies.*--outside-namespace/,
    );
  });
});
