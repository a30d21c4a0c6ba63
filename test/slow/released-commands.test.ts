import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { Testing } from 'cdk8s';
import { dump, loadAll } from 'js-yaml';
import { GpuTenant, TenancyAssertions } from '../../src';
import { casesIn } from '../../src/admission/probes';
import { cpuPod, withSpec } from '../../src/admission/probes/ordinary-pod';
import { probeContext, ProbeRequest } from '../../src/admission/probes/probe';
import { run } from '../../src/cli/run';
import { planOf } from '../../src/commands/plan';
import { conformanceOf } from '../../src/readings/conformance';
import { isProbed } from '../../src/releases';
import { readSynthesized, synthesizedFrom } from '../../src/releases/synthesized';
import { snapshotOf } from '../../src/testing/snapshot';
import { digestOf } from '../../src/util/digest';
import { Admission } from '../../src/workloads/admit';
import { TENANT_ADMIN } from '../../src/workloads/admit/requesters';
import { command, FIXTURES, NAMES, releasedFile, stored } from '../released/support';
import { find, synth } from '../support/declare';

const LONG_POOL = 'mps-with-a-name-too-long-for-the-label-of-a-priority-class';

/** A snapshot may have gained lines, but it keeps the stored ones in their order, and gains no patch. */
function expectLinesOf(file: string, snapshot: string) {
  const old = readFileSync(file, 'utf8').trimEnd().split('\n');
  const kept: string[] = [];
  for (const line of snapshot.split('\n')) {
    kept.push(...(line === old[kept.length] || !line.startsWith(' ') ? [line] : []));
  }
  expect(kept).toEqual(old);
}

test('every fixture has a name of its own', () => {
  expect([...new Set(NAMES)]).toEqual(NAMES);
});

