import { ENFORCEMENT_MODES, foreignAnnotations, foreignLabels } from './common-props';
import { quotaCaps } from './quota-input';
import { clusterRole, holdersOf, PEOPLE_CHECKS } from './subjects-input';
import { Allowance, allowedThings, ExceptionProp, EXCEPTIONS, exceptionsFrom } from '../../model/exceptions';
import {
  Check,
  Checked,
  Combination,
  flag,
  Given,
  oneOf,
  optional,
  PropChecks,
  propsOf,
  setOf,
  text,
  withDefault,
} from '../../model/input';
import { ISOLATION_LEVELS } from '../../model/isolation-levels';
import { all } from '../../model/mistakes';
import { dnsLabel, dnsSubdomain, labelValue } from '../../model/syntax';
import { ClusterSettings, EnforcementMode, Subjects, TenantModel } from '../../model/types';
import { isEmpty, memoize, unlessEmpty } from '../../util/collections';
import { Adoption, GpuTenantProps } from '../tenant-props';

/** What a tenant is judged against. */
export interface TenantSurroundings {
  readonly settings: ClusterSettings;
  /** The path of the construct that has the namespace. */
  ownerOf(namespace: string): string | undefined;
}

/** A row without a prop does not compile here, and a prop without a row does not compile in `tenantChecks`. */
type ExceptionChecks = Record<keyof Pick<GpuTenantProps, ExceptionProp>, Check<Allowance>>;
const EXCEPTION_CHECKS = Object.fromEntries(EXCEPTIONS.map(({ prop, check }) => [prop, check])) as ExceptionChecks;

export const tenantChecks = memoize((surroundings: TenantSurroundings) => {
  return {
    isolation: withDefault('DEVICE', oneOf(ISOLATION_LEVELS)),
    trustDomain: optional(text),
    region: optional(labelValue),
    ...PEOPLE_CHECKS,
    adminRole: optional(clusterRole),
    namespaceAnnotations: foreignAnnotations,
    extraClusterRoles: setOf(clusterRole),
    extraNamespaces: setOf(freeNamespace(surroundings)),
    createNamespace: flag(true),
    namespaceLabels: foreignLabels,
    quota: withDefault({}, quotaCaps),
    podSecurity: withDefault('baseline', oneOf(['baseline', 'restricted'])),
    runtimeClass: optional(dnsSubdomain),
    allowInternalTraffic: flag(true),
    ...EXCEPTION_CHECKS,
    adoption: withDefault({}, enforcement(surroundings.settings)),
    suspended: flag(false),
  } satisfies PropChecks<GpuTenantProps>;
});

type TenantInput = Checked<ReturnType<typeof tenantChecks>>;

/** @param given the tenant's props */
export function tenantModel(given: Given, surroundings: TenantSurroundings, id: string): TenantModel {
  const [name, props] = all(
    () => freeNamespace(surroundings)(given.as(id, 'the id, which names the namespace,')),
    () => propsOf(given, tenantChecks(surroundings), tenantCombinations(surroundings.settings)),
  );
  const members = holdersOf('members', name, props);
  return {
    name,
    namespaces: [name, ...props.extraNamespaces.filter((extra) => extra !== name)],
    createNamespace: props.createNamespace,
    namespaceLabels: props.namespaceLabels,
    namespaceAnnotations: unlessEmpty(props.namespaceAnnotations),
    trustDomain: props.trustDomain,
    isolation: props.isolation,
    region: props.region,
    admins: holdersOf('admins', name, props),
    adminRole: props.adminRole === 'admin' ? undefined : props.adminRole,
    members: isNobody(members) ? undefined : members,
    viewers: holdersOf('viewers', name, props),
    extraClusterRoles: props.extraClusterRoles,
    podSecurity: props.podSecurity,
    runtimeClass: props.runtimeClass,
    ...props.quota,
    allowed: exceptionsFrom(({ prop }) => props[prop]),
    ...(props.suspended ? { suspended: true } : {}),
    internalTraffic: props.allowInternalTraffic,
    ingress: [],
    egress: [],
    enforcement: props.adoption,
    grants: [],
    acknowledged: {},
  };
}

