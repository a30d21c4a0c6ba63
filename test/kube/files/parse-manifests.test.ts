import fc from 'fast-check';
import { dump } from 'js-yaml';
import { HEAD, json, list, MEBIBYTE, parse, pod, PODS, refusal, specOf } from './parsing';

const FORMS: Record<string, string> = {
  'YAML documents': PODS.map((object) => dump(object)).join('---\n'),
  'YAML with empty documents': `---\n# Source: x\n---\n${dump(PODS[0])}...\n--- # next\n\n---\n${dump(PODS[1])}---`,
  'YAML with directives': PODS.map((object) => `%YAML 1.1\n---\n${dump(object)}...\n`).join(''),
  'YAML files joined with their marks': PODS.map((object) => `---\n\uFEFF${dump(object)}`).join('\uFEFF'),
  'a YAML List': dump(list(PODS)),
  'flow YAML': dump(list(PODS), { flowLevel: 0 }),
  'a JSON List': json(list(PODS)),
  'a List in a List': json(list([list([]), list(PODS), list(null)])),
  'a typed list': json({ kind: 'PodList', apiVersion: 'v1', items: PODS.map(({ metadata }) => ({ metadata })) }),
  'a JSON array': json(PODS),
  'concatenated JSON': PODS.map(json).join(''),
  'JSON files joined with their marks': PODS.map(json).join('\n\uFEFF'),
  'JSON lines': PODS.map((object) => `${JSON.stringify(object)}\n`).join(''),
  'JSON between YAML separators': PODS.map(json).join('\n---\n'),
};

const SAVED: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with BOM and CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'UTF-16 from PowerShell': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16LE without BOM': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'UTF-16BE without BOM': (text) => Buffer.from(text, 'utf16le').swap16(),
};

describe.each(Object.keys(SAVED))('saved as %s', (saved) => {
  test.each(Object.keys(FORMS))('%s reads as the same objects', (form) => {
    expect(parse(SAVED[saved](FORMS[form]))).toEqual(PODS);
  });

  test('a broken file gets its line', () => {
    expect(refusal(SAVED[saved](`${HEAD}---\n${HEAD} bad: 1\n`))).toMatch(/^in:10: not valid YAML: bad indentation/);
  });
});

test.each(['# nothing\n', '---\n---\n', '[]', json(list([]))])('%j holds no objects', (text) => {
  expect(parse(text)).toEqual([]);
});

