// The exceptions that a namespace's pods and Services rely on, under the names of a tenant's props.
import { MULTUS_ANNOTATIONS } from '../../admission/rules/network-attachment';
import { KubeObject } from '../../files';
import { sortedUnique } from '../../model/collections';
import { DOMAIN } from '../../model/names';
import {
  ADDRESS_REQUESTS, BASELINE_CAPABILITIES, GRANTABLE_CAPABILITIES, GRANTABLE_VOLUMES, isGrantableAnnotation, isReservedPriorityClass,
  ORDINARY_CSI_DRIVERS,
} from '../../model/pod-limits';
import { allContainers } from '../audit/snapshot/pods';
import { listAt, textAt } from '../fields';
import { Typed } from '../shapes';

const ATTACHMENT = /^[-a-z0-9.]+(\/[-a-z0-9.]+)?$/;

/** What no prop allows is left out here. The audit then names the pods that hold up enforcement. */
export class WaysOut {
  private readonly lists = new Map<string, Map<string, Set<string>>>();
  private readonly flags = new Map<string, Record<string, true>>();

  public addPod(pod: KubeObject): void {
    const { metadata: { namespace = 'default', annotations = {} }, spec = {}, status } = pod as Typed<'Pod'>;
    if (status?.phase === 'Succeeded' || status?.phase === 'Failed') {
      return;
    }
    const { priorityClassName, runtimeClassName } = spec;
    if (priorityClassName && !isReservedPriorityClass(priorityClassName)) {
      this.need(namespace, 'allowedPriorityClasses', priorityClassName);
    }
    if (runtimeClassName && !runtimeClassName.startsWith(`${DOMAIN}-`)) {
      this.need(namespace, 'allowedRuntimeClasses', runtimeClassName);
    }
    for (const { securityContext } of allContainers({ ...spec, ephemeralContainers: undefined })) {
      for (const name of securityContext?.capabilities?.add ?? []) {
        if (GRANTABLE_CAPABILITIES.includes(name) && !BASELINE_CAPABILITIES.includes(name)) {
          this.need(namespace, 'allowedCapabilities', name);
        }
      }
    }
    for (const type of (spec.volumes ?? []).flatMap(Object.keys)) {
      if (GRANTABLE_VOLUMES.includes(type)) {
        this.need(namespace, 'allowedVolumeTypes', type);
      }
    }
    for (const driver of (spec.volumes ?? []).map((volume) => textAt(volume, 'csi', 'driver'))) {
      if (driver && !ORDINARY_CSI_DRIVERS.includes(driver)) {
        this.need(namespace, 'allowedCsiDrivers', driver.toLowerCase());
      }
    }
    for (const key in annotations) {
      if (ADDRESS_REQUESTS.test(key)) {
        this.need(namespace, 'allowedNetworkAnnotations', key);
      }
      if (isGrantableAnnotation(key)) {
        this.need(namespace, 'allowedRuntimeAnnotations', key);
      }
      const networks = MULTUS_ANNOTATIONS.includes(key) ? annotations[key].split(',') : [];
      for (const name of networks.map((item) => item.trim().split('@')[0]).filter((item) => ATTACHMENT.test(item))) {
        this.need(namespace, 'allowedNetworkAttachments', name);
      }
    }
  }

  public addService(service: KubeObject): void {
    const { namespace = 'default' } = service.metadata;
    const type = textAt(service, 'spec', 'type');
    if (type === 'NodePort' || type === 'LoadBalancer') {
      this.flags.set(namespace, { ...this.flags.get(namespace), [`allow${type}s`]: true });
    }
    listAt(service, 'spec', 'externalIPs').forEach((address) => this.need(namespace, 'allowedExternalIps', String(address)));
  }

  public listsOf(namespace: string): Record<string, string[]> {
    const lists = this.lists.get(namespace) ?? new Map<string, Set<string>>();
    return Object.fromEntries(sortedUnique(lists.keys()).map((prop) => [prop, sortedUnique(lists.get(prop) ?? [])]));
  }

  public flagsOf(namespace: string): Record<string, true> {
    return Object.fromEntries(Object.entries(this.flags.get(namespace) ?? {}).sort());
  }

  private need(namespace: string, prop: string, value: string): void {
    const lists = this.lists.get(namespace) ?? new Map<string, Set<string>>();
    this.lists.set(namespace, lists.set(prop, (lists.get(prop) ?? new Set<string>()).add(value)));
  }
}
