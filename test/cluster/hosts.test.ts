import { auditAgainst, objectsOf } from './commands';
import { ControlPlane, KubeObject, ref, schemalessCrd, sharedControlPlane, VERSIONS } from './harness';
import { Enforcement, GpuTenantProps } from '../../src';
import { refusingRule } from '../../src/admission/probes';
import { adminOf, newCluster, synth, team } from '../support/declare';

const ALIAS = 'nginx.ingress.kubernetes.io/server-alias';
const PUBLISHED = 'external-dns.alpha.kubernetes.io/hostname';
const backend = { service: { name: 'web', port: { number: 80 } } };
const http = { paths: [{ path: '/', pathType: 'Prefix', backend }] };

const object = (apiVersion: string, kind: string) => (spec: object, metadata?: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'web', ...metadata },
  spec,
});
const ingress = object('networking.k8s.io/v1', 'Ingress');
const service = object('v1', 'Service');
const route = object('gateway.networking.k8s.io/v1', 'HTTPRoute');
const serving = (...hosts: Array<string | undefined>) => ({ rules: hosts.map((host) => ({ host, http })) });
const forwarding = (externalName: string) => service({ type: 'ExternalName', externalName });
const inside = (namespace: string, { metadata, ...rest }: KubeObject) => ({
  ...rest,
  metadata: { ...metadata, namespace },
});

const ROUTE_ROLE = {
  ...ref('ClusterRole', 'routes'),
  rules: [{ apiGroups: ['gateway.networking.k8s.io'], resources: ['httproutes'], verbs: ['create'] }],
};
const TENANTS: Record<string, GpuTenantProps> = {
  ads: {
    allowedHosts: ['ads.example.com', '*.ads.example.com'],
    allowedExternalNames: ['db.example.org'],
    extraClusterRoles: ['routes'],
  },
  shop: { allowedHosts: ['shop.example.com'] },
  balanced: { allowHostlessIngresses: true },
  warned: { adoption: { admission: Enforcement.WARN } },
};

