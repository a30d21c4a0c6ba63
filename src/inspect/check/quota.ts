// Whether a team's objects fit their quota together, in a namespace that is otherwise empty.
import { findingOn } from './findings';
import { fieldOf, gpuContainer } from './refusals';
import { Cap, Usage } from './usage';
import { ReadTemplate } from './workloads';
import { KubeObject } from '../../files';
import { KUEUE } from '../../model/names';
import { queuedPartOf } from '../../model/pod-templates';
import { canonicalCores, canonicalKibibytes } from '../../model/quantity';
import { needsSurgePod, ONE_BY_ONE } from '../../model/rollout';
import { at, textAt } from '../fields';
import { Finding } from '../outcome';

export interface Demand {
  readonly object: KubeObject;
  /** Undefined for what the object takes itself. */
  readonly template?: ReadTemplate;
  /** Of each replica. */
  readonly usage: Usage;
  readonly replicas: number;
}

/** These workloads finish, so they can take turns. All others hold their quota permanently. */
const ENDING_KINDS = /Job$|^JobSet$|Workflow|^TrainingRuntime$/;

function ends({ object, template }: Demand): boolean {
  const runsOnce = object.kind === 'Pod' && ['Never', 'OnFailure'].includes(textAt(object, 'spec', 'restartPolicy'));
  return template !== undefined && (runsOnce || ENDING_KINDS.test(object.kind));
}

/** Sums of fractions of a core are not exact. */
const exceeds = (amount: number, { hard }: Cap): boolean => amount > hard + 1e-6;

function shown(amount: number, { key }: Cap): string {
  return /(memory|storage)$/.test(key) && amount % 1024 === 0 ? canonicalKibibytes(amount / 1024) : canonicalCores(amount);
}

function add(totals: Map<Cap, number>, { usage, replicas }: Demand): void {
  usage.forEach((amount, cap) => totals.set(cap, (totals.get(cap) ?? 0) + amount * replicas));
}

function overQuota({ object, template, usage, replicas }: Demand, cap: Cap, others: number, level: Finding['level']): Finding {
  const each = shown(usage.get(cap) ?? 0, cap);
  const need = replicas === 1 ? `it needs ${each} ${cap.key}` : `its ${replicas} pods need ${each} ${cap.key} each`;
  const rest = others > 0 ? `, of which the rest of these manifests take ${shown(others, cap)}` : '';
  const container = template && cap.key.includes('nvidia.com/') ? gpuContainer(template.pod.spec) : undefined;
  return findingOn(object, {
    id: 'over-quota',
    level,
    message: `${need}, but the quota ${cap.quota} allows ${shown(cap.hard, cap)}${rest}${level === 'note' ? ', so they will take turns' : ''}`,
    fix: `ask for less${replicas > 1 ? ', run fewer pods' : ''}, or ask the platform for a larger quota`,
    container,
    field: template && container ? fieldOf(template, container, 'resources') : template?.path,
  });
}

/** A plain Job runs as many pods as fit. A queued one, like a distributed one, needs them all at once. */
function runsInTurns({ object }: Demand): boolean {
  return ['Job', 'CronJob'].includes(object.kind) && at(queuedPartOf(object), 'metadata', 'labels', KUEUE.queueLabel) === undefined;
}

export function* quotaFindings(demands: readonly Demand[]): Iterable<Finding> {
  const firstOver = ({ usage }: Demand, replicas: number, taken: Usage): Cap | undefined => (
    [...usage].find(([cap, amount]) => replicas > 0 && exceeds((taken.get(cap) ?? 0) + amount * replicas, cap))?.[0]
  );
  const held = new Map<Cap, number>();
  for (const demand of demands.filter((each) => !ends(each))) {
    const cap = firstOver(demand, demand.replicas, held);
    if (cap) {
      yield overQuota(demand, cap, held.get(cap) ?? 0, 'error');
    }
    add(held, demand);
  }

  let [current, taken]: [KubeObject | undefined, Map<Cap, number>] = [undefined, held];
  for (const demand of demands.filter(ends)) {
    // The templates of one job run together, and the steps of a workflow one after another.
    if (demand.object !== current || demand.object.kind.includes('Workflow')) {
      [current, taken] = [demand.object, new Map(held)];
    }
    const cap = firstOver(demand, demand.replicas, taken);
    if (cap) {
      yield overQuota(demand, cap, taken.get(cap) ?? 0, runsInTurns(demand) && !firstOver(demand, 1, taken) ? 'note' : 'error');
    }
    add(taken, demand);
  }

  for (const { object, cap } of stuckRollouts(demands).filter((stuck) => !exceeds(held.get(stuck.cap) ?? 0, stuck.cap))) {
    yield findingOn(object, {
      id: 'stuck-rollout',
      level: 'warning',
      message: `a rollout would wait forever for its extra pod, since the quota ${cap.quota} has no ${cap.key} left for one`,
      fix: `set strategy: ${ONE_BY_ONE}`,
      field: ['spec', 'strategy'],
    });
  }
}

/** The Deployments whose rollout needs one pod more than the quota has room for. */
export function stuckRollouts(demands: readonly Demand[]): Array<{ object: KubeObject; cap: Cap }> {
  const held = new Map<Cap, number>();
  demands.filter((demand) => !ends(demand)).forEach((demand) => add(held, demand));
  return demands.filter(({ object, template }) => template && needsSurgePod(object)).flatMap(({ object, usage }) => {
    const full = [...usage].find(([cap, amount]) => exceeds((held.get(cap) ?? 0) + amount, cap));
    return full ? [{ object, cap: full[0] }] : [];
  });
}
