import { groupBy, memoize } from '../../../model/collections';
import { indexOf } from '../../../model/holdings';
import { groupOf, KubeObject } from '../../../model/kube-object';
import { LABELS, POD_SECURITY } from '../../../model/names';
import { stagedControls } from '../../../model/posture';
import { TenantModel } from '../../../model/types';
import { same } from '../../compare';
import { at } from '../../fields';
import { kindOf } from '../../live/kinds';
import { deniesByDefault, DIRECTIONS, Path, pathsOfPolicy, spansCluster } from '../../network/paths';
import { describeRef, refOf } from '../../references';
import { AuditFinding, finding, guess } from '../findings';
import { namespaceRef, Snapshot } from '../snapshot/snapshot';
import { ClusterView } from '../view';

/** The tenant as the cluster has it. A control that is not yet enforced for it is reported once, as a note. */
function recordOf({ records }: ClusterView, namespace: string): TenantModel | undefined {
  return records && indexOf(records).tenantsByNamespace.get(namespace);
}

export function* stagedFindings({ records }: ClusterView): Iterable<AuditFinding> {
  for (const tenant of records?.tenants ?? []) {
    const staged = stagedControls(tenant);
    if (staged.length > 0) {
      yield finding('staged', tenant.namespaces.map(namespaceRef), `tenant ${tenant.name} is declared without enforcement of ${staged.join(', ')}`,
        'finish its adoption; until then other tenants are not protected from it');
    }
  }
}

export function* podSecurityFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const name of view.gpuNamespaces) {
    const namespace = view.snapshot.get('Namespace', name);
    const labels = namespace?.metadata.labels ?? {};
    const tenant = recordOf(view, name);
    const enforced = ['baseline', 'restricted'].includes(labels[POD_SECURITY.enforce]) || (tenant !== undefined && labels[LABELS.baseline] === 'deny');
    if (namespace && !enforced && (tenant?.enforcement.podSecurity ?? 'DENY') === 'DENY') {
      const found = finding('no-pod-security', [namespaceRef(name)],
        `namespace ${name} does not enforce Pod Security, so a privileged pod there takes every GPU of its node`,
        `label it ${POD_SECURITY.enforce}=baseline`);
      const isSure = !view.snapshot.isRepository || POD_SECURITY.enforce in labels;
      yield isSure ? found : guess(found, 'the cluster enforces a level by default');
    }
  }
}

const FOREIGN_POLICY = /^(Cilium(Clusterwide)?|Global|(Baseline)?Admin|Cluster)?NetworkPolicy$/;

const foreignPolicies = memoize((snapshot: Snapshot) => (
  snapshot.objects().filter((object) => FOREIGN_POLICY.test(object.kind) && !kindOf(object))
));

/** A network plugin's own policies that may cover a namespace. */
function foreignPoliciesOf({ snapshot }: ClusterView, name: string): KubeObject[] {
  return foreignPolicies(snapshot)
    .filter(({ kind, metadata }) => metadata.namespace === name || !/^(Cilium)?NetworkPolicy$/.test(kind));
}

/** Whether no NetworkPolicy denies by default, but a policy of Cilium's or Calico's selects every pod and so may. */
export function mayDenyOtherwise(view: ClusterView, name: string): boolean {
  const selectsAll = (policy: KubeObject): boolean => (
    same(at(policy, 'spec', 'endpointSelector'), {}) || at(policy, 'spec', 'selector') === 'all()'
  );
  const isDenied = (direction: typeof DIRECTIONS[number]): boolean => (
    deniesByDefault(view.snapshot.all('NetworkPolicy').filter(({ metadata }) => metadata.namespace === name), direction)
  );
  return foreignPoliciesOf(view, name).some(selectsAll) && !DIRECTIONS.every(isDenied);
}

export function* networkFindings(view: ClusterView): Iterable<AuditFinding> {
  const policies = groupBy(view.snapshot.all('NetworkPolicy'), ({ metadata }) => (
    metadata.namespace ?? view.snapshot.unstatedNamespace
  ));
  for (const name of view.wholeGpuNamespaces()) {
    if (recordOf(view, name)?.enforcement.network === false) {
      continue;
    }
    const own = policies.get(name) ?? [];
    const open = DIRECTIONS.filter((direction) => !deniesByDefault(own, direction));
    if (open.length > 0) {
      const found = finding('no-default-deny', [namespaceRef(name)],
        `namespace ${name} does not deny ${open.join(' or ')} by default`,
        'add a NetworkPolicy with an empty podSelector and policyTypes Ingress and Egress, and then allow DNS');
      const [other] = foreignPoliciesOf(view, name);
      if (!mayDenyOtherwise(view, name)) {
        yield other ? guess(found, `a ${other.kind} of ${groupOf(other)} does, which the audit does not read`) : found;
      }
    }
    for (const policy of own) {
      const undone = DIRECTIONS.filter((direction) => !open.includes(direction) && pathsOfPolicy(policy, direction).some(allowsAll));
      if (undone.length > 0) {
        yield finding('no-default-deny', [namespaceRef(name), refOf(policy)],
          `${describeRef(refOf(policy))} allows ${undone.join(' and ')} between all its pods and every namespace, on every port`, 'name the peers or the ports in each of its rules');
      }
    }
  }
}

/** An ipBlock is left alone: most network plugins never match it against pods. */
const allowsAll = (path: Path): boolean => spansCluster(path) && !path.port && path.ownPods.length + path.peerPods.length === 0;
