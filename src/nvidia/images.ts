// The versions of the operator and the toolkit, as images and subscriptions give them.
import { NvidiaComponent } from './advisories';
import { locationOf, Locator } from '../kube/files';
import { KubeObject, ObjectRef, refOf } from '../kube/object';
import { Of } from '../kube/shapes/shape';

export interface RunningImage {
  readonly component: NvidiaComponent;
  readonly version: string;
  /** The version names a line of releases, of which the newest runs. */
  readonly isLine?: boolean;
  readonly workload: ObjectRef;
  /** Where a file states it. */
  readonly locate?: Locator;
}

const IMAGE = /(?:^|\/)(gpu-operator|container-toolkit)(?::([^@]+))?(?:@(.*))?$/;

/** Another vendor's operator has the same name and other version numbers. */
export const isOfOtherVendor = (source: string): boolean => /rocm|amd/.test(source);

export function componentOf(image: string): Pick<RunningImage, 'component' | 'version'> | undefined {
  const [, name, tag, digest] = IMAGE.exec(image) ?? [];
  return name && !isOfOtherVendor(image)
    ? { component: name === 'gpu-operator' ? 'operator' : 'toolkit', version: tag ?? digest ?? 'latest' }
    : undefined;
}

export const SUBSCRIPTION = {
  spec: { name: 'text', channel: 'numberOrText', installPlanApproval: 'text', startingCSV: 'text' },
  status: { installedCSV: 'text' },
} as const;

/**
 * The operator that an OLM Subscription installs, if it is NVIDIA's.
 * A channel such as `v24.9` brings the newest release of its line, unless each upgrade needs approval.
 */
export function subscribedOperator(
  { spec = {}, status }: Of<typeof SUBSCRIPTION>,
  object: KubeObject,
): RunningImage | undefined {
  if (!/^(nvidia-)?gpu-operator(-certified)?$/.test(spec.name ?? '')) {
    return undefined;
  }
  const pinned = spec.installPlanApproval === 'Manual' ? spec.startingCSV : undefined;
  const release = status?.installedCSV || pinned;
  return {
    component: 'operator',
    version: release ? release.replace(/^[^.]*\./, '') : String(spec.channel || 'latest'),
    isLine: !release,
    workload: refOf(object),
    locate: () => locationOf(object, ['spec', release ? 'startingCSV' : 'channel']),
  };
}
