import { ApiObject } from 'cdk8s';
import { changesOf } from './plan/support';
import { GpuCluster, GpuTenantProps, NetworkPeer, TenancyAssertions } from '../../src';
import { find, newCluster, synth, team } from '../support/declare';

function teamOf(cluster: GpuCluster, name: string, namespaces: number, props: GpuTenantProps = {}) {
  return team(cluster, name, {
    extraNamespaces: Array.from({ length: namespaces - 1 }, (_, index) => `${name}-${index}`),
    ...props,
  });
}

test("up to 32 namespaces name each other, and more select their tenant's label", () => {
  const cluster = newCluster();
  teamOf(cluster, 'few', 32);
  teamOf(cluster, 'many', 33);
  const [few, many] = ['few', 'many'].map(
    (name) => find(synth(cluster), 'NetworkPolicy', `${name}-allow`).spec.ingress[0].from,
  );
  expect(few).toHaveLength(32);
  expect(many).toEqual([{ podSelector: {} }, { namespaceSelector: { matchLabels: { 'gpu-tenancy/tenant': 'many' } } }]);
});

test("the output grows in step with a tenant's namespaces", () => {
  const [small, large] = [40, 400].map((namespaces) => {
    const cluster = newCluster();
    teamOf(cluster, 'many', namespaces);
    return JSON.stringify(synth(cluster).filter(({ metadata }) => metadata.labels['gpu-tenancy/tenant'])).length;
  });
  expect(large / small).toBeLessThan(10.5);
});

test.each([true, false])(
  'two such tenants reach each other only on a declared path, with createNamespace %s',
  (createNamespace) => {
    const cluster = newCluster();
    const [a, b] = ['a', 'b'].map((name) => teamOf(cluster, name, 33, { createNamespace }));
    TenancyAssertions.fromCluster(cluster).cannotReach('a', 'b');
    a.allowEgressTo(NetworkPeer.tenant(b));
    expect(() => TenancyAssertions.fromCluster(cluster).cannotReach('a', 'b')).toThrow('allows egress');
  },
);

test('a plan sees no path open as a tenant passes 32 namespaces or arrives with more, and sees one that does open', () => {
  const paths = (changes: { id: string; message: string }[]) =>
    changes.filter(({ id }) => id === 'network-opened').map(({ message }) => message);
  expect(paths(changesOf((cluster, after) => teamOf(cluster, 'a', after ? 33 : 32)))).toEqual([]);
  expect(paths(changesOf((cluster, after) => teamOf(cluster, 'a', after ? 32 : 33)))).toEqual([]);
  expect(paths(changesOf((cluster, after) => after && teamOf(cluster, 'a', 33)))).toEqual([]);
  expect(
    paths(
      changesOf((cluster, after) => {
        const tenant = teamOf(cluster, 'a', after ? 33 : 32);
        if (after) tenant.allowEgressTo(NetworkPeer.namespace('db'));
      }),
    ),
  ).toContainEqual(expect.stringContaining('opens egress to namespace db'));
});

test.each([
  [33, 'a', 0],
  [33, 'b', 1],
  [32, 'a', 1],
])('with %i namespaces, an added policy for the label of %s opens %i paths', (namespaces, label, opened) => {
  const changes = changesOf((cluster, after) => {
    teamOf(cluster, 'a', namespaces);
    const spec = {
      podSelector: {},
      ingress: [{ from: [{ namespaceSelector: { matchLabels: { 'gpu-tenancy/tenant': label } } }] }],
    };
    if (after) {
      new ApiObject(cluster, 'own', {
        apiVersion: 'networking.k8s.io/v1',
        kind: 'NetworkPolicy',
        metadata: { name: 'own', namespace: 'a' },
        spec,
      });
    }
  });
  expect(changes.filter(({ id }) => id === 'network-opened')).toHaveLength(opened);
});
