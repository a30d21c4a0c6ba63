import { hasGroups } from '../../model/groups';
import { poolObjectName } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, lit } from '../cel';
import { P } from '../facts';
import { poolClassOf, suggest } from '../pod-variables';
import { withSpec } from '../probes/ordinary-pod';
import { changingGpuPod, judgedAsWritten } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

function checks(model: ClusterModel): Check[] {
  const orOfItsGroup = !hasGroups(model) ? '' : ' ' + cel`
    || variables.groups.exists(members,
      variables.pinned.all(p, p in members) && members.exists(p, ${poolClassOf(model)} == variables.spec.priorityClassName))`;
  return [
    {
      holds: cel`
        !variables.judgePlacement || size(variables.asked) == 0
        || variables.pinned.all(p, ${P.priorityClass} in ['', string(variables.spec.?priorityClassName.orValue(''))])`,
      message: 'this namespace\'s pools share a resource name, so the pool\'s own priority class counts the pod against its quota',
      detail: suggest(': set priorityClassName: ', P.priorityClass),
    },
    {
      holds: cel`
        !variables.judgePlacement || size(variables.asked) == 0 || !variables.spec.?priorityClassName.orValue('').startsWith(${lit(poolObjectName(''))})
        || variables.pinned.all(p, ${poolClassOf(model)} == variables.spec.priorityClassName)${orOfItsGroup}`,
      message: 'this priority class would count the pod against another pool\'s quota; remove priorityClassName, or use that of the pod\'s own pool',
    },
  ];
}

export const poolPriorityClassRule = defineRule({
  id: 'pool-priority-class',
  summary: 'where pools share a resource name, pods carry their pool\'s priority class',
  refuses: 'A pod without the class that counts it against its pool, or with another pool\'s',
  tightened: { since: '0.2.0', refuses: 'A pod with devices that carries another pool\'s class', wayOut: 'Its own pool\'s class' },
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
    {
      id: 'miscounted-pool',
      title: 'count a pod of the default pool against another pool',
      since: '0.2.0',
      build: (context) => {
        const priorityClassName = context.routes.find(({ priorityClass }) => priorityClass)?.priorityClass;
        return changingGpuPod(
          (device) => priorityClassName !== undefined && !device.route.priorityClass && !device.route.queue,
          (pod) => withSpec(pod, { priorityClassName }),
        )(context);
      },
    },
  ],
});
