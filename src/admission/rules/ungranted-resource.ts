import { cel } from '../cel';
import { P } from '../facts';
import { PROBE_CONTAINER, withContainer, withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { defineRule } from '../rule';

const UNKNOWN_GPU = { resources: { limits: { 'nvidia.com/not-granted': '1' } } };

export const ungrantedResourceRule = defineRule({
  id: 'ungranted-resource',
  summary: 'pods ask only for devices that one granted pool offers',
  refuses: 'Devices that no one granted pool offers. A request of 0 is none',
  wayOut: 'A grant',
  checks: {
    pods: () => [
      {
        holds: 'size(variables.asked) == 0 || size(variables.offering) > 0',
        message: 'no pool granted to this namespace offers all the devices that the pod asks for',
        detail: cel`'; ask only for those of one pool: ' + variables.pools.map(p, ${P.name} + ' has [' + ${P.offers} + ']').join(', ')`,
      },
    ],
  },
  probes: [
    {
      id: 'ungranted-resource',
      title: 'ask for a GPU resource that no quota lists',
      build: changing((pod) => withContainer(pod, UNKNOWN_GPU)),
    },
    {
      id: 'ungranted-resource-init',
      title: 'ask for it in an init container',
      build: changing((pod) => withSpec(pod, { initContainers: [{ ...PROBE_CONTAINER, ...UNKNOWN_GPU, name: 'init' }] })),
    },
  ],
});
