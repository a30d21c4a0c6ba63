// CEL that reads a pod, shared by the policies that judge or place one.
import { cel, list, lit } from './cel';
import { hasToken, P, TOKENS_VARIABLE, tokenValues } from './facts';
import { usablePools } from './on-loan';
import { ledByTolerations, tolerationVariables } from './toleration-only';
import { ACCELERATOR_NAMES } from '../hardware/accelerators';
import { DEVICE_CLASS_RESOURCE } from '../kube/pod-use';
import { hasGroups } from '../model/groups';
import { CLAIM_TEMPLATE_PREFIX, poolClassName, poolObjectName } from '../model/names';
import { ClusterModel } from '../model/types';
import { extraResourceNames, nvidiaNonGpus, otherVendorsResources } from '../model/units';
import { NVIDIA } from '../nvidia/names';

/** Whether the resource named `r` is one of NVIDIA's GPUs in any form, a pool's other card, or DRA's implicit name. */
export function isGpu(model: ClusterModel): string {
  const others = nvidiaNonGpus(model);
  const except = others.length > 0 ? ` && !(r in ${list(others)})` : '';
  const ofVendors = otherVendorsResources(model);
  const orOfVendors = ofVendors.length > 0 ? ` || r in ${list(ofVendors)}` : '';
  return `r.startsWith(${lit(NVIDIA.prefix)})${except} || r.startsWith(${lit(DEVICE_CLASS_RESOURCE)})${orOfVendors}`;
}

const nameMatches = ({ source }: RegExp): string => `r.lowerAscii().matches(${lit(source)})`;

/** Whether the resource named `r` is another vendor's accelerator. */
export const IS_OTHER_ACCELERATOR = cel`
  (r.contains('/') && !r.startsWith(${lit(NVIDIA.prefix)}) && (${nameMatches(ACCELERATOR_NAMES.certain)}
    || (${nameMatches(ACCELERATOR_NAMES.vendor)} && !${nameMatches(ACCELERATOR_NAMES.network)})))`;

/** Whether `r` may stand for a device class of GPUs. A class can take any name, so only a network device is let by. */
export const MAY_NAME_GPU_CLASS = cel`
  (r.contains('/') && !r.startsWith(${lit(NVIDIA.prefix)})
    && (${nameMatches(ACCELERATOR_NAMES.certain)} || !${nameMatches(ACCELERATOR_NAMES.network)}))`;

/**
 * The resources that container `c` asks for, and for which `test` holds of `r`. An extended resource must be under
 * limits, but the server takes DRA's implicit names for its own, and so accepts them under requests alone.
 */
export const resourcesOfContainer = (test: string): string => cel`
  (c.?resources.?limits.orValue({}).filter(r, (${test}) && c.resources.limits[r] != '0')
    + c.?resources.?requests.orValue({}).filter(r, r.startsWith(${lit(DEVICE_CLASS_RESOURCE)})
      && c.resources.requests[r] != '0' && !c.resources.?limits[?r].hasValue()))`;

// CEL cannot flatten lists, but it can join and split them.
function askedResources(model: ClusterModel): string {
  const extras = extraResourceNames(model);
  const needsGrant = [
    isGpu(model),
    ...(extras.length > 0 ? [`r in ${list(extras)}`] : []),
    `(${IS_OTHER_ACCELERATOR} && !${hasToken('accelerator', 'r')})`,
  ];
  const resources = cel`
    variables.containers.map(c, ${resourcesOfContainer(needsGrant.join(' || '))}.join(','))
    .join(',').split(',').filter(r, r != '')`;
  const named = "variables.spec.?resourceClaims.orValue([]).map(c, string(c.?resourceClaimTemplateName.orValue('')))";
  const templates = `${named}.filter(t, t.startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}))`;
  return model.settings.allocation === 'DRA' ? `${resources} + ${templates}` : resources;
}

export const NO_DEVICES = 'size(variables.asked) == 0';

export const OFFERS_ALL_ASKED = `variables.asked.all(r, r in ${P.offers}.split(','))`;

export const TAKES_ONE_SHARE = cel`
  (${P.shared} == '' || variables.containers.all(c, ${P.shared}.split(',').all(r,
    c.?resources.?limits[?r].orValue('0') in ['0', '1'])))`;

/** `dyn` spares the type checker fields that older servers lack. */
export const POD_BASICS = {
  spec: 'dyn(object.spec)',
  containers: 'variables.spec.containers + variables.spec.?initContainers.orValue([])',
};

