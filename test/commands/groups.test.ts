import { object, read, template } from './check/manifests';
import { changesOf } from './plan/support';
import { GpuModel, Nodes, PoolGroup } from '../../src';
import { checkManifests, Team } from '../../src/commands/check';
import { placeManifests } from '../../src/commands/place';
import { grantChanges } from '../../src/commands/plan/quota-changes';
import { parseManifests } from '../../src/kube/files';
import { conformanceOf } from '../../src/readings/conformance';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function output(gpus: number) {
  const cluster = newCluster();
  const pools = [wholePool(cluster, 'big', { gpu: GpuModel.A100_80GB }), wholePool(cluster, 'alt')];
  new PoolGroup(cluster, 'any', { pools }).grant(team(cluster), { gpus });
  return synthesizedFrom('test', synth(cluster));
}

test.each([
  [undefined, ['big', 'alt']],
  ['any', ['big', 'alt']],
  ['alt', ['alt']],
])('place with the pool %s gives a pod that check accepts', (pool, pools) => {
  const holder = new Team(output(6), 'team');
  const containers = [{ name: 'main', image: 'x', resources: { limits: { 'nvidia.com/gpu': 1 } } }];
  const stock = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'stock', namespace: 'team' }, spec: { containers } };
  const [placed]: any[] = parseManifests(Buffer.from(placeManifests([stock], holder, { pool }).yaml), 'placed.yaml');
  expect(placed.spec.tolerations.map(({ value }: any) => value)).toEqual(pools);
  expect([stock, placed].map((pod) => checkManifests([pod], holder).findings.map(({ id }) => id))).toEqual([
    ['pin-pool'],
    [],
  ]);
});

test("a plan names a change to a group's cap once", () => {
  const [before, after] = [6, 5].map((gpus) => output(gpus).model.tenants[0]);
  expect([...grantChanges(before, after)].map(({ message }) => message)).toEqual([
    expect.stringContaining('on group any goes from 6 GPUs to 5'),
  ]);
});

test('the first node to move into an empty pool, or the last to leave one, is planned like any other', () => {
  const changes = changesOf((cluster, after) => {
    const [full, empty] = [Nodes.named(['node-1']), Nodes.none()];
    const pools = [
      wholePool(cluster, 'green', { nodes: after ? full : empty }),
      wholePool(cluster, 'blue', { nodes: after ? empty : full }),
    ];
    new PoolGroup(cluster, 'either', { pools }).grant(team(cluster), { gpus: 2 });
  });
  expect(changes.map(({ id }) => id)).toEqual(['nodes-change-hands']);
});

describe('a pool that its last node has left', () => {
  function drained(blue: Nodes) {
    const cluster = newCluster();
    const pools = [wholePool(cluster, 'green'), wholePool(cluster, 'blue', { nodes: blue })];
    new PoolGroup(cluster, 'either', { pools }).grant(team(cluster), { gpus: 2 });
    return synth(cluster);
  }
  const ruleIn = (objects: any[]) => find(objects, 'NodeFeatureRule', 'gpu-tenancy-pool-blue');
  const holder = new Team(synthesizedFrom('test', drained(Nodes.none())), 'team');
  const onBlue = { ...object('v1', 'Pod'), ...template(1, { nodeSelector: { 'gpu-tenancy/pool': 'blue' } }) };

  test('keeps a rule that matches nothing, and one that still names a node is a gap', () => {
    const objects = drained(Nodes.none());
    expect(ruleIn(objects).spec).toEqual({ rules: [] });
    expect(conformanceOf(synthesizedFrom('test', objects)).differences).toEqual([]);
    ruleIn(objects).spec = ruleIn(drained(Nodes.named(['blue-1']))).spec;
    expect(conformanceOf(synthesizedFrom('test', objects)).differences).toMatchObject([
      { effect: 'looser', promise: 'nodes' },
    ]);
  });

  test('place says that a pod which selects it stays there, and check finds that it would not run', () => {
    const { yaml, notes } = placeManifests(read(onBlue), holder, { pool: 'either' });
    expect(notes).toEqual([expect.stringContaining('stays on pool blue')]);
    expect(checkManifests(read(yaml), holder).findings.map(({ id }) => id)).toEqual(['fits-no-node']);

    const onGroup = placeManifests(read({ ...onBlue, ...template(1) }), holder, { pool: 'either' });
    expect([onGroup.notes, placeManifests(read(onGroup.yaml), holder, { pool: 'either' }).notes]).toEqual([[], []]);
    expect(checkManifests(read(onGroup.yaml), holder).findings).toEqual([]);
  });
});
