// A tenant's caps on things other than GPUs.
import { cores, kibibytes } from './common-props';
import { canonicalCores, canonicalCount, canonicalKibibytes } from '../../kube/quantity';
import { Checked, Combination, Given, mapOf, optional, PropChecks, propsOf, wholeNumber } from '../../model/input';
import { MAX_LABEL_LENGTH } from '../../model/names';
import { dnsSubdomain } from '../../model/syntax';
import { TenantModel } from '../../model/types';
import { TenantQuota } from '../tenant-props';

const USUAL_CPU_REQUEST = 0.1;
const USUAL_MEMORY_REQUEST = 128 * 1024;
const USUAL_MEMORY_LIMIT = 1024 * 1024;

// The server takes any `count/` key and counts nothing for one that names no resource, so the likely slips are caught
// here.
const CORE_RESOURCES = [
  'configmaps',
  'persistentvolumeclaims',
  'pods',
  'replicationcontrollers',
  'secrets',
  'serviceaccounts',
  'services',
];

// A quota has keys of its own for these. `pods` leaves finished pods out, and the others count nothing under `count/`.
const OWN_KEYS = ['pods', 'services.loadbalancers', 'services.nodeports'];

const QUOTA_CHECKS = {
  cpu: optional(cores),
  memory: optional(kibibytes),
  memoryLimit: optional(kibibytes),
  storage: optional(kibibytes),
  ephemeralStorage: optional(kibibytes),
  objects: mapOf(countedResource, wholeNumber(0)),
  defaultCpuRequest: optional(cores),
  defaultMemoryRequest: optional(kibibytes),
  defaultMemoryLimit: optional(kibibytes),
} satisfies PropChecks<TenantQuota>;

type Quota = Checked<typeof QUOTA_CHECKS>;

const REQUESTS = [
  { resource: 'cpu', prop: 'defaultCpuRequest', format: canonicalCores, usual: USUAL_CPU_REQUEST },
  { resource: 'memory', prop: 'defaultMemoryRequest', format: canonicalKibibytes, usual: USUAL_MEMORY_REQUEST },
] as const;

const COMBINATIONS = [...REQUESTS.map(requestWithinCap), limitWithinCap];

export function quotaCaps(given: Given): Pick<TenantModel, 'caps' | 'defaultRequests' | 'defaultLimits'> {
  const quota = propsOf(given.section(), QUOTA_CHECKS, COMBINATIONS);
  const caps: Record<string, string> = {};
  const defaultRequests: Record<string, string> = {};
  for (const { resource, prop, format, usual } of REQUESTS) {
    const cap = quota[resource];
    if (cap !== undefined) {
      caps[`requests.${resource}`] = format(cap);
      defaultRequests[resource] = format(quota[prop] ?? Math.min(usual, cap));
    }
  }
  if (quota.storage !== undefined) {
    caps['requests.storage'] = canonicalKibibytes(quota.storage);
  }
  if (quota.ephemeralStorage !== undefined) {
    caps['requests.ephemeral-storage'] = canonicalKibibytes(quota.ephemeralStorage);
  }
  for (const [resource, count] of Object.entries(quota.objects)) {
    caps[OWN_KEYS.includes(resource) ? resource : `count/${resource}`] = canonicalCount(count);
  }
  if (quota.memoryLimit === undefined) {
    return { caps, defaultRequests };
  }
  const { request, limit } = memoryDefaults(quota, quota.memoryLimit);
  return {
    caps: { ...caps, 'limits.memory': canonicalKibibytes(quota.memoryLimit) },
    defaultRequests: { ...defaultRequests, memory: canonicalKibibytes(request) },
    defaultLimits: { memory: canonicalKibibytes(limit) },
  };
}

/** A quota on limits refuses a container that states none, so it comes with a default. */
function memoryDefaults(quota: Quota, limitCap: number): { request: number; limit: number } {
  const { memory, defaultMemoryRequest, defaultMemoryLimit } = quota;
  const request = defaultMemoryRequest ?? Math.min(USUAL_MEMORY_REQUEST, memory ?? defaultMemoryLimit ?? limitCap);
  return { request, limit: defaultMemoryLimit ?? Math.max(request, Math.min(USUAL_MEMORY_LIMIT, limitCap)) };
}

function requestWithinCap({ resource, prop, format }: (typeof REQUESTS)[number]): Combination<Quota> {
  return ({ [resource]: cap, [prop]: request }, given) => {
    if (request !== undefined && request > (cap ?? 0)) {
      const capText = cap === undefined ? 'not set' : format(cap);
      const reason = `${prop} is ${format(request)}, but the ${resource} cap is ${capText}`;
      given.prop(prop).refuse('invalid-count', reason, 'set a cap of at least that');
    }
  };
}

function limitWithinCap(quota: Quota, given: Given): void {
  const { memoryLimit: cap, defaultMemoryLimit: stated } = quota;
  const culprit = given.prop(stated === undefined ? 'memoryLimit' : 'defaultMemoryLimit');
  if (cap === undefined) {
    if (stated !== undefined) {
      culprit.refuse('invalid-count', 'defaultMemoryLimit is set, but memoryLimit is not', 'set that too');
    }
    return;
  }
  const { request, limit } = memoryDefaults(quota, cap);
  if (limit > cap || limit < request) {
    culprit.refuse(
      'invalid-count',
      `a container's default memory limit, ${canonicalKibibytes(limit)}, must lie between its default request, ` +
        `${canonicalKibibytes(request)}, and memoryLimit, ${canonicalKibibytes(cap)}`,
      'change defaultMemoryLimit or one of those',
    );
  }
}

function countedResource(given: Given): string {
  const name = dnsSubdomain(given);
  if (!name.includes('.') && !CORE_RESOURCES.includes(name)) {
    const fix = `use one of ${CORE_RESOURCES.join(', ')}, or add the API group, as in jobs.batch`;
    given.reject('invalid-name', fix, 'which would cap nothing');
  }
  if (name.length > MAX_LABEL_LENGTH) {
    const objection = `and a quota can count only a resource of at most ${MAX_LABEL_LENGTH} characters`;
    given.reject('invalid-name', 'remove it', objection);
  }
  return name;
}
