import { World } from './simulation/types';
import { SharingGroup, TenantReport } from './types';

export type PageTenant = Pick<TenantReport, 'name' | 'trustDomain' | 'restrained' | 'network'>;

export interface PageGrant {
  readonly tenant: string;
  readonly pool: string;
  readonly unit: string;
  readonly amount: number;
  /** Set where the amount is for all the pools of this group together. */
  readonly group?: string;
}

/** What the page's script is given. It works out each pair of tenants from the groups. */
export interface PageData {
  readonly world: World;
  readonly tenants: readonly PageTenant[];
  readonly grants: readonly PageGrant[];
  readonly groups: readonly SharingGroup[];
  /** The groups follow the declaration, so they can be wrong where the nodes depart from it. */
  readonly hasNodeGaps: boolean;
}

export const ELEMENT_IDS = { data: 'page-data', simulator: 'simulator-view', matrix: 'matrix-view' } as const;
