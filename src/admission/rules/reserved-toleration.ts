import { isConfined } from '../../model/holdings';
import { SYSTEM_TAINTS } from '../../model/pod-limits';
import { ClusterModel } from '../../model/types';
import { cel, list } from '../cel';
import { P } from '../facts';
import { withToleration } from '../probes/ordinary-pod';
import { addingToleration, changing } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

function checks({ settings }: ClusterModel): Check[] {
  const reserved = [...SYSTEM_TAINTS, ...settings.reservedTaints];
  return [
    {
      holds: cel`
        variables.newTolerations.all(t, has(t.key) && (!(t.key in ${list(reserved)})
          || (variables.gated ? variables.pools : variables.pinned).exists(p, ${P.taints}.split(',').exists(taint, taint.startsWith(t.key + '=')))))`,
      message: `these nodes are not for tenants; remove each toleration that has no key, or one of the keys ${reserved.join(', ')}`,
    },
  ];
}

export const reservedTolerationRule = defineRule({
  id: 'reserved-toleration',
  summary: 'no keyless toleration, and none of the control plane\'s or another reserved taint',
  refuses: 'A keyless toleration; one of a control plane, `CriticalAddonsOnly` or the cluster\'s `reservedTaints`',
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'keyless-toleration',
      title: 'tolerate every taint',
      build: changing((pod) => withToleration(pod, { operator: 'Exists' })),
    },
    {
      id: 'control-plane-toleration',
      title: 'tolerate the control plane',
      waived: ({ routes, tenant }) => isConfined(tenant) && routes.some(({ taints }) => taints.some(({ key }) => key === 'node-role.kubernetes.io/control-plane')),
      build: changing((pod) => withToleration(pod, { key: 'node-role.kubernetes.io/control-plane', operator: 'Exists' })),
    },
    { id: 'later-keyless-toleration', title: 'add a keyless toleration to it', build: addingToleration(() => ({ operator: 'Exists' })) },
  ],
});
