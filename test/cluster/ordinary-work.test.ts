import { Chart, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-33';
import { addNode, ControlPlane, pod, ref, startControlPlane, VERSIONS } from './harness';
import { deploy } from './support';
import { Enforcement, GpuClusterProps, GpuModel, IsolatedGpuTenant, Nodes, SharedTimeSlicedPool } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const GPU = { 'nvidia.com/gpu': 1 };
const on = (pool: string) => ({
  nodeSelector: { 'gpu-tenancy/pool': pool },
  tolerations: [{ key: 'gpu-tenancy/pool', operator: 'Equal', value: pool, effect: 'NoSchedule' }],
});
const withMetadata = (object: any, metadata: object) => ({ ...object, metadata: { ...object.metadata, ...metadata } });
const controller = (kind: string, namespace: string, name: string, spec: object) => ({
  ...ref(kind, name, namespace),
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: pod(namespace, name, { ...spec }).spec },
  },
});

function estate(props: Partial<GpuClusterProps>) {
  const cluster = newCluster({ systemNamespaces: ['burn-in'], ...props });
  const fraud = new IsolatedGpuTenant(cluster, 'fraud', {
    adminGroups: ['fraud'],
    gpu: GpuModel.L4,
    gpusPerNode: 4,
    nodes: Nodes.named(['fraud-1']),
  });
  const search = team(cluster, 'search', { viewerGroups: ['auditors'], quota: { cpu: 8 } });
  const whole = wholePool(cluster, 'whole', { gpusPerNode: 8 });
  whole.grant(search, { gpus: 8 });
  new SharedTimeSlicedPool(cluster, 'dev', {
    gpu: GpuModel.L4,
    gpusPerNode: 1,
    nodes: Nodes.named(['dev-1']),
    replicas: 4,
  }).grant(search, { shares: 4 });
  return { cluster, fraud, search, whole };
}

