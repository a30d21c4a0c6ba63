// Kata's runtime classes for NVIDIA's GPUs, which select nodes by their mode of confidential computing.

export const CONFIDENTIAL_MODE_LABEL = 'nvidia.com/cc.mode';

/** The class that needs confidential computing off. */
export const PLAIN_KATA_CLASS = 'kata-qemu-nvidia-gpu';

type ConfidentialMode = 'on' | 'off' | 'unknown';

/** A class with another name than Kata's may need either mode. */
function modeOf(runtimeClass: string): ConfidentialMode {
  const kata = /^kata-qemu-nvidia-gpu(-snp|-tdx)?(-runtime-rs)?$/.exec(runtimeClass);
  if (!kata) {
    return 'unknown';
  }
  return kata[1] ? 'on' : 'off';
}

/** The modes that these pools' sandboxes need. */
export function confidentialModes(pools: ReadonlyArray<{ sandboxRuntimeClass?: string }>): Set<ConfidentialMode> {
  return new Set(pools.flatMap(({ sandboxRuntimeClass }) => sandboxRuntimeClass ?? []).map(modeOf));
}
