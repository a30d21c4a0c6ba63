// A removed tenant's Namespace stays, and so a later tenant of the same name starts out with all that is in it.
import { KubeObject, refOf } from '../../../kube/object';
import { indexOf } from '../../../model/holdings';
import { defaultDenyName, isOurs, LABELS, quotaName, ROSTER } from '../../../model/names';
import { ClusterModel } from '../../../model/types';
import { ClusterView } from '../../../readings/estate/view';
import { listSome } from '../../../util/collections';
import { AuditFinding, finding } from '../findings';

export function* reusedNames(view: ClusterView, { tenants }: ClusterModel): Iterable<AuditFinding> {
  const rules = view.snapshot.get('ClusterRole', ROSTER.name)?.rules;
  const active = rules && new Set(rules.flatMap(({ resourceNames = [] }) => resourceNames));
  for (const { name: tenant, namespaces } of tenants) {
    for (const namespace of namespaces) {
      const earlier = view.snapshot.get('Namespace', namespace)?.metadata.labels?.[LABELS.tenant];
      const inherited = inheritedBindings(view, namespace);
      if (earlier !== undefined && (earlier !== tenant || isVacated(view, namespace, active))) {
        yield finding(
          'name-reused',
          [{ kind: 'Namespace', name: namespace }],
          `tenant ${tenant} would take over namespace ${namespace} from an earlier tenant ${earlier}, ` +
            'with its data, pods, accounts and role bindings',
          'unless it is the same team, delete the namespace first or choose another name',
        );
      } else if (inherited.length > 0) {
        yield finding(
          'name-reused',
          inherited.map(refOf),
          `namespace ${namespace} has role bindings from before its tenant was declared again: ` +
            listSome(inherited.map(({ metadata }) => metadata.name)),
          'unless it is the same team, delete them and the service accounts that they name',
        );
      }
    }
  }
}

/** The list of active namespaces comes before a tenant's record, and loses a namespace before that is pruned. */
function isVacated({ records }: ClusterView, namespace: string, active: ReadonlySet<string> | undefined): boolean {
  const recorded = records && indexOf(records).tenantsByNamespace.get(namespace);
  if (active) {
    return !active.has(namespace) && !recorded?.suspended;
  }
  return records !== undefined && !recorded;
}

/** Default-deny stays from the first tenant, and the quota came with the present one. */
function inheritedBindings({ snapshot }: ClusterView, namespace: string): KubeObject[] {
  const createdAt = (object?: KubeObject): number => Date.parse(String(object?.metadata.creationTimestamp));
  const firstDeclared = createdAt(snapshot.get('NetworkPolicy', defaultDenyName(namespace), namespace));
  const lastDeclared = createdAt(snapshot.get('ResourceQuota', quotaName(namespace), namespace));
  return snapshot
    .inNamespace('RoleBinding', namespace)
    .filter((binding) => !isOurs(binding) && createdAt(binding) > firstDeclared && createdAt(binding) < lastDeclared);
}
