// Prints a team's manifests once they are placed, or a placement as values.
import { rewriteManifests } from '../../kube/files';
import { KubeObject } from '../../kube/object';
import { toYaml } from '../../manifests/config-maps';
import { resolvePlacement, routesToPool } from '../../model/placement';
import { podSettings } from '../../model/pod-settings';
import { InputError } from '../../util/input-error';
import { placeObjects } from '../../workloads/place';
import { Wish } from '../../workloads/place/choose';
import { placementValues } from '../../workloads/place/values';
import { Team } from '../../workloads/team';
import { describeAt } from '../../workloads/templates';

interface PlacedYaml {
  readonly yaml: string;
  /** What the user should know of the result. */
  readonly notes: readonly string[];
}

/** Throws if any pod cannot be placed. */
export function placeManifests(objects: readonly KubeObject[], team: Team, wish: Wish = {}): PlacedYaml {
  if (objects.length === 0) {
    throw new InputError('there are no objects to place; check the path, or the command that rendered them');
  }
  const { edited, notes } = placeObjects(objects, team, wish);
  const { yaml, reformatted } = rewriteManifests(objects, edited);
  const lost = reformatted.map((object) => `${describeAt(object)} keeps its meaning, but not its comments or layout`);
  return { yaml, notes: [...notes, ...lost] };
}

/** What `tenant.placement` returns, as YAML. */
export function placementYaml(team: Team, { pool, slice }: Wish, count: number | undefined): string {
  const { tenant, namespace } = team;
  const placement = resolvePlacement(namespace, tenant.name, routesToPool(team.output.model, tenant, namespace, pool), {
    pool,
    slice,
    count,
    extraResources: {},
  });
  return toYaml(placementValues(podSettings(placement, tenant.runtimeClass)));
}
