// Whether the nodes of a pool are among those that a pod's own selector and required affinity allow.
import { Fit, FITS, NODE_NAME, PoolLabels } from './pool-labels';
import { requiredTermsOf } from '../kube/scheduling';
import { LabelRequirement } from '../kube/shapes/common';
import { NodeTerm, PodSpec } from '../kube/shapes/pods';
import { indexOf } from '../model/holdings';
import { Route } from '../model/placement';
import { ClusterModel } from '../model/types';
import { groupBy, memoize } from '../util/collections';

export interface NodeFit {
  readonly fit: Fit;
  /** The field of the pod that decides it, and what that asks for. Absent where it fits. */
  readonly cause?: { readonly field: 'nodeSelector' | 'affinity'; readonly key: string; readonly asked: string };
}

export const rankOf = ({ fit }: NodeFit): number => FITS.indexOf(fit);

const labelsByPool = memoize((_: ClusterModel) => new Map<string, PoolLabels>());

export function labelsOn(model: ClusterModel, { pool: name }: Route): PoolLabels {
  const pool = indexOf(model).pools.get(name);
  const known = labelsByPool(model);
  const labels = known.get(name) ?? (pool && new PoolLabels(model.settings, pool));
  if (!labels) {
    throw new Error(`a route leads to the pool ${name}, which the model lacks`);
  }
  known.set(name, labels);
  return labels;
}

export function describeRequirement({ key, operator, values = [] }: LabelRequirement): string {
  return operator === 'In' && values.length === 1
    ? `${key}=${values[0]}`
    : `${key} ${operator} ${values.join(', ')}`.trim();
}

export const selectorRequirements = ({ nodeSelector = {} }: PodSpec): LabelRequirement[] =>
  Object.entries(nodeSelector).map(([key, value]) => ({ key, operator: 'In', values: [value] }));

export const termRequirements = ({ matchExpressions = [], matchFields = [] }: NodeTerm): LabelRequirement[] => [
  ...matchExpressions,
  ...matchFields.map((field) => ({ ...field, key: NODE_NAME })),
];

/** Those of its selector, and of every required term. */
export const allRequirements = (spec: PodSpec): LabelRequirement[] => [
  ...selectorRequirements(spec),
  ...(requiredTermsOf(spec.affinity) ?? []).flatMap(termRequirements),
];

function fitOfAll(
  labels: PoolLabels,
  selected: readonly LabelRequirement[],
  required: readonly LabelRequirement[],
): NodeFit {
  let worst: NodeFit = { fit: 'yes' };
  for (const [key, requirements] of groupBy([...selected, ...required], (each) => each.key ?? '')) {
    const fit = labels.fit(key, requirements);
    if (rankOf({ fit }) < rankOf(worst)) {
      const culprit = requirements.find((each) => labels.fit(key, [each]) === fit) ?? requirements[0];
      const field = selected.includes(culprit) ? 'nodeSelector' : 'affinity';
      worst = { fit, cause: { field, key, asked: describeRequirement(culprit) } };
    }
  }
  return worst;
}

export function nodeFit(spec: PodSpec, labels: PoolLabels): NodeFit {
  const selected = selectorRequirements(spec);
  const terms = requiredTermsOf(spec.affinity)?.map(termRequirements);
  // Terms are ORed, and an empty one matches no node.
  const fits = (terms?.filter((term) => term.length > 0) ?? [[]]).map((term) => fitOfAll(labels, selected, term));
  const none: NodeFit = { fit: 'no', cause: { field: 'affinity', key: '', asked: 'nodes by an empty term' } };
  return fits.sort((a, b) => rankOf(b) - rankOf(a)).at(0) ?? none;
}

/** Such as `it selects a=b, but the nodes of pool h100 have c there`. */
export function describeFit({ fit, cause }: NodeFit, labels: PoolLabels, pool: string): string {
  if (fit !== 'no') {
    return `it selects ${cause?.asked}, and the declaration does not tell whether the nodes of pool ${pool} have that`;
  }
  const instead = cause?.key ? `but the nodes of pool ${pool} ${labels.describe(cause.key)}` : 'which matches none';
  return `it selects ${cause?.asked}, ${instead}`;
}

/** Why each route that is not certain to have such nodes is not. */
export function doubtsAbout(spec: PodSpec, routes: readonly Route[], model: ClusterModel): string[] {
  return routes.flatMap((route) => {
    const labels = labelsOn(model, route);
    const fit = nodeFit(spec, labels);
    return fit.fit === 'yes' ? [] : [describeFit(fit, labels, route.pool)];
  });
}
