import { lit } from '../../admission/cel';
import { withUnused } from '../../admission/optional-variables';
import { Match, POLICIES, PolicyId, Requirement } from '../../admission/policies';
import { checksIn, RuleCheck } from '../../admission/rules';
import { ANNOTATIONS, LABELS, policyName } from '../../model/names';
import { ClusterModel, EnforcementMode } from '../../model/types';
import { memoize, unlessEmpty } from '../../util/collections';
import { digestOf } from '../../util/digest';
import { Retention } from '../gitops';
import { Manifest, Producer } from '../manifest';

const apiVersion = 'admissionregistration.k8s.io/v1';

const IN_TENANT: Requirement = { key: LABELS.tenant, operator: 'Exists' };

/** A missing or unknown mode label means deny. */
export function tenantsIn(mode: EnforcementMode): Requirement[] {
  const values = mode === 'DENY' ? ['audit', 'off', 'warn'] : [mode.toLowerCase()];
  return [IN_TENANT, { key: LABELS.admission, operator: mode === 'DENY' ? 'NotIn' : 'In', values }];
}

/** With the server's defaults written out, so that GitOps tools see no difference. */
export function matchResources(
  namespaces: readonly Requirement[] = [],
  objects: readonly Requirement[] = [],
  matches?: readonly Match[],
): object {
  const selector = (matchExpressions: readonly Requirement[]): object =>
    matchExpressions.length > 0 ? { matchExpressions } : {};
  return {
    matchPolicy: 'Equivalent',
    namespaceSelector: selector(namespaces),
    objectSelector: selector(objects),
    resourceRules: matches?.map(resourceRule),
  };
}

function resourceRule({ group = '', version = 'v1', resources, operations, scope }: Match): object {
  return { apiGroups: [group], apiVersions: [version], resources, operations, scope: scope ?? '*' };
}

export function namedExpressions(expressions: Record<string, string>): object[] | undefined {
  return unlessEmpty(Object.entries(expressions).map(([name, expression]) => ({ name, expression })));
}

/** A later release does not render this one's CEL, but can tell by the digest whether it was edited. */
export function stamped(produce: Producer<object>): Pick<Manifest, 'annotations' | 'fields'> {
  const spec = memoize(produce);
  return {
    annotations: { [ANNOTATIONS.digest]: memoize((model: ClusterModel) => digestOf(spec(model))) },
    fields: { spec },
  };
}

export function validationOf({ rule, holds, exempts, message, detail }: RuleCheck): object {
  return {
    expression: exempts ? `${holds} || ${exempts}` : holds,
    reason: 'Forbidden',
    message: `[${rule}] ${message}`,
    messageExpression: detail && `${lit(`[${rule}] ${message}`)} + ${detail}`,
  };
}

/** A policy that comes and goes with a feature must go when Flux prunes. */
const retentionOf = (id: PolicyId): Retention => (POLICIES[id].isConditional ? 'pruned' : 'lasting');

function paramKindOf(id: PolicyId): object | undefined {
  const { needsQuota, readsQuotas, forEachNamespace } = POLICIES[id];
  if (forEachNamespace) {
    return { apiVersion: 'v1', kind: 'Namespace' };
  }
  return needsQuota || readsQuotas ? { apiVersion: 'v1', kind: 'ResourceQuota' } : undefined;
}

export function policyManifest(id: PolicyId): Manifest {
  const { matches, except, objects, when, variables } = POLICIES[id];
  const spec = (model: ClusterModel): object => {
    const checks = checksIn(id, model);
    const needed = Object.assign({}, variables?.(model), ...checks.map((check) => check.variables));
    return {
      failurePolicy: 'Fail',
      paramKind: paramKindOf(id),
      matchConstraints: { ...matchResources([], objects, matches), excludeResourceRules: except?.map(resourceRule) },
      matchConditions: namedExpressions({ ...(when && { applies: when(model) }) }),
      variables: namedExpressions(withUnused(id, needed)),
      validations: checks.map(validationOf),
    };
  };
  return {
    id: `Policy-${id}`,
    apiVersion,
    kind: 'ValidatingAdmissionPolicy',
    name: policyName(id),
    stage: 'guards',
    retention: retentionOf(id),
    ...stamped(spec),
  };
}

export type ActiveMode = Exclude<EnforcementMode, 'OFF'>;
const ACTIONS: Record<ActiveMode, string[]> = { DENY: ['Deny'], WARN: ['Warn', 'Audit'], AUDIT: ['Audit'] };

export interface BindingScope {
  readonly namespaces?: readonly Requirement[];
  readonly objects?: readonly Requirement[];
  /** Where its params are, if not in the request's namespace. */
  readonly paramsIn?: string;
}

function paramRefOf(id: PolicyId, mode: ActiveMode, { paramsIn }: BindingScope): object | undefined {
  const { needsQuota, readsQuotas, forEachNamespace } = POLICIES[id];
  if (forEachNamespace) {
    return { selector: { matchExpressions: tenantsIn(mode) }, parameterNotFoundAction: 'Allow' };
  }
  if (readsQuotas) {
    const selector = { matchExpressions: [{ key: LABELS.stage, operator: 'Exists' }] };
    return { namespace: paramsIn, selector, parameterNotFoundAction: 'Allow' };
  }
  const selector = { matchLabels: { [LABELS.active]: 'true', [LABELS.stage]: 'access' } };
  // A missing param refuses even under Warn.
  return needsQuota ? { selector, parameterNotFoundAction: mode === 'DENY' ? 'Deny' : 'Allow' } : undefined;
}

export function bindingManifest(id: PolicyId, mode: ActiveMode, scope: Producer<BindingScope>, suffix = ''): Manifest {
  const spec = (model: ClusterModel): object => {
    const bound = scope(model);
    return {
      policyName: policyName(id),
      validationActions: ACTIONS[mode],
      matchResources: matchResources(bound.namespaces, bound.objects),
      paramRef: paramRefOf(id, mode, bound),
    };
  };
  return {
    id: `Binding-${id}${suffix}`,
    apiVersion,
    kind: 'ValidatingAdmissionPolicyBinding',
    name: policyName(id + suffix),
    stage: 'guards',
    retention: suffix === '' ? retentionOf(id) : 'pruned',
    ...stamped(spec),
  };
}

/**
 * The bindings of a policy that follows the cluster's enforcement. The actions of two field managers add up, and the
 * server refuses Deny beside Warn, so warning takes a binding of its own.
 */
export function clusterBindings(id: PolicyId, mode: ActiveMode, scope: Producer<BindingScope>): Manifest[] {
  return mode === 'WARN'
    ? [bindingManifest(id, 'AUDIT', scope), bindingManifest(id, mode, scope, '.warn')]
    : [bindingManifest(id, mode, scope)];
}
