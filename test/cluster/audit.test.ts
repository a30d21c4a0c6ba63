import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { atRest, everything, kubeconfigAs, objectsOf, runOn, scratchFile } from './commands';
import { addNode, ControlPlane, pod, ref, startControlPlane, VERSIONS } from './harness';
import { deploy } from './support';
import { Enforcement, Nodes } from '../../src';
import { run } from '../../src/cli/run';
import { AUDIT_FINDINGS, auditLive } from '../../src/commands/audit';
import { Kubectl } from '../../src/kube/live/kubectl';
import { render } from '../../src/outcome';
import {
  clusterPolicy,
  clusterQueue,
  daemonSet,
  GPU,
  quota,
  WILD_FINDINGS,
  wildCluster,
  withMeta,
} from '../commands/audit/fixtures';
import { newCluster, synth, team, wholePool } from '../support/declare';

const FIRST_APPLY_FINDINGS = {
  'not-applied': undefined,
  'foreign-pod': 'Pod legacy/train',
  'would-refuse': 'Pod team/pinned-by-name',
  'would-strand': 'DaemonSet legacy/logs',
};

const DRIFT_FINDINGS = {
  'staged': 'Namespace newcomer',
  'policy-missing': 'ValidatingAdmissionPolicyBinding gpu-tenancy-services',
  'policy-not-enforcing': 'ValidatingAdmissionPolicyBinding gpu-tenancy-pods',
  'object-missing': 'NetworkPolicy team/team-allow',
  'object-changed': 'ResourceQuota team/team-quota',
  'object-left-over': 'ResourceQuota team/team.old',
  'object-foreign': 'ClusterRoleBinding team-everywhere',
  'node-missing': 'Node gone',
  'node-undeclared': 'Node stranger',
  'node-label-missing': 'Node unlabelled',
  'node-taint-missing': 'Node untainted',
  'wrong-gpu-model': 'Node other-card',
  'wrong-gpu-count': 'Node short',
  'resources-differ': 'Node short',
};

// import-round-trips.ts provokes these, and follows them.
const NEXT_STEPS = ['ready-to-enforce', 'check-before-enforcing', 'not-ready-to-enforce'];

const isNewest = VERSIONS[VERSIONS.length - 1] >= '1.34';
let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ mutation: isNewest });
});

function expectEachOnce(findings: any[], expected: Record<string, string | undefined>) {
  expect(findings.map(({ id }) => id)).toEqual(Object.keys(expected));
  for (const finding of findings) {
    expect(objectsOf(finding)).toEqual(expect.arrayContaining([expected[finding.id] ?? []].flat()));
  }
}

test('this file and changes.test.ts provoke every finding', () => {
  const afterChanges = [
    'exception-outlived',
    'tenant-left-over',
    'agent-misses-pools',
    'drain-blocked',
    'pod-uncounted',
    // In loans.test.ts.
    'loan-outlasted',
    // In access.test.ts.
    'name-reused',
    // In volumes.test.ts.
    'volume-unreserved',
    // In batch-platform.test.ts.
    'queue-outside-grant',
    'kueue-config',
    // In usage.test.ts.
    'node-not-ready',
    'guarantee-unkept',
  ];
  expect(
    [
      ...Object.keys({ ...WILD_FINDINGS, ...FIRST_APPLY_FINDINGS, ...DRIFT_FINDINGS }),
      ...NEXT_STEPS,
      ...afterChanges,
    ].sort(),
  ).toEqual(Object.keys(AUDIT_FINDINGS).sort());
});

test('a cluster without GPUs or the operator is clean, and needs no permission on the kinds that it does not serve', async () => {
  const rules = [
    {
      apiGroups: ['', 'apps', 'networking.k8s.io'],
      resources: ['nodes', 'namespaces', 'pods', 'resourcequotas', 'configmaps', 'daemonsets', 'networkpolicies'],
      verbs: ['list'],
    },
  ];
  await grant('least', rules);
  expect(
    await runOn(plane, 'audit', '--kubeconfig', kubeconfigAs(plane, 'least'), '--context', 'limited'),
  ).toMatchObject({ code: 0, findings: [], gaps: [] });
});

async function grant(user: string, rules: object[]) {
  const subjects = [{ kind: 'User', name: user }];
  await plane.apply([
    { ...ref('ClusterRole', user), rules },
    { ...ref('ClusterRoleBinding', user), roleRef: { kind: 'ClusterRole', name: user }, subjects },
  ]);
  await plane.waitFor('the role to act', async () => (await plane.try.list('Node', { as: { user } })).ok);
}

