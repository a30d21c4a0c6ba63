// Objects that a tenant's admin may not create at all.
import { Problem } from './findings';
import { Team } from './team';
import { KubeObject } from '../../files';
import { show } from '../../model/input';
import { groupOf, hasClusterWideKind, isBuiltIn } from '../../model/kube-object';
import { textAt } from '../fields';

const READ_ONLY_KINDS = ['ResourceQuota', 'LimitRange'];

/** Tells whether a kind is cluster-wide. The CRDs among the objects decide for their own kinds. */
export function clusterWideTest(objects: readonly KubeObject[]): (object: KubeObject) => boolean {
  const scopes = new Map(objects.filter(({ kind }) => kind === 'CustomResourceDefinition').map((crd) => (
    [`${textAt(crd, 'spec', 'group')} ${textAt(crd, 'spec', 'names', 'kind')}`, textAt(crd, 'spec', 'scope')]
  )));
  return (object) => {
    const scope = scopes.get(`${groupOf(object)} ${object.kind}`);
    return scope ? scope === 'Cluster' : hasClusterWideKind(object);
  };
}

export function permissionProblem(object: KubeObject, team: Team, isClusterWide: boolean): Problem | undefined {
  const { kind } = object;
  if (isClusterWide) {
    const how = kind === 'CustomResourceDefinition' ? ' (helm install --skip-crds)' : '';
    return {
      id: 'cluster-wide',
      message: `a ${kind} is cluster-wide, and a tenant may not create one`,
      fix: `leave it out${how}, or ask the platform to install it`,
    };
  }
  if (!team.owns(object)) {
    return {
      id: 'other-namespace',
      message: `the namespace ${show(team.namespaceOf(object))} is not one of tenant ${team.tenant.name}'s`,
      fix: `use ${team.tenant.namespaces.join(' or ')}; for a chart, give helm --namespace ${team.namespace}`,
      field: ['metadata', 'namespace'],
    };
  }
  if (isBuiltIn(object) && READ_ONLY_KINDS.includes(kind) && team.tenant.extraClusterRoles.length === 0) {
    return { id: 'not-permitted', message: `a tenant's admins may not write a ${kind}`, fix: 'leave it out, or ask the platform to set the limit' };
  }
  return undefined;
}
