// Runs a team's objects through `place` and `check`.
import { GpuModel, Nodes } from '../../src';
import { checkManifests, Team } from '../../src/commands/check';
import { placeManifests } from '../../src/commands/place';
import { Wish } from '../../src/workloads/place/choose';
import { read, teamIn, template } from '../commands/check/manifests';
import { team, wholePool } from '../support/declare';

export const H100 = { gpu: GpuModel.H100_80GB, gpusPerNode: 8, nodes: Nodes.provisioned(4) };
export const ON_H100 = { 'gpu-tenancy/pool': 'h100' };

/** A tenant with so many GPUs of the pool h100. */
export const holding = (gpus: number, props = {}) =>
  teamIn((cluster) => wholePool(cluster, 'h100', H100).grant(team(cluster), { gpus }), props);

export const gpus = (count: number) => ({ resources: { limits: { 'nvidia.com/gpu': count } } });

export const job = (count: number, spec: object = {}): any => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'app' },
  spec: { template: template(count, { restartPolicy: 'Never', ...spec }) },
});

export const requiring = (...terms: object[][]) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
      },
    },
  },
});

/** The ids of the findings, and `?` for each thing that could not be told. */
export function verdict(on: Team, objects: any[], ignore: string[] = []) {
  const { findings, gaps } = checkManifests(read(...objects), on, ignore);
  return [...new Set(findings.map(({ id }) => id)), ...gaps.slice(0, 1).map(() => '?')];
}

/** Also shows that a second pass changes nothing. */
export function placed(on: Team, objects: any[], wish: Wish = {}) {
  const { yaml, notes } = placeManifests(read(...objects), on, wish);
  expect(placeManifests(read(yaml), on, wish).yaml).toBe(yaml);
  const result: any[] = JSON.parse(JSON.stringify(read(yaml)));
  return { objects: result, first: result[0], notes };
}