describe.each(VERSIONS)('hosts on Kubernetes %s', (version) => {
  let plane: ControlPlane;
  const declare = (tenants: typeof TENANTS) => {
    const cluster = newCluster({ kubernetesVersion: version });
    Object.entries(tenants).forEach(([name, props]) => team(cluster, name, props));
    return synth(cluster);
  };
  const attempt = (tenant: string, subject: KubeObject) =>
    plane.try.create(inside(tenant, subject), { as: adminOf(tenant), dryRun: true });
  const verdictOf = ({ ok, message }: { ok: boolean; message: string }) =>
    ok ? 'admitted' : (refusingRule(message) ?? message);

  beforeAll(async () => {
    plane = await sharedControlPlane(version);
    const crd = schemalessCrd('gateway.networking.k8s.io/v1', 'HTTPRoute');
    crd.metadata.annotations = { 'api-approved.kubernetes.io': 'unapproved, for a test' };
    await plane.addCrd(crd);
    await plane.install([ROUTE_ROLE, ...declare(TENANTS)]);
  });
  afterAll(() => plane.stop());

  const own = serving('ads.example.com');
  const shared = [{ name: 'shared', namespace: 'gateways' }];
  test.each([
    ["its host and a neighbour's", ingress(own), ingress(serving('ads.example.com', 'shop.example.com'))],
    [
      'a name under its domain, and one that ends alike',
      ingress(serving('a.b.ads.example.com')),
      ingress(serving('bads.example.com')),
    ],
    ['its wildcard and a wider one', ingress(serving('*.ads.example.com')), ingress(serving('*.example.com'))],
    ['a rule with and without a host', ingress(own), ingress(serving('ads.example.com', undefined))],
    ['a rule and a default backend', ingress(own), ingress({ ...own, defaultBackend: backend })],
    [
      'the hosts of a certificate',
      ingress({ ...own, tls: [{ hosts: ['ads.example.com'] }, { secretName: 'any' }] }),
      ingress({ ...own, tls: [{ hosts: ['ads.example.com', 'shop.example.com'] }] }),
    ],
    [
      'aliases',
      ingress(own, { annotations: { [ALIAS]: 'A.ads.example.com, b.ads.example.com' } }),
      ingress(own, { annotations: { [ALIAS]: 'a.ads.example.com, Shop.example.com' } }),
    ],
    [
      'an alias, and two that a space separates',
      ingress(own, { annotations: { [ALIAS]: 'a.ads.example.com' } }),
      ingress(own, { annotations: { [ALIAS]: 'shop.example.com a.ads.example.com' } }),
    ],
    [
      'names to publish',
      service({ ports: [{ port: 80 }] }, { annotations: { [PUBLISHED]: 'ads.example.com.' } }),
      service({ ports: [{ port: 80 }] }, { annotations: { [PUBLISHED]: 'shop.example.com.' } }),
    ],
    [
      "a route's hosts",
      route({ parentRefs: shared, hostnames: ['ads.example.com'], rules: [{}] }),
      route({ parentRefs: shared, hostnames: ['shop.example.com'] }),
    ],
    [
      'its own and a shared Gateway, without hosts',
      route({ parentRefs: [{ name: 'own' }] }),
      route({ parentRefs: shared }),
    ],
  ])('admission tells apart %s', async (_, allowed, refused) => {
    const results = await Promise.all([allowed, refused].map((subject) => attempt('ads', subject)));
    expect(results.map(verdictOf)).toEqual(['admitted', 'ingress-host']);
  });

  test("a refusal names the host and the tenant's own", async () => {
    expect((await attempt('shop', ingress(serving('www.shop.example.com')))).message).toContain(
      '(claimed: www.shop.example.com. Its own: shop.example.com)',
    );
  });

  test.each([
    ['web.ads.svc.cluster.local', 'admitted'],
    ['web.ads.svc.cluster.local.', 'admitted'],
    ['db.example.org', 'admitted'],
    ['web.shop.svc.cluster.local', 'external-name'],
    ['web.shop', 'external-name'],
    ['web.ads.svc.example.org', 'external-name'],
  ])('an ExternalName for %s is %s', async (name, verdict) => {
    expect(verdictOf(await attempt('ads', forwarding(name)))).toBe(verdict);
  });

  test('the way out admits an Ingress without a host, but none for the host of another', async () => {
    expect(verdictOf(await attempt('balanced', ingress({ defaultBackend: backend })))).toBe('admitted');
    expect(verdictOf(await attempt('balanced', ingress(own)))).toBe('ingress-host');
  });

  test('a tenant whose admission only warns is warned', async () => {
    const warnings = [expect.stringContaining('[ingress-host]')];
    expect(await attempt('warned', ingress(own))).toMatchObject({ ok: true, warnings });
  });

  test('once a host moves, the audit names what still claims it, which can be let go but not redirected', async () => {
    const as = adminOf('ads');
    const older = await plane.create(inside('ads', ingress(own, { finalizers: ['example.com/lb'] })), { as });
    const forwarder = await plane.create(inside('ads', forwarding('db.example.org')), { as });
    const moved = declare({ ...TENANTS, ads: {}, shop: { allowedHosts: ['ads.example.com'] } });
    const { findings } = await auditAgainst(plane, moved);
    expect(
      findings
        .filter(({ id }) => id === 'exception-outlived')
        .flatMap(objectsOf)
        .sort(),
    ).toEqual(['Ingress ads/web', 'Service ads/web']);

    await plane.install(moved);
    expect(verdictOf(await attempt('shop', ingress(own)))).toBe('admitted');
    const rename = [{ op: 'replace', path: '/spec/rules/0/http/paths/0/backend/service/name', value: 'other' }];
    expect(verdictOf(await plane.try.patch(older, rename, { as }))).toBe('ingress-host');
    const redirect = { spec: { externalName: 'web.shop.svc.cluster.local' } };
    expect(verdictOf(await plane.try.patch(forwarder, redirect, { as }))).toBe('external-name');
    for (const subject of [older, forwarder]) {
      await plane.patch(subject, { metadata: { annotations: { state: 'ending' }, finalizers: null } }, { as });
      await plane.delete(subject, { as });
    }
  });
});
