// The options by which `check` and `place` find a tenant.
import { UsageError } from './command';
import { readManifests } from '../kube/files';
import { indexOf } from '../model/holdings';
import { chooseClusters, nameOf, readClusters } from '../readings/clusters';
import { listSome, sortedUnique } from '../util/collections';
import { show } from '../util/data';
import { Team } from '../workloads/team';

export const TEAM_OPTIONS = {
  'against': { type: 'string' },
  'namespace': { type: 'string', short: 'n' },
  'cluster': { type: 'string' },
  'installed': { type: 'string', multiple: true },
  'pods': { type: 'string', multiple: true },
  'no-pods': { type: 'string', multiple: true },
} as const;

export const TEAM_USAGE = `  --against DIR   the platform's synthesized file or folder
  --namespace NS  one of the tenant's namespaces; objects that name none go there
  --cluster NAME  which cluster, if several in DIR have that namespace
  --installed FILE
                  runtimes and presets that are on the cluster already, for workloads that use them (repeatable)
  --pods KIND.GROUP=PATH
                  a kind of your own has pod templates at PATH, such as /spec/workers/*/template (repeatable)
  --no-pods KIND.GROUP
                  a kind of your own makes no pods (repeatable)`;

interface TeamValues
  extends
    Partial<Record<'against' | 'namespace' | 'cluster', string>>,
    Partial<Record<'installed' | 'pods' | 'no-pods', string[]>> {}

function ownKindsOf({ pods = [], 'no-pods': podless = [] }: TeamValues): Map<string, string[]> {
  const kinds = new Map<string, string[]>();
  for (const [flag, values, form] of [
    ['--no-pods', podless, ''],
    ['--pods', pods, '=/spec/template'],
  ] as const) {
    for (const value of values) {
      const [, kind, group, path] = /^([A-Z]\w*)\.([a-z\d.-]+\.[a-z\d-]+)(?:=(.+))?$/.exec(value) ?? [];
      if (kind === undefined || Boolean(path) !== Boolean(form)) {
        throw new UsageError(
          `${flag} is ${show(value)}; give a kind and its API group, as in Trainer.example.com${form}`,
        );
      }
      const key = `${group}/${kind}`;
      if (path && kinds.get(key)?.length === 0) {
        throw new UsageError(`both --pods and --no-pods name ${kind}.${group}; keep one`);
      }
      kinds.set(key, path ? sortedUnique([...(kinds.get(key) ?? []), path]) : []);
    }
  }
  return kinds;
}

export function teamOf(values: TeamValues, files: readonly string[]): Team {
  const { against, namespace, cluster, installed = [] } = values;
  const ownKinds = ownKindsOf(values);
  if (against === undefined || namespace === undefined) {
    throw new UsageError(`${against === undefined ? '--against' : '--namespace'} is missing`);
  }
  if ([against, ...installed, ...files].filter((path) => path === '-').length > 1) {
    throw new UsageError('standard input can be read only once; give a path for the others');
  }
  const clusters = chooseClusters(against, readClusters(against), cluster);
  const hosts = clusters.filter(({ model }) => indexOf(model).tenantsByNamespace.has(namespace));
  if (hosts.length > 1) {
    throw new UsageError(
      `several clusters have the namespace ${namespace}; give --cluster with one of ${listSome(hosts.map(nameOf))}`,
    );
  }
  return new Team(hosts[0] ?? clusters[0], namespace, {
    ownKinds,
    installed: installed.length > 0 ? readManifests(installed) : [],
  });
}