describe.each(FIXTURES)('what $release wrote for $name', ({ name, declare }) => {
  const file = releasedFile(name);

  test('has each line of the snapshot that it had', () => {
    expectLinesOf(releasedFile(name, 'snapshot.txt'), TenancyAssertions.fromManifests(file).snapshot());
  });

  test('has the report that it had', async () => {
    const { code, text } = await command('report', file, '--format', 'json');
    const { verdict, gaps, isolation, exceptions } = JSON.parse(
      readFileSync(releasedFile(name, 'report.json'), 'utf8'),
    );
    const standing = (tenants: any[]) =>
      tenants.map(({ basis, met, restrained, access, network }) => ({ basis, met, restrained, access, network }));
    const report = JSON.parse(text);
    expect(code).toBe(0);
    expect(report).toMatchObject({ gaps, stricter: [], exceptions: expect.arrayContaining(exceptions) });
    expect(report.verdict).toMatchObject({
      status: verdict.status,
      reliesOn: verdict.reliesOn,
      tenantsByBasis: verdict.tenantsByBasis,
      unmet: verdict.unmet,
    });
    expect(standing(report.isolation.tenants)).toMatchObject(standing(isolation.tenants));
    for (const format of ['text', 'markdown', 'html']) {
      expect((await command('report', file, '--format', format)).code).toBe(0);
    }
  });

  test('has no changes from itself, and an upgrade weakens nothing', async () => {
    expect(await command('plan', file, file)).toEqual({ code: 0, text: `Plan for ${name}: no changes` });
    const upgraded = synthesizedFrom('now', synth(declare(Testing.app())));
    expect(planOf(readSynthesized(file), upgraded).changes.filter(({ impact }) => impact === 'weakening')).toEqual([]);
    expect(planOf(upgraded, readSynthesized(file)).changes).toContainEqual(
      expect.objectContaining({ id: 'guard-changed', subject: 'cluster' }),
    );
  });

  test('shows no drift on a cluster that has it', async () => {
    const { text } = await command('audit', file, '--against', file, '--format', 'json');
    expect(
      JSON.parse(text).findings.filter(
        ({ id, objects }: any) => /^(object|policy)-/.test(id) && objects[0].name !== 'external',
      ),
    ).toEqual([]);
  });

  test('still gives node commands and placements', async () => {
    expect(await command('nodes', file, '--for', 'kubectl')).toEqual({
      code: 0,
      text: expect.stringContaining('kubectl label nodes'),
    });
    const {
      settings,
      tenants: [tenant],
    } = readSynthesized(file).model;
    const placement = GpuTenant.fromManifests(Testing.chart(), tenant.name, { path: file }).placement({
      poolName: tenant.grants.at(-1)?.pool,
    });
    // GKE has a taint of its own.
    expect(placement.tolerations).toHaveLength(settings.gke ? 2 : 1);
  });

  test('is judged by its own policies', () => {
    const output = readSynthesized(file);
    const context = probeContext(output.model, output.model.tenants[0]);
    const rules = (spec: Record<string, unknown>) =>
      new Admission(output).admit(withSpec(cpuPod(context), spec), TENANT_ADMIN).refusals.map(({ rule }) => rule);
    expect([rules({}), rules({ nodeName: 'any' })]).toEqual([[], ['node-name']]);
  });

  test('is probed only for what its policies refuse', () => {
    const output = stored(name);
    const admission = new Admission(output);
    const objections = ({ object }: ProbeRequest) => {
      const { refusals, warnings } = admission.admit(object, TENANT_ADMIN);
      return [...refusals, ...warnings].length;
    };
    const enforced = output.model.tenants.filter(
      ({ enforcement, suspended }) =>
        !suspended && enforcement.admission === 'DENY' && enforcement.podSecurity === 'DENY',
    );
    const trials = enforced.slice(0, 2).flatMap((tenant) => {
      const context = probeContext(output.model, tenant);
      return casesIn(context).filter(
        ({ probe, built: { refused } }) =>
          isProbed(output.model.settings, probe) &&
          refused.verb === 'create' &&
          !refused.subresource &&
          probe.rule !== 'quota' &&
          !probe.waived?.(context),
      );
    });
    const wrong = trials.filter(({ built }) => objections(built.refused) === 0 || objections(built.allowed) > 0);
    expect(trials.length).toBeGreaterThan(0);
    expect(wrong.map(({ probe }) => probe.id)).toEqual([]);
  });

  test('still shows an edit to a policy', () => {
    const { model, objects } = readSynthesized(file);
    const policy = find([...objects], 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods');
    policy.spec.validations.pop();
    expect(conformanceOf({ model, objects }).differences).toMatchObject([
      { object: { name: 'gpu-tenancy-pods' }, effect: 'unknown' },
    ]);
    policy.metadata.annotations['gpu-tenancy/digest'] = digestOf(policy.spec);
    expect(planOf(readSynthesized(file), { model, objects }).changes[0]).toMatchObject({ id: 'guard-changed' });
  });
});

test.each(['company', 'fleet'])('patches to %s have the lines in a snapshot that they had', (fixture) => {
  const { model, objects } = readSynthesized(releasedFile(fixture));
  const edit = (kind: string, name: string) => find([...objects], kind, name);
  Object.assign(edit('ResourceQuota', 'search-quota').spec.hard, {
    'services.loadbalancers': '2',
    'services.nodeports': '0',
  });
  edit('Namespace', 'search').metadata.labels['pod-security.kubernetes.io/enforce'] = 'restricted';
  edit('Namespace', 'lab-dev').metadata.annotations['gpu-tenancy/pools'] += '\nfraud|a=b';
  edit('ResourceQuota', 'lab-quota').spec.hard['requests.nvidia.com/gpu'] = '4';
  edit('RoleBinding', 'ads-admins').subjects[0].name = 'eve';
  edit('NetworkPolicy', 'ads-allow').spec.ingress.push({});
  edit('LimitRange', 'search-defaults').spec.limits[0].max = { cpu: '4' };
  edit('ValidatingAdmissionPolicy', 'gpu-tenancy-services').spec.failurePolicy = 'Ignore';
  const removed = ['search-viewers', 'gpu-tenancy-unmanaged-tolerations'];
  const patched = objects.filter(({ metadata }) => !removed.includes(metadata.name));
  expectLinesOf(releasedFile(fixture, 'patched-snapshot.txt'), snapshotOf(conformanceOf({ model, objects: patched })));
});

test.each([
  ['company', 'search', 'training', 'gpu-tenancy-pool-training'],
  ['outsized', 'api', LONG_POOL, `gpu-tenancy-pool-${LONG_POOL}`],
])('place and check ask for the class that 0.1.0 counted by in %s', async (fixture, namespace, pool, className) => {
  const folder = mkdtempSync(join(tmpdir(), 'released-'));
  const [written, placed] = [join(folder, 'written.json'), join(folder, 'placed.yaml')];
  const limits = { [fixture === 'company' ? 'nvidia.com/gpu' : 'nvidia.com/gpu.shared']: 1 };
  const spec = { containers: [{ name: 'main', image: 'trainer:1', resources: { limits } }] };
  const on = ['--against', releasedFile(fixture), '-n', namespace];
  try {
    writeFileSync(written, JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'train' }, spec }));
    const printed: string[] = [];
    const print = (text: string) => void printed.push(text);
    await run(['place', written, ...on, '--pool', pool], { print, write: print, note: () => {} });
    const [pod] = loadAll(printed.join('\n')) as any[];
    expect(pod.spec.priorityClassName).toBe(className);

    writeFileSync(placed, dump(pod));
    expect((await command('check', placed, ...on)).code).toBe(0);
    writeFileSync(placed, dump({ ...pod, spec: { ...pod.spec, priorityClassName: undefined } }));
    expect(await command('check', placed, ...on)).toEqual({
      code: 1,
      text: expect.stringContaining('pool-priority-class'),
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
});
