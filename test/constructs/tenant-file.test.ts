import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { Size } from 'cdk8s';
import { Construct } from 'constructs';
import { load } from 'js-yaml';
import {
  Enforcement,
  GpuModel,
  GpuTenant,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  PodSecurity,
  Port,
  TenantFile,
} from '../../src';
import { fileSchema } from '../../src/constructs/private/tenant-file/schema';
import { tenantChecks } from '../../src/constructs/private/tenant-input';
import { newCluster, synth, team, wholePool } from '../support/declare';

const folder = mkdtempSync(join(tmpdir(), 'tenant-file-'));
const path = join(folder, 'tenants.yaml');
afterAll(() => rmSync(folder, { recursive: true }));

function withPools() {
  const cluster = newCluster();
  const inference = new MigPartitionedPool(cluster, 'inference', {
    gpu: GpuModel.A100_80GB,
    gpusPerNode: 2,
    slices: { '1g.10gb': 7 },
    nodes: Nodes.named(['a100-1']),
  });
  return { cluster, inference, training: wholePool(new Construct(cluster, 'pools') as any, 'training') };
}

function read(content: string | Buffer, cluster = withPools().cluster) {
  writeFileSync(path, content);
  return { cluster, file: new TenantFile(cluster, 'Tenants', { path }) };
}

function mistakesIn(content: string): string[] {
  try {
    read(content);
  } catch (error) {
    return (error as Error).message
      .replaceAll(`${path}:`, '')
      .split('\n  ')
      .filter((line) => !/ mistakes?:$/.test(line));
  }
  return [];
}

const FILE = `# Teams
x-small: &small { cpu: 64, memory: 512Gi, storage: 1G, defaultCpuRequest: 500m, objects: { pods: 200 } }
tenants:
  - name: search # the first
    adminGroups: [search, équipe]
    adminServiceAccounts: [{ name: ci, namespace: tools }]
    podSecurity: Restricted
    quota: *small
    grants:
      - { pool: inference, slices: { 1g.10gb: 4 }, guaranteed: { 1g.10gb: 2 } }
    allowIngressFrom:
      - { tenant: fraud, ports: [8080, 53/udp, 8000-8010] }
      - { operator: kuberay, name: kuberay-operator }
    allowEgressTo:
      - eksPodIdentity
      - { internet: true, ports: [443] }
      - { cidr: 10.0.0.0/8, except: [10.1.0.0/16] }
      - { dnsServer: { cidr: 10.9.9.9/32 }, port: 5353 }
  - name: fraud
    isolation: node
    extraNamespaces: [fraud-dev]
    adoption: { admission: off, podSecurity: WARN, network: no }
    acknowledge: { isolation-not-enforced: moving in }
    grants:
      - pool: training
        gpus: "4"
        guaranteed: 2
        split: { fraud: { gpus: 3 }, fraud-dev: { gpus: 1 } }
`;

function inCode() {
  const { cluster, inference, training } = withPools();
  const search = new GpuTenant(cluster, 'search', {
    adminGroups: ['search', 'équipe'],
    adminServiceAccounts: [{ name: 'ci', namespace: 'tools' }],
    podSecurity: PodSecurity.RESTRICTED,
    quota: {
      cpu: 64,
      memory: Size.gibibytes(512),
      storage: Size.kibibytes(976563),
      defaultCpuRequest: 0.5,
      objects: { pods: 200 },
    },
  });
  const fraud = new GpuTenant(cluster, 'fraud', {
    isolation: Isolation.NODE,
    extraNamespaces: ['fraud-dev'],
    adoption: { admission: Enforcement.OFF, podSecurity: Enforcement.WARN, network: false },
  });
  inference.grant(search, { slices: { '1g.10gb': 4 }, guaranteed: { '1g.10gb': 2 } });
  training.grant(fraud, { gpus: 4, guaranteed: 2, split: { 'fraud': { gpus: 3 }, 'fraud-dev': { gpus: 1 } } });
  search.allowIngressFrom(NetworkPeer.tenant(fraud), [Port.tcp(8080), Port.udp(53), Port.tcp(8000, 8010)]);
  search.allowIngressFrom(NetworkPeer.operator('kuberay', 'kuberay-operator'));
  search.allowEgressTo(NetworkPeer.eksPodIdentity());
  search.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);
  search.allowEgressTo(NetworkPeer.cidr('10.0.0.0/8', ['10.1.0.0/16']));
  search.allowEgressTo(NetworkPeer.dnsServer(NetworkPeer.cidr('10.9.9.9/32'), 5353));
  fraud.acknowledge('isolation-not-enforced', 'moving in');
  return synth(cluster);
}

