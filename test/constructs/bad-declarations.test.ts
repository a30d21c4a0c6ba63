import { existsSync, mkdirSync, readdirSync } from 'fs';
import { join } from 'path';
import { App, Chart, Testing } from 'cdk8s';
import { Construct } from 'constructs';
import {
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  Nodes,
  SharedMpsPool,
  SharedTimeSlicedPool,
  WholeGpuPool,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.named(['a100-1']) };
const KARPENTER = {
  maxNodes: 1,
  instanceTypes: ['g6.xlarge'],
  nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' },
};
const mig = (cluster: GpuCluster, props: any) => new MigPartitionedPool(cluster, 'mig', { ...A100, ...props });

test.each<[string, (cluster: GpuCluster) => unknown, RegExp]>([
  [
    'a profile from another card',
    (c) => mig(c, { slices: { '1g.5gb': 1 } }),
    /test\/mig: .*1g.5gb.*1g.10gb, 1g.10gb\+me, 1g.20gb.*\[invalid-mig-layout\]/,
  ],
  [
    'a layout that cannot be placed',
    (c) => mig(c, { slices: { '3g.40gb': 2, '1g.10gb': 1 } }),
    /test\/mig: slices: .*\b9\b.*\[invalid-mig-layout\]/,
  ],
  [
    'MIG on a card without it',
    (c) => mig(c, { gpu: GpuModel.L4, slices: { '1g.10gb': 1 } }),
    /test\/mig: .*L4.*\[invalid-mig-layout\]/,
  ],
  ['too few layouts', (c) => mig(c, { layouts: [{ '7g.80gb': 1 }] }), /layouts has 1 entries, but gpusPerNode is 2/],
  ['slices and layouts', (c) => mig(c, { slices: { '7g.80gb': 1 }, layouts: [{}, {}] }), /give either slices/],
  ['no slices at all', (c) => mig(c, { slices: {} }), /no GPU is partitioned/],
  [
    'a slice count of 0',
    (c) => mig(c, { slices: { '1g.10gb': 0 } }),
    /slices\['1g.10gb'\] is 0; use a whole number of at least 1/,
  ],
  [
    'one replica',
    (c) => new SharedTimeSlicedPool(c, 'dev', { ...A100, replicas: 1 }),
    /test\/dev: replicas is 1; use a whole number of at least 2/,
  ],
  [
    '49 MPS replicas',
    (c) => new SharedMpsPool(c, 'dev', { ...A100, replicas: 49 }),
    /replicas is 49; use a whole number from 2 to 48/,
  ],
  [
    '17 on a V100',
    (c) => new SharedMpsPool(c, 'dev', { ...A100, gpu: GpuModel.V100_SXM2_16GB, replicas: 17 }),
    /from 2 to 16/,
  ],
  ...[0, -1, 1.5, NaN, Infinity, '4', null, undefined].map(
    (count): [string, (cluster: GpuCluster) => unknown, RegExp] => [
      `gpusPerNode ${count}`,
      (c) => wholePool(c, 'pool', { gpusPerNode: count as any }),
      /test\/pool: gpusPerNode is .*\[invalid-count\]/,
    ],
  ),
  [
    'a fractional grant',
    (c) => wholePool(c).grant(team(c), { gpus: 0.5 }),
    /test\/pool \(grant to 'team'\): gpus is 0.5/,
  ],
  ['an empty grant', (c) => wholePool(c).grant(team(c), {} as any), /the grant has no gpus/],
  ['shares of a whole pool', (c) => wholePool(c).grant(team(c), { shares: 1 } as any), /unknown prop 'shares'/],
  [
    'a slice that the pool lacks',
    (c) => mig(c, { slices: { '1g.10gb': 7 } }).grant(team(c), { slices: { '2g.20gb': 1 } }),
    /the pool has no 2g.20gb, only 1g.10gb/,
  ],
  [
    'whole GPUs that it lacks',
    (c) => mig(c, { slices: { '1g.10gb': 7 } }).grant(team(c), { gpus: 1 }),
    /the pool has no gpus/,
  ],
  [
    'a second grant',
    (c) =>
      [wholePool(c)].forEach((pool) => [team(c)].forEach((t) => [1, 2].forEach((gpus) => pool.grant(t, { gpus })))),
    /\[grant-repeated\]/,
  ],
  [
    'a tenant of another cluster',
    (c) => wholePool(c).grant(team(newCluster()), { gpus: 1 }),
    /is not a tenant of this cluster/,
  ],
  ['no nodes', () => Nodes.named([]), /names is empty/],
  ['a node listed twice', () => Nodes.named(['a', 'a']), /node 'a' is listed twice/],
  [
    'a list for nodes',
    (c) => wholePool(c, 'pool', { nodes: ['a'] as any }),
    /nodes is \["a"\]; use a factory of Nodes/,
  ],
  ['a string for a GPU', (c) => wholePool(c, 'pool', { gpu: 'L4' as any }), /gpu is 'L4'; use a GpuModel/],
  ...['Team', 'a_b', 'a.b', '-a', 'a'.repeat(64), '0o7', 'a\nb'].map(
    (name): [string, (cluster: GpuCluster) => unknown, RegExp] => [
      `the name ${JSON.stringify(name)}`,
      (c) => team(c, name),
      /\[invalid-name\]/,
    ],
  ),
  ...['default', 'kube-system', 'kube-x', 'gpu-operator', 'openshift-dns', 'constructor'].map(
    (name): [string, (cluster: GpuCluster) => unknown, RegExp] => [
      `the name ${name}`,
      (c) => team(c, name),
      /\[reserved-name\]/,
    ],
  ),
  [
    'two tenants in one namespace',
    (c) => [team(c, 'a'), team(c, 'b', { extraNamespaces: ['a'] })],
    /the namespace 'a' already belongs to test\/a/,
  ],
  [
    'two pools of one name',
    (c) => [new IsolatedGpuTenant(c, 'a', A100), new WholeGpuPool(new Construct(c, 'Pools'), 'a', A100)],
    /a pool named 'a' already exists at test\/a\/a/,
  ],
  [
    "a pool with a tenant's id",
    (c) => [team(c, 'a'), wholePool(c, 'a')],
    /test\/a: the GpuTenant in this scope already has the id 'a'; .*\[name-collision\]/,
  ],
  ['two pools with one id', (c) => [wholePool(c), wholePool(c)], /test\/pool: .*\[name-collision\]/],
  [
    'two clusters with one id',
    (c) => new GpuCluster(App.of(c), 'test', { kubernetesVersion: '1.34' }),
    /test: the GpuCluster in this scope already has .*\[name-collision\]/,
  ],
  [
    'an id that constructs cannot hold',
    (c) => new GpuCluster(App.of(c), 'valueOf', { kubernetesVersion: '1.34' }),
    /\[reserved-name\]/,
  ],
  [
    'a scope that is no construct',
    () => new GpuCluster('app' as any, 'a', { kubernetesVersion: '1.34' }),
    /a: the scope is 'app'/,
  ],
  ['no file for the values', (c) => c.writeOperatorValues(undefined as any), /test: the file is undefined/],
  [
    'a reserved taint that every pod tolerates',
    () => newCluster({ reservedTaints: ['node.kubernetes.io/not-ready'] }),
    /no tenant could run one/,
  ],
  ...['0X1F', '0B1', '0_x1', '0_o7', '1e1_0'].map((value): [string, (cluster: GpuCluster) => unknown, RegExp] => [
    `the label value ${value}`,
    (c) => team(c, 'a', { namespaceLabels: { build: value } }),
    /YAML reads as a number/,
  ]),
  ...['-0o7', '+0X1'].map((group): [string, (cluster: GpuCluster) => unknown, RegExp] => [
    `the group ${group}`,
    (c) => team(c, 'a', { adminGroups: [group] }),
    /YAML reads as a number/,
  ]),
  ...[0x2028, 0x2029, 0xd800, 0xffff].map((code): [string, (cluster: GpuCluster) => unknown, RegExp] => [
    `a reason with U+${code.toString(16)}, which breaks the YAML,`,
    (c) => c.acknowledge('mps-experimental', `a${String.fromCharCode(code)}b`),
    /without line breaks/,
  ]),
  [
    'a misspelt prop',
    (c) => new GpuTenant(c, 'a', { adminGroup: ['a'] } as any),
    /test\/a: unknown prop 'adminGroup'; did you mean 'adminGroups'\? \[unknown-prop\]$/,
  ],
  ['swapped letters', (c) => team(c, 'a', { qouta: {} } as any), /did you mean 'quota'\?/],
  ['another spelling', (c) => team(c, 'a', { allowed_external_IPs: [] } as any), /did you mean 'allowedExternalIps'\?/],
  [
    'a prop like none',
    (c) => team(c, 'a', { colour: 'red' } as any),
    /unknown prop 'colour'; remove it or use one of isolation, /,
  ],
  [
    'a Map for a quota',
    (c) => team(c, 'a', { quota: new Map([['cpu', 1]]) as any }),
    /test\/a quota: expected an object .* got a Map \[invalid-value\]/,
  ],
  ['a Promise for props', (c) => new GpuTenant(c, 'a', Promise.resolve({}) as any), /got a Promise/],
  [
    'a Map for requirements',
    () => Nodes.karpenter({ ...KARPENTER, requirements: new Map([['a', ['b']]]) as any }),
    /requirements is a Map; use a plain object/,
  ],
  [
    'a counted resource of 64 characters',
    (c) => team(c, 'a', { quota: { objects: { [`${'a'.repeat(61)}.io`]: 1 } } }),
    /at most 63 characters.*\[invalid-name\]/,
  ],
  [
    'a label prefix of 254',
    (c) => team(c, 'a', { namespaceLabels: { [`${'a'.repeat(254)}/a`]: 'a' } }),
    /at most 253 characters before the slash/,
  ],
  ...[`${'a'.repeat(245)}/a`, 'requests.rdma/hca'].map((name): [string, (cluster: GpuCluster) => unknown, RegExp] => [
    `the resource ${name.slice(0, 20)}`,
    (c) => wholePool(c, 'a', { extraResources: { [name]: 1 } }),
    /use an extended resource name/,
  ]),
  [
    'one on an isolated tenant',
    (c) => new IsolatedGpuTenant(c, 'a', { ...A100, replicas: 2 } as any),
    /unknown prop 'replicas'/,
  ],
  ['a nested one', (c) => team(c, 'a', { quota: { gpus: 1 } as any }), /test\/a quota: unknown prop 'gpus'/],
  ['a string for a list', (c) => team(c, 'a', { adminGroups: 'a' as any }), /adminGroups is 'a'; use a list/],
  [
    'a string for a flag',
    (c) => team(c, 'a', { allowNodePorts: 'false' as any }),
    /allowNodePorts is 'false'; use true or false/,
  ],
  ['everyone as admin', (c) => team(c, 'a', { adminGroups: ['system:authenticated'] }), /includes every other tenant/],
  ['a cap on nothing', (c) => team(c, 'a', { quota: { objects: { jobs: 1 } } }), /'jobs', which would cap nothing/],
  [
    'a label of ours',
    (c) => team(c, 'a', { namespaceLabels: { 'pod-security.kubernetes.io/enforce': 'privileged' } }),
    /\[reserved-name\]/,
  ],
  [
    'a label that discovery owns',
    (c) => wholePool(c, 'a', { extraNodeLabels: { 'nvidia.com/gpu.product': 'L4' } }),
    /discovery or the GPU Operator owns/,
  ],
  [
    'a system priority class',
    (c) => team(c, 'a', { allowedPriorityClasses: ['system-node-critical'] }),
    /\[reserved-name\]/,
  ],
  ['a CDI annotation', (c) => team(c, 'a', { allowedRuntimeAnnotations: ['cdi.k8s.io/gpus'] }), /is never allowed/],
  ['a namespace on the cluster', () => newCluster({ namespace: 'a' } as any), /unknown prop 'namespace'/],
  [
    'a number for a version',
    () => newCluster({ kubernetesVersion: 1.3 as any }),
    /kubernetesVersion is 1.3; use a string/,
  ],
  [
    'a pool outside a cluster',
    () => new WholeGpuPool(new Chart(Testing.app(), 'plain'), 'a', A100),
    /belong directly in a GpuCluster/,
  ],
])('%s throws at once', (_, declare, message) => {
  expect(() => declare(newCluster())).toThrow(message);
});

