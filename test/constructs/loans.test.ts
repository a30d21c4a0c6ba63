import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { ApiObject, Chart, Testing } from 'cdk8s';
import {
  Allocation,
  Enforcement,
  GpuCluster,
  GpuClusterProps,
  GpuLoan,
  GpuLoanProps,
  GpuModel,
  GpuQueueing,
  Isolation,
  Nodes,
  PoolGroup,
  PriorityLevel,
  SharedTimeSlicedPool,
  TenancyAssertions,
  TenantFile,
} from '../../src';
import { guaranteesOf } from '../../src/model/guarantees';
import { findingsOf } from '../../src/model/rules';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const day = (number: number) => `2027-01-${String(number).padStart(2, '0')}T00:00:00Z`;
const during = (first: number, end: number) => ({ from: day(first), until: day(end), reason: 'a launch' });
const errorsOf = (cluster: GpuCluster) =>
  findingsOf(cluster._declaration.model())
    .filter(({ stopsSynthesis }) => stopsSynthesis)
    .map(({ id, message }) => `${id}: ${message}`);

function estate(props: Partial<GpuClusterProps> = {}) {
  const cluster = newCluster(props);
  const [pool, tenant] = [wholePool(cluster, 'pool', { gpusPerNode: 8 }), team(cluster)];
  pool.grant(tenant, { gpus: 2 });
  const lend = (terms: Partial<GpuLoanProps> = {}, id = 'launch') =>
    new GpuLoan(cluster, id, { pool, tenant, gpus: 4, ...during(1, 15), ...terms });
  return { cluster, pool, tenant, lend };
}

afterEach(() => jest.useRealTimers());

test('a loan changes no placement on the grants, and is placed on only by its name', () => {
  const { cluster, tenant, lend } = estate();
  const before = JSON.stringify(tenant.placement());
  const loan = lend({ pool: wholePool(cluster, 'spare') });
  expect(JSON.stringify(tenant.placement())).toBe(before);
  expect(tenant.placement({ poolName: 'launch', count: 4 })).toMatchObject({
    priorityClassName: 'gpu-tenancy-loan-launch',
    nodeSelector: { 'gpu-tenancy/pool': 'spare' },
  });
  expect(tenant.placement({ pool: loan })).toEqual(tenant.placement({ poolName: 'launch' }));
  expect(() => tenant.placement({ poolName: 'spare' })).toThrow("holds no grant on pool 'spare'");
  expect(() => tenant.placement({ pool: loan, count: 5 })).toThrow('holds 4');
  expect(readModel(synth(cluster))!.tenants).toEqual(cluster._declaration.model().tenants);
  TenancyAssertions.fromCluster(cluster).holdsDeclaration();
});

test('a workload keeps its priority on a loan, and the output is the same before, in and after the period', () => {
  const outputs = ['2026-06-01T00:00:00Z', day(7), '2030-01-01T00:00:00Z'].map((now) => {
    jest.useFakeTimers({ now: new Date(now) });
    const cluster = newCluster();
    const tenant = team(cluster, 'team', { allowedPriorityClasses: ['urgent'] });
    new GpuLoan(cluster, 'launch', { pool: wholePool(cluster), tenant, gpus: 4, ...during(1, 15) });
    new PriorityLevel(cluster, 'urgent', { value: 1000 });
    const chart = new Chart(cluster.node.scope!, 'work', { namespace: 'team' });
    const spec = { priorityClassName: 'urgent', containers: [{ name: 'main', image: 'train' }] };
    tenant.place(new ApiObject(chart, 'pod', { apiVersion: 'v1', kind: 'Pod', spec }), { poolName: 'launch' });
    return [...synth(cluster), ...Testing.synth(chart)];
  });
  expect(outputs[0].at(-1).spec.priorityClassName).toBe('gpu-tenancy-loan-launch.urgent');
  expect(find(outputs[0], 'PriorityClass', 'gpu-tenancy-loan-launch.urgent').value).toBe(1000);
  expect(outputs.slice(1)).toEqual([outputs[0], outputs[0]]);
});

