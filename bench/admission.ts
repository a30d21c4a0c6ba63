import { App } from 'cdk8s';
import { GpuModel, GpuTenant, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';
import { declareFleet } from './fleet';
import { median, printTable } from './measure';
import { ControlPlane, KubeObject, pod, startControlPlane } from '../test/cluster/harness';

const REQUESTS = [
  { dryRun: false, rounds: 600 },
  { dryRun: true, rounds: 1500 },
];
const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
];

/** A control plane with the fleet and one more tenant, which holds three pools; and a GPU pod of that tenant. */
async function prepare(tenants: number, withPolicies: boolean): Promise<{ plane: ControlPlane; subject: KubeObject }> {
  const cluster = declareFleet(new App(), tenants);
  const tenant = new GpuTenant(cluster, 'measured');
  for (const name of ['a', 'b', 'c']) {
    new WholeGpuPool(cluster, name, { gpu: GpuModel.L4, gpusPerNode: 4, nodes: Nodes.provisioned(200) }).grant(tenant, {
      gpus: 800,
    });
  }
  const { nodeSelector, tolerations, affinity, priorityClassName, resources } = tenant.placement({ poolName: 'b' });
  const objects: KubeObject[] = cluster.toJson();

  const plane = await startControlPlane();
  await plane.install(objects.filter(({ kind }) => withPolicies || !kind.startsWith('ValidatingAdmissionPolicy')));
  const stray = await plane.try.create(pod('measured', 'stray', { nodeName: 'any' }), { dryRun: true });
  if (stray.ok === withPolicies) {
    throw new Error(`the policies are ${withPolicies ? 'not ' : ''}in force`);
  }
  // No scheduler has that name, so none works in the background.
  const { spec } = pod('measured', 'measured', {
    limits: resources.limits,
    nodeSelector,
    tolerations,
    affinity,
    priorityClassName,
    schedulerName: 'none',
  });
  return {
    plane,
    subject: { apiVersion: 'v1', kind: 'Pod', metadata: { generateName: 'measured-', namespace: 'measured' }, spec },
  };
}

async function millisecondsFor(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export async function admission(): Promise<void> {
  const setUps = [await prepare(10, true), await prepare(1000, true), await prepare(1000, false)];
  try {
    const rows = [];
    for (const { dryRun, rounds } of REQUESTS) {
      const samples = setUps.map((): number[] => []);
      for (let round = 0; round < rounds; round++) {
        // A request pays for some of the work that the one before it left, so the order changes.
        for (const index of ORDERS[round % ORDERS.length]) {
          const { plane, subject } = setUps[index];
          samples[index].push(await millisecondsFor(() => plane.create(subject, { dryRun })));
        }
      }
      const [few, many, without] = samples.map(median);
      rows.push([
        dryRun ? 'dry run' : 'create',
        ...[few, many, without, many / few, many / without].map((value) => value.toFixed(2)),
      ]);
    }
    printTable(
      'Admission',
      [
        'Request',
        '10 tenants, ms',
        '1,000 tenants, ms',
        '1,000 without policies, ms',
        '1,000 over 10',
        'With over without',
      ],
      rows,
    );
  } finally {
    await Promise.all(setUps.map(({ plane }) => plane.stop()));
  }
}