const isNobody = (subjects: Subjects): boolean => Object.values(subjects).every(isEmpty);

export function freeNamespace(surroundings: TenantSurroundings): Check<string> {
  const { systemNamespaces, recordNamespace } = surroundings.settings;
  const reserved = ['default', 'kueue-system', recordNamespace, ...systemNamespaces];
  return (given) => {
    const name = dnsLabel(given);
    if (reserved.includes(name) || /^(kube-|openshift(-|$))/.test(name)) {
      given.reject('reserved-name', 'choose another', "which is reserved for the cluster's own use");
    }
    const owner = surroundings.ownerOf(name);
    if (owner !== undefined) {
      given.refuse('name-collision', `the namespace '${name}' already belongs to ${owner}`, 'choose another name');
    }
    return name;
  };
}

function enforcement(settings: ClusterSettings): Check<TenantModel['enforcement']> {
  const admission = (given: Given): EnforcementMode => {
    const mode = oneOf(ENFORCEMENT_MODES)(given);
    if (settings.enforcement === 'OFF' && mode !== 'OFF') {
      const reason = `admission is ${mode}, but the cluster's enforcement is OFF, so there are no policies`;
      given.refuse('unsupported-combination', reason, 'remove it');
    }
    return mode;
  };
  const checks = {
    admission: withDefault(settings.enforcement, admission),
    podSecurity: withDefault('DENY', oneOf(ENFORCEMENT_MODES)),
    network: flag(true),
    quota: flag(true),
  } satisfies PropChecks<Adoption>;
  return (given) => propsOf(given.section(), checks);
}

/** Refuses a prop for the reason that `clash` gives, if it gives one. */
function conflict(
  prop: keyof GpuTenantProps,
  clash: (props: TenantInput) => string | false,
  fix?: string,
): Combination<TenantInput> {
  return (props, given) => {
    const reason = clash(props);
    if (reason) {
      given.prop(prop).refuse('unsupported-combination', reason, fix);
    }
  };
}

const isTaken = (allowance: Allowance): boolean => allowedThings(allowance, 'on').length > 0;
const hasNoAdmins = (props: TenantInput): boolean => isNobody(holdersOf('admins', '', props));

export const tenantCombinations = memoize((settings: ClusterSettings): Array<Combination<TenantInput>> => {
  return [
    conflict(
      'allowedCapabilities',
      (props) =>
        isTaken(props.allowedCapabilities) &&
        settings.enforcement === 'OFF' &&
        "allowedCapabilities replaces Pod Security with our own policy, and the cluster's enforcement is OFF",
      'remove one of them',
    ),
    conflict(
      'allowedCapabilities',
      (props) =>
        isTaken(props.allowedCapabilities) &&
        props.podSecurity === 'restricted' &&
        'allowedCapabilities keeps the rest of the baseline level only, and podSecurity is RESTRICTED',
      'remove one of them',
    ),
    conflict(
      'extraClusterRoles',
      (props) =>
        props.extraClusterRoles.length > 0 &&
        hasNoAdmins(props) &&
        "extraClusterRoles go to the tenant's admins, and it has none",
      'set adminGroups',
    ),
    conflict(
      'suspended',
      ({ suspended, adoption: { admission } }) =>
        suspended && admission !== 'DENY' && `admission is what suspends a tenant, and this tenant's is ${admission}`,
      'enforce it, or remove suspended',
    ),
    conflict(
      'allowedRuntimeClasses',
      ({ runtimeClass, allowedRuntimeClasses }) =>
        runtimeClass !== undefined &&
        isTaken(allowedRuntimeClasses) &&
        `every pod must use runtime class '${runtimeClass}', so allowedRuntimeClasses would do nothing`,
      'remove one of them',
    ),
    conflict('adminRole', (props) => {
      const { adminRole = 'admin' } = props;
      const isVoid = adminRole !== 'admin' && (props.extraClusterRoles.includes(adminRole) || hasNoAdmins(props));
      return isVoid && `adminRole is '${adminRole}', which needs admins and cannot also be in extraClusterRoles`;
    }),
  ];
});
