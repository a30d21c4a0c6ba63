// What a ResourceQuota counts, whoever wrote it. The report's page bundles this file.
import { Typed } from './kinds';
import { Labels } from './object';
import { ContainerDefaults, isBestEffort, isExtended, podLimits, podRequests } from './pod-use';
import { canonicalCores, canonicalKibibytes, parseQuantity } from './quantity';
import { meets } from './selectors';
import { LabelRequirement } from './shapes/common';
import { PodSpec } from './shapes/pods';

type ResourceQuota = Pick<Typed<'ResourceQuota'>, 'spec'>;

/** Only `requests.` counts an extended resource; the server accepts other spellings and caps nothing. */
export const resourceQuotaKey = (resource: string): string => `requests.${resource}`;

export const deviceClassQuotaKey = (deviceClass: string): string =>
  `${deviceClass}.deviceclass.resource.k8s.io/devices`;

/** By key. The server refuses a negative one. */
export function limitsOf({ spec }: ResourceQuota): Map<string, number> {
  const limits = Object.entries(spec?.hard ?? {}).map(([key, quantity]) => [key, parseQuantity(quantity)] as const);
  return new Map(limits.filter(([, limit]) => limit >= 0));
}

/** A requirement on a pod's traits, whose key is the scope's name. */
export type Scope = LabelRequirement;

/** A quota counts the pods that are in all of these. */
export function scopesOf({ spec }: ResourceQuota): Scope[] {
  const { scopes = [], scopeSelector: { matchExpressions = [] } = {} } = spec ?? {};
  return [
    ...scopes.map((key) => ({ key, operator: 'Exists' })),
    ...matchExpressions.map(({ scopeName, operator, values }) => ({ key: scopeName, operator, values })),
  ];
}

/** Only such a quota caps a namespace: a pod can step out of any scope, by its class, its deadline or its requests. */
export const isUnscoped = (quota: ResourceQuota): boolean => scopesOf(quota).length === 0;

/** The most that these quotas of one namespace let it have of a key. Infinity where nothing caps it. */
export function lowestCap(quotas: readonly ResourceQuota[], key: string): number {
  return Math.min(...quotas.filter(isUnscoped).flatMap((quota) => limitsOf(quota).get(key) ?? []));
}

/** The pod as scopes see it: a label for each scope that it is in. */
export function traitsOf(spec: PodSpec, defaults?: ContainerDefaults): Labels {
  return {
    [spec.activeDeadlineSeconds === undefined ? 'NotTerminating' : 'Terminating']: '',
    [isBestEffort(spec, defaults) ? 'BestEffort' : 'NotBestEffort']: '',
    ...(spec.priorityClassName && { PriorityClass: spec.priorityClassName }),
    ...(looksAtOtherNamespaces(spec) && { CrossNamespacePodAffinity: '' }),
  };
}

export const inScopes = (scopes: readonly Scope[], traits: Labels): boolean =>
  scopes.every((scope) => meets(traits, scope));

function looksAtOtherNamespaces({ affinity }: PodSpec): boolean {
  const terms = [affinity?.podAffinity, affinity?.podAntiAffinity].flatMap((rules) => [
    ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
  return terms.some((term) => term?.namespaces?.length || term?.namespaceSelector);
}

/** Amounts by a quota's key. A key may come more than once. */
export type Charges = Array<[key: string, amount: number]>;

/** As a quantity, such as `1500m` or `2Gi`. */
export function describeCharge(key: string, amount: number): string {
  return /(memory|storage)$/.test(key) && amount % 1024 === 0
    ? canonicalKibibytes(amount / 1024)
    : canonicalCores(amount);
}

const LIMITED_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];

/** What a pod that has not finished takes of each quota whose scopes it is in. */
export function podCharges(spec: PodSpec, defaults?: ContainerDefaults): Charges {
  const charges: Charges = [
    ['pods', 1],
    ['count/pods', 1],
  ];
  for (const [resource, amount] of podRequests(spec, defaults)) {
    charges.push([resourceQuotaKey(resource), amount]);
    if (!isExtended(resource)) {
      charges.push([resource, amount]);
    }
  }
  for (const [resource, amount] of podLimits(spec, defaults)) {
    if (LIMITED_RESOURCES.includes(resource)) {
      charges.push([`limits.${resource}`, amount]);
    }
  }
  return charges;
}

/** Whether `podCharges` gives all that counts against a key. */
export function isChargedToPods(key: string): boolean {
  const resource = key.replace(/^(requests|limits)\./, '');
  const isDevice = key === resourceQuotaKey(resource) && isExtended(resource);
  return key === 'pods' || key === 'count/pods' || LIMITED_RESOURCES.includes(resource) || isDevice;
}

/** A namespace's use of a key, if one of these quotas of it counts all of that. */
export function reportedUse(quotas: ReadonlyArray<Typed<'ResourceQuota'>>, key: string): number | undefined {
  const amounts = quotas.filter(isUnscoped).map(({ status }) => parseQuantity(status?.used?.[key] ?? ''));
  return amounts.find((amount) => amount >= 0);
}
