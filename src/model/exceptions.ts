// What a tenant may do beyond the closed defaults. None of it may lead to the host or to an ungranted GPU.
// The prop's check, the record, the namespace's facts, plan, the report, import and the snapshot all follow from a row.
import { isIP } from 'net';
import { annotatedHosts, foreignTargets, hostPattern, ingressHosts, takesAnyHost } from './hosts';
import { Check, checked, flag, Given, oneOf, passes, setOf, text } from './input';
import { DEVICE_CLASS_SUFFIX, DOMAIN, isOurs } from './names';
import {
  ADDRESS_RECORDS,
  ADDRESS_REQUESTS,
  DEVICE_ANNOTATIONS,
  DRAIN_BLOCKERS,
  GRANTABLE_CAPABILITIES,
  GRANTABLE_VOLUMES,
  isGrantableAnnotation,
  isReservedPriorityClass,
  MULTUS_ANNOTATIONS,
  ORDINARY_CSI_DRIVERS,
} from './pod-limits';
import { dnsSubdomain, extendedResource, labelKey } from './syntax';
import { namesAccelerator } from '../hardware/accelerators';
import { classesOfClaim } from '../kube/claims';
import type { Kind, Typed } from '../kube/kinds';
import { BASELINE_CAPABILITIES } from '../kube/pod-security-levels';
import { DEVICE_CLASS_RESOURCE, devicesOf } from '../kube/pod-use';
import { isFromStock } from '../kube/volumes';
import { isGpuDeviceClass } from '../nvidia/dra-driver';
import { NVIDIA } from '../nvidia/names';
import { NVLINK } from '../nvidia/nvlink';

/** What is allowed: the things listed, or with a switch the one thing that it stands for. */
export type Allowance = readonly string[] | boolean;

export interface ExceptionRow<Value extends Allowance = Allowance> {
  /** Of `GpuTenantProps`. */
  readonly prop: string;
  /** Reads the prop. What it makes of an absent one is the closed default. */
  readonly check: Check<Value>;
  /** Its name among the namespace's facts, which a rule reads with `hasToken`. It is stored, and so never changes. */
  readonly token: string;
  /** What `plan` and snapshots call the things allowed. */
  readonly noun: string;
  /** What the report says of it, ahead of the things listed. */
  readonly effect: string;
  /** What an existing object relies on, for `import`, which leaves out what `check` refuses. */
  readonly usedBy?: { readonly [K in Kind]?: (object: Typed<K>) => Value };
}

