import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { Size } from 'cdk8s';
import { GpuCluster, GpuQueueing, NetworkPeer, Port, TenancyAssertions, TenantFile } from '../../src';
import { findingsOf } from '../../src/model/rules';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const API_SERVER = NetworkPeer.apiServer(['10.0.0.1/32']);
const HUB = { podLabels: { component: 'hub' } };

const holders = (objects: any[], binding: string) =>
  find(objects, 'RoleBinding', binding).subjects.map(({ name, namespace }: any) =>
    namespace ? `${namespace}/${name}` : name,
  );
const specOf = (cluster: GpuCluster, policy: string) => find(synth(cluster), 'NetworkPolicy', policy).spec;
const namespacesIn = (rules: any[]) =>
  rules
    .flatMap(({ from, to }) => from ?? to)
    .flatMap(({ namespaceSelector }) => namespaceSelector?.matchLabels['kubernetes.io/metadata.name'] ?? [])
    .filter((name) => name !== 'kube-system');
const findings = (cluster: GpuCluster, id: string) =>
  findingsOf(cluster._declaration.model())
    .filter((finding) => finding.id === id)
    .map(({ message }) => message);

test('a role that is named is replaced whole, and the others stay the tenant’s', () => {
  const cluster = newCluster();
  const tenant = team(cluster, 'a', { adminUsers: ['ann'], memberGroups: ['staff'], viewerGroups: ['all'] });
  tenant.addNamespace('a-prod', { adminGroups: ['oncall'], memberGroups: [] });
  tenant.addNamespace('a-stage', { memberServiceAccounts: [{ name: 'deployer' }, { name: 'ci', namespace: 'tools' }] });
  const objects = synth(cluster);
  const roles = (namespace: string) =>
    ['admins', 'members', 'viewers'].map((role) => holders(objects, `${namespace}-${role}`));
  expect(roles('a')).toEqual([['a', 'ann'], ['staff'], ['all']]);
  expect(roles('a-prod')).toEqual([['oncall'], [], ['all']]);
  expect(roles('a-stage')).toEqual([['a', 'ann'], ['a-stage/deployer', 'tools/ci'], ['all']]);
  expect(holders(objects, 'a-prod.gpu-tenancy-debug')).toEqual(['oncall']);
});

test('a quota replaces every cap and default of the tenant', () => {
  const cluster = newCluster();
  const tenant = team(cluster, 'a', { quota: { cpu: 4, memoryLimit: Size.gibibytes(8) } });
  tenant.addNamespace('a-prod', { quota: { cpu: 64, defaultCpuRequest: 1 } });
  const objects = synth(cluster);
  const hard = (name: string) => find(objects, 'ResourceQuota', `${name}-quota`).spec.hard;
  expect(hard('a')).toMatchObject({ 'requests.cpu': '4', 'limits.memory': '8Gi' });
  expect(hard('a-prod')['requests.cpu']).toBe('64');
  expect(hard('a-prod')['limits.memory']).toBeUndefined();
  expect(find(objects, 'LimitRange', 'a-prod-defaults').spec.limits).toEqual([
    { type: 'Container', defaultRequest: { cpu: '1' } },
  ]);
});

test('without options it is extraNamespaces, whatever the order of the calls', () => {
  const [listed, added] = [newCluster(), newCluster()];
  wholePool(listed).grant(team(listed, 'a', { extraNamespaces: ['b', 'c'] }), { gpus: 2, split: { a: { gpus: 2 } } });
  const tenant = team(added, 'a');
  tenant.addNamespace('c');
  wholePool(added).grant(tenant, { gpus: 2, split: { a: { gpus: 2 } } });
  tenant.addNamespace('b');
  expect(synth(added)).toEqual(synth(listed));
});

test('an added namespace can be patched, and is read back from the record', () => {
  const cluster = newCluster();
  const tenant = team(cluster, 'a');
  tenant.addNamespace('a-prod', { adminGroups: ['oncall'], quota: { cpu: 2 }, isolated: true });
  tenant.allowEgressTo(API_SERVER, undefined, { namespace: 'a-prod', ...HUB });
  expect(tenant.objectsIn('a-prod').quota.name).toBe('a-prod-quota');
  expect(readModel(synth(cluster))!.tenants).toEqual(cluster._declaration.model().tenants);
  TenancyAssertions.fromCluster(cluster).holdsDeclaration();
});