test('any JSON value in a list reads as JSON.parse reads it, from JSON and from YAML', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ maxDepth: 3 }), { minLength: 1 }), (values) => {
      const objects = JSON.parse(json(values.map((items) => ({ ...pod('a'), items }))));
      expect(parse(json(list(objects)))).toEqual(objects);
      expect(parse(objects.map(json).join(''))).toEqual(objects);
      expect(parse(dump(list(objects)))).toEqual(objects);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a damaged file is read or refused with a line, and never crashes the reader', () => {
  const damage = fc.constantFrom('', ...'{}[],:"\'\\-#&*!%\n\t');
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.values(FORMS)),
      fc.nat(),
      fc.nat(3),
      damage,
      (text, where, removed, added) => {
        const at = where % text.length;
        expect(refusal(text.slice(0, at) + added + text.slice(at + removed))).toMatch(/^(accepted$|in:\d+: )/);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test('plain scalars mean what they mean to kubectl', () => {
  expect(
    specOf('[yes, Off, "yes", 0644, 0x1F, -1_000, 1e3, 0, 1Gi, ~, 2024-01-02, 2024-01-02T03:04:05Z, 12:30]'),
  ).toEqual([true, false, 'yes', 420, 31, -1000, 1000, 0, '1Gi', null, '2024-01-02', '2024-01-02T03:04:05Z', '12:30']);
});

test('anchors and merge keys are resolved', () => {
  expect(specOf('[&base { a: 1, b: 2 }, { <<: *base, b: 3 }]')).toEqual([
    { a: 1, b: 2 },
    { a: 1, b: 3 },
  ]);
});

test('a separator inside a block of text does not end the document', () => {
  expect(specOf('|\n  a\n  ---\n  b\n')).toBe('a\n---\nb\n');
});

test('empty metadata fields read as absent, and a label without a value as empty text', () => {
  expect(parse(`${HEAD}  namespace:\n  annotations:\n  labels:\n    gpu:\n`)[0].metadata).toStrictEqual({
    name: 'a',
    labels: { gpu: '' },
  });
});

test('an object with a generated name goes by its prefix', () => {
  expect(parse(HEAD.replace('name: a', 'generateName: train-'))[0].metadata.name).toBe('train-');
});

test('a named object whose kind ends in List is not unwrapped', () => {
  const allowList = { apiVersion: 'example.com/v1', kind: 'AllowList', metadata: { name: 'a' }, items: ['x'] };
  expect(parse(json(allowList))).toEqual([allowList]);
});

test.each<[string, string | Buffer, string]>([
  ['objects with no separator', HEAD + HEAD, 'in:5: not valid YAML: a key appears twice'],
  ['an unclosed YAML quote', `${HEAD}spec: "a\n`, 'in:5: not valid YAML: unexpected end'],
  [
    'a missing kind',
    `${HEAD}---\n# note\napiVersion: v1\nmetadata: {}\n`,
    'in:7: not a Kubernetes object: it has no kind',
  ],
  ['nothing, as a failed export leaves', '', 'in: is empty; check the command that wrote it'],
  ['only the mark that PowerShell writes', Buffer.from('\uFEFF\r\n', 'utf16le'), 'in: is empty'],
  ['a Markdown fence', `\`\`\`yaml\n${HEAD}\`\`\`\n`, 'remove the Markdown fence'],
  ['a comment above JSON', `// pods\n${json(pod('a'))}`, 'remove the // or /* comment'],
  ['a no-break space', HEAD.replace('kind: ', 'kind:\u00A0'), 'replace the no-break spaces'],
  [
    'a Helm condition',
    `{{- if .Values.on }}\n${HEAD}{{- end }}`,
    'in:1: is a template, not a manifest; render it first, as with helm template',
  ],
  ['a Helm value for its name', HEAD.replace('name: a', 'name: {{ .Release.Name }}'), 'in:4: is a template'],
  [
    'a Helm value at the start of its name',
    HEAD.replace('name: a', 'name: {{ include "name" . }}-a'),
    'in:4: is a template',
  ],
  [
    'a Helm value at the end of its name',
    HEAD.replace('name: a', 'name: a-{{ .Release.Name }}'),
    'in:1: is a template',
  ],
  ['a Helm value in quotes', `${HEAD}  namespace: "{{ .Release.Namespace }}"`, 'in:1: is a template'],
  [
    'a Helm value in its spec, which is valid YAML',
    `${HEAD}---\n${HEAD}spec:\n  gpus: {{ .Values.gpus }}`,
    'in:11: is a template',
  ],
  ['only a Helm include', '{{ include "pod" . }}', 'in:1: is a template'],
  [
    "an alert's braces and a slip",
    `${HEAD}summary: GPU {{ $labels.gpu }}\nkind: Pod`,
    'in:6: not valid YAML: a key appears twice',
  ],
  ['a kind in lower case', HEAD.replace('Pod', 'pod'), 'in:1: "pod" cannot be a kind'],
  ['a kind in upper case', HEAD.replace('Pod', 'POD'), 'in:1: "POD" cannot be a kind'],
  [
    'a custom kind with a full stop',
    HEAD.replace('v1', 'example.com/v1').replace('Pod', 'Run.'),
    '"Run." cannot be a kind',
  ],
  ['a missing name', 'apiVersion: v1\nkind: Pod\n', 'in:1: the Pod has no metadata.name'],
  [
    'a label that is not text',
    `${HEAD}  labels: { gpu: yes }`,
    'in:1: "gpu" in metadata.labels of Pod "a" must be text, got true; put it in quotes',
  ],
  ['labels in a list', `${HEAD}  labels: [gpu]`, 'metadata.labels of Pod "a" must be a map'],
  ['a stray item', json(list([pod('a'), 'b'])), 'in:1: item 2: not a Kubernetes object'],
  ['a List without items', 'apiVersion: v1\nkind: List\n', 'the List has no list of items'],
  ['a YAML dump cut before its kind', dump(list(PODS)).split('kind: List')[0], 'it has no kind'],
  ["kubectl's table", 'NAME READY\na    1/1\n', 'in:1: not a Kubernetes object'],
  ['a misspelt JSON word', '{"items": [\n{"a": "é"},\n{"b":\n tru\n}]}', 'in:4: not valid JSON: unexpected'],
  ['a comma after the last item', '{"items": [\n{},\n]}', 'in:3: not valid JSON: a value is missing'],
  ['a missing comma between items', '{"items": [\n{}\n{}]}', 'in:3: not valid JSON: unexpected "{"'],
  ['a slip before the items', '{"a": 1\n"items": [\n{}]}', 'in:2: not valid JSON'],
  ['a slip after the items', '{"items": [\n{},\n{}],\n"kind" "List"}', 'in:4: not valid JSON'],
  ['a comment in JSON', '{\n// note\n"kind": "Pod"}', 'in:2: not valid JSON: unexpected "/"'],
  ['the wrong bracket', '{"items": [\n{}\n}', "in:3: not valid JSON: expected ']'"],
  ['JSON cut short', '{"items": [\n{},\n{"a": 1', 'in:3: not valid JSON: a bracket on this line is never closed'],
  ['an unclosed JSON string', '{\n"a": "b,\n"c": 1}', 'in:2: not valid JSON: a string is never closed'],
  ['text after JSON', `${JSON.stringify(pod('a'))}\nWarning: x`, 'in:2: not valid JSON: text follows'],
  ['Latin-1', Buffer.from(`${HEAD}# Zoë\n`, 'latin1'), 'in:5: is neither UTF-8 nor UTF-16; save the file as UTF-8'],
  [
    'UTF-16 appended to UTF-8',
    Buffer.concat([Buffer.from(HEAD), Buffer.from(HEAD, 'utf16le')]),
    'in:5: has a zero byte',
  ],
  ['UTF-16 cut short', Buffer.from(HEAD, 'utf16le').subarray(0, -1), 'in: starts as UTF-16 but is cut short'],
])('a file with %s is refused', (_, input, message) => {
  expect(refusal(input)).toContain(message);
});

describe('limits', () => {
  const nested = (levels: number) => '['.repeat(levels) + ']'.repeat(levels);

  test.each<[string, (spec: string) => string]>([
    ['YAML', (spec) => `${HEAD}spec: ${spec}`],
    ['JSON', (spec) => json({ ...pod('a'), spec: '@' }).replace('"@"', spec)],
  ])('%s may nest 100 levels and no more', (_, withSpec) => {
    expect(refusal(withSpec(nested(99)))).toBe('accepted');
    expect(refusal(withSpec(nested(100)))).toContain('deeper than the limit of 100 levels');
    expect(refusal(withSpec(nested(100_000)))).toContain('deeper than the limit of 100 levels');
  });

  test('an alias inside its own anchor is refused', () => {
    expect(refusal(`${HEAD}spec: &loop [*loop]`)).toContain('an alias inside its own anchor');
  });

  test('aliases that multiply are refused, also when spread over documents', () => {
    const multiplied = (levels: number) =>
      `${HEAD}a0: &a0 ${'x'.repeat(500)}\n` +
      Array.from({ length: levels }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(10).fill(`*a${i}`)}]\n`).join('');
    expect(refusal(multiplied(4))).toBe('accepted');
    expect(refusal(multiplied(30))).toContain('in:1: aliases add more than the limit');
    expect(refusal(`${multiplied(4)}---\n${multiplied(4)}`)).toContain('in:11: aliases add more than the limit');
  });

  test('merges that multiply are refused', () => {
    const keys = Array.from({ length: 1000 }, (_, i) => `k${i}: 1`);
    expect(refusal(`${HEAD}base: &base {${keys}}\nspec: [${Array(101).fill('{<<: *base}')}]`)).toContain(
      'more than the limit of 100000 keys',
    );
  });

  test('one object beyond 16 MiB is refused', () => {
    const spec = MEBIBYTE.repeat(16);
    expect(refusal(`${HEAD}spec: ${spec}`)).toContain('larger than the limit of 16 MiB');
    expect(refusal(json({ ...pod('a'), spec }))).toContain('larger than the limit of 16 MiB');
  });
});

test('braces in text are no template', () => {
  expect(specOf('\n  a: "{{ $labels.gpu }}"\n  b: |\n    {{ .Values.x }}\n')).toEqual({
    a: '{{ $labels.gpu }}',
    b: '{{ .Values.x }}\n',
  });
});
