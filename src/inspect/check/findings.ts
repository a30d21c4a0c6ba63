import { RULES } from '../../admission/rules';
import { FieldPath, KubeObject, locationOf } from '../../files';
import { Finding, Level } from '../outcome';
import { refOf } from '../references';

const OWN = {
  'pod-security': 'pods meet their namespace\'s Pod Security level',
  'cluster-wide': 'no cluster-wide object, which a tenant may not create',
  'other-namespace': 'no object outside the tenant\'s namespaces',
  'not-permitted': 'no object that the admin role may not write',
  'invalid-request': 'a request for a device has an equal limit',
  'over-quota': 'the workloads fit the namespace\'s quota',
  'fits-no-node': 'each pod fits a node of its pool, and tolerates its taints',
  'stuck-rollout': 'a Deployment\'s rollout can finish within the quota',
  'hidden-pods': 'all pods are made from templates that can be read',
};

/** What each id stands for. */
export const CHECK_FINDINGS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(RULES.map(({ id, summary }) => [id, summary])),
  ...OWN,
};

export interface Problem {
  readonly id: keyof typeof OWN | (string & {});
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
