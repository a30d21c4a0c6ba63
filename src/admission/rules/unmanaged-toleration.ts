import { defineRule } from '../rule';

export const unmanagedTolerationRule = defineRule({
  id: 'unmanaged-toleration',
  summary: 'warns when such a pod tolerates a pool, unless it belongs to a DaemonSet',
  refuses: 'Nothing, but warns when another pod there tolerates a pool, unless it belongs to a DaemonSet',
  checks: {
    'unmanaged-tolerations': () => [
      {
        holds: 'dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind in [\'DaemonSet\', \'Node\'])',
        message: 'this pod can land on a tenant\'s nodes; unless it is a node agent, remove its keyless toleration or its toleration of a pool',
      },
    ],
  },
  probes: [],
});
