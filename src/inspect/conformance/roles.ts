// How much a role lets its holder do.
import { KubeObject } from '../../model/kube-object';
import { listAt, textAt } from '../fields';
import { ObjectIndex } from '../objects';

/** With `control` its holder can run pods, or take or alter what decides who may. */
export type Power = 'read' | 'write' | 'control' | 'unknown';

const BUILT_IN: Record<string, Power> = { 'cluster-admin': 'control', 'admin': 'control', 'edit': 'control', 'view': 'read' };

const READ_VERBS = ['get', 'list', 'watch'];
/** Reading one of these is enough to act as someone else, or inside a pod. */
const SENSITIVE = /^(\*|secrets|pods\/(exec|attach|portforward)|nodes\/proxy)$/;
const DECISIVE = new RegExp(`^(${[
  'pods', 'bindings', 'replicationcontrollers', 'deployments', 'replicasets', 'statefulsets', 'daemonsets', 'jobs', 'cronjobs', 'serviceaccounts',
  'users', 'groups', 'nodes', 'namespaces', 'resourcequotas', 'networkpolicies', '(cluster)?role(binding)?s', 'nodefeature(rule)?s', 'runtimeclasses',
  '(validating|mutating)\\w+',
].join('|')})(/|$)`);

function powerOfRule(rule: unknown): Power {
  const resources = listAt(rule, 'resources').map((resource) => textAt(resource));
  const writes = listAt(rule, 'verbs').some((verb) => !READ_VERBS.includes(textAt(verb)));
  // A rule on every resource of some operator's own group reaches none of these.
  const isBuiltIn = listAt(rule, 'apiGroups').some((group) => /^(\*|\w*|.*\.k8s\.io|nfd\..*)$/.test(textAt(group)));
  if (isBuiltIn && resources.some((resource) => SENSITIVE.test(resource) || (writes && DECISIVE.test(resource)))) {
    return 'control';
  }
  return writes ? 'write' : 'read';
}

export function powerOf(binding: KubeObject, objects: ObjectIndex): Power {
  const [kind, name] = [textAt(binding, 'roleRef', 'kind'), textAt(binding, 'roleRef', 'name')];
  if (kind === 'ClusterRole' && Object.hasOwn(BUILT_IN, name)) {
    return BUILT_IN[name];
  }
  const role = objects.find({ kind, name, namespace: kind === 'Role' ? binding.metadata.namespace : undefined });
  // Until a cluster fills it in, an aggregated role has no rules.
  if (!role || (role.aggregationRule !== undefined && role.rules === undefined)) {
    return 'unknown';
  }
  const powers = listAt(role, 'rules').map(powerOfRule);
  return (['control', 'write'] as const).find((power) => powers.includes(power)) ?? 'read';
}
