import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { why } from './support';
import { targetOf } from '../../../src/commands/why';
import { explainVerdict } from '../../../src/commands/why/verdict';

const folder = mkdtempSync(join(tmpdir(), 'gpu-tenancy-why-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** A kubectl that runs this shell line for every request but the first. */
function kubectlThat(name: string, line: string, first = 'exit 0') {
  const path = join(folder, name);
  writeFileSync(path, `#!/bin/sh\nif [ "$2" = --raw=/api ]; then ${first}; fi\n${line}\n`);
  chmodSync(path, 0o755);
  return ['--kubectl', path, '-n', 'search'];
}

test.each([
  ['unreachable', 'true', 'echo "connection refused" >&2; exit 1', 'cannot reach the cluster: connection refused'],
  ['silent', 'true', 'exec sleep 30', 'no answer within 0.5 s'],
  ['slow', 'exec sleep 30', 'exit 0', 'no answer within 0.5 s'],
  ['behind a login page', 'echo "<html>"', 'exit 0', 'the answer is not from Kubernetes'],
])('a server that is %s is an error', async (name, line, first, words) => {
  const timeout = words.includes('no answer') ? '0.5' : '60';
  const { code, text, notes } = await why('train', ...kubectlThat(name, line, first), '--timeout', timeout);
  expect({ code, text }).toEqual({ code: 2, text: '' });
  expect(notes).toContain(words);
});

test.each([
  [[], 'name one pod'],
  [['job', 'train'], 'KIND/NAME'],
  [['job/'], 'is no name'],
  [['..'], 'is no name'],
  [['deploymnet/web'], 'did you mean deployment?'],
  [['service/web'], 'is not a kind that is known to make pods'],
  [['train', '--namespace='], "--namespace is ''"],
  [['train', '--timeout=soon'], "--timeout is 'soon'"],
  [['train', '--format=csv'], 'use one of text, json'],
])('%j is refused before any request', async (args, words) => {
  const { code, notes } = await why(...args, '--kubectl', join(folder, 'absent'));
  expect(code).toBe(2);
  expect(notes).toContain(words);
});

test.each([
  ['web.1', '/Pod'],
  ['Job/train', 'batch/Job'],
  ['sts/db', 'apps/StatefulSet'],
  ['deployments.apps/web', 'apps/Deployment'],
  ['job.batch.volcano.sh/train', 'batch.volcano.sh/Job'],
])('%s names a %s', (given, key) => {
  const [{ group, kind }] = targetOf(given).kinds;
  expect(`${group}/${kind}`).toBe(key);
});

describe("the scheduler's words", () => {
  const taint = { key: 'gpu-tenancy/pool', value: 'a100', effect: 'NoSchedule' };
  const pool = { name: 'a100', selector: { [taint.key]: 'a100' }, offers: [], taints: [taint] };
  const spec = {
    nodeSelector: { ...pool.selector, zone: 'b' },
    tolerations: [taint],
    containers: [{ resources: { limits: { 'nvidia.com/gpu': 2, 'cpu': 8 } } }],
  };
  const UNSELECTED = "2 node(s) didn't match Pod's node affinity/selector";

  test.each([
    [`3 Insufficient nvidia.com/gpu, ${UNSELECTED}`, 'no-room'],
    ['3 Insufficient cpu, 2 Insufficient nvidia.com/gpu', 'cpu-or-memory'],
    [`${UNSELECTED}, 1 node(s) had untolerated taint {gpu-tenancy/pool: l4}`, 'selector'],
    [`${UNSELECTED}, 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }`, undefined],
    [`${UNSELECTED}, 1 node(s) had untolerated taint(s)`, undefined],
    [`${UNSELECTED}, 1 node(s) were unschedulable`, undefined],
    ["2 Insufficient nvidia.com/gpu, 1 node(s) didn't match pod anti-affinity rules", undefined],
    ['something new', undefined],
  ])('%s show %s', (reasons, cause) => {
    const verdict = `0/5 nodes are available: ${reasons}. preemption: 0/5 nodes are available: 5 Insufficient memory.`;
    expect(explainVerdict(spec, [pool], verdict)?.cause).toBe(cause);
  });
});
