import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { atRest, connectionFlags, everything, kubeconfigAs, runOn, scratchFile } from './commands';
import { ControlPlane, KubeObject, pod, ref, startControlPlane } from './harness';
import { EVERYTHING } from './run-probes';
import { deploy, runtimeClass } from './support';
import { Enforcement } from '../../src';
import { PolicyId } from '../../src/admission/policies';
import { PROBES } from '../../src/admission/probes';
import { probeContext } from '../../src/admission/probes/probe';
import { rulesIn } from '../../src/admission/rules';
import { Kubectl } from '../../src/inspect/live/kubectl';
import { EXIT, RUN_LABEL } from '../../src/inspect/verify/check-pods';
import { runPods } from '../../src/inspect/verify/run-pods';
import { policyName, poolLabelKey } from '../../src/model/names';
import { readModel } from '../../src/model/records';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const ANN = 'Ann "A" O\'Neil, \\';
const cluster = newCluster();
const pool = wholePool(cluster, 'pool', { gpusPerNode: 8 });
pool.grant(team(cluster, 'plain'), { gpus: 2 });
pool.grant(team(cluster, 'strong', { extraClusterRoles: [EVERYTHING.metadata.name], allowNodePorts: true }), { gpus: 2 });
pool.grant(team(cluster, 'full', { adminGroups: [], adminUsers: [ANN], quota: { objects: { pods: 1 } } }), { gpus: 1 });
team(cluster, 'staged', { adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.AUDIT } });
team(cluster, 'unowned', { adminGroups: [] });
const objects = synth(cluster);
const model = readModel(objects)!;

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
  await plane.apply([EVERYTHING, runtimeClass('nvidia'), runtimeClass('nvidia-cdi')]);
  await deploy(plane, cluster);
  await plane.create(pod('full', 'busy', { limits: { 'nvidia.com/gpu': '1' }, nodeSelector: { [poolLabelKey(model.settings)]: 'pool' }, schedulerName: 'none' }));
  const context = probeContext(model, model.tenants.find(({ name }) => name === 'strong')!);
  for (const object of PROBES.flatMap((probe) => probe.build(context)?.given ?? []).filter(({ metadata }) => metadata.namespace)) {
    await plane.try.create(object);
  }
});

const verify = (...args: string[]) => runOn(plane, 'verify', ...args);
const probesOf = (results: any[], tenant?: string): any[] => results.filter((result) => result.tenant === tenant)
  .flatMap(({ rule, probes }) => probes.map((probe: any) => ({ rule, ...probe })));
const statusesOf = (results: any[], tenant?: string) => Object.fromEntries(
  results.filter((result) => result.tenant === tenant).map(({ rule, status }) => [rule, status]),
);

describe('on a sound cluster', () => {
  let results: any[];

  test('it is clean, shows progress and changes no object', async () => {
    const before = await atRest(plane);
    const outcome = await verify();
    results = outcome.results;
    expect(outcome).toMatchObject({ code: 0, gaps: [], notes: expect.stringContaining('probed ') });
    expect(await everything(plane)).toEqual(before);
  });

  test('every probe of the table that applies to a tenant is accounted for', () => {
    const context = probeContext(model, model.tenants.find(({ name }) => name === 'plain')!);
    const listed = [...probesOf(results, 'plain'), ...probesOf(results)].map(({ probe }) => probe).filter((id) => id !== 'none');
    expect(listed.sort()).toEqual(PROBES.filter((probe) => probe.build(context)).map(({ id }) => id).sort());
    expect(new Set(Object.values(statusesOf(results, 'plain')))).toEqual(new Set(['pass']));
    expect(statusesOf(results)).toEqual({ 'node-labels': 'pass', 'unmanaged-gpu': 'pass', 'unmanaged-toleration': 'not-tried' });
  });

  test.each([
    ['a probe whose object is missing is not tried', 'plain', 'later-toleration', { status: 'not-tried', detail: expect.stringContaining('does not exist') }],
    ['it passes where the object exists', 'strong', 'later-toleration', { status: 'pass' }],
    ['a request beyond the admin role passes for that reason', 'plain', 'raise-quota', { status: 'pass', detail: expect.stringContaining('role') }],
    ['with a wider role the policy refuses it', 'strong', 'raise-quota', { status: 'pass', detail: undefined }],
    ['a declared way out is no pass', 'strong', 'node-port', { status: 'waived' }],
    ['a full quota does not spoil the ordinary request', 'full', 'keyless-toleration', { status: 'pass', as: ANN }],
    ['a staged rule must warn', 'staged', 'keyless-toleration', { status: 'staged', detail: expect.stringContaining('warning') }],
    ['an audited one is not sent', 'staged', 'privileged', { status: 'staged', detail: 'declared as AUDIT' }],
    ['without admins the caller tries the rules on pods', 'unowned', 'keyless-toleration', { status: 'pass', as: undefined }],
    ['but not those that let the platform through', 'unowned', 'delete-default-deny', { status: 'not-tried' }],
  ])('%s', (_, tenant, id, expected) => {
    expect({ detail: undefined, as: undefined, ...probesOf(results, tenant).find(({ probe }) => probe === id) }).toMatchObject(expected);
  });
});

