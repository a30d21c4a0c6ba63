import { customGpuSpec } from './private/custom-gpu-input';
import { CATALOGUE } from '../hardware/catalogue';
import { GpuSpec } from '../hardware/gpu-spec';
import { Given } from '../model/input';

/** One MIG profile of a custom card, as `nvidia-smi mig -lgip` and `-lgipp` list it. */
export interface CustomMigProfile {
  /** The driver's name for it, such as `3g.40gb` or `1g.10gb+me`. The first number is its compute slices. */
  readonly name: string;

  /** The memory slices that one instance takes: the size of its placement. */
  readonly memorySlices: number;

  /**
   * The most instances on one GPU.
   * @default - as many as the card's compute and memory slices hold
   */
  readonly maxInstances?: number;
}

/** The MIG geometry of a custom card. */
export interface CustomMigGeometry {
  /** The compute slices of the whole GPU, at most 8. An A100 has 7. */
  readonly computeSlices: number;

  /** The memory slices of the whole GPU. An A100 has 8. */
  readonly memorySlices: number;

  /** The card's profiles: at most 16, and at most 6 with the same compute slices. */
  readonly profiles: CustomMigProfile[];
}

/** A card that the library does not know. */
export interface CustomGpuModelProps {
  /** Its name: up to 63 letters, digits, dashes, dots and underscores. */
  readonly name: string;

  /** The memory of one GPU, in gigabytes. */
  readonly memoryGb: number;

  /**
   * The values of the `nvidia.com/gpu.product` label on its nodes, without a `-SHARED` or `-MIG-` suffix.
   * @default - none, so the card cannot be recognised on a node
   */
  readonly productLabels?: string[];

  /**
   * The most MPS clients on one GPU: 48 from compute capability 7.5, and 16 before.
   * @default 48
   */
  readonly mpsMaxReplicas?: number;

  /**
   * How the card can be partitioned.
   * @default - the card has no MIG
   */
  readonly mig?: CustomMigGeometry;

  /**
   * The extended resource of an accelerator that is not NVIDIA's, such as `habana.ai/gaudi`. It is given out whole, by
   * a device plugin that you install.
   * @default - it is one of NVIDIA's
   */
  readonly resourceName?: string;
}

/** A model of NVIDIA GPU: its memory, and the ways in which it can be divided. */
export class GpuModel {
  /** A30 with 24 GB. MIG profiles from `1g.6gb` to `4g.24gb`. */
  public static readonly A30 = new GpuModel(CATALOGUE.A30);

  /** A100 with 40 GB. MIG profiles from `1g.5gb` to `7g.40gb`. */
  public static readonly A100_40GB = new GpuModel(CATALOGUE['A100-40GB']);

  /** A100 with 80 GB. MIG profiles from `1g.10gb` to `7g.80gb`. */
  public static readonly A100_80GB = new GpuModel(CATALOGUE['A100-80GB']);

  /** A800 with 40 GB. MIG profiles from `1g.5gb` to `7g.40gb`. */
  public static readonly A800_40GB = new GpuModel(CATALOGUE['A800-40GB']);

  /** A800 with 80 GB. MIG profiles from `1g.10gb` to `7g.80gb`. */
  public static readonly A800_80GB = new GpuModel(CATALOGUE['A800-80GB']);

  /** H100 with 80 GB. MIG profiles from `1g.10gb` to `7g.80gb`. */
  public static readonly H100_80GB = new GpuModel(CATALOGUE['H100-80GB']);

  /** H100 NVL or H100 SXM5 with 94 GB. MIG profiles from `1g.12gb` to `7g.94gb`. */
  public static readonly H100_NVL = new GpuModel(CATALOGUE['H100-94GB']);

  /** H100 with 96 GB. MIG profiles from `1g.12gb` to `7g.96gb`. */
  public static readonly H100_96GB = new GpuModel(CATALOGUE['H100-96GB']);

  /** H800 with 80 GB. MIG profiles from `1g.10gb` to `7g.80gb`. */
  public static readonly H800_80GB = new GpuModel(CATALOGUE['H800-80GB']);

  /** H800 with 94 GB. MIG profiles from `1g.12gb` to `7g.94gb`. */
  public static readonly H800_94GB = new GpuModel(CATALOGUE['H800-94GB']);

  /** H20 with 96 GB. MIG profiles from `1g.12gb` to `7g.96gb`. */
  public static readonly H20 = new GpuModel(CATALOGUE.H20);