test('a refused construct leaves nothing behind', () => {
  const cluster = newCluster();
  const before = synth(cluster);
  expect(() => new IsolatedGpuTenant(cluster, 'a', { ...A100, gpusPerNode: 0 })).toThrow();
  expect(() => new IsolatedGpuTenant(cluster, 'a', { ...A100, trustDomain: '' })).toThrow();
  expect(synth(cluster)).toEqual(before);
  expect(new IsolatedGpuTenant(cluster, 'a', A100).namespace).toBe('a');
});

test('errors that span constructs stop synthesis together, before anything is written', () => {
  const app = Testing.app();
  const cluster = new GpuCluster(app, 'prod', { kubernetesVersion: '1.34', region: 'us' });
  wholePool(cluster, 'a', { nodes: Nodes.named(['n1']) }).grant(team(cluster, 'team', { region: 'eu' }), { gpus: 9 });
  wholePool(cluster, 'b', { nodes: Nodes.named(['n1', 'n2']) });
  const values = join(app.outdir, 'values.yaml');

  expect(() => app.synth()).toThrowErrorMatchingInlineSnapshot(`
"Validation failed with the following errors:
  [prod] prod/team: it requires region 'eu', but the cluster's is 'us'; move it to a GpuCluster with that region [region-mismatch]
  [prod] prod/b: node 'n1' is also in pool 'a'; remove it from one of them [node-in-two-pools]
  [prod] prod/team: its grant is 9 GPUs, but pool 'a' has 4 (4 on each node); grant at most 4, or grow the pool from 1 to 3 nodes [grant-exceeds-pool]"
`);
  expect(() => cluster.writeOperatorValues(values)).toThrow(/was not written/);
  expect([readdirSync(app.outdir), existsSync(values)]).toEqual([[], false]);
});

