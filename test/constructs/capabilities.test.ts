import { Enforcement, GpuTenantProps, PodSecurity } from '../../src';
import { find, newCluster, synth, team } from '../support/declare';

function declare(props: GpuTenantProps) {
  const cluster = newCluster();
  team(cluster, 'team', props);
  const objects = synth(cluster);
  return {
    objects,
    namespace: find(objects, 'Namespace', 'team').metadata,
    warnings: cluster.warnings.map(({ id }) => id),
  };
}

const ENFORCE = 'pod-security.kubernetes.io/enforce';

describe('allowedCapabilities', () => {
  test("our policy takes Pod Security's place, and the name is read however it is spelt", () => {
    const { namespace, warnings } = declare({ allowedCapabilities: ['cap_ipc_lock', 'IPC_LOCK'] });
    expect(namespace.labels).toMatchObject({ [ENFORCE]: 'privileged', 'gpu-tenancy/baseline': 'deny' });
    expect(namespace.annotations['gpu-tenancy/rules']).toBe('capability=IPC_LOCK');
    expect(warnings).toEqual([]);
  });

  test('one that the baseline has anyway leaves Pod Security in charge', () => {
    expect(declare({ allowedCapabilities: ['CHOWN'] }).namespace.labels[ENFORCE]).toBe('baseline');
  });

  test.each([
    'SYS_ADMIN',
    'cap_sys_admin',
    'ALL',
    'SYS_MODULE',
    'SYS_RAWIO',
    'SYS_BOOT',
    'SYS_TIME',
    'DAC_READ_SEARCH',
    'BPF',
    'PERFMON',
    'MAC_ADMIN',
    'SYSLOG',
    'IPC_LOCKS',
  ])('%s is never allowed', (name) => {
    expect(() => declare({ allowedCapabilities: [name] })).toThrow('never allowed');
  });

  test.each(['NET_ADMIN', 'NET_RAW'])('%s warns that it weakens network isolation', (name) => {
    expect(declare({ allowedCapabilities: [name] }).warnings).toEqual(['net-admin-weakens-network']);
  });

  test('it is refused where the rest of the level could not be kept', () => {
    const allowedCapabilities = ['IPC_LOCK'];
    expect(() => declare({ allowedCapabilities, podSecurity: PodSecurity.RESTRICTED })).toThrow(
      '[unsupported-combination]',
    );
    expect(() => team(newCluster({ enforcement: Enforcement.OFF }), 'team', { allowedCapabilities })).toThrow(
      '[unsupported-combination]',
    );
  });
});

describe('other ways out', () => {
  test('an extra ClusterRole is bound to the admins, in the namespace only', () => {
    const { objects } = declare({ extraClusterRoles: ['rayjob-editor-role'] });
    expect(find(objects, 'RoleBinding', 'team.rayjob-editor-role')).toMatchObject({
      metadata: { namespace: 'team' },
      roleRef: { kind: 'ClusterRole', name: 'rayjob-editor-role' },
      subjects: [{ kind: 'Group', name: 'team' }],
    });
    expect(() => declare({ extraClusterRoles: ['cluster-admin'] })).toThrow('[reserved-name]');
  });

  test('namespace labels can join a mesh, but cannot switch a control off', () => {
    expect(declare({ namespaceLabels: { 'istio-injection': 'enabled' } }).namespace.labels['istio-injection']).toBe(
      'enabled',
    );
    expect(() => declare({ namespaceLabels: { [ENFORCE]: 'privileged' } })).toThrow('[reserved-name]');
    expect(() => declare({ namespaceLabels: { 'gpu-tenancy/admission': 'off' } })).toThrow('[reserved-name]');
  });
});
