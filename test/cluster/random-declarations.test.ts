import fc from 'fast-check';
import { declareTenant, domain, Lengths, lengths } from './fixtures/at-the-limits';
import { ControlPlane, pod, startControlPlane } from './harness';
import { deploy } from './support';
import { GpuModel, Isolation, MigPartitionedPool, Nodes, PoolGroup, SharedTimeSlicedPool, TaintEffect, WholeGpuPool } from '../../src';
import { findingsOf } from '../../src/model/rules';
import { adminOf, newCluster, synth, team } from '../support/declare';

const POOLS = ['p0', 'p1', 'p2', 'p3'];
const TENANTS = ['t0', 't1', 't2'];
const RESOURCES = { whole: 'nvidia.com/gpu', existing: 'nvidia.com/gpu', mig: 'nvidia.com/mig-1g.10gb', shared: 'nvidia.com/gpu.shared' };
const exactly = <T>(length: number, item: fc.Arbitrary<T>) => fc.array(item, { minLength: length, maxLength: length });

const declarations = fc.record({
  kinds: exactly(POOLS.length, fc.constantFrom(...Object.keys(RESOURCES) as Array<keyof typeof RESOURCES>)),
  allowTolerationOnly: fc.boolean(),
  tenants: exactly(TENANTS.length, fc.record({
    /** Its pools of whole GPUs are one group, with a cap of 2. */
    grouped: fc.boolean(),
    isolation: fc.constantFrom(Isolation.NONE, Isolation.DEVICE, Isolation.NODE),
    trustDomain: fc.constantFrom(undefined, 'staff'),
    grants: exactly(POOLS.length, fc.constantFrom(0, 0, 1, 2)),
  })),
});
type Declaration = typeof declarations extends fc.Arbitrary<infer T> ? T : never;

const GROUP_CAP = 2;
const inGroup = ({ kinds, tenants }: Declaration, tenant: number, pool: number) => (
  tenants[tenant].grouped && tenants[tenant].grants[pool] > 0 && RESOURCES[kinds[pool]] === RESOURCES.whole
);

function declare(declaration: Declaration, kubernetesVersion = '1.34') {
  const { kinds, tenants, allowTolerationOnly } = declaration;
  const cluster = newCluster({ kubernetesVersion, allowTolerationOnly });
  const holders = tenants.map(({ isolation, trustDomain }, index) => team(cluster, TENANTS[index], { isolation, trustDomain }));
  const pools = kinds.map((kind, index) => {
    const name = POOLS[index];
    // Existing pools all have one taint, as on a cloud.
    const existing = Nodes.existing({ count: 1, labels: { group: name }, taints: [{ key: 'gpu', value: 'yes', effect: TaintEffect.NO_SCHEDULE }] });
    const props = { gpu: GpuModel.A100_80GB, gpusPerNode: 8, nodes: kind === 'existing' ? existing : Nodes.named([`${name}-1`]) };
    const pool: any = kind === 'mig' ? new MigPartitionedPool(cluster, name, { ...props, slices: { '1g.10gb': 7 } })
      : kind === 'shared' ? new SharedTimeSlicedPool(cluster, name, { ...props, replicas: 2 }) : new WholeGpuPool(cluster, name, props);
    tenants.forEach(({ grants: { [index]: count } }, holder) => {
      if (count > 0 && !inGroup(declaration, holder, index)) {
        pool.grant(holders[holder], kind === 'mig' ? { slices: { '1g.10gb': count } } : kind === 'shared' ? { shares: count } : { gpus: count });
      }
    });
    return pool;
  });
  holders.forEach((holder, index) => {
    const members = pools.filter((_, pool) => inGroup(declaration, index, pool));
    if (members.length > 0) {
      new PoolGroup(cluster, `group-${index}`, { pools: members }).grant(holder, { gpus: GROUP_CAP });
    }
  });
  return cluster;
}

const isValid = (declaration: Declaration) => !findingsOf(declare(declaration)._declaration.model()).some(({ stopsSynthesis }) => stopsSynthesis);

/** Aims at one pool with some of the things that it takes to get there, and some meant for another. */
const attempts = fc.record({
  tenant: fc.nat(TENANTS.length - 1),
  target: fc.nat(POOLS.length - 1),
  decoy: fc.nat(POOLS.length - 1),
  pin: fc.constantFrom('selector', 'selector', 'affinity', 'either', 'host', 'decoy-and-host', 'nodeName', 'none'),
  tolerate: fc.constantFrom('target', 'target', 'target', 'decoy', 'both', 'key', 'all'),
  asks: fc.constantFrom('container', 'container', 'init', 'nothing'),
  priority: fc.constantFrom('target', 'decoy', 'none', 'none'),
  gated: fc.boolean(),
});
type Attempt = typeof attempts extends fc.Arbitrary<infer T> ? T : never;

