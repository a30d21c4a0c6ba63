import fc from 'fast-check';
import { GpuQueueing, Nodes, PoolGroup } from '../../../src';
import { run } from '../../../src/cli/run';
import { newCluster, synth, team, wholePool } from '../../support/declare';
import { Dump, GPU, withFile } from '../usage/dumps';

async function losses({ objects }: Dump) {
  let text = '';
  await withFile(objects, (file) =>
    run(['audit', file, '--format=json'], { print: (json) => (text = json), note() {} }),
  );
  return JSON.parse(text).findings.filter(({ id }: any) => ['node-not-ready', 'guarantee-unkept'].includes(id));
}

type Terms = { gpus: number; guaranteed: number };

/** Two pools of 4-GPU nodes. The second tenant holds them as a group, if asked to. */
function declare(nodes: number, first: Terms, second: Terms, { queued = false, grouped = false } = {}) {
  const cluster = newCluster();
  if (queued) new GpuQueueing(cluster, 'queues');
  const names = Array.from({ length: nodes }, (_, index) => `pool-${index + 1}`);
  const pool = wholePool(cluster, 'pool', { nodes: Nodes.named(names) });
  pool.grant(team(cluster, 'ann'), first);
  const spare = wholePool(cluster, 'spare');
  (grouped ? new PoolGroup(cluster, 'any', { pools: [pool, spare] }) : pool).grant(team(cluster, 'bob'), second);
  return cluster;
}

test('a dead node is a finding, and so is the guarantee that a second one breaks', async () => {
  const dump = new Dump(declare(4, { gpus: 8, guaranteed: 6 }, { gpus: 6, guaranteed: 2 }));
  expect(await losses(dump)).toEqual([]);
  dump.kill('pool-1');
  expect(await losses(dump)).toMatchObject([
    { level: 'warning', message: '1 of 4 nodes is not Ready in pool pool, which takes away 4 GPUs' },
  ]);
  dump.node('pool-2').status.allocatable[GPU] = '3';
  expect((await losses(dump)).slice(1)).toMatchObject([
    {
      id: 'guarantee-unkept',
      message: 'tenant ann is guaranteed 6 GPUs on pool, but the nodes that take pods have 11, and others may take 6',
      fix: expect.stringContaining('bring back 1 GPU,'),
      objects: [{ name: 'pool-1' }, { name: 'pool-2' }],
    },
  ]);
});

test('a cordon is a finding only through a guarantee, and a pool at rest is none', async () => {
  const dump = new Dump(declare(2, { gpus: 4, guaranteed: 4 }, { gpus: 4, guaranteed: 1 }, { queued: true }));
  dump.node('spare-1').spec.unschedulable = true;
  expect(await losses(dump)).toEqual([]);
  dump.node('pool-1').spec.unschedulable = true;
  expect(await losses(dump)).toMatchObject([
    { message: expect.stringMatching(/ann .* have 4, and others are guaranteed 1$/) },
    { message: expect.stringMatching(/bob .* have 4, and others are guaranteed 4$/) },
  ]);

  const cluster = newCluster();
  wholePool(cluster, 'spot', { nodes: Nodes.provisioned(2) }).grant(team(cluster), { gpus: 8, guaranteed: 8 });
  expect(await losses(new Dump(cluster))).toEqual([]);
});

test('a guarantee is unkept exactly where synthesis would refuse it on the living nodes alone', async () => {
  const terms = fc.record({ gpus: fc.integer({ min: 4, max: 8 }), guaranteed: fc.integer({ min: 1, max: 4 }) });
  const ways = fc.constantFrom({}, { queued: true }, { grouped: true });
  const seen = new Set<boolean>();
  const property = fc.asyncProperty(
    terms,
    terms,
    ways,
    fc.integer({ min: 2, max: 3 }),
    async (ann, bob, way, living) => {
      const dump = new Dump(declare(4, ann, bob, way));
      ['pool-4', 'pool-3'].slice(0, 4 - living).forEach((name) => dump.kill(name));
      let isRefused = false;
      try {
        synth(declare(living, ann, bob, way));
      } catch (error) {
        expect(String(error)).toContain('guarantee-unmet');
        isRefused = true;
      }
      seen.add(isRefused);
      expect((await losses(dump)).some(({ id }: any) => id === 'guarantee-unkept')).toBe(isRefused);
    },
  );
  await fc.assert(property, { seed: 29, numRuns: 20 });
  expect(seen.size).toBe(2);
});
