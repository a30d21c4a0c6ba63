import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { Testing } from 'cdk8s';
import { command, FIXTURES, releasedFile, stored } from './support';
import { PROBES } from '../../src/admission/probes';
import { ruleInMessage, ruleNamed } from '../../src/admission/rules';
import { planOf } from '../../src/commands/plan';
import { RELEASE } from '../../src/model/release';
import { EARLIER_RELEASES, hasRule, isProbed, newRefusals } from '../../src/releases';
import { readModel } from '../../src/releases/records';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { synth } from '../support/declare';

const TODAY = { writtenBy: RELEASE };

const folder = mkdtempSync(join(tmpdir(), 'upgrade-'));
afterAll(() => rmSync(folder, { recursive: true }));

const rulesIn = (objects: readonly any[]) =>
  new Set(objects.flatMap(({ spec }) => spec?.validations ?? []).map(({ message }) => ruleInMessage(message)));

test('every release with fixtures has a file, and this one has none', () => {
  expect(EARLIER_RELEASES.map(({ version }) => version)).toEqual([...new Set(FIXTURES.map(({ release }) => release))]);
  expect(EARLIER_RELEASES.map(({ version }) => version)).not.toContain(RELEASE);
});

describe.each(EARLIER_RELEASES)('since $version', ({ version, tightened }) => {
  const then = { writtenBy: version };

  test('each rule with a probe that the release does not pass is among its tightened ones', () => {
    const listed = newRefusals(then, TODAY).map(({ rule }) => rule);
    const unlisted = PROBES.filter((probe) => {
      const rule = ruleNamed(probe.rule);
      // That probe came later than the refusal that it tries.
      const isRefusalOld = probe.id === 'drifted-namespace';
      // These need a pool of AMD's cards, which neither release could declare.
      const needsNewPool = ['partitioning-toleration', 'vendor-variable'].includes(probe.id);
      return (
        rule &&
        hasRule(then, rule) &&
        !isProbed(then, probe) &&
        !listed.includes(rule.id) &&
        !isRefusalOld &&
        !needsNewPool
      );
    });
    expect(unlisted.map(({ rule, id }) => `${rule}, for its probe ${id}`)).toEqual([]);
  });

  test('each new refusal has a way out, and each tightened rule exists', () => {
    expect(newRefusals(then, TODAY).filter(({ wayOut }) => wayOut === '')).toEqual([]);
    expect(tightened.filter(({ rule }) => !ruleNamed(rule))).toEqual([]);
  });
});

test('an upgrade lists what came between the two releases, and a downgrade nothing', () => {
  const [first, second] = [{ writtenBy: '0.1.0' }, { writtenBy: '0.2.0' }];
  const rules = newRefusals(first, second).map(({ rule }) => rule);
  expect(rules).toEqual(expect.arrayContaining(['inactive-tenant', 'foreign-pool', 'node-volume', 'tenant-label']));
  expect(rules).not.toContain('node-name');
  expect([newRefusals(second, first), newRefusals(second, second), newRefusals(TODAY, second)]).toEqual([[], [], []]);
});

describe.each(FIXTURES)('from what $release wrote for $name', ({ name, declare }) => {
  let current: any[];
  beforeAll(() => {
    current = synth(declare(Testing.app()));
  });

  test('a plan names each rule that the policies gain', () => {
    const old = stored(name);
    const { changes } = planOf(old, synthesizedFrom('now', current));
    const isListed = (rule: string) =>
      changes.some(({ message }) => new RegExp(`^the rule ${rule} now refuses .+; the way out is .+`).test(message));
    const gained = [...rulesIn(current)].filter((rule) => !rulesIn(old.objects).has(rule)) as string[];
    expect(gained.filter((rule) => !isListed(rule))).toEqual([]);
  });

  test("an audit against today's output names what the cluster has yet to get", async () => {
    const file = join(folder, `${name}.json`);
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: current }));
    const { code, text } = await command('audit', releasedFile(name), '--against', file, '--format', 'json');
    expect(code).toBe(1);
    expect(JSON.parse(text).findings).toContainEqual(
      expect.objectContaining({
        id: 'not-applied',
        objects: expect.arrayContaining([expect.objectContaining({ name: 'gpu-tenancy-cluster' })]),
      }),
    );
    // A Namespace that something else creates is in no output, so this dump lacks it.
    const isExternal = ({ id, objects }: any) => id === 'object-missing' && objects[0].kind === 'Namespace';
    const drift = JSON.parse(text).findings.filter(({ id }: any) => /^(object|policy)-/.test(id));
    expect(drift.filter((finding: any) => !isExternal(finding))).toEqual([]);
  });

  test('the records of a cluster between the stages are read', () => {
    const old = stored(name);
    const inStage = (objects: any[], stage: string) =>
      objects.filter(({ metadata }) => metadata.labels?.['gpu-tenancy/stage'] === stage);
    const model = readModel([...inStage(current, 'guards'), ...inStage(old.objects, 'access')])!;
    expect([model.settings.writtenBy, model.tenants]).toEqual([RELEASE, old.model.tenants]);
  });
});
