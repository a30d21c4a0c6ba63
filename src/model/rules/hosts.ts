import { about, ModelFinding } from '../findings';
import { overlapping } from '../hosts';
import { ClusterModel } from '../types';

/** A controller merges all the Ingresses of a host, so two tenants with one host can take each other's traffic. */
export function hostFindings({ tenants }: ClusterModel): ModelFinding[] {
  const claims = tenants.flatMap((owner) => owner.allowed.hosts.map((host) => ({ owner, host })));
  return overlapping(claims).map(([{ owner, host }, rival]) =>
    about(
      'tenant',
      owner,
      'name-collision',
      `allowedHosts has '${host}', and tenant '${rival.owner.name}' has '${rival.host}', ` +
        "so each could take the other's traffic; give every host to one tenant",
    ),
  );
}
