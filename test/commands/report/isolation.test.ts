import fc from 'fast-check';
import { company, fleet, reportOnCluster, twoTeams } from './clusters';
import {
  Enforcement,
  GpuModel,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  Port,
  SharedMpsPool,
  SharedTimeSlicedPool,
} from '../../../src';
import { pairing } from '../../../src/commands/report/pairs';
import { Report } from '../../../src/commands/report/types';
import { newCluster, team, wholePool } from '../../support/declare';
import { loadExample } from '../../support/examples';

const tenantIn = (report: Report, name: string) => report.isolation.tenants.find((tenant) => tenant.name === name)!;
const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.named(['gpu-1']) };

test('each tenant has the basis that its closest outsider leaves it', () => {
  const { verdict } = reportOnCluster(company()).report;
  expect(verdict).toMatchObject({ status: 'enforced', reliesOn: 'partitioning', unmet: [] });
  expect(verdict.tenantsByBasis).toMatchObject({ partitioning: ['ads', 'partner', 'search'], node: ['fraud'] });
  expect(verdict.headline).toMatch(/relies on MIG partitioning.*3 of 4 tenants/);
  expect(reportOnCluster(twoTeams()).report.verdict.headline).toMatch(/relies on device separation/);
});

test('strangers on one time-sliced GPU share its memory', () => {
  const cluster = newCluster();
  const pool = new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 4 });
  ['a', 'b'].forEach((name) => pool.grant(team(cluster, name, { isolation: Isolation.NONE }), { shares: 2 }));
  const { report } = reportOnCluster(cluster);
  expect(tenantIn(report, 'a')).toMatchObject({ basis: 'shared-gpu', met: true });
  expect(tenantIn(report, 'a').sharing[0]).toMatchObject({
    layer: 'gpu-memory',
    outsiders: { count: 1, names: ['b'] },
    trusted: { count: 0 },
  });
  expect(tenantIn(report, 'a').risks[0]).toMatch(/exhaust its GPU's memory/);
});

test('slices that are never on one GPU are separate devices', () => {
  const cluster = newCluster();
  const pool = new MigPartitionedPool(cluster, 'mig', { ...hardware, layouts: [{ '1g.10gb': 7 }, { '3g.40gb': 2 }] });
  pool.grant(team(cluster, 'a'), { slices: { '1g.10gb': 1 } });
  pool.grant(team(cluster, 'b'), { slices: { '3g.40gb': 1 } });
  expect(reportOnCluster(cluster).report.verdict.reliesOn).toBe('device');
});

test('pools of their own do not part tenants whose other pods can meet on any node', () => {
  const basisWith = (isolation: Isolation, tainted = true) => {
    const cluster = newCluster();
    wholePool(cluster, 'one', { tainted }).grant(team(cluster, 'a', { isolation }), { gpus: 4 });
    wholePool(cluster, 'two').grant(team(cluster, 'b'), { gpus: 4 });
    return tenantIn(reportOnCluster(cluster).report, 'a');
  };
  expect(basisWith(Isolation.DEVICE).basis).toBe('device');
  expect(basisWith(Isolation.NODE).basis).toBe('node');
  expect(basisWith(Isolation.NODE, false)).toMatchObject({ basis: 'device', met: false });
});

test('a tenant that is still being adopted leaves outsiders with placement only, and that is no gap', () => {
  const cluster = twoTeams();
  team(cluster, 'legacy', { adoption: { podSecurity: Enforcement.WARN } });
  const { report } = reportOnCluster(cluster);
  expect(report.verdict).toMatchObject({
    status: 'staged',
    reliesOn: 'placement-only',
    unmet: ['blue', 'legacy', 'red'],
  });
  expect(tenantIn(report, 'red').sharing[0]).toMatchObject({ layer: 'gpu-memory', outsiders: { names: ['legacy'] } });
  expect(report.gaps).toEqual([]);
});

test.each([Enforcement.WARN, Enforcement.AUDIT, Enforcement.OFF])(
  'a cluster whose enforcement is %s relies on placement only',
  (enforcement) => {
    const { report } = reportOnCluster(twoTeams(newCluster({ enforcement })));
    expect(report.verdict).toMatchObject({ status: 'staged', reliesOn: 'placement-only' });
    expect(report.controls.map(({ status }) => status)).not.toContain('supported');
  },
);