describe('on a cluster that never used the library', () => {
  let findings: any[];
  beforeAll(async () => {
    for (const object of wildCluster().filter(({ kind }) => kind !== 'Pod')) {
      await (object.kind === 'Namespace'
        ? plane.createNamespace(object.metadata.name, object.metadata.labels)
        : plane.create(object));
    }
    await plane.policiesSettled();
    for (const object of wildCluster().filter(({ kind }) => kind === 'Pod')) {
      await plane.create(object);
    }
  });

  test('each finding is found once, with progress shown and no object changed', async () => {
    const before = await atRest(plane);
    const outcome = await runOn(plane, 'audit');
    findings = outcome.findings;
    expectEachOnce(findings, WILD_FINDINGS);
    expect(outcome).toMatchObject({ code: 1, gaps: [], notes: expect.stringMatching(/^read \d+ /) });
    expect(await everything(plane)).toEqual(before);
  });

  test('small pages give the same findings, from lists alone and none of Secrets', async () => {
    const kubectl = await Kubectl.connect(
      { kubeconfig: plane.kubeconfig, kubectl: join(plane.binaries, 'kubectl') },
      () => {},
    );
    const send = jest.spyOn(kubectl, 'send');
    const paged = await auditLive(kubectl, { pageSize: 5, progress: () => {} });
    expect(JSON.parse(render(paged, 'json')).findings).toEqual(findings);
    const requests = send.mock.calls.map(([{ method, path }]) => `${method} ${path}`);
    expect(requests.filter((request) => request.startsWith('GET /api/v1/pods?limit=5'))).toHaveLength(4);
    expect(requests.filter((request) => !request.startsWith('GET ') || /secrets/.test(request))).toEqual([]);
  });

  test('the dump that the docs describe gives the same findings', async () => {
    const [, kinds] = /kubectl get (\S+) -A/.exec(readFileSync(join(__dirname, '../../docs/audit.md'), 'utf8'))!;
    const { stdout } = await plane.kubectl([
      'get',
      `${kinds},clusterpolicies.nvidia.com,clusterqueues.kueue.x-k8s.io`,
      '-A',
      '-o',
      'yaml',
    ]);
    let printed = '';
    expect(
      await run(['audit', scratchFile(plane, stdout), '--format=json', '--none=DaemonSet,ResourceSlice'], {
        print: (text) => (printed += text),
        note: () => {},
      }),
    ).toBe(1);
    expect(JSON.parse(printed)).toMatchObject({ findings, gaps: [] });
  });

  test('a restricted user gets exit 2, each missing permission and what could still be found', async () => {
    await grant('viewer', [
      {
        apiGroups: ['', 'apps', 'networking.k8s.io'],
        resources: ['nodes', 'namespaces', 'resourcequotas', 'configmaps', 'daemonsets', 'networkpolicies'],
        verbs: ['list'],
      },
    ]);
    const outcome = await runOn(plane, 'audit', '--kubeconfig', kubeconfigAs(plane, 'viewer'), '--context', 'limited');
    expect(outcome.code).toBe(2);
    expect(outcome.gaps.map((gap) => /missing permission: list \S+/.exec(gap)?.[0]).sort()).toEqual(
      [
        'clusterpolicies.nvidia.com',
        'clusterqueues.kueue.x-k8s.io',
        'pods',
        'resourceclaims.resource.k8s.io',
        'resourceslices.resource.k8s.io',
      ].map((resource) => `missing permission: list ${resource}`),
    );
    expect(outcome.findings.map(({ id }) => id)).toContain('gpu-is-share');
  });

  afterAll(async () => {
    await plane.delete(clusterPolicy());
    await plane.delete(clusterQueue('all', 0));
    await plane.reset();
  });
});

test.each(['audit', 'verify'] as const)(
  '%s exits with 2 when the server hangs up, the context is unknown or kubectl is missing',
  async (command) => {
    const server = createServer((socket) => socket.end('no TLS here')).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const config = readFileSync(plane.kubeconfig, 'utf8').replace(
      /127\.0\.0\.1:\d+/,
      `127.0.0.1:${(server.address() as AddressInfo).port}`,
    );
    const refused = (notes: RegExp) => ({ code: 2, text: '', notes: expect.stringMatching(notes) });
    expect(
      await runOn(plane, command, '--kubeconfig', scratchFile(plane, config)).finally(() => server.close()),
    ).toMatchObject(refused(/cannot reach the cluster/));
    expect(await runOn(plane, command, '--context', 'nowhere')).toMatchObject(
      refused(/cannot reach the cluster: .*nowhere/),
    );
    expect(await runOn(plane, command, '--kubectl', join(plane.binaries, 'absent'))).toMatchObject(
      refused(/not found; install kubectl/),
    );
  },
);

