// Without its taint a node takes anyone's pods, and NVIDIA's agents act on a new config label at once.
// Admission cannot see a node's pods, so a cordon stands in for a drain.
import { poolLabelKey, poolTaintKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { CONFIG_LABELS } from '../../nvidia/names';
import { cel, list, lit } from '../cel';
import { patch, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

const labelsOf = (node: string): string => `dyn(${node}.metadata).?labels.orValue({})`;

function checks({ settings }: ClusterModel): Check[] {
  const labelKey = poolLabelKey(settings);
  const poolTaints = (node: string): string => cel`
    dyn(${node}).?spec.?taints.orValue([]).filter(t, t.key == ${lit(poolTaintKey(settings))})
      .map(t, string(t.key) + '=' + string(t.?value.orValue('')) + ':' + string(t.effect))`;
  // A node without the pool's label is being marked for the first time, over the operator's defaults.
  const lostMarks = cel`
    oldObject == null || dyn(oldObject).?spec.?unschedulable.orValue(false) ? [] :
      ${list([labelKey, ...CONFIG_LABELS])}
        .filter(key, ${lit(labelKey)} in ${labelsOf('oldObject')} && key in ${labelsOf('oldObject')}
          && dyn(object.metadata).?labels[?key] != dyn(oldObject.metadata).?labels[?key])
        .map(key, 'label ' + key)
      + ${poolTaints('oldObject')}.filter(taint, !(taint in ${poolTaints('object')})).map(taint, 'taint ' + taint)`;
  return [
    {
      variables: { lostMarks },
      holds: 'size(variables.lostMarks) == 0',
      message: "a node's pool and GPU configuration change only while it is cordoned, since pods may rely on them",
      detail: cel`
        ': this would change its ' + variables.lostMarks.join(' and ') + '; run kubectl drain ' + request.name
          + ' first, and uncordon it once it has its new marks'`,
    },
  ];
}

export const nodeMarksRule = defineRule({
  id: 'node-marks',
  summary: "a node's pool, taint and GPU configuration change only while it is cordoned",
  refuses: "Anyone's change or removal of a node's pool label, pool taint or GPU config labels, unless it is cordoned",
  wayOut: 'Cordoning the node',
  checks: { nodes: checks },
  probes: [
    {
      id: 'unmarked-in-service',
      title: 'take a node out of its pool without a cordon',
      build: ({ model, nodeInService: node }) => {
        if (!node) {
          return undefined;
        }
        const unlabelling = (key: string): ProbeRequest => patch(node, { metadata: { labels: { [key]: null } } });
        return {
          given: [node],
          as: 'platform',
          allowed: unlabelling('example.com/rack'),
          refused: unlabelling(poolLabelKey(model.settings)),
        };
      },
    },
  ],
});
