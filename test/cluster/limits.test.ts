import { ControlPlane, pod, ref, sharedControlPlane } from './harness';
import { Nodes } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const range = (length: number) => Array.from({ length }, (_, index) => index);

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});

test('at the stated limits a client-side apply works, and a large pod is judged within the CEL budget', async () => {
  const cluster = newCluster({ kubernetesVersion: plane.version });
  const tenant = team(cluster);
  range(99).forEach((index) => wholePool(cluster, `pool-${index}`, { nodes: Nodes.provisioned(1) }).grant(tenant, { gpus: 1 }));
  const wide = wholePool(cluster, 'wide', { gpusPerNode: 64, nodes: Nodes.named(range(5000).map((index) => `ip-10-0-${index}.eu-west-1.compute.internal`)) });
  wide.grant(tenant, { gpus: 64 });
  const { nodeSelector, tolerations, affinity, priorityClassName } = tenant.placement({ pool: wide });

  const objects = synth(cluster);
  await plane.install(objects);
  const largest = objects.filter((object) => JSON.stringify(object).length > 20_000);
  expect([...new Set(largest.map(({ kind }) => kind))].sort()).toEqual(['ConfigMap', 'Namespace', 'NodeFeatureRule', 'ValidatingAdmissionPolicy']);
  expect(await plane.kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items: largest }))).toMatchObject({ ok: true });

  const env = range(500).map((index) => ({ name: `VARIABLE_${index}`, value: 'x' }));
  const containers = range(50).map((index) => ({ name: `c${index}`, image: 'workload', env, resources: { limits: { 'nvidia.com/gpu': 1 } } }));
  const creating = (spec: object) => plane.try.create(pod('team', 'large', { containers, tolerations, priorityClassName, ...spec }), { as: adminOf('team'), dryRun: true });
  expect(await creating({ nodeSelector, affinity })).toMatchObject({ ok: true });
  expect((await creating({})).message).toContain('[pin-pool]');
});

test('the caps on load balancers and node ports each admit one Service and refuse the next', async () => {
  const cluster = newCluster({ kubernetesVersion: plane.version });
  const objects = { 'services.loadbalancers': 1, 'services.nodeports': 1 };
  team(cluster, 'web', { allowLoadBalancers: true, allowNodePorts: true, quota: { objects } });
  await plane.install(synth(cluster));
  for (const spec of [{ type: 'LoadBalancer', allocateLoadBalancerNodePorts: false }, { type: 'NodePort' }]) {
    const kind = spec.type.toLowerCase();
    const creating = (index: number) => plane.try.create(
      { ...ref('Service', `${kind}-${index}`, 'web'), spec: { ...spec, ports: [{ port: 80 }] } }, { as: adminOf('web') },
    );
    expect(await creating(1)).toMatchObject({ ok: true });
    expect((await creating(2)).message).toContain(`exceeded quota: web-quota, requested: services.${kind}s=1`);
  }
});
