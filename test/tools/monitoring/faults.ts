// Each fault with every alert that it must raise; any other fails the test.
import { World } from './world';

export interface Fault {
  readonly title: string;
  /** Applies before, during and after the fault. */
  readonly setting?: (world: World) => void;
  readonly cause: (world: World) => void;
  /** What stays once the fault is over. */
  readonly scar?: (world: World) => void;
  /** When to look, if the alert does not last. */
  readonly after?: number;
  /** Such as `GpuXidError pool=mig tenant=ann`. */
  readonly alerts: string[];
}

const set = (change: Partial<World>) => (world: World) => void Object.assign(world, change);
const withoutFields =
  (...names: string[]) =>
  (world: World) => {
    world.fields = world.fields.filter((name) => !names.includes(name));
  };
const xid = (code: number, recent: boolean) => (world: World) =>
  world
    .node('mig-1')
    .devices.slice(0, 4)
    .forEach((device) => {
      device.xid = { code, recent };
    });
const onMig = (alert: string) => ['abe', 'sam'].map((tenant) => `${alert} node=mig-1 gpu=0 pool=mig tenant=${tenant}`);

const INTRUSION: Omit<Fault, 'title'> = {
  cause: (world) => {
    // Named like the exporter, which hides nothing.
    world.run('abe', 'whole-1', 4).name = 'nvidia-dcgm-exporter-x';
    world.run('stranger', 'mig-1', 2);
    world.run('bob', 'sliced-1', 0);
    world.device('whole-1', 5).busy = 0.9;
  },
  alerts: [
    'GpuUsedWithoutGrant namespace=abe pool=whole tenant=abe',
    'GpuPodOnForeignPool namespace=abe node=whole-1 pool=whole tenant=abe',
    'GpuUsedWithoutGrant namespace=stranger pool=mig',
    'GpuUsedWithoutGrant namespace=bob pool=sliced tenant=bob',
    'GpuPodOnForeignPool namespace=bob node=sliced-1 pool=sliced tenant=bob',
    'GpuSharedAcrossTrustDomains node=sliced-1 gpu=0 pool=sliced tenant=bob',
    'GpuActiveWithoutPod node=whole-1 gpu=5 pool=whole',
  ],
};

