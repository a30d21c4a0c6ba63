// A node, cut down to what the checks read.
import { Typed } from '../../../kube/kinds';
import { Counts, Labels, ObjectRef } from '../../../kube/object';
import { isExtended } from '../../../kube/pod-use';
import { parseQuantity } from '../../../kube/quantity';
import { NodeTaint } from '../../../kube/shapes/common';
import { DEFAULT_TOLERATIONS, repelling } from '../../../kube/taints';
import { Registration, registrationOf } from '../schemes';

export interface NodeFacts {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
  /** The taints that reserve it. */
  readonly guards: readonly NodeTaint[];
  /** Its extended resources, healthy or not. */
  readonly capacity: Counts;
  /** What the scheduler may hand out, of every resource. */
  readonly allocatable: Counts;
  readonly isReady: boolean;
  readonly isCordoned: boolean;
  /** Those of which it can allocate none. */
  readonly unavailable: readonly string[];
  readonly registration?: Registration;
  /** Whether a kubelet has reported a container runtime, as it does on every node that can run a pod. */
  readonly hasRuntime: boolean;
  readonly kubeletVersion?: string;
}

export function nodeFacts({ metadata, spec, status }: Typed<'Node'>): NodeFacts {
  const { name, labels = {}, annotations = {} } = metadata;
  const { taints = [], unschedulable = false } = spec ?? {};
  const { allocatable, nodeInfo, conditions } = status ?? {};
  const offered = Object.entries(allocatable ?? status?.capacity ?? {});
  const ready = conditions?.find(({ type }) => type === 'Ready')?.status ?? 'True';
  const extended = Object.entries(status?.capacity ?? allocatable ?? {}).filter(([resource]) => isExtended(resource));
  const amounts = extended.map(([resource, amount]) => [resource, parseQuantity(amount)] as const);
  const capacity = Object.fromEntries(amounts.filter(([, amount]) => amount > 0));
  return {
    name,
    labels,
    taints,
    guards: repelling(taints),
    capacity,
    allocatable: Object.fromEntries(offered.map(([resource, amount]) => [resource, parseQuantity(amount)])),
    isReady: ready === 'True' && !taints.some(({ key }) => DEFAULT_TOLERATIONS.some((dead) => dead.key === key)),
    isCordoned: unschedulable,
    unavailable: Object.keys(capacity).filter((resource) => parseQuantity(allocatable?.[resource] ?? 1) === 0),
    registration: registrationOf(annotations),
    hasRuntime: Boolean(nodeInfo?.containerRuntimeVersion),
    kubeletVersion: nodeInfo?.kubeletVersion,
  };
}

export const nodeRef = ({ name }: { readonly name: string }): ObjectRef => ({ kind: 'Node', name });