/** By the field of the tenant's record. A new row goes last, since records and reports keep this order. */
const ROWS = {
  capabilities: {
    prop: 'allowedCapabilities',
    check: addedCapabilities,
    token: 'capability',
    noun: 'capabilities',
    effect: 'an admission policy stands in for Pod Security, and containers may add',
    usedBy: {
      Pod: ({ spec }) =>
        [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])]
          .flatMap(({ securityContext }) => securityContext?.capabilities?.add ?? [])
          .filter((name) => GRANTABLE_CAPABILITIES.includes(name)),
    },
  },
  priorityClasses: {
    prop: 'allowedPriorityClasses',
    check: setOf(priorityClass),
    token: 'priority-class',
    noun: 'priority classes',
    effect: 'its pods may preempt others under',
    usedBy: { Pod: ({ spec }) => ifSet(spec?.priorityClassName).filter((name) => !isReservedPriorityClass(name)) },
  },
  runtimeClasses: {
    prop: 'allowedRuntimeClasses',
    check: setOf(dnsSubdomain),
    token: 'runtime-class',
    noun: 'runtime classes',
    effect: 'its pods may run under',
    usedBy: { Pod: ({ spec }) => ifSet(spec?.runtimeClassName).filter((name) => !name.startsWith(`${DOMAIN}-`)) },
  },
  deviceClasses: {
    prop: 'allowedDeviceClasses',
    check: setOf(deviceClass),
    token: 'device-class',
    noun: 'device classes',
    effect: 'it may claim devices, outside any grant, of',
    usedBy: {
      ResourceClaim: ({ spec }) => classesOfClaim(spec),
      ResourceClaimTemplate: ({ spec }) => classesOfClaim(spec?.spec),
    },
  },
  networkAttachments: {
    prop: 'allowedNetworkAttachments',
    check: setOf(attachment),
    token: 'attachment',
    noun: 'secondary networks',
    effect: 'its pods may join, beyond any network policy,',
    usedBy: { Pod: attachedNetworks },
  },
  volumeTypes: {
    prop: 'allowedVolumeTypes',
    check: setOf(oneOf(GRANTABLE_VOLUMES)),
    token: 'volume',
    noun: 'volume types',
    effect: 'nodes fetch for it, with their own network and credentials, volumes of type',
    usedBy: {
      Pod: ({ spec }) => (spec?.volumes ?? []).flatMap(Object.keys).filter((type) => GRANTABLE_VOLUMES.includes(type)),
    },
  },
  annotations: {
    prop: 'allowedRuntimeAnnotations',
    check: setOf(runtimeAnnotation),
    token: 'annotation',
    noun: 'runtime annotations',
    effect: 'its pods may instruct the runtime through',
    usedBy: { Pod: (pod) => annotationKeys(pod).filter(isGrantableAnnotation) },
  },
  externalIps: {
    prop: 'allowedExternalIps',
    check: setOf(address),
    token: 'external-ip',
    noun: 'external IPs',
    effect: 'its services may take over traffic to',
    usedBy: { Service: ({ spec }) => spec?.externalIPs ?? [] },
  },
  csiDrivers: {
    prop: 'allowedCsiDrivers',
    check: setOf(dnsSubdomain),
    token: 'csi-driver',
    noun: 'inline CSI drivers',
    effect: 'nodes mount for it, with their own network and credentials, inline volumes of',
    usedBy: {
      Pod: ({ spec }) =>
        (spec?.volumes ?? [])
          .flatMap(({ csi }) => ifSet(csi?.driver))
          .filter((driver) => !ORDINARY_CSI_DRIVERS.includes(driver))
          .map((driver) => driver.toLowerCase()),
    },
  },
  networkAnnotations: {
    prop: 'allowedNetworkAnnotations',
    check: setOf(networkAnnotation),
    token: 'network-annotation',
    noun: 'network annotations',
    effect: 'its pods may choose their address through',
    usedBy: { Pod: (pod) => annotationKeys(pod).filter((key) => ADDRESS_REQUESTS.test(key)) },
  },
  drainBlockers: {
    prop: 'allowedDrainBlockers',
    check: setOf(oneOf(DRAIN_BLOCKERS)),
    token: 'drain',
    noun: 'drain blockers',
    effect: 'its pods with devices may block a drain by',
  },
  nodePorts: {
    prop: 'allowNodePorts',
    check: flag(false),
    token: 'node-ports',
    noun: 'NodePort Services',
    effect: 'its services may open a port on every node',
    usedBy: { Service: ({ spec }) => spec?.type === 'NodePort' },
  },
  loadBalancers: {
    prop: 'allowLoadBalancers',
    check: flag(false),
    token: 'load-balancers',
    noun: 'LoadBalancer Services',
    effect: 'its services may be exposed through load balancers',
    usedBy: { Service: ({ spec }) => spec?.type === 'LoadBalancer' },
  },
  repeatedPaths: {
    prop: 'allowRepeatedPaths',
    check: flag(false),
    token: 'repeated-paths',
    noun: 'copies of opened paths',
    effect: 'its own network policies may repeat an opened path, and so keep it open after it is closed',
  },
  hosts: {
    prop: 'allowedHosts',
    check: setOf(hostPattern),
    token: 'host',
    noun: 'hosts',
    effect: 'its Ingresses may take the requests for',
    usedBy: { Ingress: ingressHosts, Service: annotatedHosts },
  },
  hostlessIngresses: {
    prop: 'allowHostlessIngresses',
    check: flag(false),
    token: 'hostless-ingresses',
    noun: 'Ingresses without a host',
    effect: 'its Ingresses may take the requests for any host that no other Ingress matches',
    usedBy: { Ingress: takesAnyHost },
  },
  externalNames: {
    prop: 'allowedExternalNames',
    check: setOf(hostPattern),
    token: 'external-name',
    noun: 'external names',
    effect: 'its services may have an ingress controller forward, beyond any network policy, to',
    usedBy: { Service: foreignTargets },
  },
  volumeClasses: {
    prop: 'allowedVolumeClasses',
    check: setOf(dnsSubdomain),
    token: 'volume-class',
    noun: 'classes of free volumes',
    effect: 'its claims may take any free volume, with the data on it, of class',
    usedBy: { PersistentVolume: (volume) => (isFromStock(volume) ? ifSet(volume.spec?.storageClassName) : []) },
  },
  accelerators: {
    prop: 'allowedAccelerators',
    check: setOf(accelerator),
    token: 'accelerator',
    noun: 'accelerators',
    effect: 'its pods may take, outside any grant, any number of',
    usedBy: { Pod: ({ spec }) => Object.keys(devicesOf(spec ?? {}) ?? {}).filter((name) => passes(name, accelerator)) },
  },
  podsWithoutDevices: {
    prop: 'allowPodsWithoutDevices',
    check: flag(false),
    token: 'without-devices',
    noun: 'pods without a GPU on shared pools',
    effect: "its pods without a GPU may take the CPU and memory that neighbours' GPUs need",
  },
  oversizedPods: {
    prop: 'allowOversizedPods',
    check: flag(false),
    token: 'oversized',
    noun: 'oversized pods on shared pools',
    effect: 'its pods may request more of a shared node than comes with their GPUs',
  },
  delegation: {
    prop: 'allowDelegation',
    check: flag(false),
    token: 'delegation',
    noun: 'role bindings for outsiders',
    effect: 'its admins may bind roles to anyone, who can then read after they or the tenant are gone',
    usedBy: { RoleBinding: delegatesOwnRole },
  },
  longLivedTokens: {
    prop: 'allowLongLivedTokens',
    check: flag(false),
    token: 'long-lived-tokens',
    noun: 'long-lived tokens',
    effect: "its people may make service accounts' tokens that outlast their own access",
  },
} as const satisfies Record<string, ExceptionRow<readonly string[]> | ExceptionRow<boolean>>;

