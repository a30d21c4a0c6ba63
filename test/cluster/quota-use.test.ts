// What `check` counts for a pod is what the real ResourceQuota counts.
import { isDeepStrictEqual } from 'node:util';
import { Size } from 'cdk8s';
import fc from 'fast-check';
import { OVERHEADS, PRIORITY_CLASSES, randomPodSpecs, roomyQuotas } from './fixtures/random-pod-use';
import { ControlPlane, ref, sharedControlPlane, VERSIONS } from './harness';
import { Nodes } from '../../src';
import { parseQuantity } from '../../src/kube/quantity';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { checkObjects } from '../../src/workloads/check';
import { Team } from '../../src/workloads/team';
import { read } from '../commands/check/manifests';
import { newCluster, synth, team, wholePool } from '../support/declare';

const SEED = Number(process.env.GPU_TENANCY_SEED ?? 25);
const PODS = 100;

/** The first has a LimitRange, which gives every container requests and a memory limit. */
const QUOTAS = {
  defaulted: { cpu: 100_000, memoryLimit: Size.tebibytes(100), defaultMemoryLimit: Size.gibibytes(3) },
  plain: undefined,
};

function platform(version: string): any[] {
  const cluster = newCluster({ kubernetesVersion: version });
  const pool = wholePool(cluster, 'pool', { nodes: Nodes.provisioned(500) });
  const allowed = { allowedPriorityClasses: PRIORITY_CLASSES, allowedRuntimeClasses: Object.keys(OVERHEADS) };
  const added: object[] = [
    ...PRIORITY_CLASSES.map((name, value) => ({ ...ref('PriorityClass', name), value })),
    ...Object.entries(OVERHEADS).map(([name, podFixed]) => ({
      ...ref('RuntimeClass', name),
      handler: name,
      overhead: { podFixed },
    })),
  ];
  for (const [tenant, quota] of Object.entries(QUOTAS)) {
    pool.grant(team(cluster, tenant, { quota, trustDomain: 'staff', ...allowed }), { gpus: 1000 });
    const specs = Object.entries(roomyQuotas(quota !== undefined));
    added.push(...specs.map(([name, spec]) => ({ ...ref('ResourceQuota', name, tenant), spec })));
  }
  return [...synth(cluster), ...added];
}

/** In thousandths, by quota and key, without zeros. */
type Used = Record<string, number>;

async function usedIn(plane: ControlPlane, namespace: string): Promise<Used> {
  const quotas = await plane.list('ResourceQuota', { namespace });
  const amounts = quotas.flatMap(({ metadata, status }) =>
    Object.entries<string>(status.used ?? {}).map(([key, used]) => [
      `${metadata.name} ${key}`,
      Math.round(parseQuantity(used) * 1000),
    ]),
  );
  return Object.fromEntries(amounts.filter(([, amount]) => amount !== 0));
}

function countedFor(pod: object, owner: Team, before: Used): Used {
  const used = { ...before };
  for (const { usage } of checkObjects(read(pod), owner).demands) {
    for (const [{ quota, key }, amount] of usage) {
      used[`${quota} ${key}`] = (used[`${quota} ${key}`] ?? 0) + Math.round(amount * 1000);
    }
  }
  return used;
}

describe.each(VERSIONS)('on Kubernetes %s', (version) => {
  const hasPodLevelResources = version >= '1.34';
  const objects = platform(version);
  let plane: ControlPlane;

  beforeAll(async () => {
    plane = await sharedControlPlane(version);
    await plane.install(objects);
  });

  test.each(Object.keys(QUOTAS))('random pods take of each quota what we count, for the %s tenant', async (tenant) => {
    const owner = new Team(synthesizedFrom('dist', objects), tenant);
    const specs = fc.sample(randomPodSpecs(hasPodLevelResources), { seed: SEED, numRuns: PODS });
    const created: any[] = [];
    let ours: Used = {};
    for (const [index, spec] of specs.entries()) {
      const pod = { ...ref('Pod', `pod-${index}`, tenant), spec };
      const { ok, status, message } = await plane.try.create(pod);
      if (!ok) {
        // Such as one whose containers ask for more than it states for itself.
        expect(status === 422 ? 'invalid' : message).toBe('invalid');
        continue;
      }
      created.push(spec);
      ours = countedFor(pod, owner, ours);
      // The quota's controller may write a count from before this pod, and corrects that at once.
      const agrees = async () => isDeepStrictEqual(await usedIn(plane, tenant), ours);
      const used = await plane.waitFor('the count', agrees, 5000).then(
        () => ours,
        () => usedIn(plane, tenant),
      );
      expect({ used, after: used === ours ? '' : JSON.stringify(spec) }).toEqual({ used: ours, after: '' });
    }

    const pods = (test: (spec: any) => unknown) => created.filter(test).length;
    expect(created.length).toBeGreaterThan(PODS * 0.6);
    expect(pods((spec) => spec.initContainers?.some((each) => each.restartPolicy))).toBeGreaterThan(10);
    expect(pods((spec) => spec.runtimeClassName)).toBeGreaterThan(10);
    expect(pods((spec) => spec.resources) > 10).toBe(hasPodLevelResources);
    // With a LimitRange, hardly any pod is best-effort.
    const scoped = Object.keys(roomyQuotas(false)).filter((name) => name !== 'best-effort' || tenant === 'plain');
    expect(scoped.filter((name) => !ours[`${name} pods`])).toEqual([]);
  });
});
