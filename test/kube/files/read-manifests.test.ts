import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readManifests } from '../../../src/kube/files';
import { InputError } from '../../../src/util/input-error';

const manifest = (name: string) => JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
const namesIn = (...paths: string[]) => readManifests(paths).map(({ metadata }) => metadata.name);

let root: string;
beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'read-manifests-'));
});
afterEach(() => {
  jest.restoreAllMocks();
  fs.rmSync(root, { recursive: true });
});

function write(name: string, text: string): string {
  const path = join(root, name);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
  return path;
}

test('a folder is read recursively, in the order of its names', () => {
  for (const name of ['c.json', 'b/z.YML', 'b/a.yaml', 'a.k8s.yaml']) write(name, manifest(name));
  expect(namesIn(root)).toEqual(['a.k8s.yaml', 'b/a.yaml', 'b/z.YML', 'c.json']);
});

test('hidden files, node_modules and other extensions are read only when named', () => {
  const paths = ['.git/a.yaml', '._a.yaml', 'node_modules/a.yaml', 'dump.txt'].map((name) =>
    write(name, manifest('a')),
  );
  expect(namesIn(root)).toEqual([]);
  expect(namesIn(...paths)).toHaveLength(4);
});

test.each([
  ['values.yaml', 'kind: DaemonSet\ndriver:\n  enabled: false\n'],
  ['Chart.yaml', 'apiVersion: v2\nname: chart\n'],
  ['kustomization.yaml', 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: { name: a }\n'],
  ['patch.yaml', '- op: remove\n  path: /spec\n'],
  ['construct-metadata.json', '{"version": "1.0.0", "resources": {}}'],
])('%s is skipped in a folder and refused when named', (name, text) => {
  const path = write(name, text);
  write('app.yaml', manifest('a'));
  expect(namesIn(root)).toEqual(['a']);
  expect(() => namesIn(root, path)).toThrow(`${path}:1: not a Kubernetes object`);
});

test('an empty file is skipped in a folder and refused when named', () => {
  const path = write('empty.yaml', '');
  expect(namesIn(root)).toEqual([]);
  expect(() => namesIn(path)).toThrow(`${path}: is empty`);
});

describe('a folder with a kustomization', () => {
  beforeEach(() => ['app/a', 'app/unlisted', 'base/b'].forEach((name) => write(`${name}.yaml`, manifest(name))));

  test('gives the files and folders that it lists, and no others', () => {
    write('app/empty.yaml', '');
    write(
      'app/kustomization.yaml',
      'kind: Kustomization\nresources: [a.yaml, empty.yaml, ../base]\npatches: []\nimages:\n',
    );
    write('base/Kustomization', 'resources: [b.yaml]');
    expect(namesIn(join(root, 'app'))).toEqual(['app/a', 'base/b']);
  });

  test.each([
    ['patches: [{ path: drop.yaml }]', 'it has patches, so the files in its folder are not what the cluster gets'],
    ['namespace: other\nnamePrefix: x-', 'it has namespace, namePrefix, so'],
    ['components: [../base]', 'it has components, so'],
    ['fieldOfALaterVersion: true', 'it has fieldOfALaterVersion, so'],
    ['bases: [https://example.invalid/base]', 'it lists "https://example.invalid/base", which is remote or missing'],
  ])('and %j is refused with the command that builds it, also from above', (fields, problem) => {
    const file = write('app/kustomization.yml', `resources: [a.yaml]\n${fields}`);
    expect(() => namesIn(root)).toThrow(`${file}: ${problem}`);
    expect(() => namesIn(dirname(file))).toThrow(`; run kubectl kustomize ${dirname(file)} > built.yaml`);
  });

  test('is refused when a base that it lists has a patch, and the command survives a shell', () => {
    write('app/kustomization.yaml', 'resources: ["../Ann\'s base"]');
    write("Ann's base/kustomization.yaml", 'patches: [{ path: drop.yaml }]');
    expect(() => namesIn(join(root, 'app'))).toThrow(`kubectl kustomize '${root}/Ann'\\''s base' >`);
  });

  test('is refused when it lists a file without manifests', () => {
    write('app/kustomization.yaml', 'resources: [a.yaml, values.yaml]');
    write('app/values.yaml', 'driver: {}');
    expect(() => namesIn(root)).toThrow('values.yaml:1: not a Kubernetes object');
  });
});

test('a broken Kustomization without an extension is reported, so its unlisted neighbours are not read instead', () => {
  write('unlisted.yaml', manifest('a'));
  const path = write('Kustomization', 'resources: [');
  expect(() => namesIn(root)).toThrow(`${path}:1: not valid YAML`);
});

test('the marks between joined files are dropped, and one inside a value is kept', () => {
  const path = write('joined.json', ['a', 'b\uFEFFc', 'd'].map((name) => `\uFEFF${manifest(name)}`).join(''));
  expect(namesIn(path)).toEqual(['a', 'b\uFEFFc', 'd']);
});

test("Flux's Kustomization is an object", () => {
  write(
    'kustomization.yaml',
    'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: { name: guards }\nspec: { prune: true }',
  );
  expect(namesIn(root)).toEqual(['guards']);
});

test.each([
  ['broken syntax', 'a: 1\n b: 2\n', ':2: not valid YAML'],
  [
    'a misspelt field',
    'apiversion: v1\nkind: Pod\nmetadata: { name: a }\n',
    ':1: not a Kubernetes object: it has no apiVersion',
  ],
  ['a stray document among its objects', `a: 1\n---\n${manifest('a')}`, ':1: not a Kubernetes object'],
])('a file with %s is not skipped in a folder', (_, text, message) => {
  const path = write('sub/app.yaml', text);
  expect(() => namesIn(root)).toThrow(path + message);
});

test('links are followed, and a loop or a second route to a file reads nothing twice', () => {
  const path = write('tree/a.yaml', manifest('a'));
  write('outside/b.yaml', manifest('b'));
  for (const [link, target] of Object.entries({
    'up': '.',
    'self': 'self',
    'gone': 'nowhere',
    'out': '../outside',
    'same.yaml': 'a.yaml',
  })) {
    fs.symlinkSync(target, join(root, 'tree', link));
  }
  expect(namesIn(join(root, 'tree'), path)).toEqual(['a', 'b']);
});

test('a manifest that links to nowhere is reported', () => {
  fs.symlinkSync('nowhere', join(root, 'a.yaml'));
  expect(() => namesIn(root)).toThrow('a.yaml: cannot be read: no such file or directory');
});

test('a missing path is an input error', () => {
  expect(() => namesIn(join(root, 'missing'))).toThrow(InputError);
});

test('a file beyond the size limit is refused', () => {
  const path = write('huge.json', '');
  fs.truncateSync(path, 2000 * 2 ** 20 + 1);
  expect(() => namesIn(path)).toThrow('huge.json: larger than the limit of 2000 MiB');
});

test('a dash reads standard input to its end, waiting while the pipe is empty', () => {
  const arrivals = [manifest('a').slice(0, 9), undefined, manifest('a').slice(9), manifest('b'), ''];
  jest.spyOn(fs, 'readSync').mockImplementation((descriptor, into) => {
    expect(descriptor).toBe(0);
    const text = arrivals.shift();
    if (text === undefined) throw Object.assign(new Error('try again'), { code: 'EAGAIN' });
    return (into as Buffer).write(text);
  });
  expect(namesIn('-')).toEqual(['a', 'b']);
});
