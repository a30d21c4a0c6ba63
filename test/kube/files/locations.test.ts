import { locationOf, parseManifests } from '../../../src/kube/files';

const read = (text: string) => parseManifests(Buffer.from(text), 'in.yaml');
/** The text of the line that a location names. */
const lineOf = (text: string, object: object, ...path: Array<string | number>) =>
  text.split('\n')[locationOf(object, path)!.line - 1].trim();

const STREAM = `# A comment
---
apiVersion: v1
kind: Pod
metadata: { name: a }
spec:
  containers:

  - name: first # é
    args:
      -
      - one
    env: [
      { name: A, value },
      { name: B } ]
  # Another
  -
    name: second
    image: name
---

kind: ConfigMap
apiVersion: v1
metadata:
  name: b
data:
  quoted: "a:\\n  b: 1"
  config: |-
    version: v1

    sharing:
      mps: {}
`;

test.each([
  ['LF', STREAM],
  ['CRLF', STREAM.replaceAll('\n', '\r\n')],
])('objects and their fields have lines, with %s', (_, text) => {
  const [pod, map] = read(text);
  expect(locationOf(pod)).toEqual({ file: 'in.yaml', line: 3 });
  expect(lineOf(text, map)).toBe('kind: ConfigMap');
  expect(lineOf(text, pod, 'spec', 'containers', 0)).toBe('- name: first # é');
  expect(lineOf(text, pod, 'spec', 'containers', 0, 'args', 1)).toBe('- one');
  expect(lineOf(text, pod, 'spec', 'containers', 0, 'env', 1, 'name')).toBe('{ name: B } ]');
  expect(lineOf(text, pod, 'spec', 'containers', 1, 'image')).toBe('image: name');
  expect(lineOf(text, map, 'data', 'config', 'sharing', 'mps')).toBe('mps: {}');
  expect(lineOf(text, map, 'data', 'quoted', 'a', 'b')).toMatch(/^quoted/);
});

test('an absent field gives the nearest one above it, and a copy has no location', () => {
  const [pod] = read(STREAM);
  expect(lineOf(STREAM, pod, 'spec', 'containers', 7, 'name')).toBe('containers:');
  expect(lineOf(STREAM, pod, 'status')).toBe('apiVersion: v1');
  expect(locationOf({ ...pod })).toBeUndefined();
});

const item = (name: string) => `- kind: Node\n  apiVersion: v1\n  metadata:\n    name: ${name}\n`;
const node = (name: string) => ({ kind: 'Node', apiVersion: 'v1', metadata: { name } });

test.each([
  ['a YAML list', `apiVersion: v1\nkind: List\nitems:\n${item('a')}${item('b')}`],
  ['a JSON list', JSON.stringify({ apiVersion: 'v1', items: [node('a'), node('b')], kind: 'List' }, null, '\t')],
  ['a JSON array', JSON.stringify([node('a'), node('b')], null, 2)],
  ['a list in a list', JSON.stringify([{ apiVersion: 'v1', kind: 'List', items: [node('a'), node('b')] }], null, 2)],
  ['a JSON stream', [node('a'), node('b')].map((object) => JSON.stringify(object, null, 2)).join('\n')],
])('the items of %s have their own lines', (_, text) => {
  const [a, b] = read(text);
  expect(lineOf(text, a, 'metadata', 'name')).toMatch(/name"?: "?a/);
  expect(lineOf(text, b, 'metadata', 'name')).toMatch(/name"?: "?b/);
  expect(lineOf(text, b)).toMatch(/^(- kind: Node|\{)$/);
  expect(locationOf(b)!.line).toBeGreaterThan(locationOf(a, ['metadata', 'name'])!.line);
});
