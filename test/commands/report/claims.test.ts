// What the report says must be so.
import { objectsOf, reportOnCluster, reportOnObjects } from './clusters';
import {
  CpuPool,
  Enforcement,
  NetworkPeer,
  Nodes,
  Port,
  SharedTimeSlicedPool,
  TaintEffect,
  GpuModel,
} from '../../../src';
import { newCluster, team, wholePool } from '../../support/declare';
import { EXAMPLES, loadExample } from '../../support/examples';

const example = (name: string) => loadExample(name).clusters[0];
const textOf = (...args: Parameters<typeof reportOnCluster>) =>
  reportOnCluster(...args)
    .render('text')
    .replace(/\s+/g, ' ');

test('tenants that trust each other on one GPU are not called separate, with or without an outsider elsewhere', () => {
  const cluster = newCluster();
  const hardware = { gpu: GpuModel.L4, gpusPerNode: 1, nodes: Nodes.named(['n']) };
  const dev = new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 2 });
  ['a', 'b'].forEach((name) => dev.grant(team(cluster, name, { trustDomain: 'staff' }), { shares: 1 }));
  const lead = /^Isolation report: test =+ a and b share GPU memory .* declared to trust each other, as "staff"/;
  expect(textOf(cluster)).toMatch(lead);
  wholePool(cluster).grant(team(cluster, 'outsider'), { gpus: 1 });
  expect(textOf(cluster)).toMatch(lead);
  expect(textOf(cluster)).toContain('- Shares GPU memory: a, b - Shares nodes, not GPUs: outsider');
});

test("a pool's sum is that of its warning, and a group shows its cap and its order", () => {
  const text = textOf(example('mixed-fleet'));
  expect(text).toContain('its grants add up to 12 GPUs, but it has 8');
  expect(text).toContain(
    'Capacity 8, granted 12, guaranteed 0. Oversubscribed by 4 GPUs: pods can wait while under quota. ' +
      'Grants: notebooks 4; serving up to 8, within its cap of 8 on group inference, which tries a100, then l4',
  );
});

test('a holder without a quota can take all, and one with a quota cannot', () => {
  const unitWith = (quota: boolean) => {
    const cluster = newCluster();
    wholePool(cluster).grant(team(cluster, 'a', { adoption: { quota } }), { gpus: 2 });
    team(cluster, 'elsewhere', { adoption: { quota } });
    return reportOnCluster(cluster).report.scheduling.pools[0].units[0];
  };
  expect(unitWith(false)).toMatchObject({ takers: ['a'], unreachable: 0 });
  expect(unitWith(true)).toMatchObject({ takers: [], unreachable: 2 });
});

test('a quota for pods with requests caps a holder whose LimitRange gives them some, and no other', () => {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster, 'a', { adoption: { quota: false } }), { gpus: 2 });
  const own = (kind: string, spec: object) => ({
    apiVersion: 'v1',
    kind,
    metadata: { name: 'own', namespace: 'a' },
    spec,
  });
  const quota = own('ResourceQuota', { hard: { 'requests.nvidia.com/gpu': '2' }, scopes: ['NotBestEffort'] });
  const takersWith = (...ranges: object[]) =>
    reportOnObjects([...objectsOf(cluster), quota, ...ranges]).report.scheduling.pools[0].units[0].takers;
  expect(takersWith()).toEqual(['a']);
  expect(takersWith(own('LimitRange', { limits: [{ type: 'Container', max: { cpu: '8' } }] }))).toEqual([]);
});

test('a tenant that admission does not hold back takes of a foreign pool only what its quota lets it', () => {
  const cluster = newCluster();
  wholePool(cluster, 'own').grant(team(cluster, 'a', { adoption: { admission: Enforcement.WARN } }), { gpus: 1 });
  wholePool(cluster, 'other');
  expect(reportOnCluster(cluster).report.scheduling.pools[0].units[0]).toMatchObject({
    takers: ['a'],
    takersOfAll: [],
  });
});

test("another vendor's stack is a shortfall of the control on pinned software", () => {
  expect(textOf(example('two-vendors'))).toContain('the stack of amd.com/gpu is installed by something else');
});

