// Why a pod or a workload is not running: the one cause that matters.
import { Answer, Explanation } from './answer';
import { createdAt, hasEnded, isTrue, Live, Pod } from './objects';
import { explainPod } from './pod';
import { Reader } from './reader';
import { familyOf, findSubject, Target } from './subject';
import { explainIdle, explainShortfall, hasSucceeded, shortfallsOf } from './workload';
import { kindOf } from '../../kube/kinds';
import { Api } from '../../kube/live/kubectl';
import { refOf } from '../../kube/object';
import { listSome, plural, sortedBy, sortedUnique, sum } from '../../util/collections';

export { whyJson, whyText } from './formats';
export { targetOf } from './subject';

type Outcome = Explanation & { readonly isPlaced?: true };

export async function why(
  api: Api,
  target: Target,
  namespace: string,
  progress: (text: string) => void,
): Promise<Answer> {
  const reader = new Reader(api, namespace, progress);
  const subject = await findSubject(reader, target);
  const { isPlaced, ...explanation } = await (kindOf(subject) === 'Pod'
    ? ofPod(reader, subject as Pod)
    : ofWorkload(reader, subject));
  const status = isPlaced ? 'placed' : explanation.cause ? 'waiting' : 'unknown';
  return { object: refOf(subject), status, ...explanation, gaps: [...reader.gaps] };
}

/** What keeps pods from running once they have nodes is the kubelet's to say. */
function troublesOf(pods: readonly Pod[]): string[] {
  const troubles = pods.flatMap((pod) => {
    const waiting = pod.status?.containerStatuses?.find(({ state }) => state?.waiting?.reason);
    const isUnready = pod.status?.phase === 'Running' && !isTrue(pod, 'Ready');
    const trouble = waiting?.state?.waiting?.reason ?? (isUnready ? 'running, but not ready' : undefined);
    return trouble ? `${pod.metadata.name} (${trouble})` : [];
  });
  return troubles.length > 0 ? [`Not ready: ${listSome(troubles, 3)}.`] : [];
}

async function ofPod(reader: Reader, pod: Pod): Promise<Outcome> {
  const { phase, reason, message: words = reason } = pod.status ?? {};
  if (phase === 'Failed') {
    const quoted = words ? { source: 'Its status', words } : undefined;
    return { cause: 'failed', message: 'it has failed', fix: 'mend the fault, and create it again', quoted };
  }
  if (hasEnded(pod)) {
    return { isPlaced: true, message: 'it has finished' };
  }
  const node = pod.spec?.nodeName;
  return node
    ? { isPlaced: true, message: `it is on the node ${node}`, facts: troublesOf([pod]) }
    : explainPod(reader, pod);
}

async function ofWorkload(reader: Reader, workload: Live): Promise<Outcome> {
  if (hasSucceeded(workload)) {
    return { isPlaced: true, message: 'it has finished' };
  }
  const family = await familyOf(reader, workload);
  const placed = family.pods.filter(({ spec }) => spec?.nodeName);
  const waiting = sortedBy(
    family.pods.filter(({ spec }) => !spec?.nodeName),
    createdAt,
  );
  const shortfalls = await shortfallsOf(reader, family);
  const unmade = sum(shortfalls.map(({ lacking }) => lacking));
  if (waiting.length + unmade === 0) {
    const nodes = listSome(sortedUnique(placed.map(({ spec }) => spec?.nodeName ?? '')), 5);
    const message = `it has ${plural(placed.length, 'pod')}, on ${nodes}`;
    return placed.length > 0
      ? { isPlaced: true, message, facts: troublesOf(placed) }
      : (explainIdle(workload) ?? { message: 'it has no pods, and does not show that it wants any' });
  }

  // The pod that has waited longest is the next to run, so its cause comes first.
  const [first] = waiting;
  const ofFirst = first && (await explainPod(reader, first));
  const [shortfall] = shortfalls;
  const ofUnmade =
    ofFirst?.cause || !shortfall ? undefined : await explainShortfall(reader, family, shortfall.controller);
  const explanation = (ofUnmade?.cause || !ofFirst ? ofUnmade : ofFirst) as Explanation;
  const counts = [
    `${placed.length} on nodes`,
    ...(first ? [`${waiting.length} waiting`] : []),
    ...(unmade > 0 ? [`${unmade} not created`] : []),
  ];
  const which = explanation === ofFirst ? ` This is about ${first.metadata.name}.` : '';
  return { ...explanation, facts: [`Pods: ${counts.join(', ')}.${which}`, ...(explanation.facts ?? [])] };
}
