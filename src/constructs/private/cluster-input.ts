import { ENFORCEMENT_MODES, foreignLabels, nodeKeyPrefix, peerRules, priorityClass } from './common-props';
import { versionInValues } from '../../manifests/user-values';
import { Values } from '../../manifests/values-merge';
import { sortedUnique, uniqueBy, unlessEmpty } from '../../model/collections';
import { Check, checkProps, fail, flag, isPlainObject, listOf, mapOf, oneOf, optional, setOf, show, text } from '../../model/input';
import { DOMAIN } from '../../model/names';
import { MIG_DISABLED, UNSHARED } from '../../model/node-configs';
import { DEFAULT_TOLERATIONS } from '../../model/pod-limits';
import { RELEASE } from '../../model/release';
import { dnsLabel, dnsSubdomain, labelKey, labelValue } from '../../model/syntax';
import { ClusterSettings, OperatorModel, Pin } from '../../model/types';
import { atLeast, isBefore, parseVersion } from '../../model/versions';
import { GpuClusterProps, OperatorOptions, VersionPin } from '../cluster-props';
import { NetworkPeer } from '../network-peer';

const PROPS: Array<keyof GpuClusterProps> = [
  'kubernetesVersion', 'region', 'enforcement', 'mutation', 'poolRuntimeHandler', 'gpuStack', 'allocation', 'operatorNamespace', 'operator',
  'recordNamespace', 'openShift', 'gke', 'nodeLabelPrefix', 'nodeTaintPrefix', 'systemNamespaces', 'reservedTaints', 'defaultPriorityClass',
  'allowedPriorityClasses', 'allowedRuntimeClasses', 'dns', 'labels', 'disableResourceNameHashes', 'allowTolerationOnly',
];

export function clusterSettings(where: string, name: string, props: GpuClusterProps): ClusterSettings {
  checkProps(where, props, PROPS);
  foreignLabels(where, 'labels', props.labels);
  const gpuStack = oneOf(where, 'gpuStack', props.gpuStack ?? 'OPERATOR', ['OPERATOR', 'EXTERNAL']);
  const operatorNamespace = dnsLabel(where, 'operatorNamespace', props.operatorNamespace ?? 'gpu-operator');
  const openShift = flag(where, 'openShift', props.openShift, false);
  const gke = flag(where, 'gke', props.gke, false);
  if (gke && openShift) {
    fail(where, 'unsupported-combination', 'gke and openShift are both set, but a cluster is one or the other; remove one');
  }
  const dns = listOf(where, 'dns', props.dns ?? [openShift ? NetworkPeer.openShiftDns() : NetworkPeer.kubeDns()], peerRules).flat();
  if (dns.some(({ ports, peer }) => ports.length === 0 || peer.kind === 'tenant')) {
    fail(where, 'invalid-value', 'a dns peer has no ports or is a tenant, which would open more than DNS; use NetworkPeer.dnsServer or a DNS preset');
  }
  if (gpuStack === 'EXTERNAL' && props.operator !== undefined) {
    fail(where, 'unsupported-combination', 'operator is set, but gpuStack is EXTERNAL, so nothing would read it; remove one of them');
  }
  const settings: ClusterSettings = {
    name: text(where, 'the id', name),
    writtenBy: RELEASE,
    kubernetesVersion: minorVersion(where, props.kubernetesVersion),
    region: optional(where, 'region', props.region, labelValue),
    gpuStack,
    allocation: oneOf(where, 'allocation', props.allocation ?? 'DEVICE_PLUGIN', ['DEVICE_PLUGIN', 'DRA']),
    operatorNamespace,
    recordNamespace: dnsLabel(where, 'recordNamespace', props.recordNamespace ?? (gpuStack === 'EXTERNAL' ? 'kube-system' : operatorNamespace)),
    operator: operatorModel(`${where} operator`, props.operator ?? {}, gke),
    openShift,
    gke: gke || undefined,
    nodeLabelPrefix: nodeKeyPrefix(where, 'nodeLabelPrefix', props.nodeLabelPrefix ?? DOMAIN),
    nodeTaintPrefix: nodeKeyPrefix(where, 'nodeTaintPrefix', props.nodeTaintPrefix ?? DOMAIN),
    enforcement: oneOf(where, 'enforcement', props.enforcement ?? 'DENY', ENFORCEMENT_MODES),
    mutation: flag(where, 'mutation', props.mutation, false),
    tolerationOnly: flag(where, 'allowTolerationOnly', props.allowTolerationOnly, false) || undefined,
    poolRuntimeHandler: optional(where, 'poolRuntimeHandler', props.poolRuntimeHandler, dnsLabel),
    systemNamespaces: sortedUnique(['kube-system', operatorNamespace, ...setOf(where, 'systemNamespaces', props.systemNamespaces, dnsLabel)]),
    reservedTaints: setOf(where, 'reservedTaints', props.reservedTaints, reservedTaint),
    defaultPriorityClass: optional(where, 'defaultPriorityClass', props.defaultPriorityClass, priorityClass),
    priorityClasses: setOf(where, 'allowedPriorityClasses', props.allowedPriorityClasses, priorityClass),
    runtimeClasses: setOf(where, 'allowedRuntimeClasses', props.allowedRuntimeClasses, dnsSubdomain),
    dns: uniqueBy(dns, (rule) => JSON.stringify(rule)),
    acknowledged: {},
  };
  checkFeatures(where, settings);
  return settings;
}