export const EVERY_KIND: Fault[] = [
  { title: 'intruders, with labels that Prometheus renamed', ...INTRUSION },
  {
    title: 'intruders, with honoured labels and an older exporter',
    ...INTRUSION,
    setting: set({ scrape: 'honoured', hostLabel: 'Hostname' }),
  },
  {
    title: 'intruders, with a plain scrape and two replicas of kube-state-metrics',
    ...INTRUSION,
    setting: set({ scrape: 'plain', kubeStateReplicas: 2 }),
  },
  {
    title: 'a namespace without its part of a grant, a sandbox without a grant and a slice of another size',
    cause: (world) => {
      world.run('bob-dev', 'whole-1', 4);
      world.run('abe', 'kata-2', 0);
      world.run('abe', 'mig-1', 2);
      world.run('sue', 'cpu-1');
    },
    alerts: [
      'GpuUsedWithoutGrant namespace=bob-dev pool=whole tenant=bob',
      'GpuUsedWithoutGrant namespace=abe pool=kata tenant=abe',
      'GpuPodOnForeignPool namespace=abe node=kata-2 pool=kata tenant=abe',
      'GpuGrantExceeded namespace=abe pool=mig tenant=abe resource=nvidia.com/mig-2g.20gb',
      'GpuPodOnForeignPool namespace=sue node=cpu-1 pool=cpu tenant=sue',
    ],
  },
  {
    title: 'two trust domains on a device that their pool does not share out',
    cause: (world) => ['sam', 'sue'].forEach((namespace) => world.run(namespace, 'whole-1', 4)),
    alerts: ['sam', 'sue'].map(
      (tenant) => `GpuSharedAcrossTrustDomains node=whole-1 gpu=4 pool=whole tenant=${tenant}`,
    ),
  },
  {
    title: 'residue and hidden work on free devices',
    cause: (world) => {
      world.device('mig-1', 2).busy = 0.5;
      world.device('mig-shared-1', 1).memory = 900;
      world.device('sliced-1', 1).memory = 900;
      world.device('mps-1', 1).busy = 0.5;
      world.pods.splice(
        world.pods.findIndex(({ namespace, node }) => namespace === 'burn-in' && node === 'vault-1'),
        1,
      );
    },
    alerts: [
      'GpuActiveWithoutPod node=mig-1 gpu=0 GPU_I_ID=3 pool=mig',
      'GpuActiveWithoutPod node=mig-shared-1 gpu=0 GPU_I_ID=2 pool=mig-shared',
      'GpuActiveWithoutPod node=sliced-1 gpu=1 pool=sliced',
      'GpuActiveWithoutPod node=mps-1 gpu=1 pool=mps',
      'GpuActiveWithoutPod node=vault-1 gpu=0 pool=vault tenant=vault',
    ],
  },
  {
    title: 'nodes that drift from their pools',
    cause: (world) => {
      // A named node is known to belong to its pool without any label.
      Object.assign(world.node('vault-1'), { taints: [], labels: {} });
      world.node('sliced-1').taints = [{ key: 'gpu-tenancy/pool', value: 'mps', effect: 'NoSchedule' }];
      world.node('whole-1').allocatable['nvidia.com/gpu'] = 7;
      world.node('staff-1').allocatable['nvidia.com/gpu'] = 2;
      world.node('kata-2').allocatable = {};
      world.node('cpu-1').allocatable = { 'nvidia.com/gpu': 1 };
      world.node('mig-1').allocatable['nvidia.com/mig-2g.20gb'] = 0;
      world.node('mig-1').labels['nvidia.com/mig.config.state'] = 'failed';
    },
    alerts: [
      'GpuNodeTaintMissing node=vault-1 pool=vault tenant=vault',
      'GpuNodeTaintMissing node=sliced-1 pool=sliced',
      ...['whole-1', 'staff-1', 'kata-2', 'cpu-1', 'mig-1'].map(
        (node) => `GpuNodeResourcesDiffer node=${node} pool=${node.slice(0, -2)}`,
      ),
      'GpuMigChangeFailed node=mig-1 pool=mig',
    ],
  },
  {
    title: 'a burst of refusals, on a new counter and on an old one',
    setting: set({ refusals: { 'gpu-tenancy-services': 500, 'gpu-tenancy-claims': 500 } }),
    cause: set({
      refusals: { 'gpu-tenancy-services': 530, 'gpu-tenancy-claims': 505, 'gpu-tenancy-pods': 25, 'theirs': 99 },
    }),
    scar: set({ refusals: { 'gpu-tenancy-services': 530, 'gpu-tenancy-claims': 505, 'gpu-tenancy-pods': 25 } }),
    after: 3,
    alerts: ['GpuAdmissionRefusals policy=gpu-tenancy-pods', 'GpuAdmissionRefusals policy=gpu-tenancy-services'],
  },
  {
    title: "an XID that kills its pods and stays as the last value, beside a program's own XID",
    setting: withoutFields('DCGM_EXP_XID_ERRORS_COUNT'),
    cause: (world) => {
      xid(79, true)(world);
      world.finish('abe', 'mig-1');
      world.device('whole-1', 0).xid = { code: 31, recent: true };
      world.device('whole-1', 7).xid = { code: 48, recent: true };
    },
    scar: xid(79, false),
    after: 3,
    alerts: [...onMig('GpuXidError xid=79'), 'GpuXidError xid=48 node=whole-1 gpu=7 pool=whole'],
  },
  {
    title: 'the same XID again',
    setting: xid(94, false),
    cause: xid(94, true),
    after: 3,
    alerts: onMig('GpuXidError xid=94'),
  },
  {
    title: 'uncorrectable memory errors',
    cause: (world) => {
      world.device('mig-1', 3).doubleBitErrors = 1;
      world.device('vault-1', 0).remapFailed = true;
    },
    alerts: [...onMig('GpuMemoryFault'), 'GpuMemoryFault node=vault-1 gpu=0 pool=vault tenant=vault'],
  },
  {
    title: 'full quotas and waiting pods, on pools that share a resource name and on one that does not',
    cause: (world) => {
      world.run('bob-dev', 'mig-1', 3);
      world.run('sam', 'sliced-1', 1);
      world.queue('sue', 'mps', 'nvidia.com/gpu.shared');
    },
    alerts: [
      'GpuTenantAtQuota namespace=bob-dev pool=mig tenant=bob resource=nvidia.com/mig-3g.40gb',
      'GpuTenantAtQuota namespace=sam pool=sliced tenant=sam resource=nvidia.com/gpu.shared',
      'GpuPodsWaiting namespace=sue pool=mps tenant=sue',
    ],
  },
  {
    title: 'idle devices, held by a pod or by an isolated tenant',
    cause: (world) => {
      world.device('mig-1', 0).busy = 0;
      world.finish('vault', 'vault-1');
    },
    alerts: [
      'GpuReservedIdle node=mig-1 gpu=0 GPU_I_ID=1 pool=mig tenant=abe',
      'GpuReservedIdle node=vault-1 gpu=1 pool=vault tenant=vault',
    ],
  },
  {
    title: 'an exporter that is down, has no profiling metrics or names one pod of each device',
    cause: (world) => {
      world.node('vault-1').exporter = false;
      withoutFields('DCGM_FI_PROF_GR_ENGINE_ACTIVE')(world);
      delete world.env.KUBERNETES_VIRTUAL_GPUS;
    },
    alerts: [
      'GpuExporterMetricsMissing missing=exporter node=vault-1 pool=vault tenant=vault',
      ...['mig', 'mig-shared'].map((pool) => `GpuExporterMetricsMissing missing=activity node=${pool}-1 pool=${pool}`),
      ...['mig-shared', 'mps', 'sliced', 'staff'].map(
        (pool) => `GpuExporterMetricsMissing missing=pod+labels node=${pool}-1 pool=${pool}`,
      ),
    ],
  },
  {
    title: 'kube-state-metrics without its allowlist',
    cause: set({ exposedLabels: [] }),
    alerts: ['GpuClusterMetricsMissing missing=node+label+gpu-tenancy/pool'],
  },
  {
    title: 'kube-state-metrics without the MIG state',
    cause: set({ exposedLabels: ['gpu-tenancy/pool'] }),
    alerts: ['GpuClusterMetricsMissing missing=node+label+nvidia.com/mig.config.state'],
  },
];

