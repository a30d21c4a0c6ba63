import { PLATFORM, StandIn } from './stand-in';
import { GpuCluster, Nodes } from '../../src';
import { create } from '../../src/admission/probes/probe';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function withPools(namesOfPools: string[][]): GpuCluster {
  const cluster = newCluster();
  team(cluster);
  namesOfPools.forEach((names, index) => wholePool(cluster, `p${index}`, { nodes: Nodes.named(names) }));
  return cluster;
}

/** As the refusal of a tenant without grants tells it. */
function poolNaming(server: StandIn, name: string) {
  const metadata = { name: 'waiting', namespace: 'team' };
  const binding = { apiVersion: 'v1', kind: 'Binding', metadata, target: { kind: 'Node', name } };
  const [refusal] = server.send(create(binding), PLATFORM).refusals;
  return refusal && / is in pool (\w+)/.exec(refusal.message)![1];
}

test('names that share some of their parts are told apart', () => {
  const named = ['a', 'a-1', 'a-1.b', 'a.1', 'a.b-1', 'a-b-1', 'a--1', '1.b', 'a-2.c'];
  const unnamed = ['1', 'a1', 'a-2', 'a-1.c', 'a-2.b', 'a.b', 'a-.b', 'a-', 'b-1', 'a-1.b.c'];
  const server = new StandIn(withPools(named.map((name) => [name])));
  expect(named.map((name) => poolNaming(server, name))).toEqual(named.map((_, index) => `p${index}`));
  expect(unnamed.filter((name) => poolNaming(server, name))).toEqual([]);
});

test('a family too large for one expression is found in each of its tables', () => {
  const nameOf = (index: number) => `gpu-${String(index).padStart(30, '0')}.example.com`;
  const pools = [0, 1500].map((first) => Array.from({ length: 1500 }, (_, index) => nameOf(first + index)));
  const objects = synth(withPools(pools));
  const { variables } = find(objects, 'ValidatingAdmissionPolicy', 'gpu-tenancy-bindings').spec;
  expect(Math.max(...variables.map(({ expression }: any) => expression.length))).toBeLessThan(100_000);

  const server = new StandIn(objects);
  const found = [0, 1499, 1500, 2999, 3000].map((index) => poolNaming(server, nameOf(index)));
  expect(found).toEqual(['p0', 'p0', 'p1', 'p1', undefined]);
});
