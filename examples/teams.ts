// A team with three environments. Urgent jobs run on the reserved pool, the rest on spot, and a launch borrows more.
import { ApiObject, App, Chart, JsonPatch, Size } from 'cdk8s';
import {
  GpuCluster,
  GpuLoan,
  GpuModel,
  GpuTenant,
  NetworkPeer,
  Nodes,
  Port,
  PriorityLevel,
  WholeGpuPool,
} from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 8 };
const reserved = new WholeGpuPool(cluster, 'reserved', { ...hardware, nodes: Nodes.named(['gpu-1', 'gpu-2']) });
const spot = new WholeGpuPool(cluster, 'spot', { ...hardware, nodes: Nodes.provisioned(2) });

new PriorityLevel(cluster, 'urgent', { value: 1000 });
new PriorityLevel(cluster, 'overnight', { value: -100 });

// Everyone works in `ranking`. Only the pipeline and the on-call group write to production.
const pipeline = { name: 'deployer', namespace: 'ci' };
const ranking = new GpuTenant(cluster, 'ranking', {
  adminGroups: ['ranking'],
  quota: { cpu: 64, memory: Size.gibibytes(512) },
  allowedPriorityClasses: ['urgent', 'overnight'],
});
ranking.addNamespace('ranking-stage', { memberServiceAccounts: [pipeline] });
ranking.addNamespace('ranking-prod', {
  adminGroups: ['ranking-oncall'],
  memberServiceAccounts: [pipeline],
  viewerGroups: ['ranking'],
  quota: { cpu: 192, memory: Size.tebibytes(2) },
  isolated: true,
});

reserved.grant(ranking, { gpus: 8, split: { 'ranking-stage': { gpus: 2 }, 'ranking-prod': { gpus: 6 } } });
spot.grant(ranking, {
  gpus: 16,
  split: { 'ranking': { gpus: 10 }, 'ranking-stage': { gpus: 2 }, 'ranking-prod': { gpus: 4 } },
  isDefault: true,
});

// For these two weeks, jobs placed with poolName 'launch' get eight more.
new GpuLoan(cluster, 'launch', {
  pool: reserved,
  tenant: ranking,
  gpus: 8,
  from: '2027-01-04T09:00:00+01:00',
  until: '2027-01-18T09:00:00+01:00',
  reason: 'Training for the next model',
});

// Only production takes outside traffic, and only the notebooks' hub reaches the API server.
ranking.allowIngressFrom(NetworkPeer.namespace('ingress-nginx'), [Port.tcp(8000)], { namespace: 'ranking-prod' });
ranking.allowEgressTo(NetworkPeer.apiServer(['10.0.0.1/32']), undefined, {
  namespace: 'ranking',
  podLabels: { component: 'hub' },
});

for (const [name, namespace, priorityClassName, poolName, count] of [
  ['hotfix', 'ranking-prod', 'urgent', 'reserved', 2],
  ['sweep', 'ranking', 'overnight', 'spot', 4],
] as const) {
  const job = new kplus.Job(new Chart(app, name, { namespace }), name, {
    metadata: { name },
    containers: [{ image: 'pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime', securityContext: { user: 1000 } }],
  });
  ApiObject.of(job).addJsonPatch(JsonPatch.add('/spec/template/spec/priorityClassName', priorityClassName));
  ranking.place(job, { poolName, count });
}

app.synth();
