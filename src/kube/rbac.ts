import { Typed } from './kinds';
import { describeRef } from './object';
import { ObjectSet } from './object-set';
import { PolicyRule } from './shapes/access';

export type Binding = Typed<'RoleBinding' | 'ClusterRoleBinding'>;

/** In the same form as `subjectNames`. */
export function subjectsOf({ metadata, subjects = [] }: Binding): string[] {
  return subjects.map(({ kind = '', name = '', namespace }) =>
    describeRef({ kind, name, namespace: kind === 'ServiceAccount' ? namespace || metadata.namespace : undefined }),
  );
}

/** Such as `ClusterRole admin`. */
export const roleOf = ({ roleRef: { kind = '', name = '' } = {} }: Binding): string => `${kind} ${name}`;

/** The user name of one of Kubernetes' own controllers, such as `job`. */
export const controllerUser = (name: string): string => `system:serviceaccount:kube-system:${name}-controller`;

/** With `control` its holder can run pods, or take or alter what decides who may. */
export type Power = 'read' | 'write' | 'control' | 'unknown';

const BUILT_IN: Record<string, Power> = {
  'cluster-admin': 'control',
  'admin': 'control',
  'edit': 'control',
  'view': 'read',
};

const READ_VERBS = ['get', 'list', 'watch'];

/** Reading one of these is enough to act as someone else, or inside a pod. */
const SENSITIVE = /^(\*|secrets|pods\/(exec|attach|portforward)|nodes\/proxy)$/;

const DECISIVE = new RegExp(
  `^(${[
    'pods',
    'bindings',
    'replicationcontrollers',
    'deployments',
    'replicasets',
    'statefulsets',
    'daemonsets',
    'jobs',
    'cronjobs',
    'serviceaccounts',
    'users',
    'groups',
    'nodes',
    'namespaces',
    'resourcequotas',
    'networkpolicies',
    '(cluster)?role(binding)?s',
    'nodefeature(rule)?s',
    'runtimeclasses',
    '(validating|mutating)\\w+',
  ].join('|')})(/|$)`,
);

function powerOfRule({ apiGroups = [], resources = [], verbs = [] }: PolicyRule): Power {
  const writes = verbs.some((verb) => !READ_VERBS.includes(verb));
  // A rule on every resource of some operator's own group reaches none of these.
  const isBuiltIn = apiGroups.some((group) => /^(\*|\w*|.*\.k8s\.io|nfd\..*)$/.test(group));
  if (isBuiltIn && resources.some((resource) => SENSITIVE.test(resource) || (writes && DECISIVE.test(resource)))) {
    return 'control';
  }
  return writes ? 'write' : 'read';
}

/** Unknown where the role is absent or malformed. */
export function powerOf({ metadata, roleRef: { kind, name = '' } = {} }: Binding, objects: ObjectSet): Power {
  if (kind === 'ClusterRole' && Object.hasOwn(BUILT_IN, name)) {
    return BUILT_IN[name];
  }
  const role =
    kind === 'Role' ? objects.get(kind, name, metadata.namespace) : kind === 'ClusterRole' && objects.get(kind, name);
  // Until a cluster fills it in, an aggregated role has no rules.
  if (!role || (role.aggregationRule !== undefined && role.rules === undefined)) {
    return 'unknown';
  }
  const powers = (role.rules ?? []).map(powerOfRule);
  return (['control', 'write'] as const).find((power) => powers.includes(power)) ?? 'read';
}

/** A controller puts a token that never ends into a Secret of this type. */
export const TOKEN_SECRET_TYPE = 'kubernetes.io/service-account-token';
