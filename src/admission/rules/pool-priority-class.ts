import { hasGroups } from '../../model/groups';
import { poolObjectName } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, lit } from '../cel';
import { P, tokenValues } from '../facts';
import { ifOnLoan } from '../on-loan';
import { poolClassOf, suggest } from '../pod-variables';
import { deviceOf, gpuPod, ProbePod, withSpec } from '../probes/ordinary-pod';
import { changingGpuPod, judgedAsWritten } from '../probes/pod-attempts';
import { creating, ProbeCase, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

const CLASS = 'variables.spec.priorityClassName';
const HAS_A_POOLS_CLASS = `variables.spec.?priorityClassName.orValue('').startsWith(${lit(poolObjectName(''))})`;

/** Whether the pod's class is one of those of the pool in `p`. */
export function hasClassOfPool(model: ClusterModel): string {
  const isPlain = `${poolClassOf(model)} == ${CLASS}`;
  const isOfLevel = `level[0] == ${P.name} && level[2] == ${CLASS}`;
  return model.settings.priorityLevels ? `(${isPlain} || variables.levels.exists(level, ${isOfLevel}))` : isPlain;
}

/** Each is a pool, a priority level, and the class that stands for both. */
export function levelsVariable({ settings }: ClusterModel): Record<string, string> {
  return settings.priorityLevels ? { levels: `${tokenValues('level')}.map(level, level.split('='))` } : {};
}

function checks(model: ClusterModel): Check[] {
  const orOfItsGroup = !hasGroups(model)
    ? ''
    : ' ' +
      cel`
    || variables.groups.exists(members,
      variables.pinned.all(p, p in members) && members.exists(p, ${hasClassOfPool(model)}))`;
  const suggestLevel = cel`
    + (variables.levels.filter(level, size(variables.suggested) > 0 && level[0] == variables.suggested[0][0]
      && level[1] == variables.spec.?priorityClassName.orValue(''))
      .map(level, ', or ' + level[2] + ' to keep the priority ' + level[1]) + [''])[0]`;
  return [
    {
      variables: levelsVariable(model),
      holds: cel`
        !variables.judgePlacement || size(variables.asked) == 0
        || variables.pinned.all(p, ${P.priorityClass} == '') || ${ifOnLoan(model, 'true', HAS_A_POOLS_CLASS)}`,
      message:
        "this namespace's pools share a resource name, " +
        "so the pool's own priority class counts the pod against its quota",
      detail:
        suggest(': set priorityClassName: ', P.priorityClass) +
        (model.settings.priorityLevels ? ` ${suggestLevel}` : ''),
    },
    {
      holds: cel`
        !variables.judgePlacement || size(variables.asked) == 0
        || !${HAS_A_POOLS_CLASS} || variables.pinned.all(p, ${hasClassOfPool(model)})${orOfItsGroup}`,
      message:
        "this priority class would count the pod against another pool's quota; " +
        "remove priorityClassName, or use that of the pod's own pool",
    },
  ];
}

/** With no class at all, and with each level in place of the pool's class for it. */
function withoutPoolsClass(context: ProbeContext): ProbeCase[] {
  const device = deviceOf(context, (each) => each.route.priorityClass !== undefined && judgedAsWritten(each, context));
  if (!device) {
    return [];
  }
  const naming = (priorityClassName?: string): ProbePod => withSpec(gpuPod(context, device), { priorityClassName });
  const { priorityClass, levelClasses } = device.route;
  return [
    creating(naming(priorityClass), naming()),
    ...[...levelClasses].map(([level, ofPool]) => creating(naming(ofPool), naming(level))),
  ];
}

export const poolPriorityClassRule = defineRule({
  id: 'pool-priority-class',
  summary: "where pools share a resource name, pods carry their pool's priority class",
  refuses: "A pod without the class that counts it against its pool, or with another pool's",
  field: ['spec', 'priorityClassName'],
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'uncounted-pool',
      title: 'leave out the priority class that counts a pod against its pool',
      build: withoutPoolsClass,
    },
    {
      id: 'miscounted-pool',
      title: 'count a pod of the default pool against another pool',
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
