// How a tenant's grants are split over its namespaces. A quota sees one namespace, so the parts change together, in one
// object, and the rule `moved-split` refuses that while a namespace uses what another is to get.
import { byGrant } from './groups';
import { Holding, holdingsOf, memoizeInNamespace } from './holdings';
import { grantedCaps } from './quotas';
import { ClusterModel, TenantModel } from './types';
import { digestOf } from '../util/digest';

export interface Part {
  readonly namespace: string;
  /** Empty for the sum of all grants, which is what the main quota counts. */
  readonly grant: string;
  readonly key: string;
  readonly amount: number;
}

/** Stored parts are held against the next release's, so only append columns. */
export const PART_COLUMNS = {
  namespace: ({ namespace }: Part) => namespace,
  grant: ({ grant }: Part) => grant,
  key: ({ key }: Part) => key,
  amount: ({ amount }: Part) => String(amount),
};

export const isSplit = ({ namespaces, enforcement }: TenantModel): boolean =>
  namespaces.length > 1 && enforcement.quota;

/** A namespace has no part of what it may not use. */
export const partsIn = memoizeInNamespace((model, tenant, namespace): readonly Part[] => {
  const holdings = holdingsOf(model, tenant);
  const grants: Array<[string, readonly Holding[]]> = [['', holdings], ...byGrant(holdings)];
  return grants.flatMap(([grant, parts]) =>
    grantedCaps(model.settings, parts, namespace)
      .filter(([, amount]) => amount > 0)
      .map(([key, amount]) => ({ namespace, grant, key, amount })),
  );
});

export const partsOf = (model: ClusterModel, tenant: TenantModel): Part[] =>
  tenant.namespaces.flatMap((namespace) => partsIn(model, tenant, namespace));

/** Stands for the namespace's parts, both on its quota and among the tenant's. Empty for a tenant that is not split. */
export function partsAccount(model: ClusterModel, tenant: TenantModel, namespace: string): string {
  return isSplit(tenant) ? `${namespace}.part.${digestOf(partsIn(model, tenant, namespace))}` : '';
}

/** A namespace whose part falls while that of another rises. */
export interface Move {
  /** What is left to it, which may be 0. */
  readonly from: Part;
  readonly to: Part;
}

export function movesBetween(before: readonly Part[], after: readonly Part[]): Move[] {
  const isAlike = (a: Part, b: Part): boolean => a.grant === b.grant && a.key === b.key;
  const amountIn = (parts: readonly Part[], part: Part): number =>
    parts.find((other) => other.namespace === part.namespace && isAlike(other, part))?.amount ?? 0;
  const risen = after.filter((part) => part.amount > amountIn(before, part));
  return before.flatMap((old) => {
    const to = risen.find((part) => isAlike(part, old));
    const amount = amountIn(after, old);
    return to && amount < old.amount ? [{ from: { ...old, amount }, to }] : [];
  });
}
