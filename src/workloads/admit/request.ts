// A request as admission sees it, and which policies it meets.
import { Bindings, toCel } from './cel';
import { Requester } from './requesters';
import { KubeObject, Labels } from '../../kube/object';
import { selectsLabels } from '../../kube/selectors';
import { MatchResources } from '../../kube/shapes/access';

export interface AdmissionRequest {
  readonly operation: 'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT';
  readonly group: string;
  /** In the plural, as in `pods`. */
  readonly resource: string;
  readonly subresource?: string;
  /** Undefined for a cluster-wide object. */
  readonly namespace?: string;
  readonly name: string;
  /** With the server's defaults. A deletion has none. */
  readonly object?: KubeObject;
  readonly oldObject?: KubeObject;
  /** Such as a deletion's `gracePeriodSeconds`. */
  readonly options?: object;
  readonly requester: Requester;
}

/** A request, with the labels that namespace selectors are held against. Undefined ones meet every selector. */
export interface Target extends AdmissionRequest {
  readonly namespaceLabels?: Labels;
}

type ResourceRule = NonNullable<MatchResources['resourceRules']>[number];

function covers(rule: ResourceRule, request: AdmissionRequest): boolean {
  const { apiGroups = [], resources = [], operations = [] } = rule;
  const names = (listed: string, wanted = ''): boolean => listed === wanted || listed === '*';
  const namesResource = (listed: string): boolean => {
    const [resource, subresource = ''] = listed.split('/');
    return names(resource, request.resource) && names(subresource, request.subresource);
  };
  const scope = request.namespace === undefined ? 'Cluster' : 'Namespaced';
  return (
    apiGroups.some((group) => names(group, request.group)) &&
    resources.some(namesResource) &&
    operations.some((operation) => names(operation, request.operation)) &&
    names((rule as { scope?: string }).scope ?? '*', scope)
  );
}

/** Whether a policy's matchConstraints, or a binding's matchResources, take in the request. */
export function matches(resources: MatchResources | undefined, target: Target): boolean {
  const { resourceRules = [], excludeResourceRules = [], namespaceSelector, objectSelector } = resources ?? {};
  const { object, oldObject, namespaceLabels } = target;
  return (
    (resourceRules.length === 0 || resourceRules.some((rule) => covers(rule, target))) &&
    !excludeResourceRules.some((rule) => covers(rule, target)) &&
    (!namespaceLabels || selectsLabels(namespaceSelector, namespaceLabels)) &&
    [object, oldObject].some((side) => side && selectsLabels(objectSelector, side.metadata.labels ?? {}))
  );
}

/** What CEL reads of the request itself. */
export function requestBindings(request: AdmissionRequest): Bindings {
  const { operation, group, resource, subresource, namespace, name, options, requester } = request;
  return {
    object: toCel(request.object ?? null),
    oldObject: toCel(request.oldObject ?? null),
    request: toCel({
      operation,
      namespace,
      name,
      resource: { group, resource },
      subResource: subresource,
      options,
      userInfo: { username: requester.username, groups: requester.groups },
    }),
  };
}
