// The phrases that a plan and a snapshot share.
import { Division } from '../hardware/division';
import { Counts } from '../kube/object';
import { allowedThings, EXCEPTIONS, NO_EXCEPTIONS } from '../model/exceptions';
import { describePeriod } from '../model/loans';
import { Priority } from '../model/priorities';
import { LoanModel, PoolModel, TenantModel } from '../model/types';
import { describeAmount, nodeCount } from '../model/units';
import { listSome, plural } from '../util/collections';

export const CLUSTER = 'cluster';
export const aboutPool = ({ name }: { readonly name: string }): string => `pool ${name}`;
export const aboutTenant = ({ name }: { readonly name: string }): string => `tenant ${name}`;

export function describeAmounts(amounts: Counts): string {
  return (
    Object.entries(amounts)
      .map(([unit, count]) => describeAmount(unit, count))
      .join(', ') || 'room for pods'
  );
}

export function describeLoan(loan: LoanModel): string {
  return `${describeAmounts(loan.amounts)} on pool ${loan.pool} in namespace ${loan.namespace} ${describePeriod(loan)}`;
}

function describeLayout(layout: Counts): string {
  const slices = Object.entries(layout).map(([profile, count]) => `${count}x ${profile}`);
  return slices.join(' + ') || 'whole';
}

export function describeDivision({ kind, layouts = [], replicas, unrenamed }: Division): string {
  const method = kind === 'mps' ? 'MPS' : 'time-sliced';
  const shares = `${replicas} ${method} shares${unrenamed ? ' under the plain name' : ''}`;
  if (kind === 'mig') {
    return `MIG (${layouts.map(describeLayout).join('; ')})${replicas ? ` with ${shares} a slice` : ''}`;
  }
  return kind === 'cpu' ? 'no GPUs' : kind === 'whole' ? 'whole GPUs' : `${shares} a GPU`;
}

export function describeSetUp({ division, sandboxRuntimeClass }: PoolModel): string {
  return `${describeDivision(division)}${sandboxRuntimeClass ? ` in ${sandboxRuntimeClass} sandboxes` : ''}`;
}

export function describeHardware(pool: PoolModel): string {
  return `${plural(nodeCount(pool), 'node')}${pool.gpu ? ` of ${pool.gpusPerNode}x ${pool.gpu.name}` : ''}`;
}

export function describeTrust({ trustDomain }: TenantModel): string {
  return trustDomain === undefined ? 'trusts no one' : `trust domain '${trustDomain}'`;
}

/** What a tenant may do beyond the closed defaults, by the kind of thing. */
export function allowancesOf(tenant?: TenantModel): Array<[string, readonly string[]]> {
  const allowed = tenant?.allowed ?? NO_EXCEPTIONS;
  return [
    ...EXCEPTIONS.map(({ field, noun }): [string, readonly string[]] => [noun, allowedThings(allowed[field], 'any')]),
    ['cluster roles', [...(tenant?.adminRole ? [tenant.adminRole] : []), ...(tenant?.extraClusterRoles ?? [])]],
  ];
}

export const listNames = (items: ReadonlyArray<{ readonly name: string }>): string =>
  listSome(items.map(({ name }) => name)) || 'no one';

export const describePriority = ({ value, preempts }: Priority): string =>
  `value ${value} and ${preempts ? 'preemption' : 'no preemption'}`;
