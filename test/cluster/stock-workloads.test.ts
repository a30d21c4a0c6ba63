import { scratchFile } from './commands';
import {
  HUB_EGRESS_RULES,
  jupyterHubChart,
  jupyterServer,
  networkPolicy,
  ollamaChart,
  pyTorchPods,
  rayClusterChart,
  rayPods,
  vllmChart,
} from './fixtures/stock-workloads';
import { ControlPlane, KubeObject, ref, schemalessCrd, sharedControlPlane } from './harness';
import { deploy, runtimeClass } from './support';
import { declareJupyterHub } from '../../examples/stock-workloads/jupyterhub';
import { declarePyTorchJob } from '../../examples/stock-workloads/pytorchjob';
import { declareRayJob } from '../../examples/stock-workloads/rayjob';
import { declareVllm } from '../../examples/stock-workloads/vllm';
import { parseManifests } from '../../src/kube/files';
import { gpuTenancy } from '../cli/folders';
import { adminOf, newCluster, wholePool } from '../support/declare';

const cluster = newCluster();
const pool = wholePool(cluster, 'shared', { gpusPerNode: 8 });
declareVllm(cluster, pool);
const hubValues = declareJupyterHub(cluster, pool);
const rayJob = declareRayJob(cluster).toJson();
const pyTorchJob = declarePyTorchJob(cluster).toJson();

let plane: ControlPlane;
let poolOfNode: Map<string, string>;
let objects: KubeObject[];

const fromNamespace = (name: string, podSelector?: object) => ({
  namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } },
  podSelector,
});
const editorRole = (name: string, group: string, resource: string) => ({
  ...ref('ClusterRole', name),
  rules: [{ apiGroups: [group], resources: [resource], verbs: ['create', 'get'] }],
});

async function install(tenant: string, manifests: KubeObject[]) {
  for (const object of manifests) {
    expect(await plane.try.create(object, { as: adminOf(tenant) })).toMatchObject({ message: '', warnings: [] });
  }
}

async function refusals(tenant: string, manifests: KubeObject[]) {
  const renamed = manifests.map((object) => ({
    ...object,
    metadata: { ...object.metadata, name: `other-${object.metadata.name}` },
  }));
  const results = await Promise.all(
    renamed.map((object) => plane.try.create(object, { as: adminOf(tenant), dryRun: true })),
  );
  return results.filter(({ ok }) => !ok).map(({ message }) => message);
}

/** What `gpu-tenancy place` prints for the manifests, once `check` has found nothing in that. */
async function placed(tenant: string, manifests: KubeObject[]): Promise<KubeObject[]> {
  const flags = ['--against', scratchFile(plane, objects), '--namespace', tenant];
  const { stdout } = await gpuTenancy('place', scratchFile(plane, manifests), ...flags);
  expect(await gpuTenancy('check', scratchFile(plane, stdout), ...flags)).toMatchObject({ code: 0 });
  return parseManifests(Buffer.from(stdout), 'placed');
}

const nodesOf = (pods: KubeObject[]) =>
  Promise.all(pods.map(({ metadata }) => plane.bound(metadata.namespace, metadata.name)));
const poolsOf = async (pods: KubeObject[]) => (await nodesOf(pods)).map((node) => poolOfNode.get(node) ?? node);

beforeAll(async () => {
  plane = await sharedControlPlane();
  await plane.addCrd(schemalessCrd('ray.io/v1', 'RayJob'));
  await plane.addCrd(schemalessCrd('kubeflow.org/v1', 'PyTorchJob'));
  await plane.apply([
    runtimeClass('nvidia'),
    editorRole('rayjob-editor-role', 'ray.io', 'rayjobs'),
    editorRole('kubeflow-training-edit', 'kubeflow.org', 'pytorchjobs'),
  ]);
  ({ poolOfNode, objects } = await deploy(plane, cluster));
});

