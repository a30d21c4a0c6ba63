import { dump } from 'js-yaml';
import { json, list, MEBIBYTE, parse, pod, PODS, refusal } from '../kube/files/parsing';

describe('a list beyond 16 MiB', () => {
  const pods = Array.from({ length: 17 }, (_, i) => ({ ...pod(`p${i}`), spec: ['@', { items: ['- a'] }] }));
  const padded = (text: string) => text.replace(/['"]@['"]/g, `"${MEBIBYTE}"`);
  const kubectlYaml = dump(list(pods), { noArrayIndent: true });

  test.each([
    ['JSON', json(list(pods))],
    ["kubectl's YAML", kubectlYaml],
    [
      'indented YAML with comments and CRLF',
      `---\n${dump(list(pods))}`.replaceAll('\n  - api', '\n# next\n\n  - api').replaceAll('\n', '\r\n'),
    ],
  ])('is read from %s', (_, text) => {
    const read = JSON.stringify(parse(padded(text)));
    expect(JSON.parse(read.replace(/"x{2}[^"]*"/g, '"@"'))).toEqual(pods);
  });

  test('gets the line of a broken item', () => {
    const line = kubectlYaml.split('\n').indexOf('    name: p1') + 2;
    expect(refusal(padded(kubectlYaml.replace('name: p1\n', 'name: p1\n    name: again\n')))).toContain(
      `in:${line}: not valid YAML`,
    );
  });

  test('does not swallow a second list that follows without a separator', () => {
    expect(refusal(padded(kubectlYaml) + dump({ apiVersion: 'v1', items: PODS }))).toContain(
      'put a line of --- between documents',
    );
  });
});
