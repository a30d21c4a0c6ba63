// NodeRestriction lets a kubelet rewrite any label outside kubernetes.io, and is not on everywhere.
import { allGuardKeys, poolSelector } from '../../model/membership';
import { poolLabelKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { namedNodes } from '../../model/units';
import { CONFIG_LABELS, NVIDIA } from '../../nvidia/names';
import { sortedUnique } from '../../util/collections';
import { cel, list } from '../cel';
import { patch, Probe, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

function checks(model: ClusterModel): Check[] {
  const { settings, pools } = model;
  const labels = sortedUnique([
    poolLabelKey(settings),
    ...CONFIG_LABELS,
    ...pools.flatMap((pool) => Object.keys(poolSelector(settings, pool))),
  ]);
  const guardKeys = list(allGuardKeys(model));
  const guards = (node: string): string => `dyn(${node}).?spec.?taints.orValue([]).filter(t, t.key in ${guardKeys})`;
  return [
    {
      holds: cel`
        oldObject == null || !('system:nodes' in request.userInfo.groups) || (
          ${list(labels)}.all(key, dyn(object.metadata).?labels[?key] == dyn(oldObject.metadata).?labels[?key])
          && ${guards('object')} == ${guards('oldObject')})`,
      message:
        'a node cannot change its own pool or GPU configuration; ' +
        'change the declaration, or label the node as a cluster admin',
    },
  ];
}

export const nodeLabelsRule = defineRule({
  id: 'node-labels',
  summary: 'a node cannot change its own pool or GPU configuration',
  refuses: "A node's own change to its pool, taint or GPU config labels",
  checks: {
    nodes: checks,
  },
  probes: [
    { id: 'node-moves-pool', title: 'move a node to another pool with its own credentials' },
    { id: 'node-moves-pool-status', title: 'do so through its status', subresource: 'status' },
    { id: 'node-switches-sharing', title: 'switch sharing on for it', key: NVIDIA.pluginConfigLabel },
  ].map(({ id, title, subresource, key }): Probe => ({
    id,
    title,
    build: ({ model: { pools, settings } }) => {
      const name = pools.flatMap(namedNodes)[0];
      const node = { apiVersion: 'v1', kind: 'Node', metadata: { name } };
      const labelling = (label: string): ProbeRequest =>
        patch(node, { metadata: { labels: { [label]: 'changed' } } }, subresource);
      // NodeRestriction answers first for a label under kubernetes.io.
      const label = key ?? poolLabelKey(settings);
      return name === undefined || label.includes('kubernetes.io/')
        ? undefined
        : { given: [node], as: { node: name }, allowed: labelling('example.com/rack'), refused: labelling(label) };
    },
  })),
});