export const EXTERNAL: Fault[] = [
  {
    title: 'an intruder on existing nodes, and lost taints',
    cause: (world) => {
      world.run('bob', 'cloud-1', 0);
      world.node('cloud-1').taints = [];
      world.node('own-1').taints = [];
      world.node('cloud-1').allocatable = { 'nvidia.com/l4': 8 };
      world.run('ann', 'cloud-1', 1, 2);
    },
    alerts: [
      'GpuUsedWithoutGrant namespace=bob pool=cloud tenant=bob',
      'GpuPodOnForeignPool namespace=bob node=cloud-1 pool=cloud tenant=bob',
      // No pool is shared, so the exporter names one pod for each GPU, and only the node's resources show the sharing.
      ...['cloud', 'own'].map((pool) => `GpuNodeTaintMissing node=${pool}-1 pool=${pool}`),
      'GpuNodeResourcesDiffer node=cloud-1 pool=cloud',
      ...['GpuGrantExceeded', 'GpuTenantAtQuota'].map(
        (alert) => `${alert} namespace=ann pool=cloud tenant=ann resource=nvidia.com/l4`,
      ),
    ],
  },
  { title: 'a pool that scales to zero, which is no fault', cause: (world) => void world.nodes.pop(), alerts: [] },
  {
    title: 'a label of existing nodes that is not exposed',
    cause: set({ exposedLabels: ['gpu.example.com/pool'] }),
    alerts: ['GpuClusterMetricsMissing missing=node+label+example.com/nodeGroup'],
  },
  {
    title: 'kube-state-metrics scraped without honorLabels',
    cause: set({ kubeStateHonoured: false }),
    alerts: ['GpuClusterMetricsMissing missing=honorLabels'],
  },
  {
    title: 'no kube-state-metrics and no API server metrics',
    cause: set({ withheld: ['kube_', 'apiserver_'] }),
    alerts: [
      'kube_node_info',
      'kube_pod_info',
      'kube_pod_status_phase',
      'kube_node_status_allocatable',
      'kube_node_status_condition',
      'kube_pod_container_resource_requests',
      'kube_resourcequota',
      'apiserver_current_inflight_requests',
      'node+label+example.com/nodeGroup',
      'node+label+gpu.example.com/pool',
    ].map((what) => `GpuClusterMetricsMissing missing=${what}`),
  },
];

