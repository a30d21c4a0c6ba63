// What would undo the separation of a tenant's namespaces.
import { listSome } from '../../util/collections';
import { areJoined } from '../environments';
import { about, ModelFinding } from '../findings';
import { siblingAccounts } from '../subjects';
import { ClusterModel, TenantModel } from '../types';

export function* environmentFindings({ tenants }: ClusterModel): Iterable<ModelFinding> {
  for (const tenant of tenants.filter(({ environments }) => environments)) {
    yield* halfOpenPaths(tenant);
    for (const { subject, role, namespace, home, minters } of siblingAccounts(tenant)) {
      yield about(
        'tenant',
        tenant,
        'account-of-sibling',
        `${subject} is one of the ${role} of namespace '${namespace}', and ${listSome(minters, 3)} can use that ` +
          `account's token in '${home}'; move the account to '${namespace}' or to a namespace of the platform, ` +
          `or name the ${role} of '${namespace}' in addNamespace`,
      );
    }
  }
}

/** One side of a path across an isolated namespace's edge would look done and carry nothing. */
function* halfOpenPaths(tenant: TenantModel): Iterable<ModelFinding> {
  for (const { peer, namespace } of [...tenant.ingress, ...tenant.egress]) {
    if (peer.kind !== 'namespace' || !tenant.namespaces.includes(peer.name)) {
      continue;
    }
    const apart = (namespace ? [namespace] : tenant.namespaces).find((own) => !areJoined(tenant, own, peer.name));
    if (apart) {
      yield about(
        'tenant',
        tenant,
        'invalid-value',
        `a network peer names its namespace '${peer.name}', which is isolated from '${apart}'; ` +
          `use NetworkPeer.tenant with the namespace '${peer.name}', which opens both sides`,
      );
    }
  }
}
