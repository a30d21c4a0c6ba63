import { World } from './simulation/types';
import { SharingGroup, TenantReport } from './types';

export type PageTenant = Pick<TenantReport, 'name' | 'trustDomain' | 'restrained' | 'network'>;

/** What the page's script is given. It works out each pair of tenants from the groups. */
export interface PageData {
  readonly world: World;
  readonly tenants: readonly PageTenant[];
  readonly groups: readonly SharingGroup[];
  /** What the lines that name only a few tenants unfold to. */
  readonly sets: ReadonlyArray<readonly string[]>;
  /** The groups follow the declaration, so they can be wrong where the nodes depart from it. */
  readonly hasNodeGaps: boolean;
}

export const ELEMENT_IDS = { data: 'page-data', simulator: 'simulator-view', matrix: 'matrix-view' } as const;
