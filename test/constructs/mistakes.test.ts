import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { App } from 'cdk8s';
import {
  GpuCluster,
  GpuModel,
  GpuMonitoring,
  GpuQueueing,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  Nodes,
  TenantFile,
  WholeGpuPool,
} from '../../src';
import { mistakesOf } from '../../src/model/mistakes';
import { newCluster, team, wholePool } from '../support/declare';

const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.named(['a100-1']) };
const untyped = (props: object): any => props;
const pathsIn = (declare: (cluster: GpuCluster) => unknown) =>
  mistakesOf(() => declare(newCluster()))?.map(({ path }) => path.join('.'));

test('three bad props come in one error, and leave nothing in the tree', () => {
  const cluster = newCluster();
  const props = untyped({ isolation: 'node', quota: { cpu: 0 }, allowedExternalIps: ['10.0.0.1', 'any'] });
  expect(() => new GpuTenant(cluster, 'ads', props)).toThrow(
    new Error(`3 mistakes:
  test/ads: isolation is 'node'; use one of NONE, DEVICE, NODE, CLUSTER [invalid-value]
  test/ads quota: cpu is 0; use a positive number of cores, such as 0.5 or 64 [invalid-count]
  test/ads: allowedExternalIps[1] is 'any'; use one IP address [invalid-value]`),
  );
  expect(cluster.node.tryFindChild('ads')).toBeUndefined();
});

test.each<[string, (cluster: GpuCluster) => unknown, string[]]>([
  [
    'a cluster',
    () => new GpuCluster(new App(), 'c', untyped({ gke: true, openShift: true, operator: { cdi: 1 } })),
    ['kubernetesVersion', 'operator.cdi', 'gke'],
  ],
  [
    'a pool',
    (c) => new MigPartitionedPool(c, 'mig', { ...A100, replicas: 1, layouts: [{ '1g.5gb': 1 }, { '7g.80gb': 2 }] }),
    ['layouts.0', 'layouts.1', 'replicas'],
  ],
  [
    'a tenant, with props that contradict each other',
    (c) => new GpuTenant(c, 'Ads', { region: '?', extraClusterRoles: ['ray'] }),
    ['', 'region', 'extraClusterRoles'],
  ],
  [
    'an isolated tenant and its pool',
    (c) => new IsolatedGpuTenant(c, 'ads', { ...A100, gpusPerNode: 0, region: '?' }),
    ['region', 'gpusPerNode'],
  ],
  ['a grant', (c) => wholePool(c, 'p').grant(team(c, 'a'), { gpus: 0, guaranteed: -1 }), ['gpus', 'guaranteed']],
  ['a placement', (c) => team(c, 'a').placement({ count: -1, poolName: 'P' }), ['poolName', 'count']],
  ['nodes', () => Nodes.existing({ count: 0, labels: {} }), ['count', 'labels']],
  ['a card', () => GpuModel.custom({ name: '', memoryGb: 0 }), ['name', 'memoryGb']],
  ['queues', (c) => new GpuQueueing(c, 'q', { pools: [], priorities: { A: 1 } }), ['pools', 'priorities.A']],
  ['monitoring', (c) => new GpuMonitoring(c, 'm', { namespace: 'M', refusalBurst: 0 }), ['namespace', 'refusalBurst']],
])('all mistakes in %s are found', (_, declare, paths) => {
  expect(pathsIn(declare)).toEqual(paths);
});

test.each<[string, (cluster: GpuCluster) => unknown, string]>([
  [
    'a misspelt prop is not also missing',
    (c) => new WholeGpuPool(c, 'p', untyped({ ...A100, gpusPerNode: undefined, gpusPerNod: 2 })),
    'gpusPerNod',
  ],
  [
    'a layout is not judged against a bad card',
    (c) => new MigPartitionedPool(c, 'p', untyped({ ...A100, gpu: 'A100', slices: { '1g.10gb': 7 } })),
    'gpu',
  ],
  [
    'a bad group is not also no admin',
    (c) => new GpuTenant(c, 'a', { adminGroups: [''], extraClusterRoles: ['ray'] }),
    'adminGroups.0',
  ],
])('%s', (_, declare, path) => {
  expect(pathsIn(declare)).toEqual([path]);
});

describe('in a file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'mistakes-'));
  const path = join(folder, 'tenants.yaml');
  afterAll(() => rmSync(folder, { recursive: true }));

  function linesIn(content: string): string[] {
    const cluster = newCluster();
    wholePool(cluster, 'training');
    writeFileSync(path, content);
    try {
      new TenantFile(cluster, 'Tenants', { path });
    } catch (error) {
      return (error as Error).message.replaceAll(`${path}:`, '').split('\n  ').slice(1);
    }
    return [];
  }

  test('each option of a grant has its own line, also where its tenant has mistakes', () => {
    const content = `tenants:
  - name: a
    extraNamespaces: [a-dev, kube-x]
    grants:
      - pool: training
        gpus: 0
        isDefault: maybe
        split:
          a-dev: { gpus: -1 }
`;
    expect(linesIn(content)).toEqual([
      expect.stringMatching(/^3: an item of extraNamespaces is 'kube-x'/),
      expect.stringMatching(/^6: gpus is 0/),
      expect.stringMatching(/^7: grants.isDefault is 'maybe'/),
      expect.stringMatching(/^9: gpus is -1/),
    ]);
  });

  test.each([
    '{ name: a, adminGroups: [4711], extraClusterRoles: [ray] }',
    '{ name: a, adminGroup: [a], extraClusterRoles: [ray] }',
    '{ name: a, quota: { memory: 1GB, defaultMemoryRequest: 1Gi } }',
    '{ name: a, grants: [{ pool: training, gpu: 1 }] }',
    '{ name: a, adminServiceAccounts: [{ namespace: ci }] }',
    '{ name: a, acknowledge: { isolation-not-enforced: 1 } }',
  ])('%s is one mistake', (entry) => {
    expect(linesIn(`tenants: [${entry}]`)).toHaveLength(1);
  });

  test('the props of an entry without a name are checked', () => {
    expect(linesIn('tenants:\n  - region: "?"\n')).toEqual([
      expect.stringContaining("the key 'name' is missing"),
      expect.stringContaining("region is '?'"),
    ]);
  });

  test('a mistake does not grow with the number of tenants', () => {
    const entry = (index: number) => `  - { name: t${index}, allowEgressTo: [{ tenant: unknown-peer-${index} }] }`;
    const lines = linesIn(['tenants:', ...Array.from({ length: 100 }, (_, index) => entry(index))].join('\n'));
    expect(lines).toHaveLength(100);
    expect(lines.filter((line) => !line.endsWith(' and 80 more [invalid-name]'))).toEqual([]);
  });
});
