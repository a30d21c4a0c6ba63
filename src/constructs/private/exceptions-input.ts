import { isIP } from 'net';
import { priorityClass } from './common-props';
import { fail, flag, oneOf, setOf, show, text } from '../../model/input';
import { DEVICE_CLASS_SUFFIX } from '../../model/names';
import {
  ADDRESS_RECORDS, ADDRESS_REQUESTS, BASELINE_CAPABILITIES, DEVICE_ANNOTATIONS, DRAIN_BLOCKERS, GRANTABLE_CAPABILITIES, GRANTABLE_VOLUMES,
  isGrantableAnnotation,
} from '../../model/pod-limits';
import { dnsSubdomain, labelKey } from '../../model/syntax';
import { Exceptions } from '../../model/types';
import { GpuTenantProps } from '../tenant-props';

/** The ways out of the closed defaults. None of them may lead to the host or to an ungranted GPU. */
export function exceptionsInput(where: string, props: GpuTenantProps): Exceptions {
  return {
    capabilities: setOf(where, 'allowedCapabilities', props.allowedCapabilities, capability).filter((name) => !BASELINE_CAPABILITIES.includes(name)),
    priorityClasses: setOf(where, 'allowedPriorityClasses', props.allowedPriorityClasses, priorityClass),
    runtimeClasses: setOf(where, 'allowedRuntimeClasses', props.allowedRuntimeClasses, dnsSubdomain),
    deviceClasses: setOf(where, 'allowedDeviceClasses', props.allowedDeviceClasses, deviceClass),
    networkAttachments: setOf(where, 'allowedNetworkAttachments', props.allowedNetworkAttachments, attachment),
    volumeTypes: setOf(where, 'allowedVolumeTypes', props.allowedVolumeTypes, (...args) => oneOf(...args, GRANTABLE_VOLUMES)),
    annotations: setOf(where, 'allowedRuntimeAnnotations', props.allowedRuntimeAnnotations, runtimeAnnotation),
    externalIps: setOf(where, 'allowedExternalIps', props.allowedExternalIps, address),
    csiDrivers: setOf(where, 'allowedCsiDrivers', props.allowedCsiDrivers, dnsSubdomain),
    networkAnnotations: setOf(where, 'allowedNetworkAnnotations', props.allowedNetworkAnnotations, networkAnnotation),
    drainBlockers: setOf(where, 'allowedDrainBlockers', props.allowedDrainBlockers, (...args) => oneOf(...args, DRAIN_BLOCKERS)),
    nodePorts: flag(where, 'allowNodePorts', props.allowNodePorts, false),
    loadBalancers: flag(where, 'allowLoadBalancers', props.allowLoadBalancers, false),
  };
}

function capability(where: string, prop: string, value: unknown): string {
  const name = text(where, prop, value).toUpperCase().replace(/^CAP_/, '');
  if (!GRANTABLE_CAPABILITIES.includes(name) && !BASELINE_CAPABILITIES.includes(name)) {
    fail(where, 'invalid-value', `${prop} is ${show(value)}, which is unknown or leads to the host and is never allowed; use only ${GRANTABLE_CAPABILITIES.join(', ')}`);
  }
  return name;
}

function deviceClass(where: string, prop: string, value: unknown): string {
  const name = dnsSubdomain(where, prop, value);
  if (/(^|\.)(gpu|mig)\.nvidia\.com$/.test(name) || name.endsWith(DEVICE_CLASS_SUFFIX)) {
    fail(where, 'reserved-name', `${prop} is '${name}', which hands out GPUs outside any grant; grant a pool instead`);
  }
  return name;
}

function attachment(where: string, prop: string, value: unknown): string {
  const parts = text(where, prop, value).split('/');
  return parts.length <= 2
    ? parts.map((part) => dnsSubdomain(where, prop, part)).join('/')
    : fail(where, 'invalid-name', `${prop} is ${show(value)}; use name or namespace/name`);
}

function runtimeAnnotation(where: string, prop: string, value: unknown): string {
  const key = labelKey(where, prop, value);
  if (!DEVICE_ANNOTATIONS.test(key)) {
    fail(where, 'invalid-value', `${prop} is '${key}', which admission does not refuse; remove it`);
  }
  if (!isGrantableAnnotation(key)) {
    fail(where, 'reserved-name', `${prop} is '${key}', which can inject any device of the node and is never allowed; grant the device as an extra resource`);
  }
  return key;
}

function networkAnnotation(where: string, prop: string, value: unknown): string {
  const key = labelKey(where, prop, value);
  if (!ADDRESS_REQUESTS.test(key) && !ADDRESS_RECORDS.test(key)) {
    fail(where, 'invalid-value', `${prop} is '${key}', which admission does not refuse; remove it`);
  }
  return key;
}

function address(where: string, prop: string, value: unknown): string {
  return typeof value === 'string' && isIP(value) ? value : fail(where, 'invalid-value', `${prop} is ${show(value)}; use one IP address`);
}