type Rows = typeof ROWS;
export type Exceptions = { readonly [Field in keyof Rows]: Readonly<ReturnType<Rows[Field]['check']>> };
export type ExceptionProp = Rows[keyof Rows]['prop'];
export type ExceptionToken = Rows[keyof Rows]['token'];

export interface Exception extends ExceptionRow {
  readonly field: keyof Exceptions;
  readonly prop: ExceptionProp;
  readonly token: ExceptionToken;
}

export const EXCEPTIONS: readonly Exception[] = Object.entries(ROWS).map(([field, row]) => ({
  field: field as keyof Exceptions,
  ...row,
}));

export function exceptionsFrom(allowanceOf: (exception: Exception) => Allowance): Exceptions {
  return Object.fromEntries(EXCEPTIONS.map((exception) => [exception.field, allowanceOf(exception)])) as Exceptions;
}

export const NO_EXCEPTIONS = exceptionsFrom(({ prop, check }) => checked('', prop, undefined, check));

/** The things allowed. A switch that is on gives the one word `whenOn`. */
export function allowedThings(allowance: Allowance, whenOn: string): readonly string[] {
  return allowance === true ? [whenOn] : allowance || [];
}

function ifSet(value: string | undefined): string[] {
  return value ? [value] : [];
}

/** The holders of the built-in roles are declared as the tenant's people instead. */
function delegatesOwnRole({ metadata, roleRef, subjects = [] }: Typed<'RoleBinding'>): boolean {
  const isDeclarable = roleRef?.kind === 'ClusterRole' && ['admin', 'edit', 'view'].includes(roleRef.name ?? '');
  const isOutsider = ({ kind, name = '', namespace }: (typeof subjects)[number]): boolean =>
    kind === 'ServiceAccount' ? Boolean(namespace) && namespace !== metadata.namespace : !name.startsWith('system:');
  return !isDeclarable && !isOurs({ metadata }) && subjects.some(isOutsider);
}

