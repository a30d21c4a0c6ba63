import { cel } from '../cel';
import { hasToken } from '../facts';
import { exposing } from '../probes/ordinary-objects';
import { defineRule } from '../rule';

const EXTERNAL_IP = '192.0.2.1';

export const externalIpRule = defineRule({
  id: 'external-ip',
  summary: 'only allowed external IPs',
  refuses: '`externalIPs`',
  wayOut: '`allowedExternalIps`',
  field: ['spec', 'externalIPs'],
  checks: {
    services: () => [
      {
        holds: cel`
          variables.spec.?externalIPs.orValue([]).all(ip,
            (ip in variables.old.?externalIPs.orValue([]) && !variables.exposesMore)
              || ${hasToken('external-ip', 'ip')})`,
        message:
          "an external IP captures the whole cluster's traffic to that address; " +
          'remove externalIPs, or ask the platform for allowedExternalIps',
      },
    ],
  },
  probes: [
    {
      id: 'external-ip',
      title: 'capture the traffic to an address',
      waived: ({ tenant }) => tenant.allowed.externalIps.includes(EXTERNAL_IP),
      build: exposing({ externalIPs: [EXTERNAL_IP] }),
    },
  ],
});
