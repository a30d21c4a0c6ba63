// Words that the report's formats and its page share.
import { Basis, PoolReport } from './types';
import { plural } from '../../model/collections';

export const BASIS_WORDS: Record<Basis, { readonly label: string; readonly meaning: string }> = {
  'placement-only': { label: 'Placement only', meaning: 'Taints and selectors steer pods, but some pods are free to ignore them.' },
  'shared-gpu': { label: 'Shared GPU', meaning: 'Outsiders run on the same GPU, with its memory and faults.' },
  'partitioning': { label: 'MIG partitioning', meaning: 'Outsiders hold other hardware partitions of the same GPU.' },
  'device': { label: 'Separate devices', meaning: 'Outsiders share nodes, their kernel and driver, but no GPU.' },
  'node': { label: 'Separate nodes', meaning: 'Outsiders share only the control plane and the network.' },
  'cluster': { label: 'No outsiders', meaning: 'All tenants here trust each other, and may share nodes and GPUs.' },
};

export function describePool({ nodes, gpusPerNode, gpu, division }: Omit<PoolReport, 'name' | 'units'>): string {
  const how = { 'whole': 'whole', 'mig': 'partitioned with MIG', 'time-sliced': 'time-sliced', 'mps': 'shared through MPS', 'cpu': '' }[division];
  return gpu ? `${plural(nodes, 'node')} of ${gpusPerNode} ${gpu}, ${how}` : `${plural(nodes, 'node')} without GPUs`;
}