  /** H200 with 141 GB. MIG profiles from `1g.18gb` to `7g.141gb`. */
  public static readonly H200 = new GpuModel(CATALOGUE.H200);

  /** GH200 with 96 GB. MIG profiles from `1g.12gb` to `7g.96gb`. */
  public static readonly GH200_96GB = new GpuModel(CATALOGUE['GH200-96GB']);

  /** GH200 with 144 GB. MIG profiles from `1g.18gb` to `7g.144gb`. */
  public static readonly GH200_144GB = new GpuModel(CATALOGUE['GH200-144GB']);

  /** B200 with 180 GB. MIG profiles from `1g.23gb` to `7g.180gb`. */
  public static readonly B200 = new GpuModel(CATALOGUE.B200);

  /** GB200 with 186 GB. MIG profiles from `1g.23gb` to `7g.186gb`. */
  public static readonly GB200 = new GpuModel(CATALOGUE.GB200);

  /** GB200 under the earlier drivers that report 189 GB. MIG profiles from `1g.24gb` to `7g.189gb`. */
  public static readonly GB200_189GB = new GpuModel(CATALOGUE['GB200-189GB']);

  /** B300 with 269 GB. MIG profiles from `1g.34gb` to `7g.269gb`. */
  public static readonly B300 = new GpuModel(CATALOGUE.B300);

  /** GB300 with 278 GB. MIG profiles from `1g.35gb` to `7g.278gb`. */
  public static readonly GB300 = new GpuModel(CATALOGUE.GB300);

  /** RTX PRO 6000 Blackwell with 96 GB. MIG profiles from `1g.24gb` to `4g.96gb`. */
  public static readonly RTX_PRO_6000 = new GpuModel(CATALOGUE['RTX-PRO-6000']);

  /** RTX PRO 5000 Blackwell with 48 GB. MIG profiles from `1g.24gb` to `2g.48gb`. */
  public static readonly RTX_PRO_5000 = new GpuModel(CATALOGUE['RTX-PRO-5000']);

  /** RTX PRO 4500 Blackwell with 32 GB. MIG profiles from `1g.16gb` to `2g.32gb`. */
  public static readonly RTX_PRO_4500 = new GpuModel(CATALOGUE['RTX-PRO-4500']);

  /** T4 with 16 GB. It has no MIG. */
  public static readonly T4 = new GpuModel(CATALOGUE.T4);

  /** V100 SXM2 with 16 GB. It has no MIG. */
  public static readonly V100_SXM2_16GB = new GpuModel(CATALOGUE['V100-SXM2-16GB']);

  /** V100 SXM2 with 32 GB. It has no MIG. */
  public static readonly V100_SXM2_32GB = new GpuModel(CATALOGUE['V100-SXM2-32GB']);

  /** V100 PCIe with 16 GB. It has no MIG. */
  public static readonly V100_PCIE_16GB = new GpuModel(CATALOGUE['V100-PCIE-16GB']);

  /** V100 PCIe with 32 GB. It has no MIG. */
  public static readonly V100_PCIE_32GB = new GpuModel(CATALOGUE['V100-PCIE-32GB']);

  /** A10 with 24 GB. It has no MIG. */
  public static readonly A10 = new GpuModel(CATALOGUE.A10);

  /** A10G with 24 GB. It has no MIG. */
  public static readonly A10G = new GpuModel(CATALOGUE.A10G);

  /** L4 with 24 GB. It has no MIG. */
  public static readonly L4 = new GpuModel(CATALOGUE.L4);

  /** L40 with 48 GB. It has no MIG. */
  public static readonly L40 = new GpuModel(CATALOGUE.L40);

  /** L40S with 48 GB. It has no MIG. */
  public static readonly L40S = new GpuModel(CATALOGUE.L40S);

  /** A40 with 48 GB. It has no MIG. */
  public static readonly A40 = new GpuModel(CATALOGUE.A40);

  /** A2 with 16 GB. It has no MIG. */
  public static readonly A2 = new GpuModel(CATALOGUE.A2);

  /** One of the four GPUs of an A16 board, with 16 GB. It has no MIG. */
  public static readonly A16 = new GpuModel(CATALOGUE.A16);

  /** L20 with 48 GB. It has no MIG. */
  public static readonly L20 = new GpuModel(CATALOGUE.L20);

  /** RTX A4000 with 16 GB. It has no MIG. */
  public static readonly RTX_A4000 = new GpuModel(CATALOGUE['RTX-A4000']);

