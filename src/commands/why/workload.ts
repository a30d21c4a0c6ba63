// Why a workload has fewer pods than it wants.
import { Explanation } from './answer';
import { conditionOf, Controller, isOwnedBy, isTrue, Live } from './objects';
import { explainQueue } from './queue';
import { Reader } from './reader';
import { explainRefusal, isRefusal, quotaAgainst } from './refusal';
import { Family } from './subject';
import { kindOf } from '../../kube/kinds';
import { podTemplatesOf } from '../../kube/pod-templates';
import { sum } from '../../util/collections';
import { queueOf } from '../../workloads/routes';
import { readObject } from '../../workloads/templates';

const SUSPENDED: Explanation = { cause: 'idle', message: 'it is suspended', fix: 'set suspend to false' };

export const hasSucceeded = (workload: Live): boolean =>
  ['Complete', 'Completed', 'Succeeded'].some((type) => isTrue(workload, type));

const isOver = (workload: Live): boolean => hasSucceeded(workload) || isTrue(workload, 'Failed');
const isSuspended = ({ spec }: Controller): boolean => Boolean(spec?.suspend ?? spec?.runPolicy?.suspend);

/** How many pods it would have now, if nothing held it back. */
function podsWantedBy(workload: Controller): number {
  const { spec, status: { succeeded = 0, desiredNumberScheduled = 0 } = {} } = workload;
  const declared = sum(podTemplatesOf(workload).map(({ replicas }) => replicas));
  switch (kindOf(workload)) {
    case 'CronJob':
      return 0;
    case 'DaemonSet':
      return desiredNumberScheduled;
    case 'Job':
      // A Job without a number of completions starts no pod once one has succeeded.
      return Math.min(declared, (spec?.completions ?? (succeeded > 0 ? succeeded : Infinity)) - succeeded);
    default:
      return declared;
  }
}

export interface Shortfall {
  readonly controller: Controller;
  readonly lacking: number;
}

/** A controller that has made other controllers leaves the count to them. */
export async function shortfallsOf(reader: Reader, { controllers, pods }: Family): Promise<Shortfall[]> {
  const makers = controllers.filter((one) => !isOver(one) && !controllers.some((other) => isOwnedBy(other, [one])));
  const shortfalls: Shortfall[] = [];
  for (const controller of makers) {
    const made = pods.filter((pod) => isOwnedBy(pod, [controller])).length;
    const lacking = podsWantedBy(controller) - made;
    // An operator that has made some pods may not want the others yet, or any more.
    const isPlain = kindOf(controller) !== undefined || made === 0;
    if (lacking > 0 && (isPlain || (await lastRefusal(reader, controller)))) {
      shortfalls.push({ controller, lacking });
    }
  }
  return shortfalls;
}

/** For one that has no pods and lacks none. Undefined if it does not show why. */
export function explainIdle(workload: Controller): Explanation | undefined {
  const failed = conditionOf(workload, 'Failed');
  if (failed?.status === 'True') {
    const quoted = { source: 'Its controller', words: failed.message ?? failed.reason ?? '' };
    return { cause: 'failed', message: 'it has failed', fix: 'mend the fault, and create it again', quoted };
  }
  if (isSuspended(workload)) {
    return SUSPENDED;
  }
  switch (kindOf(workload)) {
    case undefined:
      return undefined;
    case 'CronJob':
      return {
        cause: 'idle',
        message: 'it has no Job that runs',
        fix: `its schedule, ${workload.spec?.schedule}, comes round`,
      };
    case 'DaemonSet':
      return { cause: 'selector', message: 'no node suits it', fix: 'mend its selectors and tolerations' };
    default:
      return { cause: 'idle', message: 'it asks for no pods', fix: 'scale it up' };
  }
}

/** A condition lasts as long as the refusal does. An event may be from before the last pod was made. */
async function lastRefusal(reader: Reader, controller: Controller): Promise<string | undefined> {
  if (kindOf(controller) === 'ReplicaSet' || kindOf(controller) === 'ReplicationController') {
    return conditionOf(controller, 'ReplicaFailure')?.message;
  }
  return (await reader.warningsOn([controller])).find(({ message }) => isRefusal(message))?.message;
}

/** Without a cause if it could not be told. */
export async function explainShortfall(reader: Reader, family: Family, controller: Controller): Promise<Explanation> {
  const { controllers, pods } = family;
  const lineage = [controller];
  for (const candidate of [...controllers].reverse()) {
    lineage.push(...(isOwnedBy(lineage[lineage.length - 1], [candidate]) ? [candidate] : []));
  }
  // A CronJob's suspension stops only later Jobs.
  const suspended = lineage.find((each) => isSuspended(each) && kindOf(each) !== 'CronJob');
  if (suspended) {
    const queued = await explainQueue(reader, lineage, lineage.map(queueOf).find(Boolean));
    return queued ?? SUSPENDED;
  }

  const unready = pods.find((pod) => isOwnedBy(pod, [controller]) && !isTrue(pod, 'Ready'));
  if (unready && controller.spec?.podManagementPolicy === 'OrderedReady') {
    const { name } = unready.metadata;
    const fix = `${name} becomes ready`;
    return { cause: 'in-order', message: `it starts its pods in order, and ${name} is not ready`, fix };
  }

  const words = await lastRefusal(reader, controller);
  const specs = readObject(controller).templates.flatMap(({ replicas, pod }) => (replicas > 0 ? [pod.spec] : []));
  const refusal = words === undefined ? undefined : await explainRefusal(reader, controller, words, specs);
  const known = refusal ?? (await quotaAgainst(reader, specs));
  if (known) {
    return known;
  }
  const [warning] = await reader.warningsOn(lineage);
  const last = words ?? warning?.message;
  return {
    message: words
      ? 'the quota that refused it has room now, and its controller has not tried again'
      : 'its controller has not made the pods, and reports no refusal',
    quoted: last ? { source: 'The last warning', words: last } : undefined,
  };
}