test('pools whose labels may match the same nodes are named at the start, until that is acknowledged', () => {
  const cluster = newCluster();
  wholePool(cluster, 'named');
  const taints = [{ key: 'old', effect: TaintEffect.NO_SCHEDULE }];
  wholePool(cluster, 'old', { nodes: Nodes.existing({ count: 1, labels: { rack: 'a' }, taints }) });
  expect(reportOnCluster(cluster).summary()).toContain('The labels of pool old may match');
  cluster.acknowledge('pools-may-overlap', 'checked');
  expect(reportOnCluster(cluster).summary()).not.toContain('may match');
});

test('a path through an address range is a guess that names its rule, and a declared one is not', () => {
  const cluster = newCluster();
  const [a, , c] = ['a', 'open', 'c'].map((name) => team(cluster, name, { adoption: { network: name !== 'open' } }));
  a.allowEgressTo(NetworkPeer.cidr('10.20.0.0/24'), [Port.tcp(443)]);
  a.allowEgressTo(NetworkPeer.tenant(c));
  expect(reportOnCluster(cluster).report.isolation.tenants[0].network).toMatchObject({
    reaches: ['c', 'open'],
    guesses: [{ tenant: 'open', rules: expect.stringContaining('a allows egress to 10.20.0.0/24') }],
  });
  expect(textOf(cluster)).toContain(
    'a path out, to: 1 outsider (c) an address range may be a path out, to: 1 outsider (open)',
  );
});

test.each(EXAMPLES.filter((name) => loadExample(name).clusters.length > 0))(
  "without a tenant's quota, the %s example has that gap and no other",
  (name) => {
    const objects = objectsOf(example(name));
    const { tenants } = reportOnObjects(objects).report.isolation;
    for (const { name: lost } of tenants.slice(0, 3)) {
      const { report } = reportOnObjects(objects.filter(({ metadata }) => metadata.name !== `${lost}-quota`));
      expect([report.gaps.map(({ object }) => object), report.stricter, report.unknown.tenants]).toEqual([
        [`ResourceQuota ${lost}/${lost}-quota`],
        [],
        [lost],
      ]);
      const restraints = (some: typeof tenants) => some.map(({ restrained }) => restrained);
      expect(restraints(report.isolation.tenants)).toEqual(restraints(tenants.filter((one) => one.name !== lost)));
      expect(report.scheduling.pools.flatMap(({ units }) => units).filter(({ unreachable }) => unreachable)).toEqual(
        [],
      );
    }
  },
);

test('an edited policy is still a gap beside a lost record', () => {
  const objects = objectsOf(example('university')).filter(({ metadata }) => metadata.name !== 'vision-quota');
  objects
    .find(({ kind, metadata }) => /Policy$/.test(kind) && metadata.name === 'gpu-tenancy-pods')
    .spec.validations.pop();
  expect(reportOnObjects(objects).report.gaps.map(({ object }) => object)).toContain(
    'ValidatingAdmissionPolicy gpu-tenancy-pods',
  );
});

test("it shows priorities, environments, splits, loans, queues, vendors, suspension and a CPU pool's holder", () => {
  const teams = textOf(example('teams'));
  for (const words of [
    'urgent: 1000, evicts lower pods',
    'ranking-prod, with its own admins, members, viewers, quota, network',
    'ranking 8 (6 for ranking-prod, 2 for ranking-stage)',
    'Loans, beyond the grants: ranking 8 from 2027-01-04T08:00:00Z until 2027-01-18T08:00:00Z (launch)',
  ]) {
    expect(teams).toContain(words);
  }
  expect(textOf(example('queueing'))).toContain("Queues Pods wait in their tenant's queue");
  expect(textOf(example('two-vendors'))).toContain('amd.com/gpu One unit is a whole MI300X');
  expect(textOf(example('nvlink'))).toContain("NVLink joins the GPUs of a rack's nodes");
  const cluster = newCluster();
  new CpuPool(cluster, 'cpu', { nodes: Nodes.named(['n']) }).grant(team(cluster, 'paused', { suspended: true }));
  expect(textOf(cluster)).toMatch(/Held by: paused .* Suspended Nothing new is admitted/);
});
