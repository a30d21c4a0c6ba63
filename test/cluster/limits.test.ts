import { ControlPlane, pod, ref, sharedControlPlane } from './harness';
import { Nodes } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const range = (length: number) => Array.from({ length }, (_, index) => index);

/** No two share a family, which is the worst case for the policies' tables. */
const nodeName = (index: number) => `ip-10-${index}-0.eu-west-1.compute.internal`;

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});

test('at the stated limits a client-side apply works, and a large pod is judged within the CEL budget', async () => {
  const cluster = newCluster({ kubernetesVersion: plane.version });
  const tenant = team(cluster);
  team(cluster, 'outsider');
  range(99).forEach((index) =>
    wholePool(cluster, `pool-${index}-`.padEnd(40, 'x'), { nodes: Nodes.provisioned(1) }).grant(tenant, { gpus: 1 }),
  );
  const wide = wholePool(cluster, 'wide', {
    gpusPerNode: 64,
    nodes: Nodes.named(range(5000).map(nodeName)),
  });
  wide.grant(tenant, { gpus: 64 });
  const { nodeSelector, tolerations, affinity, priorityClassName } = tenant.placement({ pool: wide });

  const objects = synth(cluster);
  await plane.install(objects);
  const largest = objects.filter((object) => JSON.stringify(object).length > 20_000);
  expect([...new Set(largest.map(({ kind }) => kind))].sort()).toEqual([
    'ConfigMap',
    'Namespace',
    'NodeFeatureRule',
    'ResourceQuota',
    'ValidatingAdmissionPolicy',
  ]);
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: largest });
  const { ok, stderr } = await plane.kubectl(['apply', '-f', '-'], list);
  // kubectl prints the whole patch before the reason.
  expect({ ok, reason: ok ? '' : stderr.slice(-500) }).toEqual({ ok: true, reason: '' });

  const binding = (namespace: string, name: string) => {
    const body = { apiVersion: 'v1', kind: 'Binding', metadata: { name: 'waiting' }, target: { kind: 'Node', name } };
    return plane.try.create(ref('Pod', 'waiting', namespace), { subresource: 'binding', body, dryRun: true });
  };
  for (const index of [0, 2500, 4999]) {
    expect((await binding('outsider', nodeName(index))).message).toContain(`${nodeName(index)} is in pool wide`);
    expect((await binding('team', nodeName(index))).message).toContain('pods "waiting" not found');
  }
  expect((await binding('outsider', nodeName(5000))).message).toContain('pods "waiting" not found');

  const env = range(500).map((index) => ({ name: `VARIABLE_${index}`, value: 'x' }));
  const containers = range(50).map((index) => ({
    name: `c${index}`,
    image: 'workload',
    env,
    resources: { limits: { 'nvidia.com/gpu': 1 } },
  }));
  const creating = (spec: object) =>
    plane.try.create(pod('team', 'large', { containers, tolerations, priorityClassName, ...spec }), {
      as: adminOf('team'),
      dryRun: true,
    });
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
    const creating = (index: number) =>
      plane.try.create(
        { ...ref('Service', `${kind}-${index}`, 'web'), spec: { ...spec, ports: [{ port: 80 }] } },
        { as: adminOf('web') },
      );
    expect(await creating(1)).toMatchObject({ ok: true });
    expect((await creating(2)).message).toContain(`exceeded quota: web-quota, requested: services.${kind}s=1`);
  }
});