describe.each(VERSIONS)('on %s', (kubernetesVersion) => {
  let plane: ControlPlane;
  const search = { as: adminOf('search') };
  const fraud = { as: adminOf('fraud') };
  const old = withMetadata(
    pod('search', 'old', {
      containers: [
        {
          name: 'main',
          image: 'workload',
          env: [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'all' }],
          securityContext: { privileged: true },
        },
      ],
      tolerations: [{ operator: 'Exists' }],
      schedulerName: 'none',
    }),
    { finalizers: ['example.com/hold'], annotations: { 'cdi.k8s.io/gpus': 'all' } },
  );

  beforeAll(async () => {
    plane = await startControlPlane({ version: kubernetesVersion, extendedResourceToleration: true });
    for (const namespace of ['search', 'logging', 'burn-in']) {
      await plane.createNamespace(namespace);
    }
    await plane.create(old);
    await plane.create({ ...ref('PriorityClass', 'normal'), value: 10, globalDefault: true });
    await deploy(
      plane,
      estate({ kubernetesVersion, defaultPriorityClass: 'normal', poolRuntimeHandler: 'runc' }).cluster,
    );
  });
  afterAll(() => plane.stop());

  test('a pod older than the policies can be edited, lose its finalizer and be deleted', async () => {
    const tolerations = [...(await plane.get(old)).spec.tolerations, { key: 'example.com/spot', operator: 'Exists' }];
    await plane.patch(
      old,
      { metadata: { labels: { seen: 'yes' }, annotations: { note: 'kept' } }, spec: { tolerations } },
      search,
    );
    await plane.delete(old, search);
    await plane.patch(old, { metadata: { finalizers: null } }, search);
    expect((await plane.try.get(old)).status).toBe(404);
  });

  test('a pod with no optional field gets the default priority class and CPU request, and stays off the pools', async () => {
    const { spec } = await plane.create(pod('search', 'bare'), search);
    expect([spec.priorityClassName, spec.containers[0].resources.requests]).toEqual(['normal', { cpu: '100m' }]);
    expect(await plane.bound('search', 'bare')).toBe('general');
  });

  test('a request of 0 is no request, also of a resource that was never granted', async () => {
    await plane.create(
      pod('search', 'zero', { limits: { 'nvidia.com/gpu': 0, 'nvidia.com/mig-1g.10gb': '0' } }),
      search,
    );
    expect(await plane.bound('search', 'zero')).toBe('general');
  });

  test.each(['void', 'none'])(
    'NVIDIA_VISIBLE_DEVICES may be %s, and other NVIDIA variables are free',
    async (value) => {
      const env = [
        { name: 'NVIDIA_VISIBLE_DEVICES', value },
        { name: 'NVIDIA_DRIVER_CAPABILITIES', value: 'all' },
      ];
      expect(
        (
          await plane.try.create(pod('search', 'env', { containers: [{ name: 'main', image: 'workload', env }] }), {
            ...search,
            dryRun: true,
          })
        ).ok,
      ).toBe(true);
    },
  );

  test.each<[object, string]>([
    [
      { env: [{ name: 'NVIDIA_IMEX_CHANNELS', value: 'none' }] },
      'container "model" sets NVIDIA_IMEX_CHANNELS to "none"; remove it',
    ],
    [
      { resources: { limits: { 'nvidia.com/mig-1g.10gb': 1 } } },
      'container "model" asks for nvidia.com/mig-1g.10gb; ask only for those of one pool',
    ],
  ])('a refusal of %j names the container and the value', async (fields, words) => {
    const containers = [
      { name: 'proxy', image: 'workload' },
      { name: 'model', image: 'workload', ...fields },
    ];
    expect((await plane.try.create(pod('search', 'culprit', { containers }), search)).message).toContain(words);
  });

  test('a workload whose pods would be refused draws a warning, when it is created or changed', async () => {
    const warningsOf = ({ ok, warnings }: any) =>
      ok ? warnings.map((text: string) => /\[[a-z-]+\].*/.exec(text)?.[0] ?? text) : 'refused';
    const idle = controller('Deployment', 'search', 'idle', { limits: GPU });
    const created = await plane.try.create({ ...idle, spec: { ...idle.spec, replicas: 0 } }, search);
    expect(warningsOf(created)).toEqual([
      expect.stringMatching(/^\[pin-pool\] .* add to the pod's spec \{"nodeSelector"/),
    ]);
    const changedTo = async (spec: object) =>
      warningsOf(await plane.try.patch(idle, { spec: { template: { spec } } }, { ...search, dryRun: true }));
    expect([await changedTo(on('whole')), await changedTo({ runtimeClassName: 'gpu-tenancy-pool-whole' })]).toEqual([
      [],
      [],
    ]);
    expect(await changedTo({ ...on('whole'), nodeName: 'whole-1' })).toEqual([expect.stringContaining('[node-name]')]);

    // The DaemonSet controller replaces the affinity that pins any other workload's pods.
    const nodeSelectorTerms = [{ matchExpressions: [{ key: 'gpu-tenancy/pool', operator: 'In', values: ['fraud'] }] }];
    const spec = {
      tolerations: on('fraud').tolerations,
      affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
    };
    expect(
      warningsOf(
        await plane.try.create(controller('StatefulSet', 'fraud', 'pinned', spec), { ...fraud, dryRun: true }),
      ),
    ).toEqual([]);
    const daemon = controller('DaemonSet', 'fraud', 'unpinned', spec);
    expect(warningsOf(await plane.try.create(daemon, fraud))).toEqual([expect.stringContaining('[pin-pool]')]);
    await plane.waitFor('its refusal', async () =>
      (await plane.list('Event', { namespace: 'fraud' })).some(({ message }) => message.includes('[pin-pool]')),
    );
    await Promise.all([idle, daemon].map((workload) => plane.delete(workload)));
  });

  test('admins debug and resize their pods within the rules and the quota, and viewers do neither', async () => {
    await plane.create(pod('search', 'patient'), search);
    const kubectl = async (group: string, ...args: string[]) => {
      const { ok, stderr } = await plane.kubectl([
        '--as=someone',
        `--as-group=${group}`,
        '--namespace=search',
        ...args,
      ]);
      return ok ? 'done' : stderr;
    };
    const debug = ['debug', 'patient', '--image=tools', '--profile=baseline'];
    expect([
      await kubectl('search', ...debug),
      await kubectl('auditors', ...debug),
      await kubectl('search', ...debug, '--env=NVIDIA_VISIBLE_DEVICES=all'),
    ]).toEqual(['done', expect.stringContaining('cannot patch'), expect.stringContaining('[device-env]')]);
    if (kubernetesVersion >= '1.33') {
      const resize = (cpu: string) => [
        'patch',
        'pod',
        'patient',
        '--subresource=resize',
        `--patch=${JSON.stringify({ spec: { containers: [{ name: 'main', resources: { requests: { cpu } } }] } })}`,
      ];
      expect([
        await kubectl('search', ...resize('200m')),
        await kubectl('auditors', ...resize('300m')),
        await kubectl('search', ...resize('9')),
      ]).toEqual(['done', expect.stringContaining('cannot '), expect.stringContaining('exceeded quota')]);
    }
  });

  test('a pool can be pinned by selector, by affinity or by its runtime class, beside the tolerations that clouds inject', async () => {
    const { nodeSelector, tolerations } = on('whole');
    const injected = ['kubernetes.azure.com/scalesetpriority', 'cloud.google.com/gke-spot'].map((key) => ({
      key,
      operator: 'Exists',
    }));
    const nodeSelectorTerms = [{ matchExpressions: [{ key: 'gpu-tenancy/pool', operator: 'In', values: ['whole'] }] }];
    const ways = {
      'by-selector': { nodeSelector, tolerations: [...tolerations, ...injected] },
      'by-affinity': {
        tolerations,
        affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
      },
      'by-class': { runtimeClassName: 'gpu-tenancy-pool-whole' },
    };
    for (const [name, spec] of Object.entries(ways)) {
      const created = await plane.create(pod('search', name, { limits: GPU, ...spec }), search);
      expect(created.spec.tolerations).toContainEqual(expect.objectContaining({ key: 'nvidia.com/gpu' }));
      expect(await plane.bound('search', name)).toBe('whole-1');
    }
    expect(
      (await plane.try.create(pod('search', 'theirs', { runtimeClassName: 'gpu-tenancy-pool-fraud' }), search)).message,
    ).toContain('[foreign-pool]');
  });

  test.each([
    ['search', { limits: { 'nvidia.com/gpu.shared': 1 } }, 'dev-1'],
    ['search', { limits: GPU }, 'whole-1'],
    ['fraud', {}, 'fraud-1'],
  ])('the lines in a refusal make the pod of %s with %j acceptable', async (tenant, spec, node) => {
    const as = adminOf(tenant);
    const { message } = await plane.try.create(pod(tenant, node, spec), { as });
    const lines = JSON.parse(/\[pin-pool\] .* add to the pod's spec (\{.*\})$/.exec(message)![1]);
    await plane.create(pod(tenant, node, { ...spec, ...lines }), { as });
    expect(await plane.bound(tenant, node)).toBe(node);
  });

  test('a gated pod is placed later', async () => {
    const gated = await plane.create(
      pod('fraud', 'gated', { limits: GPU, schedulingGates: [{ name: 'example.com/queue' }] }),
      fraud,
    );
    const { nodeSelector, tolerations } = on('fraud');
    await plane.patch(gated, {
      spec: { nodeSelector, tolerations: [...gated.spec.tolerations, ...tolerations], schedulingGates: null },
    });
    expect(await plane.bound('fraud', 'gated')).toBe('fraud-1');
  });

  test('selecting a foreign node by its name is admitted and gets nowhere', async () => {
    await plane.create(pod('search', 'by-host', { nodeSelector: { 'kubernetes.io/hostname': 'fraud-1' } }), search);
    expect(await plane.scheduled('search', 'by-host')).toBeUndefined();
  });

  test("a tenant's controllers are held to the same rules, and its placed DaemonSet runs on its pool alone", async () => {
    await plane.create(
      controller('DaemonSet', 'search', 'everywhere', { tolerations: [{ operator: 'Exists' }] }),
      search,
    );
    await plane.create(controller('Deployment', 'search', 'named', { nodeName: 'fraud-1' }), search);
    for (const rule of ['[reserved-toleration]', '[node-name]']) {
      await plane.waitFor(rule, async () =>
        (await plane.list('Event', { namespace: 'search' })).some(({ message }) => message.includes(rule)),
      );
    }
    expect(await plane.list('Pod', { namespace: 'search', labelSelector: 'app' })).toEqual([]);

    const declared = estate({ kubernetesVersion });
    const chart = new Chart(Testing.app(), 'agents', { namespace: 'search' });
    const agent = new kplus.DaemonSet(chart, 'agent', {
      podMetadata: { labels: { app: 'agent' } },
      containers: [{ image: 'workload' }],
    });
    declared.search.place(agent, { pool: declared.whole, count: 0 });
    await plane.apply(chart.toJson(), search);
    const [{ metadata }] = await plane.pods('search', 1, 'app=agent');
    expect(await plane.bound('search', metadata.name)).toBe('whole-1');
  });

  test('a node agent in any unmanaged namespace runs on every node, without a warning', async () => {
    const spec = { tolerations: [{ operator: 'Exists' }], hostNetwork: true };
    const agent = await plane.create(controller('DaemonSet', 'logging', 'shipper', spec));
    const nodes = await Promise.all(
      (await plane.pods('logging', 4)).map(({ metadata }) => plane.bound('logging', metadata.name)),
    );
    expect(nodes.sort()).toEqual(['dev-1', 'fraud-1', 'general', 'whole-1']);

    const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'shipper', uid: agent.metadata.uid }];
    const owned = await plane.try.create(withMetadata(pod('logging', 'owned', spec), { ownerReferences }), {
      dryRun: true,
    });
    const stray = await plane.try.create(pod('logging', 'stray', spec), { dryRun: true });
    expect([owned.ok, owned.warnings]).toEqual([true, []]);
    expect([stray.ok, stray.warnings]).toEqual([true, [expect.stringContaining('[unmanaged-toleration]')]]);
  });

  test("only system namespaces take a pool's GPUs, now or by a later toleration", async () => {
    for (const namespace of ['gpu-operator', 'burn-in']) {
      await plane.create(pod(namespace, 'validator', { limits: GPU, ...on('fraud') }));
      expect(await plane.bound(namespace, 'validator')).toBe('fraud-1');
    }
    expect((await plane.try.create(pod('logging', 'greedy', { limits: GPU, ...on('fraud') }))).message).toContain(
      '[unmanaged-gpu]',
    );
    const waiting = await plane.create(pod('logging', 'waiting', { limits: GPU }));
    const later = await plane.try.patch(waiting, {
      spec: { tolerations: [...waiting.spec.tolerations, ...on('fraud').tolerations] },
    });
    expect(later.message).toContain('[unmanaged-gpu]');

    await addNode(plane, { name: 'outside', gpus: 1, advertises: GPU });
    expect(await plane.bound('logging', 'waiting')).toBe('outside');
  });

  test('viewers read and do not write, and admins stay in their own namespace', async () => {
    const as = adminOf('auditors');
    expect((await plane.try.list('Pod', { namespace: 'search', as })).ok).toBe(true);
    expect((await plane.try.create(pod('search', 'viewer'), { as })).status).toBe(403);
    expect((await plane.try.list('Pod', { namespace: 'fraud', ...search })).status).toBe(403);
  });

  test("a tenant's namespace can be deleted", async () => {
    await plane.deletePods('fraud');
    const held = await plane.create(
      withMetadata(pod('fraud', 'held', { ...on('fraud'), schedulerName: 'none' }), {
        finalizers: ['example.com/hold'],
      }),
      fraud,
    );
    await plane.patch(ref('Namespace', 'fraud'), { metadata: { annotations: { 'gpu-tenancy/delete': 'fraud' } } });
    await plane.delete(ref('Namespace', 'fraud'));
    await plane.waitFor('the pod to terminate', async () => (await plane.get(held)).metadata.deletionTimestamp);
    await plane.patch(held, { metadata: { finalizers: null } });
    await plane.waitFor(
      'the namespace to go',
      async () => (await plane.try.get(ref('Namespace', 'fraud'))).status === 404,
    );
    expect(await plane.list('NetworkPolicy', { namespace: 'fraud' })).toEqual([]);
  });

  test('where shares and whole GPUs have one name, two of them go to the whole pool, also after a gate', async () => {
    const cluster = newCluster({ kubernetesVersion });
    const tenant = team(cluster, 'search');
    wholePool(cluster, 'whole').grant(tenant, { gpus: 4 });
    const hardware = { gpu: GpuModel.L4, gpusPerNode: 1, nodes: Nodes.provisioned(1) };
    new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 4, renameShares: false }).grant(tenant, {
      shares: 4,
    });
    await plane.reset();
    await plane.install(synth(cluster));

    const limits = { 'nvidia.com/gpu': 2 };
    expect((await plane.try.create(pod('search', 'unpinned', { limits }), search)).message).toContain(
      '"nodeSelector":{"gpu-tenancy/pool":"whole"}',
    );
    const release = async (pool: string) => {
      const gated = await plane.create(
        pod('search', pool, {
          limits,
          priorityClassName: `gpu-tenancy-pool-${pool}`,
          schedulingGates: [{ name: 'hold' }],
        }),
        search,
      );
      return plane.try.patch(gated, { spec: { nodeSelector: on(pool).nodeSelector, schedulingGates: null } }, search);
    };
    expect([(await release('whole')).ok, (await release('dev')).message]).toEqual([
      true,
      expect.stringContaining('[one-share]'),
    ]);
  });

  test.each([
    [Enforcement.WARN, 1],
    [Enforcement.AUDIT, 0],
    [Enforcement.OFF, 0],
  ])('enforcement %s refuses nothing', async (enforcement, warnings) => {
    await plane.reset();
    await plane.install(synth(estate({ kubernetesVersion, enforcement }).cluster));
    const result = await plane.try.create(pod('search', 'offender', { nodeName: 'fraud-1' }), search);
    expect([result.ok, result.warnings.filter((warning) => warning.includes('[node-name]')).length]).toEqual([
      true,
      warnings,
    ]);
  });
});
