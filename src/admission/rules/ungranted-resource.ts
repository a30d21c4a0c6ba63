import { CLAIM_TEMPLATE_PREFIX } from '../../model/names';
import { NVIDIA } from '../../nvidia/names';
import { cel, lit } from '../cel';
import { NAME_CONTAINER } from '../culprits';
import { P } from '../facts';
import { IS_OTHER_ACCELERATOR, isGpu, resourcesOfContainer } from '../pod-variables';
import { PROBE_CONTAINER, withContainer, withSpec } from '../probes/ordinary-pod';
import { changing, REQUEST_BY_CLASS } from '../probes/pod-attempts';
import { defineRule } from '../rule';

const UNKNOWN_GPU = { resources: { limits: { [`${NVIDIA.prefix}not-granted`]: '1' } } };

const OTHER_ACCELERATOR = 'example.com/gpu';

const DEVICES = `${resourcesOfContainer('r in variables.asked')}.map(r, string(r))`;
const ASKED_BY_CONTAINERS = cel`
  variables.containers.filter(c, size(${DEVICES}) > 0).map(c,
    ${NAME_CONTAINER} + ' asks for ' + ${DEVICES}.join(' and '))`;
const ASKED_BY_CLAIMS = cel`
  variables.asked.filter(r, r.startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}) && !r.contains('/')).map(r,
    'the pod claims ' + r)`;
const OFFERED = cel`
  variables.pools.map(p,
    ${P.name} + ' has ' + (${P.offers} == '' ? 'no devices' : ${P.offers}.split(',').join(' and ')))`;

export const ungrantedResourceRule = defineRule({
  id: 'ungranted-resource',
  summary: 'pods ask only for devices that one granted pool offers',
  refuses:
    "Devices that no single granted pool offers, other vendors' accelerators included. A request of 0 does not count",
  wayOut: 'A grant; `allowedAccelerators`',
  containerField: 'resources',
  checks: {
    pods: (model) => [
      {
        holds: 'size(variables.asked) == 0 || size(variables.offering) > 0',
        message: 'no pool granted to this namespace offers all the devices that the pod asks for',
        detail: cel`
          (size(variables.offering) > 0 ? '' : ': ' + (${ASKED_BY_CONTAINERS} + ${ASKED_BY_CLAIMS}).join(', ')
            + (size(variables.pools) == 0
              ? '; this namespace holds no pool, so remove the request or ask the platform for a grant'
              : '; ask only for those of one pool: ' + ${OFFERED}.join(', '))
            + (variables.asked.exists(r, !(${isGpu(model)}) && ${IS_OTHER_ACCELERATOR})
              ? '; an accelerator outside the pools needs allowedAccelerators' : ''))`,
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
      build: changing((pod) =>
        withSpec(pod, { initContainers: [{ ...PROBE_CONTAINER, ...UNKNOWN_GPU, name: 'init' }] }),
      ),
    },
    {
      id: 'other-accelerator',
      title: "ask for another vendor's accelerator",
      waived: ({ tenant }) => tenant.allowed.accelerators.includes(OTHER_ACCELERATOR),
      build: changing((pod) => withContainer(pod, { resources: { limits: { [OTHER_ACCELERATOR]: '1' } } })),
    },
    {
      id: 'requested-device-class',
      title: 'ask for a device class under requests alone',
      build: changing((pod) => withContainer(pod, { resources: REQUEST_BY_CLASS })),
    },
  ],
});
