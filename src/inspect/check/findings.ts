import { RULES } from '../../admission/rules';
import { FieldPath, KubeObject, locationOf } from '../../files';
import { Description, Finding, Level } from '../outcome';
import { refOf } from '../references';

/** What `check` tests besides the admission rules. Each summary says what must hold. */
export const OWN_CHECKS = {
  'pod-security': { summary: 'pods meet their namespace\'s Pod Security level' },
  'cluster-wide': {
    summary: 'no object is cluster-wide, since a tenant may not create one',
    detail: 'A chart\'s CRDs count. Give Helm `--include-crds` to have them checked.',
  },
  'other-namespace': { summary: 'no object is outside the tenant\'s namespaces' },
  'not-permitted': { summary: 'the admin role may write every object' },
  'invalid-request': { summary: 'a request for a device has an equal limit, and one for memory is within its limit' },
  'over-quota': {
    summary: 'the workloads fit the namespace\'s quota',
    detail: 'Replicas, volumes and objects count, and the namespace is taken to be otherwise empty.',
  },
  'fits-no-node': {
    summary: 'each pod fits a node of its pool, and tolerates its taints',
    detail: 'Only devices are compared, not CPU or memory.',
  },
  'stuck-rollout': {
    summary: 'a Deployment\'s rollout can finish within the quota',
    detail: 'A rollout waits for an extra pod, which needs room too.',
  },
  'hidden-pods': {
    summary: 'all pods are made from templates that can be read',
    detail: 'An unknown custom resource or a KServe runtime hides part of a pod. The exit code is then 2, unless '
      + 'you ignore this id.',
  },
} satisfies Record<string, Description>;

/** What each id stands for. */
export const CHECK_FINDINGS: Readonly<Record<string, Description>> = {
  ...Object.fromEntries(RULES.map(({ id, summary }) => [id, { summary }])),
  ...OWN_CHECKS,
};

export interface Problem {
  readonly id: keyof typeof OWN_CHECKS | (string & {});
  /** An error unless stated. */
  readonly level?: Level;
  readonly message: string;
  readonly fix: string;
  /** In the object. */
  readonly field?: FieldPath;
  readonly container?: string;
}

/** @param object as the reader returned it */
export function findingOn(object: KubeObject, { id, level = 'error', message, fix, field, container }: Problem): Finding {
  return { id, level, message, fix, objects: [refOf(object)], ...locationOf(object, field), container };
}
