import { Evidence } from './evidence';
import { PolicyId } from '../../../admission/policies';
import { rulesIn } from '../../../admission/rules';
import { KubeObject } from '../../../files';
import { listSome, sortedUnique } from '../../../model/collections';
import { digestOf } from '../../../model/digest';
import { ANNOTATIONS, policyName } from '../../../model/names';
import { ClusterModel, EnforcementMode, TenantModel } from '../../../model/types';
import { listAt, textAt } from '../../fields';
import { expectedPolicies, FOR_EXTERNAL_NAMESPACES } from '../../policies';
import { Area } from '../types';

const AREAS: Record<PolicyId, Area> = {
  'pods': 'admission',
  'pod-updates': 'admission',
  'bindings': 'admission',
  'claims': 'admission',
  'jobs': 'quota',
  'queued-pods': 'quota',
  'baseline': 'pod-security',
  'network-policies': 'network',
  'services': 'network',
  'managed-objects': 'integrity',
  'namespaces': 'integrity',
  'external-namespaces': 'integrity',
  'external-objects': 'integrity',
  'nodes': 'integrity',
  'unmanaged-pods': 'admission',
  'unmanaged-tolerations': 'admission',
};

const CLUSTER_WIDE: readonly PolicyId[] = ['nodes', 'unmanaged-pods', 'unmanaged-tolerations'];

/** The policies that stand as they were synthesized, along with their main binding. */
export function checkPolicies(evidence: Evidence): ReadonlySet<PolicyId> {
  const { model } = evidence;
  // Gaps are listed in the order of AREAS, the weightiest first.
  const needed = expectedPolicies(model);
  const expected = (Object.keys(AREAS) as PolicyId[]).filter((id) => needed.includes(id));
  return new Set(expected.filter((id) => {
    const rules = rulesIn(id).map((rule) => rule.id);
    const consequence = `nothing vouches for the ${rules.length === 1 ? 'rule' : 'rules'} ${listSome(rules, 20)}`;
    const judge = (kind: string, suffix = ''): boolean => evidence.judge(AREAS[id], { kind, name: policyName(id + suffix) }, consequence, editOf);
    const sound = [judge('ValidatingAdmissionPolicy'), judge('ValidatingAdmissionPolicyBinding')];
    stagedModes(model, id).forEach((mode) => judge('ValidatingAdmissionPolicyBinding', `.${mode.toLowerCase()}`));
    return sound.every(Boolean);
  }));
}

/** Tenants that are still adopting a policy have a further binding, which only warns or audits. */
function stagedModes({ tenants }: ClusterModel, id: PolicyId): string[] {
  const modeOf = ({ enforcement, allowed }: TenantModel): EnforcementMode => (
    id !== 'baseline' ? enforcement.admission : allowed.capabilities.length > 0 ? enforcement.podSecurity : 'OFF'
  );
  return [...CLUSTER_WIDE, ...FOR_EXTERNAL_NAMESPACES].includes(id) ? [] : sortedUnique(tenants.map(modeOf)).filter((mode) => mode === 'WARN' || mode === 'AUDIT');
}

function editOf(object: KubeObject): string | undefined {
  const digest = object.metadata.annotations?.[ANNOTATIONS.digest];
  if (digest === undefined) {
    return `has lost its ${ANNOTATIONS.digest} annotation`;
  }
  if (digest === digestOf(object.spec)) {
    return undefined;
  }
  const actions = listAt(object, 'spec', 'validationActions');
  const hint = textAt(object, 'spec', 'failurePolicy') === 'Ignore' ? ' and ignores its own failures'
    : actions.length > 0 && !actions.includes('Deny') ? ' and does not deny' : '';
  return `was edited after synthesis${hint}`;
}
