// What the devices that pods saw on one node show.
import { Access, DeviceFile, isCapability } from './gpu-pods';
import { describeAmount, Unit } from '../../../model/units';
import { Verdict } from '../../../readings/proof/results';
import { listSome } from '../../../util/collections';

/** What a pod asked for, and what it got. */
export interface Allocation {
  readonly node: string;
  readonly unit: Pick<Unit, 'id' | 'kind' | 'shared'>;
  readonly count: number;
  readonly devices: readonly DeviceFile[];
}

const CAPABILITIES_PER_SLICE = 2;

export const pathsOf = (devices: readonly DeviceFile[]): string =>
  listSome(
    devices.map(({ path }) => path),
    4,
  );

export function judgeExact({ node, unit, count, devices }: Allocation): Verdict {
  const capabilities = devices.filter(isCapability).length;
  const cards = devices.length - capabilities;
  const expectedCapabilities = unit.kind === 'slice' ? CAPABILITIES_PER_SLICE * count : 0;
  const asked = describeAmount(unit.id, count);
  const detail = `on node ${node} a pod that asked for ${asked} saw ${pathsOf(devices) || 'no GPU'}`;
  if (cards > count || (unit.kind === 'slice' && capabilities > expectedCapabilities)) {
    return { status: 'fail', detail };
  }
  if (cards < count || capabilities < expectedCapabilities) {
    return { status: 'unknown', detail };
  }
  if (devices.some(({ access }) => access !== 'open' && access !== 'no-driver')) {
    return { status: 'unknown', detail: `${detail}, and could not open it` };
  }
  const hasDriver = devices.every(({ access }) => access === 'open');
  return {
    status: 'pass',
    detail: hasDriver ? detail : `${detail}; the kernel let it through, but no driver answered`,
  };
}

/** The devices of `other` that `own` was not given. */
export function foreignDevices(own: Allocation, other: Allocation): DeviceFile[] {
  return other.devices.filter(({ number }) => !own.devices.some((device) => device.number === number));
}

/** The verdict on two pods that were given the same GPU or slice, if they were. */
export function judgeOverlap(own: Allocation, other: Allocation): Verdict | undefined {
  const foreign = foreignDevices(own, other);
  // Slices of one card rightly have the card's file in common.
  const common = other.devices.filter(
    (device) => !foreign.includes(device) && isCapability(device) === (own.unit.kind === 'slice'),
  );
  if (common.length === 0) {
    return undefined;
  }
  return own.unit.shared
    ? { status: 'not-tried', detail: `both pods got shares of ${pathsOf(common)}, and shares are not kept apart` }
    : { status: 'fail', detail: `on node ${own.node} two pods were both given ${pathsOf(common)}` };
}

/** `own` is the control: the pod's own devices, reached in the same way as the `foreign` ones. */
export function judgeOpening(node: string, own: readonly Access[], foreign: readonly Access[]): Verdict {
  if (foreign.includes('open')) {
    return {
      status: 'fail',
      detail: `on node ${node} a pod opened the device of another, through a file that it made itself`,
    };
  }
  if (foreign.every((access) => access === 'no-file')) {
    return {
      status: 'pass',
      detail: `on node ${node} neither pod had a file for the other's device, or could make one`,
    };
  }
  if (
    foreign.every((access) => access === 'denied' || access === 'no-file') &&
    own.every((access) => access === 'open' || access === 'no-file')
  ) {
    return { status: 'pass', detail: `on node ${node} two pods each opened their own device, and neither the other's` };
  }
  return {
    status: 'unknown',
    detail: 'its pod could not make and open a file even for its own device; use an --image with mknod',
  };
}
