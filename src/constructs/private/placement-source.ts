// What placing and checking need to know of a tenant, declared or imported.
import type { Declaration } from './declaration';
import { fail } from '../../model/input';
import { Route } from '../../model/placement';
import { ClusterModel } from '../../model/types';
import type { Synthesized } from '../../releases/synthesized';
import { show } from '../../util/data';

/** Where the tenant's quotas and policies come from. Attributes describe only its grants. */
export type Platform =
  | { readonly kind: 'declared'; readonly declaration: Declaration }
  | { readonly kind: 'read'; readonly output: Synthesized }
  | { readonly kind: 'described'; readonly model: ClusterModel };

/** The functions are called at synthesis. */
export interface PlacementSource {
  readonly name: string;
  readonly namespaces: readonly string[];
  readonly runtimeClass?: string;
  readonly platform: Platform;
  readonly routes: (namespace: string, pool?: string) => readonly Route[];
  /** Undefined where they are not known. */
  readonly queuePriorities: () => readonly string[] | undefined;
}

export function checkNamespace(where: string, source: PlacementSource, namespace: unknown): void {
  if (typeof namespace !== 'string' || !source.namespaces.includes(namespace)) {
    fail(
      where,
      'placement-refused',
      `its namespace is ${show(namespace)}, but tenant '${source.name}' has ` +
        `${source.namespaces.map(show).join(', ')}; put it in a chart with { namespace: tenant.namespace }`,
    );
  }
}

export function checkQueuePriority(where: string, source: PlacementSource, priority: string | undefined): void {
  const known = priority === undefined ? undefined : source.queuePriorities();
  if (priority !== undefined && known && !known.includes(priority)) {
    fail(
      where,
      'placement-refused',
      `queuePriority is '${priority}', but the cluster has ${known.join(', ') || 'none'}; ` +
        'add it to the priorities of GpuQueueing',
    );
  }
}
