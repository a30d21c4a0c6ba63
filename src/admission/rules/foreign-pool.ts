import { poolLabelKey, poolTaintKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, lit } from '../cel';
import { P } from '../facts';
import { suggest } from '../pod-variables';
import { withSpec, withToleration } from '../probes/ordinary-pod';
import { addingToleration, changing, foreignPool, foreignToleration } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

const isHeld = (name: string): string => `variables.pools.exists(p, ${P.name} == ${name})`;

function checks({ settings }: ClusterModel): Check[] {
  const [labelKey, taintKey] = [lit(poolLabelKey(settings)), lit(poolTaintKey(settings))];
  return [
    {
      holds: cel`
        variables.newTolerations.all(t, t.?key.orValue('') != ${taintKey} || (t.?operator.orValue('Equal') == 'Equal' && ${isHeld('t.?value.orValue(\'\')')}))
        && (!variables.judgePlacement || !(${labelKey} in variables.selector) || ${isHeld(`variables.selector[${labelKey}]`)})`,
      message: `the pod tolerates or selects a pool that was not granted; remove that ${poolTaintKey(settings)} toleration or selector`,
      detail: suggest(', and to use a granted pool add to the pod\'s spec ', P.fix),
    },
  ];
}

export const foreignPoolRule = defineRule({
  id: 'foreign-pool',
  summary: 'pods neither tolerate nor select a pool that was not granted',
  refuses: 'A toleration or selector for a pool that was not granted',
  wayOut: 'A grant',
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'copied-toleration',
      title: 'copy the toleration of a pool that was not granted',
      build: changing((pod, context) => withToleration(pod, foreignToleration(context))),
    },
    {
      id: 'valueless-toleration',
      title: 'tolerate every pool',
      build: changing((pod, { model }) => withToleration(pod, { key: poolTaintKey(model.settings), operator: 'Exists' })),
    },
    {
      id: 'foreign-selector',
      title: 'select a pool that was not granted',
      build: changing((pod, context) => withSpec(pod, { nodeSelector: { [poolLabelKey(context.model.settings)]: foreignPool(context) } })),
    },
    { id: 'later-toleration', title: 'add another pool\'s toleration to a pending pod', build: addingToleration(foreignToleration) },
  ],
});