function reservedTaint(where: string, prop: string, value: unknown): string {
  const key = labelKey(where, prop, value);
  if (DEFAULT_TOLERATIONS.some((toleration) => toleration.key === key)) {
    fail(where, 'reserved-name', `${prop} is '${key}', which Kubernetes makes every pod tolerate, so no tenant could run one; remove it`);
  }
  return key;
}

function minorVersion(where: string, version: unknown): string {
  const [major, minor] = (typeof version === 'string' && parseVersion(version)) || [];
  if (major !== 1) {
    fail(where, 'invalid-value', `kubernetesVersion is ${show(version)}; use a string such as '1.34'`);
  }
  return `${major}.${minor}`;
}

function checkFeatures(where: string, settings: ClusterSettings): void {
  const { kubernetesVersion, enforcement, mutation, allocation, poolRuntimeHandler, operator, gke } = settings;
  const needs = (floor: string, feature: string, otherwise: string): void => {
    if (!atLeast(kubernetesVersion, floor)) {
      fail(where, 'unsupported-version', `kubernetesVersion is '${kubernetesVersion}', but ${feature} needs ${floor}; upgrade the cluster${otherwise}`);
    }
  };
  needs('1.28', 'this library', '');
  if (enforcement !== 'OFF') {
    needs('1.30', 'admission', ', or set enforcement: Enforcement.OFF and accept that isolation is placement only');
  }
  if (mutation) {
    needs('1.34', 'mutation', ', or use poolRuntimeHandler');
  }
  if (mutation && enforcement === 'OFF') {
    fail(where, 'unsupported-combination', 'mutation is on, but enforcement is OFF, which emits no admission policy; change one of them');
  }
  if (allocation === 'DRA') {
    needs('1.34', 'DRA', ', or use the device plugin');
  }
  if (allocation === 'DRA' && operator.operator.version !== undefined && !atLeast(operator.operator.version, '26.7')) {
    fail(where, 'unsupported-version', `the operator is pinned to ${operator.operator.version}, but it deploys the DRA driver from 26.7; raise the pin`);
  }
  if (gke && isBefore(operator.operator.version, '26.3')) {
    fail(where, 'unsupported-version',
      `the operator is pinned to ${operator.operator.version}, but its chart can carry the quota that GKE needs `
      + 'only from 26.3; raise the pin');
  }
  if (poolRuntimeHandler?.startsWith('nvidia')) {
    fail(where, 'invalid-value', `poolRuntimeHandler is '${poolRuntimeHandler}', which can expose every GPU of a node; use the ordinary handler, such as runc`);
  }
}

