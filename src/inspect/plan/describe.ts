// The phrases that a plan and a snapshot share.
import { isEmpty, listSome, plural } from '../../model/collections';
import { Counts, Division, PoolModel, TenantModel } from '../../model/types';
import { describeAmount, nodeCount } from '../../model/units';

export function describeAmounts(amounts: Counts): string {
  return Object.entries(amounts).map(([unit, count]) => describeAmount(unit, count)).join(', ') || 'room for pods';
}

export function describeDivision({ kind, layouts = [], replicas, unrenamed }: Division): string {
  const shares = `${replicas} ${kind === 'mps' ? 'MPS' : 'time-sliced'} shares${unrenamed ? ' under the plain name' : ''}`;
  if (kind === 'mig') {
    const perGpu = layouts.map((layout) => (isEmpty(layout) ? 'whole' : Object.entries(layout).map(([profile, count]) => `${count}x ${profile}`).join(' + ')));
    return `MIG (${perGpu.join('; ')})${replicas ? ` with ${shares} a slice` : ''}`;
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

export const listNames = (items: ReadonlyArray<{ readonly name: string }>): string => listSome(items.map(({ name }) => name)) || 'no one';
