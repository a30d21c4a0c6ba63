// The options by which `check` and `place` find a tenant.
import { UsageError } from './command';
import { Team } from '../inspect/check/team';
import { chooseClusters, nameOf, readClusters } from '../inspect/clusters';
import { listSome } from '../model/collections';
import { indexOf } from '../model/holdings';

export const TEAM_OPTIONS = {
  against: { type: 'string' },
  namespace: { type: 'string', short: 'n' },
  cluster: { type: 'string' },
} as const;

export const TEAM_USAGE = `  --against DIR   the platform's synthesized file or folder
  --namespace NS  one of the tenant's namespaces; objects that name none go there
  --cluster NAME  which cluster, if several in DIR have that namespace`;

export function teamOf({ against, namespace, cluster }: Partial<Record<keyof typeof TEAM_OPTIONS, string>>, files: readonly string[]): Team {
  if (against === undefined || namespace === undefined) {
    throw new UsageError(`${against === undefined ? '--against' : '--namespace'} is missing`);
  }
  if ([against, ...files].filter((path) => path === '-').length > 1) {
    throw new UsageError('standard input can be read only once; give a path for the others');
  }
  const clusters = chooseClusters(against, readClusters(against), cluster);
  const hosts = clusters.filter(({ model }) => indexOf(model).tenantsByNamespace.has(namespace));
  if (hosts.length > 1) {
    throw new UsageError(`several clusters have the namespace ${namespace}; give --cluster with one of ${listSome(hosts.map(nameOf))}`);
  }
  return new Team(hosts[0] ?? clusters[0], namespace);
}