test('only its own namespace gets a loan', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  tenant.addNamespace('team-prod');
  new GpuLoan(cluster, 'launch', {
    pool: wholePool(cluster),
    tenant,
    namespace: 'team-prod',
    gpus: 4,
    ...during(1, 2),
  });
  const capOf = (name: string) => find(synth(cluster), 'ResourceQuota', name).spec.hard['requests.nvidia.com/gpu'];
  expect(['team-quota', 'team-prod-quota', 'team-prod.launch'].map(capOf)).toEqual(['0', '4', '4']);
});

test('times are kept in UTC, and a fraction never widens the period', () => {
  const { cluster, lend } = estate();
  lend({ from: '2027-01-01T01:00:00.2+01:00', until: '2027-01-14T19:00:00.9-05:00' });
  expect(cluster._declaration.tenant('team').loans).toMatchObject([{ from: '2027-01-01T00:00:01Z', until: day(15) }]);
});

test.each<[Partial<GpuLoanProps>, string]>([
  [{ until: '2027-01-15T00:00:00' }, 'no RFC 3339 time with a zone'],
  [{ from: '2027-01-01' }, 'no RFC 3339 time with a zone'],
  [{ until: '2027-02-30T00:00:00Z' }, 'no RFC 3339 time with a zone'],
  [{ until: undefined }, 'until is undefined'],
  [{ from: day(20) }, `it ends at ${day(15)}, which is not after its start at ${day(20)}`],
  [{ from: day(15) }, 'not after its start'],
  [{ reason: ' ' }, 'reason is'],
  [{ gpus: undefined }, 'has no gpus'],
  [{ gpus: undefined, shares: 2 }, "unknown prop 'shares'"],
  [{ namespace: 'elsewhere' }, "use one of the tenant's namespaces: team"],
])('%j is refused, and leaves nothing behind', (terms, message) => {
  const { cluster, lend } = estate();
  const before = synth(cluster);
  expect(() => lend(terms)).toThrow(message);
  expect(synth(cluster)).toEqual(before);
});

test('a loan shares its name with pools and groups, and lends no group', () => {
  const { cluster, pool, tenant, lend } = estate();
  lend();
  expect(() => wholePool(tenant as any, 'launch')).toThrow("a loan named 'launch' already exists");
  expect(() => new GpuLoan(tenant, 'pool', { pool, tenant, gpus: 1, ...during(1, 2) })).toThrow(
    "a pool named 'pool' already exists",
  );
  expect(() => lend({ pool: new PoolGroup(cluster, 'any', { pools: [pool] }) as any }, 'x')).toThrow('use a pool');
});

