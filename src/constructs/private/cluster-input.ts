import { ENFORCEMENT_MODES, foreignLabels, peerRules } from './common-props';
import { operatorModel, operatorOptions, pinOf } from './operator-input';
import { DEFAULT_TOLERATIONS } from '../../kube/taints';
import { Values } from '../../manifests/values-merge';
import { priorityClass } from '../../model/exceptions';
import {
  Checked,
  checked,
  flag,
  Given,
  listOf,
  oneOf,
  optional,
  PropChecks,
  propsOf,
  setOf,
  text,
  unchecked,
  withDefault,
} from '../../model/input';
import { all } from '../../model/mistakes';
import { DOMAIN } from '../../model/names';
import { RELEASE } from '../../model/release';
import { dnsLabel, dnsSubdomain, inDomain, labelKey, labelValue } from '../../model/syntax';
import { ClusterSettings, NetworkRule } from '../../model/types';
import { NVIDIA } from '../../nvidia/names';
import { isEmpty, sortedUnique, uniqueBy, unlessEmpty } from '../../util/collections';
import { digestOf } from '../../util/digest';
import { atLeast, isBefore, parseVersion } from '../../util/versions';
import { GpuClusterProps } from '../cluster-props';
import { NetworkPeer } from '../network-peer';

const CLUSTER_CHECKS = {
  kubernetesVersion: minorVersion,
  region: optional(labelValue),
  enforcement: withDefault('DENY', oneOf(ENFORCEMENT_MODES)),
  mutation: flag(false),
  poolRuntimeHandler: optional(runtimeHandler),
  gpuStack: withDefault('OPERATOR', oneOf(['OPERATOR', 'EXTERNAL'])),
  allocation: withDefault('DEVICE_PLUGIN', oneOf(['DEVICE_PLUGIN', 'DRA'])),
  operatorNamespace: withDefault('gpu-operator', dnsLabel),
  operator: withDefault({}, operatorOptions),
  recordNamespace: withDefault(undefined, optional(dnsLabel)),
  openShift: flag(false),
  gke: flag(false),
  nodeLabelPrefix: withDefault(DOMAIN, nodeKeyPrefix),
  nodeTaintPrefix: withDefault(DOMAIN, nodeKeyPrefix),
  systemNamespaces: setOf(dnsLabel),
  reservedTaints: setOf(reservedTaint),
  defaultPriorityClass: optional(priorityClass),
  allowedPriorityClasses: setOf(priorityClass),
  allowedRuntimeClasses: setOf(dnsSubdomain),
  dns: withDefault(undefined, optional(dnsRules)),
  labels: foreignLabels,
  disableResourceNameHashes: unchecked,
  allowTolerationOnly: flag(false),
  shareUsage: flag(false),
} satisfies PropChecks<GpuClusterProps>;

type ClusterProps = Checked<typeof CLUSTER_CHECKS>;

const COMBINATIONS = [onePlatform, operatorIsRead, mutationHasPolicies, kubernetesIsRecent, operatorIsRecent];

interface ClusterInput {
  readonly settings: ClusterSettings;
  /** The user's own Helm values for the operator. */
  readonly userValues: Values;
}

export function clusterInput(where: string, id: string, given: GpuClusterProps): ClusterInput {
  const [name, props] = all(
    () => checked(where, 'the id', id, text),
    () => propsOf(new Given(where, given), CLUSTER_CHECKS, COMBINATIONS),
  );
  const { gpuStack, operatorNamespace, openShift, gke } = props;
  const usualDns = openShift ? NetworkPeer.openShiftDns() : NetworkPeer.kubeDns();
  const userValues = props.operator.values ?? {};
  const trimmings = {
    ...(!isEmpty(props.labels) && { labels: props.labels }),
    ...(!isEmpty(userValues) && { operatorValues: digestOf(userValues) }),
  };
  const settings: ClusterSettings = {
    name,
    writtenBy: RELEASE,
    kubernetesVersion: props.kubernetesVersion,
    region: props.region,
    gpuStack,
    allocation: props.allocation,
    operatorNamespace,
    recordNamespace: props.recordNamespace ?? (gpuStack === 'EXTERNAL' ? 'kube-system' : operatorNamespace),
    operator: operatorModel(props.operator, gke),
    openShift,
    gke: gke || undefined,
    nodeLabelPrefix: props.nodeLabelPrefix,
    nodeTaintPrefix: props.nodeTaintPrefix,
    enforcement: props.enforcement,
    mutation: props.mutation,
    tolerationOnly: props.allowTolerationOnly || undefined,
    shareUsage: props.shareUsage || undefined,
    poolRuntimeHandler: props.poolRuntimeHandler,
    systemNamespaces: sortedUnique(['kube-system', operatorNamespace, ...props.systemNamespaces]),
    reservedTaints: props.reservedTaints,
    defaultPriorityClass: props.defaultPriorityClass,
    priorityClasses: props.allowedPriorityClasses,
    runtimeClasses: props.allowedRuntimeClasses,
    dns: props.dns ?? usualDns._rules,
    trimmings: unlessEmpty(trimmings),
    acknowledged: {},
  };
  return { settings, userValues };
}

