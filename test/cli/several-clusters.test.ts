import { cpSync, readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import { ApiObject, App, Chart, YamlOutputType } from 'cdk8s';
import { emptyFolder, gpuTenancy } from './folders';
import { GpuCluster, Nodes } from '../../src';
import { team, wholePool } from '../support/declare';

const LAYOUTS = [YamlOutputType.FILE_PER_CHART, YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE];

/** One app's output. Each cluster has a pool `gpus`, a pool of its own name, and a tenant with that many GPUs. */
function written(clusters: Record<string, number>, yamlOutputType = LAYOUTS[0], more = (_: App) => {}) {
  const app = new App({ outdir: emptyFolder(), yamlOutputType });
  for (const [name, gpus] of Object.entries(clusters)) {
    const cluster = new GpuCluster(app, name, { kubernetesVersion: '1.34' });
    wholePool(cluster, 'gpus').grant(team(cluster, `${name}-team`), { gpus });
    wholePool(cluster, name, { nodes: Nodes.provisioned(1) });
  }
  more(app);
  app.synth();
  return app.outdir;
}

async function json(...args: string[]) {
  const { code, stdout, stderr } = await gpuTenancy(...args, '--format', 'json');
  expect(stderr).toBe('');
  return { code, result: JSON.parse(stdout) };
}

const idsOf = (plans: any[]) =>
  plans.map(({ cluster, changes }) => [cluster, ...changes.map(({ id }) => id)].slice(0, 2));

describe.each(LAYOUTS)('with the output type %s', (layout) => {
  const folder = written({ eu: 2, us: 4 }, layout);

  test('report covers each cluster as it would alone', async () => {
    const alone = await Promise.all(
      [{ eu: 2 }, { us: 4 }].map(async (one) => (await json('report', written(one, layout))).result),
    );
    expect(await json('report', folder)).toEqual({ code: 0, result: alone });
    expect(await json('report', folder, '--cluster', 'us')).toEqual({ code: 0, result: alone[1] });
  });

  test('plan pairs the clusters by name, and one disruptive change decides its exit code', async () => {
    const { code, result } = await json('plan', folder, written({ eu: 2, us: 1 }, layout));
    expect([code, idsOf(result)]).toEqual([1, [['eu'], ['us', 'quota-shrinks']]]);
    expect(await gpuTenancy('plan', folder, written({ eu: 2, us: 1 }, layout), '--cluster', 'eu')).toMatchObject({
      code: 0,
      stdout: 'Plan for eu: no changes',
    });
  });

  test('nodes prints for the cluster that is named, or that has the pool', async () => {
    const pools = async (...args: string[]) =>
      (await gpuTenancy('nodes', folder, '--for', 'kubelet', ...args)).stdout.match(/(?<=# Pool )\w+/g);
    expect([await pools('--cluster', 'eu'), await pools('--pool', 'us')]).toEqual([['eu', 'gpus'], ['us']]);
  });

  test("a chart of no cluster's counts against the cluster that it opens", async () => {
    const opened = written(
      { eu: 2, us: 4 },
      layout,
      (app) =>
        new ApiObject(new Chart(app, 'extra'), 'open', {
          apiVersion: 'networking.k8s.io/v1',
          kind: 'NetworkPolicy',
          metadata: { name: 'open', namespace: 'us-team' },
          spec: { podSelector: {}, ingress: [{}] },
        }),
    );
    const { code, result } = await json('report', opened);
    expect([code, ...result.map(({ gaps }) => gaps.length)]).toEqual([1, 0, 1]);
  });
});

test('plan shows a cluster that is added or removed, and still follows a single one that is renamed', async () => {
  const [one, two] = [written({ eu: 2 }), written({ eu: 2, us: 4 })];
  expect(idsOf((await json('plan', one, two)).result)).toEqual([['eu'], ['us', 'first-install']]);
  expect(await json('plan', two, one)).toMatchObject({
    code: 1,
    result: [{ harmless: true }, { changes: [{ id: 'cluster-removed' }] }],
  });
  expect((await json('plan', one, written({ us: 2 }))).result.changes.map(({ id }) => id)).toContain('tenant-removed');
});

test('what cannot be told apart, or needs one cluster, exits with 2 and prints nothing', async () => {
  const folder = written({ eu: 2, us: 4 });
  const [stray, twice] = [written({ eu: 2, us: 4 }), written({ eu: 2 })];
  const documents = readFileSync(join(stray, 'eu.k8s.yaml'), 'utf8').split(/^---\n/m);
  writeFileSync(join(stray, 'moved.yaml'), documents[0]);
  cpSync(join(twice, 'eu.k8s.yaml'), join(twice, 'copy.yaml'));
  const cases: Array<[string[], RegExp]> = [
    [['nodes', folder, '--for', 'kubectl'], /add --cluster with one of eu, us/],
    [['nodes', folder, '--for', 'kubectl', '--pool', 'gpus'], /add --cluster with one of eu, us/],
    [['report', folder, '--format', 'html'], /a page shows one cluster/],
    [['report', folder, '--cluster', 'asia'], /no cluster 'asia'; use one of eu, us/],
    [['plan', folder, folder, '--cluster', 'asia'], /no cluster 'asia' on either side/],
    [['report', stray], /moved.yaml: nothing tells which of the clusters/],
    [['report', twice], /several clusters are named 'eu'/],
  ];
  for (const [args, message] of cases) {
    expect(await gpuTenancy(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  }
});
