import { readFileSync } from 'fs';
import { Testing } from 'cdk8s';
import { DECLARATIONS } from './declarations';
import { NAMES, releasedFile } from './support';
import { GpuTenant, TenancyAssertions } from '../../src';
import { cpuPod, withSpec } from '../../src/admission/probes/ordinary-pod';
import { probeContext } from '../../src/admission/probes/probe';
import { run } from '../../src/cli/run';
import { Admission } from '../../src/inspect/admit';
import { TENANT_ADMIN } from '../../src/inspect/admit/requesters';
import { conformanceOf } from '../../src/inspect/conformance';
import { planOf } from '../../src/inspect/plan';
import { readSynthesized, synthesizedFrom } from '../../src/inspect/synthesized';
import { digestOf } from '../../src/model/digest';
import { snapshotOf } from '../../src/testing/snapshot';
import { find, synth } from '../support/declare';

async function command(...args: string[]) {
  const printed: string[] = [];
  const code = await run(args, { print: (text) => printed.push(text), note: (text) => printed.push(text) });
  return { code, text: printed.join('\n') };
}

describe.each(NAMES)('what 0.1.0 wrote for %s', (name) => {
  const file = releasedFile(name);

  test('has the snapshot that it had', () => {
    expect(`${TenancyAssertions.fromManifests(file).snapshot()}\n`).toBe(readFileSync(releasedFile(name, 'snapshot.txt'), 'utf8'));
  });

  test('has the report that it had', async () => {
    const { code, text } = await command('report', file, '--format', 'json');
    const { verdict, gaps, isolation, exceptions } = JSON.parse(readFileSync(releasedFile(name, 'report.json'), 'utf8'));
    const standing = (tenants: any[]) => tenants.map(({ basis, met, restrained, access, network }) => ({ basis, met, restrained, access, network }));
    const report = JSON.parse(text);
    expect(code).toBe(0);
    expect(report).toMatchObject({ gaps, stricter: [], exceptions: expect.arrayContaining(exceptions) });
    expect(report.verdict).toMatchObject({ status: verdict.status, reliesOn: verdict.reliesOn, tenantsByBasis: verdict.tenantsByBasis, unmet: verdict.unmet });
    expect(standing(report.isolation.tenants)).toEqual(standing(isolation.tenants));
    for (const format of ['text', 'markdown', 'html']) {
      expect((await command('report', file, '--format', format)).code).toBe(0);
    }
  });

  test('has no changes from itself, and an upgrade weakens nothing', async () => {
    expect(await command('plan', file, file)).toEqual({ code: 0, text: `Plan for ${name}: no changes` });
    const upgraded = synthesizedFrom('now', synth(DECLARATIONS[name](Testing.app())));
    expect(planOf(readSynthesized(file), upgraded).changes.filter(({ impact }) => impact === 'weakening')).toEqual([]);
    expect(planOf(upgraded, readSynthesized(file)).changes).toContainEqual(expect.objectContaining({ id: 'guard-changed', subject: 'cluster' }));
  });

  test('shows no drift on a cluster that has it', async () => {
    const { text } = await command('audit', file, '--against', file, '--format', 'json');
    expect(JSON.parse(text).findings.filter(({ id, objects }: any) => /^(object|policy)-/.test(id) && objects[0].name !== 'external')).toEqual([]);
  });

  test('still gives node commands and placements', async () => {
    expect(await command('nodes', file, '--for', 'kubectl')).toEqual({ code: 0, text: expect.stringContaining('kubectl label nodes') });
    const [tenant] = readSynthesized(file).model.tenants;
    const placement = GpuTenant.fromManifests(Testing.chart(), tenant.name, { path: file }).placement({ poolName: tenant.grants.at(-1)?.pool });
    expect(placement.tolerations).toHaveLength(1);
  });

  test('is judged by its own policies', () => {
    const output = readSynthesized(file);
    const context = probeContext(output.model, output.model.tenants[0]);
    const rules = (spec: Record<string, unknown>) => new Admission(output).admit(withSpec(cpuPod(context), spec), TENANT_ADMIN).refusals.map(({ rule }) => rule);
    expect([rules({}), rules({ nodeName: 'any' })]).toEqual([[], ['node-name']]);
  });

  test('still shows an edit to a policy', () => {
    const { model, objects } = readSynthesized(file);
    const policy = find([...objects], 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods');
    policy.spec.validations.pop();
    expect(conformanceOf({ model, objects }).differences).toMatchObject([{ object: { name: 'gpu-tenancy-pods' }, effect: 'unknown' }]);
    policy.metadata.annotations['gpu-tenancy/digest'] = digestOf(policy.spec);
    expect(planOf(readSynthesized(file), { model, objects }).changes[0]).toMatchObject({ id: 'guard-changed' });
  });
});

test('patches have the lines in a snapshot that they had', () => {
  const { model, objects } = readSynthesized(releasedFile('company'));
  const edit = (kind: string, name: string) => find([...objects], kind, name);
  Object.assign(edit('ResourceQuota', 'search-quota').spec.hard, { 'services.loadbalancers': '2', 'services.nodeports': '0' });
  edit('Namespace', 'search').metadata.labels['pod-security.kubernetes.io/enforce'] = 'restricted';
  edit('Namespace', 'lab-dev').metadata.annotations['gpu-tenancy/pools'] += '\nfraud|a=b';
  edit('ResourceQuota', 'lab-quota').spec.hard['requests.nvidia.com/gpu'] = '4';
  edit('RoleBinding', 'ads-admins').subjects[0].name = 'eve';
  edit('NetworkPolicy', 'ads-allow').spec.ingress.push({});
  edit('LimitRange', 'search-defaults').spec.limits[0].max = { cpu: '4' };
  edit('ValidatingAdmissionPolicy', 'gpu-tenancy-services').spec.failurePolicy = 'Ignore';
  const removed = ['search-viewers', 'gpu-tenancy-unmanaged-tolerations'];
  const patched = objects.filter(({ metadata }) => !removed.includes(metadata.name));
  expect(`${snapshotOf(conformanceOf({ model, objects: patched }))}\n`).toBe(readFileSync(releasedFile('company', 'patched-snapshot.txt'), 'utf8'));
});
