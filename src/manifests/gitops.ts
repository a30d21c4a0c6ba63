import { sortedBy } from '../model/collections';
import { LABELS, Stage, STAGES } from '../model/names';
import { writtenBefore } from '../model/release';
import { ClusterModel, Labels } from '../model/types';

/** An object's place in Argo CD's order: that of a stage, between the stages, or after the user's own objects. */
export type Wave = Stage | 'limits' | 'last';

export const WAVE_KEY = 'argocd.argoproj.io/sync-wave';

// The user's own objects are in Argo CD's default wave, which is 0.
const WAVES: Record<Wave, string> = { guards: '-20', limits: '-15', access: '-10', last: '10' };

const KEPT = {
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  // Without this, an object that has left the declaration keeps its Application OutOfSync for ever.
  'argocd.argoproj.io/compare-options': ({ settings }: ClusterModel) => (
    writtenBefore(settings, '0.2.0') ? undefined : 'IgnoreExtraneous'
  ),
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
};

/** Argo CD prunes a wave before it applies it. */
export const PRUNED_LAST = { 'argocd.argoproj.io/sync-options': 'PruneLast=true' };

export function gitOpsAnnotations(wave: Wave, keep: boolean): Partial<typeof KEPT> & Record<typeof WAVE_KEY, string> {
  return { [WAVE_KEY]: WAVES[wave], ...(keep ? KEPT : {}) };
}

// Policies first and role bindings last, so that even a single apply guards before it grants. Other kinds go between.
const FIRST = ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding', 'Namespace', 'NetworkPolicy', 'LimitRange', 'ResourceQuota'];

interface Sortable {
  readonly kind: string;
  readonly metadata?: { readonly name?: string; readonly namespace?: string; readonly labels?: Labels; readonly annotations?: Labels };
}

/** Objects that users add to the chart have no stage. They follow the stages, and only our last wave follows them. */
function stepOf({ metadata }: Sortable): number {
  const stage = STAGES.findIndex((name) => name === metadata?.labels?.[LABELS.stage]);
  if (stage < 0) {
    return STAGES.length;
  }
  return metadata?.annotations?.[WAVE_KEY] === WAVES.last ? STAGES.length + 1 : stage;
}

/** Sorts by stage, kind, namespace and name. */
export function inApplyOrder<T extends Sortable>(objects: readonly T[]): T[] {
  const keyOf = ({ kind, metadata }: T): string => {
    const rank = kind === 'RoleBinding' ? 9 : FIRST.includes(kind) ? FIRST.indexOf(kind) : 8;
    const turn = metadata?.annotations?.[WAVE_KEY] === WAVES.limits ? 0 : 1;
    return `${stepOf({ kind, metadata })} ${rank} ${turn} ${kind} ${metadata?.namespace ?? ''} ${metadata?.name}`;
  };
  return sortedBy(objects, keyOf);
}
