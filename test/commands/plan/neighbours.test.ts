import { changesOf } from './support';
import { GpuLoan, GpuQueueing, Nodes, PoolGroup } from '../../../src';
import { team, wholePool } from '../../support/declare';

const linesOf = (...args: Parameters<typeof changesOf>) =>
  changesOf(...args).map(({ impact, id, subject, message }) => `${impact} ${id} ${subject}: ${message}`);
const crowding = (...args: Parameters<typeof changesOf>) => linesOf(...args).filter((line) => /crowded/.test(line));

describe('people', () => {
  test('a new admin group of an existing tenant is weakening', () => {
    expect(linesOf((cluster, after) => team(cluster, 'a', { adminGroups: after ? ['a', 'interns'] : ['a'] }))).toEqual([
      'weakening access-widened tenant a: new admins: Group interns, who can read its Secrets and data, and run anything as it',
    ]);
  });

  test("a new tenant's people are harmless, and so is a step down", () => {
    const impacts = (...args: Parameters<typeof changesOf>) => changesOf(...args).map(({ id }) => id);
    expect(impacts((cluster, after) => after && team(cluster))).toEqual(['tenant-added', 'access-granted']);
    const role = (key: string) => ({ [key]: ['eve'] });
    expect(impacts((cluster, after) => team(cluster, 'a', role(after ? 'viewerUsers' : 'adminUsers')))).toEqual([
      'access-revoked',
      'access-granted',
    ]);
    expect(impacts((cluster, after) => team(cluster, 'a', role(after ? 'adminUsers' : 'viewerUsers')))).toContain(
      'access-widened',
    );
  });
});

describe('a pool of 4', () => {
  const growing = (from: number, to: number, guaranteed?: number) =>
    crowding((cluster, after) => {
      const pool = wholePool(cluster);
      pool.grant(team(cluster, 'a'), { gpus: 2, guaranteed });
      pool.grant(team(cluster, 'b'), { gpus: after ? to : from });
    });

  test('a grant that oversubscribes it names the neighbour who can now wait', () => {
    expect(growing(2, 3)).toEqual([
      "disruptive neighbour-crowded pool pool: the others' grants leave less of its 4 GPUs, so " +
        'a (sure of 1 of its 2, down from 2) can be kept waiting while under quota',
    ]);
    expect(growing(3, 4)).toEqual([expect.stringContaining('a (sure of 0 of its 2, down from 1)')]);
  });

  test('a grant that fits, stays or shrinks crowds no one', () => {
    expect([growing(1, 2), growing(3, 3), growing(4, 3)]).toEqual([[], [], []]);
  });

  test('so do a loan, a group that overflows to it, and the loss of a node', () => {
    const changing = (change: (cluster: any, pool: any, other: any) => unknown) =>
      crowding((cluster, after) => {
        const [pool, other] = [wholePool(cluster), team(cluster, 'b')];
        pool.grant(team(cluster, 'a'), { gpus: 3 });
        if (after) change(cluster, pool, other);
      });
    const loan = { gpus: 2, until: '2040-01-01T00:00:00Z', reason: 'launch' };
    const crowded = [expect.stringContaining('a (sure of 2 of its 3, down from 3)')];
    expect(changing((cluster, pool, tenant) => new GpuLoan(cluster, 'loan', { ...loan, pool, tenant }))).toEqual(
      crowded,
    );
    expect(
      changing((cluster, pool, tenant) =>
        new PoolGroup(cluster, 'either', { pools: [wholePool(cluster, 'first'), pool] }).grant(tenant, { gpus: 2 }),
      ),
    ).toEqual(crowded);
    const shrinking = crowding((cluster, after) => {
      const pool = wholePool(cluster, 'pool', { nodes: Nodes.provisioned(after ? 1 : 2) });
      ['a', 'b'].forEach((name) => pool.grant(team(cluster, name), { gpus: 3 }));
    });
    expect(shrinking).toEqual([expect.stringMatching(/a \(sure of 1 of its 3, down from 3\), b \(/)]);
  });

  test.each([
    [3, 2],
    [2, 3],
  ])('of a loan of %i and a later one of %i, the larger says what the neighbour is sure of', (first, second) => {
    const lines = crowding((cluster, after) => {
      const loan = { pool: wholePool(cluster), tenant: team(cluster, 'b'), reason: 'launch' };
      loan.pool.grant(team(cluster, 'a'), { gpus: 3 });
      if (!after) return;
      new GpuLoan(cluster, 'first', { ...loan, gpus: first, until: '2040-01-01T00:00:00Z' });
      new GpuLoan(cluster, 'second', {
        ...loan,
        gpus: second,
        from: '2041-01-01T00:00:00Z',
        until: '2042-01-01T00:00:00Z',
      });
    });
    expect(lines).toEqual([expect.stringContaining('a (sure of 1 of its 3, down from 3)')]);
  });
});

test("a neighbour's guarantee under a queue, an uncapped newcomer and a loan after an old one all crowd", () => {
  const beside = (other: (cluster: any, pool: any, after: boolean) => unknown) =>
    crowding((cluster, after) => {
      const pool = wholePool(cluster);
      pool.grant(team(cluster, 'a'), { gpus: 3 });
      other(cluster, pool, after);
    });
  const lent = (cluster: any, pool: any, after: boolean) => {
    const loan = { pool, tenant: team(cluster, 'b'), gpus: 3, reason: 'launch' };
    new GpuLoan(cluster, 'loan', { ...loan, until: `${after ? 2040 : 2020}-01-01T00:00:00Z` });
  };
  const queued = (cluster: any, pool: any, after: boolean) => {
    new GpuQueueing(cluster, 'queues');
    pool.grant(team(cluster, 'b'), { gpus: 4, guaranteed: after ? 4 : 1 });
  };
  const uncapped = (cluster: any, pool: any, after: boolean) => {
    const tenant = team(cluster, 'b', { adoption: { quota: false } });
    return after && pool.grant(tenant, { gpus: 1 });
  };
  expect([lent, queued, uncapped].map(beside)).toEqual(Array(3).fill([expect.stringContaining('a (sure of')]));
});

test("strangers in a tenant's new namespace are weakening, and its own people are not", () => {
  const adding = (group: string) =>
    changesOf((cluster, after) => {
      const tenant = team(cluster, 'a');
      return after && tenant.addNamespace('a-x', { adminGroups: [group] });
    }).some(({ id }) => id === 'access-widened');
  expect([adding('contractors'), adding('a')]).toEqual([true, false]);
});

test.each([
  ['multiNodeNvLink', 'exception-added', 'control-tightened'],
  ['externalQueues', 'placement-changed', 'placement-changed'],
])("a pool's %s is judged, also beside another change", (prop, on, off) => {
  const switching = (to: boolean) =>
    changesOf((cluster, after) =>
      wholePool(cluster, 'pool', { [prop]: after === to, nodes: Nodes.provisioned(after ? 2 : 1) }),
    ).map(({ id }) => id);
  expect([switching(true), switching(false)]).toEqual([expect.arrayContaining([on]), expect.arrayContaining([off])]);
});