test('operator values that cannot be written leave no file behind', () => {
  const cluster = newCluster();
  const { outdir } = App.of(cluster);
  mkdirSync(join(outdir, 'taken'));
  expect(() => cluster.writeOperatorValues(join(outdir, 'taken'))).toThrow(/taken was not written: /);
  expect(readdirSync(outdir)).toEqual(['taken']);
});

test('operator values that were read too early stop synthesis', () => {
  const cluster = newCluster();
  const pool = wholePool(cluster);
  const values = cluster.operatorValues;
  pool.grant(team(cluster), { gpus: 1 });
  values.mig.strategy = 'edited by the caller';
  expect(() => synth(cluster)).not.toThrow();
  new SharedMpsPool(cluster, 'mps', { ...A100, replicas: 2 });
  expect(() => synth(cluster)).toThrow(/operatorValues changed after it was read.*\[values-stale\]/);
});

describe('warnings', () => {
  function warned() {
    const app = Testing.app();
    const cluster = new GpuCluster(app, 'prod', { kubernetesVersion: '1.34' });
    new Chart(app, 'another');
    const pools = ['a', 'b'].map(
      (name) => new SharedMpsPool(cluster, name, { ...A100, nodes: Nodes.provisioned(1), replicas: 2 }),
    );
    return { app, cluster, pools };
  }

  function printedBy(app: App) {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    app.synth();
    const lines = warn.mock.calls.flat();
    warn.mockRestore();
    return lines;
  }

  test('print once each, with their construct and id', () => {
    expect(printedBy(warned().app)).toEqual(
      ['a', 'b'].map((name) =>
        expect.stringMatching(`^warning: prod/${name}: .*experimental.* \\[mps-experimental\\]$`),
      ),
    );
  });

  test('are acknowledged for one construct or for the cluster, and the reason is recorded', () => {
    const { app, cluster, pools } = warned();
    pools[0].acknowledge('mps-experimental', 'tested on our hardware');
    expect(cluster.warnings.map(({ path }) => path)).toEqual(['prod/b']);
    cluster.acknowledge('mps-experimental', 'batch only');
    expect(printedBy(app)).toEqual([]);
    expect(find(synth(cluster), 'ConfigMap', 'gpu-tenancy-pool-a').data['record.json']).toContain(
      'tested on our hardware',
    );
  });

  test("need a reason and a warning's id", () => {
    const { cluster } = warned();
    expect(() => cluster.acknowledge('mps-experimental', ' ')).toThrow(/the reason is ' '/);
    expect(() => cluster.acknowledge('isolation-device', 'please')).toThrow(/is not the id of a warning/);
    expect(() => cluster.acknowledge('toString', 'please')).toThrow(/is not the id of a warning/);
  });
});

