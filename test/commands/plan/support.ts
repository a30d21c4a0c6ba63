import { ApiObject, JsonPatch } from 'cdk8s';
import { GpuCluster, GpuClusterProps } from '../../../src';
import { planOf } from '../../../src/commands/plan';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { newCluster, synth } from '../../support/declare';

export type Declare = (cluster: GpuCluster, after: boolean) => unknown;

export function output(cluster: GpuCluster) {
  return synthesizedFrom('test', synth(cluster));
}

/** Declares a cluster twice, as it is before and after a change, and plans the change. */
export function changesOf(declare: Declare, props: (after: boolean) => Partial<GpuClusterProps> = () => ({})) {
  const [before, after] = [false, true].map((isAfter) => {
    const cluster = newCluster(props(isAfter));
    declare(cluster, isAfter);
    return output(cluster);
  });
  return planOf(before, after).changes;
}

export function objectIn(cluster: GpuCluster, kind: string, name: string) {
  return cluster.node
    .findAll()
    .filter(ApiObject.isApiObject)
    .find((object) => object.kind === kind && object.name === name)!;
}

export function patch(cluster: GpuCluster, kind: string, name: string, ...patches: JsonPatch[]) {
  objectIn(cluster, kind, name).addJsonPatch(...patches);
}

export function remove(cluster: GpuCluster, kind: string, name: string) {
  const { node } = objectIn(cluster, kind, name);
  node.scope!.node.tryRemoveChild(node.id);
}