function operatorModel(where: string, options: OperatorOptions, gke: boolean): OperatorModel {
  checkProps(where, options, [
    'pin', 'driver', 'toolkit', 'driverPreinstalled', 'toolkitPreinstalled', 'rebootForMig', 'cdi', 'extraPluginConfigs',
    'extraMigConfigs', 'values',
  ]);
  const values = userValues(where, options);
  const operator = pin(where, 'pin', options.pin, versionInValues(values, 'operator'));
  if (operator.digest !== undefined && operator.version === undefined) {
    fail(where, 'invalid-value', 'pin has a digest but no version, and the chart needs both to name the image; add the version');
  }
  const predatesCdi = isBefore(operator.version, '25.10');
  const cdi = flag(where, 'cdi', options.cdi, !predatesCdi);
  if (cdi && predatesCdi) {
    fail(where, 'unsupported-combination', `cdi is true, but operator ${operator.version} still passes devices in a variable that we disable; remove cdi or raise the pin`);
  }
  return {
    operator,
    driver: pin(where, 'driver', options.driver, versionInValues(values, 'driver')),
    toolkit: pin(where, 'toolkit', options.toolkit, versionInValues(values, 'toolkit')),
    driverPreinstalled: flag(where, 'driverPreinstalled', options.driverPreinstalled, false),
    toolkitPreinstalled: flag(where, 'toolkitPreinstalled', options.toolkitPreinstalled, false),
    rebootForMig: flag(where, 'rebootForMig', options.rebootForMig, gke),
    cdi,
    extraPluginConfigs: extraConfigs(where, 'extraPluginConfigs', options.extraPluginConfigs, 'a plain object'),
    extraMigConfigs: extraConfigs(where, 'extraMigConfigs', options.extraMigConfigs, 'a list of entries'),
  };
}

function extraConfigs(where: string, prop: string, configs: unknown, form: 'a plain object' | 'a list of entries'): Record<string, object> | undefined {
  const configKey: Check<string> = (_, name, value) => {
    const key = labelValue(where, name, text(where, name, value));
    const isOurs = key === UNSHARED.key || key === MIG_DISABLED.key;
    return isOurs ? fail(where, 'reserved-name', `${name} is '${key}', which the library always writes; remove it`) : key;
  };
  return unlessEmpty(mapOf(where, prop, configs, configKey, (_, name, value) => {
    const isSound = form === 'a plain object' ? isPlainObject(value) : Array.isArray(value) && value.length > 0 && value.every(isPlainObject);
    return isSound ? JSON.parse(JSON.stringify(value)) as object : fail(where, 'invalid-value', `${name} is ${show(value)}; use ${form}`);
  }));
}

export function userValues(where: string, options?: OperatorOptions): Values {
  const { values = {} } = options ?? {};
  if (!isPlainObject(values)) {
    fail(where, 'invalid-value', `values is ${show(values)}; use a plain object`);
  }
  return JSON.parse(JSON.stringify(values)) as Values;
}

function pin(where: string, prop: string, given: VersionPin = {}, fromValues?: string): Pin {
  checkProps(`${where} ${prop}`, given, ['version', 'digest']);
  const { version, digest } = given;
  if (version !== undefined && (typeof version !== 'string' || !/^\w[-\w.]{0,127}$/.test(version))) {
    fail(where, 'invalid-value', `${prop}.version is ${show(version)}; use an image tag such as v26.7.0`);
  }
  if (digest !== undefined && !/^sha256:[0-9a-f]{64}$/.test(digest)) {
    fail(where, 'invalid-value', `${prop}.digest is ${show(digest)}; use sha256: and 64 hex digits`);
  }
  return { version: version ?? (digest === undefined ? fromValues : undefined), digest };
}
