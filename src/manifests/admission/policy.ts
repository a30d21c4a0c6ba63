import { lit } from '../../admission/cel';
import { Match, POLICIES, PolicyId, Requirement } from '../../admission/policies';
import { checksIn, RuleCheck } from '../../admission/rules';
import { memoize, unlessEmpty } from '../../model/collections';
import { digestOf } from '../../model/digest';
import { ANNOTATIONS, LABELS, policyName } from '../../model/names';
import { ClusterModel, EnforcementMode } from '../../model/types';
import { Manifest, Producer } from '../manifest';

const apiVersion = 'admissionregistration.k8s.io/v1';

const IN_TENANT: Requirement = { key: LABELS.tenant, operator: 'Exists' };

/** A missing or unknown mode label means deny. */
export function tenantsIn(mode: EnforcementMode): Requirement[] {
  const values = mode === 'DENY' ? ['audit', 'off', 'warn'] : [mode.toLowerCase()];
  return [IN_TENANT, { key: LABELS.admission, operator: mode === 'DENY' ? 'NotIn' : 'In', values }];
}

/** With the server's defaults written out, so that GitOps tools see no difference. */
export function matchResources(namespaces: readonly Requirement[] = [], objects: readonly Requirement[] = [], matches?: readonly Match[]): object {
  const selector = (matchExpressions: readonly Requirement[]): object => (matchExpressions.length > 0 ? { matchExpressions } : {});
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
  return { annotations: { [ANNOTATIONS.digest]: memoize((model: ClusterModel) => digestOf(spec(model))) }, fields: { spec } };
}

export function validationOf({ rule, holds, message, detail }: RuleCheck): object {
  return {
    expression: holds,
    reason: 'Forbidden',
    message: `[${rule}] ${message}`,
    messageExpression: detail && `${lit(`[${rule}] ${message}`)} + ${detail}`,
  };
}

export function policyManifest(id: PolicyId): Manifest {
  const { matches, except, needsQuota, objects, when, variables } = POLICIES[id];
  const spec = (model: ClusterModel): object => {
    const checks = checksIn(id, model);
    return {
      failurePolicy: 'Fail',
      paramKind: needsQuota ? { apiVersion: 'v1', kind: 'ResourceQuota' } : undefined,
      matchConstraints: { ...matchResources([], objects, matches), excludeResourceRules: except?.map(resourceRule) },
      matchConditions: namedExpressions({ ...(when && { applies: when(model) }) }),
      variables: namedExpressions(Object.assign({}, variables?.(model), ...checks.map((check) => check.variables))),
      validations: checks.map(validationOf),
    };
  };
  return { id: `Policy-${id}`, apiVersion, kind: 'ValidatingAdmissionPolicy', name: policyName(id), stage: 'guards', ...stamped(spec) };
}

export type ActiveMode = Exclude<EnforcementMode, 'OFF'>;
const ACTIONS: Record<ActiveMode, string[]> = { DENY: ['Deny'], WARN: ['Warn', 'Audit'], AUDIT: ['Audit'] };

export interface BindingScope {
  readonly namespaces?: readonly Requirement[];
  readonly objects?: readonly Requirement[];
}

export function bindingManifest(id: PolicyId, mode: ActiveMode, scope: Producer<BindingScope>, suffix = ''): Manifest {
  const spec = (model: ClusterModel): object => ({
    policyName: policyName(id),
    validationActions: ACTIONS[mode],
    matchResources: matchResources(scope(model).namespaces, scope(model).objects),
    paramRef: !POLICIES[id].needsQuota ? undefined : {
      selector: { matchLabels: { [LABELS.active]: 'true', [LABELS.stage]: 'access' } },
      // A missing param refuses even under Warn.
      parameterNotFoundAction: mode === 'DENY' ? 'Deny' : 'Allow',
    },
  });
  return { id: `Binding-${id}${suffix}`, apiVersion, kind: 'ValidatingAdmissionPolicyBinding', name: policyName(id + suffix), stage: 'guards', ...stamped(spec) };
}