describe('versions', () => {
  const kinds = (props: object) =>
    new Set(
      synth(team(newCluster(props)).node.scope as GpuCluster).map(({ apiVersion, kind }) => `${apiVersion} ${kind}`),
    );

  test.each(['1.28', '1.29'])(
    '%s is refused unless admission is off by name, and is then recorded as placement only',
    (kubernetesVersion) => {
      expect(() => newCluster({ kubernetesVersion })).toThrow(
        /admission needs 1.30; .*Enforcement.OFF.*\[unsupported-version\]/,
      );
      const cluster = newCluster({ kubernetesVersion, enforcement: Enforcement.OFF });
      team(cluster);
      const objects = synth(cluster);
      expect([...new Set(objects.map(({ kind }) => kind))]).toEqual([
        'ClusterRole',
        'Namespace',
        'ConfigMap',
        'ClusterRoleBinding',
        'NetworkPolicy',
        'ResourceQuota',
        'RoleBinding',
      ]);
      expect(
        JSON.parse(find(objects, 'ResourceQuota', 'team-quota').metadata.annotations['gpu-tenancy/record']).status,
      ).toEqual({ isolation: 'placement-only' });
      expect(cluster.warnings.map(({ id }) => id)).toEqual(['isolation-not-enforced']);
    },
  );

  test('older versions, and features that a version lacks, are refused', () => {
    expect(() => newCluster({ kubernetesVersion: '1.27', enforcement: Enforcement.OFF })).toThrow(/needs 1.28/);
    expect(() => newCluster({ kubernetesVersion: '1.33', mutation: true })).toThrow(/mutation needs 1.34/);
  });

  test.each([
    ['v1.34.3-gke.100', 'v1beta1'],
    ['1.35', 'v1beta1'],
    ['1.36', 'v1'],
    ['1.100', 'v1'],
  ])('%s gets mutation at %s', (kubernetesVersion, served) => {
    expect(kinds({ kubernetesVersion, mutation: true })).toContain(
      `admissionregistration.k8s.io/${served} MutatingAdmissionPolicy`,
    );
  });
});

