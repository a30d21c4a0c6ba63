import { company, objectsOf, synthesized, twoTeams } from './clusters';
import { Allocation, Enforcement } from '../../../src';
import { Simulator } from '../../../src/commands/report/simulation/simulator';
import { worldOf } from '../../../src/commands/report/simulation/world';
import { conformanceOf } from '../../../src/readings/conformance';
import { find, newCluster, team, wholePool } from '../../support/declare';

const simulate = (objects: any[]) => new Simulator(worldOf(conformanceOf(synthesized(objects))));
const gpus = (namespace: string, count: number) => ({ namespace, pool: 'pool', unit: 'gpus', count });
const fate = (simulator: Simulator, request: ReturnType<typeof gpus>) => {
  const { verdict, cause } = simulator.submit(request).outcome;
  return `${verdict} ${cause}`;
};

test('each cause of waiting and of refusal has its own name', () => {
  const cluster = twoTeams();
  team(cluster, 'guest');
  const simulator = simulate(objectsOf(cluster));
  const requests = [
    gpus('red', 3),
    gpus('red', 3),
    gpus('red', 1),
    gpus('guest', 1),
    gpus('blue', 2),
    gpus('blue', 3),
    gpus('blue', 2),
    gpus('blue', 1),
  ];
  expect(requests.map((request) => fate(simulator, request))).toEqual([
    'runs room',
    'runs room',
    'refused quota',
    'refused no-grant',
    'waits fragmentation',
    'waits pool-full',
    'refused quota',
    'runs room',
  ]);
  expect(fate(simulate(objectsOf(cluster)), gpus('red', 5))).toBe('waits too-large');
});

test('a pod that finds too few GPUs is told how many there are, and of a quota only if it has one', () => {
  const cluster = newCluster();
  const pool = wholePool(cluster);
  pool.grant(team(cluster, 'capped'), { gpus: 4 });
  pool.grant(team(cluster, 'free', { adoption: { quota: false } }), { gpus: 4 });
  const simulator = simulate(objectsOf(cluster));
  simulator.submit(gpus('free', 2));
  expect(simulator.judge(gpus('capped', 3)).explanation).toMatch(
    /^Under quota, but pool pool has 2 free GPUs and the pod needs 3\./,
  );
  simulator.submit(gpus('free', 2));
  expect(simulator.judge(gpus('free', 1)).explanation).toBe('No quota caps it, but pool pool has no free GPU.');
});

test('removing a pod frees its quota, and the oldest waiting pod that fits takes its GPUs', () => {
  const simulator = simulate(objectsOf(twoTeams()));
  const [first, , large, small] = [gpus('red', 3), gpus('red', 3), gpus('blue', 4), gpus('blue', 2)].map(
    (request) => simulator.submit(request).pod!,
  );
  simulator.remove(first);
  expect(simulator.retry()).toEqual([large]);
  expect(large).toMatchObject({ node: 0, slots: [0, 1, 2, 3] });
  expect(simulator.quotaOf(first)).toMatchObject({ used: 3, hard: 6 });
  expect(() => simulator.bind(small, 'pool', 1)).toThrow(/cannot run there/);
});

test('a slice takes a slot of its own profile, and shares go round the GPUs', () => {
  const simulator = simulate(objectsOf(company()));
  const slotsOf = (pool: string, unit: string, count: number) =>
    simulator.submit({ namespace: 'search', pool, unit, count }).pod?.slots;
  expect(slotsOf('inference', '3g.40gb', 2)).toEqual([0, 4]);
  expect(slotsOf('inference', '1g.10gb', 3)).toEqual([2, 3, 6]);
  expect([1, 1, 1, 1, 2].map((count) => slotsOf('dev', 'shares', count))).toEqual([[0], [0], [0], [4], undefined]);
});

test('it follows the quota in the manifests, not the record', () => {
  const objects = objectsOf(twoTeams());
  find(objects, 'ResourceQuota', 'red-quota').spec.hard['requests.nvidia.com/gpu'] = '1';
  expect(fate(simulate(objects), gpus('red', 2))).toBe('refused quota');
});

test.each([
  ['NotTerminating', undefined, 'refused quota'],
  ['Terminating', undefined, 'runs room'],
  ['NotBestEffort', undefined, 'runs room'],
  ['NotBestEffort', { cpu: 8 }, 'refused quota'],
])('a further quota in scope %s, under the caps %j: %s', (scope, quota, expected) => {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster, 'red', { quota }), { gpus: 4 });
  const spec = { scopes: [scope], hard: { 'requests.nvidia.com/gpu': 1 } };
  const further = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'further', namespace: 'red' }, spec };
  expect(fate(simulate([...objectsOf(cluster), further]), gpus('red', 2))).toBe(expected);
});

test('without admission only the quota stops a tenant, and without that nothing does', () => {
  const cluster = twoTeams(newCluster({ enforcement: Enforcement.OFF }));
  team(cluster, 'capped');
  team(cluster, 'free', { adoption: { quota: false } });
  expect(['capped', 'free'].map((name) => fate(simulate(objectsOf(cluster)), gpus(name, 1)))).toEqual([
    'refused quota',
    'runs room',
  ]);
});

test('under DRA a pod over quota waits until its claims fit', () => {
  const simulator = simulate(objectsOf(twoTeams(newCluster({ allocation: Allocation.DRA }))));
  const { pod: first } = simulator.submit(gpus('red', 4));
  const { outcome, pod } = simulator.submit(gpus('red', 3));
  expect(outcome).toMatchObject({ verdict: 'waits', cause: 'quota' });
  expect(simulator.retry()).toEqual([]);
  simulator.remove(first!);
  expect(simulator.retry()).toEqual([pod]);
});
