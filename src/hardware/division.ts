import { MigLayout } from './gpu-spec';

/** How a node's GPUs are divided: everything that decides its two config keys. */
export interface Division {
  readonly kind: 'whole' | 'mig' | 'time-sliced' | 'mps' | 'cpu';
  /** One layout for every GPU, or one for each. An empty layout leaves its GPU whole. */
  readonly layouts?: readonly MigLayout[];
  /** Shares of each GPU, or of each slice in a MIG pool. */
  readonly replicas?: number;
  /** Shares keep the name of what they share, without `.shared`. */
  readonly unrenamed?: boolean;
}