describe('vLLM', () => {
  test('once placed, its engines run on the pool under the nvidia runtime class, and its router off it', async () => {
    // The chart's own strategy stops no pod before an extra one runs, and place leaves what a team has written.
    const strategy = { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };
    const chart = vllmChart('serving').map((each) =>
      each.spec?.strategy ? { ...each, spec: { ...each.spec, strategy } } : each,
    );
    await install('serving', await placed('serving', chart));
    const engines = await plane.pods('serving', 2, 'component=engine');
    expect(await poolsOf(engines)).toEqual(['shared', 'shared']);
    expect(engines[0].spec).toMatchObject({
      runtimeClassName: 'nvidia',
      containers: [{ resources: { limits: { 'nvidia.com/gpu': '2' } } }],
    });
    expect(await poolsOf(await plane.pods('serving', 1, 'component=router'))).toEqual(['general']);
  });

  test('a policy for its router loses the peer of the opened port, and is refused on another', async () => {
    const router = (port: number) =>
      networkPolicy(
        'serving',
        'router',
        { component: 'router' },
        { ingress: [{ from: [fromNamespace('ingress-nginx')], ports: [{ port }] }] },
      );
    expect(await refusals('serving', [router(8000)])).toEqual([expect.stringContaining('[repeated-path]')]);
    await install('serving', await placed('serving', [router(8000)]));
    expect(await refusals('serving', [router(9000)])).toEqual([expect.stringContaining('[network-policy]')]);
  });

  test('a restart of the engines, which hold the whole grant, replaces them', async () => {
    const before = (await plane.pods('serving', 2, 'component=engine')).map(({ metadata }) => metadata.name);
    expect(await plane.kubectl(['rollout', 'restart', 'deployment/engine', '--namespace=serving'])).toMatchObject({
      ok: true,
    });
    // No pod gets ready here, so the rollout can go no further than its first step.
    const renewed = await plane.waitFor('a new engine', async () =>
      (await plane.list('Pod', { namespace: 'serving', labelSelector: 'component=engine' })).find(
        ({ metadata }) => !before.includes(metadata.name),
      ),
    );
    expect(await poolsOf([renewed])).toEqual(['shared']);
  });

  test('an engine without the placement is refused', async () => {
    const [
      {
        spec: { template },
      },
    ] = vllmChart('serving');
    expect(await refusals('serving', [{ ...ref('Pod', 'engine', 'serving'), spec: template.spec }])).toEqual([
      expect.stringContaining('[pin-pool]'),
    ]);
  });
});

test('once placed, ollama and a Ray cluster run in a NODE tenant, each pod on the pool that suits it', async () => {
  const [ollama, ray] = await placed('forecasting', [ollamaChart('forecasting'), rayClusterChart('forecasting')]);
  const [, ...rays] = rayPods({ ...ray, spec: { rayClusterSpec: ray.spec } });
  await install('forecasting', [ollama, ...rays]);
  expect(await poolsOf([...(await plane.pods('forecasting', 1, 'component=ollama')), ...rays])).toEqual([
    'forecasting',
    'forecasting-cpu',
    'forecasting',
  ]);
  await plane.patch(ollama, { spec: { replicas: 0 } });
  await plane.pods('forecasting', 0, 'component=ollama');
  await plane.deletePods('forecasting');
});

