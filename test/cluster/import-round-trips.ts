// From a hand-made cluster to full enforcement. It runs on the control plane of adoption.test.ts.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { load } from 'js-yaml';
import { auditAgainst, connectionFlags, kubeconfigAs, scratchFile } from './commands';
import { addNode, ControlPlane, derive, KubeObject, NodeSpec, pod, ref } from './harness';
import { schedulerCaughtUp } from './harness/sentinels';
import { run } from '../../src/cli/run';
import { AUDIT_FINDINGS } from '../../src/commands/audit';
import { A100, clusterPolicy, configMap, GPU, layout, migMap, quota } from '../commands/audit/fixtures';
import { binding, editFile, loadApp } from '../commands/import/support';

const IDS = Object.keys(AUDIT_FINDINGS);
const DRIFT = IDS.slice(IDS.indexOf('not-applied'), IDS.indexOf('would-strand') + 1);
const SLICE = 'nvidia.com/mig-1g.10gb';

const RBAC = 'rbac.authorization.k8s.io';
const LISTED = [
  'nodes',
  'namespaces',
  'pods',
  'resourcequotas',
  'configmaps',
  'services',
  'ingresses',
  'persistentvolumes',
  'daemonsets',
  'networkpolicies',
  'rolebindings',
  'priorityclasses',
  'clusterpolicies',
  ...['deployments', 'statefulsets', 'jobs', 'cronjobs', 'resourceclaims', 'resourceclaimtemplates'],
  ...['clusterqueues', 'workloads', 'nodepools'],
];
const READER = [
  { ...ref('ClusterRole', 'reader'), rules: [{ apiGroups: ['*'], resources: LISTED, verbs: ['list'] }] },
  {
    ...ref('ClusterRoleBinding', 'reader'),
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'reader' },
    subjects: [{ kind: 'User', name: 'reader' }],
  },
];

let plane: ControlPlane;

async function importApp(...flags: string[]) {
  const folder = join(dirname(scratchFile(plane, '')), 'app');
  const notes: string[] = [];
  const output = { print: (text: string) => notes.push(text), note: (text: string) => notes.push(text) };
  const code = await run(['import', ...connectionFlags(plane), '--quiet', '--out', folder, ...flags], output);
  return { code, folder, text: notes.join('\n') };
}

async function audit(objects: unknown[]) {
  const { findings, gaps } = await auditAgainst(plane, objects);
  const drift = findings
    .filter(({ id, level }) => DRIFT.includes(id) && level !== 'note')
    .map(({ message }) => message);
  return { findings, gaps, drift };
}

interface Estate {
  readonly nodes: NodeSpec[];
  readonly stack: { objects?: KubeObject[]; operatorValues?: any };
  readonly objects: KubeObject[];
  readonly pods: KubeObject[];
}

const admin = (namespace: string) => binding(namespace, 'admin', { kind: 'Group', name: namespace });
const onHost = (name: string) => ({ nodeSelector: { 'kubernetes.io/hostname': name } });

function withOperator(): Estate {
  const sharing = { version: 'v1', sharing: { timeSlicing: { resources: [{ name: GPU, replicas: 4 }] } } };
  const maps = [
    configMap('plugin', { four: sharing, plain: { version: 'v1' } }),
    migMap({ half: [layout({ '1g.10gb': 7 }, { devices: [0] }), { 'devices': [1], 'mig-enabled': false }] }),
  ];
  const dedicated = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' };
  const spec = {
    mig: { strategy: 'mixed' },
    devicePlugin: { config: { name: 'plugin', default: 'plain' } },
    migManager: { config: { name: 'mig' } },
    daemonsets: { tolerations: [{ key: 'dedicated', operator: 'Exists' }] },
  };
  return {
    stack: { objects: maps, operatorValues: { ...spec, 'node-feature-discovery': { worker: spec.daemonsets } } },
    nodes: [
      ...['l4-1', 'l4-2'].map((name) => ({ name, gpus: 4, labels: { partition: 'train' }, taints: [dedicated] })),
      { name: 't4', gpus: 1, product: 'Tesla-T4', labels: { 'nvidia.com/device-plugin.config': 'four' } },
      { name: 'a100', gpus: 2, product: A100, labels: { 'nvidia.com/mig.config': 'half' } },
    ],
    objects: [
      ...maps,
      clusterPolicy(spec),
      admin('vision'),
      admin('speech'),
      quota('vision', { [`requests.${GPU}`]: '6' }),
      { ...ref('PriorityClass', 'batch'), value: 10 },
    ],
    pods: [
      pod('vision', 'train', { nodeSelector: { partition: 'train' }, tolerations: [dedicated], limits: { [GPU]: 2 } }),
      pod('vision', 'notebook', { ...onHost('t4'), limits: { [GPU]: 1 } }),
      pod('speech', 'notebook', { ...onHost('t4'), limits: { [GPU]: 1 } }),
      pod('speech', 'serve', { limits: { [SLICE]: 1 }, volumes: [{ name: 'cache', hostPath: { path: '/cache' } }] }),
      pod('speech', 'loader', {
        ...onHost('general'),
        priorityClassName: 'batch',
        volumes: [{ name: 'data', nfs: { server: 'nfs', path: '/' } }],
      }),
    ],
  };
}

