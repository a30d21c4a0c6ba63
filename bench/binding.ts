import { App } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import { median, printTable } from './measure';
import { ControlPlane, pod, ref, startControlPlane } from '../test/cluster/harness';

const FLEETS = [50, 5000];
const NODES_PER_POOL = 50;
const ROUNDS = 600;

const nodeName = (index: number): string => `ip-10-0-${index}.eu-west-1.compute.internal`;

interface SetUp {
  readonly plane: ControlPlane;
  /** Of the measured tenant's pool, and last in the policy's tables. */
  readonly node: string;
}

async function prepare(nodes: number): Promise<SetUp> {
  const cluster = new GpuCluster(new App(), 'fleet', { kubernetesVersion: '1.34' });
  const pools = Array.from({ length: nodes / NODES_PER_POOL }, (_, pool) => {
    const names = Array.from({ length: NODES_PER_POOL }, (__, index) => nodeName(pool * NODES_PER_POOL + index));
    const id = `pool-${String(pool).padStart(3, '0')}`;
    return new WholeGpuPool(cluster, id, { gpu: GpuModel.L4, gpusPerNode: 4, nodes: Nodes.named(names) });
  });
  pools[pools.length - 1].grant(new GpuTenant(cluster, 'measured'), { gpus: 4 });
  new GpuTenant(cluster, 'outsider');

  const plane = await startControlPlane();
  await plane.install(cluster.toJson());
  const setUp = { plane, node: nodeName(nodes - 1) };
  if (!(await bind(setUp, 'outsider', 'stray', true)).message.includes('[node-grant]')) {
    throw new Error('the policy is not in force');
  }
  return setUp;
}

function bind({ plane, node }: SetUp, namespace: string, name: string, dryRun: boolean) {
  const body = { apiVersion: 'v1', kind: 'Binding', metadata: { name }, target: { kind: 'Node', name: node } };
  return plane.try.create(ref('Pod', name, namespace), { subresource: 'binding', body, dryRun });
}

async function millisecondsToBind(setUp: SetUp, name: string, dryRun: boolean): Promise<number> {
  const start = performance.now();
  const { ok, message } = await bind(setUp, 'measured', name, dryRun);
  if (!ok) {
    throw new Error(message);
  }
  return performance.now() - start;
}

export async function binding(): Promise<void> {
  const setUps = [await prepare(FLEETS[0]), await prepare(FLEETS[1])];
  try {
    const names = Array.from({ length: ROUNDS }, (_, round) => `pod-${round}`);
    for (const name of names) {
      // No scheduler has that name, so none works in the background.
      await Promise.all(setUps.map(({ plane }) => plane.create(pod('measured', name, { schedulerName: 'none' }))));
    }
    const rows = [];
    for (const dryRun of [true, false]) {
      const samples = setUps.map((): number[] => []);
      for (const [round, name] of names.entries()) {
        // A request pays for some of the work that the one before it left, so the order changes.
        for (const index of round % 2 === 0 ? [0, 1] : [1, 0]) {
          samples[index].push(await millisecondsToBind(setUps[index], name, dryRun));
        }
      }
      const [few, many] = samples.map(median);
      rows.push([dryRun ? 'dry run' : 'bind', ...[few, many, many / few].map((value) => value.toFixed(2))]);
    }
    printTable('Binding', ['Request', '50 named nodes, ms', '5,000 named nodes, ms', '5,000 over 50'], rows);
  } finally {
    await Promise.all(setUps.map(({ plane }) => plane.stop()));
  }
}