function annotationKeys({ metadata }: Typed<'Pod'>): string[] {
  return Object.keys(metadata.annotations ?? {});
}

function attachedNetworks({ metadata }: Typed<'Pod'>): string[] {
  return MULTUS_ANNOTATIONS.flatMap((key) => metadata.annotations?.[key]?.split(',') ?? [])
    .map((item) => item.trim().split('@')[0])
    .filter((name) => /^[-a-z0-9.]+(\/[-a-z0-9.]+)?$/.test(name));
}

function addedCapabilities(given: Given): string[] {
  return setOf(capability)(given).filter((name) => !BASELINE_CAPABILITIES.includes(name));
}

function capability(given: Given): string {
  const name = text(given).toUpperCase().replace(/^CAP_/, '');
  if (!GRANTABLE_CAPABILITIES.includes(name) && !BASELINE_CAPABILITIES.includes(name)) {
    const objection = 'which is unknown or leads to the host and is never allowed';
    given.reject('invalid-value', `use only ${GRANTABLE_CAPABILITIES.join(', ')}`, objection);
  }
  return name;
}

export function priorityClass(given: Given): string {
  const name = dnsSubdomain(given);
  if (isReservedPriorityClass(name)) {
    given.reject('reserved-name', 'create a class for tenants', "which belongs to the cluster's own pods or to a pool");
  }
  return name;
}

function deviceClass(given: Given): string {
  const name = dnsSubdomain(given);
  if (isGpuDeviceClass(name) || name.endsWith(DEVICE_CLASS_SUFFIX)) {
    given.reject('reserved-name', 'grant a pool instead', 'which hands out GPUs outside any grant');
  }
  if (name === NVLINK.daemonClass) {
    given.reject('reserved-name', 'set multiNodeNvLink on the pool', "which manages every tenant's ComputeDomains");
  }
  return name;
}

function accelerator(given: Given): string {
  const name = extendedResource(given);
  if (name.startsWith(NVIDIA.prefix) || name.startsWith(DEVICE_CLASS_RESOURCE)) {
    given.reject('reserved-name', 'grant a pool instead', 'which could be a GPU of a pool');
  }
  return namesAccelerator(name) ? name : given.reject('invalid-value', 'remove it', 'which admission does not refuse');
}

function attachment(given: Given): string {
  const parts = text(given).split('/');
  return parts.length <= 2
    ? parts.map((part) => dnsSubdomain(given.as(part))).join('/')
    : given.reject('invalid-name', 'use name or namespace/name');
}

function runtimeAnnotation(given: Given): string {
  const key = labelKey(given);
  if (!DEVICE_ANNOTATIONS.test(key)) {
    given.reject('invalid-value', 'remove it', 'which admission does not refuse');
  }
  if (!isGrantableAnnotation(key)) {
    const objection = 'which can inject any device of the node and is never allowed';
    given.reject('reserved-name', 'grant the device as an extra resource', objection);
  }
  return key;
}

function networkAnnotation(given: Given): string {
  const key = labelKey(given);
  const isRefused = ADDRESS_REQUESTS.test(key) || ADDRESS_RECORDS.test(key);
  return isRefused ? key : given.reject('invalid-value', 'remove it', 'which admission does not refuse');
}

function address(given: Given): string {
  const { value } = given;
  return typeof value === 'string' && isIP(value) ? value : given.reject('invalid-value', 'use one IP address');
}
