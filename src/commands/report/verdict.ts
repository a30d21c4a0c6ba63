import { BASES, Basis, Gap, TenantReport, Verdict } from './types';
import { findingsOf } from '../../model/rules';
import { ClusterModel } from '../../model/types';
import { plural } from '../../util/collections';

const RELIANCE: Record<Basis, string> = {
  'placement-only':
    'This cluster relies on placement only: taints and selectors separate pods, but nothing enforces that.',
  'shared-gpu': 'This cluster puts tenants that do not trust each other on the same GPUs, with nothing between them.',
  'partitioning':
    'This cluster relies on MIG partitioning: tenants that do not trust each other hold parts of the same GPUs.',
  'device':
    'This cluster relies on device separation: tenants that do not trust each other share nodes, but never a GPU.',
  'node':
    'This cluster relies on node separation: tenants that do not trust each other share neither a GPU nor a node.',
  'cluster': 'No tenant of this cluster asks to be kept apart from another.',
};

export function verdictOf(
  model: ClusterModel,
  tenants: readonly TenantReport[],
  gaps: readonly Gap[],
  hasFailed: boolean,
): Verdict {
  const namesOn = (basis: Basis): string[] =>
    tenants.filter((tenant) => tenant.basis === basis).map(({ name }) => name);
  const tenantsByBasis = Object.fromEntries(BASES.map((basis) => [basis, namesOn(basis)])) as Record<Basis, string[]>;
  const reliesOn = BASES.find((basis) => tenantsByBasis[basis].length > 0);
  const isStaged = findingsOf(model).some(({ id }) => id === 'isolation-not-enforced');
  const exposed = reliesOn ? tenantsByBasis[reliesOn].length : 0;
  const extent =
    exposed < tenants.length
      ? ` That is the weakest boundary between them, and applies to ${exposed} of ${plural(tenants.length, 'tenant')}.`
      : '';
  return {
    status: (hasFailed && 'failed') || (gaps.length > 0 && 'gaps') || (isStaged ? 'staged' : 'enforced'),
    headline: reliesOn ? RELIANCE[reliesOn] + extent : 'This cluster has no tenants.',
    reliesOn,
    tenantsByBasis,
    unmet: tenants.filter(({ met }) => !met).map(({ name }) => name),
  };
}
