// What a job or a pod waits for in Kueue, by the Workload that Kueue keeps for it.
import { Explanation, totalled } from './answer';
import { conditionOf, createdAt, isOwnedBy, isTrue, Live, Queued } from './objects';
import { Reader } from './reader';
import { devicesOf } from '../../kube/pod-use';
import { describeAmount } from '../../model/units';
import { unitIdOf } from '../../readings/estate/capacity/stock';
import { plural, sum } from '../../util/collections';

/** What Kueue says of a request that no amount of waiting makes room for. */
const NEVER_FITS = /maximum capacity|unavailable in ClusterQueue/;

const UNTIL_ROOM = 'a job that holds the quota ends, or the platform raises the quota';

function amountOf({ spec }: Queued, resource: string): number {
  const ofSets = (spec?.podSets ?? []).map(
    ({ count = 1, template }) => count * (devicesOf(template?.spec ?? {})?.[resource] ?? 0),
  );
  return sum(ofSets);
}

/**
 * Undefined if Kueue has admitted it, or does not know it.
 * @param queue the one that its label names
 */
export async function explainQueue(
  reader: Reader,
  owners: readonly Live[],
  queue?: string,
): Promise<Explanation | undefined> {
  const all = await reader.own<Queued>('Workload', 'what it waits for in the queue');
  const open = all?.filter((workload) => !isTrue(workload, 'Finished')) ?? [];
  const own = open.filter((workload) => isOwnedBy(workload, owners));
  const waiting = own.find((workload) => !isTrue(workload, 'Admitted'));
  if (waiting) {
    return explainWorkload(waiting, open);
  }
  if (!queue || own.length > 0) {
    return undefined;
  }
  const message = `it waits in the queue ${queue}`;
  return all
    ? {
        cause: 'queued',
        message,
        facts: ['Kueue has made no Workload for it.'],
        fix: 'have the platform check that Kueue runs, and manages this kind',
      }
    : { cause: 'queued', message, fix: 'Kueue admits it, once the queue has room' };
}

function explainWorkload(workload: Queued, all: readonly Queued[]): Explanation {
  const { metadata, spec = {}, status } = workload;
  const reserved = conditionOf(workload, 'QuotaReserved');
  const evicted = isTrue(workload, 'Evicted') ? conditionOf(workload, 'Evicted') : undefined;
  const quote = (words?: string): Explanation['quoted'] => (words ? { source: 'Kueue', words } : undefined);
  const inQueue = `it waits in the queue ${spec.queueName}`;
  if (spec.active === false) {
    const fix = `set spec.active to true on the Workload ${metadata.name}`;
    return { cause: 'queued', message: `${inQueue}, where it is deactivated`, fix, quoted: quote(evicted?.message) };
  }
  if (reserved?.status === 'True') {
    const check = status?.admissionChecks?.find(({ state }) => state !== 'Ready');
    const awaited = check ? `the admission check ${check.name}` : 'its admission';
    const fix = check ? 'that check passes' : 'Kueue admits it';
    return {
      cause: 'queued',
      message: `${inQueue} for ${awaited}`,
      facts: ['Its quota is reserved.'],
      fix,
      quoted: quote(check?.message),
    };
  }
  const words = reserved?.message ?? '';
  if (/(Local|Cluster)Queue \S+ (doesn't exist|is inactive)|doesn't match ClusterQueue selector/.test(words)) {
    const fix = 'name a queue of this namespace, or have the platform mend that one';
    return { cause: 'queued', message: `${inQueue}, which cannot admit it`, fix, quoted: quote(words) };
  }

  const neighbours = all.filter((other) => other !== workload && other.spec?.queueName === spec.queueName);
  const admitted = neighbours.filter((other) => other.status?.admission);
  const earlier = neighbours.filter((other) => !admitted.includes(other) && createdAt(other) <= createdAt(workload));
  const resources = (spec.podSets ?? []).flatMap(({ template }) => Object.keys(devicesOf(template?.spec ?? {}) ?? {}));
  const resource = resources.find((each) => words.includes(each)) ?? resources.at(0);
  const nameOf = (other: Queued): string => other.metadata.ownerReferences?.[0]?.name ?? other.metadata.name;
  const held =
    resource === undefined
      ? undefined
      : {
          resource,
          by: totalled(admitted.map((other) => ({ name: nameOf(other), amount: amountOf(other, resource) }))),
        };
  return {
    cause: 'queued',
    message: words.includes('quota') ? `${inQueue} for quota` : inQueue,
    facts: [
      ...(resource ? [`It needs ${describeAmount(unitIdOf(resource), amountOf(workload, resource))} at once.`] : []),
      `The queue has admitted ${plural(admitted.length, 'job')}, and has ${earlier.length} waiting that came earlier.`,
      ...(evicted ? [`It was evicted: ${evicted.message}`] : []),
    ],
    held,
    fix: NEVER_FITS.test(words) ? "ask for less, or have the platform raise the queue's quota" : UNTIL_ROOM,
    quoted: quote(words),
  };
}
