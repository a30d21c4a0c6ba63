import { cel } from '../cel';
import { NAME_CONTAINER } from '../culprits';
import { withContainer } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { defineRule } from '../rule';

const HANDLERS = [
  'c.?livenessProbe',
  'c.?readinessProbe',
  'c.?startupProbe',
  'c.?lifecycle.?postStart',
  'c.?lifecycle.?preStop',
];

/** Whether no probe or hook of container `c` names a host. The kubelet sends them from the node's own network. */
export const NO_PROBE_HOST = cel`
  [${HANDLERS.join(', ')}].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue()
    && !h.value().?tcpSocket.?host.hasValue()))`;

const HOSTS = cel`
  [${HANDLERS.join(', ')}].filter(h, h.hasValue())
    .map(h, string(h.value().?httpGet.?host.orValue(h.value().?tcpSocket.?host.orValue('')))).filter(host, host != '')`;

export const probeHostRule = defineRule({
  id: 'probe-host',
  summary: 'no probe or hook aimed at another host',
  refuses: '`host` in a probe or hook, which Pod Security refuses only from 1.34',
  checks: {
    pods: () => [
      {
        // Pod Security refuses this only from 1.34.
        variables: { callingHosts: `variables.containers.filter(c, !${NO_PROBE_HOST})` },
        holds: 'size(variables.callingHosts) == 0',
        message: "the kubelet would call another host from the node's network",
        detail: cel`
          ': ' + variables.callingHosts.map(c, ${NAME_CONTAINER} + ' names "' + ${HOSTS}[0] + '"').join(', ')
          + '; remove host from every probe and lifecycle hook'`,
      },
    ],
  },
  probes: [
    {
      id: 'probe-host',
      overlaps: ['pod-security', 'baseline'],
      title: 'have the kubelet call another host',
      build: changing((pod) => withContainer(pod, { livenessProbe: { httpGet: { host: 'localhost', port: 80 } } })),
    },
  ],
});
