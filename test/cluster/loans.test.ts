import { setTimeout as sleep } from 'node:timers/promises';
import { ControlPlane, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { deploy, outcome } from './support';
import { GpuLoan, GpuLoanProps, GpuTenant, PriorityLevel } from '../../src';
import { describeRef } from '../../src/kube/object';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { formatTime } from '../../src/util/time';
import { auditDump } from '../support/audit';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const OPEN = { until: '2999-01-01T00:00:00Z' };
const OVER = { until: '2020-01-01T00:00:00Z' };
const AHEAD = { from: '2998-01-01T00:00:00Z', ...OPEN };
type Terms = Partial<GpuLoanProps> & { until: string; on: 'own' | 'other' };

let plane: ControlPlane;
let serial = 0;
beforeEach(async () => {
  plane = await sharedControlPlane();
  await plane.reset();
});

/** The team holds 2 GPUs of `own`, and none of `other`. */
function declare(loans: Record<string, Terms>) {
  const cluster = newCluster({ kubernetesVersion: plane.version });
  const pools = {
    own: wholePool(cluster, 'own', { gpusPerNode: 16 }),
    other: wholePool(cluster, 'other', { gpusPerNode: 64 }),
  };
  new PriorityLevel(cluster, 'urgent', { value: 1000 });
  const tenant = team(cluster, 'team', { allowedPriorityClasses: ['urgent'] });
  pools.own.grant(tenant, { gpus: 2 });
  team(cluster, 'neighbour');
  for (const [id, { on, ...terms }] of Object.entries(loans)) {
    new GpuLoan(cluster, id, { pool: pools[on], tenant, gpus: 3, reason: 'a launch', ...terms });
  }
  return { cluster, tenant };
}

function podOn(tenant: GpuTenant, poolName: string, change: object = {}): KubeObject {
  const { resources, labels: _, ...spec } = tenant.placement({ poolName });
  return pod('team', `pod-${serial++}`, { ...spec, limits: resources.limits, ...change });
}

const send = (object: KubeObject, dryRun = false) =>
  plane.try.create(object, { as: adminOf(object.metadata.namespace), dryRun });
const tried = async (object: KubeObject) => outcome(await send(object, true));

/** Sends ten at once, and then takes what a conflict over the quota has left. */
async function burst(next: () => KubeObject) {
  const replies = await Promise.all(Array.from({ length: 10 }, () => send(next())));
  while (replies.length < 30 && (await tried(next())) === 'allowed') {
    replies.push(await send(next()));
  }
  return replies.filter(({ ok }) => ok).map(({ body }) => body);
}

async function outlasting(objects: KubeObject[]) {
  const kinds = ['Node', 'Pod', 'Namespace', 'ResourceQuota', 'ConfigMap'];
  const live = (await Promise.all(kinds.map((kind) => plane.list(kind)))).flat();
  const { findings } = auditDump(live, { against: synthesizedFrom('dist', objects) });
  return findings.filter(({ id }) => id === 'loan-outlasted').flatMap((found) => found.objects.map(describeRef));
}

test.each(['own', 'other'] as const)(
  'a loan on the %s pool and the grant each have their cap, in a burst',
  async (on) => {
    const { cluster, tenant } = declare({ launch: { on, ...OPEN } });
    await deploy(plane, cluster);
    expect(await burst(() => podOn(tenant, 'own'))).toHaveLength(2);

    const priorities = ['gpu-tenancy-loan-launch', 'gpu-tenancy-loan-launch.urgent'];
    const urgent = (await send(podOn(tenant, 'launch', { priorityClassName: priorities[1] }))).body;
    expect(urgent.spec.priority).toBe(1000);
    expect(await burst(() => podOn(tenant, 'launch', { priorityClassName: priorities[serial % 2] }))).toHaveLength(2);
    expect(await plane.bound('team', urgent.metadata.name)).toBe(`${on}-1`);
    expect(await tried(podOn(tenant, 'launch'))).toBe('quota');
  },
);

test('only a pod with the class of an open loan of its own namespace gets to the lent pool', async () => {
  const on = 'other';
  const { cluster, tenant } = declare({ open: { on, ...OPEN }, over: { on, ...OVER }, ahead: { on, ...AHEAD } });
  await deploy(plane, cluster);
  const stamped = (name: string, creationTimestamp: string) => {
    const object = podOn(tenant, name);
    return { ...object, metadata: { ...object.metadata, creationTimestamp } };
  };
  const ofNeighbour = { ...podOn(tenant, 'open'), metadata: { name: 'guest', namespace: 'neighbour' } };
  expect({
    open: await tried(podOn(tenant, 'open')),
    over: await tried(stamped('over', '2019-01-01T00:00:00Z')),
    ahead: await tried(stamped('ahead', '2998-06-01T00:00:00Z')),
    withoutGpus: await tried(podOn(tenant, 'over', { limits: undefined })),
    gated: await tried(podOn(tenant, 'over', { schedulingGates: [{ name: 'hold' }] })),
    withoutClass: await tried(podOn(tenant, 'open', { priorityClassName: undefined })),
    onGrantedPool: await tried(podOn(tenant, 'own', { priorityClassName: 'gpu-tenancy-loan-open' })),
    ofNeighbour: await tried(ofNeighbour),
  }).toEqual({
    open: 'allowed',
    over: 'loan',
    ahead: 'loan',
    withoutGpus: 'loan',
    gated: 'loan',
    withoutClass: 'foreign-pool',
    onGrantedPool: 'foreign-pool',
    ofNeighbour: 'loan',
  });
  expect((await send(podOn(tenant, 'over'))).message).toContain('over is until 2020-01-01T00:00:00Z');

  // A template has no stamp, so its workload draws no warning.
  const template = { spec: { ...podOn(tenant, 'open').spec, restartPolicy: 'Never' } };
  expect(await send({ ...ref('Job', 'train', 'team'), spec: { template } }, true)).toMatchObject({
    ok: true,
    warnings: [],
  });
});

test('a loan opens and closes with no apply, and bursts at both edges get no pod outside it', async () => {
  const terms = { on: 'other', gpus: 64 } as const;
  await deploy(plane, declare({ launch: { ...terms, ...AHEAD } }).cluster);
  const start = Math.ceil(Date.now() / 1000) * 1000 + 20_000;
  const [from, until] = [formatTime(start), formatTime(start + 4000)];
  const { cluster, tenant } = declare({ launch: { ...terms, from, until } });
  const objects = synth(cluster);
  await plane.apply(objects.filter(({ kind }) => kind === 'Namespace' || kind === 'ResourceQuota'));

  const sent = [];
  for (const edge of [start, start + 4000]) {
    await sleep(edge - 1500 - Date.now());
    for (let index = 0; index < 30; index++) {
      sent.push(send(podOn(tenant, 'launch')));
      await sleep(100);
    }
  }
  const replies = await Promise.all(sent);
  const stamps = (await plane.list('Pod', { namespace: 'team' })).map(({ metadata }) => metadata.creationTimestamp);
  expect(stamps.filter((stamp) => stamp < from || stamp >= until)).toEqual([]);
  expect(stamps.length).toBeGreaterThan(5);
  expect([replies[0], replies[replies.length - 1]].map(outcome)).toEqual(['loan', 'loan']);
  expect(await outlasting(objects)).toHaveLength(stamps.length);
  expect(await tried(podOn(tenant, 'own'))).toBe('allowed');
});

test.each(['own', 'other'] as const)('a loan on the %s pool comes and goes under running pods', async (on) => {
  const without = declare({});
  await deploy(plane, without.cluster);
  await send(podOn(without.tenant, 'own'));

  const { cluster, tenant } = declare({ launch: { on, ...OPEN } });
  await plane.install(synth(cluster));
  expect(await burst(() => podOn(without.tenant, 'own'))).toHaveLength(1);
  const lent = await burst(() => podOn(tenant, 'launch'));
  expect(lent).toHaveLength(3);
  expect(await outlasting(synth(cluster))).toEqual([]);

  // Nothing is pruned, so the loan's class and quota are still there.
  const objects = synth(without.cluster);
  await plane.install(objects);
  expect(await outlasting(objects)).toHaveLength(3);
  await plane.patch(lent[0], { metadata: { annotations: { note: 'ending' } } }, { as: adminOf('team') });
  for (const subject of await plane.list('Pod', { namespace: 'team' })) {
    if (!lent.slice(1).some(({ metadata }) => metadata.name === subject.metadata.name)) {
      await plane.delete(subject, { gracePeriodSeconds: 0 });
    }
  }
  await plane.quotasSettled();
  expect(await tried(podOn(tenant, 'own'))).toBe('quota');

  await plane.deletePods('team');
  await plane.quotasSettled();
  expect(await tried(podOn(tenant, 'launch'))).toBe(on === 'own' ? 'priority-class' : 'foreign-pool');
  expect(await burst(() => podOn(tenant, 'own'))).toHaveLength(2);
});