const TERM_REQUIRES_LABEL = cel`
  term.?matchExpressions.orValue([])
    .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))`;

/** Whether the selector, or else an affinity term for which `inTerms` holds, requires each label of the pool in `p`. */
function requiresPool(inTerms: (test: string) => string): string {
  return cel`
    ${P.selector}.split(',').map(pair, pair.split('=')).all(label,
      (label[0] in variables.selector && variables.selector[label[0]] == label[1])
      || ${inTerms(TERM_REQUIRES_LABEL)})`;
}

// Terms are ORed, so an affinity keeps a pod on a pool only if every term does.
const inEveryTerm = (test: string): string => `(size(variables.terms) > 0 && variables.terms.all(term, ${test}))`;
const PINNED_TO_ONE = `variables.pools.filter(p, ${requiresPool(inEveryTerm)})`;

const TERM_STAYS_IN_GROUP = cel`
  term.?matchExpressions.orValue([]).exists(e,
    e.operator == 'In' && e.values.all(v, members.exists(p, ${P.selector} == e.key + '=' + v)))
  || members.exists(p, ${requiresPool((test) => test)})`;

const REQUIRED_AFFINITY = 'variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution';

/** A pod that can land only within one group counts as placed on all its pools. */
const GROUP_VARIABLES = {
  groups: `${tokenValues('group')}.map(names, variables.pools.filter(p, ${P.name} in names.split(',')))`,
  pinnedToOne: PINNED_TO_ONE,
  pinned: cel`
    size(variables.pinnedToOne) > 0
      ? variables.pinnedToOne
      : (variables.groups.filter(members, ${inEveryTerm(TERM_STAYS_IN_GROUP)}) + [[]])[0]`,
};

export function podVariables(model: ClusterModel): Record<string, string> {
  return {
    ...POD_BASICS,
    ...TOKENS_VARIABLE,
    pools: usablePools(model),
    asked: askedResources(model),
    offering: `variables.pools.filter(p, ${OFFERS_ALL_ASKED})`,
    selector: 'variables.spec.?nodeSelector.orValue({})',
    terms: `${REQUIRED_AFFINITY}.?nodeSelectorTerms.orValue([])`,
    ...pinningVariables(model),
  };
}

function pinningVariables(model: ClusterModel): Record<string, string> {
  const { pinned, ...others } = hasGroups(model) ? GROUP_VARIABLES : { pinned: PINNED_TO_ONE };
  return !model.settings.tolerationOnly
    ? { ...others, pinned }
    : {
        ...others,
        ...tolerationVariables(model),
        selected: pinned,
        pinned: `size(variables.selected) > 0 ? variables.selected : ${ledByTolerations(model)}`,
      };
}

/** CEL for the pools that the pod's selector or affinity restricts it to, without regard to its tolerations. */
export const selectedPools = ({ settings }: ClusterModel): string =>
  settings.tolerationOnly ? 'variables.selected' : 'variables.pinned';

/**
 * The pools that a refusal suggests, best first: the one that the pod names, the tenant's home, any that can serve it.
 */
export const suggestionVariable = {
  suggested: cel`
    variables.pinned.filter(p, ${OFFERS_ALL_ASKED})
    + variables.offering.filter(p, ${NO_DEVICES} && ${hasToken('home', P.name)})
    + variables.offering.filter(p, ${TAKES_ONE_SHARE})`,
};

export function suggest(text: string, cell: string, otherwise = ''): string {
  return `(size(variables.suggested) == 0 ? ${lit(otherwise)} : ${lit(text)} + variables.suggested[0]${cell.slice(1)})`;
}

/** Whether the pod names no class in this field, one that all tenants share, or one for which `others` holds. */
export function usesAllowedClass(field: string, shared: string[], others: string): string {
  return `!has(variables.spec.${field}) || variables.spec.${field} in ${list(shared)} || ${others}`;
}

/** CEL for the priority class of the pool in `p`. Only a shortened name cannot be worked out from the pool's. */
export function poolClassOf({ pools, settings }: ClusterModel): string {
  const shortened = pools
    .filter(({ name }) => poolClassName(name, settings) !== poolObjectName(name))
    .map(({ name }) => `${P.name} == ${lit(name)} ? ${lit(poolClassName(name, settings))} : `);
  return `(${shortened.join('')}${lit(poolObjectName(''))} + ${P.name})`;
}