describe('against a declaration', () => {
  const cluster = newCluster();
  const names = ['sound', 'gone', 'unlabelled', 'untainted', 'other-card', 'short'];
  wholePool(cluster, 'pool', { nodes: Nodes.named(names) }).grant(team(cluster), { gpus: 4 });
  team(cluster, 'newcomer', { adoption: { admission: Enforcement.WARN, network: false } });
  const objects = synth(cluster);
  const audit = () => runOn(plane, 'audit', '--ignore', NEXT_STEPS.join(), '--against', scratchFile(plane, objects));

  test('before a first apply, it names what would be refused or stranded, and the server then agrees', async () => {
    for (const name of [...names, 'spare']) {
      await addNode(plane, { name, gpus: 4 });
    }
    await plane.createNamespace('team');
    await plane.createNamespace('legacy');
    const onPool = {
      matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['sound', 'spare'] }],
    };
    const preference = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['sound'] }] };
    const nodeAffinity = {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [onPool] },
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference }],
    };
    const [byName, scheduled] = [
      pod('team', 'pinned-by-name', { nodeName: 'untainted' }),
      pod('team', 'scheduled', { nodeSelector: { 'kubernetes.io/hostname': 'untainted' } }),
    ];
    for (const object of [
      byName,
      scheduled,
      pod('legacy', 'train', { affinity: { nodeAffinity } }),
      daemonSet('legacy', 'logs'),
    ]) {
      await plane.create(object);
    }
    await plane.bound('team', 'scheduled');
    expect(await plane.bound('legacy', 'train')).toBe('sound');
    await plane.create(daemonSet('legacy', 'tolerant', { tolerations: [{ operator: 'Exists' }] }));

    const { code, findings } = await audit();
    const strands = findings.filter(({ id }) => id === 'would-strand');
    expect(strands.map(({ message }) => message)).toEqual([
      expect.stringContaining('DaemonSet legacy/logs'),
      expect.stringContaining('Pod team/scheduled'),
    ]);
    expectEachOnce(
      findings.filter((finding) => finding !== strands[1]),
      FIRST_APPLY_FINDINGS,
    );
    expect(code).toBe(1);

    await Promise.all(['team', 'legacy'].map((name) => plane.deletePods(name)));
    await deploy(plane, cluster);
    expect((await plane.try.create(byName)).message).toContain('[node-name]');
    await plane.create(scheduled);
    expect(await plane.scheduled('team', 'scheduled')).toBeUndefined();
    await plane.delete(scheduled);
  });

  test('once applied it is clean, and then each kind of drift is found once', async () => {
    expect(await audit()).toMatchObject({ code: 0, findings: [{ id: 'staged', level: 'note' }] });

    const relabel = (name: string, labels: object) => plane.patch(ref('Node', name), { metadata: { labels } });
    const sound = await plane.get(ref('Node', 'sound'));
    await plane.delete(ref('ValidatingAdmissionPolicyBinding', 'gpu-tenancy-services'));
    await plane.patch(ref('ValidatingAdmissionPolicyBinding', 'gpu-tenancy-pods'), {
      spec: { validationActions: ['Warn'] },
    });
    await plane.delete(ref('NetworkPolicy', 'team-allow', 'team'));
    await plane.patch(ref('ResourceQuota', 'team-quota', 'team'), { spec: { hard: { [`requests.${GPU}`]: '5' } } });
    await plane.create(
      withMeta(quota('team', { pods: '9' }, {}, 'team.old'), { labels: { 'gpu-tenancy/stage': 'access' } }),
    );
    await plane.create({
      ...ref('ClusterRoleBinding', 'team-everywhere'),
      roleRef: { kind: 'ClusterRole', name: 'edit' },
      subjects: [{ kind: 'Group', name: 'team' }],
    });
    await plane.delete(ref('Node', 'gone'));
    // Admission refuses these changes to nodes, so they are made while its binding is away.
    const guard = await plane.get(ref('ValidatingAdmissionPolicyBinding', 'gpu-tenancy-nodes'));
    await plane.delete(guard);
    await plane.policiesSettled();
    await plane.create({ ...sound, metadata: { name: 'stranger', labels: sound.metadata.labels } });
    await relabel('unlabelled', { 'nvidia.com/device-plugin.config': null });
    await plane.patch(ref('Node', 'untainted'), { spec: { taints: null } });
    await plane.create({ ...guard, metadata: { ...guard.metadata, resourceVersion: undefined } });
    await relabel('other-card', { 'nvidia.com/gpu.product': 'Tesla-T4' });
    await relabel('short', { 'nvidia.com/gpu.count': '3' });
    await plane.patch(
      ref('Node', 'short'),
      { status: { capacity: { [GPU]: '3' }, allocatable: { [GPU]: '3' } } },
      { subresource: 'status' },
    );

    const { code, findings } = await audit();
    expectEachOnce(findings, DRIFT_FINDINGS);
    expect(code).toBe(1);
  });
});