const windows = FILE.replaceAll('\n', '\r\n');

test.each<[string, string | Buffer]>([
  ['as it is', FILE],
  ['with Windows line ends and a byte order mark', `\uFEFF${windows}`],
  ['as UTF-16', Buffer.from(`\uFEFF${windows}`, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\uFEFF${FILE}`, 'utf16le').swap16()],
  ['between document markers', `---\n${FILE}---\n`],
  [
    'as JSON',
    JSON.stringify({ $schema: 'x', ...(load(FILE.replace('network: no', 'network: false')) as object) }, null, '\t'),
  ],
])('a file gives the objects that the same calls give, %s', (_, content) => {
  expect(synth(read(content).cluster)).toEqual(inCode());
});

test('code reaches each tenant, and the file reaches the tenants of code', () => {
  const { cluster } = withPools();
  team(cluster, 'platform');
  const { file } = read(FILE.replace('tenant: fraud', 'tenant: platform'), cluster);
  expect(file.tenants.map(({ namespace }) => namespace)).toEqual(['search', 'fraud']);
  expect(file.tenant('search').placement().resources.limits).toEqual({ 'nvidia.com/mig-1g.10gb': '1' });
  expect(() => file.tenant('serch')).toThrow("did you mean 'search'?");
});

test('all mistakes come at once, each with its line and its fix', () => {
  const content = `tenants:
  - name: search
    adminGroup: [search]
    isolation: nod
    viewerGroups:
      - system:authenticated
      - fine
      - system:nodes
      - 4711
    quota:
      memory: 512GB
      storage: 100
      cpu: 0
    region:
    grants:
      - { pool: inferenc, slices: { 1g.10gb: 4 } }
      - { pool: training, shares: 2 }
      - { gpus: 1 }
    allowEgressTo:
      - intenet
      - cidr
      - { cidr: 10.0.0.0/33 }
      - { tenant: kube-x }
      - { tenant: serch }
      - { internet: true, ports: [https, 70000] }
  - name: kube-x
  - name: search
  - adminGroups: one
  - just text
  - name: ads
    extraNamespaces: [search]
    acknowledge: { no-such-id: because }
tenant: []
`;
  const expected = [
    /^3: unknown key 'adminGroup'; did you mean 'adminGroups'\?/,
    /^4: isolation is 'nod'; did you mean 'node'\?/,
    /^6: an item of viewerGroups is 'system:authenticated', which includes/,
    /^8: an item of viewerGroups is 'system:nodes'/,
    /^9: an item of viewerGroups is 4711; put it in quotes/,
    /^11: quota.memory is '512GB'; use an amount with its unit/,
    /^12: quota.storage is 100; use an amount with its unit/,
    /^13: cpu is 0; use a positive number/,
    /^14: region is empty; give it a value/,
    /^16: no pool has the id 'inferenc'; did you mean 'inference'\?/,
    /^17: unknown prop 'shares'; remove it or use one of gpus/,
    /^18: the key 'pool' is missing/,
    /^20: .*did you mean 'internet'\?/,
    /^21: .*give it a value, as in \{ cidr: /,
    /^22: cidr is '10.0.0.0\/33'/,
    /^24: no tenant is named 'serch'.*did you mean 'search'\?/,
    /^25: .*'https'; use a port/,
    /^25: port is 70000/,
    /^26: .*'kube-x', which is reserved/,
    /^27: the tenant 'search' is also at 2/,
    /^28: adminGroups is 'one'; use a list/,
    /^28: the key 'name' is missing/,
    /^29: an item of tenants is 'just text'; use keys with values/,
    /^31: the namespace 'search' already belongs to/,
    /^32: 'no-such-id' is not the id of a warning/,
    /^33: unknown key 'tenant'; did you mean 'tenants'\?/,
  ].map((pattern) => expect.stringMatching(pattern));
  expect(mistakesIn(content)).toEqual(expected);
  expect(mistakesIn(content.replaceAll('\n', '\r\n'))).toEqual(expected);
});

test.each([
  ['', /^1: holds no keys; write a list under `tenants:`/],
  ['- name: a\n', /^1: holds no keys/],
  ['tenants:\n', /^1: tenants is empty/],
  ['teams: []\n', /^1: unknown key 'teams'/],
  ['tenants: []\n---\ntenants: []\n', /^3: a second document starts here/],
  ['tenants:\n  - name: a\n    name: b\n', /^3: not valid YAML: a key appears twice/],
  ['{"tenants": [{"name": "a",\n"name": "b"}]}', /^2: .*a key appears twice/],
  ['{"tenants": [],}', /^1: not valid JSON/],
  ['{\n"tenants": [\n{"name": "a",\n"isolation": "x"}]}', /^4: isolation is 'x'/],
  ['tenants:\n  - { name: a, __proto__: { region: eu } }\n', /^2: unknown key '__proto__'/],
])('%j is refused', (content, message) => {
  expect(mistakesIn(content)[0]).toMatch(message);
});

test('an empty list is no mistake, and a missing file is named', () => {
  expect(read('tenants: []\n').file.tenants).toEqual([]);
  expect(() => new TenantFile(newCluster(), 'Tenants', { path: join(folder, 'none.yaml') })).toThrow(
    'none.yaml: cannot be read',
  );
});

test('a file with mistakes does not synthesize in part when its error is caught', () => {
  const { cluster } = withPools();
  expect(() => read('tenants:\n  - name: a\n  - name: B\n', cluster)).toThrow('has 1 mistake');
  expect(() => synth(cluster)).toThrow(`${path}:3: `);
});

test("errors and warnings of synthesis name the tenant's line", () => {
  const { cluster } = read(`tenants:
  - { name: a, adoption: { quota: false } }
  - name: b
    grants: [{ pool: training, gpus: 5 }]
`);
  expect(() => synth(cluster)).toThrow(`test/Tenants/b: ${path}:3: its grant is 5 GPUs`);
  expect(cluster.warnings).toEqual([
    expect.objectContaining({ path: 'test/Tenants/a', message: expect.stringContaining(`${path}:2: `) }),
  ]);
});

test('the schema has every prop of a tenant but those that take cdk8s-plus objects', () => {
  const { Tenant } = fileSchema().definitions;
  const props = Object.keys(tenantChecks(newCluster()._declaration));
  expect(props.filter((prop) => !(prop in Tenant.properties!)).sort()).toEqual(['admins', 'members', 'viewers']);
});

test("the manual's file synthesizes", () => {
  const [, content] = /```yaml\n([^]*?)```/.exec(readFileSync(join(__dirname, '../../docs/tenants.md'), 'utf8'))!;
  const cluster = newCluster();
  wholePool(cluster, 'shared').grant(team(cluster, 'ads'), { gpus: 2 });
  writeFileSync(path, content);
  new TenantFile(cluster, 'Tenants', { path });
  expect(
    synth(cluster)
      .filter(({ kind }) => kind === 'Namespace')
      .map(({ metadata }) => metadata.name),
  ).toEqual(['ads', 'speech']);
  expect(cluster.warnings).toEqual([]);
});
