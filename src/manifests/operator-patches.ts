// The operator's Helm values in the terms of an install without Helm.
import { poolTolerations } from './operator-values';
import { valueAt, Values } from './values-merge';
import { ClusterModel, ClusterSettings } from '../model/types';
import { HELM_ONLY, IMAGES, NFD } from '../nvidia/operator-chart';
import { isPlainObject } from '../util/data';

/** A merge patch for the ClusterPolicy, whose `spec` has the same paths as the values. */
export function clusterPolicyPatch({ openShift }: ClusterSettings, values: Values): Values {
  const spec = Object.fromEntries(Object.entries(values).filter(([key]) => !HELM_ONLY.includes(key)));
  // The schema has no '' strategy; in a merge patch, null removes the field.
  if (valueAt(values, 'mig.strategy') === '') {
    spec.mig = { strategy: null };
  }
  return { spec: openShift ? withWholeImages(spec) : spec };
}

/** OpenShift's ClusterPolicy names no image, and the operator stops at a version without a repository and an image. */
function withWholeImages(given: Values): Values {
  const spec = { ...given };
  // The validator is the operator's own image, which the Subscription decides unless the user names a repository.
  if (isPlainObject(spec.validator) && spec.validator.repository === undefined) {
    spec.validator = Object.fromEntries(Object.entries(spec.validator).filter(([key]) => key !== 'version'));
  }
  for (const [operand, image] of Object.entries(IMAGES)) {
    const section = spec[operand];
    if (isPlainObject(section) && section.version !== undefined) {
      spec[operand] = { ...image, ...section };
    }
  }
  return spec;
}

/** A merge patch for OpenShift's NodeFeatureDiscovery. Its workers tolerate every NoSchedule taint by themselves. */
export function discoveryPatch(model: ClusterModel, values: Values): Values {
  const { enableTaints, extraLabelNs } = (valueAt(values, `${NFD}.master.config`) ?? {}) as Values;
  return {
    spec: {
      ...(enableTaints ? { enableTaints, extraLabelNs, prunerOnDelete: false } : {}),
      operand: { workerTolerations: poolTolerations(model) },
    },
  };
}
