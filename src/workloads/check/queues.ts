// Whether Kueue could ever admit a pod.
import { findingOn } from './findings';
import { containersOf } from '../../kube/containers';
import { ObjectSet } from '../../kube/object-set';
import { containerRequests, podRequests } from '../../kube/pod-use';
import { PodSpec } from '../../kube/shapes/pods';
import { Finding } from '../../outcome';
import { fieldOf, ReadTemplate } from '../templates';

/** Undefined where the queue is not among the platform's manifests. */
function coveredBy(platform: ObjectSet, namespace: string, queue: string): string[] | undefined {
  const shared = platform.get('ClusterQueue', platform.get('LocalQueue', queue, namespace)?.spec?.clusterQueue ?? '');
  const flavors = shared?.spec?.resourceGroups?.flatMap((group) => group.flavors ?? []);
  return flavors?.flatMap(({ resources = [] }) => resources.flatMap(({ name }) => name ?? []));
}

/** Kueue holds back a workload that requests anything which its queue does not cover. */
export function uncoveredResources(
  template: ReadTemplate,
  spec: PodSpec,
  platform: ObjectSet,
  { namespace, name }: { readonly namespace: string; readonly name: string },
): Finding[] {
  const covered = coveredBy(platform, namespace, name);
  const uncovered = [...podRequests(spec).keys()].filter((resource) => covered && !covered.includes(resource));
  return uncovered.map((resource) => {
    const asker = containersOf(spec).find((each) => containerRequests(each).some(([asked]) => asked === resource));
    return findingOn(template.workload, {
      id: 'queue-uncovered',
      onlyWaits: true,
      message: `it asks for ${resource}, which the queue ${name} does not cover, so Kueue would never admit it`,
      fix: "remove that request, or ask the platform to grant it, or to add it to GpuQueueing's unrationedResources",
      container: asker?.name,
      field: fieldOf(template, asker?.name, 'resources'),
    });
  });
}
