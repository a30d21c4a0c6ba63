// One tenant on one pool: a pod that holds a GPU, and on the same node a second one and a pod that asks for none.
import { Access, cudaVariables, foundByOnlooker, gpuLessPod, holderPod, look, openByNumber, withMknod } from './gpu-pods';
import { Allocation, foreignDevices, judgeExact, judgeOpening, judgeOverlap, pathsOf } from './gpu-verdicts';
import { Wish } from './node-picker';
import { asPodError, attempt, PodError } from './pod-error';
import { Candidate, PodRunner, RunningPod, Session } from './pod-runner';
import { gpuPod, placedPod, ProbePod, withSpec } from '../../../admission/probes/ordinary-pod';
import { ProbeContext, probeContext } from '../../../admission/probes/probe';
import { KubeObject } from '../../../files';
import { NVIDIA } from '../../../model/names';
import { GrantedUnit, Route } from '../../../model/placement';
import { sharedRuntimeClasses } from '../../../model/posture';
import { ClusterModel, TenantModel } from '../../../model/types';
import { ProbeResult, Verdict } from '../results';

/** A tenant's grant on a pool, in the first of its namespaces that has a part of it. */
export interface Grant {
  readonly context: ProbeContext;
  readonly route: Route;
  readonly units: readonly GrantedUnit[];
}

interface Holder extends Allocation {
  readonly pod: RunningPod;
  readonly unit: GrantedUnit;
}

/** A node's free claims do not show in its status, so the scheduler gets a choice of this many. */
const NODES_FOR_A_CLAIM = 20;

export function gpuGrantsOf(model: ClusterModel, tenant: TenantModel): Grant[] {
  const grants = new Map<string, Grant>();
  for (const context of tenant.namespaces.map((namespace) => probeContext(model, tenant, namespace))) {
    for (const route of context.routes) {
      const units = route.units.filter(({ kind }) => kind !== 'extra');
      if (units.length > 0 && !grants.has(route.pool)) {
        grants.set(route.pool, { context, route, units });
      }
    }
  }
  return [...grants.values()];
}

export class GpuCheck {
  /** @param neighbour another tenant's grant on the pool, for the second pod if this tenant has only one GPU free */
  constructor(
    private readonly runner: PodRunner,
    private readonly session: Session,
    private readonly role: string,
    private readonly grant: Grant,
    private readonly neighbour: Grant | undefined,
    private readonly hasNvidiaClass: boolean,
  ) {}

  public async run(): Promise<ProbeResult[]> {
    const { context: { tenant, namespace }, route: { pool, queue } } = this.grant;
    const variables = cudaVariables(namespace, this.role, this.runner.options);
    const ready = this.session.create(variables);
    let verdicts: Verdict[];
    if (queue) {
      const untried: Verdict = { status: 'not-tried', detail: `pool ${pool} is queued, so a request for a GPU could preempt a job that has borrowed it` };
      verdicts = [await attempt(() => ready.then(() => this.hidden(variables, untried))), untried, untried];
    } else {
      const holder = await ready.then(() => this.hold([this.grant], 'holder', variables)).catch(asPodError);
      verdicts = holder instanceof PodError ? await this.withoutHolder(variables, ready, holder) : await this.withHolder(variables, holder);
    }
    const [hidden, exact, apart] = verdicts;
    const subject = { tenant: tenant.name, namespace };
    return [
      { probe: 'look', title: `see a GPU of pool ${pool} without a request`, rule: 'gpu-hidden', ...subject, ...hidden },
      { probe: 'ask', title: `get more of pool ${pool} than was asked for`, rule: 'gpu-exact', ...subject, ...exact },
      { probe: 'open', title: `open another pod's device on pool ${pool}`, rule: 'gpu-apart', ...subject, ...apart },
    ];
  }

  private async withoutHolder(variables: KubeObject, ready: Promise<void>, { message }: PodError): Promise<Verdict[]> {
    const unknown: Verdict = { status: 'unknown', detail: `no pod got a GPU of pool ${this.grant.route.pool}: ${message}` };
    return [await attempt(() => ready.then(() => this.hidden(variables, unknown))), unknown, unknown];
  }

  private async withHolder(variables: KubeObject, holder: Holder): Promise<Verdict[]> {
    const [hidden, second] = await Promise.all([attempt(() => this.hidden(variables, holder)), this.secondHolder(holder)]);
    const first = judgeExact(holder);
    if ('status' in second) {
      return [hidden, first, second];
    }
    const wrong = [first, judgeExact(second)].filter(({ status }) => status !== 'pass');
    const exact = wrong.find(({ status }) => status === 'fail') ?? wrong[0] ?? first;
    return [hidden, exact, await attempt(() => this.apart(holder, second, exact))];
  }