  /** RTX A4500 with 20 GB. It has no MIG. */
  public static readonly RTX_A4500 = new GpuModel(CATALOGUE['RTX-A4500']);

  /** RTX A5000 with 24 GB. It has no MIG. */
  public static readonly RTX_A5000 = new GpuModel(CATALOGUE['RTX-A5000']);

  /** RTX A6000 with 48 GB. It has no MIG. */
  public static readonly RTX_A6000 = new GpuModel(CATALOGUE['RTX-A6000']);

  /** RTX 6000 Ada Generation with 48 GB. It has no MIG. */
  public static readonly RTX_6000_ADA = new GpuModel(CATALOGUE['RTX-6000-ADA']);

  /** Quadro RTX 4000 with 8 GB. It has no MIG. */
  public static readonly QUADRO_RTX_4000 = new GpuModel(CATALOGUE['QUADRO-RTX-4000']);

  /** Quadro RTX 5000 with 16 GB. It has no MIG. */
  public static readonly QUADRO_RTX_5000 = new GpuModel(CATALOGUE['QUADRO-RTX-5000']);

  /** Quadro RTX 6000 with 24 GB. It has no MIG. */
  public static readonly QUADRO_RTX_6000 = new GpuModel(CATALOGUE['QUADRO-RTX-6000']);

  /** Quadro RTX 8000 with 48 GB. It has no MIG. */
  public static readonly QUADRO_RTX_8000 = new GpuModel(CATALOGUE['QUADRO-RTX-8000']);

  /** RTX PRO 6000D with 84 GB. MIG profiles from `1g.42gb` to `2g.84gb`. */
  public static readonly RTX_PRO_6000D = new GpuModel(CATALOGUE['RTX-PRO-6000D']);

  /** P100 SXM2 with 16 GB. It has no MIG. */
  public static readonly P100_SXM2_16GB = new GpuModel(CATALOGUE['P100-SXM2-16GB']);

  /** P100 PCIe with 16 GB. It has no MIG. */
  public static readonly P100_PCIE_16GB = new GpuModel(CATALOGUE['P100-PCIE-16GB']);

  /** P100 PCIe with 12 GB. It has no MIG. */
  public static readonly P100_PCIE_12GB = new GpuModel(CATALOGUE['P100-PCIE-12GB']);

  /** P40 with 24 GB. It has no MIG. */
  public static readonly P40 = new GpuModel(CATALOGUE.P40);

  /** P4 with 8 GB. It has no MIG. */
  public static readonly P4 = new GpuModel(CATALOGUE.P4);

  /** AMD Instinct MI100 with 32 GB, as `amd.com/gpu`. It is given out whole. */
  public static readonly MI100 = new GpuModel(CATALOGUE.MI100);

  /** AMD Instinct MI210 with 64 GB, as `amd.com/gpu`. It is given out whole. */
  public static readonly MI210 = new GpuModel(CATALOGUE.MI210);

  /** AMD Instinct MI300X with 192 GB, as `amd.com/gpu`. It is given out whole. */
  public static readonly MI300X = new GpuModel(CATALOGUE.MI300X);

  /** AMD Instinct MI325X with 256 GB, as `amd.com/gpu`. It is given out whole. */
  public static readonly MI325X = new GpuModel(CATALOGUE.MI325X);

  /** AMD Instinct MI350X with 288 GB, as `amd.com/gpu`. It is given out whole. */
  public static readonly MI350X = new GpuModel(CATALOGUE.MI350X);

  /** AMD Instinct MI355X with 288 GB, as `amd.com/gpu`. It is given out whole. */
  public static readonly MI355X = new GpuModel(CATALOGUE.MI355X);

  /** A card that is not listed here. Its MIG layouts are judged by the slices and limits that you give. */
  public static custom(props: CustomGpuModelProps): GpuModel {
    return new GpuModel(customGpuSpec(new Given('GpuModel.custom', props)));
  }

  /** The model's name, such as `A100-80GB`. */
  public readonly name: string;

  /** The memory of one GPU, in gigabytes. */
  public readonly memoryGb: number;

  /** @internal */
  public readonly _spec: GpuSpec;

  private constructor(spec: GpuSpec) {
    this.name = spec.name;
    this.memoryGb = spec.memoryGb;
    this._spec = spec;
  }

  /** The names of the card's MIG profiles, the smallest first. Empty when it has no MIG. */
  public get migProfiles(): string[] {
    return this._spec.mig?.profiles.map(({ name }) => name) ?? [];
  }
}
