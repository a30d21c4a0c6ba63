import { groupBy } from '../../../model/collections';
import { indexOf } from '../../../model/holdings';
import { LABELS, POD_SECURITY } from '../../../model/names';
import { stagedControls } from '../../../model/posture';
import { TenantModel } from '../../../model/types';
import { deniesByDefault, DIRECTIONS, Path, pathsOfPolicy, spansCluster } from '../../network/paths';
import { describeRef, refOf } from '../../references';
import { AuditFinding, finding } from '../findings';
import { namespaceRef } from '../snapshot/snapshot';
import { ClusterView } from '../view';

/** The tenant as the cluster has it. A control that it has staged is reported once, as a note. */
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
      yield finding('no-pod-security', [namespaceRef(name)], `namespace ${name} does not enforce Pod Security, so a privileged pod there takes every GPU of its node`,
        `label it ${POD_SECURITY.enforce}=baseline`);
    }
  }
}

export function* networkFindings(view: ClusterView): Iterable<AuditFinding> {
  const policies = groupBy(view.snapshot.all('NetworkPolicy'), ({ metadata }) => metadata.namespace ?? 'default');
  for (const name of view.gpuNamespaces) {
    if (recordOf(view, name)?.enforcement.network === false) {
      continue;
    }
    const own = policies.get(name) ?? [];
    const open = DIRECTIONS.filter((direction) => !deniesByDefault(own, direction));
    if (open.length > 0) {
      yield finding('no-default-deny', [namespaceRef(name)], `namespace ${name} does not deny ${open.join(' or ')} by default`,
        'add a NetworkPolicy with an empty podSelector and policyTypes Ingress and Egress, and then allow DNS');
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
