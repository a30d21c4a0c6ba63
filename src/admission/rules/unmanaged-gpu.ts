import { ClusterModel } from '../../model/types';
import { NVIDIA } from '../../nvidia/names';
import { cel } from '../cel';
import { isGpu, MAY_NAME_GPU_CLASS, resourcesOfContainer } from '../pod-variables';
import { withContainer, withSpec } from '../probes/ordinary-pod';
import { foreignToleration, REQUEST_BY_CLASS, unmanagedPod } from '../probes/pod-attempts';
import { creating, Probe, ProbeContext } from '../probes/probe';
import { defineRule } from '../rule';

const mayBePoolGpu = (model: ClusterModel): string =>
  model.settings.allocation === 'DRA' ? `${isGpu(model)} || ${MAY_NAME_GPU_CLASS}` : isGpu(model);

const BY_NAME = { limits: { [NVIDIA.gpu]: '1' } };

/** A slip by a trusted owner. */
function unmanaged(
  change: (context: ProbeContext) => Record<string, unknown>,
  resources: object = BY_NAME,
): Probe['build'] {
  return (context) => {
    const pod = withContainer(unmanagedPod(context), { resources });
    return context.model.settings.systemNamespaces.includes('default')
      ? undefined
      : { ...creating(pod, withSpec(pod, change(context))), as: 'platform' };
  };
}

export const unmanagedGpuRule = defineRule({
  id: 'unmanaged-gpu',
  summary: 'pods outside tenants and system namespaces take no GPUs of a pool',
  refuses: 'A GPU pod that tolerates a pool or names a node, outside tenants and `systemNamespaces`',
  wayOut: '`systemNamespaces`',
  checks: {
    'unmanaged-pods': (model) => [
      {
        holds: cel`
          variables.containers.all(c, size(${resourcesOfContainer(mayBePoolGpu(model))}) == 0)
          ${model.settings.allocation === 'DRA' ? '&& !has(variables.spec.resourceClaims)' : ''}`,
        message:
          "this pod could take a pool's GPUs, and its namespace has no grant; " +
          'remove nodeName and any toleration of a pool, ' +
          'declare the namespace as a GpuTenant, or list it in systemNamespaces',
      },
    ],
  },
  probes: [
    {
      id: 'unmanaged-gpu',
      title: "take a pool's GPU from an unmanaged namespace",
      build: unmanaged((context) => ({ tolerations: [foreignToleration(context)] })),
    },
    {
      id: 'unmanaged-node-name',
      title: 'do so by naming the node',
      build: unmanaged(() => ({ nodeName: 'any-node' })),
    },
    {
      id: 'unmanaged-device-class',
      title: 'do so through a device class under requests alone',
      build: unmanaged((context) => ({ tolerations: [foreignToleration(context)] }), REQUEST_BY_CLASS),
    },
  ],
});
