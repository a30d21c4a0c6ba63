// A quota tells pools apart by priority class, so a pool has a class for each priority that its holders may use.
import { poolClassName } from './names';
import { sharedPriorityClasses } from './posture';
import { ClusterSettings, PriorityLevelModel, TenantModel } from './types';
import { sortedUnique } from '../util/collections';

/** The class that counts a pod against a pool and gives it a level's priority. */
export const levelClassName = (pool: string, level: string): string => poolClassName(`${pool}.${level}`);

export type Priority = Pick<PriorityLevelModel, 'value' | 'preempts'>;

/** That of a pod without a class where the cluster has no default, and that of a pool's plain class. */
export const NO_PRIORITY: Priority = { value: 0, preempts: true };

export const levelNamed = (settings: ClusterSettings, name?: string): PriorityLevelModel | undefined =>
  settings.priorityLevels?.find((level) => level.name === name);

/** What a pod that names no class gets. Undefined where the cluster's default is not described. */
export function ordinaryPriority(settings: ClusterSettings): Priority | undefined {
  return settings.defaultPriorityClass ? levelNamed(settings, settings.defaultPriorityClass) : NO_PRIORITY;
}

/** The classes that a tenant's pods may name, other than those of pools. */
export function plainClassesOf(settings: ClusterSettings, tenant: TenantModel): string[] {
  return sortedUnique([...sharedPriorityClasses(settings), ...tenant.allowed.priorityClasses]);
}

/** Those of its classes whose value and policy are known. */
export function levelsOf(settings: ClusterSettings, tenant: TenantModel): PriorityLevelModel[] {
  return settings.priorityLevels
    ? plainClassesOf(settings, tenant).flatMap((name) => levelNamed(settings, name) ?? [])
    : [];
}

/** By level, the class that gives a tenant's pod that priority and counts it against the pool. */
export function levelClassesOf(settings: ClusterSettings, tenant: TenantModel, pool: string): Map<string, string> {
  return new Map(levelsOf(settings, tenant).map(({ name }) => [name, levelClassName(pool, name)]));
}
