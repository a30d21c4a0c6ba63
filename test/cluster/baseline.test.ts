import { ControlPlane, KubeObject, ref, Result, sharedControlPlane, VERSIONS } from './harness';
import { Enforcement } from '../../src';
import { adminOf, newCluster, synth, team } from '../support/declare';

interface Case {
  spec?: object;
  annotations?: object;
  container?: object;
}

const context = (securityContext: object): Case => ({ container: { securityContext } });
const add = (...names: string[]) => context({ capabilities: { add: names } });
/** Settings that the pod and each container can carry. */
const anywhere = (...settings: object[]): Case[] =>
  settings.flatMap((securityContext) => [{ spec: { securityContext } }, context(securityContext)]);
const profiles = [{ type: 'RuntimeDefault' }, { type: 'Localhost', localhostProfile: 'mine' }, { type: 'Unconfined' }];
const handlers = [undefined, '192.0.2.1'].flatMap((host) => [
  { httpGet: { host, port: 80 } },
  { tcpSocket: { host, port: 80 } },
]);

/** By the name of Pod Security's check. Its own verdict is the oracle, so none is written here. */
const CHECKS: Record<string, Case[]> = {
  hostNamespaces: ['hostNetwork', 'hostPID', 'hostIPC'].flatMap((field) =>
    [true, false].map((on) => ({ spec: { [field]: on } })),
  ),
  privileged: [true, false].map((privileged) => context({ privileged })),
  capabilities: [
    add(
      'AUDIT_WRITE',
      'CHOWN',
      'DAC_OVERRIDE',
      'FOWNER',
      'FSETID',
      'KILL',
      'MKNOD',
      'NET_BIND_SERVICE',
      'SETFCAP',
      'SETGID',
      'SETPCAP',
      'SETUID',
      'SYS_CHROOT',
    ),
    ...[
      'SYS_ADMIN',
      'NET_ADMIN',
      'NET_RAW',
      'SYS_PTRACE',
      'ALL',
      'CAP_CHOWN',
      'chown',
      'CAP_IPC_LOCK',
      'ipc_lock',
      '',
    ].map((name) => add(name)),
    add('IPC_LOCK', 'SYS_ADMIN'),
    context({ capabilities: { drop: ['ALL'] } }),
  ],
  hostPathVolumes: [{ hostPath: { path: '/' } }, { emptyDir: {} }].map((source) => ({
    spec: {
      volumes: [
        { name: 'first', emptyDir: {} },
        { name: 'data', ...source },
      ],
    },
  })),
  hostPorts: [0, 8080].map((hostPort) => ({
    container: { ports: [{ containerPort: 79 }, { containerPort: 80, hostPort }] },
  })),
  appArmorProfile: [
    ...anywhere(...profiles.map((appArmorProfile) => ({ appArmorProfile }))),
    ...['', 'runtime/default', 'localhost/mine', 'unconfined'].map((value) => ({
      annotations: { 'container.apparmor.security.beta.kubernetes.io/main': value },
    })),
  ],
  seLinuxOptions: anywhere(
    ...[
      ...['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t', 'spc_t'].map((type) => ({
        type,
      })),
      { user: 'system_u' },
      { user: '' },
      { role: 'system_r' },
      { level: 's0:c1,c2' },
    ].map((seLinuxOptions) => ({ seLinuxOptions })),
  ),
  procMount: ['Default', 'Unmasked'].map((procMount) => ({ ...context({ procMount }), spec: { hostUsers: false } })),
  seccompProfile: [
    ...anywhere(...profiles.map((seccompProfile) => ({ seccompProfile }))),
    { annotations: { 'seccomp.security.alpha.kubernetes.io/pod': 'unconfined' } },
  ],
  sysctls: [
    'kernel.shm_rmid_forced',
    'kernel.msgmax',
    'kernel/shm_rmid_forced',
    'net.core.somaxconn',
    ...[
      'ip_local_port_range',
      'ip_local_reserved_ports',
      'ip_unprivileged_port_start',
      'ping_group_range',
      'ip_forward',
    ].map((name) => `net.ipv4.${name}`),
    ...[
      'syncookies',
      'fin_timeout',
      'keepalive_intvl',
      'keepalive_probes',
      'keepalive_time',
      'rmem',
      'wmem',
      'notsent_lowat',
      'slow_start_after_idle',
    ].map((name) => `net.ipv4.tcp_${name}`),
  ].map((name) => ({ spec: { securityContext: { sysctls: [{ name, value: '1' }] } } })),
  windowsHostProcess: [
    ...anywhere({ windowsOptions: { hostProcess: false } }),
    // The server takes a host process only on the host's network, and only if every container is one.
    { spec: { hostNetwork: true, securityContext: { windowsOptions: { hostProcess: true } } } },
  ],
  hostProbesAndHostLifecycle: handlers.flatMap((handler) => [
    ...['livenessProbe', 'readinessProbe', 'startupProbe'].map((probe) => ({ container: { [probe]: handler } })),
    ...['postStart', 'preStop'].map((hook) => ({ container: { lifecycle: { [hook]: handler } } })),
  ]),
};

/** On 1.30 the server drops procMount, and Pod Security has no check of probes yet. */
const NOTHING_TO_REFUSE: Record<string, string[]> = { '1.30': ['procMount', 'hostProbesAndHostLifecycle'] };

const GROUPS = ['containers', 'initContainers', 'ephemeralContainers'] as const;
type Group = (typeof GROUPS)[number];
const main = { name: 'main', image: 'workload' };

