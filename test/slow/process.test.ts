import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundleCli } from '../support/cli';
import { newCluster, synth, team, wholePool } from '../support/declare';

const folder = mkdtempSync(join(tmpdir(), 'gpu-tenancy-process-'));
let cli: string;
beforeAll(() => {
  cli = bundleCli(folder);
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster), { gpus: 1 });
  writeFileSync(join(folder, 'cluster.json'), JSON.stringify(synth(cluster)));
});
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a shell line in which "$@" is the command. */
function shell(line: string) {
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', line, 'sh', process.execPath, cli], {
    cwd: folder,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

const REPORT = '"$@" report cluster.json --format json';

test('a result goes to a file whole, as it does to a pipe', () => {
  expect(shell(`${REPORT} > whole`)).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(readFileSync(join(folder, 'whole'), 'utf8')).toBe(shell(REPORT).stdout);
});

// A limit on a file's size cuts a write short just as a full disk does.
test('a file that takes only a part of the result is an error', () => {
  expect(shell(`ulimit -f 1; ${REPORT} > part`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot write the result'),
  });
  expect(readFileSync(join(folder, 'part'), 'utf8')).not.toBe('');
});

test('bad input exits with 2 though standard error cannot be written', () => {
  expect(shell('"$@" report missing.yaml 2< cluster.json').status).toBe(2);
});

test('so does a result that cannot be written either', () => {
  expect(shell(`${REPORT} 1< cluster.json 2< cluster.json`).status).toBe(2);
});
