import { NVIDIA } from '../../model/names';
import { cel } from '../cel';
import { isGpu } from '../pod-variables';
import { withContainer, withSpec } from '../probes/ordinary-pod';
import { foreignToleration, unmanagedPod } from '../probes/pod-attempts';
import { creating, Probe, ProbeContext } from '../probes/probe';
import { defineRule } from '../rule';

/** A slip by a trusted owner. */
function unmanaged(change: (context: ProbeContext) => Record<string, unknown>): Probe['build'] {
  return (context) => {
    const pod = withContainer(unmanagedPod(context), { resources: { limits: { [NVIDIA.gpu]: '1' } } });
    return context.model.settings.systemNamespaces.includes('default') ? undefined : { ...creating(pod, withSpec(pod, change(context))), as: 'platform' };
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
          !variables.containers.exists(c, c.?resources.?limits.orValue({}).exists(r, (${isGpu(model)}) && c.resources.limits[r] != '0'))
          ${model.settings.allocation === 'DRA' ? '&& !has(variables.spec.resourceClaims)' : ''}`,
        message: 'this pod could take a pool\'s GPUs, and its namespace has no grant; remove nodeName and any toleration of a pool, '
          + 'declare the namespace as a GpuTenant, or list it in systemNamespaces',
      },
    ],
  },
  probes: [
    {
      id: 'unmanaged-gpu',
      title: 'take a pool\'s GPU from an unmanaged namespace',
      build: unmanaged((context) => ({ tolerations: [foreignToleration(context)] })),
    },
    { id: 'unmanaged-node-name', title: 'do so by naming the node', build: unmanaged(() => ({ nodeName: 'any-node' })) },
  ],
});
