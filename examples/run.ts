// Runs one example, as `npm run example [-- NAME]`, and says what it wrote, how to install it and what its report
// finds.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'fs';
import { join } from 'path';
import { App } from 'cdk8s';
import { GpuCluster } from 'cdk8s-gpu-tenancy';
import { reportOn } from '../lib/commands/report';
import { readSynthesized } from '../lib/releases/synthesized';

const name = process.argv[2] ?? 'readme';
const known = readdirSync(__dirname)
  .map((entry) => entry.replace(/\.ts$/, ''))
  .filter(
    (entry) =>
      entry !== 'run' && (existsSync(join(__dirname, `${entry}.ts`)) || existsSync(join(__dirname, entry, 'index.ts'))),
  );
if (!known.includes(name)) {
  console.error(`there is no example '${name}'; use one of ${known.join(', ')}`);
  process.exit(2);
}

const folder = join('dist', name);
const manifests = join(folder, 'manifests');
rmSync(folder, { recursive: true, force: true });
process.env.CDK8S_OUTDIR = manifests;
// eslint-disable-next-line @typescript-eslint/no-require-imports
const { app } = require(`./${name}`) as { app: App };

/** Writes the GPU Operator's Helm values, if it has any, and returns the commands that install it. */
function writeValues(cluster: GpuCluster): string[] {
  if (Object.keys(cluster.operatorValues).length === 0) {
    return [];
  }
  const values = join(folder, `${cluster.node.id}-operator-values.yaml`);
  cluster.writeOperatorValues(values);
  console.log(`Wrote ${values} (Helm values for the GPU Operator)`);
  return [
    'helm repo add nvidia https://helm.ngc.nvidia.com/nvidia',
    `helm upgrade --install gpu-operator nvidia/gpu-operator -n ${cluster.operatorNamespace} --create-namespace ` +
      `-f ${values}`,
  ];
}

/** OpenShift's operators come from its catalogue, and take patches in place of values. */
function writePatches(cluster: GpuCluster): string[] {
  const patches = { 'discovery': cluster.discoveryPatch, 'cluster-policy': cluster.clusterPolicyPatch };
  for (const [target, patch] of Object.entries(patches)) {
    const file = join(folder, `${cluster.node.id}-${target}-patch.json`);
    writeFileSync(file, JSON.stringify(patch, undefined, 2));
    console.log(`Wrote ${file}`);
  }
  return ['# docs/openshift.md installs the two operators, and applies the patches'];
}

const reports: string[] = [];
for (const cluster of app.charts.filter((chart): chart is GpuCluster => GpuCluster.isGpuCluster(chart))) {
  const file = join(
    manifests,
    readdirSync(manifests).find((entry) => entry.replace(/^\d+-/, '').startsWith(`${cluster.node.id}.`)) ?? '',
  );
  const synthesized = readSynthesized(file);
  const { settings, pools } = synthesized.model;
  console.log(`\nWrote ${file} (${cluster.toJson().length} objects)`);
  const operatorSteps = settings.openShift ? writePatches(cluster) : writeValues(cluster);
  console.log('\nTo install it (docs/gitops.md has the details):');
  operatorSteps.forEach((step) => console.log(`  ${step}`));
  console.log(`  kubectl apply --server-side -f ${file} -l gpu-tenancy/stage=guards`);
  console.log('  sleep 5   # new admission policies take a moment to act');
  console.log(`  kubectl apply --server-side -f ${file}`);

  for (const pool of pools.filter(({ nodes }) => nodes.kind === 'provisioned')) {
    const target = settings.gke ? 'gke' : 'kubectl';
    console.log(
      `  node lib/cli/main.js nodes ${file} --for ${target} --pool ${pool.name}   # prints how to mark this ` +
        `pool's nodes`,
    );
  }

  const page = join(folder, `${cluster.node.id}-report.html`);
  const { render, summary } = reportOn(synthesized);
  writeFileSync(page, render('html'));
  reports.push(`\n${summary()}\nThe full report, with a GPU map and a simulator: ${page}`);
}
console.log(reports.join('\n'));