test('one trust domain has no outsiders, and a tenant named like a domain is not in it', () => {
  const cluster = newCluster();
  ['a', 'b'].forEach((name) => team(cluster, name, { trustDomain: 'staff' }));
  expect(reportOnCluster(cluster).report.verdict.reliesOn).toBe('cluster');
  team(cluster, 'staff');
  expect(reportOnCluster(cluster).report.verdict.reliesOn).toBe('device');
});

test('an admin of two trust domains shows as something that they share', () => {
  const cluster = newCluster();
  ['a', 'b'].forEach((name) => team(cluster, name, { adminGroups: ['ops'] }));
  expect(tenantIn(reportOnCluster(cluster).report, 'a').sharing).toContainEqual({
    layer: 'control-plane',
    what: 'the admin Group ops',
    members: ['a', 'b'],
    outsiders: { count: 1, names: ['b'] },
    trusted: { count: 0, names: [] },
  });
});

test("for any openings, the matrix and the tenants' own lists show exactly the paths that both sides allow", () => {
  const index = fc.integer({ min: 0, max: 4 });
  fc.assert(
    fc.property(fc.array(fc.tuple(index, index), { maxLength: 6 }), fc.subarray([0, 1, 2, 3, 4]), (paths, open) => {
      const cluster = newCluster();
      const tenants = [0, 1, 2, 3, 4].map((at) =>
        team(cluster, `t${at}`, open.includes(at) ? { adoption: { network: false } } : {}),
      );
      paths
        .filter(([from, to]) => from !== to)
        .forEach(([from, to]) => tenants[from].allowEgressTo(NetworkPeer.tenant(tenants[to]), [Port.tcp(80)]));
      const { isolation } = reportOnCluster(cluster).report;
      const pairOf = pairing(isolation);
      isolation.tenants.forEach((sender, from) => {
        const expected = isolation.tenants.filter(
          (_, to) =>
            to !== from &&
            ((open.includes(from) && open.includes(to)) || paths.some((path) => path[0] === from && path[1] === to)),
        );
        expect(isolation.tenants.filter((other) => other !== sender && pairOf(sender, other).connects)).toEqual(
          expected,
        );
        const listed = sender.sharing
          .filter(({ what }) => what.endsWith(', to'))
          .flatMap(({ outsiders }) => outsiders.names);
        expect(listed.sort()).toEqual(expected.map(({ name }) => name));
      });
    }),
    { seed: 8, numRuns: 15 },
  );
});

test('scheduling gives capacity, grants, guarantees, oversubscription and what no one can reach', () => {
  const cluster = twoTeams();
  new SharedMpsPool(cluster, 'mps', { ...hardware, nodes: Nodes.provisioned(1), replicas: 4 }).grant(team(cluster), {
    shares: 3,
    guaranteed: 2,
  });
  const [mps, whole] = reportOnCluster(cluster).report.scheduling.pools.map(({ units }) => units[0]);
  expect(whole).toMatchObject({
    meaning: 'a whole L4 with 24 GB',
    capacity: 8,
    granted: 12,
    guaranteed: 0,
    oversubscribed: 4,
    unreachable: 0,
  });
  expect(mps).toMatchObject({
    capacity: 8,
    granted: 3,
    guaranteed: 2,
    oversubscribed: 0,
    unreachable: 5,
    grants: [{ tenant: 'team', amount: 3, guaranteed: 2 }],
  });
  expect(mps.meaning).toMatch(/^1\/4 of one A100-80GB/);
});