describe('Zero to JupyterHub', () => {
  const everything = (values: object) => [...jupyterHubChart('course', values), jupyterServer('course', values)];

  test("its policies are admitted, a user's server and the image puller run on the pool, and the hub and proxy off it", async () => {
    await install('course', everything(hubValues));
    expect(await poolsOf(await plane.pods('course', 2, 'component in (singleuser-server, image-puller)'))).toEqual([
      'shared',
      'shared',
    ]);
    expect(await poolsOf(await plane.pods('course', 2, 'component in (hub, proxy)'))).toEqual(['general', 'general']);
  });

  test("the platform opens no path between one user's server and another's", async () => {
    const { spec } = await plane.get(ref('NetworkPolicy', 'course-allow', 'course'));
    expect(spec.ingress).toEqual([
      { from: [fromNamespace('ingress-nginx')], ports: [{ protocol: 'TCP', port: 8000 }] },
    ]);
  });

  test.each([
    ['singleuser.cloudMetadata', 'violates PodSecurity'],
    ['singleuser.nodeSelector', '[pin-pool]'],
    ['proxy.service', '[node-port]'],
    ['proxy.chp.networkPolicy.allowedIngressPorts', '[network-policy]'],
    ['scheduling.userScheduler', 'cannot create resource "clusterroles"'],
    ...Object.keys(HUB_EGRESS_RULES).map((flag) => [`hub.networkPolicy.egressAllowRules.${flag}`, '[network-policy]']),
  ])("with the chart's default for %s, one object is refused", async (path, refusal) => {
    const values = JSON.parse(JSON.stringify(hubValues));
    const keys = path.split('.');
    delete keys.slice(0, -1).reduce((parent, key) => parent[key], values)[keys[keys.length - 1]];
    expect(await refusals('course', everything(values))).toEqual([expect.stringContaining(refusal)]);
  });
});

describe('a RayJob', () => {
  test('its workers run on the GPU nodes, and its head and submitter on the CPU pool', async () => {
    const pods = rayPods(rayJob);
    await install('forecasting', [rayJob, ...pods]);
    expect(await poolsOf(pods)).toEqual(['forecasting-cpu', 'forecasting-cpu', 'forecasting', 'forecasting']);
  });

  test('a policy that lets the operator reach the head is admitted once placed, and one for its whole namespace is not', async () => {
    const head = (podSelector?: object) =>
      networkPolicy(
        'forecasting',
        'head',
        { 'ray.io/node-type': 'head' },
        {
          ingress: [
            { from: [{ podSelector: {} }] },
            { from: [fromNamespace('kuberay', podSelector)], ports: [{ port: 8265 }] },
          ],
        },
      );
    const [policy] = await placed('forecasting', [
      head({ matchLabels: { 'app.kubernetes.io/name': 'kuberay-operator' } }),
    ]);
    expect(policy.spec.ingress).toEqual([{ from: [{ podSelector: {} }] }]);
    await install('forecasting', [policy]);
    expect(await refusals('forecasting', [head()])).toEqual([expect.stringContaining('[network-policy]')]);
  });

  test("KubeRay's default submitter is refused", async () => {
    const [submitter] = rayPods({ ...rayJob, spec: { ...rayJob.spec, submitterPodTemplate: undefined } });
    expect(await refusals('forecasting', [submitter])).toEqual([expect.stringContaining('[pin-pool]')]);
  });

  test('a tenant without the extra role cannot create one', async () => {
    const elsewhere = { ...rayJob, metadata: { name: 'job', namespace: 'serving' } };
    expect(await refusals('serving', [elsewhere])).toEqual([
      expect.stringContaining('cannot create resource "rayjobs"'),
    ]);
  });
});

describe('a PyTorchJob with RDMA', () => {
  const pods = pyTorchPods(pyTorchJob);

  test('its pods get a node each, with their devices, capability and secondary network', async () => {
    const peers = [{ podSelector: { matchLabels: { 'training.kubeflow.org/job-name': 'job' } } }];
    await install('pretraining', [
      pyTorchJob,
      networkPolicy('pretraining', 'ranks', {}, { ingress: [{ from: peers }], egress: [{ to: peers }] }),
      ...pods,
    ]);
    expect((await nodesOf(pods)).sort()).toEqual(['fabric-1', 'fabric-2']);
    expect(pods[1].spec.containers[0].resources.limits).toEqual({ 'nvidia.com/gpu': '8', 'rdma/hca': '8' });
  });

  test("the exception does not extend to the host's network", async () => {
    expect(await refusals('pretraining', [{ ...pods[0], spec: { ...pods[0].spec, hostNetwork: true } }])).toEqual([
      expect.stringContaining('[baseline]'),
    ]);
  });
});
