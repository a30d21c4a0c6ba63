// Whether the cluster would run a team's manifests, judged from the platform's output alone.
import { CHECK_FINDINGS, findingOn, Problem } from './findings';
import { invalidRequests, nodeProblems } from './nodes';
import { clusterWideTest, permissionProblem } from './permissions';
import { Demand, quotaFindings } from './quota';
import { refusalProblems } from './refusals';
import { Team } from './team';
import { Quotas } from './usage';
import { Verdicts } from './verdicts';
import { describeAt, hidesPods, ReadTemplate, readTemplates } from './workloads';
import { InputError, KubeObject } from '../../files';
import { plural, sum } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { nodeCount } from '../../model/units';
import { Verdict } from '../admit';
import { Finding, hasFindings, Outcome } from '../outcome';
import { pinnedRoutes } from '../scheduling';
import { PodSpec } from '../shapes';

export { CHECK_FINDINGS } from './findings';
export { Team } from './team';

/** @param ignore ids of findings to leave out */
export function checkManifests(objects: readonly KubeObject[], team: Team, ignore: readonly string[] = []): Outcome {
  if (objects.length === 0) {
    throw new InputError('there are no objects to check; check the path, or the command that rendered them');
  }
  const check = new Check(team, clusterWideTest(objects), !ignore.includes('hidden-pods'));
  objects.forEach((object) => check.add(object));
  const findings = [...check.findings, ...quotaFindings(check.demands)].filter(({ id }) => !ignore.includes(id));
  const gaps = [...check.gaps];
  const otherwise = gaps.length > 0 ? 'incomplete' : 'clean';
  return {
    command: 'check',
    status: hasFindings(findings) ? 'findings' : otherwise,
    scope: `${plural(objects.length, 'object')} with ${plural(check.templates, 'pod template')}, for tenant ${team.tenant.name}`,
    findings,
    gaps,
    descriptions: CHECK_FINDINGS,
  };
}

class Check {
  public readonly findings: Finding[] = [];
  public readonly gaps = new Set<string>();
  public readonly demands: Demand[] = [];
  public templates = 0;
  private readonly verdicts: Verdicts;
  private readonly quotas: Quotas;

  constructor(private readonly team: Team, private readonly isClusterWide: (object: KubeObject) => boolean, private readonly listsHidden: boolean) {
    this.verdicts = new Verdicts(team);
    this.quotas = new Quotas(team);
  }

  public add(object: KubeObject): void {
    const forbidden = permissionProblem(object, this.team, this.isClusterWide(object));
    if (forbidden) {
      this.report(object, [forbidden]);
      return;
    }
    const templates = readTemplates(object);
    // A Pod is its own template.
    if (templates[0]?.path.length !== 0) {
      this.reportVerdict(object, this.verdicts.onObject(object));
    }
    this.demands.push({ object, usage: this.quotas.ofObject(object), replicas: 1 });
    templates.forEach((template) => this.addTemplate(object, template));
    if (hidesPods(object)) {
      this.hidden(`${describeAt(object)} seems to run pods, but has no template that can be read`);
    }
  }

  private addTemplate(object: KubeObject, template: ReadTemplate): void {
    this.templates++;
    const routes = this.team.routesIn(this.team.namespaceOf(object));
    const verdict = this.verdicts.onPod(object, template);
    const { spec } = verdict;
    this.reportVerdict(object, verdict, template);
    const obstacles = verdict.refusals.length > 0 ? [] : nodeProblems(spec, template, routes, this.team.output.model);
    this.report(object, [...invalidRequests(template, this.team.tenant), ...obstacles]);
    if (template.hidden) {
      this.hidden(`${describeAt(object, template.path)} is also made from ${template.hidden}, which was not read`);
    }
    if (!verdict.refusals.some(({ rule }) => rule === 'ungranted-resource')) {
      const replicas = object.kind === 'DaemonSet' ? this.nodesFor(object, spec) : template.replicas;
      this.demands.push({ object, template, usage: this.quotas.ofPod(object, spec), replicas });
    }
  }

  /** The nodes outside the pools are not known, and count as one. */
  private nodesFor(daemonSet: KubeObject, spec: PodSpec): number {
    const { pools } = indexOf(this.team.output.model);
    const routes = pinnedRoutes(spec, this.team.routesIn(this.team.namespaceOf(daemonSet)));
    return sum(routes.flatMap(({ pool }) => pools.get(pool) ?? []).map(nodeCount)) || 1;
  }

  private reportVerdict(object: KubeObject, verdict: Verdict, template?: ReadTemplate): void {
    this.report(object, refusalProblems(verdict, template));
    verdict.undecided.forEach((why) => this.gaps.add(`${describeAt(object, template?.path)}: ${why}`));
  }

  private report(object: KubeObject, problems: readonly Problem[]): void {
    this.findings.push(...problems.map((problem) => findingOn(object, problem)));
  }

  private hidden(gap: string): void {
    if (this.listsHidden) {
      this.gaps.add(`${gap}; --ignore hidden-pods accepts that`);
    }
  }
}
