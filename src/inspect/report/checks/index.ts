import { Access, checkAccess } from './access';
import { Evidence } from './evidence';
import { checkNamespace, labelsOf } from './namespaces';
import { checkNetwork, Sides } from './network';
import { checkPools, PoolState } from './nodes';
import { checkPolicies } from './policies';
import { checkQuotas } from './quota';
import { checkRecords } from './records';
import { PolicyId } from '../../../admission/policies';
import { needsDriftGuard } from '../../../model/posture';
import { TenantModel } from '../../../model/types';
import { FOR_EXTERNAL_NAMESPACES } from '../../policies';
import { Synthesized } from '../../synthesized';

/** Without any one of these, a tenant has a way onto a node or a GPU that it was not granted. */
const PLACEMENT_POLICIES: readonly PolicyId[] = ['pods', 'pod-updates', 'bindings', 'claims', 'managed-objects', 'namespaces'];
const NETWORK_POLICIES: readonly PolicyId[] = ['network-policies', 'managed-objects'];

export interface TenantState {
  /** Whether admission refuses a new pod that goes beyond its grants. */
  readonly podsJudged: boolean;
  readonly restrained: boolean;
  /** Whether admission keeps it from widening its own network policies. */
  readonly networkLocked: boolean;
  readonly network: Sides;
}

/** What the manifests put in force, as opposed to what their records declare. */
export interface Review {
  readonly evidence: Evidence;
  readonly tenants: ReadonlyMap<TenantModel, TenantState>;
  readonly pools: ReadonlyMap<string, PoolState>;
  readonly access: Access;
  /** Tenants that have objects but no record. */
  readonly unrecorded: readonly string[];
}

export function review(synthesized: Synthesized): Review {
  const evidence = new Evidence(synthesized);
  const { tenants } = synthesized.model;
  const unrecorded = checkRecords(evidence);
  const policies = checkPolicies(evidence);
  const pools = checkPools(evidence);
  const access = checkAccess(evidence);
  const labels = new Map(tenants.flatMap((tenant) => tenant.namespaces.map((namespace) => [namespace, labelsOf(evidence, tenant, namespace)])));

  const stateOf = (tenant: TenantModel): TenantState => {
    const namespaces = tenant.namespaces.map((namespace) => checkNamespace(evidence, tenant, namespace));
    tenant.namespaces.forEach((namespace) => checkQuotas(evidence, tenant, namespace));
    const isUnder = (ids: readonly PolicyId[]): boolean => namespaces.every(({ admission }) => admission) && ids.every((id) => policies.has(id));
    const isSecured = namespaces.every(({ podSecurity }) => podSecurity) && (tenant.allowed.capabilities.length === 0 || policies.has('baseline'));
    return {
      podsJudged: isUnder(['pods']),
      restrained: isUnder(PLACEMENT_POLICIES) && isSecured && !access.clusterWide.has(tenant.name) && (!needsDriftGuard(tenant) || isUnder(FOR_EXTERNAL_NAMESPACES)),
      networkLocked: isUnder(NETWORK_POLICIES),
      network: checkNetwork(evidence, tenant, labels),
    };
  };
  return { evidence, tenants: new Map(tenants.map((tenant) => [tenant, stateOf(tenant)])), pools, access, unrecorded };
}
