import { LABELS } from '../../model/names';
import { cel, lit } from '../cel';
import { cpuPod, ProbePod, withSpec } from '../probes/ordinary-pod';
import { creating, Probe } from '../probes/probe';
import { defineRule } from '../rule';

/** The parts of a selector are ANDed, so one that allows only this namespace's name is enough. */
const SELECTS_OWN_NAMESPACE = cel`
  term.namespaceSelector.?matchLabels[?${lit(LABELS.namespaceName)}].orValue('') == request.namespace
  || term.namespaceSelector.?matchExpressions.orValue([]).exists(e,
    e.key == ${lit(LABELS.namespaceName)} && e.operator == 'In'
      && e.?values.orValue([]).all(name, name == request.namespace))`;

const antiAffinityProbe = (id: string, title: string, scope: object): Probe => ({
  id,
  title,
  build: (context) => {
    const avoiding = (fields: object): ProbePod =>
      withSpec(cpuPod(context), {
        affinity: {
          podAntiAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: [
              { topologyKey: 'kubernetes.io/hostname', labelSelector: {}, ...fields },
            ],
          },
        },
      });
    return creating(avoiding({}), avoiding(scope));
  },
});

export const antiAffinityRule = defineRule({
  id: 'anti-affinity',
  summary: 'no required anti-affinity against other namespaces',
  refuses: 'Required anti-affinity against other namespaces',
  wayOut: 'Make it preferred, or name only your own namespace',
  field: ['spec', 'affinity', 'podAntiAffinity'],
  checks: {
    pods: () => [
      {
        holds: cel`
          variables.spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])
            .all(term, (!has(term.namespaceSelector) || ${SELECTS_OWN_NAMESPACE})
              && term.?namespaces.orValue([]).all(name, name == request.namespace))`,
        message:
          'required anti-affinity against other namespaces keeps other tenants off their nodes; ' +
          'remove namespaces and namespaceSelector from the term, or name only this namespace',
      },
    ],
  },
  probes: [
    antiAffinityProbe('anti-affinity-everywhere', 'shut every namespace out of a node', { namespaceSelector: {} }),
    antiAffinityProbe('anti-affinity-named', 'shut a named namespace out of a node', { namespaces: ['kube-system'] }),
  ],
});