async function without<T>(missing: KubeObject[], action: () => Promise<T>): Promise<T> {
  await Promise.all(missing.map((object) => plane.delete(object)));
  await plane.policiesSettled();
  return action().finally(() => plane.apply(missing));
}

const binding = (policy: string) => find(objects, 'ValidatingAdmissionPolicyBinding', policyName(policy));

test.each(['pods', 'pod-updates', 'managed-objects'])('without the binding %s, exactly the rules that it carried fail, and nothing is changed', async (policy) => {
  const { code, gaps, results } = await without([binding(policy)], () => verify('--tenant', 'strong'));
  const carried = rulesIn(policy as PolicyId).map(({ id }) => id);
  const failed = results.filter(({ status }) => status === 'fail').map(({ rule }) => rule);
  expect({ code, gaps, failed }).toEqual({ code: 1, gaps: [], failed: results.map(({ rule }) => rule).filter((rule) => carried.includes(rule)) });

  // The probes show it themselves, apart from the look at the bindings. Pod Security refuses a probe's host as well.
  const breached = new Set(probesOf(results, 'strong').filter(({ detail }) => detail === 'it was admitted').map(({ rule }) => rule));
  expect(failed.filter((rule) => !breached.has(rule))).toEqual(policy === 'pods' && plane.version >= '1.34' ? ['probe-host'] : []);
  await plane.get(ref('NetworkPolicy', 'strong-default-deny', 'strong'));
  expect(await plane.list('Pod', { namespace: 'strong' })).toHaveLength(2);
});

test('a full quota does not hide a missing policy, nor does staging', async () => {
  const { code, results, text } = await without([binding('pods'), binding('pods.warn')], () => verify('--tenant', 'full,staged'));
  const detailOf = (tenant: string) => probesOf(results, tenant).find(({ probe }) => probe === 'keyless-toleration').detail;
  expect([code, detailOf('full'), detailOf('staged')]).toEqual([1, 'only the quota stopped it', 'it drew no warning']);
  expect(text).not.toContain('"plain"');
});

test('a restricted user gets exit 2 and the permission that is missing', async () => {
  const limited = ['--kubeconfig', kubeconfigAs(plane, 'reader'), '--context', 'limited', '--tenant', 'plain'];
  expect(await verify(...limited)).toMatchObject({ code: 2, notes: expect.stringMatching(/missing permission: list (configmaps|resourcequotas)/) });

  await plane.apply([
    { ...ref('ClusterRole', 'reader'), rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['list'] }] },
    { ...ref('ClusterRoleBinding', 'reader'), roleRef: { kind: 'ClusterRole', name: 'reader' }, subjects: [{ kind: 'ServiceAccount', namespace: 'default', name: 'default' }] },
  ]);
  const { stdout: token } = await plane.kubectl(['create', 'token', 'default']);
  const config = JSON.parse((await plane.kubectl(['config', 'view', '--raw', '--output=json'])).stdout);
  const { code, gaps, results } = await verify('--kubeconfig', scratchFile(plane, { ...config, users: [{ name: 'admin', user: { token: token.trim() } }] }), '--tenant', 'plain');
  expect({ code, gaps }).toEqual({ code: 2, gaps: [expect.stringContaining('missing permission: impersonate users')] });
  expect(results.filter(({ status }) => status === 'pass')).toEqual([]);
});

