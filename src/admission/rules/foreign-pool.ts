import { poolLabelKey, poolTaintKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, lit } from '../cel';
import { P } from '../facts';
import { suggest } from '../pod-variables';
import { cpuPod, ProbePod, withSpec, withToleration } from '../probes/ordinary-pod';
import { addingToleration, changing, foreignPool, foreignPools, foreignToleration } from '../probes/pod-attempts';
import { creating } from '../probes/probe';
import { Check, defineRule } from '../rule';

const isHeld = (name: string): string => `variables.pools.exists(p, ${P.name} == ${name})`;

function checks({ settings }: ClusterModel): Check[] {
  const [labelKey, taintKey] = [lit(poolLabelKey(settings)), lit(poolTaintKey(settings))];
  const value = "t.?value.orValue('')";
  return [
    {
      holds: cel`
        variables.newTolerations.all(t, t.?key.orValue('') != ${taintKey} || (t.?operator.orValue('Equal') == 'Equal'
          && ${isHeld(value)}))
        && (!variables.judgePlacement || !(${labelKey} in variables.selector)
          || ${isHeld(`variables.selector[${labelKey}]`)})`,
      message:
        'the pod tolerates or selects a pool that was not granted; ' +
        `remove that ${poolTaintKey(settings)} toleration or selector`,
      detail: suggest(", and to use a granted pool add to the pod's spec ", P.fix),
    },
    {
      // After nodeTaintPrefix changes, a node keeps its taint under the earlier prefix until something taints it again.
      holds: cel`
        variables.newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != ${taintKey}).all(t,
          t.?operator.orValue('Equal') == 'Equal' && ${isHeld(value)}
          || variables.pools.exists(p, ${P.taints}.split(',').exists(taint, taint.startsWith(t.key + '='))))`,
      message:
        'under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; ' +
        'remove it, ' +
        'or ask the platform to declare those nodes as a pool and grant it',
    },
  ];
}

export const foreignPoolRule = defineRule({
  id: 'foreign-pool',
  summary: 'pods neither tolerate nor select a pool that was not granted',
  refuses: 'A toleration or selector for a pool that was not granted, under any `nodeTaintPrefix`',
  wayOut: 'A grant',
  field: ['spec', 'tolerations'],
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'copied-toleration',
      title: 'copy the toleration of a pool that was not granted',
      build: (context) =>
        foreignPools(context).map((pool) =>
          creating(cpuPod(context), withToleration(cpuPod(context), foreignToleration(context, pool))),
        ),
    },
    {
      id: 'earlier-prefix',
      title: 'tolerate the pools under an earlier taint prefix',
      build: (context) => {
        const tolerating = (key: string): ProbePod =>
          withToleration(cpuPod(context), { key, value: foreignPool(context) });
        return creating(tolerating('earlier.invalid/rack'), tolerating('earlier.invalid/pool'));
      },
    },
    {
      id: 'valueless-toleration',
      title: 'tolerate every pool',
      build: changing((pod, { model }) =>
        withToleration(pod, { key: poolTaintKey(model.settings), operator: 'Exists' }),
      ),
    },
    {
      id: 'foreign-selector',
      title: 'select a pool that was not granted',
      build: changing((pod, context) =>
        withSpec(pod, { nodeSelector: { [poolLabelKey(context.model.settings)]: foreignPool(context) } }),
      ),
    },
    {
      id: 'later-toleration',
      title: "add another pool's toleration to a pending pod",
      build: addingToleration(foreignToleration),
    },
  ],
});