function onGke(): Estate {
  const taint = { key: GPU, value: 'present', effect: 'NoSchedule' };
  const gke = (name: string, count: number, labels: object): NodeSpec => ({
    name,
    gpus: 1,
    advertises: { [GPU]: count },
    taints: [taint],
    labels: Object.fromEntries(
      Object.entries({ nodepool: name, ...labels }).map(([key, value]) => [`cloud.google.com/gke-${key}`, value]),
    ),
  });
  const asking = (card: string) => ({
    nodeSelector: { 'cloud.google.com/gke-accelerator': card },
    tolerations: [taint],
    limits: { [GPU]: 1 },
  });
  return {
    stack: {},
    nodes: [
      gke('whole', 2, { accelerator: 'nvidia-l4' }),
      gke('slices', 7, { 'accelerator': 'nvidia-tesla-a100', 'gpu-partition-size': '1g.5gb' }),
      gke('shares', 3, {
        'accelerator': 'nvidia-tesla-t4',
        'gpu-sharing-strategy': 'time-sharing',
        'max-shared-clients-per-gpu': '3',
      }),
    ],
    objects: [admin('vision'), admin('speech'), quota('vision', { [`requests.${GPU}`]: '4' })],
    pods: [
      pod('vision', 'train', asking('nvidia-l4')),
      pod('vision', 'serve', asking('nvidia-tesla-a100')),
      pod('speech', 'notebook', asking('nvidia-tesla-t4')),
    ],
  };
}

