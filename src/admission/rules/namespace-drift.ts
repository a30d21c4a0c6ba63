import { FACT_KEYS } from '../../model/facts';
import { ANNOTATIONS, DOMAIN, IMPLIED_LABELS, LABELS } from '../../model/names';
import { needsDriftGuard } from '../../model/posture';
import { keyValuePairs } from '../../util/collections';
import { cel, IS_PLATFORM, IS_STAGED, list, lit } from '../cel';
import { readAnnotation } from '../facts';
import { withMetadata } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { defineRule } from '../rule';

const DRIFTED =
  'this Namespace does not carry the labels and annotations that its tenant was declared with; ' +
  'have whatever creates it set those of tenant.namespaceMetadata()';

export const namespaceDriftRule = defineRule({
  id: 'namespace-drift',
  summary: 'a Namespace that something else creates carries our labels and annotations',
  refuses:
    'Pods, Services, network policies and claims in a Namespace that something else creates, ' +
    'while it lacks `tenant.namespaceMetadata()`',
  checks: {
    'external-namespaces': () => [
      {
        holds: cel`
          (${readAnnotation(ANNOTATIONS.namespaceLabels, 'params')} + ','
            + ${readAnnotation(ANNOTATIONS.probeLabel, 'object')})
            .split(',').filter(pair, pair != '').map(pair, pair.split('='))
            .all(label, label[1] == '' && label[0].startsWith(${lit('pod-security.')})
              || dyn(namespaceObject.metadata).?labels[?label[0]].orValue('') == label[1]
              || label[1] == '' && label[0] + '=' + dyn(namespaceObject.metadata).?labels[?label[0]].orValue('')
                in ${list(keyValuePairs(IMPLIED_LABELS))})
          && ${FACT_KEYS.map((key) => `${readAnnotation(key)} == ${readAnnotation(key, 'params')}`).join(' && ')}`,
        message: DRIFTED,
      },
    ],
    'external-objects': () => [
      {
        variables: { labels: 'dyn(namespaceObject.metadata).?labels.orValue({})' },
        holds: cel`
          (${lit(LABELS.tenant)} in variables.labels && !(${IS_STAGED}))
          || ${IS_PLATFORM}`,
        message: DRIFTED,
      },
    ],
  },
  probes: [
    {
      // A dry run cannot change the Namespace, so the pod adds to what is required of it.
      id: 'drifted-namespace',
      title: 'start a pod in a Namespace that lacks a required label',
      build: (context) =>
        !needsDriftGuard(context.tenant)
          ? undefined
          : changing((pod) =>
              withMetadata(pod, { annotations: { [ANNOTATIONS.probeLabel]: `${DOMAIN}/absent=true` } }),
            )(context),
    },
  ],
});
