import { writeFileSync } from 'fs';
import { join } from 'path';
import fc from 'fast-check';
import { GPU, holder, namespace, networkPolicy, node, pod, quota, WILD_FINDINGS, wildCluster } from './fixtures';
import { InputError } from '../../../src/util/input-error';
import { emptyFolder, gpuTenancy } from '../../cli/folders';
import { auditDump } from '../../support/audit';

const folder = emptyFolder();

function audit(items: object[], ...args: string[]) {
  const file = join(folder, 'my dump.json');
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return gpuTenancy('audit', file, ...args);
}

const tidy = [
  node('n', { [GPU]: 2 }),
  namespace('a'),
  holder('a', 'n'),
  quota('a', { [`requests.${GPU}`]: '1' }),
  networkPolicy('a'),
];
const COMPLETE = ['--none', 'daemonsets,ConfigMap'];

test('a sound dump is clean', async () => {
  expect(await audit(tidy, ...COMPLETE)).toEqual({
    code: 0,
    stdout: 'clean (1 node, 1 with GPUs; 1 pod; 1 GPU namespace)',
    stderr: '',
  });
});

test.each(['Node', 'Namespace', 'Pod', 'ResourceQuota', 'NetworkPolicy'])(
  'without any %s it is not clean, and nothing is made up',
  async (kind) => {
    const { code, stdout } = await audit(
      tidy.filter((object) => object.kind !== kind),
      ...COMPLETE,
      '--format',
      'json',
    );
    expect(code).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'incomplete',
      findings: [],
      gaps: [expect.stringContaining(`the dump has no ${kind}`)],
    });
  },
);

test("the operator's labels call for its ClusterPolicy, and a pod for its node", async () => {
  const operated = node('other', {}, { 'nvidia.com/gpu.deploy.driver': 'true' });
  expect(await audit([...tidy, operated], ...COMPLETE)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('the dump has no ClusterPolicy'),
  });
  expect(await audit([...tidy, holder('a', 'elsewhere')], ...COMPLETE)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('the pods of Node elsewhere'),
  });
});

test('--none turns a lacking kind into a finding, and --ignore leaves that out', async () => {
  const args = [tidy.slice(0, -1), ...COMPLETE, '--none', 'NetworkPolicy'] as const;
  expect(await audit(...args)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('warning [no-default-deny] namespace a does not deny ingress or egress'),
  });
  expect((await audit(...args, '--ignore', 'no-default-deny')).code).toBe(0);
});

test('the result does not depend on the order of the objects, or on one that comes twice', async () => {
  const { code, stdout } = await audit(wildCluster());
  expect(code).toBe(1);
  expect((await audit([...wildCluster().reverse(), ...wildCluster()])).stdout).toBe(stdout);
});

test('SARIF has a rule, a level, a file and the objects for each finding, and says when the run is incomplete', async () => {
  const [{ tool, results, invocations }] = JSON.parse((await audit(wildCluster(), '--format', 'sarif')).stdout).runs;
  expect(results.map(({ ruleIndex }: any) => tool.driver.rules[ruleIndex].id)).toEqual(Object.keys(WILD_FINDINGS));
  expect(results[0]).toMatchObject({
    ruleId: 'sharing-time-slicing',
    level: 'error',
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: expect.stringMatching(/my%20dump.json$/) } },
        logicalLocations: [{ fullyQualifiedName: 'Node sliced' }, {}, {}],
      },
    ],
  });
  expect(invocations[0].executionSuccessful).toBe(true);
  expect(JSON.parse((await audit(tidy, '--format', 'sarif')).stdout).runs[0].invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{}, {}] },
  ]);
});

test('a name cannot forge a line or steer the terminal', async () => {
  const { stdout } = await audit([
    ...tidy,
    pod('a', 'x\nclean\u001b[2J', 'n', { container: { securityContext: { privileged: true } } }),
  ]);
  expect(stdout).toContain('Pod a/x\\u{a}clean\\u{1b}[2J');
  expect(stdout).not.toMatch(/^clean|\u001b/m);
});

test.each([
  [['--format', 'xml'], "--format is 'xml'"],
  [['--ignore', 'typo'], "--ignore is 'typo'"],
  [['--none', 'Secret'], "--none is 'Secret'"],
  [['--context', 'prod'], '--context is for a live cluster'],
])('%j is refused', async (args, message) => {
  expect(await audit(tidy, ...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a field of the wrong type is named', async () => {
  expect(await audit([pod('a', 'p', 'n', { limits: { [GPU]: 'one' } })])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(
      `Pod a/p: spec.containers[0].resources.limits.${GPU} must be a quantity, got "one"`,
    ),
  });
});

test('whatever replaces a field, the audit runs or names it', () => {
  const paths = (value: any, path: string[] = []): string[][] =>
    Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
      [...path, key],
      ...paths(inner, [...path, key]),
    ]);
  const sound = JSON.stringify(wildCluster());
  const fields = paths(JSON.parse(sound)).filter(([, top]) => ['spec', 'status', 'data'].includes(top));
  fc.assert(
    fc.property(
      fc.constantFrom(...fields),
      fc.constantFrom<unknown>(null, 7, 'text', true, [], [null], {}, [{}]),
      (path, value) => {
        const objects = JSON.parse(sound);
        path.slice(0, -1).reduce((parent, key) => parent[key], objects)[path[path.length - 1]] = value;
        try {
          expect(auditDump(objects).status).toBe('findings');
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test.each(['text', 'json', 'sarif'])('a name cannot reorder or break a line of the %s form', async (format) => {
  const { stdout } = await audit(
    [...tidy, pod('a', 'x\u2028\u202e\u009by', 'n', { container: { securityContext: { privileged: true } } })],
    '--format',
    format,
  );
  expect(stdout).toMatch(/Pod a\/x\\u\{?2028/);
  expect(stdout).not.toMatch(/[\u2028\u202e\u009b]/);
});

test('a name cannot steer the terminal from inside an error', async () => {
  expect(await audit([pod('a', 'x\u001b[2J', 'n', { container: { image: 7 } })])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Pod a/x\\u{1b}[2J: '),
  });
});
