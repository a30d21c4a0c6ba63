// Places a team's objects: the one engine under `gpu-tenancy place` and `tenant.place`.
import { asksForGpus, Choice, choosePlacements, StockPod, Wish } from './choose';
import { replaceSelectors } from './fitting-routes';
import { EditablePod, labelWorkload, placePod, sandboxPod } from './pod-editor';
import { withoutRepeatedPaths } from './repeated-paths';
import { withQueuePriority } from './values';
import { WorkloadWriter } from './write-back';
import { containersOf } from '../../kube/containers';
import { asWritten, copyOrigin } from '../../kube/files';
import { KubeObject } from '../../kube/object';
import { isWorkload, podTemplatesAt, queuedPartOf, workloadKindOf } from '../../kube/pod-templates';
import { PodSpec } from '../../kube/shapes/pods';
import { fail } from '../../model/input';
import { MistakeError } from '../../model/mistakes';
import { KUEUE } from '../../model/names';
import { grantOf } from '../../model/placement';
import { podSettings } from '../../model/pod-settings';
import { describeAmount } from '../../model/units';
import { NVIDIA } from '../../nvidia/names';
import { sortedUnique } from '../../util/collections';
import { same } from '../../util/compare';
import { editableCopy, Fields, pathText, show } from '../../util/data';
import { InputError } from '../../util/input-error';
import { describeOneByOne, stuckRollouts } from '../check/quota';
import { Neighbourhood } from '../neighbourhood';
import { doubtsAbout } from '../node-fit';
import { pinnedRoutes, queueOf } from '../routes';
import { Team } from '../team';
import { describeAt, heldObjects, readObject, ReadObject, readTemplate, ReadTemplate, whyUnread } from '../templates';
import { Demand, Quotas } from '../usage';

export interface Placed {
  /** A changed copy of each object that needed one. */
  readonly edited: ReadonlyMap<KubeObject, Fields>;
  /** Why each object that could not be placed could not. */
  readonly refused: ReadonlyMap<KubeObject, Error>;
  /** What the user should know of the result. */
  readonly notes: readonly string[];
}

/** Throws if any pod cannot be placed. The objects stay as they are. */
export function placeObjects(objects: readonly KubeObject[], team: Team, wish: Wish): Placed {
  const placed = placeEach(objects, team, () => [wish]);
  const [refusal] = objects.flatMap((object) => placed.refused.get(object) ?? []);
  if (refusal) {
    throw refusal;
  }
  return placed;
}

/** @param wishesOf those to apply in turn. An object without any is left as it is, and only takes its room. */
export function placeEach(
  objects: readonly KubeObject[],
  team: Team,
  wishesOf: (object: KubeObject) => readonly Wish[],
): Placed {
  const placer = new Placer(team, new Neighbourhood(team, objects));
  const refused = new Map<KubeObject, Error>();
  // A workload builds on its runtime as that is placed.
  const isBase = (object: KubeObject): boolean => workloadKindOf(object)?.isBase === true;
  for (const object of [...objects.filter(isBase), ...objects.filter((each) => !isBase(each))]) {
    try {
      placer.add(object, wishesOf(object));
    } catch (error) {
      if (!(error instanceof MistakeError || error instanceof InputError)) {
        throw error;
      }
      refused.set(object, error);
    }
  }
  placer.fitRollouts();
  return { edited: placer.edited(), refused, notes: placer.notes };
}

function checkWish(team: Team, { pool: wished }: Wish, object: KubeObject): void {
  if (wished === undefined) {
    return;
  }
  const routes = team.tenant.namespaces.flatMap((namespace) => team.routesIn(namespace));
  const loans = (team.tenant.loans ?? []).map(({ name }) => name);
  const held = sortedUnique([...routes.flatMap((route) => [route.pool, grantOf(route)]), ...loans]);
  if (!held.includes(wished)) {
    const fix = held.length > 0 ? `grant it, or use one of ${held.join(', ')}` : 'call grant() on a pool';
    const problem = `tenant '${team.tenant.name}' holds no grant on pool ${show(wished)}`;
    if (team.inCode) {
      fail(describeAt(object), 'placement-refused', `${problem}; ${fix}`);
    }
    throw new InputError(`${problem}; it has ${held.join(', ') || 'none'}`);
  }
}

class Placer {
  public readonly notes: string[] = [];
  /** Of each workload that has a placed pod, whether or not this pass changes it. */
  private readonly writers = new Map<KubeObject, WorkloadWriter>();
  /** With the object as it was written. */
  private readonly demands = new Map<Demand, KubeObject>();
  private readonly trimmedPolicies = new Map<KubeObject, Fields>();
  private readonly quotas: Quotas;

  constructor(
    private readonly team: Team,
    private readonly neighbourhood: Neighbourhood,
  ) {
    this.quotas = new Quotas(team);
  }

  public edited(): Map<KubeObject, Fields> {
    const changed = [...this.writers].filter(([, { isChanged }]) => isChanged);
    return new Map([
      ...changed.map(([written, { workload }]) => [written, workload] as const),
      ...this.trimmedPolicies,
    ]);
  }