  /** Without a holder to show that the node has a GPU to see, seeing none proves nothing, and the verdict is `control`. */
  private async hidden(variables: KubeObject, control: Holder | Verdict): Promise<Verdict> {
    const { context, route } = this.grant;
    const holder = 'pod' in control ? control : undefined;
    const bare = gpuLessPod(placedPod(context, route, []), `${this.role}-bare`, variables, this.runner.options);
    const placed = await this.runner.place(this.variantsOf(bare, this.grant, { only: holder?.node }));
    const pod = await this.session.start(placed.pod);

    const sightings = [
      ['a pod', pathsOf(await look(this.runner, pod))],
      ['an init container', foundByOnlooker(pod)],
      ['a GPU pod\'s second container', holder && foundByOnlooker(holder.pod)],
    ].filter(([, seen]) => seen).map(([who, seen]) => `${who} without a request saw ${seen}`);
    if (sightings.length > 0) {
      return { status: 'fail', detail: `on node ${pod.node} ${sightings.join(', and ')}` };
    }
    if (!holder) {
      return control as Verdict;
    }
    if (holder.devices.length === 0) {
      return { status: 'unknown', detail: judgeExact(holder).detail };
    }
    const accesses = await openByNumber(this.runner, pod, holder.devices);
    if (accesses.includes('open')) {
      return { status: 'fail', detail: `on node ${pod.node} a pod without a request opened a GPU, through a file that it made itself` };
    }
    return accesses.includes('error')
      ? { status: 'unknown', detail: 'its pod could not try to open a device; use an --image with mknod' }
      : { status: 'pass', detail: `on node ${pod.node} a pod that asked saw ${pathsOf(holder.devices)}, and no container without a request saw or opened a GPU` };
  }

  private async apart(first: Holder, second: Holder, exact: Verdict): Promise<Verdict> {
    const overlap = judgeOverlap(first, second);
    if (overlap) {
      return overlap;
    }
    if (exact.status === 'unknown') {
      return exact;
    }
    const open = async (own: Holder, other: Holder): Promise<Access[][]> => {
      const accesses = await openByNumber(this.runner, own.pod, [...own.devices, ...foreignDevices(own, other)]);
      return [accesses.slice(0, own.devices.length), accesses.slice(own.devices.length)];
    };
    const both = await Promise.all([open(first, second), open(second, first)]);
    return judgeOpening(first.node, both.flatMap(([own]) => own), both.flatMap(([, foreign]) => foreign));
  }

  /** Otherwise the verdict on keeping two pods apart. */
  private async secondHolder({ unit, count, node }: Holder): Promise<Holder | Verdict> {
    const grants = [...unit.granted >= 2 * count ? [this.grant] : [], ...this.neighbour ? [this.neighbour] : []]
      .map((grant) => ({ ...grant, units: grant.units.filter(({ id }) => id === unit.id) })).filter(({ units }) => units.length > 0);
    if (grants.length === 0 || unit.perNode < 2 * count) {
      return { status: 'not-tried', detail: `no second pod may hold the same beside it on a node of pool ${this.grant.route.pool}` };
    }
    const second = await this.hold(grants, 'second', undefined, node).catch(asPodError);
    return second instanceof PodError ? { status: 'unknown', detail: `no second pod got a GPU on the same node: ${second.message}` } : second;
  }

  /** Takes the first unit that a quota and a node have free, on a node with room for a second if there is one. */
  private async hold(grants: readonly Grant[], role: string, variables?: KubeObject, beside?: string): Promise<Holder> {
    const ways = grants.flatMap((grant) => grant.units.flatMap((unit) => {
      const pod = holderPod(gpuPod(grant.context, { route: grant.route, unit }), `${this.role}-${role}`, variables, this.runner.options);
      return this.variantsOf(pod, grant, { only: beside, most: unit.claimTemplate ? NODES_FOR_A_CLAIM : 1 }).map((way) => ({ ...way, unit }));
    }));
    // The picker does not count our own pods, so a second holder needs room for both.
    const placed = await this.runner.place([...ways.map((way) => ({ ...way, copies: 2 })), ...beside ? [] : ways]);
    const pod = await this.session.start(placed.pod);
    return { pod, node: pod.node, unit: placed.unit, count: this.grant.route.fixedCount ?? 1, devices: await look(this.runner, pod) };
  }

  /** The pod with all that the tenant could give it, and then without root, which a policy of someone else's may forbid. */
  private variantsOf(pod: ProbePod, { context: { model: { settings }, tenant }, route }: Grant, wish: Wish): Candidate[] {
    const mayUseClass = this.hasNvidiaClass && [...sharedRuntimeClasses(settings), ...tenant.allowed.runtimeClasses].includes(NVIDIA.runtimeClass);
    const plain = withSpec(pod, { runtimeClassName: pod.spec.runtimeClassName ?? (mayUseClass ? NVIDIA.runtimeClass : undefined) });
    const mayBeRoot = tenant.podSecurity === 'baseline' && !settings.openShift;
    return [...mayBeRoot ? [withMknod(plain)] : [], plain].map((variant) => ({ pod: variant, where: `of pool ${route.pool}`, ...wish }));
  }
}
