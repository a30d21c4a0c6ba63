// Checks on props that several constructs take.
import { Size, SizeRoundingBehavior } from 'cdk8s';
import { Construct } from 'constructs';
import { GpuSpec } from '../../hardware/gpu-spec';
import { Counts, Labels } from '../../kube/object';
import { POD_SECURITY } from '../../kube/pod-security-levels';
import { gitOpsAnnotations } from '../../manifests/gitops';
import { Check, fail, Given, mapOf, wholeNumber } from '../../model/input';
import { mapAll } from '../../model/mistakes';
import { DOMAIN, LABELS } from '../../model/names';
import { extendedResource, keyInDomains, keyPrefix, labelKey, labels, staysText } from '../../model/syntax';
import { EnforcementMode, NetworkRule } from '../../model/types';
import { isGpuName } from '../../nvidia/resources';
import { show } from '../../util/data';

/** The type of the metadata that says from which file and line a construct was read. */
export const DECLARED_AT = `${DOMAIN}/declared-at`;

export const ENFORCEMENT_MODES: readonly EnforcementMode[] = ['DENY', 'WARN', 'AUDIT', 'OFF'];

/**
 * The path that a construct is about to have, if it is free. Props are checked before it joins the tree, so a refused
 * one leaves nothing behind.
 */
export function pathOf(scope: Construct, id: string): string {
  if (!Construct.isConstruct(scope)) {
    fail(
      String(id),
      'invalid-value',
      `the scope is ${show(scope)}; pass the app for a GpuCluster, and the cluster for what it holds`,
    );
  }
  const path = [scope.node.path, id].filter(Boolean).join('/');
  const taken: unknown = typeof id === 'string' ? scope.node.tryFindChild(id) : undefined;
  if (Construct.isConstruct(taken)) {
    fail(
      path,
      'name-collision',
      `the ${taken.constructor.name} in this scope already has the id '${id}'; ` +
        'choose another id, or keep pools and tenants in separate Constructs under the cluster',
    );
  }
  // Children sit in a plain object, so its own members pass for children.
  return taken === undefined
    ? path
    : fail(path, 'reserved-name', `the id is '${id}', which constructs cannot hold; choose another`);
}

/**
 * Our own value classes are recognised by their internal field, since `instanceof` fails across copies of a package.
 */
export function internalOf<T>(field: string, expected: string): Check<T> {
  return (given) =>
    has(given.value, field) ? (given.value[field] as T) : given.reject('invalid-value', `use ${expected}`);
}

export function has(value: unknown, member: string): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && member in value;
}

export const peerRules = internalOf<readonly NetworkRule[]>('_rules', 'a NetworkPeer');
export const gpuSpec = internalOf<GpuSpec>('_spec', 'a GpuModel, such as GpuModel.H100_80GB');

export function cores(given: Given): number {
  const { value } = given;
  return typeof value === 'number' && value >= 0.001 && value <= 1e9
    ? value
    : given.reject('invalid-count', 'use a positive number of cores, such as 0.5 or 64');
}

export function kibibytes(given: Given): number {
  internalOf('toKibibytes', 'a Size, such as Size.gibibytes(16)')(given);
  const amount = Math.ceil((given.value as Size).toKibibytes({ rounding: SizeRoundingBehavior.NONE }));
  return amount > 0 ? amount : given.as(0).reject('invalid-count', 'use a positive Size');
}

/** Refuses each of the keys, which are not the user's to set. */
function refuseKeys(given: Given, keys: readonly string[], objection: string, fix: string): void {
  mapAll(keys, (key) => given.prop(key).refuse('reserved-name', `${given.name} has '${key}'${objection}`, fix));
}

/** Labels of the user's own, which must not pass for ours or for Pod Security's. */
export function foreignLabels(given: Given): Labels {
  const theirs = labels(given);
  const isOurs = (key: string): boolean =>
    key === LABELS.namespaceName || keyPrefix(key) === DOMAIN || key.startsWith(POD_SECURITY.prefix);
  refuseKeys(given, Object.keys(theirs).filter(isOurs), ', which the library sets from the declaration', 'remove it');
  return theirs;
}

function annotationValue(given: Given): string {
  return typeof given.value === 'string'
    ? staysText(given, given.value)
    : given.reject('invalid-value', 'use a string');
}

/** Annotations of the user's own, which must not replace ours or those that order and keep our objects. */
export function foreignAnnotations(given: Given): Labels {
  const theirs = mapOf(labelKey, annotationValue)(given);
  const isOurs = (key: string): boolean =>
    keyPrefix(key) === DOMAIN || Object.hasOwn(gitOpsAnnotations('guards', 'always'), key);
  refuseKeys(given, Object.keys(theirs).filter(isOurs), ', which the library sets', 'remove it');
  return theirs;
}

export function extraResources(given: Given): Counts {
  const resources = mapOf(extendedResource, wholeNumber())(given);
  const taken = Object.keys(resources).filter((name) => isGpuName(name) || keyInDomains(name, 'kubernetes.io'));
  refuseKeys(given, taken, '', 'list only devices other than GPUs, such as rdma/hca');
  return resources;
}
