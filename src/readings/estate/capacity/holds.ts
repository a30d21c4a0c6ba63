// Who holds devices, and who waits for them.
import { Typed } from '../../../kube/kinds';
import { ObjectRef } from '../../../kube/object';
import { devicesOf } from '../../../kube/pod-use';
import { Steering, steeringOf } from '../../../kube/scheduling';
import { unitOf } from '../../../model/units';
import { PodFacts, podRef } from '../snapshot/pods';
import { ClusterView } from '../view';

/** So many of one resource, for one pod, claim or queued workload. */
export interface Hold {
  readonly namespace: string;
  readonly object: ObjectRef;
  /** The controller of its pod, or else the object. */
  readonly workload: ObjectRef;
  /** Undefined for a claim whose device is not known, as before it is allocated. */
  readonly resource?: string;
  /** What a claim asks for. */
  readonly deviceClass?: string;
  readonly amount: number;
  /** Undefined while it waits. */
  readonly node?: string;
  /** Set while it waits in this LocalQueue, without a pod. */
  readonly queue?: string;
  readonly steering?: Steering;
}

/** The kinds whose pods Kueue holds back with a gate, where it suspends others. */
const POD_BACKED = ['Pod', 'StatefulSet', 'LeaderWorkerSet'];

/** What DRA devices are counted as where no pool gives them a resource name. */
export const claimedResource = (unit: string): string => `DRA ${unit}`;

/** Of every namespace, since the platform's pods take room as well. */
export function holdsIn(view: ClusterView): Hold[] {
  const { snapshot } = view;
  return [
    ...[...snapshot.pods.values()].filter(({ devices }) => devices).flatMap(holdsOfPod),
    ...snapshot.all('ResourceClaim').flatMap((claim) => holdsOfClaim(view, claim)),
    ...snapshot.all('Workload').flatMap(holdsOfWorkload),
  ];
}

function holdsOfPod(pod: PodFacts): Hold[] {
  const { namespace, workload, node, devices = {} } = pod;
  const object = podRef(pod);
  return Object.entries(devices).map(([resource, amount]) => ({
    namespace,
    object,
    workload,
    resource,
    amount,
    node,
    steering: pod,
  }));
}

/** The resource under which a node's DRA devices of one unit are counted. */
export function resourceOfClaimed(view: ClusterView, node: string, unit: string): string {
  const pool = view.poolOf(node);
  return (pool && unitOf(pool, unit)?.resource) ?? claimedResource(unit);
}

function holdsOfClaim(view: ClusterView, { metadata, spec, status }: Typed<'ResourceClaim'>): Hold[] {
  const { namespace = 'default', name, ownerReferences = [] } = metadata;
  const object = { kind: 'ResourceClaim', namespace, name };
  const owner = ownerReferences.find(({ kind }) => kind === 'Pod');
  const pod = owner && view.snapshot.pods.get(`${namespace}/${owner.name}`);
  const common = { namespace, object, workload: pod?.workload ?? object };
  const requests = (spec?.devices?.requests ?? []).map((request) => ({
    name: request.name,
    ...(request.exactly ?? request.firstAvailable?.[0] ?? request),
  }));
  if (!status?.allocation) {
    // A claim that no pod needs waits for nothing.
    return pod
      ? requests.map(({ deviceClassName, count = 1 }) => ({ ...common, deviceClass: deviceClassName, amount: count }))
      : [];
  }
  // Admin access takes a device from no one.
  const results = (status.allocation.devices?.results ?? []).filter(({ adminAccess }) => !adminAccess);
  return results.map(({ request = '', driver, pool: node = '', device = '' }) => {
    const isGpu = view.isGpuDriver(driver);
    const unit = isGpu ? view.gpuNodes.get(node)?.hardware.draDevices.get(device)?.unit : undefined;
    const deviceClass = requests.find((each) => each.name === request.split('/')[0])?.deviceClassName;
    return { ...common, resource: unit && resourceOfClaimed(view, node, unit), deviceClass, amount: 1, node };
  });
}

/** A queued job has no pods yet. Pods that wait behind Kueue's gate speak for themselves. */
function holdsOfWorkload({ metadata, spec = {}, status }: Typed<'Workload'>): Hold[] {
  const { namespace = 'default', name, ownerReferences: [owner] = [] } = metadata;
  const isOver = status?.conditions?.some(({ type, status: is }) => type === 'Finished' && is === 'True');
  if (status?.admission || isOver || spec.active === false || POD_BACKED.includes(owner?.kind ?? '')) {
    return [];
  }
  const object = { kind: 'Workload', namespace, name };
  const workload = { kind: owner?.kind ?? object.kind, namespace, name: owner?.name ?? name };
  return (spec.podSets ?? []).flatMap(({ count = 1, template: { spec: podSpec = {} } = {} }) =>
    Object.entries(devicesOf(podSpec) ?? {}).map(([resource, amount]) => ({
      namespace,
      object,
      workload,
      resource,
      amount: amount * count,
      queue: spec.queueName,
      steering: steeringOf(podSpec),
    })),
  );
}
