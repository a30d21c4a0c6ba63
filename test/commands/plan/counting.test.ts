import fc from 'fast-check';
import { changesOf, output } from './support';
import { Enforcement, GpuCluster, PoolGroup, PreemptionPolicy, PriorityLevel, TenancyAssertions } from '../../../src';
import { planOf } from '../../../src/commands/plan';
import { Admission } from '../../../src/workloads/admit';
import { PLATFORM } from '../../admission/stand-in';
import { find, newCluster, team, wholePool } from '../../support/declare';

interface Layout {
  /** The grant through which each pool is held: the pool's own name, or a group's. */
  readonly through: Record<string, string | undefined>;
  readonly isDefault?: string;
}

function declare(cluster: GpuCluster, { through, isDefault }: Layout) {
  const tenant = team(cluster);
  const pools = Object.keys(through).map((name) => wholePool(cluster, name));
  for (const grant of new Set(Object.values(through).flatMap((name) => name ?? []))) {
    const members = pools.filter(({ poolName }) => through[poolName] === grant);
    const grantor = members[0].poolName === grant ? members[0] : new PoolGroup(cluster, grant, { pools: members });
    grantor.grant(tenant, { gpus: 2, isDefault: grant === isDefault });
  }
  return cluster;
}

const COUNTING = ['change-refused', 'quota-lifted'];
const linesOf = (changes: ReturnType<typeof changesOf>, ids = COUNTING) =>
  changes.filter(({ id }) => ids.includes(id)).map(({ id, message }) => `${id}: ${message}`);
const between = (before: Layout, after: Layout) =>
  linesOf(changesOf((cluster, isAfter) => declare(cluster, isAfter ? after : before)));

test('a group beside an old grant waits for the old pods, and the advice makes it safe', () => {
  const [before, through] = [{ through: { x: 'x' } }, { x: 'x', y: 'g', z: 'g' }];
  expect(between(before, { through })).toEqual([
    expect.stringMatching(/^change-refused: its grant on x would not count .*mark its grant on x isDefault instead/),
  ]);
  expect(between(before, { through, isDefault: 'x' })).toEqual([]);
});

test('a pool that moves between groups is named, and no default is advised, since none helps', () => {
  expect(between({ through: { x: 'g', y: 'g', z: 'h' } }, { through: { x: 'g', y: 'h', z: 'h' } })).toContainEqual(
    expect.stringMatching(/^change-refused: its grant on h .* on g with the class of pool x,[^;]*; first replace/),
  );
});

test('plan says that a change is refused just where the emitted policy refuses it in a busy namespace', () => {
  const heldBy = (pool: string) => fc.constantFrom(undefined, pool, 'g', 'h');
  const layouts = fc.record({
    through: fc.record({ x: heldBy('x'), y: heldBy('y'), z: heldBy('z') }),
    isDefault: fc.constantFrom(undefined, 'x', 'y', 'g'),
  });
  const outputs = fc.sample(layouts, { seed: 1, numRuns: 7 }).map((layout) => output(declare(newCluster(), layout)));
  const quotaOf = ({ objects }: (typeof outputs)[number]) => find([...objects], 'ResourceQuota', 'team-quota');

  const verdicts = outputs.flatMap((after) => {
    const admission = new Admission(after);
    return outputs.map((before) => {
      const isRefusedAt = (used: string) => {
        const oldObject = { ...quotaOf(before), status: { used: { 'requests.nvidia.com/gpu': used } } };
        const target = { group: '', resource: 'resourcequotas', namespace: 'team', name: 'team-quota' };
        const request = { ...target, operation: 'UPDATE' as const, object: quotaOf(after), oldObject };
        const { refusals, undecided } = admission.judge({ ...request, requester: PLATFORM });
        expect(undecided).toEqual([]);
        return refusals.length > 0;
      };
      expect(isRefusedAt('0')).toBe(false);
      expect(linesOf(planOf(before, after).changes).length > 0).toBe(isRefusedAt('1'));
      return isRefusedAt('1');
    });
  });
  expect(new Set(verdicts)).toEqual(new Set([true, false]));
});

test.each<[string, Record<string, number>, Record<string, number>, Enforcement, RegExp[]]>([
  ['moves', { team: 2, dev: 1 }, { team: 1, dev: 2 }, Enforcement.DENY, [/^change-refused: .*pods of team above 1/]],
  ['only grows', { team: 1, dev: 1 }, { team: 1, dev: 2 }, Enforcement.DENY, []],
  ['only shrinks', { team: 2, dev: 1 }, { team: 1, dev: 1 }, Enforcement.DENY, []],
  ['moves unguarded', { team: 2, dev: 1 }, { team: 1, dev: 2 }, Enforcement.WARN, [/^quota-lifted: .*not enforced/]],
  ['leaves with its namespace', { team: 1, dev: 1 }, { team: 2 }, Enforcement.DENY, [/^quota-lifted: .*in the next/]],
])('a split that %s', (_, before, after, enforcement, expected) => {
  const changes = changesOf(
    (cluster, isAfter) => {
      const parts = Object.entries(isAfter ? after : before);
      wholePool(cluster).grant(team(cluster, 'team', { extraNamespaces: parts.slice(1).map(([name]) => name) }), {
        gpus: parts.reduce((total, [, gpus]) => total + gpus, 0),
        split: parts.length > 1 ? Object.fromEntries(parts.map(([name, gpus]) => [name, { gpus }])) : undefined,
      });
    },
    () => ({ enforcement }),
  );
  expect(linesOf(changes)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test.each<[any, any, RegExp]>([
  [undefined, { value: 1 }, /^other-change: priority level high is new, with value 1 and preemption/],
  [{ value: 1 }, undefined, /^placement-changed: priority level high is removed/],
  [{ value: 1 }, { value: 2 }, /^exception-added: .*delete its class/],
  [{ value: 1 }, { value: 2, preemptionPolicy: PreemptionPolicy.NEVER }, /^stack-changed: .*value 2 and no preemption/],
  [{ value: 1 }, { value: 1, existing: true }, /^stack-changed: .*keep it from being pruned/],
])('a level that goes from %j to %j', (before, after, expected) => {
  const changes = changesOf((cluster, isAfter) => {
    const props = isAfter ? after : before;
    return props && new PriorityLevel(cluster, 'high', props);
  });
  expect(changes.map(({ id, message }) => `${id}: ${message}`)).toEqual([expect.stringMatching(expected)]);
});

test('the snapshot shows each level', () => {
  const cluster = newCluster();
  new PriorityLevel(cluster, 'high', { value: 5 });
  expect(TenancyAssertions.fromCluster(cluster).snapshot()).toContain('priority high: value 5 and preemption');
});
