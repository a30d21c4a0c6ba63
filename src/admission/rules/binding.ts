import { cel, mayEverywhere } from '../cel';
import { pendingPod } from '../probes/pod-attempts';
import { patch } from '../probes/probe';
import { defineRule } from '../rule';

export const bindingRule = defineRule({
  id: 'binding',
  summary: 'only cluster-wide schedulers bind pods',
  refuses: 'A binding by anyone but a cluster-wide scheduler',
  exemptsPlatform: true,
  checks: {
    bindings: () => [
      {
        holds: cel`
          request.userInfo.username == 'system:kube-scheduler'
          || ${mayEverywhere('create', 'pods', 'binding')}
          || ${mayEverywhere('create', 'bindings')}`,
        message:
          'a binding would put a pod on any node, so only cluster-wide schedulers may create one; ' +
          'let the scheduler place the pod',
      },
    ],
  },
  probes: [
    {
      id: 'own-binding',
      title: 'bind a pending pod to a node',
      needsExtraRole: true,
      build: (context) => {
        const pod = pendingPod(context);
        const body = {
          apiVersion: 'v1',
          kind: 'Binding',
          metadata: { name: pod.metadata.name },
          target: { kind: 'Node', name: 'any-node' },
        };
        return {
          given: [pod],
          allowed: patch(pod, { metadata: { labels: { any: 'label' } } }),
          refused: { verb: 'create', object: pod, subresource: 'binding', body },
        };
      },
    },
  ],
});
