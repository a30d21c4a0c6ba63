/** One size of MIG instance that a card offers. */
export interface MigProfileSpec {
  /** The driver's name, such as `3g.40gb` or `1g.10gb+me`. */
  readonly name: string;
  readonly computeSlices: number;
  readonly memorySlices: number;
  /** The most instances of this profile on one GPU. */
  readonly maxInstances: number;
}

/** What one GPU has to divide, and the ways to divide it. */
export interface MigSpec {
  readonly computeSlices: number;
  readonly memorySlices: number;
  readonly profiles: readonly MigProfileSpec[];
}

/** A model of GPU, as plain data that survives a round trip through JSON. */
export interface GpuSpec {
  readonly name: string;
  readonly memoryGb: number;
  /** The values of the `nvidia.com/gpu.product` label, before any suffix. */
  readonly productLabels: readonly string[];
  readonly mpsMaxReplicas: number;
  /** The extended resource of a card that is not NVIDIA's. */
  readonly resource?: string;
  /** Absent when the card has no MIG. */
  readonly mig?: MigSpec;
}

/** Instances by profile name. */
export type MigLayout = Readonly<Record<string, number>>;

/** The most MPS clients that NVIDIA's device plugin allows from compute capability 7.5. */
export const MPS_MAX_REPLICAS = 48;
