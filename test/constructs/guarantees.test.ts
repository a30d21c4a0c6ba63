import { Size } from 'cdk8s';
import fc from 'fast-check';
import {
  CpuPool,
  Enforcement,
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  GpuQueueing,
  GpuTenantProps,
  MigPartitionedPool,
  Nodes,
  SharedTimeSlicedPool,
  WholeGpuGrantOptions,
  WholeGpuPoolProps,
} from '../../src';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

interface Setting {
  cluster?: Partial<GpuClusterProps>;
  pool?: Partial<WholeGpuPoolProps>;
  tenants?: Record<string, GpuTenantProps>;
  queued?: boolean;
}

const CAPS = {
  cpu: 8,
  memory: Size.gibibytes(64),
  memoryLimit: Size.gibibytes(64),
  ephemeralStorage: Size.gibibytes(100),
};

/** Tenants that share one pool, by default a node of 8 GPUs. */
function sharing(grants: Record<string, WholeGpuGrantOptions>, setting: Setting = {}) {
  const cluster = newCluster(setting.cluster);
  const pool = wholePool(cluster, 'pool', { gpusPerNode: 8, ...setting.pool });
  Object.entries(grants).forEach(([name, grant]) =>
    pool.grant(team(cluster, name, { quota: CAPS, ...setting.tenants?.[name] }), grant),
  );
  if (setting.queued) new GpuQueueing(cluster, 'queues');
  return cluster;
}

function errors(cluster: GpuCluster) {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const found = cluster.node.validate();
  warn.mockRestore();
  return found;
}

const warned = (cluster: GpuCluster, id: string) =>
  cluster.warnings.filter((warning) => warning.id === id).map(({ path, message }) => `${path}: ${message}`);
const saying = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));
const MIG = { gpu: GpuModel.A100_80GB, gpusPerNode: 2, nodes: Nodes.named(['a100-1']) };

