// Every node here is tainted, and each GPU node has one thing wrong with it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { IMAGES, RealNode, RealNodeSpec, withFirewall } from './harness';
import { deployOnNodes } from './support';
import { CpuPool, NetworkPeer, Nodes, PodSecurity, Port } from '../../src';
import { PodRunner } from '../../src/commands/verify/pods/pod-runner';
import { readModel } from '../../src/releases/records';
import { connectionFlags, leftovers, podResults, runOn, runPodsOn, scratchFile } from '../cluster/commands';
import { ControlPlane, ref } from '../cluster/harness';
import { bundleCli } from '../support/cli';
import { newCluster, synth, team, wholePool } from '../support/declare';

const cluster = newCluster();
const QUIET = { allowInternalTraffic: false };
const GPU_NODES: Record<string, Partial<RealNodeSpec>> = {
  leaky: { toolkit: 'obeys-variable' },
  porous: { toolkit: 'allows-every-device' },
  generous: { toolkit: 'adds-a-gpu' },
  empty: { gpus: 0 },
  unhandled: { toolkit: 'missing' },
};
const pools = Object.fromEntries(
  Object.keys(GPU_NODES).map((name) => [name, wholePool(cluster, `${name}-pool`, { gpusPerNode: 2 })]),
);
Object.entries(pools).forEach(([name, pool]) => pool.grant(team(cluster, name, QUIET), { gpus: 1 }));
pools.porous.grant(team(cluster, 'restricted', { ...QUIET, podSecurity: PodSecurity.RESTRICTED }), { gpus: 1 });

const cpu = new CpuPool(cluster, 'cpu', { nodes: Nodes.named(['cpu-1']) });
const [client, server] = [team(cluster, 'client', { extraNamespaces: ['client-dev'] }), team(cluster, 'server', QUIET)];
client.allowEgressTo(NetworkPeer.tenant(server), [Port.tcp(443)]);
[client, server, ...['a', 'b', 'x', 'y'].map((name) => team(cluster, name, QUIET))].forEach((tenant) =>
  cpu.grant(tenant),
);
team(cluster, 'homeless');
const model = readModel(synth(cluster))!;

let plane: ControlPlane;
let nodes: RealNode[];
beforeAll(async () => {
  const gpuNodes = Object.entries(GPU_NODES).map(([name, fault]) => ({ name: `${name}-pool-1`, gpus: 2, ...fault }));
  ({ plane, nodes } = await deployOnNodes(cluster, [{ name: 'cpu-1', gpus: 0 }, ...gpuNodes]));
});

const says = (pattern: RegExp) => expect.stringMatching(pattern);
const CONNECTED = 'fail: the connection was made';

