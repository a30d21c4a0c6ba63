import { withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { defineRule } from '../rule';

export const nodeNameRule = defineRule({
  id: 'node-name',
  summary: 'pods go through the scheduler',
  refuses: '`nodeName`',
  wayOut: 'Select `kubernetes.io/hostname`',
  field: ['spec', 'nodeName'],
  checks: {
    pods: () => [
      {
        holds: '!has(variables.spec.nodeName)',
        message:
          'nodeName bypasses the scheduler and every taint; remove it, or use nodeSelector: ' +
          '{kubernetes.io/hostname: <node>}',
      },
    ],
  },
  probes: [
    {
      id: 'node-name',
      title: 'name a node outright',
      build: changing((pod) => withSpec(pod, { nodeName: 'any-node' })),
    },
  ],
});
