import { KubeObject } from '../objects';

export type Labels = Record<string, string>;

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

export interface Toleration extends Partial<Taint> {
  readonly operator?: string;
}

/** A machine as it registers. */
export interface NodeSpec {
  name: string;
  /** 0 for a CPU node. */
  gpus: number;
  /** As in `nvidia.com/gpu.product`. By default an A100 80GB where a MIG config is selected, and otherwise an L4. */
  product?: string;
  /** As in a MIG config's `device-filter`. Without one, no filter matches. */
  deviceId?: string;
  labels?: Labels;
  taints?: readonly Taint[];
  /** Capacity beside the GPUs, or instead of the default CPU, memory and pods. */
  extraResources?: Record<string, string | number>;
  /** The GPU resources outright, where a cloud's own agents run instead of NVIDIA's. */
  advertises?: Record<string, string | number>;
}

/** What is installed in the cluster. */
export interface Stack {
  objects?: readonly KubeObject[];
  operatorValues?: OperatorValues;
  /** By default `gpu-operator`. */
  operatorNamespace?: string;
}

export interface ConfigMapValues {
  name?: string;
  default?: string;
  create?: boolean;
  data?: Record<string, string>;
}

export interface NfdMasterValues {
  enableTaints?: boolean;
  extraLabelNs?: string[];
}

/** The part of the GPU Operator's Helm values that decides what a node advertises. */
export interface OperatorValues {
  'daemonsets'?: { tolerations?: Toleration[] };
  'devicePlugin'?: { enabled?: boolean; config?: ConfigMapValues };
  'gpuCluster'?: { deployCR?: boolean };
  'mig'?: { strategy?: string };
  'migManager'?: { enabled?: boolean; config?: ConfigMapValues };
  'node-feature-discovery'?: {
    master?: NfdMasterValues & { config?: NfdMasterValues };
    worker?: { tolerations?: Toleration[] };
  };
  'sandboxWorkloads'?: { enabled?: boolean; defaultWorkload?: string };
  [other: string]: unknown;
}

export interface Gpu {
  /** The profile of each instance, or undefined with MIG off. */
  instances?: string[];
}
