import { Manifest } from './manifest';
import { TenantScope } from './tenant-scope';
import { loansIn } from '../model/loans';
import { loanClassName, poolClassName } from '../model/names';
import { levelClassName, levelsOf, NO_PRIORITY, Priority } from '../model/priorities';
import { ClusterSettings, PriorityLevelModel } from '../model/types';

function priorityClass(id: string, name: string, priority: Priority, fields: Manifest['fields']): Manifest {
  return {
    id,
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    name,
    stage: 'guards',
    fields: {
      value: () => priority.value,
      preemptionPolicy: () => (priority.preempts ? 'PreemptLowerPriority' : 'Never'),
      ...fields,
    },
  };
}

export function levelManifests(settings: ClusterSettings, level: PriorityLevelModel): Manifest[] {
  const globalDefault = (): boolean => level.name === settings.defaultPriorityClass;
  return level.existing ? [] : [priorityClass('Resource', level.name, level, { globalDefault })];
}

/** Lets a scoped quota count one pool, and buys no priority. */
export function poolPriorityClass(settings: ClusterSettings, pool: string): Manifest {
  const description = (): string => `Counts a pod against its tenant's quota on pool ${pool}.`;
  return priorityClass('PriorityClass', poolClassName(pool, settings), NO_PRIORITY, { description });
}

export function poolLevelClass(pool: string, level: PriorityLevelModel): Manifest {
  const description = (): string =>
    `Counts a pod of priority ${level.name} against its tenant's quota on pool ${pool}.`;
  return priorityClass(`PriorityClass-${level.name}`, levelClassName(pool, level.name), level, { description });
}

/** Those of the loans to one namespace. */
export function loanClasses({ settings, tenant, namespace }: TenantScope): Manifest[] {
  return loansIn(tenant, namespace).flatMap(({ name: loan }) =>
    [undefined, ...levelsOf(settings, tenant)].map((level) => {
      const name = loanClassName(loan, level?.name);
      const description = (): string => `Counts a pod of namespace ${namespace} against the loan ${loan}.`;
      return priorityClass(`PriorityClass-${name}`, name, level ?? NO_PRIORITY, { description });
    }),
  );
}
