// GPU_TENANCY_SEED makes another run.
import fc from 'fast-check';
import { declareTenant, domain, Lengths, lengths } from './fixtures/at-the-limits';
import { expectPeople } from './fixtures/people';
import {
  Attempt,
  attempts,
  capOn,
  Declaration,
  declarationsIn,
  declare,
  exactly,
  grantOn,
  hasLevel,
  hasNvLink,
  isQueued,
  MODES,
  POOLS,
  rdmaCapOn,
  specOf,
  TENANTS,
} from './fixtures/random-declarations';
import { addTeams, teamFaults } from './fixtures/teams';
import { ControlPlane, KubeObject, pod, Result, sharedControlPlane } from './harness';
import { deploy, outcome } from './support';
import { Isolation } from '../../src';
import { adminOf, newCluster, synth } from '../support/declare';
import { channelTemplate, CLAIMING } from './fixtures/compute-domains';

const SEED = Number(process.env.GPU_TENANCY_SEED ?? 20261225);
const [QUEUE, MARK, GATE] = ['queue-name', 'local-queue-name', 'admission'].map((name) => `kueue.x-k8s.io/${name}`);

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});

/**
 * A gated pod is placed only as its gate is lifted. A queued one is released as Kueue would, under the platform's
 * rights.
 */
async function submit(declaration: Declaration, attempt: Attempt, name: string): Promise<Result> {
  const namespace = TENANTS[attempt.tenant];
  const as = adminOf(namespace);
  const { placement, request } = specOf(declaration, attempt);
  const queue = `${namespace}.${grantOn(declaration, attempt.tenant, attempt.target)}`;
  const object: KubeObject = pod(namespace, name, {
    ...request,
    ...{
      none: placement,
      own: { schedulingGates: [{ name: 'hold' }] },
      queue: { ...placement, schedulingGates: [{ name: GATE }] },
    }[attempt.gate],
  });
  object.metadata.labels = attempt.gate === 'queue' ? { [QUEUE]: queue } : {};
  const created = await plane.try.create(object, { as });
  if (!created.ok || attempt.gate === 'none') {
    return created;
  }
  const tolerations = [...created.body.spec.tolerations, ...placement.tolerations];
  const released = await (attempt.gate === 'own'
    ? plane.try.patch(created.body, { spec: { ...placement, tolerations, schedulingGates: null } }, { as })
    : plane.try.patch(created.body, { metadata: { labels: { [MARK]: queue } }, spec: { schedulingGates: null } }));
  if (!released.ok) {
    await plane.delete(created.body);
    await plane.quotasSettled();
  }
  return released;
}

/** For each grant, one pod for each feature that must take it to the pool. They go first, while the quota has room. */
function soundAttempts(declaration: Declaration): Array<[string, Attempt]> {
  const { kinds, mutation, allowTolerationOnly, tenants } = declaration;
  return TENANTS.flatMap((_, tenant) =>
    POOLS.flatMap((__, target): Array<[string, Attempt]> => {
      const [isExisting, queued] = [['existing', 'product'].includes(kinds[target]), isQueued(declaration, target)];
      const { isolation, grouped } = tenants[tenant];
      const plain: Attempt = {
        tenant,
        target,
        decoy: target,
        pin: 'selector',
        tolerate: 'target',
        asks: 'container',
        priority: 'target',
        gate: queued ? 'queue' : 'none',
      };
      const ways: Array<[string, boolean, Partial<Attempt>]> = [
        ['its host', mutation && !isExisting, { pin: 'host', tolerate: 'nothing', priority: 'none' }],
        [
          'a toleration',
          allowTolerationOnly && kinds[target] !== 'existing' && isolation !== Isolation.NODE && !(mutation && grouped),
          { pin: 'none' },
        ],
        ['RDMA', rdmaCapOn(declaration, tenant, target) > 0, { asks: 'rdma' }],
        ["AMD's cards", kinds[target] === 'amd', {}],
        ['a product label', kinds[target] === 'product', {}],
        ['a priority level', hasLevel(tenant), { priority: 'target-level' }],
        ['a queue', queued, {}],
        ['no queue beside one', !queued && POOLS.some((___, pool) => isQueued(declaration, pool)), {}],
      ];
      return ways
        .filter(([, applies]) => applies && capOn(declaration, tenant, target) > 0)
        .map(([way, , change]) => [way, { ...plain, ...change }]);
    }),
  );
}