  public add(written: KubeObject, wishes: readonly Wish[]): void {
    if (wishes.length > 0) {
      this.dropRepeatedPaths(written);
    }
    const read = this.read(written);
    let specs = read.templates.map(({ pod }) => pod.spec);
    for (const [pass, wish] of wishes.entries()) {
      checkWish(this.team, wish, written);
      this.writers.get(written)?.startPass();
      const current = pass === 0 ? read : this.read(this.asEdited(written));
      const placed = new Map<object, PodSpec>();
      for (const [template, its] of this.wishesByTemplate(current, wish)) {
        placed.set(template, this.place(written, template, its));
      }
      specs = current.templates.map((template) => placed.get(template) ?? template.pod.spec);
    }
    read.templates.forEach((template, index) => this.demands.set(this.quotas.ofPods(template, specs[index]), written));
    if (workloadKindOf(written)?.isBase) {
      this.neighbourhood.replace(written, this.asEdited(written));
    }
    this.noteUnplaced(read);
  }

  public fitRollouts(): void {
    for (const [identity, { misfit }] of this.quotas.platform.malformed) {
      this.notes.push(`the platform's ${identity} could not be read (${misfit}), so a rollout may not fit the quota`);
    }
    for (const { demand, rollout } of stuckRollouts([...this.demands.keys()])) {
      const writer = this.writers.get(this.demands.get(demand) ?? demand.object);
      const problem = `${describeAt(demand.object)} has no room in the quota for an extra pod`;
      if (writer && rollout.oneByOne && !rollout.isChosen) {
        Object.entries(editableCopy(rollout.oneByOne)).forEach(([key, value]) =>
          writer.write([[...rollout.field, key], value]),
        );
        this.notes.push(`${problem}, so its ${describeOneByOne(rollout).replace(':', ' is now')}`);
      } else if (writer) {
        this.notes.push(`${problem}, so an update would wait forever; check says how to mend that`);
      }
    }
  }

  private dropRepeatedPaths(written: KubeObject): void {
    const trimmed = withoutRepeatedPaths(written, this.team);
    if (trimmed) {
      this.trimmedPolicies.set(written, trimmed.policy);
      this.notes.push(
        `${describeAt(written)} no longer names ${trimmed.dropped.join(', ')}: ` +
          'the platform has opened that already, and a copy would keep it open once it is closed',
      );
    }
  }

  /** Other objects pass through, well-formed or not. To judge them is the job of `check`. */
  private read(object: KubeObject): ReadObject {
    const { team } = this;
    const read = isWorkload(object, team)
      ? readObject(object, this.neighbourhood.around(object), team.inCode)
      : { object, templates: [] };
    if (read.templates.length > 0 && !team.owns(object)) {
      fail(
        describeAt(object, ['metadata', 'namespace']),
        'placement-refused',
        `its namespace is ${show(object.metadata.namespace)}, ` +
          `but tenant '${team.tenant.name}' has ${team.tenant.namespaces.join(', ')}; ` +
          `for a chart, give helm --namespace ${team.namespace}`,
      );
    }
    return read;
  }

  private asEdited(written: KubeObject): KubeObject {
    const edited = { ...written, ...editableCopy(this.writers.get(written)?.workload ?? {}) };
    copyOrigin(written, edited);
    return edited;
  }

  /** A request for devices goes to the templates that it names, to the only one, or to those that ask for GPUs. */
  private wishesByTemplate({ object, templates }: ReadObject, wish: Wish): Array<[ReadTemplate, Wish]> {
    const { request } = wish;
    if (request?.paths.length) {
      return request.paths
        .flatMap((path) => this.templatesAt(object, templates, path))
        .map((template) => [template, wish]);
    }
    if (!request || templates.length === 1 || (templates.length > 1 && request.count === 0)) {
      return templates.map((template) => [template, wish]);
    }
    const asking = templates.filter((template) => asksForGpus(this.stockPod(template)));
    if (asking.length === 0) {
      const problem =
        templates.length > 0 ? 'none of its pods asks for a GPU' : `no pod template is known in this ${object.kind}`;
      fail(
        describeAt(object),
        'placement-refused',
        `${problem}; give podTemplatePaths, such as ['/spec/template'], or state the requests in it`,
      );
    }
    return templates.map((template) => [template, asking.includes(template) ? wish : { ...wish, request: undefined }]);
  }

  private templatesAt(object: KubeObject, known: readonly ReadTemplate[], path: string): ReadTemplate[] {
    const found = podTemplatesAt(object, path);
    if (found.length === 0 || !found.every(({ template }) => Array.isArray(template.spec.containers))) {
      fail(
        describeAt(object),
        'placement-refused',
        `there is no pod template (an object with spec.containers) at ${show(path)}; ` +
          'correct podTemplatePaths, or add a container',
      );
    }
    return found.map(
      (each) => known.find((template) => same(template.path, each.path)) ?? readTemplate(object, each, true),
    );
  }