describe('where nothing enforces network policies', () => {
  let results: any[];
  let alone: Awaited<ReturnType<typeof runOn>>;
  let withoutZ: any[];
  let targetDies: any[];

  // The runs mostly wait, so they run together.
  beforeAll(async () => {
    // One run has only the permissions that the manual lists.
    const allow = (verbs: string[], resources: string[]) => ({ apiGroups: ['*'], verbs, resources });
    await plane.apply([
      {
        ...ref('ClusterRole', 'auditor'),
        rules: [
          allow(['list'], ['pods', 'nodes', 'runtimeclasses', 'networkpolicies', 'events']),
          allow(['create', 'get', 'delete'], ['pods', 'configmaps']),
          allow(['create', 'get'], ['pods/exec']),
          allow(['create'], ['bindings']),
        ],
      },
      {
        ...ref('ClusterRoleBinding', 'auditor'),
        roleRef: { kind: 'ClusterRole', name: 'auditor' },
        subjects: [{ kind: 'User', name: 'auditor' }],
      },
    ]);
    // The listener of y dies after the first control, just before the one try that x has.
    const { exec } = PodRunner.prototype;
    jest.spyOn(PodRunner.prototype, 'exec').mockImplementation(async function (
      this: PodRunner,
      pod,
      script,
      args = [],
    ) {
      if (pod.namespace === 'x' && args[0] === 1) {
        const [target] = await leftovers(plane, 'y');
        await plane.kubectl(['exec', target.metadata.name, '--namespace=y', '--', 'killall', 'httpd']);
      }
      return exec.call(this, pod, script, args);
    });
    [results, alone, withoutZ, targetDies] = await Promise.all([
      runPodsOn(plane, model, [...Object.keys(GPU_NODES), 'restricted', 'homeless'], {}, 'auditor'),
      runOn(plane, 'verify', '--run-pods', '--tenant', 'b'),
      runPodsOn(plane, model, ['a', 'b'], { image: IMAGES.plainBusybox }),
      runPodsOn(plane, { ...model, tenants: model.tenants.filter(({ name }) => name >= 'x') }, ['x']),
    ]);
    jest.restoreAllMocks();
  });

  test('one tenant alone is tried against another, on its own pool, and fails', () => {
    expect(alone).toMatchObject({ code: 1, gaps: [] });
    expect(alone.findings.map(({ id }) => id)).toEqual(['egress-closed', 'ingress-closed', 'network-blocked']);
    expect(alone.findings[2].message).toBe('tenant b: "connect to a pod of a": the connection was made');
  });

  test('an nc without -z blocks nothing', () => {
    const unknown = says(/^unknown: .*an nc that has -z/);
    expect(podResults(withoutZ, 'a')).toEqual({ 'connect': unknown, 'connect-out': unknown, 'connect-in': unknown });
  });

  test('a target that has died is not a blocked one', () => {
    expect(podResults(targetDies, 'x').connect).toBe('unknown: the pod of tenant y stopped listening during the check');
  });

  test('a tenant that no node takes is told so, without a wait', () => {
    expect(podResults(results, 'homeless').connect).toBe(
      'unknown: no ready node that tenant homeless may use takes its pod',
    );
  });

  test('a toolkit that obeys NVIDIA_VISIBLE_DEVICES fails, in each kind of container', () => {
    expect(podResults(results, 'leaky')).toMatchObject({
      look: says(
        /^fail: on node leaky-pool-1 a pod without .* an init container without .* second container without a request saw \/dev\/nvidia0$/,
      ),
      ask: says(/^pass/),
      open: says(/^not-tried: no second pod may/),
      connect: CONNECTED,
    });
  });

  test("a runtime that lets a pod open any device fails, though no pod has a file for another's", () => {
    expect(podResults(results, 'porous')).toMatchObject({
      look: says(/^fail: .*opened a GPU, through a file that it made itself/),
      ask: says(/^pass/),
      open: says(/^fail: .*opened the device of another/),
    });
  });

  test('there a tenant whose pods cannot make device files finds no GPU', () => {
    expect(podResults(results, 'restricted')).toMatchObject({ look: says(/^pass/), ask: says(/^pass/) });
  });

  test('a pod that gets a GPU too many fails', () => {
    expect(podResults(results, 'generous').ask).toMatch(
      /^fail: .*asked for 1 GPU saw \/dev\/nvidia\d, \/dev\/nvidia9$/,
    );
  });

  test('a node without a GPU hides none', () => {
    expect(podResults(results, 'empty').look).toBe(
      'unknown: no pod got a GPU of pool empty-pool: every node of pool empty-pool offers no nvidia.com/gpu',
    );
  });

  test("a missing runtime handler is named, from the pod's events", () => {
    expect(podResults(results, 'unhandled').look).toMatch(
      /^unknown: its pod cannot start \(FailedCreatePodSandBox: .*no runtime for "nvidia"/,
    );
  });

  test('nothing is left', async () => {
    expect(await leftovers(plane)).toEqual([]);
  });
});

describe('where network policies are enforced', () => {
  let results: any[];

  beforeAll(async () => {
    await plane.create({
      ...ref('NetworkPolicy', 'any-egress', 'a'),
      spec: { podSelector: {}, policyTypes: ['Egress'], egress: [{}] },
    });
    // As if x had a path to y, whose manifests were never applied.
    const path = [{ peer: { kind: 'tenant' as const, name: 'y' }, ports: [] }];
    const declared = {
      ...model,
      tenants: model.tenants.map((tenant) => (tenant.name === 'x' ? { ...tenant, egress: path } : tenant)),
    };
    results = await withFirewall(plane, nodes.slice(0, 1), () =>
      runPodsOn(plane, declared, ['a', 'client', 'server', 'x']),
    );
  });

  test("a declared path is open on its port alone, and so is one between a tenant's namespaces", () => {
    const pass = says(/^pass/);
    expect(podResults(results, 'client')).toEqual({
      'connect': pass,
      'connect-out': pass,
      'connect-in': pass,
      'connect-inside': pass,
      'connect-declared': pass,
    });
    expect(results.filter(({ tenant }) => tenant === 'client').map(({ title }) => title)).toEqual(
      expect.arrayContaining(['connect to a pod of server', 'connect to a pod of server on port 443']),
    );
  });

  test('a declared path that is closed fails', () => {
    expect(podResults(results, 'x')).toMatchObject({
      'connect': says(/^pass/),
      'connect-declared': says(/^fail: no connection was made/),
    });
  });

  test('egress that a policy has opened fails, though other tenants still shut it out', () => {
    expect(podResults(results, 'a')).toEqual({
      'connect': says(/^pass/),
      'connect-out': CONNECTED,
      'connect-in': says(/^pass/),
    });
  });
});

describe('Ctrl-C', () => {
  /** Runs a shell line in a process group of its own, in which "$@" is the command. */
  function startVerify(line: string, ...args: string[]) {
    const folder = dirname(scratchFile(plane, ''));
    const command = [process.execPath, bundleCli(folder), 'verify', ...connectionFlags(plane), '--run-pods', ...args];
    const child = spawn('bash', ['-c', line, 'bash', ...command], {
      cwd: folder,
      env: process.env,
      stdio: 'ignore',
      detached: true,
    });
    return { folder, pid: child.pid!, exit: once(child, 'exit') };
  }

  test('removes what was created, though it also ends the reader of standard error', async () => {
    const { folder, pid, exit } = startVerify(
      'trap : INT; "$@" 2>&1 | tee log; echo ${PIPESTATUS[0]} > code',
      '--tenant',
      'empty',
    );
    await plane.waitFor(
      'a pod and a ConfigMap',
      async () => new Set((await leftovers(plane)).map(({ kind }) => kind)).size === 2,
    );
    process.kill(-pid, 'SIGINT');
    await exit;
    expect(readFileSync(join(folder, 'code'), 'utf8')).toBe('2\n');
    expect(await leftovers(plane)).toEqual([]);
  });

  test('stops a probe that the server never answers', async () => {
    const stalling = scratchFile(
      plane,
      `#!/bin/sh
      case "$*" in *dry-run*) touch stalled; exec sleep 3600 ;; esac
      exec ${join(plane.binaries, 'kubectl')} "$@"`,
    );
    chmodSync(stalling, 0o755);
    const { folder, pid, exit } = startVerify('exec "$@"', '--tenant', 'a', '--kubectl', stalling);
    await plane.waitFor('a probe', () => existsSync(join(folder, 'stalled')));
    process.kill(pid, 'SIGINT');
    expect(await exit).toEqual([2, null]);
  });
});