const killing = (name: string) => (world: World) => void (world.node(name).notReady = true);
const removing = (world: World, name: string) => void world.nodes.splice(world.nodes.indexOf(world.node(name)), 1);
const unkept = (tenant: string, pool: string) =>
  `GpuGuaranteeUnkept pool=${pool} tenant=${tenant} resource=nvidia.com/gpu`;

export const GUARANTEES: Fault[] = [
  {
    title: 'dead nodes, of which a pool can spare one and a group none',
    setting: set({ kubeStateReplicas: 2 }),
    cause: (world) => ['general', 'fixed-2', 'west-1'].forEach((name) => killing(name)(world)),
    alerts: ['GpuNodeNotReady node=fixed-2 pool=fixed', 'GpuNodeNotReady node=west-1 pool=west', unkept('bob', 'any')],
  },
  {
    title: 'a cordon beside an unhealthy GPU, and a named node that is gone',
    cause: (world) => {
      world.node('fixed-2').cordoned = true;
      world.node('fixed-3').allocatable['nvidia.com/gpu'] = 3;
      removing(world, 'east-1');
    },
    alerts: ['GpuNodeResourcesDiffer node=fixed-3 pool=fixed', unkept('ann', 'fixed'), unkept('bob', 'any')],
  },
  {
    title: 'the death of the last node of a pool that has scaled down',
    setting: (world) => removing(world, 'spot-2'),
    cause: killing('spot-1'),
    scar: (world) => removing(world, 'spot-1'),
    alerts: ['GpuNodeNotReady node=spot-1 pool=spot', unkept('cat', 'spot')],
  },
  {
    title: "the loss of the nodes' conditions, which breaks no guarantee",
    cause: set({ withheld: ['kube_node_status_condition'] }),
    alerts: ['GpuClusterMetricsMissing missing=kube_node_status_condition'],
  },
];

export const DRA: Fault[] = [
  {
    title: 'a dead node',
    cause: killing('whole-1'),
    alerts: ['GpuNodeNotReady node=whole-1 pool=whole', unkept('ann', 'whole')],
  },
  {
    title: 'an intruder, hidden work, a full quota and a waiting claim',
    cause: (world) => {
      world.run('bob', 'whole-1', 0);
      world.device('mig-1', 3).busy = 0.7;
      world.run('bob', 'mig-1', 1);
      world.queue('ann', 'whole', 'nvidia.com/gpu');
    },
    alerts: [
      'GpuUsedWithoutGrant namespace=bob pool=whole tenant=bob',
      'GpuPodOnForeignPool namespace=bob node=whole-1 pool=whole tenant=bob',
      ...['ann', 'bob'].map((tenant) => `GpuSharedAcrossTrustDomains node=whole-1 gpu=0 pool=whole tenant=${tenant}`),
      'GpuActiveWithoutPod node=mig-1 gpu=1 GPU_I_ID=2 pool=mig',
      'GpuTenantAtQuota namespace=bob pool=mig tenant=bob resource=nvidia.com/mig-3g.40gb',
      'GpuPodsWaiting namespace=ann pool=whole tenant=ann',
    ],
  },
];
