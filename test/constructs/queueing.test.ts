import { ApiObject, Chart, Duration, Size, Testing } from 'cdk8s';
import fc from 'fast-check';
import {
  CpuPool,
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuQueueing,
  GpuQueueingProps,
  GpuTenantProps,
  MigPartitionedPool,
  Nodes,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const QUEUE = 'kueue.x-k8s.io/queue-name';
const RDMA = { 'rdma/hca': 2 };

function declared(props: GpuQueueingProps = {}, tenantProps: GpuTenantProps = {}) {
  const cluster = newCluster();
  new GpuQueueing(cluster, 'queues', props);
  const tenant = team(cluster, 'team', tenantProps);
  const pool = wholePool(cluster, 'train', { gpusPerNode: 8, extraResources: RDMA });
  pool.grant(tenant, { gpus: 6, guaranteed: 2, extraResources: RDMA, isDefault: true });
  return { cluster, tenant, pool };
}

const cpuPool = (cluster: GpuCluster, name = 'cpu', extraResources = {}) =>
  new CpuPool(cluster, name, { nodes: Nodes.provisioned(1), extraResources });
const kueueObjects = (cluster: GpuCluster) =>
  synth(cluster).filter(({ apiVersion }) => apiVersion === 'kueue.x-k8s.io/v1beta2');
const mismatches = (cluster: GpuCluster) =>
  cluster.warnings.filter(({ id }) => id === 'queue-exceeds-quota').map(({ message }) => message);

/** `[nominalQuota, borrowingLimit]` by flavor and resource. */
function quotas({ spec }: any) {
  return Object.fromEntries(
    spec.resourceGroups[0].flavors.map(({ name, resources }: any) => [
      name.replace('gpu-tenancy-pool-', ''),
      Object.fromEntries(resources.map((each: any) => [each.name, [each.nominalQuota, each.borrowingLimit]])),
    ]),
  );
}

describe('the queues', () => {
  test('the guaranteed part is nominal, the rest of the grant is borrowed, and the cohort lends what no one is guaranteed', () => {
    const { cluster, pool } = declared({}, { quota: { cpu: 1.5, memory: Size.gibibytes(64) } });
    pool.grant(team(cluster, 'other'), { gpus: 8, guaranteed: 1 });
    const objects = synth(cluster);
    const queue = find(objects, 'ClusterQueue', 'team.train');
    expect(quotas(queue).train).toMatchObject({
      'nvidia.com/gpu': ['2', '4'],
      'rdma/hca': ['2', '0'],
      'cpu': ['1500m', '0'],
      'memory': ['64Gi', '0'],
    });
    expect(queue.spec.preemption).toEqual({
      reclaimWithinCohort: 'Any',
      withinClusterQueue: 'LowerPriority',
      borrowWithinCohort: { policy: 'Never' },
    });
    expect(quotas(find(objects, 'Cohort', queue.spec.cohortName)).train).toEqual({
      'nvidia.com/gpu': ['5', undefined],
    });
  });

  test("one queue serves all of a tenant's namespaces and no others", () => {
    const objects = synth(declared({}, { extraNamespaces: ['team-dev'] }).cluster);
    expect(find(objects, 'ClusterQueue', 'team.train').spec.namespaceSelector).toEqual({
      matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: ['team', 'team-dev'] }],
    });
    expect(
      objects
        .filter(({ kind }) => kind === 'LocalQueue')
        .map(({ metadata, spec }) => [metadata.namespace, metadata.name, spec.clusterQueue]),
    ).toEqual([
      ['team', 'team.train', 'team.train'],
      ['team-dev', 'team-dev.train', 'team.train'],
    ]);
  });

  test('a CPU pool is the first flavor, with its own extra resources and no GPUs', () => {
    const { cluster, tenant } = declared();
    const extraResources = { 'example.com/fpga': 1 };
    cpuPool(cluster, 'cpu', extraResources).grant(tenant, { extraResources });
    const flavors = quotas(find(synth(cluster), 'ClusterQueue', 'team.train'));
    expect(Object.keys(flavors)).toEqual(['cpu', 'train']);
    expect(flavors.cpu).toMatchObject({
      'nvidia.com/gpu': ['0', '0'],
      'rdma/hca': ['0', '0'],
      'example.com/fpga': ['1', '0'],
    });
    expect(flavors.train['example.com/fpga']).toEqual(['0', '0']);
  });

  test('they cover what pods usually request, and what is listed', () => {
    const { train } = quotas(
      find(
        synth(declared({ unrationedResources: ['example.com/fuse', 'rdma/hca'] }).cluster),
        'ClusterQueue',
        'team.train',
      ),
    );
    expect(Object.keys(train)).toEqual([
      'nvidia.com/gpu',
      'rdma/hca',
      'cpu',
      'ephemeral-storage',
      'example.com/fuse',
      'hugepages-1Gi',
      'hugepages-2Mi',
      'memory',
    ]);
    expect(train['rdma/hca']).toEqual(['2', '0']);
  });

  test('the output is the same whether queueing comes before the grants or after', () => {
    const late = newCluster();
    wholePool(late, 'train', { gpusPerNode: 8, extraResources: RDMA }).grant(team(late), {
      gpus: 6,
      guaranteed: 2,
      extraResources: RDMA,
      isDefault: true,
    });
    expect(kueueObjects(late)).toEqual([]);
    new GpuQueueing(late, 'queues');
    expect(synth(late)).toEqual(synth(declared().cluster));
  });
});

