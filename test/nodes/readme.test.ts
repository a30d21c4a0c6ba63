import { IMAGES, RealNode, withFirewall } from './harness';
import { deployOnNodes } from './support';
import { GpuTenant, PlacementOptions, Pool } from '../../src';
import { folderOf, gpuTenancy } from '../cli/folders';
import { leftovers, runOn, scratchFile } from '../cluster/commands';
import { ControlPlane, ref } from '../cluster/harness';
import { synth } from '../support/declare';
import { loadExample } from '../support/examples';

const [cluster] = loadExample('readme').clusters;
const tenant = (name: string) => cluster.node.findChild(name) as GpuTenant;
const ADMINS: Record<string, string> = { fraud: 'fraud-ml', search: 'search' };

let plane: ControlPlane;
let nodes: RealNode[];
beforeAll(async () => {
  const dev = cluster.node.findChild('dev') as Pool;
  ({ plane, nodes } = await deployOnNodes(cluster, [
    { name: 'general', gpus: 0 },
    { name: 'h100-1', gpus: 8, product: 'NVIDIA-H100-80GB-HBM3' },
    { name: 'a100-1', gpus: 4 },
    { name: 'l4-1', gpus: 2, labels: dev.nodeLabels, taints: dev.nodeTaints },
  ]));
});

/** Creates a placed pod as the tenant's admin. */
function create(namespace: string, name: string, options: PlacementOptions) {
  const { nodeSelector, tolerations, resources, priorityClassName } = tenant(namespace).placement(options);
  const containers = [{ name: 'main', image: IMAGES.plainBusybox, command: ['sleep', '600'], resources }];
  const spec = { containers, nodeSelector, tolerations, priorityClassName, terminationGracePeriodSeconds: 0 };
  return plane.try.create(
    { ...ref('Pod', name, namespace), spec },
    { as: { user: 'admin-of-it', groups: [ADMINS[namespace]] } },
  );
}

async function run(namespace: string, name: string, options: PlacementOptions) {
  expect((await create(namespace, name, options)).message).toBe('');
  const { spec } = await plane.waitFor(`${name} to run`, async () => {
    const pod = await plane.get(ref('Pod', name, namespace));
    return pod.status.phase === 'Running' && pod;
  });
  const sh = async (script: string) => {
    const { stdout, stderr } = await plane.kubectl(['exec', name, '--namespace', namespace, '--', 'sh', '-c', script]);
    return (stdout + stderr).trim();
  };
  return { node: spec.nodeName, devices: (await sh('find /dev -type c -name "nvidia*" | sort')).split('\n'), sh };
}

describe("tenants' own pods", () => {
  let pods: Record<string, Awaited<ReturnType<typeof run>>>;
  beforeAll(async () => {
    const [one, two, slices, share] = await Promise.all([
      run('fraud', 'one', {}),
      run('fraud', 'two', { count: 2 }),
      run('search', 'slices', { poolName: 'inference', count: 3 }),
      run('search', 'share', { poolName: 'dev' }),
    ]);
    pods = { one, two, slices, share };
  });

  test('a placed pod runs on each pool, with what it asked for', () => {
    const counts = Object.values(pods).map(({ node, devices }) => [
      node,
      devices.filter((path) => path.includes('cap')).length / 2 || devices.length,
    ]);
    expect(counts).toEqual([
      ['h100-1', 1],
      ['h100-1', 2],
      ['a100-1', 3],
      ['l4-1', 1],
    ]);
  });

  test("a pod opens its own device, and gets EPERM on a neighbour's", async () => {
    const open = (path: string) =>
      pods.one.sh(`mknod /dev/try c 60 ${path.replace('/dev/nvidia', '')} && cat /dev/try; rm /dev/try`);
    // The kernel lets the call through, and finds no driver.
    expect(await open(pods.one.devices[0])).toContain('No such device or address');
    expect(await open(pods.two.devices[0])).toContain('Operation not permitted');
  });

  test('a pod over the grant never starts, though the node has slices free', async () => {
    expect((await plane.get(ref('Node', 'a100-1'))).status.allocatable['nvidia.com/mig-1g.10gb']).toBe('8');
    expect((await create('search', 'over', { poolName: 'inference', count: 2 })).message).toContain('exceeded quota');
    expect((await plane.try.get(ref('Pod', 'over', 'search'))).status).toBe(404);
    expect((await run('search', 'within', { poolName: 'inference', count: 1 })).node).toBe('a100-1');
  });

  afterAll(() => plane.deletePods('search'));
});

test('verify --run-pods proves the devices and the network, beside running pods, and leaves nothing', async () => {
  const { code, gaps, findings, results, text } = await withFirewall(plane, nodes, () =>
    runOn(plane, 'verify', '--run-pods'),
  );
  expect({ code, gaps, findings }).toEqual({ code: 0, gaps: [], findings: [] });
  const statuses = (name: string, rule: string) =>
    results.find((each) => each.tenant === name && each.rule === rule).probes.map(({ status }: any) => status);
  for (const rule of ['network-blocked', 'egress-closed', 'ingress-closed', 'path-open']) {
    expect([rule, statuses('fraud', rule), statuses('search', rule)]).toEqual([rule, ['pass'], ['pass']]);
  }
  for (const rule of ['gpu-hidden', 'gpu-exact']) {
    expect([rule, statuses('fraud', rule), statuses('search', rule)]).toEqual([rule, ['pass'], ['pass', 'pass']]);
  }
  // The kubelet chooses whether two shares are of one GPU.
  expect([statuses('fraud', 'gpu-apart'), statuses('search', 'gpu-apart')]).toEqual([
    ['pass'],
    [expect.stringMatching(/pass|not-tried/), 'pass'],
  ]);
  expect(await leftovers(plane)).toEqual([]);
  expect((await plane.list('Pod', { namespace: 'fraud' })).map(({ status }) => status.phase)).toEqual([
    'Running',
    'Running',
  ]);

  const report = await gpuTenancy(
    'report',
    folderOf(synth(cluster)),
    '--verified',
    scratchFile(plane, text),
    '--format',
    'json',
  );
  expect(report.code).toBe(0);
  expect(JSON.parse(report.stdout).proof.claims).toContainEqual(
    expect.objectContaining({ rule: 'gpu-hidden', proved: ['fraud', 'search'] }),
  );
});
