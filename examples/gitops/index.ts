// The platform team's repository. README.md shows how Flux or Argo CD applies what this writes.
import { join } from 'path';
import { App } from 'cdk8s';
import { GpuCluster, GpuModel, GpuTenant, MigPartitionedPool, Nodes, WholeGpuPool } from 'cdk8s-gpu-tenancy';

export const app = new App();
const cluster = new GpuCluster(app, 'prod', {
  kubernetesVersion: '1.34',
  operator: {
    // The chart's version, in operator/release.yaml and argocd/operator.yaml, moves with this.
    pin: { version: 'v26.7.0' },
    values: { daemonsets: { tolerations: [{ key: 'example.com/maintenance', operator: 'Exists' }] } },
  },
});

const training = new WholeGpuPool(cluster, 'training', {
  gpu: GpuModel.H100_80GB,
  gpusPerNode: 8,
  nodes: Nodes.named(['h100-1', 'h100-2']),
});

const inference = new MigPartitionedPool(cluster, 'inference', {
  gpu: GpuModel.A100_80GB,
  gpusPerNode: 4,
  nodes: Nodes.provisioned(2),
  slices: { '3g.40gb': 2 },
  // The layout that this pool is moving from. Remove it once no node names its key.
  retainedConfigs: [{ slices: { '1g.10gb': 7 } }],
});

const research = new GpuTenant(cluster, 'research', { adminGroups: ['research'] });
training.grant(research, { gpus: 12 });

const search = new GpuTenant(cluster, 'search', { adminGroups: ['search'] });
training.grant(search, { gpus: 4 });
inference.grant(search, { slices: { '3g.40gb': 16 } });

// A test that imports this file leaves the repository as it is.
if (require.main === module) {
  cluster.writeOperatorValues(join(__dirname, 'operator/values.yaml'));
}
app.synth();