function minorVersion(given: Given): string {
  const [major, minor] = (typeof given.value === 'string' && parseVersion(given.value)) || [];
  return major === 1 ? `${major}.${minor}` : given.reject('invalid-value', "use a string such as '1.34'");
}

function runtimeHandler(given: Given): string {
  const handler = dnsLabel(given);
  if (handler.startsWith('nvidia')) {
    given.reject('invalid-value', 'use the ordinary handler, such as runc', 'which can expose every GPU of a node');
  }
  return handler;
}

function nodeKeyPrefix(given: Given): string {
  const prefix = dnsSubdomain(given);
  const isDiscovered = prefix === NVIDIA.domain || inDomain(prefix, 'feature.node.kubernetes.io');
  return isDiscovered ? given.reject('reserved-name', 'use a domain of your own', 'which discovery owns') : prefix;
}

function reservedTaint(given: Given): string {
  const key = labelKey(given);
  if (DEFAULT_TOLERATIONS.some((toleration) => toleration.key === key)) {
    given.reject('reserved-name', 'remove it', 'which Kubernetes makes every pod tolerate, so no tenant could run one');
  }
  return key;
}

function dnsRules(given: Given): NetworkRule[] {
  const rules = listOf(peerRules)(given).flat();
  if (rules.some(({ ports, peer }) => ports.length === 0 || peer.kind === 'tenant')) {
    const reason = 'a dns peer has no ports or is a tenant, which would open more than DNS';
    given.refuse('invalid-value', reason, 'use NetworkPeer.dnsServer or a DNS preset');
  }
  return uniqueBy(rules, (rule) => JSON.stringify(rule));
}

function onePlatform({ gke, openShift }: ClusterProps, given: Given): void {
  if (gke && openShift) {
    const reason = 'gke and openShift are both set, but a cluster is one or the other';
    given.prop('gke').refuse('unsupported-combination', reason, 'remove one');
  }
}

function operatorIsRead({ gpuStack }: ClusterProps, given: Given): void {
  const operator = given.prop('operator');
  if (gpuStack === 'EXTERNAL' && operator.value !== undefined) {
    const reason = 'operator is set, but gpuStack is EXTERNAL, so nothing would read it';
    operator.refuse('unsupported-combination', reason, 'remove one of them');
  }
}

function mutationHasPolicies({ mutation, enforcement }: ClusterProps, given: Given): void {
  if (mutation && enforcement === 'OFF') {
    const reason = 'mutation is on, but enforcement is OFF, which emits no admission policy';
    given.prop('mutation').refuse('unsupported-combination', reason, 'change one of them');
  }
}

function kubernetesIsRecent(props: ClusterProps, given: Given): void {
  const version = given.prop('kubernetesVersion').as(props.kubernetesVersion);
  const needs = (floor: string, feature: string, otherwise: string): void => {
    if (!atLeast(props.kubernetesVersion, floor)) {
      version.reject('unsupported-version', `upgrade the cluster${otherwise}`, `but ${feature} needs ${floor}`);
    }
  };
  needs('1.28', 'this library', '');
  if (props.enforcement !== 'OFF') {
    needs('1.30', 'admission', ', or set enforcement: Enforcement.OFF and accept that isolation is placement only');
  }
  if (props.mutation) {
    needs('1.34', 'mutation', ', or use poolRuntimeHandler');
  }
  if (props.allocation === 'DRA') {
    needs('1.34', 'DRA', ', or use the device plugin');
  }
}

function operatorIsRecent({ operator, allocation, gke }: ClusterProps, given: Given): void {
  const { version } = pinOf(operator, 'pin');
  const refuse = (lack: string): never => {
    const reason = `the operator is pinned to ${version}, but ${lack}`;
    return given.prop('operator').refuse('unsupported-version', reason, 'raise the pin');
  };
  if (allocation === 'DRA' && version !== undefined && !atLeast(version, '26.7')) {
    refuse('it deploys the DRA driver from 26.7');
  }
  if (gke && isBefore(version, '26.3')) {
    refuse('its chart can carry the quota that GKE needs only from 26.3');
  }
}
