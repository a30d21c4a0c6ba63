// Whether the cluster would run a team's objects, judged from the platform's output alone.
import { CheckFinding, Gap } from './findings';
import { nodeProblems } from './nodes';
import { clusterWideTest, permissionFinding } from './permissions';
import { uncoveredResources } from './queues';
import { quotaFindings } from './quota';
import { refusalFindings } from './refusals';
import { invalidRequests } from './requests';
import { validityProblems } from './validity';
import { Verdicts } from './verdicts';
import { KubeObject } from '../../kube/object';
import { podTemplatesOf, workloadKindOf } from '../../kube/pod-templates';
import { PodSpec } from '../../kube/shapes/pods';
import { indexOf } from '../../model/holdings';
import { Route } from '../../model/placement';
import { nodeCount } from '../../model/units';
import { Finding, located } from '../../outcome';
import { sum } from '../../util/collections';
import { pathText } from '../../util/data';
import { InputError } from '../../util/input-error';
import { Verdict } from '../admit';
import { Neighbourhood } from '../neighbourhood';
import { pinnedRoutes } from '../routes';
import { Team } from '../team';
import { describeAt, heldObjects, readObject, ReadTemplate, whyUnread } from '../templates';
import { Demand, Quotas } from '../usage';

export interface Checked {
  readonly findings: readonly CheckFinding[];
  readonly gaps: readonly Gap[];
  /** What was counted against the quotas. */
  readonly demands: readonly Demand[];
  readonly templateCount: number;
}

/**
 * Throws an InputError for a malformed object.
 * @param onMalformed takes that error instead, so that the other objects are still checked
 */
export function checkObjects(
  objects: readonly KubeObject[],
  team: Team,
  onMalformed?: (object: KubeObject, error: InputError) => void,
): Checked {
  const check = new Check(team, objects);
  for (const object of objects) {
    const error = check.tryToAdd(object);
    if (error && !onMalformed) {
      throw error;
    }
    if (error) {
      onMalformed?.(object, error);
    }
  }
  const { findings, gaps, demands, templateCount } = check;
  return { findings: [...findings, ...quotaFindings(demands)], gaps, demands, templateCount };
}

class Check {
  public readonly findings: Finding[] = [];
  public readonly gaps: Gap[] = [];
  public readonly demands: Demand[] = [];
  public templateCount = 0;
  private readonly verdicts: Verdicts;
  private readonly quotas: Quotas;
  private readonly neighbourhood: Neighbourhood;
  private readonly isClusterWide: (object: KubeObject) => boolean;
  /** The runtimes and presets that are judged as part of a workload, and so not alone. */
  private readonly basesInUse: ReadonlySet<KubeObject>;

  constructor(
    private readonly team: Team,
    objects: readonly KubeObject[],
  ) {
    this.verdicts = new Verdicts(team);
    this.quotas = new Quotas(team);
    this.neighbourhood = new Neighbourhood(team, objects);
    this.isClusterWide = clusterWideTest(objects);
    const users = objects.some((object) => workloadKindOf(object)?.isBase) ? objects : [];
    const templates = users.flatMap((object) => podTemplatesOf(object, this.neighbourhood.around(object)));
    this.basesInUse = new Set(templates.flatMap(({ bases = [] }) => bases));
  }

  /** @returns why the object is malformed, if it is */
  public tryToAdd(written: KubeObject): InputError | undefined {
    try {
      this.add(written);
      return undefined;
    } catch (error) {
      if (error instanceof InputError) {
        return error;
      }
      throw error;
    }
  }

  private add(written: KubeObject): void {
    const forbidden = permissionFinding(written, this.team, this.isClusterWide(written));
    if (forbidden) {
      this.report(written, [forbidden]);
      return;
    }
    const around = this.neighbourhood.around(written);
    const read = readObject(written, around);
    const { object, templates } = read;
    const validity = validityProblems(written, read, this.team.output.model.settings.kubernetesVersion);
    this.report(object, validity.findings);
    this.gaps.push(...validity.gaps);
    if (!validity.isServed) {
      return;
    }
    const isOwnTemplate = templates[0]?.path.length === 0;
    if (!isOwnTemplate) {
      this.reportVerdict(object, this.verdicts.onObject(object));
    }
    this.demands.push(this.quotas.ofObject(object));
    if (this.basesInUse.has(written)) {
      return;
    }
    templates.forEach((template) => this.addTemplate(template));
    const unread = whyUnread(read, this.team);
    if (unread) {
      this.gaps.push({ id: 'hidden-pods', message: `${describeAt(object)} ${unread}` });
    }
    for (const { path, object: held } of heldObjects(object, around)) {
      // It may be well-formed only once a workflow's parameters are filled in.
      if (!held || this.tryToAdd(held)) {
        const message = `${describeAt(object, path)} also runs what ${pathText(path)} stands for, which was not read`;
        this.gaps.push({ id: 'hidden-pods', message });
      }
    }
  }

  private addTemplate(template: ReadTemplate): void {
    this.templateCount++;
    const { workload } = template;
    const namespace = this.team.namespaceOf(workload);
    const routes = this.team.routesIn(namespace, template.pod.spec);
    const verdict = this.verdicts.onPod(template);
    const { spec, refusals, queue } = verdict;
    this.reportVerdict(workload, verdict, template);
    this.report(workload, [...invalidRequests(template, this.quotas.rangeFor(workload))]);
    if (refusals.length === 0) {
      const { findings, gaps } = nodeProblems(spec, template, routes, this.team.output.model);
      const uncovered = queue
        ? uncoveredResources(template, spec, this.quotas.platform, { namespace, name: queue })
        : [];
      this.report(workload, [...findings, ...uncovered]);
      this.gaps.push(...gaps);
    }
    if (template.hidden) {
      const message = `${describeAt(workload, template.path)} is also made from ${template.hidden}, which was not read`;
      this.gaps.push({ id: 'hidden-pods', message });
    }
    if (!refusals.some(({ rule }) => rule === 'ungranted-resource')) {
      const replicas = workloadKindOf(workload)?.onEachNode ? this.nodesFor(spec, routes) : template.replicas;
      this.demands.push(this.quotas.ofPods(template, spec, replicas));
    }
  }

  /** The nodes outside the pools are not known, and count as one. */
  private nodesFor(spec: PodSpec, routes: readonly Route[]): number {
    const { pools } = indexOf(this.team.output.model);
    const pinned = pinnedRoutes(spec, routes).flatMap(({ pool }) => pools.get(pool) ?? []);
    return sum(pinned.map(nodeCount)) || 1;
  }

  private reportVerdict(object: KubeObject, verdict: Verdict, template?: ReadTemplate): void {
    this.report(object, refusalFindings(verdict, object, template));
    verdict.undecided.forEach((why) => this.gaps.push({ message: `${describeAt(object, template?.path)}: ${why}` }));
  }

  private report(object: KubeObject, findings: readonly Finding[]): void {
    this.findings.push(...findings.map((finding) => located(finding, object)));
  }
}