describe('place', () => {
  const template = { spec: { containers: [{ name: 'main' }] } };
  function placed(kind: string, spec: object, options = {}) {
    const workload = new ApiObject(new Chart(Testing.app(), 'workloads', { namespace: 'team' }), 'job', {
      apiVersion: 'batch/v1',
      kind,
      spec,
    });
    declared({ priorities: { urgent: 100 } }).tenant.place(workload, options);
    return workload.toJson();
  }

  test('labels a Job and its pods with the queue and the priority', () => {
    const { metadata, spec } = placed('Job', { template }, { queuePriority: 'urgent' });
    const labels = { [QUEUE]: 'team.train', 'kueue.x-k8s.io/priority-class': 'urgent' };
    expect([metadata.labels, spec.template.metadata.labels]).toEqual([labels, labels]);
  });

  test('labels each Job of a CronJob, and no pod without devices', () => {
    expect(placed('CronJob', { jobTemplate: { spec: { template } } }).spec.jobTemplate.metadata.labels).toEqual({
      [QUEUE]: 'team.train',
    });
    expect(placed('Job', { template }, { count: 0 }).metadata.labels).toBeUndefined();
  });

  test('refuses a priority that the cluster lacks', () => {
    expect(() => placed('Job', { template }, { queuePriority: 'low' })).toThrow('the cluster has urgent');
  });
});

describe('what is refused or warned of', () => {
  test.each<[GpuQueueingProps, string]>([
    [{ priorities: { Urgent: 1 } }, 'Urgent'],
    [{ priorities: { urgent: 2 ** 31 } }, 'is 2147483648'],
    [{ unrationedResources: ['nvidia.com/gpu'] }, 'which queues count themselves'],
    [{ unrationedResources: ['pods'] }, 'which queues count themselves'],
    [{ maxTerminationGrace: Duration.seconds(29) }, 'at least 30'],
    [{ maxTerminationGrace: 600 as never }, 'use a Duration'],
  ])('bad props (%#)', (props, message) => {
    expect(() => declared(props)).toThrow(message);
  });

  test('a longer grace period reaches admission', () => {
    const policy = find(
      synth(declared({ maxTerminationGrace: Duration.hours(1) }).cluster),
      'ValidatingAdmissionPolicy',
      'gpu-tenancy-pods',
    );
    expect(JSON.stringify(policy)).toContain('terminationGracePeriodSeconds.orValue(0) <= 3600');
  });

  test('a second GpuQueueing', () => {
    expect(() => new GpuQueueing(declared().cluster, 'again')).toThrow('already has a GpuQueueing');
  });

  const resources = (count: number) => ({
    unrationedResources: Array.from({ length: count }, (_, i) => `example.com/r${i}`),
  });
  test.each<[string, number, (size: number) => GpuCluster]>([
    [
      "a flavor's tolerations",
      8,
      (size) => {
        const { cluster } = declared();
        wholePool(cluster, 'tainted', {
          extraNodeTaints: Array.from({ length: size - 1 }, (_, i) => ({
            key: `example.com/k${i}`,
            value: 'v',
            effect: TaintEffect.NO_SCHEDULE,
          })),
        });
        return cluster;
      },
    ],
    ['covered resources', 64, (size) => declared(resources(size - 7)).cluster],
    [
      'flavors of 64 resources',
      8,
      (size) => {
        const { cluster, tenant } = declared(resources(57));
        Array.from({ length: size - 1 }, (_, i) => cpuPool(cluster, `cpu-${i}`).grant(tenant));
        return cluster;
      },
    ],
    [
      "characters of a queue's name",
      63,
      (size) => declared({}, { extraNamespaces: ['n'.repeat(size - '.train'.length)] }).cluster,
    ],
  ])("%s beyond Kueue's %d", (_, most, declare) => {
    expect(() => synth(declare(most))).not.toThrow();
    expect(() => synth(declare(most + 1))).toThrow('[queue-invalid]');
  });

  test('CPU caps that Kueue counts on each pool apart', () => {
    const { cluster, tenant } = declared({}, { quota: { cpu: 8 } });
    expect(mismatches(cluster)).toEqual([]);
    cpuPool(cluster).grant(tenant);
    expect(mismatches(cluster)).toEqual([expect.stringContaining('on each of its 2 pools apart')]);
  });

  test('a split that the queue does not know of', () => {
    const { cluster, pool } = declared();
    pool.grant(team(cluster, 'other', { extraNamespaces: ['other-dev'] }), { gpus: 2, split: { other: { gpus: 1 } } });
    expect(mismatches(cluster)).toEqual([expect.stringContaining('remove the split')]);
  });

  test('namespaces that share a queue which they can go round', () => {
    const extraNamespaces = ['team-dev'];
    expect(mismatches(declared({}, { extraNamespaces }).cluster)).toEqual([]);
    expect(mismatches(declared({}, { extraNamespaces, adoption: { admission: Enforcement.WARN } }).cluster)).toEqual([
      expect.stringContaining('enforce admission'),
    ]);
  });
});

