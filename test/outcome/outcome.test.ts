import { parseManifests } from '../../src/kube/files';
import { Finding, located, render, statusOf } from '../../src/outcome';

function rendered(format: 'text' | 'json' | 'sarif', where: Partial<Finding>, detail?: string) {
  const finding = { id: 'x', level: 'error' as const, message: 'wrong', fix: 'mend it', objects: [], ...where };
  const descriptions = { x: { summary: 'X', detail } };
  return render(
    { command: 'audit', status: 'findings', scope: '', findings: [finding], gaps: [], descriptions },
    format,
  );
}
const sarifLocation = (where: Partial<Finding>) =>
  JSON.parse(rendered('sarif', where)).runs[0].results[0].locations[0].physicalLocation;

test('every format shows the file and line of a finding', () => {
  const where = { file: 'my apps/job.yaml', line: 12 };
  expect(rendered('text', where)).toContain('\n  at: my apps/job.yaml:12\n');
  expect(JSON.parse(rendered('json', where)).findings[0]).toMatchObject(where);
  expect(sarifLocation(where)).toEqual({ artifactLocation: { uri: 'my%20apps/job.yaml' }, region: { startLine: 12 } });
});

test('SARIF places a finding that has no file in the artifact', () => {
  expect(rendered('text', {})).not.toContain('at:');
  for (const where of [{}, { file: 'standard input', line: 3 }]) {
    expect(sarifLocation(where)).toEqual({ artifactLocation: { uri: 'cluster' }, region: { startLine: 1 } });
  }
});

test('SARIF describes each rule, in full where the id has more than a summary', () => {
  const rules = (detail?: string) => JSON.parse(rendered('sarif', {}, detail)).runs[0].tool.driver.rules;
  expect(rules()).toEqual([{ id: 'x', shortDescription: { text: 'X' } }]);
  expect(rules('More.')).toEqual([{ id: 'x', shortDescription: { text: 'X' }, fullDescription: { text: 'X. More.' } }]);
  expect(JSON.parse(rendered('json', {}, 'More.'))).not.toHaveProperty('descriptions');
});

const found = { id: 'x', level: 'error' as const, message: 'wrong', fix: 'mend it', objects: [] };

test('a finding is located at its field, which JSON leaves out', () => {
  const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata:\n  key: b\n';
  const [object] = parseManifests(Buffer.from(text), 'a.yaml');
  const where = { field: ['data', 'key'], file: 'a.yaml', line: 5 };
  expect(located(found, object, ['data', 'key'])).toEqual({ ...found, ...where });
  expect(located({ ...found, field: ['data', 'key'] }, object)).toEqual({ ...found, ...where });
  expect(located(found, (field) => ({ file: 'b.yaml', line: field.length }), ['a', 'b'])).toMatchObject({ line: 2 });
  expect(located(found, { ...object }, ['data'])).toEqual({ ...found, field: ['data'] });
  expect(JSON.parse(rendered('json', where)).findings).toEqual([{ ...found, file: 'a.yaml', line: 5 }]);
});

test.each([
  ['clean', { findings: [{ ...found, level: 'note' as const }], gaps: [] }],
  ['incomplete', { findings: [], gaps: ['pods'] }],
  ['findings', { findings: [found], gaps: ['pods'] }],
  ['incomplete', { findings: [found], gaps: ['pods'], isCutShort: true }],
])('the status is %s for %j', (status, evidence) => {
  expect(statusOf(evidence)).toBe(status);
});
