// A kubelet chooses the labels that it registers with, and discovery also takes labels from files on the node.
import { KubeObject, Labels } from '../../kube/object';
import { LABELS, poolLabelKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { listsItsNodes } from '../../model/units';
import { cel, IS_PLATFORM, labelOf } from '../cel';
import { namedNodeVariables } from '../named-nodes';
import { PROBE_NAME } from '../probes/ordinary-pod';
import { creating } from '../probes/probe';
import { Check, defineRule } from '../rule';

function checks(model: ClusterModel): Check[] {
  const key = poolLabelKey(model.settings);
  // One of our Node manifests comes in the same apply as the policy that names it, which takes a second to act.
  const isOurManifest = `${labelOf('object', LABELS.stage)} != '' && ${IS_PLATFORM}`;
  return [
    {
      variables: { claimedPool: labelOf('object', key), ...namedNodeVariables(model, 'string(object.metadata.name)') },
      holds: cel`
        !(variables.claimedPool in variables.listedPools) || variables.claimedPool == variables.namingPool
        || (oldObject != null && ${labelOf('oldObject', key)} == variables.claimedPool) || (${isOurManifest})`,
      message: 'a pool with named nodes takes no others',
      detail: cel`
        ': pool ' + variables.claimedPool + ' does not name ' + object.metadata.name
          + '; leave out its label ${key}, or name the node in the pool first'`,
    },
  ];
}

export const nodeJoinRule = defineRule({
  id: 'node-join',
  summary: 'only the nodes that a pool names get its label',
  refuses: 'The label of a pool with named nodes, or with none, on a node that the pool does not name',
  wayOut: 'Naming the node, or `Nodes.provisioned`',
  checks: { nodes: checks },
  probes: [
    {
      id: 'unnamed-node',
      title: "register an unnamed node with a named pool's label",
      build: ({ model: { pools, settings } }) => {
        const pool = pools.find(listsItsNodes);
        const node = (labels: Labels): KubeObject => ({
          apiVersion: 'v1',
          kind: 'Node',
          metadata: { name: PROBE_NAME, labels },
        });
        return pool && { ...creating(node({}), node({ [poolLabelKey(settings)]: pool.name })), as: 'platform' };
      },
    },
  ],
});
