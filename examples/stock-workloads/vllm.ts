// A tenant for vLLM's production stack (the chart vllm-stack) and for ollama.
//
// - Install vllm-stack with --skip-crds. Its one CRD is for LoRA adapters, and only the platform can install it.
// - Its default runtime class, nvidia, is allowed only where our values harden the container toolkit.
//   With an external stack or a preinstalled toolkit, set servingEngineSpec.runtimeClassName to ''.
// - With tensorParallelSize the chart mounts a memory volume at /dev/shm, so it needs no hostIPC.
// - lmcacheConfig.enablePD sets hostIPC and hostPID, which no tenant may use.
import { GpuCluster, GpuTenant, NetworkPeer, Port, WholeGpuPool } from 'cdk8s-gpu-tenancy';

export function declareVllm(cluster: GpuCluster, pool: WholeGpuPool): void {
  const serving = new GpuTenant(cluster, 'serving', { adminGroups: ['serving'] });
  pool.grant(serving, { gpus: 4 });
  serving.allowIngressFrom(NetworkPeer.namespace('ingress-nginx'), [Port.tcp(8000), Port.tcp(11434)]);
  serving.allowEgressTo(NetworkPeer.apiServer(['10.0.0.1/32'])); // vLLM's router watches the engines' pods
  serving.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]); // model downloads
}