describe('with --run-pods, where the test stands in for the kubelet', () => {
  const ours = async () => (await Promise.all(['Pod', 'ConfigMap'].map((kind) => plane.list(kind, { labelSelector: RUN_LABEL })))).flat();
  const ADDRESSES: Record<string, string> = { plain: '192.0.2.1', strong: '192.0.2.2' };

  /** Runs a client's real script, with an `nc` that opens no socket and "reaches" the given addresses. */
  function runClient({ command, env }: any, reachable: string[]): number | null {
    const folder = dirname(scratchFile(plane, ''));
    for (const [name, script] of Object.entries({ sleep: '', nc: `case " ${reachable.join(' ')} " in *" $4 "*) exit 0;; esac; exit 1` })) {
      writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`);
      chmodSync(join(folder, name), 0o755);
    }
    return spawnSync('/bin/sh', command.slice(1), { env: { PATH: folder, ...Object.fromEntries(env.map(({ name, value }: any) => [name, value])) } }).status;
  }

  /** The pods alone, without the dry runs before them. */
  async function podsOnly(names: string[], timeoutSeconds: number) {
    const kubectl = await Kubectl.connect({ kubeconfig: plane.kubeconfig, kubectl: join(plane.binaries, 'kubectl') }, () => {});
    return runPods(kubectl, model, model.tenants.filter(({ name }) => names.includes(name)), { image: 'busybox', timeoutSeconds }, () => {});
  }

  async function asKubelet<T extends { results: any[] }>(running: Promise<T>, exitCodeOf: (pod: KubeObject) => number | null) {
    let outcome: unknown;
    void running.then((result) => outcome = result, (error) => outcome = error);
    await plane.waitFor('verify to finish', async () => {
      for (const each of (await ours()).filter(({ spec, status }) => spec?.nodeName && status.phase === 'Pending')) {
        const status = each.metadata.name.endsWith('-server')
          ? { phase: 'Running', podIP: ADDRESSES[each.metadata.namespace], conditions: [{ type: 'Ready', status: 'True' }] }
          : { phase: 'Failed', containerStatuses: [{ name: 'main', image: 'any', imageID: '', ready: false, restartCount: 0, state: { terminated: { exitCode: exitCodeOf(each) } } }] };
        await plane.try.patch(each, { status }, { subresource: 'status' });
      }
      return outcome;
    }, 170_000);
    expect(await ours()).toEqual([]);
    const { results, ...rest } = await running;
    return { ...rest, plain: statusesOf(results, 'plain'), strong: statusesOf(results, 'strong') };
  }

  beforeAll(() => plane.policiesSettled());

  test('blocked traffic and hidden GPUs pass, from pods that admission accepts and that run on the pool', async () => {
    const gpuPods: KubeObject[] = [];
    const outcome = await asKubelet(verify('--run-pods', '--tenant', 'plain,strong'), (each) => {
      if (each.metadata.name.endsWith('-client')) return runClient(each.spec.containers[0], [ADDRESSES[each.metadata.namespace]]);
      gpuPods.push(each);
      return EXIT.held;
    });
    const held = { 'network-blocked': 'pass', 'gpu-hidden': 'pass' };
    expect(outcome).toMatchObject({ code: 0, plain: held, strong: held });
    expect(gpuPods.map(({ spec }) => [spec.nodeName, spec.runtimeClassName, spec.containers[0].resources.limits])).toEqual(Array(2).fill(['pool-1', 'nvidia', undefined]));
  });

  test('a connection or a visible GPU fails, and a dead network or a crash is no pass', async () => {
    expect(await asKubelet(podsOnly(['plain', 'strong'], 120), ({ metadata: { name, namespace }, spec }) => {
      const isPlain = namespace === 'plain';
      return name.endsWith('-client') ? runClient(spec.containers[0], isPlain ? Object.values(ADDRESSES) : []) : isPlain ? EXIT.breached : 0;
    })).toMatchObject({ plain: { 'network-blocked': 'fail', 'gpu-hidden': 'fail' }, strong: { 'network-blocked': 'unknown', 'gpu-hidden': 'unknown' } });
  });

  test('a pod that never starts is no pass, and is removed', async () => {
    const { results } = await podsOnly(['plain'], 1);
    expect(results).toMatchObject([{ status: 'not-tried' }, { status: 'unknown', detail: expect.stringContaining('still Pending after 1 s') }]);
    expect(await ours()).toEqual([]);
  });

  test('Ctrl-C, which reaches kubectl too, removes what was created and exits with 2', async () => {
    const main = join(__dirname, '../../src/cli/main.ts');
    const args = ['--require', 'ts-node/register/transpile-only', main, 'verify', ...connectionFlags(plane), '--run-pods', '--tenant', 'plain'];
    const child = spawn(process.execPath, args, { env: process.env, stdio: 'ignore', detached: true });
    const exit = once(child, 'exit');
    try {
      await plane.waitFor('its pods', async () => child.exitCode !== null || (await ours()).length === 2);
    } finally {
      process.kill(-child.pid!, 'SIGINT');
    }
    expect(await exit).toEqual([2, null]);
    expect(await ours()).toEqual([]);
  });
});
