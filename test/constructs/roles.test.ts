import { Chart, JsonPatch } from 'cdk8s';
import * as kplus28 from 'cdk8s-plus-28';
import * as kplus from 'cdk8s-plus-33';
import { Cores, GpuQueueing, GpuTenant, GpuTenantProps, NetworkPeer, Port } from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function objectsOf(props: GpuTenantProps, more = (_: GpuTenant) => {}) {
  const cluster = newCluster();
  more(new GpuTenant(cluster, 'team', props));
  return synth(cluster);
}
const elsewhere = () => new Chart(newCluster().node.root, 'elsewhere');

test("members get edit, and an admin role of one's own gets a binding of another name", () => {
  const bindings = objectsOf({ adminUsers: ['ada'], adminRole: 'lead', memberGroups: ['staff'] }).filter(
    ({ kind, subjects }) => kind === 'RoleBinding' && subjects.length > 0,
  );
  expect(
    bindings.map(({ metadata, roleRef, subjects }) => `${metadata.name} ${roleRef.name} ${subjects[0].name}`).sort(),
  ).toEqual(['team-active gpu-tenancy-mark team', 'team-members edit staff', 'team.lead lead ada']);
});

test('annotations reach the Namespace, also one that something else creates', () => {
  const namespaceAnnotations = { 'openshift.io/display-name': 'The "A" team\nsecond line' };
  expect(find(objectsOf({ namespaceAnnotations }), 'Namespace', 'team').metadata.annotations).toMatchObject(
    namespaceAnnotations,
  );
  expect(
    team(newCluster(), 'team', { namespaceAnnotations, createNamespace: false }).namespaceMetadata().annotations,
  ).toMatchObject(namespaceAnnotations);
});

test.each<[GpuTenantProps, string]>([
  [{ memberGroups: ['system:authenticated'] }, 'reserved-name'],
  [{ members: [kplus.Group.fromName(elsewhere(), 'all', 'system:authenticated')] }, 'reserved-name'],
  [{ members: ['ada' as any] }, 'invalid-value'],
  [{ adminUsers: ['ada'], adminRole: 'cluster-admin' }, 'reserved-name'],
  [{ adminRole: 'lead' }, 'unsupported-combination'],
  [{ namespaceAnnotations: { 'gpu-tenancy/rules': 'node-ports' } }, 'reserved-name'],
  [{ namespaceAnnotations: { 'argocd.argoproj.io/sync-options': 'Prune=true' } }, 'reserved-name'],
  [{ namespaceAnnotations: { size: 3 as any } }, 'invalid-value'],
])('bad props %# are refused', (props, id) => {
  expect(() => objectsOf(props)).toThrow(`[${id}]`);
});

test('values of cdk8s-plus give the same objects as ours', () => {
  const chart = elsewhere();
  const theirs = objectsOf(
    {
      admins: [
        kplus.Group.fromName(chart, 'leads', 'leads'),
        kplus28.ServiceAccount.fromServiceAccountName(chart, 'ci', 'ci', { namespaceName: 'build' }),
      ],
      members: [kplus.User.fromName(chart, 'ada', 'ada')],
      quota: { cpu: Cores.of(kplus.Cpu.units(8)), defaultCpuRequest: Cores.of(kplus28.Cpu.millis(250)) },
    },
    (tenant) => {
      const namespaces = kplus.Namespaces.select(chart, 'web', { names: ['web'] });
      tenant.allowIngressFrom(kplus.Pods.select(chart, 'proxy', { namespaces, labels: { app: 'proxy' } }), [
        kplus.NetworkPolicyPort.tcp(80),
      ]);
      tenant.allowEgressTo(kplus28.NetworkPolicyIpBlock.ipv4(chart, 'db', '10.1.0.0/16', ['10.1.1.0/24']), [
        kplus28.NetworkPolicyPort.allUdp(),
      ]);
    },
  );
  expect(theirs).toEqual(
    objectsOf(
      {
        adminGroups: ['leads'],
        adminServiceAccounts: [{ name: 'ci', namespace: 'build' }],
        memberUsers: ['ada'],
        quota: { cpu: 8, defaultCpuRequest: 0.25 },
      },
      (tenant) => {
        tenant.allowIngressFrom(NetworkPeer.namespace('web', { app: 'proxy' }), [Port.tcp(80)]);
        tenant.allowEgressTo(NetworkPeer.cidr('10.1.0.0/16', ['10.1.1.0/24']), [Port.udp(1, 65535)]);
      },
    ),
  );
});

test.each([8, undefined, { amount: 'many' }])('%j is no Cpu', (value) => {
  expect(() => Cores.of(value as any)).toThrow('[invalid-value]');
});

test('a peer of cdk8s-plus that could select more than it names is refused', () => {
  const [chart, tenant] = [elsewhere(), team(newCluster())];
  const namespaces = kplus.Namespaces.select(chart, 'web', { names: ['web'] });
  expect(() => tenant.allowIngressFrom(kplus.Namespaces.all(chart, 'all'))).toThrow('by name alone');
  expect(() =>
    tenant.allowIngressFrom(
      kplus.Pods.select(chart, 'some', { namespaces, expressions: [kplus.LabelExpression.exists('app')] }),
    ),
  ).toThrow('by expressions');
});

test("a tenant's objects are reached by name, and an absent one says what it takes", () => {
  const cluster = newCluster();
  const tenant = team(cluster, 'team', {
    extraNamespaces: ['dev'],
    memberUsers: ['ada'],
    viewerUsers: ['bo'],
    quota: { cpu: 1 },
  });
  const [a, b] = ['a', 'b'].map((name) => wholePool(cluster, name));
  [a, b].forEach((pool) => pool.grant(tenant, { gpus: 1 }));
  new GpuQueueing(cluster, 'queues');
  const dev = tenant.objectsIn('dev');
  const all = [
    dev.namespace,
    dev.quota,
    dev.limitRange,
    dev.defaultDeny,
    dev.allow,
    dev.admins,
    dev.members,
    dev.viewers,
  ];
  expect([...all, dev.poolQuota(a), dev.localQueue(b), dev.clusterQueue(b)].map(({ name }) => name)).toEqual([
    'dev',
    'dev-quota',
    'dev-defaults',
    'dev-default-deny',
    'dev-allow',
    'dev-admins',
    'dev-members',
    'dev-viewers',
    'dev.a',
    'dev.b',
    'team.b',
  ]);
  tenant.objects.quota.addJsonPatch(JsonPatch.add('/spec/hard/pods', '5'));
  expect(find(synth(cluster), 'ResourceQuota', 'team-quota').spec.hard.pods).toBe('5');
  expect(() => team(cluster, 'other').objects.limitRange).toThrow('only where its quota caps');
});
