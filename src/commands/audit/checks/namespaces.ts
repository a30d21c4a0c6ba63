import { describeRef, groupOf, refOf } from '../../../kube/object';
import { POD_SECURITY } from '../../../kube/pod-security-levels';
import { indexOf } from '../../../model/holdings';
import { LABELS } from '../../../model/names';
import { stagedControls } from '../../../model/posture';
import { TenantModel } from '../../../model/types';
import { foreignPoliciesOf, mayDenyOtherwise } from '../../../readings/estate/foreign-policies';
import { namespaceRef } from '../../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../../readings/estate/view';
import { deniesByDefault, DIRECTIONS, Path, pathsOfPolicy, spansCluster } from '../../../readings/network/paths';
import { AuditFinding, finding, findingOnEach, guess } from '../findings';

/** The tenant as the cluster has it. A control that is not yet enforced for it is reported once, as a note. */
function recordOf({ records }: ClusterView, namespace: string): TenantModel | undefined {
  return records && indexOf(records).tenantsByNamespace.get(namespace);
}

export function* stagedFindings({ records }: ClusterView): Iterable<AuditFinding> {
  for (const tenant of records?.tenants ?? []) {
    const staged = stagedControls(tenant);
    if (staged.length > 0) {
      yield findingOnEach('staged', tenant.namespaces.map(namespaceRef), tenant.name, {
        say: (tenants, isOne) =>
          `${tenants} ${isOne ? 'is' : 'are'} declared without enforcement of ${staged.join(', ')}`,
        noun: 'tenant',
        fix: 'finish the adoption; until then other tenants are not protected',
      });
    }
  }
}

export function* podSecurityFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const name of view.gpuNamespaces) {
    const namespace = view.snapshot.get('Namespace', name);
    const labels = namespace?.metadata.labels ?? {};
    const tenant = recordOf(view, name);
    const enforced =
      ['baseline', 'restricted'].includes(labels[POD_SECURITY.enforce]) ||
      (tenant !== undefined && labels[LABELS.baseline] === 'deny');
    if (namespace && !enforced && (tenant?.enforcement.podSecurity ?? 'DENY') === 'DENY') {
      const found = findingOnEach('no-pod-security', [namespaceRef(name)], name, {
        say: (namespaces, isOne) =>
          `${namespaces} ${isOne ? 'does' : 'do'} not enforce Pod Security, ` +
          'so a privileged pod there takes every GPU of its node',
        noun: 'namespace',
        fix: `set the label ${POD_SECURITY.enforce}=baseline`,
      });
      const isSure = !view.snapshot.isRepository || POD_SECURITY.enforce in labels;
      yield isSure ? found : guess(found, 'the cluster enforces a level by default');
    }
  }
}

export function* networkFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const name of view.wholeGpuNamespaces()) {
    if (recordOf(view, name)?.enforcement.network === false) {
      continue;
    }
    const own = view.snapshot.inNamespace('NetworkPolicy', name);
    const open = DIRECTIONS.filter((direction) => !deniesByDefault(own, direction));
    if (open.length > 0) {
      const found = findingOnEach('no-default-deny', [namespaceRef(name)], name, {
        say: (namespaces, isOne) => `${namespaces} ${isOne ? 'does' : 'do'} not deny ${open.join(' or ')} by default`,
        noun: 'namespace',
        fix: 'add a NetworkPolicy with an empty podSelector and policyTypes Ingress and Egress, and then allow DNS',
      });
      const [other] = foreignPoliciesOf(view, name);
      if (!mayDenyOtherwise(view, name)) {
        yield other ? guess(found, `a ${other.kind} of ${groupOf(other)} does, which the audit does not read`) : found;
      }
    }
    for (const policy of own) {
      const undone = DIRECTIONS.filter(
        (direction) => !open.includes(direction) && pathsOfPolicy(policy, direction).some(allowsAll),
      );
      if (undone.length > 0) {
        yield finding(
          'no-default-deny',
          [namespaceRef(name), refOf(policy)],
          `${describeRef(refOf(policy))} allows ${undone.join(' and ')} between all its pods and every namespace, ` +
            'on every port',
          'name the peers or the ports in each of its rules',
        );
      }
    }
  }
}

/** An ipBlock is left alone: most network plugins never match it against pods. */
const allowsAll = (path: Path): boolean =>
  spansCluster(path) && !path.port && path.ownPods.length + path.peerPods.length === 0;
