// Stands in for Pod Security where a tenant may add a capability, for which Pod Security has no exemption. Pod
// Security's probes try it.
import { NO_PROBE_HOST } from './probe-host';
import {
  allowedAsOf,
  APP_ARMOR_PREFIX,
  BASELINE_CAPABILITIES,
  SELINUX_TYPES,
  SYSCTLS,
} from '../../kube/pod-security-levels';
import { atLeast } from '../../util/versions';
import { cel, list, lit } from '../cel';
import { hasToken } from '../facts';
import { Check, defineRule } from '../rule';

function allowedIn(version: string, additions: Record<string, string[]>): string {
  return list(allowedAsOf(version, additions));
}

const check = (holds: string, fix: string): Check => ({
  holds,
  message: `Pod Security's baseline applies here: ${fix}`,
});
const confined = (profile: string): string =>
  `variables.contexts.all(s, s.?${profile}.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost'])`;

function checks(version: string): Check[] {
  return [
    check(
      '![variables.spec.?hostNetwork, variables.spec.?hostPID, variables.spec.?hostIPC].exists(on, on.orValue(false))',
      'remove hostNetwork, hostPID and hostIPC',
    ),
    check('!variables.contexts.exists(s, s.?privileged.orValue(false))', 'remove privileged: true'),
    check(
      cel`
        variables.contexts.all(s, s.?capabilities.?add.orValue([]).all(name,
          name in ${list(BASELINE_CAPABILITIES)} || ${hasToken('capability', 'name')}))`,
      "under capabilities.add keep only the default ones and the tenant's allowedCapabilities",
    ),
    check('!variables.spec.?volumes.orValue([]).exists(v, has(v.hostPath))', 'remove hostPath volumes'),
    check(
      'variables.containers.all(c, c.?ports.orValue([]).all(port, port.?hostPort.orValue(0) == 0))',
      'remove hostPort',
    ),
    check(confined('seccompProfile'), 'set seccompProfile.type to RuntimeDefault or Localhost'),
    check(
      cel`
      ${confined('appArmorProfile')} && variables.annotations.all(key, !key.startsWith(${lit(APP_ARMOR_PREFIX)})
        || variables.annotations[key] in ['', 'runtime/default']
          || variables.annotations[key].startsWith('localhost/'))`,
      'set the AppArmor profile to RuntimeDefault or Localhost',
    ),
    check(
      cel`
      variables.contexts.all(s, !has(s.seLinuxOptions) || (!has(s.seLinuxOptions.user) && !has(s.seLinuxOptions.role)
        && s.seLinuxOptions.?type.orValue('') in ${allowedIn(version, SELINUX_TYPES)}))`,
      "remove user, role and any type but a container's from seLinuxOptions",
    ),
    check(
      cel`
        ${atLeast(version, '1.35') ? '!variables.spec.?hostUsers.orValue(true) ||' : ''}
        variables.contexts.all(s, s.?procMount.orValue('Default') == 'Default')`,
      'remove procMount',
    ),
    check(
      `variables.spec.?securityContext.?sysctls.orValue([]).all(s, s.name in ${allowedIn(version, SYSCTLS)})`,
      'remove the unsafe sysctls',
    ),
    check('!variables.contexts.exists(s, s.?windowsOptions.?hostProcess.orValue(false))', 'remove hostProcess: true'),
    ...(atLeast(version, '1.34')
      ? [check(`variables.containers.all(c, ${NO_PROBE_HOST})`, 'remove host from probes and lifecycle hooks')]
      : []),
  ];
}

export const baselineRule = defineRule({
  id: 'baseline',
  summary: "Pod Security's baseline, except for the allowed capabilities",
  refuses: "What Pod Security's baseline refuses, for a tenant whose `allowedCapabilities` make this rule replace it",
  hasIndependentChecks: true,
  checks: {
    baseline: ({ settings }) => checks(settings.kubernetesVersion),
  },
  probes: [],
});