describe('on random declarations', () => {
  const part = fc
    .integer({ min: 1, max: 4 })
    .chain((cap) => fc.record({ cap: fc.constant(cap), guaranteed: fc.integer({ min: 0, max: 1 }) }));
  const tenants = fc.array(
    fc.record({
      whole: fc.option(part),
      mig: fc.option(part),
      shared: fc.option(part),
      cpu: fc.boolean(),
      rdma: fc.boolean(),
      capped: fc.boolean(),
      spread: fc.boolean(),
    }),
    { minLength: 1, maxLength: 4 },
  );
  const taints = fc.uniqueArray(
    fc.record({
      key: fc.constantFrom('sku', 'example.com/spot'),
      value: fc.constantFrom('', 'gpu'),
      effect: fc.constantFrom(...Object.values(TaintEffect)),
    }),
    { maxLength: 3, selector: ({ key, effect }) => key + effect },
  );
  const CAPACITY: Record<string, number> = { whole: 4, mig: 7, shared: 4 };
  let outputs: any[][];

  beforeAll(() => {
    outputs = fc
      .sample(fc.tuple(tenants, taints, fc.subarray(['rdma/hca', 'cpu', 'example.com/fuse'])), { seed: 1, numRuns: 25 })
      .map(([teams, extraNodeTaints, listed]) => {
        const cluster = newCluster();
        new GpuQueueing(cluster, 'queues', { unrationedResources: listed });
        const whole = wholePool(cluster, 'whole', {
          nodes: Nodes.provisioned(1),
          extraResources: RDMA,
          extraNodeTaints,
        });
        const mig = new MigPartitionedPool(cluster, 'mig', {
          gpu: GpuModel.A100_80GB,
          gpusPerNode: 2,
          nodes: Nodes.provisioned(1),
          layouts: [{ '1g.10gb': 7 }, {}],
        });
        const shared = new SharedTimeSlicedPool(cluster, 'shared', {
          gpu: GpuModel.L4,
          gpusPerNode: 1,
          replicas: 4,
          nodes: Nodes.provisioned(1),
        });
        const cpu = cpuPool(cluster);
        teams.forEach((wants, i) => {
          const tenant = team(cluster, `t${i}`, {
            trustDomain: 'staff',
            quota: wants.capped ? { cpu: 0.5 } : {},
            extraNamespaces: wants.spread ? [`t${i}-dev`] : [],
          });
          if (wants.whole) {
            whole.grant(tenant, {
              gpus: wants.whole.cap,
              guaranteed: wants.whole.guaranteed,
              extraResources: wants.rdma ? RDMA : {},
            });
          }
          if (wants.mig) {
            mig.grant(tenant, {
              slices: { '1g.10gb': wants.mig.cap },
              guaranteed: { '1g.10gb': wants.mig.guaranteed },
              gpus: 1,
            });
          }
          if (wants.shared) shared.grant(tenant, { shares: wants.shared.cap, guaranteed: wants.shared.guaranteed });
          if (wants.cpu) cpu.grant(tenant);
        });
        return synth(cluster);
      });
  });

  function each(kinds: string[], check: (object: any, objects: any[]) => void) {
    expect.hasAssertions();
    outputs.forEach((objects) =>
      objects.filter(({ kind }) => kinds.includes(kind)).forEach((object) => check(object, objects)),
    );
  }
  const QUOTA_HOLDERS = ['ClusterQueue', 'Cohort'];
  const flavorsOf = ({ spec }: any): any[] => spec.resourceGroups.flatMap(({ flavors }: any) => flavors);
  const resourcesOf = (object: any): any[] => flavorsOf(object).flatMap(({ resources }) => resources);
  const repeats = (items: string[]) => items.filter((item, i) => items.indexOf(item) !== i);

  test('a flavor lists resources in the names and order of coveredResources', () =>
    each(QUOTA_HOLDERS, ({ spec }) => {
      for (const { coveredResources, flavors } of spec.resourceGroups) {
        flavors.forEach(({ resources }: any) =>
          expect(resources.map(({ name }: any) => name)).toEqual(coveredResources),
        );
      }
    }));

  test('no resource or flavor is listed twice, and there are no more than Kueue takes', () =>
    each(QUOTA_HOLDERS, (object) => {
      const covered = object.spec.resourceGroups.flatMap(({ coveredResources }: any) => coveredResources);
      expect([...repeats(covered), ...repeats(flavorsOf(object).map(({ name }) => name))]).toEqual([]);
      expect(Math.max(covered.length, flavorsOf(object).length, resourcesOf(object).length / 2)).toBeLessThanOrEqual(
        256,
      );
    }));

  test('no quantity is negative, only a queue in a cohort has a limit, and none has a lending limit or more weight', () =>
    each(QUOTA_HOLDERS, (object) => {
      const quantity = expect.stringMatching(/^\d+(m|k|G|Ti)?$/);
      for (const resource of resourcesOf(object)) {
        expect(resource).toStrictEqual({
          name: resource.name,
          nominalQuota: quantity,
          ...(object.spec.cohortName ? { borrowingLimit: quantity } : {}),
        });
      }
      expect(object.spec.fairSharing).toEqual(object.kind === 'ClusterQueue' ? { weight: '1' } : undefined);
    }));

  test('selectors, labels and tolerations are well formed, and no flavor has taints to repeat', () => {
    const [key, value] = [/^([-a-z0-9.]+\/)?\w([-\w.]{0,61}\w)?$/, /^\w([-\w.]{0,61}\w)?$/].map((pattern) =>
      expect.stringMatching(pattern),
    );
    each(['ResourceFlavor'], ({ spec: { nodeLabels, tolerations, ...rest } }) => {
      expect([Object.entries(nodeLabels), rest]).toEqual([[[key, value]], {}]);
      for (const toleration of tolerations) {
        const effect = expect.stringMatching(/^(NoSchedule|PreferNoSchedule|NoExecute)$/);
        expect(toleration).toEqual({ key, operator: 'Equal', effect, ...('value' in toleration ? { value } : {}) });
      }
    });
    each(
      ['ClusterQueue'],
      ({
        spec: {
          namespaceSelector: { matchExpressions },
        },
      }) => {
        expect(matchExpressions).toEqual([
          { key, operator: 'In', values: [value, ...matchExpressions[0].values.slice(1).map(() => value)] },
        ]);
      },
    );
  });

  test('every flavor, cohort and queue that is named exists', () => {
    each(QUOTA_HOLDERS, (object, objects) =>
      flavorsOf(object).forEach(({ name }) => expect(find(objects, 'ResourceFlavor', name)).toBeDefined()),
    );
    each(['LocalQueue'], ({ metadata, spec }, objects) => {
      const queue = find(objects, 'ClusterQueue', spec.clusterQueue);
      expect(queue.spec.namespaceSelector.matchExpressions[0].values).toContain(metadata.namespace);
      expect(find(objects, 'Cohort', queue.spec.cohortName)).toBeDefined();
    });
  });

  test('a cohort and its queues together own exactly the pool', () =>
    each(['Cohort'], (cohort, objects) => {
      const { name } = resourcesOf(cohort).at(-1);
      const members = [cohort, ...objects.filter(({ spec }) => spec?.cohortName === cohort.metadata.name)];
      const owned = members
        .flatMap(resourcesOf)
        .filter((resource) => resource.name === name)
        .reduce((total, { nominalQuota }) => total + Number(nominalQuota), 0);
      expect(owned).toBe(CAPACITY[cohort.metadata.name.replace('gpu-tenancy-pool-', '')]);
    }));

  test("a queue admits as many devices as its namespace's quota lets in", () =>
    each(['LocalQueue'], ({ metadata, spec }, objects) => {
      const quota =
        objects.find((object) => object.kind === 'ResourceQuota' && object.metadata.name === metadata.name) ??
        find(objects, 'ResourceQuota', `${metadata.namespace}-quota`);
      const { resources } = flavorsOf(find(objects, 'ClusterQueue', spec.clusterQueue)).at(-1);
      for (const { name, nominalQuota, borrowingLimit } of resources.filter((resource: any) =>
        resource.name.startsWith('nvidia.com/'),
      )) {
        expect(Number(nominalQuota) + Number(borrowingLimit)).toBe(Number(quota.spec.hard[`requests.${name}`]));
      }
    }));
});
