// A node's cards, against all that it advertises and has given out.
import { isOtherAccelerator } from './accelerators';
import { holdsIn } from './capacity/holds';
import { Hardware } from './hardware';
import { ClusterView, GpuNode } from './view';
import { GpuSpec } from '../../hardware/gpu-spec';
import { parseProfileName } from '../../hardware/mig-geometry';
import { GPUS } from '../../model/units';
import { profileOfResource, unshared } from '../../nvidia/resources';
import { groupBy, memoize, sum } from '../../util/collections';

/** So many whole cards, or slices of one profile. */
interface Amount {
  /** `gpus`, or a MIG profile. Undefined for a slice whose size nothing shows. */
  readonly unit?: string;
  readonly count: number;
}

export interface CardBalance {
  /** Undefined where nothing counts them. */
  readonly cards?: number;
  /** The fewest cards that could hold all that is advertised, and all that is given out. */
  readonly advertised: number;
  readonly givenOut: number;
  /** The most cards that what is healthy could be spread over. */
  readonly working: number;
}

/** The most compute slices of any card. */
const MOST_SLICES = 7;

function fewestCards(amounts: readonly Amount[], [card]: readonly GpuSpec[]): number {
  const slices = amounts.filter(({ unit }) => unit !== GPUS);
  const sizeOf = ({ unit = '' }: Amount): number => parseProfileName(unit)?.computeSlices ?? 1;
  const compute = sum(slices.map((amount) => amount.count * sizeOf(amount)));
  const whole = sum(amounts.map(({ unit, count }) => (unit === GPUS ? count : 0)));
  return Math.ceil(whole) + Math.ceil(compute / (card?.mig?.computeSlices ?? MOST_SLICES));
}

/** Undefined where a resource's shares cannot be turned into cards. Other findings name those. */
function amountOf({ offers }: Hardware, resource: string, count: number): Amount | undefined {
  const { slice, sharing, doubt } = offers.get(resource) ?? {};
  const replicas = sharing ? sharing.replicas : 1;
  return replicas && !doubt
    ? { unit: slice ? profileOfResource(resource) : GPUS, count: Math.ceil(count / replicas) }
    : undefined;
}

/** By node. One whose cards go to a sharing scheme or to virtual machines is left out. */
export const cardBalancesOf = memoize((view: ClusterView): ReadonlyMap<string, CardBalance> => {
  const holds = groupBy(
    holdsIn(view).filter(({ node, object }) => node && object.kind === 'Pod'),
    ({ node }) => node,
  );
  const claims = groupBy(
    view.claimedDevices().filter(({ adminAccess }) => !adminAccess),
    ({ node }) => node,
  );
  const balanceOf = ({ name, hardware, allocatable }: GpuNode): CardBalance => {
    const { gpus, cards, offers, draDevices } = hardware;
    // A resource that is listed under both its names is the finding `stale-resource`.
    const resources = [...offers.keys()].filter((each) => each === unshared(each) || !offers.has(unshared(each)));
    const ofPlugin = (countOf: (resource: string) => number): Amount[] =>
      resources.flatMap((resource) => amountOf(hardware, resource, countOf(resource)) ?? []);
    const heldOf = (resource: string): number =>
      sum((holds.get(name) ?? []).map((hold) => (hold.resource === resource ? hold.amount : 0)));
    const claimed = [...new Set(claims.get(name)?.map(({ device }) => device))];
    // Devices that draw on common counters are alternatives, of which the scheduler takes only what fits.
    const published = [...draDevices.values()].filter(({ isAlternative }) => !isAlternative);
    const one = (device?: { unit: string }): Amount => ({ unit: device?.unit, count: 1 });
    const healthy = [...offers.keys()].map((resource) => {
      const count = allocatable[resource] ?? 0;
      return amountOf(hardware, resource, count)?.count ?? count;
    });
    return {
      cards: gpus,
      advertised: fewestCards([...ofPlugin((each) => allocatable[each] ?? 0), ...published.map(one)], cards),
      givenOut: fewestCards([...ofPlugin(heldOf), ...claimed.map((device) => one(draDevices.get(device)))], cards),
      working: sum(healthy) + draDevices.size,
    };
  };
  const isPlain = ({ registration, capacity }: GpuNode): boolean =>
    !registration && !Object.keys(capacity).some((each) => !view.isGpu(each) && isOtherAccelerator(each));
  return new Map([...view.gpuNodes.values()].filter(isPlain).map((node) => [node.name, balanceOf(node)]));
});

/** Whether two of its holders may have one card without knowing it. */
export function isOverdrawn(view: ClusterView, node: string): boolean {
  const { cards = Infinity, advertised = 0, givenOut = 0 } = cardBalancesOf(view).get(node) ?? {};
  return Math.max(advertised, givenOut) > cards;
}
