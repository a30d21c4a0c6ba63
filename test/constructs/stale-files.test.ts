import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { App, AppProps, Chart, YamlOutputType } from 'cdk8s';
import { GpuCluster } from '../../src';
import { team, wholePool } from '../support/declare';

let outdir: string;
beforeEach(() => {
  outdir = mkdtempSync(join(tmpdir(), 'stale-'));
  jest.spyOn(console, 'warn').mockImplementation(() => {});
});
afterEach(() => {
  rmSync(outdir, { recursive: true });
  jest.restoreAllMocks();
});

function declared(name: string, tenants: string[], props: AppProps = {}) {
  const app = new App({ outdir, ...props });
  const cluster = new GpuCluster(app, name, { kubernetesVersion: '1.34' });
  const pool = wholePool(cluster);
  tenants.forEach((tenant) => pool.grant(team(cluster, tenant), { gpus: 1 }));
  return { app, cluster };
}

test.each(Object.values(YamlOutputType).filter((type) => typeof type === 'number'))(
  'output of type %s can be written again, with a tenant more',
  (yamlOutputType) => {
    declared('prod', ['a'], { yamlOutputType }).app.synth();
    expect(() => declared('prod', ['a', 'b'], { yamlOutputType }).app.synth()).not.toThrow();
  },
);

test('the file of a renamed cluster is named until it is deleted, and is not changed', () => {
  declared('prod', ['a', 'b']).app.synth();
  const old = join(outdir, 'prod.k8s.yaml');
  const text = readFileSync(old, 'utf8');
  for (let run = 0; run < 2; run++) {
    expect(() => declared('main', ['a']).app.synth()).toThrow(`: ${old}; delete`);
  }
  expect(readFileSync(old, 'utf8')).toBe(text);

  rmSync(old);
  declared('main', ['a']).app.synth();
  expect(readdirSync(outdir)).toEqual(['main.k8s.yaml']);
});

test('so is the file from before a dependent chart gave each name a number', () => {
  declared('prod', ['a', 'b']).app.synth();
  const { app, cluster } = declared('prod', ['a']);
  new Chart(app, 'apps').addDependency(cluster);
  expect(() => app.synth()).toThrow(`: ${join(outdir, 'prod.k8s.yaml')}; delete`);
});

test.each([YamlOutputType.FILE_PER_RESOURCE, YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE])(
  "with a file for each resource (%s), so are a removed tenant's",
  (yamlOutputType) => {
    declared('prod', ['a', 'b'], { yamlOutputType }).app.synth();
    expect(() => declared('prod', ['a'], { yamlOutputType }).app.synth()).toThrow(
      /Namespace\.b\.k8s\.yaml.*output-stale/,
    );
  },
);

test.each<[AppProps, string]>([
  [{ yamlOutputType: YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE }, join('prod', 'Cluster')],
  [{ outputFileExtension: '.yaml' }, 'prod.yaml'],
])('so is what was written with %j', (props, file) => {
  declared('prod', ['a'], props).app.synth();
  expect(() => declared('prod', ['a']).app.synth()).toThrow(join(outdir, file));
});

test("other people's files, and another app's folder inside, are no error", () => {
  writeFileSync(join(outdir, 'theirs.k8s.yaml'), 'kind: ConfigMap\nmetadata:\n  name: theirs\n');
  writeFileSync(join(outdir, 'kustomization.yaml'), 'labels:\n  gpu-tenancy/stage: guards\n');
  mkdirSync(join(outdir, 'other'));
  declared('staging', ['a'], { outdir: join(outdir, 'other') }).app.synth();
  declared('prod', ['a']).app.synth();
  expect(readdirSync(outdir).sort()).toEqual(['kustomization.yaml', 'other', 'prod.k8s.yaml', 'theirs.k8s.yaml']);
});

test('what writes no file does not look at the folder', () => {
  declared('prod', ['a']).app.synth();
  const { app, cluster } = declared('staging', ['a']);
  expect(cluster.toJson().length).toBeGreaterThan(0);
  expect(app.synthYaml()).toContain('a-quota');
});
