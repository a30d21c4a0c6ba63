// Why the API server did not take a pod or a claim: a rule, or a quota.
import { Explanation, Holder, totalled } from './answer';
import { Live } from './objects';
import { Reader } from './reader';
import { partsOfMessage } from '../../admission/culprits';
import { ruleInMessage } from '../../admission/rules';
import { Typed } from '../../kube/kinds';
import { containerRangeOf } from '../../kube/limit-range';
import { KubeObject } from '../../kube/object';
import { isExtended } from '../../kube/pod-use';
import { parseQuantity } from '../../kube/quantity';
import {
  Charges,
  describeCharge,
  deviceClassQuotaKey,
  inScopes,
  isUnscoped,
  limitsOf,
  podCharges,
  scopesOf,
  traitsOf,
} from '../../kube/quota';
import { PodSpec } from '../../kube/shapes/pods';
import { holdsIn } from '../../readings/estate/capacity/holds';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../readings/estate/view';
import { sortedUnique } from '../../util/collections';

type Quota = Typed<'ResourceQuota'>;

/** One key of one quota that has no room. */
interface Shortage {
  readonly quota: Quota;
  readonly key: string;
  readonly asked: number;
  readonly hard: number;
  readonly used: number;
  readonly excess: number;
}

const EXCEEDED = /exceeded quota: ([^,]+), requested: (\S+), used: /;

/** Mutation may yet give any other pod a class. */
const isPlaced = ({ priorityClassName, tolerations }: PodSpec): boolean => Boolean(priorityClassName ?? tolerations);

/** The server's words stand in these, whichever controller passes them on. */
export const isRefusal = (words = ''): boolean => /is forbidden|denied (the )?request|is invalid/.test(words);

/**
 * Undefined where the quota that refused has room by now.
 * @param specs the templates of what was refused
 */
export async function explainRefusal(
  reader: Reader,
  source: Live,
  words: string,
  specs: readonly PodSpec[] = [],
): Promise<Explanation | undefined> {
  const quoted = { source: `${source.kind} ${source.metadata.name}`, words };
  const [, name, requested] = EXCEEDED.exec(words) ?? [];
  if (name) {
    const quotas = await reader.own<Quota>('ResourceQuota', 'the quotas');
    if (!quotas) {
      const fix = "one of the team's pods ends, or the platform raises the quota";
      return { cause: 'over-quota', message: `the quota ${name} has no room`, fix, quoted };
    }
    const pairs = requested.split(',').map((pair) => pair.split('='));
    const charges: Charges = pairs.map(([key, amount]) => [key, parseQuantity(amount)]);
    // The server names any one quota. That of the pod's pool may be tighter.
    const countsByClass = (quota: Quota): boolean =>
      scopesOf(quota).every(({ key }) => key === 'PriorityClass') &&
      specs.length > 0 &&
      specs.every((spec) => isPlaced(spec) && inScopes(scopesOf(quota), traitsOf(spec)));
    const counting = quotas.filter((quota) => quota.metadata.name === name || countsByClass(quota));
    return overQuota(
      reader,
      counting.flatMap((quota) => shortagesOf(quota, charges)),
    );
  }
  const rule = ruleInMessage(words);
  if (rule) {
    const { reason, fix } = partsOfMessage(words.slice(words.indexOf(`[${rule}]`)));
    return {
      cause: 'refused',
      message: `the rule ${rule} refuses its pods`,
      facts: [`The rule says that ${reason}.`],
      fix,
    };
  }
  const refuser = words.includes('violates PodSecurity') ? 'Pod Security' : 'the API server';
  return { cause: 'refused', message: `${refuser} refuses its pods`, fix: 'mend what the refusal names', quoted };
}

/** For a workload whose controller reports nothing: the quota that has no room for one more such pod. */
export async function quotaAgainst(reader: Reader, specs: readonly PodSpec[]): Promise<Explanation | undefined> {
  const defaults = containerRangeOf((await reader.own<Typed<'LimitRange'>>('LimitRange', 'default requests')) ?? []);
  const shortages = (await reader.quotas()).flatMap((quota) =>
    specs
      .filter((spec) => inScopes(scopesOf(quota), traitsOf(spec, defaults)))
      .flatMap((spec) => shortagesOf(quota, podCharges(spec, defaults))),
  );
  return overQuota(reader, shortages);
}

function shortagesOf(quota: Quota, charges: Charges): Shortage[] {
  const limits = limitsOf(quota);
  const all = charges.map(([key, asked]) => {
    const [hard, used] = [limits.get(key) ?? Infinity, parseQuantity(quota.status?.used?.[key] ?? 0)];
    // Sums of fractions of a core are not exact.
    return { quota, key, asked, hard, used, excess: Number((used + asked - hard).toFixed(3)) };
  });
  return all.filter(({ excess }) => excess > 0);
}

/** First what can never fit, then devices, then the larger excess, then the quota of one pool. */
function worseFirst(a: Shortage, b: Shortage): number {
  const by = (measure: (shortage: Shortage) => number | boolean): number => Number(measure(b)) - Number(measure(a));
  return (
    by(({ asked, hard }) => asked > hard) ||
    by(({ key }) => isExtended(key)) ||
    by(({ excess, asked }) => excess / asked) ||
    by(({ quota }) => !isUnscoped(quota))
  );
}

async function overQuota(reader: Reader, shortages: readonly Shortage[]): Promise<Explanation | undefined> {
  const [worst] = [...shortages].sort(worseFirst);
  if (!worst) {
    return undefined;
  }
  const { quota, key, asked, hard, used, excess } = worst;
  const shown = (amount: number): string => describeCharge(key, amount);
  const others = sortedUnique(shortages.map((each) => each.key)).filter((other) => other !== key);
  return {
    cause: 'over-quota',
    message: `the quota ${quota.metadata.name} has no room`,
    facts: [
      `It needs ${shown(asked)} of ${key}, and ${shown(used)} of ${shown(hard)} are taken.`,
      ...(others.length > 0 ? [`It is also short of ${others.join(', ')}.`] : []),
    ],
    held: { resource: key, by: totalled(await holdersOf(reader, quota, key)) },
    fix:
      asked > hard
        ? `ask for at most ${shown(hard)}, or have the platform raise the quota; it would not fit an empty one`
        : `free ${shown(excess)} of that, or have the platform raise the quota to ${shown(used + asked)}`,
  };
}

/** Pods that wait count too. */
async function holdersOf(reader: Reader, quota: Quota, key: string): Promise<Holder[]> {
  const pods = (await reader.pods()) ?? [];
  if (key.endsWith(deviceClassQuotaKey(''))) {
    const snapshot = new Snapshot({ forCapacity: true });
    const claims = (await reader.own<KubeObject>('ResourceClaim', "the team's claims")) ?? [];
    [...pods, ...claims].forEach((object) => snapshot.add(object));
    return holdsIn(new ClusterView(snapshot, { systemNamespaces: [] }))
      .filter(({ deviceClass = '' }) => deviceClassQuotaKey(deviceClass) === key)
      .map(({ workload, amount }) => ({ name: workload.name, amount }));
  }
  return pods
    .filter(({ spec = {} }) => inScopes(scopesOf(quota), traitsOf(spec)))
    .map(({ metadata, spec = {} }) => ({ name: metadata.name, amount: new Map(podCharges(spec)).get(key) ?? 0 }));
}
