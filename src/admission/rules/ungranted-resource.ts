import { CLAIM_TEMPLATE_PREFIX } from '../../model/names';
import { cel, lit } from '../cel';
import { NAME_CONTAINER } from '../culprits';
import { P } from '../facts';
import { PROBE_CONTAINER, withContainer, withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { defineRule } from '../rule';

const UNKNOWN_GPU = { resources: { limits: { 'nvidia.com/not-granted': '1' } } };

const DEVICES = 'c.?resources.?limits.orValue({}).filter(r, r in variables.asked && c.resources.limits[r] != \'0\').map(r, string(r))';
const ASKED_BY_CONTAINERS = `variables.containers.filter(c, size(${DEVICES}) > 0).map(c, ${NAME_CONTAINER} + ' asks for ' + ${DEVICES}.join(' and '))`;
const ASKED_BY_CLAIMS = `variables.asked.filter(r, r.startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}) && !r.contains('/')).map(r, 'the pod claims ' + r)`;
const OFFERED = `variables.pools.map(p, ${P.name} + ' has ' + (${P.offers} == '' ? 'no devices' : ${P.offers}.split(',').join(' and ')))`;

export const ungrantedResourceRule = defineRule({
  id: 'ungranted-resource',
  summary: 'pods ask only for devices that one granted pool offers',
  refuses: 'Devices that no single granted pool offers. A request of 0 does not count',
  wayOut: 'A grant',
  checks: {
    pods: () => [
      {
        holds: 'size(variables.asked) == 0 || size(variables.offering) > 0',
        message: 'no pool granted to this namespace offers all the devices that the pod asks for',
        detail: cel`
          (size(variables.offering) > 0 ? '' : ': ' + (${ASKED_BY_CONTAINERS} + ${ASKED_BY_CLAIMS}).join(', ')
            + (size(variables.pools) == 0 ? '; this namespace holds no pool, so remove the request or ask the platform for a grant'
              : '; ask only for those of one pool: ' + ${OFFERED}.join(', ')))`,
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
