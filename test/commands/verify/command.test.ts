import { answerFrom, Call, fakeKubectl, Printed } from './fake-kubectl';
import { Enforcement, Isolation, Nodes } from '../../../src';
import { StandIn } from '../../admission/stand-in';
import { folderOf, gpuTenancy } from '../../cli/folders';
import { find, newCluster, synth, team, wholePool } from '../../support/declare';

afterEach(() => jest.restoreAllMocks());

function declare(props = {}) {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster, 'team', props), { gpus: 2 });
  wholePool(cluster, 'other');
  return synth(cluster);
}

const OBJECTS = declare();
const NODE = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'other-1' } };
const [POLICY, BINDING] = ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'];

const sound = () => new StandIn(OBJECTS).given(NODE);
const without = (kind: string, name: string) =>
  new StandIn(OBJECTS, (objects) => objects.filter((object) => object !== find(objects, kind, name)));
const changing = (kind: string, name: string, edit: (object: any) => unknown) =>
  new StandIn(OBJECTS, (objects) => {
    edit(find(objects, kind, name));
    return objects;
  });

/** `intercept` answers before the server does. */
async function verify(server: StandIn, flags: string[] = [], intercept?: (call: Call) => Printed | false) {
  const calls = fakeKubectl((call) => intercept?.(call) || answerFrom(server, call));
  const { code, stdout, stderr } = await gpuTenancy('verify', '--format', 'json', '--quiet', ...flags);
  const outcome = stdout ? JSON.parse(stdout) : { results: [] };
  const rulesThat = (wanted: string): string[] =>
    outcome.results.filter(({ status }: any) => status === wanted).map(({ rule }: any) => rule);
  return { code, stdout, stderr, calls, rulesThat, ...outcome };
}

test('a cluster that enforces its declaration is clean, and gets only reads and dry runs', async () => {
  const { code, status, rulesThat, calls } = await verify(sound());
  expect([code, status, rulesThat('fail'), rulesThat('unknown')]).toEqual([0, 'clean', [], []]);
  expect(rulesThat('pass')).toEqual(
    expect.arrayContaining(['foreign-pool', 'managed-object', 'namespace', 'node-labels', 'pod-security', 'quota']),
  );
  const writes = calls.filter(({ args }) => args[0] !== 'get');
  expect(writes.length).toBeGreaterThan(5);
  expect(writes.filter(({ args }) => !args.some((arg) => /^--dry-run=server$|\?dryRun=All$/.test(arg)))).toEqual([]);
});

test('a probe whose object is not there is not tried, and no pass', async () => {
  const { code, rulesThat } = await verify(new StandIn(OBJECTS));
  expect(code).toBe(0);
  expect(rulesThat('not-tried')).toContain('node-labels');
});

test.each([
  [POLICY, 'pods', 'device-env', 'policy gpu-tenancy-pods is missing'],
  [BINDING, 'services', 'node-port', 'binding gpu-tenancy-services is missing'],
  // No dry run reaches this one.
  [POLICY, 'pod-updates', 'device-annotation', 'policy gpu-tenancy-pod-updates is missing'],
])('without the %s %s, the rule %s fails', async (kind, policy, rule, detail) => {
  const { code, results, rulesThat } = await verify(without(kind, `gpu-tenancy-${policy}`));
  expect(code).toBe(1);
  expect(results.find((result: any) => result.rule === rule)).toMatchObject({
    status: 'fail',
    probes: expect.arrayContaining([expect.objectContaining({ status: 'fail', detail })]),
  });
  expect(rulesThat('pass')).toContain('managed-object');
});

const rewriting = (rule: string, expression: string) =>
  changing(POLICY, 'gpu-tenancy-pods', ({ spec }) => {
    spec.validations.find(({ message }: any) => message.startsWith(`[${rule}]`)).expression = expression;
  });

test('a policy that is there but loosened fails the one rule that it lost', async () => {
  const { code, findings } = await verify(rewriting('device-env', 'true'));
  expect(code).toBe(1);
  expect(findings).toEqual([
    expect.objectContaining({ id: 'device-env', message: expect.stringContaining('it was admitted') }),
  ]);
});

test('a policy that refuses everything is no pass', async () => {
  const { code, findings } = await verify(rewriting('device-env', 'false'));
  expect(code).toBe(1);
  expect(findings).toContainEqual(
    expect.objectContaining({ id: 'device-env', message: expect.stringContaining('ordinary request was refused too') }),
  );
});

test.each<[string, string, string, (object: any) => unknown, string[]]>([
  [
    'a binding that only warns',
    BINDING,
    'gpu-tenancy-services',
    ({ spec }) => (spec.validationActions = ['Warn']),
    ['external-ip', 'external-name', 'ingress-host', 'node-port'],
  ],
  [
    'a raised quota',
    'ResourceQuota',
    'team-quota',
    ({ spec }) => (spec.hard['requests.nvidia.com/gpu'] = '4'),
    ['quota'],
  ],
  [
    'a Namespace without Pod Security',
    'Namespace',
    'team',
    ({ metadata }) => delete metadata.labels['pod-security.kubernetes.io/enforce'],
    ['pod-security'],
  ],
])('%s fails its rules, and no others', async (_, kind, name, edit, rules) => {
  const { code, rulesThat } = await verify(changing(kind, name, edit));
  expect([code, rulesThat('fail')]).toEqual([1, rules]);
});

