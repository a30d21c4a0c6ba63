import { unlessEmpty } from './collections';
import { PodSettings } from './pod-settings';

/** A placement as plain values for a chart, each shaped like the pod field of its name. */
export function placementValues(settings: PodSettings): object {
  const { nodeSelector, tolerations, terms, preferences, limits, resourceClaims, labels, priorityClassName, runtimeClassName } = settings;
  const claimed = resourceClaims.length > 0;
  // Through JSON, so that no absent field reaches a values file as null.
  return JSON.parse(JSON.stringify({
    nodeSelector,
    tolerations,
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })) },
        preferredDuringSchedulingIgnoredDuringExecution: unlessEmpty(preferences),
      },
    },
    resources: { limits, requests: limits, claims: claimed ? resourceClaims.map(({ name }) => ({ name })) : undefined },
    labels,
    priorityClassName,
    runtimeClassName,
    resourceClaims: claimed ? resourceClaims : undefined,
  })) as object;
}
