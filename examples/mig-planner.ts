// The planner turns what two teams need into the layouts of a node, and a workload asks for memory instead of a
// profile.
import { App, Chart, Size } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, MigPartitionedPool, MigPlanner, Nodes } from 'cdk8s-gpu-tenancy';
import * as kplus from 'cdk8s-plus-28';

export const app = new App();
const cluster = new GpuCluster(app, 'cluster', { kubernetesVersion: '1.34' });

const plan = MigPlanner.planPool(GpuModel.A100_80GB, { '3g.40gb': 2, '2g.20gb': 4, '1g.10gb': 7 }, 4);

// The demand takes three GPUs of one node, so the fourth stays whole.
const inference = new MigPartitionedPool(cluster, 'inference', { ...plan, nodes: Nodes.named(['a100-1']) });

const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'] });
inference.grant(search, { slices: { '2g.20gb': 4, '1g.10gb': 3 } });

const speech = new GpuTenant(cluster, 'speech', { adminGroups: ['speech'] });
inference.grant(speech, { slices: { '3g.40gb': 2, '1g.10gb': 4 }, gpus: 1 });

const workloads = new Chart(app, 'search', { namespace: search.namespace });
const ranker = new kplus.Deployment(workloads, 'ranker', {
  metadata: { name: 'ranker' },
  replicas: 2,
  containers: [{ image: 'vllm/vllm-openai:v0.11.0', securityContext: { user: 1000 } }],
});
search.place(ranker, { memory: Size.gibibytes(16) });

app.synth();