test.each([2, 40])('an isolated namespace is closed to %i siblings, which stay open to each other', (count) => {
  const cluster = newCluster();
  const siblings = Array.from({ length: count }, (_, index) => `a-${index}`);
  team(cluster, 'a', { extraNamespaces: siblings }).addNamespace('a-prod', { isolated: true });
  const [own, prod] = [specOf(cluster, 'a-allow'), specOf(cluster, 'a-prod-allow')];
  expect(prod.ingress).toEqual([{ from: [{ podSelector: {} }] }]);
  expect(namespacesIn(prod.egress)).toEqual([]);
  expect(namespacesIn(own.ingress)).toEqual([...siblings].sort());
  expect(namespacesIn(own.egress)).toEqual([...siblings].sort());
});

test('a path for one namespace opens nothing in its siblings, nor to them on the other side', () => {
  const cluster = newCluster();
  const [a, b] = [team(cluster, 'a'), team(cluster, 'b')];
  a.addNamespace('a-prod', { isolated: true });
  b.addNamespace('b-prod', { isolated: true });
  a.allowEgressTo(NetworkPeer.tenant(b, { namespace: 'b-prod' }), [Port.tcp(80)], { namespace: 'a-prod' });
  const ends = (name: string) =>
    ['ingress', 'egress'].map((side) => namespacesIn(specOf(cluster, `${name}-allow`)[side]));
  expect(['a', 'a-prod', 'b', 'b-prod'].map(ends)).toEqual([
    [[], []],
    [[], ['b-prod']],
    [[], []],
    [['a-prod'], []],
  ]);
  expect(() => TenancyAssertions.fromCluster(cluster).cannotReach('a', 'b')).toThrow('a-prod allows egress');
  TenancyAssertions.fromCluster(cluster).cannotReach('b', 'a');
});

test('a path for labelled pods is in a policy of theirs, and not among what a tenant may repeat', () => {
  const cluster = newCluster();
  team(cluster, 'a').allowEgressTo(API_SERVER, [Port.tcp(443)], HUB);
  expect(specOf(cluster, 'a.allow-pods-1')).toEqual({
    podSelector: { matchLabels: { component: 'hub' } },
    policyTypes: ['Ingress', 'Egress'],
    ingress: [],
    egress: [{ to: [{ ipBlock: { cidr: '10.0.0.1/32' } }], ports: [{ protocol: 'TCP', port: 443 }] }],
  });
  expect(specOf(cluster, 'a.allow-pods-2')).toMatchObject({ ingress: [], egress: [] });
  expect(JSON.stringify(specOf(cluster, 'a-allow'))).not.toContain('10.0.0.1');
  expect(find(synth(cluster), 'Namespace', 'a').metadata.annotations['gpu-tenancy/egress']).not.toContain('10.0.0.1');
});

test('labels at both ends of a path between tenants narrow both policies', () => {
  const cluster = newCluster();
  const [a, b] = [team(cluster, 'a'), team(cluster, 'b')];
  a.allowEgressTo(NetworkPeer.tenant(b, { podLabels: { app: 'db' } }), undefined, HUB);
  const peer = (namespace: string, matchLabels: object) => [
    { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } }, podSelector: { matchLabels } },
  ];
  expect(specOf(cluster, 'a.allow-pods-1').egress).toEqual([{ to: peer('b', { app: 'db' }) }]);
  expect(specOf(cluster, 'b.allow-pods-1')).toMatchObject({
    podSelector: { matchLabels: { app: 'db' } },
    ingress: [{ from: peer('a', HUB.podLabels) }],
  });
  expect(namespacesIn(specOf(cluster, 'b-allow').ingress)).toEqual([]);
  TenancyAssertions.fromCluster(cluster).holdsDeclaration();
});

test('one side of a path to an isolated namespace does not synthesize, and both sides do', () => {
  const declare = (isWhole: boolean) => {
    const cluster = newCluster();
    const tenant = team(cluster, 'a');
    tenant.addNamespace('a-prod', { isolated: true });
    const peer = isWhole ? NetworkPeer.tenant(tenant, { namespace: 'a-prod' }) : NetworkPeer.namespace('a-prod');
    tenant.allowEgressTo(peer, [Port.tcp(80)], { namespace: 'a' });
    return cluster;
  };
  expect(() => synth(declare(false))).toThrow("is isolated from 'a'; use NetworkPeer.tenant");
  expect(namespacesIn(specOf(declare(true), 'a-prod-allow').ingress)).toEqual(['a']);
});

test('an account that lets one environment’s people into another is a warning', () => {
  const warningsWith = (options: object) => {
    const cluster = newCluster();
    team(cluster, 'a', { memberServiceAccounts: [{ name: 'ci' }] }).addNamespace('a-prod', options);
    return findings(cluster, 'account-of-sibling');
  };
  expect(warningsWith({ adminGroups: ['oncall'] })).toEqual([
    expect.stringContaining("ServiceAccount a/ci is one of the members of namespace 'a-prod', and Group a can use"),
  ]);
  expect(warningsWith({ adminGroups: ['oncall'], memberServiceAccounts: [{ name: 'ci' }] })).toEqual([]);
  expect(warningsWith({ isolated: true })).toEqual([]);
});

