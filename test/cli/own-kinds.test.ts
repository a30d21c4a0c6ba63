import { join } from 'path';
import { folderOf, gpuTenancy, synthesize } from './folders';
import { TenancyAssertions } from '../../src';
import { object, template } from '../commands/check/manifests';
import { team, wholePool } from '../support/declare';

const dist = synthesize((cluster) => wholePool(cluster).grant(team(cluster), { gpus: 2 }));
const flags = ['--against', dist, '--namespace', 'team'];
const fileOf = (text: string) =>
  join(
    folderOf([], () => text),
    'cluster.yaml',
  );

test('a kind of your own is described by a flag, or to the assertions', async () => {
  const trainer = object('example.com/v1', 'Trainer', { pod: template(1) });
  const file = join(folderOf([trainer]), 'cluster.yaml');
  const [pods, noPods] = [
    ['--pods', 'Trainer.example.com=/spec/pod'],
    ['--no-pods', 'Trainer.example.com'],
  ];
  const codeWith = async (more: string[]) => (await gpuTenancy('check', file, ...flags, ...more)).code;
  expect([await codeWith([]), await codeWith(noPods), await codeWith(pods)]).toEqual([2, 0, 1]);
  const placed = await gpuTenancy('place', file, ...flags, ...pods);
  expect((await gpuTenancy('check', fileOf(placed.stdout), ...flags, ...pods)).code).toBe(0);
  for (const bad of [
    ['--pods', 'Trainer.example.com'],
    ['--no-pods', 'Deployment.apps'],
    [...pods, ...noPods],
  ]) {
    expect(await gpuTenancy('check', file, ...flags, ...bad)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/give a kind and its API group|keep one/),
    });
  }

  const assertions = TenancyAssertions.fromManifests(dist);
  expect(() => assertions.runsObjects('team', [trainer])).toThrow('is of a kind that is not known');
  assertions.runsObjects('team', [trainer], [], [{ apiGroup: 'example.com', kind: 'Trainer', podTemplatePaths: [] }]);
});

test('an installed runtime gives a verdict, and a selector for another card can be replaced', async () => {
  const predictor = { model: { runtime: 'app' }, nodeSelector: { 'nvidia.com/gpu.product': 'Tesla-T4' } };
  const file = join(folderOf([object('serving.kserve.io/v1beta1', 'InferenceService', { predictor })]), 'cluster.yaml');
  const containers = [{ name: 'kserve-container', resources: { limits: { 'nvidia.com/gpu': 1 } } }];
  const installed = [
    '--installed',
    folderOf([object('serving.kserve.io/v1alpha1', 'ClusterServingRuntime', { containers })]),
  ];
  expect((await gpuTenancy('place', file, ...flags, ...installed)).code).toBe(2);
  const placed = fileOf((await gpuTenancy('place', file, ...flags, ...installed, '--replace-selectors')).stdout);
  expect((await gpuTenancy('check', placed, ...flags, ...installed)).code).toBe(0);
  expect((await gpuTenancy('check', placed, ...flags)).code).toBe(2);
});
