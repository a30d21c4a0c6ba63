import { Permission } from './cel';
import { controllerUser } from '../../kube/rbac';

/** Who sends a request. */
export interface Requester {
  readonly username: string;
  readonly groups: readonly string[];
  /** What it may do in every namespace. */
  readonly may: (permission: Permission) => boolean;
}

export const TENANT_ADMIN: Requester = { username: 'tenant-admin', groups: ['system:authenticated'], may: () => false };

/** One of Kubernetes' own controllers that make pods, such as `job` or `daemon-set`. */
export function podController(name: string): Requester {
  return {
    username: controllerUser(name),
    groups: ['system:authenticated', 'system:serviceaccounts', 'system:serviceaccounts:kube-system'],
    may: ({ resource, subresource }) => resource === 'pods' && subresource === undefined,
  };
}
