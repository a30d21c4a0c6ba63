import { ApiObject } from 'cdk8s';
import { changesOf } from './plan/support';
import { GpuCluster, NamespaceOptions, NetworkPeer, TenancyAssertions } from '../../src';
import { exceptionsOf } from '../../src/commands/report/exceptions';
import { ConnectionPlanner } from '../../src/commands/verify/pods/connections';
import { newCluster, team } from '../support/declare';

const API_SERVER = NetworkPeer.apiServer(['10.0.0.1/32']);
const PROD = { adminGroups: ['oncall'], memberGroups: [], quota: { cpu: 64 }, isolated: true };

function withProd(cluster: GpuCluster, options: NamespaceOptions = PROD) {
  const tenant = team(cluster, 'a', { quota: { cpu: 8 } });
  tenant.addNamespace('a-prod', options);
  return tenant;
}
const lines = (changes: ReadonlyArray<{ id: string; message: string }>) =>
  changes.map(({ id, message }) => `${id}: ${message}`);

test('plan says who and what gets in when a namespace stops being an environment', () => {
  expect(lines(changesOf((cluster, after) => withProd(cluster, after ? {} : PROD)))).toEqual(
    expect.arrayContaining([
      'network-opened: opens ingress from namespace a on every port in namespace a-prod',
      expect.stringContaining('access-widened: in namespace a-prod, new admins: Group a'),
      expect.stringContaining('access-revoked: in namespace a-prod, no longer admins: Group oncall'),
      'quota-shrinks: in namespace a-prod, its cap on requests.cpu goes from 64 to 8',
    ]),
  );
});

test("plan finds a new environment's own people weakening, and a path into it", () => {
  const planned = (opens: boolean) =>
    changesOf((cluster, after) => {
      const tenant = after ? withProd(cluster) : team(cluster, 'a', { quota: { cpu: 8 } });
      if (after && opens) {
        tenant.allowEgressTo(NetworkPeer.tenant(tenant, { namespace: 'a-prod' }), undefined, { namespace: 'a' });
      }
    });
  expect(lines(planned(false))).toEqual([
    'access-widened: in namespace a-prod, new admins: Group oncall, who can run pods as this tenant',
    'tenant-added: gains namespace a-prod',
  ]);
  expect(lines(planned(true))).toContain('network-opened: opens egress to namespace a-prod on every port');
});

test('plan calls an account that joins two environments weakening', () => {
  const account = { memberServiceAccounts: [{ name: 'ci', namespace: 'a' }] };
  expect(lines(changesOf((cluster, after) => withProd(cluster, { ...PROD, ...(after && account) })))).toContain(
    'trust-widened: Group a can act as ServiceAccount a/ci, one of the members of namespace a-prod',
  );
});

test('plan names the policies that an apply leaves open, which takes two dropped sets of labels', () => {
  const dropping = (apps: string[]) =>
    lines(
      changesOf((cluster, after) => {
        const tenant = team(cluster, 'a');
        (after ? [] : apps).forEach((app) => tenant.allowEgressTo(API_SERVER, undefined, { podLabels: { app } }));
      }),
    );
  expect(dropping(['hub'])).toEqual([
    'network-closed: closes egress to 10.0.0.1/32 for its pods with app=hub on TCP 443, TCP 6443',
  ]);
  expect(dropping(['hub', 'proxy'])).toContainEqual(
    expect.stringMatching(/run kubectl delete networkpolicy -n a a.allow-pods-2$/),
  );
});

test('the snapshot and the report name the namespace of what differs', () => {
  const cluster = newCluster();
  withProd(cluster).allowEgressTo(API_SERVER, undefined, { namespace: 'a-prod', podLabels: { app: 'hub' } });
  expect(TenancyAssertions.fromCluster(cluster).snapshot().split('\n')).toEqual(
    expect.arrayContaining([
      '  admins in a-prod: Group oncall',
      '  members in a-prod: none',
      '  caps in a-prod: requests.cpu=64',
      '  network in a-prod: isolated',
      '  egress to 10.0.0.1/32 for its pods with app=hub on TCP 443, TCP 6443, only in a-prod',
    ]),
  );
  expect(exceptionsOf(cluster._declaration.model())).toContainEqual({
    subject: 'tenant a',
    setting: 'allowEgressTo',
    detail: '10.0.0.1/32 on TCP 443 and TCP 6443, for its pods app=hub in a-prod',
  });
});

const metadata = { name: 'extra', namespace: 'a-prod' };
const binding = (subject: object) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'RoleBinding',
  metadata,
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'admin' },
  subjects: [subject],
});
const fromDevelopment = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata,
  spec: {
    podSelector: {},
    ingress: [{ from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'a' } } }] }],
  },
};

test.each([
  ['admins', binding({ kind: 'Group', name: 'a' })],
  ['service accounts', binding({ kind: 'ServiceAccount', name: 'default', namespace: 'a' })],
  ['pods', fromDevelopment],
])('an object that lets a sibling’s %s in breaks the declaration only in an environment', (_, object) => {
  const judge = (options: NamespaceOptions) => () => {
    const cluster = newCluster();
    withProd(cluster, options);
    new ApiObject(cluster, 'extra', object);
    TenancyAssertions.fromCluster(cluster).holdsDeclaration();
  };
  expect(judge({})).not.toThrow();
  expect(judge(PROD)).toThrow('a-prod/extra');
});

test('verify expects no connection to an isolated namespace, and one to the others', () => {
  const cluster = newCluster();
  withProd(cluster).addNamespace('a-dev');
  const model = cluster._declaration.model();
  const planner = new ConnectionPlanner(model, model.tenants, 'default');
  const inside = planner.plan(model.tenants[0]).connections.filter(({ from, to }) => from.tenant && to.tenant);
  expect(inside.map(({ to, isDeclared }) => [to.lastNamespace, isDeclared])).toEqual([
    ['a-dev', true],
    ['a-prod', false],
  ]);
  expect(planner.isOpen(inside[1].from, inside[1].to, () => true)).toBe(false);
});
