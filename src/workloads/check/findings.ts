import { RULES } from '../../admission/rules';
import { KubeObject, refOf } from '../../kube/object';
import { Description, Finding } from '../../outcome';

/** What `check` tests besides the admission rules. Each summary says what must hold. */
export const OWN_CHECKS = {
  'pod-security': { summary: "pods meet their namespace's Pod Security level" },
  'cluster-wide': {
    summary: 'no object is cluster-wide, since a tenant may not create one',
    detail: "A chart's CRDs count. Give Helm `--include-crds` to have them checked.",
  },
  'other-namespace': { summary: "no object is outside the tenant's namespaces" },
  'not-permitted': { summary: 'the admin role may write every object' },
  'invalid-object': {
    summary: 'a built-in object has a kind that is served, its required fields, and values that the server accepts',
    detail: 'A placeholder such as `${NAME}` cannot be judged. The exit code is then 2, unless you ignore this id.',
  },
  'unknown-field': {
    summary: 'the declared release of Kubernetes knows every field of a built-in object',
    detail: 'On a cluster that is newer than the schema, a name that resembles no mistake is only a note.',
  },
  'invalid-request': {
    summary: 'a request for a device has an equal limit, and any other is within its limit',
    detail: "A container is also held to its pod's own `resources`, and to the namespace's LimitRange.",
  },
  'over-quota': {
    summary: "the workloads fit the namespace's quota",
    detail: 'Replicas, volumes and objects count, and the namespace is taken to be otherwise empty.',
  },
  'fits-no-node': {
    summary: 'each pod fits a node of its pool, selects its labels and tolerates its taints',
    detail: 'Only devices are compared, not CPU or memory.',
  },
  'selector-unmatched': {
    summary: 'the declaration tells of every node label that a pod selects',
    detail: 'A zone or an instance type is often not declared. The exit code is then 2, unless you ignore this id.',
  },
  'queue-uncovered': { summary: 'a queued pod asks only for resources that its queue covers' },
  'stuck-rollout': {
    summary: 'a rollout can finish within the quota',
    detail: 'That of a Deployment, an Argo Rollout or a KServe service waits for extra pods, which need room too.',
  },
  'hidden-pods': {
    summary: 'every kind is known, and all pods are made from templates that can be read',
    detail:
      'An unknown kind may make pods, and a runtime that is not given hides part of one. The exit code is then 2, ' +
      'unless you ignore this id.',
  },
} satisfies Record<string, Description>;

/** What each id stands for. */
export const CHECK_FINDINGS: Readonly<Record<string, Description>> = {
  ...Object.fromEntries(RULES.map(({ id, summary }) => [id, { summary }])),
  ...OWN_CHECKS,
};

export interface CheckFinding extends Finding {
  /** Set where nothing is refused for good, but a pod stays pending or is not yet created. */
  readonly onlyWaits?: boolean;
}

/** Something that could not be checked. */
export interface Gap {
  /** Starts with the object's file, line and name. */
  readonly message: string;
  /** Set where a user may accept it. */
  readonly id?: 'hidden-pods' | 'invalid-object' | 'unknown-field' | 'selector-unmatched';
}

/** An error, unless another level is given. Its field is a path in the object. */
export function findingOn(
  object: KubeObject,
  finding: Omit<CheckFinding, 'objects' | 'level'> & Partial<Pick<Finding, 'level'>>,
): CheckFinding {
  return { level: 'error', ...finding, objects: [refOf(object)] };
}
