// What was admitted under an earlier declaration, and stays although the present one would refuse it.
import { inactiveTenantRule } from '../../../admission/rules/inactive-tenant';
import { networkPolicyRule } from '../../../admission/rules/network-policy';
import { isOfKind } from '../../../kube/decode';
import { Typed } from '../../../kube/kinds';
import { describeRef, KubeObject, refOf } from '../../../kube/object';
import { selectsLabels } from '../../../kube/selectors';
import { isOurs } from '../../../model/names';
import { ADMITTED_ONCE } from '../../../readings/estate/kinds';
import { podRef } from '../../../readings/estate/snapshot/pods';
import { ClusterView } from '../../../readings/estate/view';
import { Synthesized } from '../../../releases/synthesized';
import { groupBy } from '../../../util/collections';
import { Admission } from '../../../workloads/admit';
import { podController, TENANT_ADMIN } from '../../../workloads/admit/requesters';
import { AuditFinding, finding } from '../findings';

/** A policy that opens more than is declared is among the differences from the declaration. */
const TOLD_ELSEWHERE: readonly string[] = [inactiveTenantRule.id, networkPolicyRule.id];

/** Role bindings are among the differences from the declaration, and pods are judged as they are read. */
export function* outlivedExceptions(view: ClusterView, against: Synthesized): Iterable<AuditFinding> {
  const admission = new Admission(against);
  for (const object of [...ADMITTED_ONCE, 'NetworkPolicy' as const].flatMap((kind): KubeObject[] =>
    view.snapshot.all(kind),
  )) {
    if (isOurs(object) || !view.tenantOf(object.metadata.namespace ?? '')) {
      continue;
    }
    const isGenerated =
      isOfKind(object, 'ResourceClaim') && object.metadata.ownerReferences?.some(({ kind }) => kind === 'Pod');
    const { refusals, undecided } = admission.admit(
      object,
      isGenerated ? podController('resource-claim') : TENANT_ADMIN,
    );
    const reasons = [
      ...refusals.filter(({ rule }) => !TOLD_ELSEWHERE.includes(rule)).map(({ message }) => message),
      ...undecided,
    ];
    if (reasons.length > 0) {
      yield finding(
        'exception-outlived',
        [refOf(object)],
        `${describeRef(refOf(object))} still acts, and would not be admitted now: ${reasons.join('; ')}`,
        'delete it, or allow it on its tenant',
      );
    }
  }
}

export function* removedTenants(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot } = view;
  const isRemoved = (namespace = ''): boolean => view.isMarkedAsTenant(namespace) && !view.tenantOf(namespace);
  const stillActs = (object: KubeObject): boolean =>
    ['RoleBinding', 'NetworkPolicy', ...ADMITTED_ONCE].includes(object.kind) && !isOurs(object);
  const pods = [...snapshot.pods.values()].filter(({ namespace }) => isRemoved(namespace));
  const others = snapshot.objects().filter((object) => stillActs(object) && isRemoved(object.metadata.namespace));
  const remains = [...pods.map(podRef), ...others.map(refOf)];
  for (const [namespace, objects] of groupBy(remains, (ref) => ref.namespace ?? '')) {
    const counts = [...groupBy(objects, ({ kind }) => kind)].map(([kind, group]) => `${group.length} ${kind}`);
    yield finding(
      'tenant-left-over',
      objects,
      `namespace ${namespace} belongs to no declared tenant, and still has ${counts.join(', ')}`,
      'its pods keep their GPUs and its role bindings still let people read; ' +
        `kubectl delete rolebindings --all --namespace ${namespace}, then delete its workloads`,
    );
  }
}

/** The server evicts no pod that two budgets select, and none whose budget needs every replica. */
export function* drainBlockers(view: ClusterView): Iterable<AuditFinding> {
  const budgets = groupBy(view.snapshot.all('PodDisruptionBudget'), ({ metadata }) => metadata.namespace ?? '');
  for (const pod of view.snapshot.pods.values()) {
    const pool = view.poolOf(pod.node ?? '');
    if (!pool || pod.workload.kind === 'DaemonSet') {
      continue;
    }
    const covering = (budgets.get(pod.namespace) ?? []).filter(
      ({ spec }) => spec?.selector && selectsLabels(spec.selector, pod.labels ?? {}),
    );
    if (covering.length > 1 || covering.some(allowsNoEviction)) {
      const why =
        covering.length > 1
          ? 'select the same pods, which the server then never evicts'
          : 'allows no eviction even when every replica is healthy';
      yield finding(
        'drain-blocked',
        [...covering.map(refOf), podRef(pod)],
        `${covering.map((each) => describeRef(refOf(each))).join(' and ')} ${why}, ` +
          `so a node of pool ${pool.name} cannot be drained`,
        'select each pod with only one budget, which allows at least one eviction, or drain with --disable-eviction',
      );
    }
  }
}

function allowsNoEviction({ spec, status }: Typed<'PodDisruptionBudget'>): boolean {
  const expected = status?.expectedPods ?? 0;
  const [least, most] = [String(spec?.minAvailable ?? ''), String(spec?.maxUnavailable ?? '')];
  // The server rounds a percentage up.
  const needed = least.endsWith('%') ? Math.ceil((expected * parseInt(least, 10)) / 100) : Number(least);
  return parseInt(most, 10) === 0 || least === '100%' || (expected > 0 && needed >= expected);
}
