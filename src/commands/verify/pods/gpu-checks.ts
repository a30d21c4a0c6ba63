// One tenant on one pool: a pod that holds a GPU, and on the same node a second one and a pod that asks for none.
import {
  Access,
  cudaVariables,
  foundByOnlooker,
  gpuLessPod,
  holderPod,
  look,
  openByNumber,
  withMknod,
} from './gpu-pods';
import { Allocation, foreignDevices, judgeExact, judgeOpening, judgeOverlap, pathsOf } from './gpu-verdicts';
import { Wish } from './node-picker';
import { asPodError, attempt, PodError } from './pod-error';
import { Candidate, PodRunner, RunningPod, Session } from './pod-runner';
import { gpuPod, placedPod, ProbePod, withSpec } from '../../../admission/probes/ordinary-pod';
import { ProbeContext, probeContext } from '../../../admission/probes/probe';
import { KubeObject } from '../../../kube/object';
import { GrantedUnit, Route } from '../../../model/placement';
import { sharedRuntimeClasses } from '../../../model/posture';
import { ClusterModel, TenantModel } from '../../../model/types';
import { NVIDIA } from '../../../nvidia/names';
import { ProbeResult, Verdict } from '../../../readings/proof/results';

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
    const { tenant, namespace } = this.grant.context;
    const { pool } = this.grant.route;
    const [hidden, exact, apart] = await this.verdicts().catch((error: unknown) =>
      Array<Verdict>(3).fill({ status: 'unknown', detail: asPodError(error).message }),
    );
    const subject = { tenant: tenant.name, namespace };
    return [
      {
        probe: 'look',
        title: `see a GPU of pool ${pool} without a request`,
        rule: 'gpu-hidden',
        ...subject,
        ...hidden,
      },
      { probe: 'ask', title: `get more of pool ${pool} than was asked for`, rule: 'gpu-exact', ...subject, ...exact },
      { probe: 'open', title: `open another pod's device on pool ${pool}`, rule: 'gpu-apart', ...subject, ...apart },
    ];
  }

  private async verdicts(): Promise<Verdict[]> {
    const { pool, queue, gpuNames } = this.grant.route;
    if (this.grant.units.some(({ resource }) => gpuNames.ofOtherVendors.includes(resource))) {
      const detail = `the cards of pool ${pool} are not NVIDIA's, and only NVIDIA's device files are known`;
      return Array<Verdict>(3).fill({ status: 'not-tried', detail });
    }
    const variables = cudaVariables(this.grant.context.namespace, this.role, this.runner.options);
    await this.session.create(variables);
    if (queue) {
      const detail = `pool ${pool} is queued, so a request for a GPU could preempt a job that has borrowed it`;
      return this.withoutHolder(variables, { status: 'not-tried', detail });
    }
    const holder = await this.hold([this.grant], 'holder', variables).catch(asPodError);
    if (holder instanceof PodError) {
      const detail = `no pod got a GPU of pool ${pool}: ${holder.message}`;
      return this.withoutHolder(variables, { status: 'unknown', detail });
    }
    return this.withHolder(variables, holder);
  }

  private async withoutHolder(variables: KubeObject, verdict: Verdict): Promise<Verdict[]> {
    return [await attempt(() => this.hidden(variables, verdict)), verdict, verdict];
  }

  private async withHolder(variables: KubeObject, holder: Holder): Promise<Verdict[]> {
    const [hidden, second] = await Promise.all([
      attempt(() => this.hidden(variables, holder)),
      this.secondHolder(holder),
    ]);
    const first = judgeExact(holder);
    if ('status' in second) {
      return [hidden, first, second];
    }
    const wrong = [first, judgeExact(second)].filter(({ status }) => status !== 'pass');
    const exact = wrong.find(({ status }) => status === 'fail') ?? wrong[0] ?? first;
    return [hidden, exact, await attempt(() => this.apart(holder, second, exact))];
  }

  /**
   * Seeing no GPU proves nothing unless a holder shows that the node has one. Without a holder, the verdict is
   * `control`.
   */
  private async hidden(variables: KubeObject, control: Holder | Verdict): Promise<Verdict> {
    const { context, route } = this.grant;
    const holder = 'pod' in control ? control : undefined;
    const bare = gpuLessPod(placedPod(context, route, []), `${this.role}-bare`, variables, this.runner.options);
    const placed = await this.runner.place(this.variantsOf(bare, this.grant, { only: holder?.node }));
    const pod = await this.session.start(placed.pod);

    const sightings = [
      ['a pod', pathsOf(await look(this.runner, pod))],
      ['an init container', foundByOnlooker(pod)],
      ["a GPU pod's second container", holder && foundByOnlooker(holder.pod)],
    ]
      .filter(([, seen]) => seen)
      .map(([who, seen]) => `${who} without a request saw ${seen}`);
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
      return {
        status: 'fail',
        detail: `on node ${pod.node} a pod without a request opened a GPU, through a file that it made itself`,
      };
    }
    if (accesses.includes('error')) {
      return { status: 'unknown', detail: 'its pod could not try to open a device; use an --image with mknod' };
    }
    const seen = `on node ${pod.node} a pod that asked saw ${pathsOf(holder.devices)}`;
    return { status: 'pass', detail: `${seen}, and no container without a request saw or opened a GPU` };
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
    return judgeOpening(
      first.node,
      both.flatMap(([own]) => own),
      both.flatMap(([, foreign]) => foreign),
    );
  }

  /** If no second pod can hold one, it gives the verdict that `gpu-apart` gets instead. */
  private async secondHolder({ unit, count, node }: Holder): Promise<Holder | Verdict> {
    const grants = [...(unit.granted >= 2 * count ? [this.grant] : []), ...(this.neighbour ? [this.neighbour] : [])]
      .map((grant) => ({ ...grant, units: grant.units.filter(({ id }) => id === unit.id) }))
      .filter(({ units }) => units.length > 0);
    if (grants.length === 0 || unit.perNode < 2 * count) {
      return {
        status: 'not-tried',
        detail: `no second pod may hold the same beside it on a node of pool ${this.grant.route.pool}`,
      };
    }
    const second = await this.hold(grants, 'second', undefined, node).catch(asPodError);
    return second instanceof PodError
      ? { status: 'unknown', detail: `no second pod got a GPU on the same node: ${second.message}` }
      : second;
  }

  /** Takes the first unit that a quota and a node have free, on a node with room for a second if there is one. */
  private async hold(grants: readonly Grant[], role: string, variables?: KubeObject, beside?: string): Promise<Holder> {
    const ways: Array<Candidate & { unit: GrantedUnit }> = [];
    for (const grant of grants) {
      for (const unit of grant.units) {
        const asking = gpuPod(grant.context, { route: grant.route, unit });
        const pod = holderPod(asking, `${this.role}-${role}`, variables, this.runner.options);
        const wish = { only: beside, most: unit.claimTemplate ? NODES_FOR_A_CLAIM : 1 };
        ways.push(...this.variantsOf(pod, grant, wish).map((variant) => ({ ...variant, unit })));
      }
    }
    // The picker does not count our own pods, so a second holder needs room for both.
    const placed = await this.runner.place([...ways.map((way) => ({ ...way, copies: 2 })), ...(beside ? [] : ways)]);
    const pod = await this.session.start(placed.pod);
    return {
      pod,
      node: pod.node,
      unit: placed.unit,
      count: this.grant.route.fixedCount ?? 1,
      devices: await look(this.runner, pod),
    };
  }

  /**
   * The pod with all that the tenant could give it, and then without root, which a policy of someone else's may forbid.
   */
  private variantsOf(pod: ProbePod, { context, route }: Grant, wish: Wish): Candidate[] {
    const {
      model: { settings },
      tenant,
    } = context;
    const classes = [...sharedRuntimeClasses(settings), ...tenant.allowed.runtimeClasses];
    const nvidiaClass = this.hasNvidiaClass ? classes.find((name) => name === NVIDIA.runtimeClass) : undefined;
    const plain = withSpec(pod, { runtimeClassName: pod.spec.runtimeClassName ?? nvidiaClass });
    const variants = tenant.podSecurity === 'baseline' && !settings.openShift ? [withMknod(plain), plain] : [plain];
    return variants.map((variant) => ({ pod: variant, where: `of pool ${route.pool}`, ...wish }));
  }
}