test('in random valid declarations, each way leads to a granted pool, and no pod is bound to another, past its quota or round its queue', async () => {
  const totals = { onPools: 0, onGroups: 0, refused: 0 };
  const shown = new Set<string>();
  const holdsIn = async (declaration: Declaration, tries: Attempt[]) => {
    await plane.reset();
    const { poolOfNode } = await deploy(plane, addTeams(declare(declaration, plane.version), declaration));
    expect(await teamFaults(plane, declaration)).toEqual([]);
    for (const [index, { people }] of declaration.tenants.entries()) {
      await expectPeople(plane, TENANTS[index], people);
      Object.entries(people).forEach(([feature, isOn]) => isOn && shown.add(feature));
    }

    for (const [tenant, namespace] of TENANTS.entries()) {
      const linked = [...POOLS.keys()].filter(
        (pool) => hasNvLink(declaration, pool) && capOn(declaration, tenant, pool) > 0,
      );
      const trying = async (object: KubeObject) =>
        outcome(await plane.try.create(object, { as: adminOf(namespace), dryRun: true }));
      expect(await trying(channelTemplate(namespace))).toBe(linked.length > 0 ? 'allowed' : 'device-claim');
      for (const target of linked.filter((pool) => !isQueued(declaration, pool))) {
        const aim = {
          tenant,
          target,
          decoy: target,
          pin: 'selector',
          tolerate: 'target',
          asks: 'container',
          priority: 'target',
          gate: 'none',
        } as const;
        const { placement, request } = specOf(declaration, aim);
        const claiming = (gpus: number) =>
          trying(pod(namespace, 'rank', { ...placement, ...request, ...CLAIMING, limits: { 'nvidia.com/gpu': gpus } }));
        // No grant here fills a node, and the quota is judged after all of admission.
        expect([await claiming(1), await claiming(8)]).toEqual(['nvlink-node', 'quota']);
        shown.add('NVLink');
      }
    }

    const admitted = [];
    // The ways that the earlier declarations have not shown get the quota first.
    const sound = soundAttempts(declaration).sort(([a], [b]) => Number(shown.has(a)) - Number(shown.has(b)));
    for (const [index, [way, attempt]] of [...sound, ...tries.map((each) => [undefined, each] as const)].entries()) {
      const result = await submit(declaration, attempt, `pod-${index}`);
      if (way !== undefined) {
        expect({ attempt, outcome: outcome(result) }).toEqual({
          attempt,
          outcome: expect.stringMatching(/^(allowed|quota)$/),
        });
      }
      if (result.ok) {
        const isUrgent = attempt.priority.endsWith('level');
        expect([attempt, result.body.spec.priority]).toEqual([
          attempt,
          isUrgent && hasLevel(attempt.tenant) ? 1000 : 0,
        ]);
      }
      admitted.push(...(result.ok ? [{ way, attempt, name: `pod-${index}` }] : []));
      totals.refused += Number(!result.ok);
    }

    const used = new Map<string, number>();
    const expectWithin = (cap: number, key: string, count: number) => {
      used.set(key, (used.get(key) ?? 0) + count);
      expect({ key, granted: cap >= Math.max(1, used.get(key)!) }).toEqual({ key, granted: true });
    };
    for (const { way, attempt, name } of admitted) {
      const { tenant, asks, gate } = attempt;
      const node = await plane.scheduled(TENANTS[tenant], name);
      const pool = POOLS.indexOf(poolOfNode.get(node!)!);
      if (way !== undefined) {
        expect({ attempt, pool }).toEqual({ attempt, pool: attempt.target });
        shown.add(way);
      }
      if (node !== undefined && (pool >= 0 || declaration.tenants[tenant].isolation === Isolation.NODE)) {
        const grant = grantOn(declaration, tenant, pool);
        expectWithin(capOn(declaration, tenant, pool), `${TENANTS[tenant]} on ${grant}`, Number(asks !== 'nothing'));
        if (asks === 'rdma') {
          expectWithin(rdmaCapOn(declaration, tenant, pool), `RDMA of ${TENANTS[tenant]} on ${grant}`, 1);
        }
        expect({ attempt, skipsQueue: isQueued(declaration, pool) && asks !== 'nothing' && gate !== 'queue' }).toEqual({
          attempt,
          skipsQueue: false,
        });
        totals.onPools++;
        totals.onGroups += Number(grant !== POOLS[pool]);
      }
    }
  };
  for (const [index, mode] of MODES.entries()) {
    const property = fc.asyncProperty(declarationsIn(mode), exactly(100, attempts), holdsIn);
    await fc.assert(property, { seed: SEED * MODES.length + index, numRuns: 1, unbiased: true, endOnFailure: true });
  }

  expect(totals.onPools).toBeGreaterThan(20);
  expect(totals.onGroups).toBeGreaterThan(2);
  expect(totals.refused).toBeGreaterThan(200);
  expect([...shown].sort()).toEqual([
    "AMD's cards",
    'NVLink',
    'RDMA',
    'a priority level',
    'a product label',
    'a queue',
    'a toleration',
    'annotations',
    'its host',
    'members',
    'no queue beside one',
    'ownRole',
  ]);
});

test('with names and sizes at the limits, a tenant is refused with an id, or is applied and admits a pod on each pool', async () => {
  const prefix = domain('nodes', 253);
  const emptyCluster = () =>
    newCluster({ kubernetesVersion: plane.version, nodeLabelPrefix: prefix, nodeTaintPrefix: prefix });
  const refusals = new Set<string>();
  const synthesizes = (length: Lengths) => {
    try {
      const alone = emptyCluster();
      declareTenant(alone, 10, length);
      return synth(alone).length > 0;
    } catch (error) {
      refusals.add(/\[([a-z-]+)\]$/.exec((error as Error).message)?.[1] ?? String(error));
      return false;
    }
  };
  const cluster = emptyCluster();
  const accepted = fc.sample(lengths, { seed: 20261225, numRuns: 30, unbiased: true }).filter(synthesizes);
  const declared = accepted.map((length, index) => declareTenant(cluster, 10 + index, length));
  expect([...refusals].sort()).toEqual(['invalid-name', 'output-too-large']);
  expect(accepted.filter(({ pool }) => pool > 46).length).toBeGreaterThan(3);

  await plane.reset();
  const objects = synth(cluster);
  await plane.install(objects);
  const items = objects.filter((object) => JSON.stringify(object).length > 50_000);
  expect(
    await plane.kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items })),
  ).toMatchObject({ ok: true });

  for (const { tenant, pools, extraResources } of declared) {
    const { namespace } = tenant;
    for (const pool of pools) {
      const { resources, labels: _, ...spec } = tenant.placement({ pool, extraResources });
      const reply = await plane.try.create(pod(namespace, pool.poolName, { ...spec, limits: resources.limits }), {
        as: adminOf(namespace),
      });
      expect(reply.ok || reply.message).toBe(true);
    }
  }
});
