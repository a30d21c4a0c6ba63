import { CLAIM_TEMPLATE_PREFIX } from '../../model/names';
import { deviceClassesOf } from '../../model/nvlink';
import { atLeast } from '../../util/versions';
import { cel, lit } from '../cel';
import { tokenValues } from '../facts';
import { withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { defineRule } from '../rule';

const claimsAllowed = `size(${tokenValues('device-class')}) > 0`;

export const podClaimRule = defineRule({
  id: 'pod-claim',
  summary: 'pods reach DRA devices only through allowed claims',
  refuses: 'A DRA claim that the platform did not make',
  wayOut: '`allowedDeviceClasses`',
  field: ['spec', 'resourceClaims'],
  checks: {
    pods: ({ settings }) => [
      {
        holds:
          settings.allocation === 'DRA'
            ? cel`
            variables.spec.?resourceClaims.orValue([]).all(c, has(c.resourceClaimTemplateName)
              && (c.resourceClaimTemplateName.startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}) || ${claimsAllowed}))`
            : `!has(variables.spec.resourceClaims) || ${claimsAllowed}`,
        message:
          settings.allocation === 'DRA'
            ? 'an existing claim or a template of your own could bypass the grant; ' +
              `set resourceClaimTemplateName to one of this namespace's ${CLAIM_TEMPLATE_PREFIX}* templates`
            : 'this cluster hands out GPUs as resources, not claims; ' +
              'remove resourceClaims, or ask the platform for allowedDeviceClasses',
      },
    ],
  },
  probes: [
    {
      id: 'existing-claim',
      title: 'use a device claim that the platform did not make',
      waived: ({ model, tenant }) => model.settings.allocation !== 'DRA' && deviceClassesOf(model, tenant).length > 0,
      build: (context) =>
        atLeast(context.model.settings.kubernetesVersion, '1.34')
          ? changing((pod) => withSpec(pod, { resourceClaims: [{ name: 'gpu', resourceClaimName: 'any' }] }))(context)
          : undefined,
    },
  ],
});
