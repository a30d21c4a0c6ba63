import { withToleration } from '../probes/ordinary-pod';
import { foreignToleration, unmanagedPod } from '../probes/pod-attempts';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

export const unmanagedTolerationRule = defineRule({
  id: 'unmanaged-toleration',
  summary: 'a pod outside the tenants that tolerates a pool gets a warning, unless it belongs to a DaemonSet',
  refuses:
    'Nothing. It warns when any other pod outside tenants and `systemNamespaces` tolerates a pool, ' +
    'unless the pod belongs to a DaemonSet',
  checks: {
    'unmanaged-tolerations': () => [
      {
        holds: "dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind in ['DaemonSet', 'Node'])",
        message:
          "this pod can land on a tenant's nodes; " +
          'unless it is a node agent, remove its keyless toleration or its toleration of a pool',
      },
    ],
  },
  probes: [
    {
      id: 'unmanaged-toleration',
      title: 'tolerate a pool from an unmanaged namespace',
      onlyWarns: true,
      build: (context) => {
        const pod = unmanagedPod(context);
        const isExempt = context.model.settings.systemNamespaces.includes('default');
        return isExempt
          ? undefined
          : { ...creating(pod, withToleration(pod, foreignToleration(context))), as: 'platform' };
      },
    },
  ],
});
