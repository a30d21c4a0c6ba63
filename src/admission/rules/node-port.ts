import { cel } from '../cel';
import { hasToken } from '../facts';
import { exposing, service } from '../probes/ordinary-objects';
import { PROBE_NAME, withMetadata } from '../probes/ordinary-pod';
import { patch } from '../probes/probe';
import { defineRule } from '../rule';

export const nodePortRule = defineRule({
  id: 'node-port',
  summary: 'no node ports or load balancers unless allowed',
  refuses: 'NodePort and LoadBalancer Services',
  wayOut: '`allowNodePorts`, `allowLoadBalancers`',
  field: ['spec', 'type'],
  checks: {
    services: () => [
      {
        holds: cel`
          !variables.exposesMore || ((variables.spec.type != 'NodePort' || ${hasToken('node-ports')})
            && (variables.spec.type != 'LoadBalancer' || ${hasToken('load-balancers')}))`,
        message:
          'this Service would take traffic on every node; ' +
          'set type: ClusterIP, or ask the platform for allowNodePorts or allowLoadBalancers',
      },
    ],
  },
  probes: [
    {
      id: 'node-port',
      title: 'open a node port',
      waived: ({ tenant }) => tenant.allowed.nodePorts,
      build: exposing({ type: 'NodePort' }),
    },
    {
      id: 'load-balancer',
      title: 'open a load balancer',
      waived: ({ tenant }) => tenant.allowed.loadBalancers,
      build: exposing({ type: 'LoadBalancer' }),
    },
    {
      id: 'later-node-port',
      title: 'turn a Service into a node port',
      waived: ({ tenant }) => tenant.allowed.nodePorts,
      build: (context) => {
        const existing = withMetadata(service(context, {}), { name: `${PROBE_NAME}-existing` });
        return {
          given: [existing],
          allowed: patch(existing, { spec: { ports: [{ port: 81 }] } }),
          refused: patch(existing, { spec: { type: 'NodePort' } }),
        };
      },
    },
  ],
});
