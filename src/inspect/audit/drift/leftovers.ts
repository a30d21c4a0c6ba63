// What was admitted under an earlier declaration, and stays although the present one would refuse it.
import { inactiveTenantRule } from '../../../admission/rules/inactive-tenant';
import { groupBy } from '../../../model/collections';
import { KubeObject } from '../../../model/kube-object';
import { Admission } from '../../admit';
import { podController, TENANT_ADMIN } from '../../admit/requesters';
import { at, listAt, textAt } from '../../fields';
import { KINDS, ListedKind, SERVICE } from '../../live/kinds';
import { distinctKind, isOurs } from '../../objects';
import { describeRef, refOf } from '../../references';
import { selectsLabels } from '../../selectors';
import { Synthesized } from '../../synthesized';
import { AuditFinding, finding } from '../findings';
import { podRef } from '../snapshot/snapshot';
import { ClusterView } from '../view';

/** Listed for these checks alone. */
export const LEFTOVER_KINDS: readonly ListedKind[] = [
  SERVICE,
  { kind: 'PodDisruptionBudget', plural: 'poddisruptionbudgets', group: 'policy', versions: ['v1'] },
  { ...KINDS.ResourceClaim, kind: 'ResourceClaim' },
  { ...KINDS.ResourceClaim, kind: 'ResourceClaimTemplate', plural: 'resourceclaimtemplates' },
];

const JUDGED_KINDS = ['Service', 'ResourceClaim', 'ResourceClaimTemplate'];

/** Network policies and role bindings are among the differences from the declaration, and pods are judged as they are read. */
export function* outlivedExceptions(view: ClusterView, against: Synthesized): Iterable<AuditFinding> {
  const admission = new Admission(against);
  for (const object of view.snapshot.objects()) {
    if (!JUDGED_KINDS.includes(distinctKind(object)) || isOurs(object) || !view.tenantOf(object.metadata.namespace ?? '')) {
      continue;
    }
    const isGenerated = object.kind === 'ResourceClaim' && listAt(object, 'metadata', 'ownerReferences').some((owner) => at(owner, 'kind') === 'Pod');
    const { refusals, undecided } = admission.admit(object, isGenerated ? podController('resource-claim') : TENANT_ADMIN);
    const reasons = [...refusals.filter(({ rule }) => rule !== inactiveTenantRule.id).map(({ message }) => message), ...undecided];
    if (reasons.length > 0) {
      yield finding('exception-outlived', [refOf(object)], `${describeRef(refOf(object))} still acts, and would not be admitted now: ${reasons.join('; ')}`,
        'delete it, or allow it on its tenant');
    }
  }
}

export function* removedTenants(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot } = view;
  const isRemoved = (namespace = ''): boolean => view.isMarkedAsTenant(namespace) && !view.tenantOf(namespace);
  const remains = [
    ...[...snapshot.pods.values()].filter(({ namespace }) => isRemoved(namespace)).map(podRef),
    ...snapshot.objects().filter((object) => (
      ['RoleBinding', 'NetworkPolicy', ...JUDGED_KINDS].includes(object.kind) && !isOurs(object) && isRemoved(object.metadata.namespace)
    )).map(refOf),
  ];
  for (const [namespace, objects] of groupBy(remains, (ref) => ref.namespace ?? '')) {
    const counts = [...groupBy(objects, ({ kind }) => kind)].map(([kind, group]) => `${group.length} ${kind}`);
    yield finding('tenant-left-over', objects, `namespace ${namespace} belongs to no declared tenant, and still has ${counts.join(', ')}`,
      `its pods keep their GPUs and its role bindings still let people read; kubectl delete rolebindings --all --namespace ${namespace}, then delete its workloads`);
  }
}

/** The server evicts no pod that two budgets select, and none whose budget needs every replica. */
export function* drainBlockers(view: ClusterView): Iterable<AuditFinding> {
  const budgets = groupBy(view.snapshot.objects().filter(({ kind }) => kind === 'PodDisruptionBudget'), ({ metadata }) => metadata.namespace ?? '');
  for (const pod of view.snapshot.pods.values()) {
    const pool = view.poolOf(pod.node ?? '');
    const covering = (pool && pod.workload.kind !== 'DaemonSet' ? budgets.get(pod.namespace) ?? [] : [])
      .filter(({ spec }) => at(spec, 'selector') !== undefined && selectsLabels(at(spec, 'selector'), pod.labels ?? {}));
    const [budget] = covering;
    if (pool && (covering.length > 1 || (budget && allowsNoEviction(budget)))) {
      const why = covering.length > 1 ? 'select the same pods, which the server then never evicts' : 'allows no eviction even when every replica is healthy';
      yield finding('drain-blocked', [...covering.map(refOf), podRef(pod)],
        `${covering.map((each) => describeRef(refOf(each))).join(' and ')} ${why}, so a node of pool ${pool.name} cannot be drained`,
        'select each pod with only one budget, which allows at least one eviction, or drain with --disable-eviction');
    }
  }
}

function allowsNoEviction({ spec, status }: KubeObject): boolean {
  const expected = Number(at(status, 'expectedPods') ?? 0);
  const [least, most] = ['minAvailable', 'maxUnavailable'].map((field) => textAt(spec, field));
  // The server rounds a percentage up.
  const needed = least.endsWith('%') ? Math.ceil(expected * parseInt(least, 10) / 100) : Number(least);
  return parseInt(most, 10) === 0 || least === '100%' || (expected > 0 && needed >= expected);
}