test('every way out is listed under the setting that took it', () => {
  const cluster = newCluster({
    systemNamespaces: ['storage'],
    allowedPriorityClasses: ['urgent'],
    allowedRuntimeClasses: ['gvisor'],
    operator: { toolkitPreinstalled: true },
  });
  wholePool(cluster, 'pool', { nodes: Nodes.manifests(['gpu-1']), tainted: false });
  const props = {
    extraClusterRoles: ['ray'],
    createNamespace: false,
    allowedCapabilities: ['IPC_LOCK'],
    allowedPriorityClasses: ['batch'],
    allowedRuntimeClasses: ['crun'],
    allowedDeviceClasses: ['nic.example.com'],
    allowedNetworkAttachments: ['rdma'],
    allowedVolumeTypes: ['nfs'],
    allowedRuntimeAnnotations: ['io.katacontainers.config.hypervisor.default_memory'],
    allowedExternalIps: ['192.0.2.1'],
    allowNodePorts: true,
    allowLoadBalancers: true,
  };
  const tenant = team(cluster, 'team', {
    ...props,
    adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.AUDIT, network: false, quota: false },
  });
  tenant.allowEgressTo(NetworkPeer.cidr('10.0.0.0/8', ['10.1.0.0/16']), [Port.tcp(80, 90)]);
  tenant.allowIngressFrom(NetworkPeer.namespace('ingress', { app: 'nginx' }));
  cluster.acknowledge('hardening-unverified', 'set in the node image');

  const { exceptions, warnings, gaps } = reportOnCluster(cluster).report;
  const details = Object.fromEntries(
    exceptions.map(({ subject, setting, detail }) => [`${subject.split(' ')[0]} ${setting}`, detail]),
  );
  expect(Object.keys(details).sort()).toEqual(
    [
      ...[
        'systemNamespaces',
        'allowedPriorityClasses',
        'allowedRuntimeClasses',
        'operator.toolkitPreinstalled',
        'dns',
      ].map((setting) => `cluster ${setting}`),
      'pool tainted',
      'pool Nodes.manifests',
      ...[...Object.keys(props), 'allowEgressTo', 'allowIngressFrom'].map((setting) => `tenant ${setting}`),
      ...['admission', 'podSecurity', 'network', 'quota'].map((control) => `tenant adoption.${control}`),
    ].sort(),
  );
  expect(details['cluster systemNamespaces']).toMatch(/gpu-operator, kube-system, storage$/);
  expect(details['tenant allowEgressTo']).toBe('10.0.0.0/8 (except 10.1.0.0/16) on TCP 80-90');
  expect(details['tenant allowIngressFrom']).toBe('namespace ingress (pods app=nginx) on every port');
  expect(warnings.at(-1)).toMatchObject({ id: 'hardening-unverified', reason: 'set in the node image' });
  expect(warnings.filter(({ reason }) => reason === undefined).map(({ id }) => id)).toContain(
    'node-manifests-own-taints',
  );
  expect(gaps).toEqual([]);
});

test('controls name their objects, and integrity needs the stack pinned by digest', () => {
  const { controls } = reportOnCluster(twoTeams()).report;
  expect(controls.map(({ id, status }) => `${id} ${status}`)).toEqual([
    'SC-2 supported',
    'AC-6 supported',
    'SI-7 partial',
    'A.8.22 supported',
    'PR.AA-05 supported',
  ]);
  expect(controls[2].missing).toEqual(["no digest pins NVIDIA's operator, driver, toolkit"]);
  expect(controls[3].objects.NetworkPolicy).toContain('red/red-default-deny');

  const pin = (version: string) => ({ version, digest: `sha256:${'a'.repeat(64)}` });
  const pinned = newCluster({ operator: { pin: pin('v26.7.0'), driver: pin('580.95.05'), toolkit: pin('v1.19.1') } });
  expect(reportOnCluster(pinned).report.controls[2].status).toBe('supported');
});

test('four times the tenants make no more than four times the report, give or take longer numbers', () => {
  const [small, large] = [30, 120].map((tenants) => reportOnCluster(fleet(tenants)));
  for (const format of ['text', 'json', 'html'] as const) {
    expect(large.render(format).length / small.render(format).length).toBeLessThan(4.2);
  }
});

test('what a staged tenant can take is neither out of reach nor for its holder alone', () => {
  const { report } = reportOnCluster(loadExample('university').clusters[0]);
  const units = report.scheduling.pools.flatMap((pool) => pool.units);
  const staged = report.isolation.tenants.filter(({ restrained }) => !restrained).map(({ name }) => name);
  for (const unit of [units.find(({ id }) => id === 'shares'), units.find(({ id }) => id.startsWith('rdma/'))]) {
    expect(unit).toMatchObject({ unreachable: 0, takers: staged });
  }
  expect(staged).toHaveLength(1);
  expect(
    reportOnCluster(company()).report.scheduling.pools.flatMap((pool) => pool.units.flatMap(({ takers }) => takers)),
  ).toEqual([]);
});
