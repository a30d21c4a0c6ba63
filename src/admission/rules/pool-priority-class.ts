import { cel } from '../cel';
import { P } from '../facts';
import { suggest } from '../pod-variables';
import { withSpec } from '../probes/ordinary-pod';
import { changingGpuPod, judgedAsWritten } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

function checks(): Check[] {
  return [
    {
      holds: cel`
        !variables.judgePlacement || size(variables.asked) == 0
        || variables.pinned.all(p, ${P.priorityClass} in ['', string(variables.spec.?priorityClassName.orValue(''))])`,
      message: 'this namespace\'s pools share a resource name, so the pool\'s own priority class counts the pod against its quota',
      detail: suggest(': set priorityClassName: ', P.priorityClass),
    },
  ];
}

export const poolPriorityClassRule = defineRule({
  id: 'pool-priority-class',
  summary: 'where pools share a resource name, pods carry their pool\'s priority class',
  refuses: 'A pod without the class that [counts it against its pool](tenants.md#quota)',
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'uncounted-pool',
      title: 'leave out the priority class that counts a pod against its pool',
      build: changingGpuPod(
        (device, context) => device.route.priorityClass !== undefined && judgedAsWritten(device, context),
        (pod) => withSpec(pod, { priorityClassName: undefined }),
      ),
    },
  ],
});
