import { KUEUE } from '../../model/names';
import { PodSettings } from '../../model/pod-settings';
import { unlessEmpty } from '../../util/collections';
import { editableCopy } from '../../util/data';

export function withQueuePriority(settings: PodSettings, priority: string | undefined): PodSettings {
  return priority === undefined
    ? settings
    : { ...settings, labels: { ...settings.labels, [KUEUE.priorityLabel]: priority } };
}

/** A placement as plain values for a chart, each shaped like the pod field of its name. */
export function placementValues(settings: PodSettings): object {
  const {
    nodeSelector,
    tolerations,
    terms,
    preferences,
    limits,
    resourceClaims,
    labels,
    priorityClassName,
    runtimeClassName,
  } = settings;
  const claimed = resourceClaims.length > 0;
  // The copy has no absent field, which would reach a values file as null.
  return editableCopy({
    nodeSelector,
    tolerations,
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
        },
        preferredDuringSchedulingIgnoredDuringExecution: unlessEmpty(preferences),
      },
    },
    resources: {
      limits,
      requests: limits,
      claims: claimed ? resourceClaims.map(({ name }) => ({ name })) : undefined,
    },
    labels,
    priorityClassName,
    runtimeClassName,
    resourceClaims: claimed ? resourceClaims : undefined,
  });
}