function podOf(
  namespace: string,
  name: string,
  { spec, annotations, container }: Case,
  group: Group = 'containers',
): KubeObject {
  const second = { name: 'second', image: 'workload', ...container };
  // Only an init container that keeps running may have probes.
  const containers =
    group === 'containers'
      ? { containers: [main, second] }
      : { containers: [main], initContainers: [{ ...second, restartPolicy: 'Always' }] };
  return { ...ref('Pod'), metadata: { name, namespace, annotations }, spec: { ...containers, ...spec } };
}

function verdictOf({ ok, message }: Result, refusal: string) {
  return ok ? 'admitted' : message.includes(refusal) ? 'refused' : message;
}

describe.each(VERSIONS)('the baseline of a tenant with IPC_LOCK on Kubernetes %s', (version) => {
  let plane: ControlPlane;
  const attempt = (namespace: string, entry: Case, group: Group = 'containers') =>
    group === 'ephemeralContainers'
      ? plane.try.patch(
          ref('Pod', 'spec' in entry ? 'own-users' : 'running', namespace),
          { spec: { ephemeralContainers: [{ name: 'debug', image: 'shell', ...entry.container }] } },
          { subresource: 'ephemeralcontainers', dryRun: true },
        )
      : plane.try.create(podOf(namespace, 'case', entry, group), { dryRun: true });

  beforeAll(async () => {
    const cluster = newCluster({ kubernetesVersion: version });
    const allowedCapabilities = ['IPC_LOCK'];
    // With the other rules off, a refusal here can only be the baseline's.
    team(cluster, 'ours', { allowedCapabilities, adoption: { admission: Enforcement.OFF } });
    team(cluster, 'rdma', { allowedCapabilities });
    team(cluster, 'staged', { allowedCapabilities, adoption: { podSecurity: Enforcement.WARN } });
    team(cluster, 'profiler', { allowedCapabilities: ['SYS_PTRACE'] });
    team(cluster, 'plain');

    plane = await sharedControlPlane(version);
    for (const namespace of ['ours', 'theirs']) {
      await plane.createNamespace(namespace);
      await plane.create(podOf(namespace, 'running', {}));
      await plane.create(podOf(namespace, 'own-users', { spec: { hostUsers: false } }));
      await plane.create(podOf(namespace, 'old', { spec: { hostPID: true } }));
    }
    await plane.patch(ref('Namespace', 'theirs'), {
      metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } },
    });
    await plane.install(synth(cluster));
  });
  afterAll(() => plane.stop());

  test.each(Object.keys(CHECKS))("its verdicts on %s equal Pod Security's", async (check) => {
    const seen = new Set<string>();
    for (const entry of CHECKS[check]) {
      // An ephemeral container can have no ports, probes or hooks.
      const groups = !entry.container
        ? GROUPS.slice(0, 1)
        : 'securityContext' in entry.container
          ? GROUPS
          : GROUPS.slice(0, 2);
      for (const group of groups) {
        const [theirs, ours] = await Promise.all([attempt('theirs', entry, group), attempt('ours', entry, group)]);
        const verdict = verdictOf(theirs, 'violates PodSecurity');
        expect({ entry, group, verdict: verdictOf(ours, '[baseline]') }).toEqual({ entry, group, verdict });
        seen.add(verdict);
      }
    }
    expect([...seen].sort()).toEqual(
      NOTHING_TO_REFUSE[version]?.includes(check) ? ['admitted'] : ['admitted', 'refused'],
    );
  });

  test.each(GROUPS)('the named capability is the one difference in %s', async (group) => {
    expect((await attempt('theirs', add('IPC_LOCK', 'CHOWN'), group)).message).toContain('violates PodSecurity');
    expect((await attempt('ours', add('IPC_LOCK', 'CHOWN'), group)).message).toBe('');
  });

  test.each([
    ['a label', { metadata: { labels: { seen: 'yes' } } }, 'admitted'],
    ['a deadline', { spec: { activeDeadlineSeconds: 60 } }, 'admitted'],
    ['an image', [{ op: 'replace', path: '/spec/containers/1/image', value: 'other' }], 'refused'],
  ])('both treat a change of %s on an older, offending pod alike', async (_, patch, verdict) => {
    const change = (namespace: string) => plane.try.patch(ref('Pod', 'old', namespace), patch, { dryRun: true });
    expect(verdictOf(await change('theirs'), 'violates PodSecurity')).toBe(verdict);
    expect(verdictOf(await change('ours'), '[baseline]')).toBe(verdict);
  });

  test("with every rule on, the capability is the named tenant's alone", async () => {
    const create = async (tenant: string, entry: Case) =>
      (await plane.try.create(podOf(tenant, 'case', entry), { as: adminOf(tenant), dryRun: true })).message;
    expect(await create('rdma', add('IPC_LOCK'))).toBe('');
    expect(await create('rdma', add('IPC_LOCK', 'SYS_PTRACE'))).toContain('[baseline]');
    expect(await create('profiler', add('SYS_PTRACE'))).toBe('');
    expect(await create('profiler', add('IPC_LOCK'))).toContain('[baseline]');
    expect(await create('plain', add('IPC_LOCK'))).toContain('violates PodSecurity');
  });

  test('while Pod Security is staged, the stand-in warns', async () => {
    expect(await attempt('staged', context({ privileged: true }))).toMatchObject({
      ok: true,
      warnings: [expect.stringContaining('[baseline]')],
    });
    expect(await attempt('staged', add('IPC_LOCK'))).toMatchObject({ ok: true, warnings: [] });
  });
});
