// Words that the report's formats and its page share.
import { Basis, PoolReport } from './types';
import { plural } from '../../util/collections';

export const BASIS_MEANINGS: Record<Basis, string> = {
  'placement-only': 'Taints and selectors steer pods, but some pods are free to ignore them.',
  'shared-gpu': 'They run on the same GPU, with its memory and faults.',
  'partitioning': 'They hold other hardware partitions of the same GPU.',
  'device': 'They share nodes, their kernel and driver, but no GPU.',
  'node': 'They share only the control plane and the network.',
  'cluster': 'There is no such tenant.',
};

/** What a tenant shares with the closest other one, trusted or not. */
export const SEPARATION_WORDS: Record<Basis, string> = {
  'placement-only': 'Nothing enforces separation',
  'shared-gpu': 'Shares GPU memory',
  'partitioning': 'Shares cards, not their memory',
  'device': 'Shares nodes, not GPUs',
  'node': 'Shares neither nodes nor GPUs',
  'cluster': 'The only tenant',
};

type PoolShape = Pick<PoolReport, 'nodes' | 'gpusPerNode' | 'gpu' | 'division'>;

export function describePool({ nodes, gpusPerNode, gpu, division }: PoolShape): string {
  const how = {
    'whole': 'whole',
    'mig': 'partitioned with MIG',
    'time-sliced': 'time-sliced',
    'mps': 'shared through MPS',
    'cpu': '',
  }[division];
  return gpu ? `${plural(nodes, 'node')} of ${gpusPerNode} ${gpu}, ${how}` : `${plural(nodes, 'node')} without GPUs`;
}
