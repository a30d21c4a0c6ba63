import { Testing } from 'cdk8s';
import {
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  GpuTenant,
  GpuTenantProps,
  Nodes,
  WholeGpuPool,
  WholeGpuPoolProps,
} from '../../src';

export function newCluster(props: Partial<GpuClusterProps> = {}) {
  return new GpuCluster(Testing.app(), 'test', { kubernetesVersion: '1.34', ...props });
}

/** One 4-GPU node, `<name>-1`, unless the props say otherwise. */
export function wholePool(cluster: GpuCluster, name = 'pool', props: Partial<WholeGpuPoolProps> = {}) {
  return new WholeGpuPool(cluster, name, {
    gpu: GpuModel.L4,
    gpusPerNode: 4,
    nodes: Nodes.named([`${name}-1`]),
    ...props,
  });
}

/** A tenant whose admins are the group of its own name. */
export function team(cluster: GpuCluster, name = 'team', props: GpuTenantProps = {}) {
  return new GpuTenant(cluster, name, { adminGroups: [name], ...props });
}

export const adminOf = (name: string) => ({ user: `${name}-admin`, groups: [name, 'system:authenticated'] });

/** The cluster's objects, without printing its warnings. */
export function synth(cluster: GpuCluster): any[] {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  try {
    return cluster.toJson();
  } finally {
    warn.mockRestore();
  }
}

export function find(objects: any[], kind: string, name: string) {
  const object = objects.find((candidate) => candidate.kind === kind && candidate.metadata.name === name);
  if (!object) {
    throw new Error(
      `no ${kind} ${name} among ${objects
        .filter((other) => other.kind === kind)
        .map((other) => other.metadata.name)
        .join(', ')}`,
    );
  }
  return object;
}