describe('promises are proved for the loans that are open at once', () => {
  test.each([
    [10, []],
    [9, [expect.stringMatching(/^guarantee-unmet: while the loans 'a', 'b' are open, it is guaranteed 4 GPUs/)]],
  ])('a guarantee, with a second loan from day %i', (start, errors) => {
    const cluster = newCluster();
    const pool = wholePool(cluster, 'pool', { gpusPerNode: 8 });
    pool.grant(team(cluster, 'owner'), { gpus: 4, guaranteed: 4 });
    new GpuLoan(cluster, 'a', { pool, tenant: team(cluster, 'ann'), gpus: 4, ...during(1, 10) });
    new GpuLoan(cluster, 'b', { pool, tenant: team(cluster, 'bob'), gpus: 3, ...during(start, 20) });
    expect(errorsOf(cluster)).toEqual(errors);
    expect(guaranteesOf(cluster._declaration.model())).toMatchObject([{ needed: start === 10 ? 8 : 11 }]);
  });

  test.each([
    [10, 0],
    [9, 2],
  ])('shared GPUs, with a second loan from day %i', (start, errors) => {
    const cluster = newCluster();
    const hardware = { gpu: GpuModel.L4, gpusPerNode: 2, nodes: Nodes.named(['gpu-1']) };
    const pool = new SharedTimeSlicedPool(cluster, 'pool', { ...hardware, replicas: 4 });
    new GpuLoan(cluster, 'a', { pool, tenant: team(cluster, 'ann'), shares: 2, ...during(1, 10) });
    new GpuLoan(cluster, 'b', { pool, tenant: team(cluster, 'bob'), shares: 2, ...during(start, 20) });
    expect(errorsOf(cluster)).toEqual(Array(errors).fill(expect.stringMatching(/^isolation-device: while/)));
  });

  test("a NODE tenant's pool is lent to no outsider, and a loan fits its pool together with the grant", () => {
    const { cluster, lend } = estate();
    const pool = wholePool(cluster, 'vault');
    pool.grant(team(cluster, 'bank', { isolation: Isolation.NODE }), { gpus: 1 });
    lend({ pool, gpus: 1 });
    lend({ gpus: 7, ...during(20, 21) }, 'large');
    expect(errorsOf(cluster).map((error) => error.split(',')[0])).toEqual([
      "isolation-node: while the loan 'launch' is open",
      "grant-exceeds-pool: while the loan 'large' is open",
    ]);
  });

  test("a group's guarantee counts a loan on one of its pools", () => {
    const cluster = newCluster();
    const pools = [wholePool(cluster, 'a'), wholePool(cluster, 'b')];
    new PoolGroup(cluster, 'any', { pools }).grant(team(cluster, 'owner'), { gpus: 6, guaranteed: 6 });
    const tenant = team(cluster);
    new GpuLoan(cluster, 'small', { pool: pools[0], tenant, gpus: 2, ...during(1, 5) });
    expect(errorsOf(cluster)).toEqual([]);
    new GpuLoan(cluster, 'more', { pool: pools[1], tenant, gpus: 1, ...during(4, 9) });
    expect(errorsOf(cluster)).toEqual([expect.stringMatching(/^guarantee-unmet: while the loans 'more', 'small'/)]);
  });
});

test('a loan that could not be counted or ended says why', () => {
  const reasonWith = (props: Partial<GpuClusterProps>, queued?: 'pool' | 'another') => {
    const { cluster, pool, lend } = estate(props);
    lend();
    if (queued) {
      new GpuQueueing(cluster, 'queues', { pools: [queued === 'pool' ? pool : wholePool(cluster, 'another')] });
    }
    return errorsOf(cluster).filter((error) => error.includes('loan'));
  };
  expect(reasonWith({ allocation: Allocation.DRA })).toEqual([expect.stringContaining('a quota on claims')]);
  expect(reasonWith({ enforcement: Enforcement.OFF })).toEqual([expect.stringContaining('would never end')]);
  expect(reasonWith({}, 'pool')).toEqual([expect.stringContaining("Kueue's quotas have no clock")]);
  expect(reasonWith({}, 'another')).toEqual([]);
});

test('a file gives the same objects as the construct, and names the line of a time without a zone', () => {
  const folder = mkdtempSync(join(tmpdir(), 'loans-'));
  const read = (until: string) => {
    const [cluster, path] = [newCluster(), join(folder, 'tenants.yaml')];
    wholePool(cluster, 'pool', { gpusPerNode: 8 });
    writeFileSync(
      path,
      `tenants:
  - name: team
    adminGroups: [team]
    grants: [{ pool: pool, gpus: 2 }]
    loans:
      - { name: launch, pool: pool, gpus: 4, from: ${day(1)}, reason: a launch,
          until: ${until} }
`,
    );
    new TenantFile(cluster, 'Tenants', { path });
    return synth(cluster);
  };
  try {
    const { cluster, lend } = estate();
    lend();
    expect(read(day(15))).toEqual(synth(cluster));
    expect(() => read('2027-01-15T00:00:00')).toThrow(/tenants.yaml:7\b.*no RFC 3339 time with a zone/);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
