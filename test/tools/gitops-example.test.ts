import { execFileSync } from 'child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { dump, load, loadAll } from 'js-yaml';
import { loadExample } from '../support/examples';

const EXAMPLE = join(__dirname, '../../examples/gitops');
const folder = mkdtempSync(join(tmpdir(), 'gpu-tenancy-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const read = (file: string): any => load(readFileSync(join(EXAMPLE, file), 'utf8'));
const build = (path: string) => loadAll(execFileSync('kustomize', ['build', path], { encoding: 'utf8' })) as any[];
const byName = (objects: any[]) =>
  Object.fromEntries(
    objects.map((object) => [`${object.kind} ${object.metadata.namespace} ${object.metadata.name}`, object]),
  );

test('the two Flux Kustomizations divide the output by stage, and change no object', () => {
  const own = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'own', namespace: 'search' } };
  const text = `${Object.values(loadExample('gitops').files)[0]}---\n${dump(own)}`;
  const objects = loadAll(text) as any[];
  writeFileSync(join(folder, 'prod.yaml'), text);
  // Flux writes such a file for a path that has none.
  const [guards, access] = ['guards', 'access'].map((stage) => {
    writeFileSync(
      join(folder, 'kustomization.yaml'),
      dump({ resources: ['prod.yaml'], patches: read(`flux/${stage}.yaml`).spec.patches }),
    );
    return byName(build(folder));
  });
  const inStage = (stage: string) => objects.filter(({ metadata }) => metadata.labels?.['gpu-tenancy/stage'] === stage);
  expect(guards).toEqual(byName(inStage('guards')));
  expect(access).toEqual(byName([...inStage('access'), own]));
  expect(Object.keys({ ...guards, ...access })).toHaveLength(objects.length);
  expect(read('flux/access.yaml').spec.dependsOn).toEqual([{ name: read('flux/guards.yaml').metadata.name }]);
});

test.each(['guards', 'access'])('Flux prunes the stage %s, and waits for none of its objects to be Ready', (stage) => {
  const { prune, wait, healthChecks } = read(`flux/${stage}.yaml`).spec;
  expect([prune, wait, healthChecks]).toEqual([true, undefined, undefined]);
});

test('the release gets the values, and both tools install the chart that the values pin', () => {
  const [cluster] = loadExample('gitops').clusters;
  const operator = join(folder, 'operator');
  cpSync(join(EXAMPLE, 'operator'), operator, { recursive: true });
  cluster.writeOperatorValues(join(operator, 'values.yaml'));
  const objects = byName(build(operator));
  const release = objects['HelmRelease gpu-operator gpu-operator'].spec;
  expect(load(objects[`ConfigMap gpu-operator ${release.valuesFrom[0].name}`].data['values.yaml'])).toEqual(
    cluster.operatorValues,
  );
  const { version } = cluster.operatorValues.operator;
  expect([release.chart.spec.version, read('argocd/operator.yaml').spec.sources[0].targetRevision]).toEqual([
    version,
    version,
  ]);
});
