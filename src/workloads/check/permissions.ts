// Objects that a tenant's admin may not create at all.
import { findingOn } from './findings';
import { decode, isOfKind } from '../../kube/decode';
import { hasClusterWideKind } from '../../kube/kinds';
import { groupOf, isBuiltIn, KubeObject } from '../../kube/object';
import { Misfit } from '../../kube/shapes/shape';
import { deviceClassesOf } from '../../model/nvlink';
import { NVLINK } from '../../nvidia/nvlink';
import { Finding } from '../../outcome';
import { show } from '../../util/data';
import { Team } from '../team';

const READ_ONLY_KINDS = ['ResourceQuota', 'LimitRange'];

/** Tells whether a kind is cluster-wide. The well-formed CRDs among the objects decide for their own kinds. */
export function clusterWideTest(objects: readonly KubeObject[]): (object: KubeObject) => boolean {
  const scopes = new Map<string, string | undefined>();
  for (const definition of objects.filter(({ kind }) => kind === 'CustomResourceDefinition').map(decode)) {
    if (!(definition instanceof Misfit) && isOfKind(definition, 'CustomResourceDefinition')) {
      const { group, names, scope } = definition.spec ?? {};
      scopes.set(`${group} ${names?.kind}`, scope);
    }
  }
  return (object) => {
    const scope = scopes.get(`${groupOf(object)} ${object.kind}`);
    return scope ? scope === 'Cluster' : hasClusterWideKind(object);
  };
}

export function permissionFinding(object: KubeObject, team: Team, isClusterWide: boolean): Finding | undefined {
  const { kind } = object;
  if (isClusterWide) {
    const how = kind === 'CustomResourceDefinition' ? ' (helm install --skip-crds)' : '';
    return findingOn(object, {
      id: 'cluster-wide',
      message: `a ${kind} is cluster-wide, and a tenant may not create one`,
      fix: `leave it out${how}, or ask the platform to install it`,
    });
  }
  if (!team.owns(object)) {
    return findingOn(object, {
      id: 'other-namespace',
      message: `the namespace ${show(team.namespaceOf(object))} is not one of tenant ${team.tenant.name}'s`,
      fix: `use ${team.tenant.namespaces.join(' or ')}; for a chart, give helm --namespace ${team.namespace}`,
      field: ['metadata', 'namespace'],
    });
  }
  if (isBuiltIn(object) && READ_ONLY_KINDS.includes(kind) && team.tenant.extraClusterRoles.length === 0) {
    return findingOn(object, {
      id: 'not-permitted',
      message: `a tenant's admins may not write a ${kind}`,
      fix: 'leave it out, or ask the platform to set the limit',
    });
  }
  const { model } = team.output;
  if (groupOf(object) === NVLINK.group && !deviceClassesOf(model, team.tenant).includes(NVLINK.channelClass)) {
    return findingOn(object, {
      id: 'not-permitted',
      message: `tenant ${team.tenant.name} holds no pool with multiNodeNvLink, so a ${kind} gets no channel`,
      fix: 'leave it out, or ask the platform for such a pool',
    });
  }
  return undefined;
}
