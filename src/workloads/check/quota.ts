// Whether a team's objects fit their quota together, in a namespace that is otherwise empty.
import { findingOn } from './findings';
import { namesAccelerator } from '../../hardware/accelerators';
import { isOfKind } from '../../kube/decode';
import { KubeObject } from '../../kube/object';
import { Rollout, workloadKindOf } from '../../kube/pod-templates';
import { describeCharge } from '../../kube/quota';
import { Finding, Level, located } from '../../outcome';
import { queueOf } from '../routes';
import { fieldOf, gpuContainer } from '../templates';
import { Cap, Demand, Usage } from '../usage';

/** Workloads that finish can take turns. All others hold their quota permanently. */
function ends({ object, template }: Demand): boolean {
  const runsOnce = isOfKind(object, 'Pod') && ['Never', 'OnFailure'].includes(object.spec?.restartPolicy ?? '');
  return template !== undefined && (runsOnce || workloadKindOf(object)?.ends !== undefined);
}

/** A plain Job runs as many pods as fit. A queued one, like a distributed one, needs them all at once. */
const runsInTurns = ({ object }: Demand): boolean =>
  workloadKindOf(object)?.ends === 'in-turns' && queueOf(object) === undefined;

/** Sums of fractions of a core are not exact. */
const exceeds = (amount: number, { hard }: Cap): boolean => amount > hard + 1e-6;

/** The first cap that has no room for so many replicas beside what is taken. */
function firstOver({ usage }: Demand, replicas: number, taken: Usage): Cap | undefined {
  const isOver = ([cap, amount]: [Cap, number]): boolean => exceeds((taken.get(cap) ?? 0) + amount * replicas, cap);
  return replicas > 0 ? [...usage].find(isOver)?.[0] : undefined;
}

function add(totals: Map<Cap, number>, { usage, replicas }: Demand): void {
  usage.forEach((amount, cap) => totals.set(cap, (totals.get(cap) ?? 0) + amount * replicas));
}

const shown = (amount: number, { key }: Cap): string => describeCharge(key, amount);

function overQuota({ object, template, usage, replicas }: Demand, cap: Cap, taken: Usage, level: Level): Finding {
  const each = shown(usage.get(cap) ?? 0, cap);
  const need = replicas === 1 ? `it needs ${each} ${cap.key}` : `its ${replicas} pods need ${each} ${cap.key} each`;
  const others = taken.get(cap) ?? 0;
  const rest = others > 0 ? `, of which the rest of these manifests take ${shown(others, cap)}` : '';
  const turns = level === 'note' ? ', so they will take turns' : '';
  const container = template && namesAccelerator(cap.key) ? gpuContainer(template.pod.spec) : undefined;
  const finding = findingOn(object, {
    id: 'over-quota',
    level,
    onlyWaits: !exceeds(usage.get(cap) ?? 0, cap),
    message: `${need}, but the quota ${cap.quota} allows ${shown(cap.hard, cap)}${rest}${turns}`,
    fix: `ask for less${replicas > 1 ? ', run fewer pods' : ''}, or ask the platform for a larger quota`,
    container,
    field: template && container ? fieldOf(template, container, 'resources') : template?.path,
  });
  return located(finding, object);
}

/** Each workload that ends must fit alone beside what is held permanently. */
function* overQuotaInTurn(demands: readonly Demand[], held: Usage): Iterable<Finding> {
  let current: KubeObject | undefined;
  let taken = new Map(held);
  for (const demand of demands) {
    if (demand.object !== current || workloadKindOf(demand.object)?.ends === 'step-by-step') {
      current = demand.object;
      taken = new Map(held);
    }
    const cap = firstOver(demand, demand.replicas, taken);
    if (cap) {
      const onlyWaits = runsInTurns(demand) && !firstOver(demand, 1, taken);
      yield overQuota(demand, cap, taken, onlyWaits ? 'note' : 'error');
    }
    add(taken, demand);
  }
}

/** Such as `strategy: { type: Recreate }`. */
export function describeOneByOne({ field, oneByOne }: Rollout): string {
  return `${field.at(-1)}: ${JSON.stringify(oneByOne).replace(/"/g, '').replace(/[{:,]/g, '$& ').replace(/}/g, ' }')}`;
}

function stuckRollout({ demand: { object }, rollout, cap }: StuckRollout): Finding {
  const [pods, them] = rollout.extraPods === 1 ? ['extra pod', 'one'] : [`${rollout.extraPods} extra pods`, 'them'];
  const finding = findingOn(object, {
    id: 'stuck-rollout',
    level: 'warning',
    onlyWaits: true,
    message:
      `a rollout would wait forever for its ${pods}, ` +
      `since the quota ${cap.quota} has no ${cap.key} left for ${them}`,
    fix: rollout.oneByOne ? `set ${describeOneByOne(rollout)}` : `${rollout.advice}, or leave room in the quota`,
    field: rollout.field,
  });
  return located(finding, object);
}

export function* quotaFindings(demands: readonly Demand[]): Iterable<Finding> {
  const held = new Map<Cap, number>();
  for (const demand of demands.filter((each) => !ends(each))) {
    const cap = firstOver(demand, demand.replicas, held);
    if (cap) {
      yield overQuota(demand, cap, held, 'error');
    }
    add(held, demand);
  }
  yield* overQuotaInTurn(demands.filter(ends), held);
  // A cap that is passed even without a rollout has its finding already.
  const stuck = stuckRollouts(demands).filter(({ cap }) => !exceeds(held.get(cap) ?? 0, cap));
  yield* stuck.map(stuckRollout);
}

interface StuckRollout {
  readonly demand: Demand;
  readonly rollout: Rollout;
  readonly cap: Cap;
}

/** The templates whose rollout needs more pods than the quota has room for. */
export function stuckRollouts(demands: readonly Demand[]): StuckRollout[] {
  const held = new Map<Cap, number>();
  demands.filter((demand) => !ends(demand)).forEach((demand) => add(held, demand));
  return demands.flatMap((demand) => {
    const rollout = demand.template?.rollout;
    const cap = rollout && firstOver(demand, rollout.extraPods, held);
    return cap ? [{ demand, rollout, cap }] : [];
  });
}
