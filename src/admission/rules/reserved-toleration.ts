import { isConfined } from '../../model/holdings';
import { reservedTaintKeys, vendorsIn } from '../../model/posture';
import { ClusterModel } from '../../model/types';
import { cel, list } from '../cel';
import { P } from '../facts';
import { cpuPod, withToleration } from '../probes/ordinary-pod';
import { addingToleration, changing } from '../probes/pod-attempts';
import { creating } from '../probes/probe';
import { Check, defineRule } from '../rule';

function checks(model: ClusterModel): Check[] {
  const reserved = reservedTaintKeys(model);
  return [
    {
      holds: cel`
        variables.newTolerations.all(t, has(t.key) && (!(t.key in ${list(reserved)})
          || (variables.gated ? variables.pools
            : variables.pinned).exists(p, ${P.taints}.split(',').exists(taint, taint.startsWith(t.key + '=')))))`,
      message:
        'these nodes are not for tenants; ' +
        `remove each toleration that has no key, or one of the keys ${reserved.join(', ')}`,
    },
  ];
}

export const reservedTolerationRule = defineRule({
  id: 'reserved-toleration',
  summary: "no keyless toleration, and none of the control plane's or another reserved taint",
  refuses:
    "A keyless toleration; one of a control plane, `CriticalAddonsOnly`, the cluster's `reservedTaints`, " +
    "or with AMD's cards `amd-dcm`",
  field: ['spec', 'tolerations'],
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
      waived: ({ routes, tenant }) =>
        isConfined(tenant) &&
        routes.some(({ taints }) => taints.some(({ key }) => key === 'node-role.kubernetes.io/control-plane')),
      build: changing((pod) =>
        withToleration(pod, { key: 'node-role.kubernetes.io/control-plane', operator: 'Exists' }),
      ),
    },
    {
      id: 'partitioning-toleration',
      title: "stay on a node while its vendor's agent divides the cards",
      build: (context) =>
        vendorsIn(context.model)
          .flatMap(({ taints }) => taints)
          .map((key) => creating(cpuPod(context), withToleration(cpuPod(context), { key, operator: 'Exists' }))),
    },
    {
      id: 'later-keyless-toleration',
      title: 'add a keyless toleration to it',
      build: addingToleration(() => ({ operator: 'Exists' })),
    },
  ],
});
