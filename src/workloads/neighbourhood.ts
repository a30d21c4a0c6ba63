// The objects that a workload can refer to, such as its runtime.
import { Team } from './team';
import { hasClusterWideKind } from '../kube/kinds';
import { KubeObject } from '../kube/object';
import { kindKeyOf, Surroundings } from '../kube/pod-templates';
import { groupBy } from '../util/collections';

export class Neighbourhood {
  private readonly byKind: ReadonlyMap<string, readonly KubeObject[]>;
  private readonly replacements = new Map<KubeObject, KubeObject>();

  /** @param objects the team's, which win over those that are on the cluster already */
  constructor(
    private readonly team: Team,
    objects: readonly KubeObject[],
  ) {
    this.byKind = groupBy([...objects, ...team.installed, ...team.output.objects], kindKeyOf);
  }

  public around(object: KubeObject): Surroundings {
    const namespace = this.team.namespaceOf(object);
    return { ownKinds: this.team.ownKinds, neighbours: (kind) => this.seenFrom(namespace, kind) };
  }

  /** From now on, the others see an object as it has been edited. */
  public replace(object: KubeObject, edited: KubeObject): void {
    this.replacements.set(object, edited);
  }

  private seenFrom(namespace: string, kind: string): KubeObject[] {
    const all = this.byKind.get(kind) ?? [];
    const isLocal = (object: KubeObject): boolean => this.team.namespaceOf(object) === namespace;
    // KServe also looks for a config in its own namespace.
    const isShared = (object: KubeObject): boolean =>
      hasClusterWideKind(object) || (object.kind.endsWith('Config') && !this.team.owns(object));
    const seen = [...all.filter(isLocal), ...all.filter((object) => !isLocal(object) && isShared(object))];
    return seen.map((object) => this.replacements.get(object) ?? object);
  }
}
