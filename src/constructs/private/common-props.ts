// Checks on props that several constructs take.
import { Size, SizeRoundingBehavior } from 'cdk8s';
import { Construct } from 'constructs';
import { gitOpsAnnotations } from '../../manifests/gitops';
import { isGpuName } from '../../model/devices';
import { fail, mapOf, show, wholeNumber } from '../../model/input';
import { DOMAIN, LABELS, POD_SECURITY } from '../../model/names';
import { isReservedPriorityClass } from '../../model/pod-limits';
import { checkStaysText, dnsSubdomain, extendedResource, inDomain, keyInDomains, keyPrefix, labelKey, labels } from '../../model/syntax';
import { Counts, EnforcementMode, Labels, NetworkRule } from '../../model/types';
import type { NetworkPeer } from '../network-peer';

/** The type of the metadata that says from which file and line a construct was read. */
export const DECLARED_AT = `${DOMAIN}/declared-at`;

export const ENFORCEMENT_MODES: readonly EnforcementMode[] = ['DENY', 'WARN', 'AUDIT', 'OFF'];

/** The path that a construct is about to have, if it is free. Props are checked before it joins the tree, so a refused one leaves nothing behind. */
export function pathOf(scope: Construct, id: string): string {
  if (!Construct.isConstruct(scope)) {
    fail(String(id), 'invalid-value', `the scope is ${show(scope)}; pass the app for a GpuCluster, and the cluster for what it holds`);
  }
  const path = [scope.node.path, id].filter(Boolean).join('/');
  const taken: unknown = typeof id === 'string' ? scope.node.tryFindChild(id) : undefined;
  if (Construct.isConstruct(taken)) {
    fail(path, 'name-collision',
      `the ${taken.constructor.name} in this scope already has the id '${id}'; choose another id, or keep pools and tenants in separate Constructs under the cluster`);
  }
  // Children sit in a plain object, so its own members pass for children.
  return taken === undefined ? path : fail(path, 'reserved-name', `the id is '${id}', which constructs cannot hold; choose another`);
}

/** Our own value classes are recognised by their internal field, since `instanceof` fails across copies of a package. */
export function internalOf<T extends object, K extends keyof T>(where: string, prop: string, value: unknown, field: K, expected: string): T[K] {
  if (typeof value !== 'object' || value === null || !(field in value)) {
    fail(where, 'invalid-value', `${prop} is ${show(value)}; use ${expected}`);
  }
  return (value as T)[field];
}

export function peerRules(where: string, prop: string, value: unknown): readonly NetworkRule[] {
  return internalOf<NetworkPeer, '_rules'>(where, prop, value, '_rules', 'a NetworkPeer');
}

export function kibibytes(where: string, prop: string, value: unknown): number {
  internalOf<Size, 'toKibibytes'>(where, prop, value, 'toKibibytes', 'a Size, such as Size.gibibytes(16)');
  const amount = Math.ceil((value as Size).toKibibytes({ rounding: SizeRoundingBehavior.NONE }));
  return amount > 0 ? amount : fail(where, 'invalid-count', `${prop} is 0; use a positive Size`);
}

/** Labels of the user's own, which must not pass for ours or for Pod Security's. */
export function foreignLabels(where: string, prop: string, value: unknown): Labels {
  const given = labels(where, prop, value);
  const taken = Object.keys(given).find((key) => key === LABELS.namespaceName || keyPrefix(key) === DOMAIN || key.startsWith(POD_SECURITY.prefix));
  return taken === undefined ? given : fail(where, 'reserved-name', `${prop} has '${taken}', which the library sets from the declaration; remove it`);
}

/** Annotations of the user's own, which must not replace ours or those that order and keep our objects. */
export function foreignAnnotations(where: string, prop: string, value: unknown): Labels {
  const given = mapOf(where, prop, value, labelKey, (_, item, content) => (
    typeof content === 'string' ? checkStaysText(where, item, content) : fail(where, 'invalid-value', `${item} is ${show(content)}; use a string`)
  ));
  const taken = Object.keys(given).find((key) => keyPrefix(key) === DOMAIN || Object.hasOwn(gitOpsAnnotations('guards', true), key));
  return taken === undefined ? given : fail(where, 'reserved-name', `${prop} has '${taken}', which the library sets; remove it`);
}

export function nodeKeyPrefix(where: string, prop: string, value: unknown): string {
  const prefix = dnsSubdomain(where, prop, value);
  if (prefix === 'nvidia.com' || inDomain(prefix, 'feature.node.kubernetes.io')) {
    fail(where, 'reserved-name', `${prop} is '${prefix}', which discovery owns; use a domain of your own`);
  }
  return prefix;
}

export function priorityClass(where: string, prop: string, value: unknown): string {
  const name = dnsSubdomain(where, prop, value);
  if (isReservedPriorityClass(name)) {
    fail(where, 'reserved-name', `${prop} is '${name}', which belongs to the cluster's own pods or to a pool; create a class for tenants`);
  }
  return name;
}

export function extraResources(where: string, prop: string, value: unknown): Counts {
  const resources = mapOf(where, prop, value, extendedResource, wholeNumber);
  const taken = Object.keys(resources).find((name) => isGpuName(name) || keyInDomains(name, 'kubernetes.io'));
  return taken === undefined ? resources : fail(where, 'reserved-name', `${prop} has '${taken}'; list only devices other than GPUs, such as rdma/hca`);
}