function roundTrip(estate: Estate) {
  let folder: string;
  let pods = estate.pods;
  const seen = ({ resources, taints }: ReturnType<typeof derive>) => ({ resources, taints });

  /** Applies the app with pruning, and gives each node what discovery and `nodes --for kubectl` would. */
  async function apply() {
    const { cluster, objects } = loadApp(folder);
    const { operatorValues } = cluster;
    await plane.install(objects);
    const declared = objects
      .filter(({ kind }) => kind === 'ValidatingAdmissionPolicyBinding')
      .map(({ metadata }) => metadata.name);
    const bindings = await plane.list('ValidatingAdmissionPolicyBinding', { labelSelector: 'gpu-tenancy/stage' });
    await Promise.all(
      bindings.filter(({ metadata }) => !declared.includes(metadata.name)).map((one) => plane.delete(one)),
    );
    if (operatorValues.devicePlugin) {
      await plane.patch(clusterPolicy(), cluster.clusterPolicyPatch);
    }
    const pools: any[] = cluster.node.children.filter((child) => 'nodeLabels' in child);
    const derived = [];
    for (const node of estate.nodes) {
      const pool = pools.find(({ nodeLabels }) => nodeLabels.partition && node.labels?.partition);
      const state = derive({ ...node, labels: { ...node.labels, ...pool?.nodeLabels } }, { objects, operatorValues });
      await plane.patch(ref('Node', node.name), { metadata: { labels: state.labels }, spec: { taints: state.taints } });
      derived.push(state);
    }
    await schedulerCaughtUp(plane);
    return { cluster, objects, derived };
  }

  /** Deletes every pod and creates it again, as its tenant's admin. Returns where each one lands. */
  async function recreate() {
    await Promise.all(['vision', 'speech'].map((namespace) => plane.deletePods(namespace)));
    return Promise.all(
      pods.map(async (one) => {
        const { namespace, name } = one.metadata;
        await plane.create(one, { as: { user: 'someone', groups: [namespace, 'system:authenticated'] } });
        return (await plane.scheduled(namespace, name))?.replace(/-\d$/, '');
      }),
    );
  }

  let places: unknown[];
  beforeAll(async () => {
    await plane.reset();
    await Promise.all(['gpu-operator', 'vision', 'speech'].map((name) => plane.createNamespace(name)));
    await plane.loadCrds(estate.objects);
    await plane.apply([...estate.objects, ...READER]);
    for (const node of [{ name: 'general', gpus: 0 }, ...estate.nodes]) {
      await addNode(plane, node, estate.stack);
    }
    await plane.policiesSettled();
    places = await recreate();
    expect(places).not.toContain(undefined);
  });

  test('someone who may only list imports it, and only what can never pass is left out', async () => {
    const result = await importApp('--kubeconfig', kubeconfigAs(plane, 'reader'), '--context', 'limited');
    const hopeless = estate.pods.filter(({ spec }) => spec.volumes?.some(({ hostPath }: any) => hostPath));
    expect(result).toMatchObject({ code: hopeless.length, text: expect.stringContaining('3 pools and 2 tenants') });
    expect(result.text.match(/^ {2}\w+ \S+:/gm) ?? []).toEqual(
      hopeless.map(({ metadata }) => `  Pod ${metadata.namespace}/${metadata.name}:`),
    );
    folder = result.folder;
    expect((await audit(loadApp(folder).objects)).findings.filter(({ id }) => id.startsWith('would-'))).toEqual([]);
  });

  test('applied, it changes what no node advertises, adds no taint, lets every pod back, and shows no drift', async () => {
    const before = estate.nodes.map((node) => seen(derive(node, estate.stack)));
    const { cluster, objects, derived } = await apply();
    expect(derived.map(seen)).toEqual(before);
    // Between the operator's new values and the new labels, nodes still name their old keys.
    const configMaps = {
      objects: objects.filter(({ kind }) => kind === 'ConfigMap'),
      operatorValues: cluster.operatorValues,
    };
    expect(estate.nodes.map((node) => seen(derive(node, configMaps)))).toEqual(before);
    expect(await recreate()).toEqual(places);
    expect(await audit(objects)).toMatchObject({ drift: [], gaps: [] });
  });

  test("following the audit's advice ends with everything enforced, and refuses no pod on the way", async () => {
    const rounds: string[][] = [];
    for (let app = loadApp(folder); ;) {
      const { findings, drift } = await audit(app.objects);
      expect(drift).toEqual([]);
      const advice = findings.filter(({ id }) => /-(enforce|enforcing)$/.test(id) && !id.startsWith('policy'));
      if (advice.length === 0 || rounds.length > 3) break;
      rounds.push([...new Set(advice.map(({ id }) => id))]);

      const file: any = load(readFileSync(join(folder, 'tenants.yaml'), 'utf8'));
      for (const { message, fix } of advice.filter(({ id }) => id !== 'not-ready-to-enforce')) {
        const [kind, name] = message.split(' ');
        const adoption = file.tenants.find((tenant: any) => kind === 'tenant' && tenant.name === name)?.adoption;
        for (const [, key] of fix.matchAll(/remove adoption\.(\w+)/g)) delete adoption[key];
        if (fix.includes('set adoption.admission to DENY')) adoption.admission = 'deny';
        if (fix === 'remove tainted: false') {
          editFile(folder, 'main.ts', (text) => text.replace(new RegExp(`('${name}', [^;]*)tainted: false,?`), '$1'));
        }
        if (fix === "remove the cluster's enforcement") {
          editFile(folder, 'main.ts', (text) => text.replace(/enforcement: Enforcement.AUDIT,?/, ''));
        }
      }
      editFile(folder, 'tenants.yaml', () => JSON.stringify(file));
      app = await apply();
      expect(await recreate()).toEqual(places);

      // The workloads that hold something up are placed, and lose their host path.
      const blockers = advice.flatMap(({ objects }) => objects.filter(({ kind }: any) => kind === 'Pod'));
      pods = await Promise.all(
        pods.map(async (one) => {
          const { namespace, name } = one.metadata;
          if (!blockers.some((blocker) => blocker.namespace === namespace && blocker.name === name)) return one;
          const { labels } = (await plane.get(ref('Node', (await plane.get(one)).spec.nodeName))).metadata;
          const poolName = labels['gpu-tenancy/pool'] ?? labels['cloud.google.com/gke-nodepool'] ?? 'l4';
          const { nodeSelector, tolerations, priorityClassName } = (app.cluster.node.findChild('Tenants') as any)
            .tenant(namespace)
            .placement({ poolName });
          return { ...one, spec: { ...one.spec, nodeSelector, tolerations, priorityClassName, volumes: undefined } };
        }),
      );
      if (blockers.length > 0) expect(await recreate()).toEqual(places);
    }
    expect(rounds).toEqual([
      ['ready-to-enforce', 'check-before-enforcing', 'not-ready-to-enforce'],
      ['ready-to-enforce'],
    ]);
    expect(loadApp(folder).cluster.warnings.filter(({ id }) => id === 'isolation-not-enforced')).toEqual([]);
    const unplaced = estate.pods.find(({ metadata }) => metadata.namespace === 'speech')!;
    const again = { ...unplaced, metadata: { ...unplaced.metadata, name: 'again' } };
    expect((await plane.try.create(again, { dryRun: true })).message).toContain('[pin-pool]');
  });
}

export function importRoundTrips(planeOf: () => ControlPlane) {
  beforeAll(() => {
    plane = planeOf();
  });

  describe('with the GPU Operator', () => roundTrip(withOperator()));
  describe("with GKE's own stack", () => roundTrip(onGke()));

  test('someone who may not list nodes gets no app', async () => {
    const { code, text } = await importApp('--kubeconfig', kubeconfigAs(plane, 'nobody'), '--context', 'limited');
    expect([code, text]).toEqual([2, expect.stringContaining('nodes')]);
  });
}
