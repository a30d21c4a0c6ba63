import { writeFileSync } from 'fs';
import { join } from 'path';
import { areasOfClaim } from '../../../src/commands/report/claim-areas';
import { declarationDigest } from '../../../src/model/records';
import { RELEASE } from '../../../src/model/release';
import { CLAIMS } from '../../../src/readings/proof/claims';
import { readModel } from '../../../src/releases/records';
import { emptyFolder, folderOf, gpuTenancy } from '../../cli/folders';
import { newCluster, synth, team, wholePool } from '../../support/declare';

const cluster = newCluster();
const pool = wholePool(cluster);
['a', 'b', 'c'].forEach((name) => pool.grant(team(cluster, name), { gpus: 1 }));
const objects = synth(cluster);

const result = (tenant: string | undefined, rule: string, ...statuses: string[]) => ({
  tenant,
  rule,
  probes: statuses.map((status) => ({ status })),
});
const VERIFIED = {
  formatVersion: 1,
  command: 'verify',
  declaration: { cluster: 'test', digest: declarationDigest(readModel(objects)!), writtenBy: RELEASE },
  startedAt: '2026-03-04T05:06:07.000Z',
  results: [
    result('a', 'quota', 'pass'),
    result('b', 'quota', 'pass'),
    result(undefined, 'node-labels', 'pass'),
    result('a', 'gpu-hidden', 'pass', 'not-tried'),
    result('b', 'gpu-hidden', 'pass', 'unknown'),
    result('a', 'node-port', 'waived'),
  ],
};

function report(content: object | string | Buffer, ...args: string[]) {
  const file = join(emptyFolder(), 'verified.json');
  writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return gpuTenancy('report', folderOf(objects), '--verified', file, ...args);
}

test('only a claim whose every attempt passed is proved, and one that was never run is listed', async () => {
  const { code, stdout } = await report(VERIFIED, '--format', 'json');
  const { claims, leftOut, startedAt } = JSON.parse(stdout).proof;
  const none = { proved: [], provedInPart: [], failed: [], unproved: [] };
  expect({ code, leftOut, startedAt }).toEqual({ code: 0, leftOut: ['c'], startedAt: VERIFIED.startedAt });
  expect(Object.fromEntries(claims.map(({ rule, claim, ...endings }: any) => [rule, endings]))).toMatchObject({
    'quota': { ...none, proved: ['a', 'b'] },
    'node-labels': { ...none, proved: ['the cluster'] },
    'gpu-hidden': { ...none, provedInPart: ['a'], unproved: ['b'] },
    'node-port': { ...none, unproved: ['a'] },
    'network-blocked': none,
  });
});

test.each(['text', 'markdown', 'html'])(
  'the %s form says when, and a failed claim gives exit code 1',
  async (format) => {
    const { code, stdout } = await report(
      { ...VERIFIED, results: [...VERIFIED.results, result('b', 'network-blocked', 'fail')] },
      '--format',
      format,
    );
    const words = stdout.replace(/\s+/g, ' ');
    expect(code).toBe(1);
    expect(words).toContain(
      'Tried on the cluster on 2026-03-04 at 05:06 UTC, leaving out 1 tenant: 2 of 10 claims proved in full. Failed: network-blocked.',
    );
    expect(words).toContain('not proved for b; proved in part for a');
  },
);

test('it reads the file as Windows PowerShell saves it', async () => {
  expect(await report(Buffer.from(`\uFEFF${JSON.stringify(VERIFIED)}\r\n`, 'utf16le'))).toEqual(await report(VERIFIED));
});

test.each([
  [{ ...VERIFIED, declaration: { cluster: 'test', digest: '0' } }, /evidence for another state of this declaration/],
  [{ ...VERIFIED, declaration: { cluster: 'dev', digest: '0' } }, /evidence for cluster 'dev'/],
  [{ ...VERIFIED, declaration: undefined, startedAt: undefined }, /does not say what was tried and when/],
  [{ ...VERIFIED, command: 'audit' }, /is not what this version's verify prints/],
  [{ ...VERIFIED, results: [{ probes: 'pass' }] }, /results\[0\]\.probes must be a list/],
  [
    { ...VERIFIED, results: [result('a', 'newer', 'fail')] },
    /'newer', a rule or status that this version does not know/,
  ],
  [{ ...VERIFIED, results: [result('a', 'quota', 'FAIL')] }, /'FAIL', a rule or status/],
  [{ ...VERIFIED, declaration: { ...VERIFIED.declaration, writtenBy: '0.1.0' } }, /evidence for another state/],
  [`probed a (1 of 4)\n${JSON.stringify(VERIFIED)}`, /is not JSON .*standard output alone/s],
])('what is no evidence for this declaration gives exit code 2 and no report (%#)', async (content, cause) => {
  expect(await report(content)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test('a failed claim changes the verdict and each control that rests on it, and no other', async () => {
  const standing = async (...failed: object[]) => {
    const { stdout } = await report({ ...VERIFIED, results: [...VERIFIED.results, ...failed] }, '--format', 'json');
    const { verdict, controls } = JSON.parse(stdout);
    return [verdict.status, ...controls.filter(({ status }: any) => status === 'failed').map(({ id }: any) => id)];
  };
  expect(await standing()).toEqual(['enforced']);
  expect(await standing(result('b', 'network-blocked', 'fail'))).toEqual(['failed', 'A.8.22']);
  expect(await standing(result('b', 'foreign-pool', 'fail'))).toEqual(['failed', 'SC-2', 'AC-6', 'PR.AA-05']);
  for (const rule of Object.keys(CLAIMS)) {
    expect([rule, areasOfClaim(rule).length > 0]).toEqual([rule, true]);
  }
});

test('what is not proved says why', async () => {
  const unknown = { tenant: 'c', rule: 'quota', probes: [{ status: 'unknown', detail: 'a webhook answered first' }] };
  const { stdout } = await report({ ...VERIFIED, results: [...VERIFIED.results, unknown] }, '--format', 'json');
  expect(
    Object.fromEntries(JSON.parse(stdout).proof.claims.map(({ rule, reasons }: any) => [rule, reasons])),
  ).toMatchObject({
    'quota': ['a webhook answered first'],
    'node-port': ['the declaration allows the attempt'],
    'network-blocked': ['only verify --run-pods tries it'],
    'node-labels': [],
  });
});