describe('the proof', () => {
  test("a guarantee that the others' caps leave room for holds without a word", () => {
    const cluster = sharing({ a: { gpus: 6, guaranteed: 2 }, b: { gpus: 6, guaranteed: 2 } });
    expect([errors(cluster), cluster.warnings]).toEqual([[], []]);
    expect(readModel(synth(cluster))!.tenants[0].grants[0].guaranteed).toEqual({ gpus: 2 });
  });

  test('one GPU more fails with the arithmetic and the ways out', () => {
    expect(errors(sharing({ a: { gpus: 6, guaranteed: 3 }, b: { gpus: 6 } }))).toEqual([
      "test/a: it is guaranteed 3 GPUs on pool 'pool', but the others' caps leave it 8 - 6 = 2; " +
        'lower their caps by 1 in all, add GpuQueueing so that lent GPUs are reclaimed, or grow the pool from 1 to 2 nodes [guarantee-unmet]',
    ]);
    expect(errors(sharing({ a: { gpus: 1, guaranteed: 1 }, b: { gpus: 6 }, c: { gpus: 6 } }))).toEqual(
      saying('leave it none (12 of 8); lower their caps by 5'),
    );
  });

  test('with queueing the guarantees need only fit the pool together', () => {
    const grants = (guaranteed: number) => ({ a: { gpus: 8, guaranteed }, b: { gpus: 8, guaranteed: 4 } });
    expect(errors(sharing(grants(4), { queued: true }))).toEqual([]);
    expect(errors(sharing(grants(5), { queued: true }))).toEqual(
      saying('its guarantees (a 5, b 4) add up to 9 GPUs, but it has 8'),
    );
  });

  test('a declaration is accepted exactly when every guarantee survives neighbours who take all that they may', () => {
    const grant = fc
      .integer({ min: 1, max: 8 })
      .chain((gpus) => fc.record({ gpus: fc.constant(gpus), guaranteed: fc.integer({ min: 0, max: gpus }) }));
    fc.assert(
      fc.property(fc.array(grant, { minLength: 1, maxLength: 3 }), fc.integer({ min: 1, max: 2 }), (grants, nodes) => {
        const survives = grants.every((last) => {
          const free = Array.from({ length: 8 * nodes }, (_, gpu) => gpu);
          grants.filter((other) => other !== last).forEach(({ gpus }) => free.splice(0, gpus));
          return free.length >= last.guaranteed;
        });
        const cluster = sharing(Object.fromEntries(grants.map((each, i) => [`t${i}`, { ...each }])), {
          pool: { nodes: Nodes.provisioned(nodes) },
        });
        expect(errors(cluster).length === 0).toBe(survives);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('shares, each profile and the whole GPUs of a MIG pool are proved apart', () => {
    const cluster = newCluster();
    const [a, b] = ['a', 'b'].map((name) => team(cluster, name, { trustDomain: 'staff' }));
    const mig = new MigPartitionedPool(cluster, 'mig', { ...MIG, layouts: [{ '3g.40gb': 1, '1g.10gb': 4 }, {}] });
    mig.grant(a, {
      slices: { '1g.10gb': 3, '3g.40gb': 1 },
      gpus: 1,
      guaranteed: { '1g.10gb': 2, '3g.40gb': 1 },
      guaranteedGpus: 1,
    });
    mig.grant(b, { slices: { '1g.10gb': 3 }, gpus: 1 });
    const shared = new SharedTimeSlicedPool(cluster, 'dev', {
      gpu: GpuModel.L4,
      gpusPerNode: 1,
      replicas: 4,
      nodes: Nodes.named(['l4-1']),
    });
    shared.grant(a, { shares: 4, guaranteed: 3 });
    shared.grant(b, { shares: 2 });
    expect(errors(cluster)).toEqual(saying('guaranteed 3 shares', 'guaranteed 1 GPU ', 'guaranteed 2 1g.10gb slices'));
  });

  test('a pool too small for one grant says how many nodes would do', () => {
    const cluster = newCluster();
    new MigPartitionedPool(cluster, 'mig', { ...MIG, slices: { '1g.10gb': 7 } }).grant(team(cluster), {
      slices: { '1g.10gb': 29 },
    });
    expect(errors(cluster)).toEqual(
      saying('has 14 (14 on each node); grant at most 14, or grow the pool from 1 to 3 nodes [grant-exceeds-pool]'),
    );
  });

  test.each([
    [{ gpus: 2, guaranteed: 3 }, 'guaranteed is 3 GPUs, but the tenant may use 2'],
    [{ gpus: 2, guaranteed: -1 }, 'guaranteed is -1'],
    [{ gpus: 2, guaranteed: 0.5 }, 'guaranteed is 0.5'],
    [{ gpus: 2, guaranteed: { gpus: 1 } }, 'use a whole number'],
    [{ gpus: 2, guaranteedGpus: 1 }, '[unknown-prop]'],
    [{ gpus: 4, guaranteed: 3, split: { a: { gpus: 2 } } }, 'guaranteed is 3 GPUs, but the tenant may use 2'],
    [{ gpus: 4, split: { a: { gpus: 5 } } }, 'split adds up to 5 GPUs, but the grant is 4'],
    [{ gpus: 4, split: { b: { gpus: 1 } } }, "split names 'b'"],
  ])('the grant %j is refused at once', (grant, message) => {
    expect(() => sharing({ a: grant as WholeGpuGrantOptions })).toThrow(message);
  });

  test('a slice that was not granted cannot be guaranteed', () => {
    const cluster = newCluster();
    const pool = new MigPartitionedPool(cluster, 'mig', { ...MIG, slices: { '3g.40gb': 1, '1g.10gb': 4 } });
    expect(() => pool.grant(team(cluster), { slices: { '1g.10gb': 1 }, guaranteed: { '3g.40gb': 1 } })).toThrow(
      'guaranteed is 1 3g.40gb slice, but the tenant may use 0',
    );
  });

  test.each([{ gpus: 4 }, { gpus: 8, guaranteed: 4 }, { gpus: 8, split: { a: { gpus: 4 } } }])(
    'a sandbox cannot use part of a node, as in %j',
    (grant) => {
      expect(() =>
        sharing({ a: grant }, { pool: { gpu: GpuModel.H100_80GB, sandboxRuntimeClass: 'kata-gpu' } }),
      ).toThrow('is 4, but a sandbox takes all 8 GPUs');
    },
  );
});

describe('oversubscription', () => {
  test('is allowed, with a warning that names only those without a guarantee', () => {
    const cluster = sharing({ a: { gpus: 6, guaranteed: 2 }, b: { gpus: 3 }, c: { gpus: 3 } });
    expect(errors(cluster)).toEqual([]);
    expect(warned(cluster, 'pool-oversubscribed')).toEqual(
      saying('add up to 12 GPUs, but it has 8, so b, c can be left waiting'),
    );
    expect(sharing({ a: { gpus: 5 }, b: { gpus: 3 } }).warnings).toEqual([]);
  });

  test('of an extra resource is a warning even for tenants whose GPUs are guaranteed', () => {
    const grant = { gpus: 4, guaranteed: 4, extraResources: { 'rdma/hca': 2 } };
    expect(
      warned(sharing({ a: grant, b: grant }, { pool: { extraResources: { 'rdma/hca': 2 } } }), 'pool-oversubscribed'),
    ).toEqual(saying('4 rdma/hca, but it has 2, so a, b can be left waiting while under quota; lower the grants'));
  });
});

describe('the limits of a guarantee', () => {
  const grants = { a: { gpus: 2, guaranteed: 2 }, b: { gpus: 6 } };
  const limits = (setting: Setting, given: Record<string, WholeGpuGrantOptions> = grants) =>
    warned(sharing(given, setting), 'guarantee-limited');
  const autoscaled = Nodes.karpenter({
    maxNodes: 1,
    instanceTypes: ['g6.48xlarge'],
    nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'gpu' },
  });

  test.each<[string, Setting]>([
    ['its nodes are autoscaled', { pool: { nodes: autoscaled } }],
    ['its nodes have no taint', { pool: { tainted: false } }],
    ['admission refuses nothing for b,', { tenants: { b: { adoption: { admission: Enforcement.WARN } } } }],
    ['admission refuses nothing for b,', { cluster: { enforcement: Enforcement.OFF } }],
    ['depend on the caps of b,', { tenants: { b: { adoption: { quota: false } } } }],
    ['b may use priority classes', { tenants: { b: { allowedPriorityClasses: ['urgent'] } } }],
    ['b may use priority classes', { cluster: { allowedPriorityClasses: ['urgent'] } }],
  ])('a warning says that %s, where there is a guarantee to limit', (text, setting) => {
    expect(limits(setting)).toEqual(saying(text));
    expect(limits(setting, { a: { gpus: 2 }, b: { gpus: 6 } })).toEqual([]);
  });

  test('a tenant is no threat to its own guarantee, and a queue stands in for a quota', () => {
    expect(
      limits({
        tenants: { a: { allowedPriorityClasses: ['urgent'], adoption: { quota: false, admission: Enforcement.WARN } } },
      }),
    ).toEqual([]);
    expect(limits({ tenants: { b: { adoption: { quota: false } } }, queued: true })).toEqual([]);
  });

  test('a tenant without admission threatens pools that it does not hold', () => {
    const cluster = sharing(grants);
    team(cluster, 'stranger', { adoption: { admission: Enforcement.AUDIT } });
    expect(warned(cluster, 'guarantee-limited')).toEqual(saying('admission refuses nothing for stranger'));
  });

  test('fragmentation is a warning only where neighbours can leave no node with room', () => {
    const pool = { gpusPerNode: 4, nodes: Nodes.provisioned(2) };
    const beside = (gpus: number, queued = false) =>
      limits({ pool, queued }, { a: { gpus: 4, guaranteed: 3 }, b: { gpus } });
    expect(beside(3)).toEqual([]);
    expect(beside(4)).toEqual(
      saying(
        "test/a: its 3 guaranteed GPUs on pool 'pool' may be scattered over 2 nodes, so a pod that needs more than 2 GPUs",
      ),
    );
    expect(beside(8, true)).toEqual(saying('more than 2 GPUs'));
  });
});

describe('several namespaces', () => {
  const tenants = { a: { extraNamespaces: ['a-dev', 'a-web'] } };

  test('each gets its part of a split, and one that is left out gets nothing', () => {
    const objects = synth(sharing({ a: { gpus: 4, split: { 'a': { gpus: 3 }, 'a-dev': { gpus: 1 } } } }, { tenants }));
    expect(
      ['a', 'a-dev', 'a-web'].map(
        (name) => find(objects, 'ResourceQuota', `${name}-quota`).spec.hard['requests.nvidia.com/gpu'],
      ),
    ).toEqual(['3', '1', '0']);
  });

  test('need a split or a queue', () => {
    expect(errors(sharing({ a: { gpus: 4 } }, { tenants }))).toEqual(saying('[grant-not-split]'));
    expect(errors(sharing({ a: { gpus: 4 } }, { tenants, queued: true }))).toEqual([]);
  });

  test('need a split for the extra resources of a CPU pool, which has no queue', () => {
    const granting = (options: object) => {
      const cluster = newCluster();
      new GpuQueueing(cluster, 'queues');
      new CpuPool(cluster, 'cpu', { nodes: Nodes.named(['cpu-1']), extraResources: { 'rdma/hca': 4 } }).grant(
        team(cluster, 'a', tenants.a),
        options,
      );
      return errors(cluster);
    };
    const part = { extraResources: { 'rdma/hca': 2 } };
    expect([granting({}), granting({ ...part, split: { a: part } }), granting(part)]).toEqual([
      [],
      [],
      saying('give the grant a split [grant-not-split]'),
    ]);
  });
});

test('a layout that wastes slices gets a warning with one that does not', () => {
  const warnings = (slices: Record<string, number>) => {
    const cluster = newCluster();
    new MigPartitionedPool(cluster, 'mig', { ...MIG, slices });
    return warned(cluster, 'mig-layout-wasteful');
  };
  expect(warnings({ '2g.20gb': 3 })).toEqual(
    saying("{ '2g.20gb': 3 } leaves part of the GPU unused; { '2g.20gb': 3, '1g.20gb': 1 } also fits"),
  );
  expect(warnings({ '2g.20gb': 3, '1g.20gb': 1 })).toEqual([]);
});

test("a guarantee's warning names the caps that a neighbour lacks", () => {
  const cluster = sharing(
    { a: { gpus: 4, guaranteed: 4 }, b: { gpus: 4 } },
    { tenants: { a: { quota: {} }, b: { quota: { cpu: 8, memory: CAPS.memory } } } },
  );
  expect(warned(cluster, 'guarantee-limited')).toEqual([
    expect.stringMatching(/pods of b can .* set quota.memoryLimit, quota.ephemeralStorage low/),
  ]);
});
