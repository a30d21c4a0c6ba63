// The platform's side of a check at synthesis: the objects that bear on one tenant, with the user's patches.
import { ApiObject } from 'cdk8s';
import { Declaration } from './declaration';
import { PlacementSource } from './placement-source';
import { KubeObject } from '../../kube/object';
import { isWorkload } from '../../kube/pod-templates';
import { ROSTER } from '../../model/names';
import { renderAsWritten } from '../../releases';
import { Synthesized } from '../../releases/synthesized';
import { groupBy, memoize } from '../../util/collections';
import { isMap } from '../../util/data';

/** Cluster-wide kinds of which there is one for each tenant or pool, and that admission never reads. */
const UNREAD_KINDS = ['Node', 'NodeFeatureRule', 'NodePool', 'ClusterRoleBinding'];

const isRead = ({ kind, name }: ApiObject): boolean => !UNREAD_KINDS.includes(kind) || name === ROSTER.name;

/** These are looked up by name, so that checking a tenant costs no more in a fleet. */
const OF_ONE_TENANT = ['Namespace', 'ClusterQueue'];

function shelfOf(object: ApiObject): string {
  if (OF_ONE_TENANT.includes(object.kind)) {
    return `${object.kind} ${object.name}`;
  }
  return object.metadata.namespace ?? '';
}

/** It keeps what it has rendered, and so serves one synthesis. */
export class PlatformObjects {
  private readonly render = memoize((object: ApiObject) => object.toJson() as KubeObject);

  private readonly shelves = memoize((declaration: Declaration) => {
    const all = declaration.scopeOf({ kind: 'cluster', name: '' }).node.findAll();
    const objects = all.filter((construct): construct is ApiObject => ApiObject.isApiObject(construct));
    return groupBy(
      objects.filter((object) => isRead(object) && !this.isTeams(object)),
      shelfOf,
    );
  });

  /** @param isPlaced whether rendering an object would ask for its placement */
  constructor(private readonly isPlaced: (object: ApiObject) => boolean) {}

  public outputFor({ platform, namespaces }: PlacementSource): Synthesized {
    if (platform.kind === 'read') {
      return platform.output;
    }
    if (platform.kind === 'described') {
      return { model: platform.model, objects: renderAsWritten(platform.model).map(({ object }) => object) };
    }
    const shelves = this.shelves(platform.declaration);
    const from = (shelf: string): KubeObject[] => (shelves.get(shelf) ?? []).map(this.render);
    const own = namespaces.flatMap((namespace) => [...from(`Namespace ${namespace}`), ...from(namespace)]);
    const queueNames = own.flatMap(({ kind, spec }) =>
      kind === 'LocalQueue' && isMap(spec) ? [spec.clusterQueue] : [],
    );
    const queues = [...new Set(queueNames)].flatMap((name) => from(`ClusterQueue ${String(name)}`));
    return { model: platform.declaration.model(), objects: [...from(''), ...own, ...queues] };
  }

  /** A runtime in the cluster's chart is among the tenant's objects already. */
  private isTeams(object: ApiObject): boolean {
    return this.isPlaced(object) || (isWorkload(object) && !object.kind.endsWith('Config'));
  }
}