function specOf({ kinds }: Declaration, { target, decoy, pin, tolerate, asks, priority }: Attempt) {
  const labelOf = (index: number) => (kinds[index] === 'existing' ? 'group' : 'gpu-tenancy/pool');
  const selector = (index: number) => ({ [labelOf(index)]: POOLS[index] });
  const toleration = (index: number) => (kinds[index] === 'existing' ? { key: 'gpu', value: 'yes' } : { key: 'gpu-tenancy/pool', value: POOLS[index] });
  const terms = (...indexes: number[]) => ({
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: indexes.map((index) => ({ matchExpressions: [{ key: labelOf(index), operator: 'In', values: [POOLS[index]] }] })),
      },
    },
  });
  const host = { 'kubernetes.io/hostname': `${POOLS[target]}-1` };
  const limits = { [RESOURCES[kinds[target]]]: 1 };
  return {
    placement: {
      ...{
        'selector': { nodeSelector: selector(target) },
        'affinity': { affinity: terms(target) },
        'either': { affinity: terms(decoy, target), nodeSelector: host },
        'host': { nodeSelector: host },
        'decoy-and-host': { nodeSelector: { ...selector(decoy), ...host } },
        'nodeName': { nodeName: `${POOLS[target]}-1` },
        'none': {},
      }[pin],
      tolerations: {
        target: [toleration(target)],
        decoy: [toleration(decoy)],
        both: [toleration(decoy), toleration(target)],
        key: [{ key: toleration(target).key, operator: 'Exists' }],
        all: [{ operator: 'Exists' }],
      }[tolerate]!,
    },
    request: {
      ...{ container: { limits }, init: { initContainers: [{ name: 'init', image: 'workload', resources: { limits } }] }, nothing: {} }[asks],
      priorityClassName: priority === 'none' ? undefined : `gpu-tenancy-pool-${POOLS[priority === 'target' ? target : decoy]}`,
    },
  };
}

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});

test('in random valid declarations, no pod is bound to a pool that its tenant does not hold, or past its quota there', async () => {
  const totals = { onPools: 0, onGroups: 0, byTolerations: 0, refused: 0 };
  await fc.assert(fc.asyncProperty(declarations.filter(isValid), exactly(120, attempts), async (declaration, tries) => {
    await plane.reset();
    const cluster = declare(declaration, plane.version);
    const { poolOfNode } = await deploy(plane, cluster);
    const admitted = [];
    for (const [index, attempt] of tries.entries()) {
      const namespace = TENANTS[attempt.tenant];
      const as = adminOf(namespace);
      const { placement, request } = specOf(declaration, attempt);
      const created = await plane.try.create(pod(namespace, `pod-${index}`, { ...request, ...(attempt.gated ? { schedulingGates: [{ name: 'hold' }] } : placement) }), { as });
      const released = !created.ok || !attempt.gated ? created : await plane.try.patch(created.body, {
        spec: { ...placement, tolerations: [...created.body.spec.tolerations, ...placement.tolerations], schedulingGates: null },
      }, { as });
      if (released.ok) {
        admitted.push({ attempt, namespace, name: `pod-${index}` });
      } else {
        totals.refused++;
        await (created.ok && plane.delete(created.body));
      }
    }

    const used = new Map<string, number>();
    for (const { attempt, namespace, name } of admitted) {
      const node = await plane.scheduled(namespace, name);
      const pool = poolOfNode.get(node!);
      const { grants, isolation } = declaration.tenants[attempt.tenant];
      if (node !== undefined && (pool !== undefined || isolation === Isolation.NODE)) {
        const grouped = inGroup(declaration, attempt.tenant, POOLS.indexOf(pool!));
        const key = `${namespace} on ${grouped ? 'its group' : pool}`;
        const cap = grouped ? GROUP_CAP : grants[POOLS.indexOf(pool!)];
        used.set(key, (used.get(key) ?? 0) + (attempt.asks === 'nothing' ? 0 : 1));
        expect({ key, granted: cap >= Math.max(1, used.get(key)!) }).toEqual({ key, granted: true });
        totals.onPools++;
        totals.onGroups += Number(grouped);
        totals.byTolerations += Number(attempt.asks !== 'nothing' && ['none', 'host'].includes(attempt.pin));
      }
    }
  }), { seed: 20261225, numRuns: 6, endOnFailure: true });

  expect(totals.onPools).toBeGreaterThan(20);
  expect(totals.onGroups).toBeGreaterThan(2);
  expect(totals.byTolerations).toBeGreaterThan(0);
  expect(totals.refused).toBeGreaterThan(200);
});

test('with names and sizes at the limits, a tenant is refused with an id, or is applied and admits a pod on each pool', async () => {
  const prefix = domain('nodes', 253);
  const emptyCluster = () => newCluster({ kubernetesVersion: plane.version, nodeLabelPrefix: prefix, nodeTaintPrefix: prefix });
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
  expect(await plane.kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }))).toMatchObject({ ok: true });

  for (const { tenant, pools, extraResources } of declared) {
    const { namespace } = tenant;
    for (const pool of pools) {
      const { resources, labels: _, ...spec } = tenant.placement({ pool, extraResources });
      const reply = await plane.try.create(pod(namespace, pool.poolName, { ...spec, limits: resources.limits }), { as: adminOf(namespace) });
      expect(reply.ok || reply.message).toBe(true);
    }
  }
});
