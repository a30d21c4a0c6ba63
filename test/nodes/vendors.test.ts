import { deployOnNodes } from './support';
import { GpuModel } from '../../src';
import { readModel } from '../../src/releases/records';
import { leftovers, podResults, runPodsOn } from '../cluster/commands';
import { newCluster, synth, team, wholePool } from '../support/declare';

test("beside NVIDIA's pool, which it proves, verify says that it did not try AMD's cards", async () => {
  const cluster = newCluster();
  wholePool(cluster, 'nvidia').grant(team(cluster, 'cuda'), { gpus: 2 });
  wholePool(cluster, 'amd', { gpu: GpuModel.MI300X }).grant(team(cluster, 'rocm'), { gpus: 2 });
  const { plane } = await deployOnNodes(cluster, [
    { name: 'nvidia-1', gpus: 4 },
    { name: 'amd-1', gpus: 4, advertises: { 'amd.com/gpu': 4 } },
  ]);
  await plane.waitFor("the second vendor's plugin", async () =>
    (await plane.list('Node')).some(({ status }) => status.allocatable['amd.com/gpu'] === '4'),
  );

  const results = await runPodsOn(plane, readModel(synth(cluster))!, ['cuda', 'rocm'], {});
  const ofGpus = (tenant: string) => ['look', 'ask', 'open'].map((probe) => podResults(results, tenant)[probe]);
  expect(ofGpus('cuda')).toEqual(Array(3).fill(expect.stringMatching(/^pass/)));
  expect(ofGpus('rocm')).toEqual(
    Array(3).fill(expect.stringMatching(/^not-tried: the cards of pool amd are not NVIDIA's/)),
  );
  expect(await leftovers(plane)).toEqual([]);
});