test('an outsider’s account is a warning in an environment too', () => {
  const cluster = newCluster();
  team(cluster, 'b');
  team(cluster, 'a').addNamespace('a-prod', { memberServiceAccounts: [{ name: 'ci', namespace: 'b' }] });
  expect(findings(cluster, 'account-of-outsider')).toHaveLength(1);
});

test('a shared queue admits up to the highest cap, with a warning', () => {
  const cluster = newCluster();
  const tenant = team(cluster, 'a', { quota: { cpu: 8 } });
  tenant.addNamespace('a-prod', { quota: { cpu: 64 } });
  wholePool(cluster).grant(tenant, { gpus: 2 });
  new GpuQueueing(cluster, 'queues');
  const [{ flavors }] = find(synth(cluster), 'ClusterQueue', 'a.pool').spec.resourceGroups;
  expect(flavors[0].resources).toContainEqual(expect.objectContaining({ name: 'cpu', nominalQuota: '64' }));
  expect(findings(cluster, 'queue-exceeds-quota')).toContainEqual(expect.stringContaining('differ in their caps'));
});

test('bad input names its cause, and leaves the declaration as it was', () => {
  const cluster = newCluster();
  const [a, b] = [team(cluster, 'a'), team(cluster, 'b', { adoption: { network: false } })];
  const before = synth(cluster);
  expect(() => a.addNamespace('b')).toThrow("the namespace 'b' already belongs to test/b");
  expect(() => a.addNamespace('kube-x')).toThrow('reserved');
  expect(() => a.addNamespace('x', { isolate: true } as any)).toThrow("did you mean 'isolated'");
  expect(() => a.addNamespace('x', { adminGroups: ['system:authenticated'] })).toThrow('every other tenant');
  expect(() => b.addNamespace('x', { isolated: true })).toThrow('adoption.network is false');
  expect(() => a.allowEgressTo(API_SERVER, undefined, { namespace: 'b' })).toThrow("no namespace of tenant 'a'");
  expect(() => a.allowEgressTo(NetworkPeer.tenant(b, { namespace: 'a' }))).toThrow("no namespace of tenant 'b'");
  expect(() => a.allowEgressTo(API_SERVER, undefined, { podLabels: {} })).toThrow('would select every pod');
  expect(synth(cluster)).toEqual(before);
  a.addNamespace('x');
  expect(() => team(cluster, 'x')).toThrow('already belongs to test/a');
});

describe('in a file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'environments-'));
  const path = join(folder, 'tenants.yaml');
  afterAll(() => rmSync(folder, { recursive: true }));
  const read = (content: string) => {
    const cluster = newCluster();
    wholePool(cluster);
    writeFileSync(path, content);
    new TenantFile(cluster, 'Tenants', { path });
    return cluster;
  };

  test('they give the same objects as the calls', () => {
    const fromFile = read(`tenants:
  - name: a
    adminGroups: [a]
    grants: [{ pool: pool, gpus: 2, split: { a-prod: { gpus: 2 } } }]
    allowEgressTo:
      - { apiServer: [10.0.0.1/32], for: { podLabels: { component: hub } } }
      - { tenant: a, pods: { namespace: a-prod }, ports: [80], for: { namespace: a } }
    namespaces:
      - { name: a-prod, memberServiceAccounts: [{ name: ci }], quota: { memory: 1Gi }, isolated: true }
`);
    const cluster = newCluster();
    const a = team(cluster, 'a');
    const quota = { memory: Size.gibibytes(1) };
    a.addNamespace('a-prod', { memberServiceAccounts: [{ name: 'ci' }], quota, isolated: true });
    wholePool(cluster).grant(a, { gpus: 2, split: { 'a-prod': { gpus: 2 } } });
    a.allowEgressTo(API_SERVER, undefined, HUB);
    a.allowEgressTo(NetworkPeer.tenant(a, { namespace: 'a-prod' }), [Port.tcp(80)], { namespace: 'a' });
    expect(synth(fromFile)).toEqual(synth(cluster));
  });

  test('a mistake in a namespace is reported once, at its line', () => {
    const content = `tenants:
  - name: a
    namespaces:
      - name: a-prod
        quota: { cpu: 0 }
    grants: [{ pool: pool, gpus: 2, split: { a-prod: { gpus: 2 } } }]
`;
    expect(() => read(content)).toThrow(/has 1 mistake:\n.*tenants.yaml:5\b.*cpu is 0/);
  });
});