describe('published container escapes', () => {
  test.each([
    [
      { toolkit: { version: 'v1.17.7-ubuntu20.04' } },
      /toolkit v1.17.7-ubuntu20.04 has published container escapes \(CVE-2025-23266, CVE-2025-23267, CVE-2026-24260\); use 1.19.1/,
    ],
    [{ toolkit: { version: 'v1.19.1-rc.1' } }, /CVE-2026-24260/],
    [{ pin: { version: 'v26.3.1' } }, /operator v26.3.1 .*use 26.3.2/],
    [{ values: { toolkit: { version: 'v1.16.1' } } }, /CVE-2024-0132/],
    [{ toolkitPreinstalled: true, toolkit: { version: '1.19.0' } }, /CVE-2026-24260/],
  ])('%j is refused until it is acknowledged', (operator, message) => {
    const cluster = newCluster({ operator });
    expect(() => synth(cluster)).toThrow(message);
    cluster.acknowledge('container-escape', 'the upgrade is scheduled');
    expect(() => synth(cluster)).not.toThrow();
  });

  test('fixed versions pass, and a digest alone warns that it cannot be checked', () => {
    expect(
      newCluster({ operator: { pin: { version: 'v26.3.2' }, toolkit: { version: 'v1.19.1' } } }).node.validate(),
    ).toEqual([]);
    expect(
      newCluster({ operator: { toolkit: { digest: `sha256:${'0'.repeat(64)}` } } }).warnings.map(({ id }) => id),
    ).toEqual(['version-unchecked']);
  });
});
