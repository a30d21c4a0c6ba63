import { asWritten, parseManifests, rewriteManifests } from '../../../src/kube/files';
import { randomStream } from '../../cluster/fixtures/random-yaml';

const HEAD = '---\napiVersion: example.com/v1\nkind: Run\nmetadata: { name: a }\n';
const read = (text: string) => parseManifests(Buffer.from(text), 'in.yaml');

function rewritten(text: string, edit?: (object: any) => unknown) {
  const objects = read(text);
  const copies = objects.map(asWritten);
  copies.forEach((copy) => edit?.(copy));
  return { copies, ...rewriteManifests(objects, new Map(edit && objects.map((object, i) => [object, copies[i]]))) };
}

test.each<[string, string, (object: any) => unknown, string]>([
  [
    'a key is added below a comment that stays on its line',
    'a:\n    image: app:1   # {"$imagepolicy": "flux:app"}\n\n# next\nb: 0X10\n',
    ({ a }) => (a.pool = { name: '1_0' }),
    'a:\n    image: app:1   # {"$imagepolicy": "flux:app"}\n    pool:\n      name: \'1_0\'\n\n# next\nb: 0X10\n',
  ],
  ['a list keeps its indentation', 'a:\n- x: 1\nb: 1\n', ({ a }) => a.push({ x: 2 }), 'a:\n- x: 1\n- x: 2\nb: 1\n'],
  ['an empty value is filled', 'a: [] # none\n', ({ a }) => a.push('x'), 'a: # none\n  - x\n'],
  ['brackets stay', 'a: {x: -.5, z: }\n', ({ a }) => (a.w = ['p,q']), "a: {x: -.5, z: , w: ['p,q'] }\n"],
  ['a key goes, and its comment stays', 'a:\n  x: 1 # why\n  z: 2\n', ({ a }) => delete a.x, 'a:\n  # why\n  z: 2\n'],
  ['text keeps its last blank line', 'a:\n  x: |+\n    t\n\n', ({ a }) => (a.z = 1), 'a:\n  x: |+\n    t\n\n  z: 1\n'],
  [
    'an alias does not follow its anchor',
    'a: &s\n  x: 9223372036854775807\nb: *s\n',
    ({ a }) => (a.z = 1),
    'a: &s\n  x: 9223372036854775807\n  z: 1\nb:\n  x: 9223372036854775807\n',
  ],
  [
    'an alias stays where both change alike',
    'a: &s {x: 1}\nb: *s\n',
    ({ a, b }) => (a.x = b.x = 2),
    'a: &s {x: 2}\nb: *s\n',
  ],
  [
    'a key that a merge overrides moves below it',
    'a:\n  x: 1\n  <<: {x: 2}\n',
    ({ a }) => (a.x = 3),
    'a:\n  <<: {x: 2}\n  x: 3\n',
  ],
])('%s', (_, before, edit, after) => {
  for (const lineBreak of ['\n', '\r\n']) {
    const saved = (text: string) => (HEAD + text).replaceAll('\n', lineBreak);
    expect(rewritten(saved(before), edit)).toMatchObject({ yaml: saved(after), reformatted: [] });
  }
});

test('a stream that needs no edit keeps every character', () => {
  const text = `---\n# Licence\n---\n# Source: a.yaml\n\n${HEAD.slice(4)}a: !!binary aGk=\n${randomStream(1, 20)}---\n# Source: empty.yaml\n`;
  expect(rewritten(text).yaml).toBe(text);
});

test('any style of YAML takes an edit in place', () => {
  const text = randomStream(2, 40);
  const { yaml, copies, reformatted } = rewritten(text, ({ metadata, spec }) => {
    metadata.labels = { ...metadata.labels, added: 'no' };
    const pod = spec?.template.spec ?? {};
    delete pod.containers?.[0].resources.limits['nvidia.com/gpu'];
    pod.nodeSelector = { ...pod.nodeSelector, pool: 'a' };
  });
  expect([read(yaml).map(asWritten), reformatted]).toEqual([copies, []]);
  expect(yaml.match(/# comment \d+/g)).toEqual(text.match(/# comment \d+/g));
});

test('64-bit integers in JSON keep their digits', () => {
  const item =
    '{"apiVersion": "a.b/v1", "kind": "Run", "metadata": {"name": "a"}, "x": [9223372036854775807, 9223372036854775806]}';
  for (const text of [item, `[${item}]`, `{"apiVersion": "v1", "kind": "List", "items": [${item}]}`]) {
    expect(rewritten(text).yaml).toContain('x:\n  - 9223372036854775807\n  - 9223372036854775806\n');
  }
});

test('YAML that cannot be edited in place is written anew, and named', () => {
  const { yaml, copies, reformatted } = rewritten(`${HEAD}a: &key x\nb: { *key : 1 }\n`, (object) => (object.a = 'z'));
  expect([read(yaml).map(asWritten), reformatted.length]).toEqual([copies, 1]);
});
