import { auditAgainst, objectsOf, scratchFile } from './commands';
import { ControlPlane, KubeObject, ref, sharedControlPlane, VERSIONS } from './harness';
import { Enforcement, GpuTenantProps, NetworkPeer, Port } from '../../src';
import { parseManifests } from '../../src/kube/files';
import { pathsOf } from '../../src/readings/network/paths';
import { gpuTenancy } from '../cli/folders';
import { adminOf, newCluster, synth, team } from '../support/declare';

const named = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
const DATABASE = { ipBlock: { cidr: '10.1.0.0/16' } };
const TO_DNS = {
  to: [{ ...named('kube-system'), podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } } }],
  ports: [{ port: 53, protocol: 'UDP' }, { port: 53 }],
};
const policy = (namespace: string, rules: object): KubeObject => ({
  ...ref('NetworkPolicy', 'own', namespace),
  spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'], ...rules },
});

const TENANTS: Record<string, GpuTenantProps> = {
  team: { extraNamespaces: ['team-dev'] },
  repeating: { allowRepeatedPaths: true },
  warned: { adoption: { admission: Enforcement.WARN } },
  adopting: { adoption: { network: false } },
};

describe.each(VERSIONS)('closing a path on Kubernetes %s', (version) => {
  let plane: ControlPlane;
  const attempt = (tenant: string, rules: object) =>
    plane.try.create(policy(tenant, rules), { as: adminOf(tenant), dryRun: true });

  function declare(isOpen: boolean, tenants = TENANTS) {
    const cluster = newCluster({ kubernetesVersion: version });
    for (const [name, props] of Object.entries(tenants)) {
      const tenant = team(cluster, name, props);
      if (isOpen) {
        tenant.allowEgressTo(NetworkPeer.cidr(DATABASE.ipBlock.cidr));
        tenant.allowIngressFrom(NetworkPeer.namespace('ingress'), [Port.tcp(80)]);
      }
    }
    return synth(cluster);
  }

  beforeAll(async () => {
    plane = await sharedControlPlane(version);
    await plane.install(declare(true));
  });
  afterAll(() => plane.stop());

  test.each([
    ['an opened range', { egress: [{ to: [DATABASE] }] }],
    ['an opened range on the port of DNS', { egress: [{ to: [DATABASE], ports: TO_DNS.ports }] }],
    ['an opened namespace', { ingress: [{ from: [named('ingress')], ports: [{ port: 80 }] }] }],
    ['its other namespace', { egress: [{ to: [{ podSelector: {} }, named('team-dev')] }] }],
  ])('a copy of %s is refused', async (_, rules) => {
    expect((await attempt('team', rules)).message).toContain('[repeated-path]');
  });

  test('its own pods, its own namespace and DNS are admitted', async () => {
    const rules = { ingress: [{ from: [{ podSelector: {} }, named('team')] }], egress: [TO_DNS] };
    expect(await attempt('team', rules)).toMatchObject({ message: '', warnings: [] });
  });

  test("the way out and adoption's stages admit a copy", async () => {
    const copy = { egress: [{ to: [DATABASE] }] };
    expect(await attempt('repeating', copy)).toMatchObject({ message: '', warnings: [] });
    expect(await attempt('adopting', copy)).toMatchObject({ message: '', warnings: [] });
    const warnings = [expect.stringContaining('[repeated-path]')];
    expect(await attempt('warned', copy)).toMatchObject({ message: '', warnings });
  });

  test('a copy that is older than the rule is named by the audit, and can still be labelled and deleted', async () => {
    const as = adminOf('repeating');
    const own = await plane.create(policy('repeating', { egress: [{ to: [DATABASE] }] }), { as });
    const stricter = declare(true, { ...TENANTS, repeating: {} });
    const { findings } = await auditAgainst(plane, stricter);
    expect(findings.filter(({ id }) => id === 'exception-outlived').map(objectsOf)).toEqual([
      ['NetworkPolicy repeating/own'],
    ]);
    await plane.install(stricter);
    await plane.patch(own, { metadata: { labels: { reviewed: 'no' } } }, { as });
    await plane.delete(own, { as });
  });

  test("a chart's policy is admitted once placed, and the path closes with the declaration", async () => {
    const chart = policy('team', { egress: [{ to: [DATABASE, { podSelector: {} }] }, TO_DNS] });
    const flags = ['--against', scratchFile(plane, declare(true)), '--namespace', 'team'];
    const { stdout, stderr } = await gpuTenancy('place', scratchFile(plane, [chart]), ...flags);
    expect(stderr).toContain('no longer names egress to 10.1.0.0/16');
    await plane.create(parseManifests(Buffer.from(stdout), 'placed')[0], { as: adminOf('team') });

    const reachesDatabase = async () =>
      pathsOf(await plane.list('NetworkPolicy', { namespace: 'team' }), 'egress').some(({ block }) => block);
    expect(await reachesDatabase()).toBe(true);
    await plane.install(declare(false));
    expect(await reachesDatabase()).toBe(false);
  });
});
