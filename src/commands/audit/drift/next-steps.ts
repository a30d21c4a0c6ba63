// During adoption: which staged controls can be enforced now, and what holds up the others.
import { describeRef, ObjectRef, refOf } from '../../../kube/object';
import { parseQuantity } from '../../../kube/quantity';
import { isChargedToPods, reportedUse } from '../../../kube/quota';
import { selects } from '../../../kube/scheduling';
import { describeTaint, untolerated } from '../../../kube/taints';
import { indexOf } from '../../../model/holdings';
import { guardTaint } from '../../../model/membership';
import { stagedControls } from '../../../model/posture';
import { countsClass } from '../../../model/quota-scopes';
import { quotasOf } from '../../../model/quotas';
import { PoolModel, TenantModel } from '../../../model/types';
import { advised } from '../../../readings/estate/declared/advice';
import { Readiness } from '../../../readings/estate/declared/readiness';
import { PodFacts } from '../../../readings/estate/snapshot/pods';
import { namespaceRef } from '../../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../../readings/estate/view';
import { deniesByDefault, DIRECTIONS } from '../../../readings/network/paths';
import { groupBy, listSome, sortedUnique } from '../../../util/collections';
import { Refusal } from '../../../workloads/admit';
import { AuditFinding, finding } from '../findings';

interface Obstacle {
  readonly object: ObjectRef;
  readonly problem: string;
}

interface Step {
  readonly control: string;
  /** The edit that enforces it. */
  readonly edit: string;
  readonly obstacles: readonly Obstacle[];
  readonly remedy: string;
  /** What a person has to check, because the cluster does not show it. */
  readonly unknowns: readonly string[];
}

const MEND_PODS = 'change the workloads (tenant.place() places them on a pool), or allow the exception on the tenant';
const isPodSecurity = ({ rule }: Refusal): boolean => rule === 'pod-security' || rule === 'baseline';
const isOfOurRules = (refusal: Refusal): boolean => !isPodSecurity(refusal);

export function* nextStepFindings(view: ClusterView, readiness: Readiness): Iterable<AuditFinding> {
  const { settings, pools, tenants } = readiness.declared;
  const planner = new StepPlanner(view, readiness);
  for (const tenant of tenants.filter((one) => stagedControls(one).length > 0)) {
    yield* findingsOf(`tenant ${tenant.name}`, tenant.namespaces.map(namespaceRef), planner.stepsOf(tenant));
  }
  for (const pool of pools.filter(({ tainted }) => !tainted)) {
    yield* findingsOf(`pool ${pool.name}`, [], [planner.taintStep(pool)]);
  }
  if (settings.enforcement !== 'DENY') {
    yield* findingsOf('the cluster', [], [planner.clusterStep()]);
  }
}

function* findingsOf(subject: string, objects: readonly ObjectRef[], steps: readonly Step[]): Iterable<AuditFinding> {
  const ready = steps.filter(({ obstacles, unknowns }) => obstacles.length + unknowns.length === 0);
  if (ready.length > 0) {
    yield finding(
      'ready-to-enforce',
      objects,
      `${subject} can enforce ${ready.map(({ control }) => control).join(', ')} now: ` +
        'every pod that runs could be created again',
      ready.map(({ edit }) => edit).join('; '),
    );
  }
  for (const { control, edit, obstacles, remedy, unknowns } of steps) {
    if (obstacles.length > 0) {
      const problems = listSome(sortedUnique(obstacles.map(({ problem }) => problem)), 3);
      yield finding(
        'not-ready-to-enforce',
        obstacles.map(({ object }) => object),
        `${subject} cannot enforce ${control} yet: ${problems}`,
        remedy,
      );
    } else if (unknowns.length > 0) {
      yield finding(
        'check-before-enforcing',
        objects,
        `${subject} may be ready to enforce ${control}, but ${sortedUnique(unknowns).join(', and ')}`,
        `check that yourself, then ${edit}`,
      );
    }
  }
}

class StepPlanner {
  private readonly podsByNamespace: ReadonlyMap<string, readonly PodFacts[]>;
  private readonly podsByPool: ReadonlyMap<string, readonly PodFacts[]>;
  private readonly refused: ReadonlyMap<string, ReadonlyArray<{ workload: ObjectRef; refusal: Refusal }>>;

  constructor(
    private readonly view: ClusterView,
    private readonly readiness: Readiness,
  ) {
    const { snapshot } = view;
    // A kubelet's own pods pass no admission and no scheduler.
    const pods = [...snapshot.pods.values()].filter(({ workload }) => workload.kind !== 'Node');
    this.podsByNamespace = groupBy(pods, ({ namespace }) => namespace);
    this.podsByPool = groupBy(pods, ({ node }) => view.poolOf(node ?? '')?.name ?? '');

    // A DaemonSet is judged by its template.
    const ofPods = pods
      .filter(({ workload }) => workload.kind !== 'DaemonSet')
      .flatMap(
        (pod) =>
          readiness
            .prospectOf(pod)
            ?.refusals.map((refusal) => ({ workload: pod.workload, refusal: advised(view, pod, refusal) })) ?? [],
      );
    const ofDaemons = snapshot
      .all('DaemonSet')
      .flatMap((daemonSet) =>
        readiness.recreation.refusalsOfDaemonSet(daemonSet).map((refusal) => ({ workload: refOf(daemonSet), refusal })),
      );
    this.refused = groupBy(
      [...ofPods, ...ofDaemons],
      ({ workload }) => view.tenantOf(workload.namespace ?? 'default')?.name ?? '',
    );
  }

