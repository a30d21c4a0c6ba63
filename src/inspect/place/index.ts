// Does to a team's manifests what `tenant.place` does to a construct.
import { Choice, choosePlacements, queueIn, Wish } from './choose';
import { writeBack } from './write-back';
import { asWritten, InputError, KubeObject, printManifest } from '../../files';
import { toYaml } from '../../manifests/config-maps';
import { fail, show } from '../../model/input';
import { Fields } from '../../model/kube-object';
import { NVIDIA } from '../../model/names';
import { resolvePlacement } from '../../model/placement';
import { placementValues } from '../../model/placement-values';
import { labelWorkload, placePod, PodTemplate, sandboxPod } from '../../model/pod-editor';
import { podSettings } from '../../model/pod-settings';
import { queuedPartOf } from '../../model/pod-templates';
import { ONE_BY_ONE, rollOneByOne } from '../../model/rollout';
import { describeAmount } from '../../model/units';
import { Demand, stuckRollouts } from '../check/quota';
import { Team } from '../check/team';
import { Quotas } from '../check/usage';
import { describeAt, hidesPods, ReadTemplate, readTemplates } from '../check/workloads';
import { same } from '../compare';
import { mapAt } from '../fields';
import { pinnedRoutes } from '../scheduling';
import { PodSpec } from '../shapes';

interface Placed {
  readonly yaml: string;
  /** What the user should know of the result. */
  readonly notes: readonly string[];
}

/** Throws if any pod cannot be placed. */
export function placeManifests(objects: readonly KubeObject[], team: Team, wish: Wish = {}): Placed {
  if (objects.length === 0) {
    throw new InputError('there are no objects to place; check the path, or the command that rendered them');
  }
  const pools = [...new Set(team.tenant.namespaces.flatMap((namespace) => team.routesIn(namespace)).flatMap(({ pool, group }) => [pool, group ?? pool]))];
  if (wish.pool !== undefined && !pools.includes(wish.pool)) {
    throw new InputError(`tenant '${team.tenant.name}' holds no grant on pool ${show(wish.pool)}; it has ${pools.sort().join(', ') || 'none'}`);
  }
  const placer = new Placer(team, wish);
  objects.forEach((object) => placer.add(object));
  placer.fitRollouts();
  return { yaml: objects.map((object) => printManifest(object, placer.edited.get(object))).join(''), notes: placer.notes };
}

/** What `tenant.placement` returns, as YAML. */
export function placementYaml(team: Team, { pool, slice }: Wish, count: number | undefined): string {
  const { tenant, namespace } = team;
  const placement = resolvePlacement(namespace, tenant.name, team.routesIn(namespace), { pool, slice, count, extraResources: {} });
  return toYaml(placementValues(podSettings(placement, tenant.runtimeClass)));
}

class Placer {
  public readonly edited = new Map<KubeObject, Fields>();
  public readonly notes: string[] = [];
  /** A copy of each workload that has a placed pod, whether or not this pass changes it. */
  private readonly copies = new Map<KubeObject, Fields>();
  private readonly demands: Demand[] = [];
  private readonly quotas: Quotas;

  constructor(private readonly team: Team, private readonly wish: Wish) {
    this.quotas = new Quotas(team);
  }

  public add(object: KubeObject): void {
    const templates = readTemplates(object);
    if (templates.length > 0 && !this.team.owns(object)) {
      fail(describeAt(object, ['metadata', 'namespace']), 'placement-refused',
        `its namespace is ${show(object.metadata.namespace)}, but tenant '${this.team.tenant.name}' has ${this.team.tenant.namespaces.join(', ')}; `
        + `for a chart, give helm --namespace ${this.team.namespace}`);
    }
    for (const template of templates) {
      const spec = this.place(object, template);
      this.demands.push({ object, template, usage: this.quotas.ofPod(object, spec), replicas: template.replicas });
    }
    if (hidesPods(object)) {
      this.notes.push(`${describeAt(object)} seems to run pods, but has no template that can be placed; --values prints what they need`);
    }
  }

  public fitRollouts(): void {
    for (const { object } of stuckRollouts(this.demands)) {
      const copy = this.copies.get(object);
      if (copy) {
        rollOneByOne(copy);
        this.edited.set(object, copy);
        this.notes.push(`${describeAt(object)} has no room in the quota for an extra pod, so its strategy is now ${ONE_BY_ONE}`);
      }
    }
  }

  /** @returns the pod's spec as it then is */
  private place(object: KubeObject, template: ReadTemplate): PodSpec {
    const { tenant } = this.team;
    const { metadata, spec } = template.pod;
    // Finding a template's line means parsing its document again, so errors name the workload's.
    const where = describeAt(object);
    const queue = queueIn(mapAt(queuedPartOf(object), 'metadata', 'labels')) || queueIn(metadata?.labels);
    const routes = this.team.routesIn(this.team.namespaceOf(object));
    const choices = choosePlacements({ where, spec, queue, tenant, routes }, this.wish);
    if (choices.length === 0 && !tenant.runtimeClass) {
      return spec;
    }

    const [selected, ...others] = pinnedRoutes(spec, routes);
    if (selected?.group && selected.group === this.wish.pool && others.length === 0) {
      this.notes.push(`${where} stays on pool ${selected.pool}, which it selects; to use the whole group, place a manifest without that selector`);
    }

    const copy = this.copies.get(object) ?? asWritten(object);
    this.copies.set(object, copy);
    const labelsBefore = { ...mapAt(queuedPartOf(copy), 'metadata', 'labels') };
    const pod = JSON.parse(JSON.stringify(template.pod)) as PodTemplate;
    sandboxPod(pod, where, choices.length === 0 ? tenant.runtimeClass : undefined);
    choices.forEach((choice) => this.dropStockRequest(where, pod, choice));
    for (const { ask, placement } of choices) {
      const settings = podSettings(placement, tenant.runtimeClass);
      // Without an ask, the pod has its claims already.
      const edit = { where, settings: ask ? settings : { ...settings, resourceClaims: [] }, container: ask?.container };
      placePod(pod, edit);
      labelWorkload(copy, edit);
    }
    if (writeBack(where, copy, template, pod) || !same(labelsBefore, mapAt(queuedPartOf(copy), 'metadata', 'labels'))) {
      this.edited.set(object, copy);
    }
    return pod.spec as PodSpec;
  }

  /** Makes way for what the pool hands out in its place. */
  private dropStockRequest(where: string, { spec }: PodTemplate, { ask, placement: { route, amounts, fallbacks } }: Choice): void {
    if (!ask?.gpu) {
      return;
    }
    const { container, gpu: { resource } } = ask;
    const [{ unit, count }] = amounts;
    if (unit.resource !== resource || unit.claimTemplate) {
      const { resources } = [...spec.containers, ...spec.initContainers ?? []].find(({ name }) => name === container) ?? {};
      delete resources?.limits?.[resource];
      delete resources?.requests?.[resource];
    }
    if (resource === NVIDIA.gpu && unit.kind !== 'gpu') {
      const target = fallbacks?.length ? `group ${route.group}` : `pool ${route.pool}`;
      this.notes.push(`${where}: container "${container}" gets ${describeAmount(unit.id, count)} on ${target}, not a whole GPU`);
    }
  }
}