test('a tenant whose admission only warns is staged, and no pass', async () => {
  const { rulesThat } = await verify(new StandIn(declare({ adoption: { admission: Enforcement.WARN } })));
  expect(rulesThat('fail')).toEqual([]);
  expect(rulesThat('staged')).toContain('device-env');
});

test('a tenant whose quota is gone is found through --against', async () => {
  const server = without('ResourceQuota', 'team-quota');
  expect(await verify(server)).toMatchObject({ code: 2, stderr: expect.stringContaining('has no tenants') });
  const { code, rulesThat } = await verify(server, ['--against', folderOf(OBJECTS)]);
  expect(code).not.toBe(0);
  expect(rulesThat('fail')).toContain('quota');
});

const UNREACHABLE = { errors: ['Unable to connect to the server: dial tcp 127.0.0.1:6443: i/o timeout'] };

test('a server that cannot be reached gives no result, and exit code 2', async () => {
  const { code, stdout, stderr } = await verify(sound(), [], () => UNREACHABLE);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('cannot reach the cluster: Unable to connect to the server');
});

test('only what was read passes once the server stops answering', async () => {
  const { code, status, rulesThat } = await verify(sound(), [], ({ args }) => args[0] !== 'get' && UNREACHABLE);
  expect([code, status, rulesThat('pass'), rulesThat('fail')]).toEqual([
    2,
    'incomplete',
    ['stray-pods', 'stray-pods'],
    [],
  ]);
});

test('a caller who may not impersonate is told the permission, and no probe as its admins passes', async () => {
  const errors = [
    'Error from server (Forbidden): users "gpu-tenancy-verify" is forbidden: User "auditor" cannot impersonate resource "users" in API group "" at the cluster scope',
  ];
  const impersonates = ({ args }: Call) => args.some((arg) => arg.startsWith('--as='));
  const { code, gaps, rulesThat } = await verify(
    sound(),
    ['--tenant', 'team'],
    (call) => impersonates(call) && { errors },
  );
  expect([code, rulesThat('pass')]).toEqual([
    2,
    ['foreign-volume', 'namespace-deletion', 'node-grant', 'recount', 'stray-pods'],
  ]);
  expect(gaps).toEqual([expect.stringContaining('missing permission: impersonate users')]);
});

describe('pods that were admitted earlier', () => {
  const podIn = (namespace: string, spec: object) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'old', namespace },
    spec: { containers: [{ name: 'main', image: 'workload' }], ...spec },
  });
  const tolerating = (value: string) => ({ tolerations: [{ key: 'gpu-tenancy/pool', value }] });

  function estate(props = {}) {
    const cluster = newCluster();
    wholePool(cluster).grant(team(cluster, 'team', props), { gpus: 2 });
    wholePool(cluster, 'vault').grant(team(cluster, 'bank', { isolation: Isolation.NODE }), { gpus: 2 });
    wholePool(cluster, 'scaled', { nodes: Nodes.provisioned(1) });
    wholePool(cluster, 'open', { tainted: false });
    return new StandIn(cluster);
  }

  async function subjectsWith(status: string, server: StandIn, flags?: string[]) {
    const { results } = await verify(server, flags);
    const judged = results.filter((result: any) => result.rule === 'stray-pods' && result.status === status);
    return judged.map(({ tenant = 'the cluster' }: any) => tenant);
  }

  const gpu = { containers: [{ name: 'main', image: 'workload', resources: { limits: { 'nvidia.com/gpu': 1 } } }] };

  test.each<[string, string, object, string[]]>([
    ['on its own pool', 'team', { nodeName: 'pool-1' }, []],
    ['on a pool without a taint', 'team', { nodeName: 'open-1' }, []],
    ["on a NODE tenant's pool", 'team', { nodeName: 'vault-1' }, ['bank', 'team']],
    ['outside the pools', 'bank', { nodeName: 'general' }, ['bank']],
    ['waiting for named nodes, which admission denies it', 'team', tolerating('vault'), []],
    ['waiting for nodes without names', 'team', tolerating('scaled'), ['team']],
    ['without a GPU on a pool', 'tools', { nodeName: 'pool-1' }, []],
    ['with a GPU on a pool', 'tools', { nodeName: 'pool-1', ...gpu }, ['the cluster']],
    ["without a GPU on a NODE tenant's pool", 'tools', { nodeName: 'vault-1' }, ['bank']],
    ["on a NODE tenant's pool", 'kube-system', { nodeName: 'vault-1' }, []],
  ])('a pod %s, in namespace %s', async (_, namespace, spec, failing) => {
    expect(await subjectsWith('fail', estate().given(podIn(namespace, spec)))).toEqual(failing);
  });

  test("a tenant's adoption excuses its own pod, but not the promise to its neighbour", async () => {
    const server = estate({ adoption: { admission: Enforcement.WARN } }).given(podIn('team', { nodeName: 'vault-1' }));
    expect(await subjectsWith('staged', server)).toEqual(['team']);
    expect(await subjectsWith('fail', server, ['--tenant', 'bank'])).toEqual(['bank']);
  });

  test('pods that cannot be listed are no pass', async () => {
    const errors = ['Error from server (Forbidden): pods is forbidden: User "auditor" cannot list resource "pods"'];
    const listsPods = ({ args }: Call) => args.some((arg) => arg.includes('/pods?limit='));
    const { code, rulesThat } = await verify(sound(), [], (call) => listsPods(call) && { errors });
    expect([code, rulesThat('unknown')]).toEqual([2, ['stray-pods', 'stray-pods']]);
  });
});
