// The labels and annotations that every one of our objects has.
import { Deviation } from './difference';
import { KubeObject, Labels } from '../../kube/object';
import { ARGO_OPTIONS_KEY, FLUX_PRUNE_KEY, gitOpsAnnotations, WAVE_KEY } from '../../manifests/gitops';
import { Rendered } from '../../manifests/render';
import { DOMAIN, isOurs, LABELS } from '../../model/names';
import { keyPrefix } from '../../model/syntax';
import { changedKeys } from '../../util/compare';

/** With one of these, a GitOps tool applies the object at another time, or not at all. */
const DELIVERY_KEYS = [
  WAVE_KEY,
  'argocd.argoproj.io/hook',
  'kustomize.toolkit.fluxcd.io/reconcile',
  'kustomize.toolkit.fluxcd.io/ssa',
];

const PRUNERS: Record<string, (annotations: Labels) => boolean> = {
  'Argo CD': (annotations) => !annotations[ARGO_OPTIONS_KEY]?.includes('Prune=false'),
  'Flux': (annotations) => annotations[FLUX_PRUNE_KEY] !== 'disabled',
};

/** Whether it is meant to stay on the cluster once it leaves the declaration. */
export const isKept = ({ metadata: { annotations = {} } }: KubeObject): boolean =>
  Object.values(PRUNERS).every((prunes) => !prunes(annotations));

const outlastsApplication = (annotations: Labels): boolean =>
  /\bDelete=false/.test(annotations[ARGO_OPTIONS_KEY] ?? '');

export function describeValue(what: string, declared: string | undefined, found: string | undefined): string {
  return `has ${found ?? 'nothing'} for ${what}, where ${declared ?? 'nothing'} is declared`;
}

/** Others may add labels and annotations, but none of ours. */
export function* compareMetadata(
  { object, tenant }: Rendered,
  found: KubeObject,
  isJudgedElsewhere: (key: string) => boolean,
): Iterable<Deviation> {
  const [labels = {}, foundLabels = {}] = [object.metadata.labels, found.metadata.labels];
  const [annotations = {}, foundAnnotations = {}] = [object.metadata.annotations, found.metadata.annotations];
  const changed = (a: Labels, b: Labels): string[] => changedKeys(a, b).filter((key) => !isJudgedElsewhere(key));

  for (const key of changed(labels, foundLabels)) {
    const difference = { field: `labels.${key}`, found: foundLabels[key] };
    if (key === LABELS.stage && !isOurs(found) && tenant !== undefined) {
      yield { ...difference, effect: 'looser', problem: `has lost the label ${key}, by which admission protects it` };
    } else if (key in labels || keyPrefix(key) === DOMAIN) {
      yield {
        ...difference,
        effect: 'unknown',
        problem: describeValue(`the label ${key}`, labels[key], foundLabels[key]),
      };
    }
  }
  for (const key of changed(annotations, foundAnnotations)) {
    const difference = { field: `annotations.${key}`, found: foundAnnotations[key], effect: 'unknown' } as const;
    if (DELIVERY_KEYS.includes(key)) {
      yield {
        ...difference,
        promise: 'integrity',
        tenants: [],
        problem: describeValue(key, annotations[key], foundAnnotations[key]),
      };
    } else if (keyPrefix(key) === DOMAIN || (key in annotations && !(key in gitOpsAnnotations('guards', 'always')))) {
      yield { ...difference, problem: `differs from the declaration in its annotation ${key}` };
    }
  }
  const isGuard = labels[LABELS.stage] === 'guards';
  if (isGuard && outlastsApplication(annotations) && !outlastsApplication(foundAnnotations) && !isKept(object)) {
    const problem = 'has lost the annotation that tells Argo CD not to delete it with its Application';
    yield { field: 'deletion by Argo CD', effect: 'looser', promise: 'integrity', problem };
  }
  for (const [tool, prunes] of Object.entries(PRUNERS)) {
    const difference = { field: `pruning by ${tool}`, effect: 'looser', promise: 'integrity' } as const;
    if (!prunes(annotations) && prunes(foundAnnotations)) {
      yield { ...difference, problem: `has lost the annotation that tells ${tool} not to prune it` };
    } else if (prunes(annotations) && !prunes(foundAnnotations) && tenant !== undefined) {
      yield { ...difference, problem: `tells ${tool} not to prune it, and would outlast its tenant` };
    }
  }
}
