import { Size } from 'cdk8s';
import { ControlPlane, pod, sharedControlPlane } from './harness';
import { deploy } from './support';
import { GpuTenant, Nodes } from '../../src';
import { adminOf, newCluster, team, wholePool } from '../support/declare';

// Each story has a pool and tenants of its own, so one cluster tells them all.
const cluster = newCluster();
const quota = {
  cpu: 8,
  memory: Size.gibibytes(64),
  memoryLimit: Size.gibibytes(64),
  ephemeralStorage: Size.gibibytes(100),
};

function twoTeams(name: string, first: { gpus: number; guaranteed?: number }, second: typeof first, nodes = 1) {
  const pool = wholePool(cluster, name, { gpusPerNode: 8 / nodes, nodes: Nodes.provisioned(nodes) });
  const [early, late] = [team(cluster, `${name}-early`, { quota }), team(cluster, `${name}-late`, { quota })];
  pool.grant(early, first);
  pool.grant(late, second);
  return { early, late };
}

const capped = twoTeams('capped', { gpus: 8 }, { gpus: 6 });
const promised = twoTeams('promised', { gpus: 6, guaranteed: 2 }, { gpus: 6, guaranteed: 2 });
const scattered = twoTeams('scattered', { gpus: 6 }, { gpus: 2, guaranteed: 2 }, 2);
const divided = team(cluster, 'divided', { extraNamespaces: ['divided-dev', 'divided-web'] });
wholePool(cluster, 'roomy', { gpusPerNode: 8 }).grant(divided, {
  gpus: 4,
  split: { 'divided': { gpus: 3 }, 'divided-dev': { gpus: 1 } },
});

let plane: ControlPlane;
let serial = 0;

beforeAll(async () => {
  plane = await sharedControlPlane();
  await deploy(plane, cluster);
});

function submit(tenant: GpuTenant, gpus: number, namespace = tenant.namespace) {
  const { nodeSelector, tolerations } = tenant.placement();
  const object = pod(namespace, `pod-${serial++}`, { nodeSelector, tolerations, limits: { 'nvidia.com/gpu': gpus } });
  return plane.try.create(object, { as: adminOf(tenant.namespace) });
}

/** The pod's node, or undefined if it was admitted and has to wait. */
async function run(...args: Parameters<typeof submit>) {
  const { message, body } = await submit(...args);
  expect(message).toBe('');
  return plane.scheduled(body.metadata.namespace, body.metadata.name);
}

const warningsAbout = (name: string) => cluster.warnings.filter(({ path }) => path === `test/${name}`);

test('of two teams that oversubscribe 8 GPUs, one waits although under its quota, as synthesis warned', async () => {
  expect(await run(capped.early, 8)).toBe('capped-1');
  expect(await run(capped.late, 1)).toBeUndefined();
  expect(warningsAbout('capped')).toMatchObject([
    { id: 'pool-oversubscribed', message: expect.stringContaining('capped-late can be left waiting') },
  ]);
});

test('with a guarantee it does not wait, whatever its neighbour takes, until it asks for more than that', async () => {
  expect(await run(promised.early, 6)).toBe('promised-1');
  expect((await submit(promised.early, 1)).message).toContain('exceeded quota');
  expect(await run(promised.late, 2)).toBe('promised-1');
  expect(await run(promised.late, 1)).toBeUndefined();
  expect(['promised', 'promised-early', 'promised-late'].flatMap(warningsAbout)).toEqual([]);
});

test('guaranteed GPUs on different nodes serve only smaller pods, as synthesis warned', async () => {
  expect([await run(scattered.early, 3), await run(scattered.early, 3)].sort()).toEqual(['scattered-1', 'scattered-2']);
  expect(await run(scattered.late, 2)).toBeUndefined();
  expect(warningsAbout('scattered-late')).toMatchObject([
    { id: 'guarantee-limited', message: expect.stringContaining('more than 1 GPU can still wait') },
  ]);

  await plane.deletePods('scattered-late');
  expect([await run(scattered.late, 1), await run(scattered.late, 1)].sort()).toEqual(['scattered-1', 'scattered-2']);
});

test('each namespace gets its part of a split grant and no more, though the pool has room', async () => {
  expect(await run(divided, 3)).toBe('roomy-1');
  expect(await run(divided, 1, 'divided-dev')).toBe('roomy-1');
  expect((await submit(divided, 1)).message).toContain('exceeded quota');
  expect((await submit(divided, 1, 'divided-dev')).message).toContain('exceeded quota');
  expect((await submit(divided, 1, 'divided-web')).message).toContain('[ungranted-resource]');
});