  private stockPod({ workload, pod: { metadata, spec } }: ReadTemplate): StockPod {
    const { team } = this;
    const queue = queueOf(workload) || (metadata?.labels?.[KUEUE.queueLabel] ?? '');
    // Finding a template's line means parsing its document again, so errors name the workload's.
    const namespace = team.namespaceOf(workload);
    return { where: describeAt(workload), spec, queue, team, namespace, routes: team.routesIn(namespace) };
  }

  private noteUnplaced(read: ReadObject): void {
    const { object } = read;
    const unread = whyUnread(read, this.team);
    if (unread) {
      this.notes.push(`${describeAt(object)} ${unread}; it was not placed, and --values prints what its pods need`);
    }
    for (const { path, object: held } of heldObjects(object, this.neighbourhood.around(object))) {
      if (!held || isWorkload(held, this.team)) {
        this.notes.push(
          `${describeAt(object, path)}: what ${pathText(path)} stands for was not placed; ` +
            '--values prints what its pods need',
        );
      }
    }
  }

  /** @returns the pod's spec as it then is */
  private place(written: KubeObject, template: ReadTemplate, wish: Wish): PodSpec {
    const { tenant } = this.team;
    const stock = this.stockPod(template);
    const { where, spec, routes } = stock;
    const choices = choosePlacements(stock, wish);
    if (choices.length === 0 && template.hidden) {
      this.notes.push(`${where} was not placed, but is also made from ${template.hidden}, which may ask for GPUs`);
    }
    if (!choices.some(({ placement }) => placement.amounts.length > 0)) {
      this.noteOwnClaims(stock);
    }
    if (choices.length === 0 && !tenant.runtimeClass) {
      return spec;
    }

    const [selected, ...others] = pinnedRoutes(spec, routes);
    if (selected?.group && selected.group === wish.pool && others.length === 0) {
      this.notes.push(
        `${where} stays on pool ${selected.pool}, which it selects; ` +
          'to use the whole group, place a manifest without that selector',
      );
    }

    const writer = this.writers.get(written) ?? new WorkloadWriter(where, asWritten(written));
    this.writers.set(written, writer);
    const queuedLabels = (): object => ({ ...queuedPartOf(writer.workload).metadata?.labels });
    const labelsBefore = queuedLabels();
    const pod = editableCopy(template.pod);
    sandboxPod(pod, where, choices.length === 0 ? tenant.runtimeClass : undefined);
    choices.slice(0, 1).forEach((choice) => this.settleSelectors(where, pod, choice, wish));
    choices.forEach((choice) => this.dropStockRequest(where, pod, choice));
    for (const { ask, placement } of choices) {
      const settings = withQueuePriority(podSettings(placement, tenant.runtimeClass), wish.queuePriority);
      // Without an ask, the pod has its claims already.
      const resourceClaims = ask ? settings.resourceClaims : [];
      const edit = { where, settings: { ...settings, resourceClaims }, container: ask?.container };
      placePod(pod, edit);
      labelWorkload(writer.workload, edit);
    }
    writer.writeBack(template, pod);
    writer.isChanged ||= !same(labelsBefore, queuedLabels());
    return pod.spec;
  }

  /** For a pod that gets no device from a grant. */
  private noteOwnClaims({ where, spec: { resourceClaims = [] } }: StockPod): void {
    const names = resourceClaims.map(({ name, resourceClaimTemplateName }) => show(resourceClaimTemplateName ?? name));
    if (names.length > 0) {
      this.notes.push(
        `${where} claims devices through ${names.join(' and ')}, which is not the platform's and gives no GPU; ` +
          `for one, remove the claim and ask for ${NVIDIA.gpu}`,
      );
    }
  }

  private settleSelectors(where: string, pod: EditablePod, { placement }: Choice, wish: Wish): void {
    const { model } = this.team.output;
    const routes = [placement.route, ...(placement.fallbacks ?? [])];
    const removed = wish.replaceSelectors ? replaceSelectors(pod, routes, model) : [];
    if (removed.length > 0) {
      this.notes.push(`${where} no longer selects ${removed.join(' and ')}`);
    }
    const doubts = doubtsAbout(pod.spec, routes, model);
    if (doubts.length === routes.length) {
      this.notes.push(`${where}: ${doubts[0]}`);
    }
  }

  /** Makes way for what the pool hands out in its place. */
  private dropStockRequest(where: string, { spec }: EditablePod, { ask, placement }: Choice): void {
    if (!ask?.gpu) {
      return;
    }
    const { resource } = ask.gpu;
    const { route, amounts, fallbacks } = placement;
    const [{ unit, count }] = amounts;
    if (unit.resource !== resource || unit.claimTemplate) {
      const resources = containersOf(spec).find(({ name }) => name === ask.container)?.resources;
      delete resources?.limits?.[resource];
      delete resources?.requests?.[resource];
    }
    if (resource === NVIDIA.gpu && unit.kind !== 'gpu') {
      const target = fallbacks?.length ? `group ${route.group}` : `pool ${route.pool}`;
      this.notes.push(
        `${where}: container "${ask.container}" gets ${describeAmount(unit.id, count)} on ${target}, not a whole GPU`,
      );
    }
  }
}