  public stepsOf(tenant: TenantModel): Step[] {
    const { admission, podSecurity, network, quota } = tenant.enforcement;
    const hasPolicies = this.readiness.declared.settings.enforcement !== 'OFF';
    const steps: Step[] = [];
    if (!network) {
      steps.push(this.networkStep(tenant));
    }
    if (!quota) {
      steps.push(this.quotaStep(tenant));
    }
    if (podSecurity !== 'DENY') {
      steps.push(
        this.refusalStep('Pod Security', 'remove adoption.podSecurity', this.obstaclesOf(tenant.name, isPodSecurity)),
      );
    }
    if (admission !== 'DENY' && hasPolicies) {
      steps.push(
        this.refusalStep('admission', 'set adoption.admission to DENY', this.obstaclesOf(tenant.name, isOfOurRules)),
      );
    }
    return steps;
  }

  public clusterStep(): Step {
    const { settings, tenants } = this.readiness.declared;
    const edit = "remove the cluster's enforcement";
    if (settings.enforcement === 'OFF') {
      return {
        control: 'admission',
        edit,
        obstacles: [],
        remedy: '',
        unknowns: ['with enforcement OFF there are no policies to run; set it to AUDIT first'],
      };
    }
    // The cluster's mode is also that of every tenant which states none.
    const followers = tenants
      .filter(({ enforcement }) => enforcement.admission === settings.enforcement)
      .map(({ name }) => name);
    const obstacles = ['', ...followers].flatMap((name) => this.obstaclesOf(name, isOfOurRules));
    return {
      ...this.refusalStep('admission', edit, obstacles),
      remedy: `${MEND_PODS}; list a node agent's namespace in systemNamespaces`,
    };
  }

  public taintStep(pool: PoolModel): Step {
    const { view } = this;
    const taint = guardTaint(this.readiness.declared.settings, pool);
    const step = {
      control: 'its taint',
      edit: 'remove tainted: false',
      remedy: 'place() these workloads, or have them tolerate the taint',
    };
    if (!taint) {
      const edit = 'taint its nodes, list the taint in Nodes.existing and remove tainted: false';
      return {
        ...step,
        edit,
        obstacles: [],
        unknowns: ['its nodes have no taint yet, and their pods must tolerate the one that you choose'],
      };
    }
    // Other pools may get their taints in the same step, so only nodes outside all pools count as a refuge.
    const refuges = [...view.snapshot.nodes.values()].filter(({ name }) => !view.poolOf(name));
    const canMove = (pod: PodFacts): boolean =>
      pod.workload.kind !== 'DaemonSet' &&
      !pod.devices &&
      !pod.hasClaims &&
      refuges.some((node) => selects(pod, node) && untolerated(pod, node.guards).length === 0);
    const stuck = (this.podsByPool.get(pool.name) ?? []).filter(
      (pod) => untolerated(pod, [taint]).length > 0 && !canMove(pod),
    );
    const obstacles = stuck.map(({ workload }) => ({
      object: workload,
      problem: `${describeRef(workload)} does not tolerate ${describeTaint(taint)}`,
    }));
    return { ...step, obstacles, unknowns: [] };
  }

  private obstaclesOf(tenant: string, counts: (refusal: Refusal) => boolean): Obstacle[] {
    return (this.refused.get(tenant) ?? [])
      .filter(({ refusal }) => counts(refusal))
      .map(({ workload, refusal }) => ({
        object: workload,
        problem: `${describeRef(workload)} would be refused (${refusal.message})`,
      }));
  }

  private refusalStep(control: string, edit: string, obstacles: readonly Obstacle[]): Step {
    return { control, edit, obstacles, remedy: MEND_PODS, unknowns: [...this.readiness.recreation.undecided] };
  }

  /** Policies only add paths, so ours close nothing where all is closed by default already. */
  private networkStep({ namespaces }: TenantModel): Step {
    const isClosed = (namespace: string): boolean =>
      DIRECTIONS.every((direction) =>
        deniesByDefault(this.view.snapshot.inNamespace('NetworkPolicy', namespace), direction),
      );
    const isOpen = namespaces.some((namespace) => this.podsByNamespace.has(namespace) && !isClosed(namespace));
    const unknowns = isOpen ? ['an audit sees no connections, and every one that is not declared would be cut'] : [];
    return { control: 'network', edit: 'remove adoption.network', obstacles: [], remedy: '', unknowns };
  }

  private quotaStep({ name, namespaces }: TenantModel): Step {
    const { enforced } = this.readiness;
    const tenant = indexOf(enforced).tenants.get(name) as TenantModel;
    const obstacles: Obstacle[] = [];
    const unknowns: string[] = [];
    for (const namespace of namespaces) {
      const present = this.view.snapshot.inNamespace('ResourceQuota', namespace);
      for (const quota of quotasOf(enforced, tenant, namespace)) {
        const pods = (this.podsByNamespace.get(namespace) ?? []).filter((pod) =>
          countsClass(quota.selector, pod.priorityClass),
        );
        for (const [key, cap] of quota.hard) {
          const used = isChargedToPods(key) ? this.readiness.chargeOf(pods, key) : reportedUse(present, key);
          if (used === undefined) {
            unknowns.push(`nothing counts its use of ${key} yet`);
          } else if (used > parseQuantity(cap) * (1 + 1e-9)) {
            const problem = `it uses ${Number(used.toFixed(3))} ${key}, and the quota ${quota.name} would allow ${cap}`;
            obstacles.push({ object: namespaceRef(namespace), problem });
          }
        }
      }
    }
    const remedy =
      'raise the grant or the cap, or run fewer pods; ' +
      'where pools share a resource, place() the pods so that each counts against its own';
    return { control: 'quota', edit: 'remove adoption.quota', obstacles, remedy, unknowns };
  }
}
