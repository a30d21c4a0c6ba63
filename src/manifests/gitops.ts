import { Labels } from '../kube/object';
import { LABELS, policyName, Stage, STAGES } from '../model/names';
import { sortedBy } from '../util/collections';

/** An object's place in Argo CD's order: that of a stage, between the stages, or after the user's own objects. */
export type Wave = Stage | 'limits' | 'last';

export const WAVE_KEY = 'argocd.argoproj.io/sync-wave';

// The user's own objects are in Argo CD's default wave, which is 0.
export const WAVES: Record<Wave, string> = { guards: '-20', limits: '-15', access: '-10', last: '10' };

export const ARGO_OPTIONS_KEY = 'argocd.argoproj.io/sync-options';
export const FLUX_PRUNE_KEY = 'kustomize.toolkit.fluxcd.io/prune';

/** When a GitOps tool may delete an object. Argo CD deletes none of ours together with its Application. */
const RETENTIONS = {
  /** Once it has left the declaration. */
  'pruned': { [ARGO_OPTIONS_KEY]: 'Delete=false' },
  /** The same, after everything else: Argo CD prunes a wave before it applies it. */
  'pruned-last': { [ARGO_OPTIONS_KEY]: 'PruneLast=true,Delete=false' },
  /**
   * It also outlasts its Flux Kustomization. Flux has one switch for that and for pruning, so this suits only what
   * every enforcing declaration has.
   */
  'lasting': { [ARGO_OPTIONS_KEY]: 'Delete=false', [FLUX_PRUNE_KEY]: 'disabled' },
  'always': {
    [ARGO_OPTIONS_KEY]: 'Prune=false,Delete=false',
    // Without this, an object that has left the declaration keeps its Application OutOfSync for ever.
    'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
    [FLUX_PRUNE_KEY]: 'disabled',
  },
} satisfies Record<string, Labels>;

export type Retention = keyof typeof RETENTIONS;

export function gitOpsAnnotations(wave: Wave, retention: Retention): Labels {
  return { [WAVE_KEY]: WAVES[wave], ...RETENTIONS[retention] };
}

// Policies early and role bindings last, so that even a single apply guards before it grants. Other kinds go between.
const FIRST = [
  // Policies ask the authorizer about these, and would refuse tenants' writes without them.
  'ClusterRole',
  'ClusterRoleBinding',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
  'Namespace',
  'NetworkPolicy',
  'LimitRange',
  'ResourceQuota',
];

interface Sortable {
  readonly kind: string;
  readonly metadata?: {
    readonly name?: string;
    readonly namespace?: string;
    readonly labels?: Labels;
    readonly annotations?: Labels;
  };
}

/** Objects that users add to the chart have no stage. They follow the stages, and only our last wave follows them. */
function stepOf({ metadata }: Sortable): number {
  const stage = STAGES.findIndex((name) => name === metadata?.labels?.[LABELS.stage]);
  if (stage < 0) {
    return STAGES.length;
  }
  return metadata?.annotations?.[WAVE_KEY] === WAVES.last ? STAGES.length + 1 : stage;
}

function rankOf({ kind, metadata }: Sortable): number {
  if (kind === 'RoleBinding') {
    return FIRST.length + 1;
  }
  // `kubectl delete -f` goes in this order too, and must reach the Namespaces while their guard is still there.
  const guardsNamespaces = metadata?.name?.startsWith(policyName('namespace-deletions'));
  return FIRST.includes(kind) && !guardsNamespaces ? FIRST.indexOf(kind) : FIRST.length;
}

/** Sorts by stage, kind, namespace and name. */
export function inApplyOrder<T extends Sortable>(objects: readonly T[]): T[] {
  const keyOf = ({ kind, metadata }: T): string => {
    const rank = rankOf({ kind, metadata });
    const turn = metadata?.annotations?.[WAVE_KEY] === WAVES.limits ? 0 : 1;
    return `${stepOf({ kind, metadata })} ${rank} ${turn} ${kind} ${metadata?.namespace ?? ''} ${metadata?.name}`;
  };
  return sortedBy(objects, keyOf);
}
