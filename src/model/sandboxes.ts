import { ClusterModel } from './types';

/**
 * The modes of confidential computing that the pools' sandboxes need. Kata's classes select nodes by that mode.
 * A class with another name may need either, and is `unknown`.
 */
export function confidentialModes({ pools }: ClusterModel): Set<'on' | 'off' | 'unknown'> {
  return new Set(pools.flatMap(({ sandboxRuntimeClass }) => sandboxRuntimeClass ?? []).map((name) => {
    const kata = /^kata-qemu-nvidia-gpu(-snp|-tdx)?(-runtime-rs)?$/.exec(name);
    if (!kata) {
      return 'unknown';
    }
    return kata[1] ? 'on' : 'off';
  }));
}
