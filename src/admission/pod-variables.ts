// CEL that reads a pod, shared by the policies that judge or place one.
import { cel, list, lit } from './cel';
import { hasToken, P, readTable, TOKENS_VARIABLE, tokenValues } from './facts';
import { ledByTolerations, tolerationVariables } from './toleration-only';
import { sortedUnique } from '../model/collections';
import { nvidiaNonGpus } from '../model/devices';
import { hasGroups } from '../model/groups';
import { ANNOTATIONS, CLAIM_TEMPLATE_PREFIX, NVIDIA, poolClassName, poolObjectName } from '../model/names';
import { ClusterModel } from '../model/types';

/** Whether the resource named `r` is a GPU in any form, or is asked for through DRA's implicit name. */
export function isGpu(model: ClusterModel): string {
  const others = nvidiaNonGpus(model);
  const except = others.length > 0 ? ` && !(r in ${list(others)})` : '';
  return `r.startsWith(${lit(NVIDIA.prefix)})${except} || r.startsWith('deviceclass.resource.kubernetes.io/')`;
}

// Extended resources must appear under limits. CEL cannot flatten lists, but it can join and split them.
function askedResources(model: ClusterModel): string {
  const extras = sortedUnique(model.pools.flatMap((pool) => Object.keys(pool.extraResources)));
  const resources = cel`
    variables.containers.map(c, c.?resources.?limits.orValue({})
      .filter(r, (${isGpu(model)}${extras.length > 0 ? ` || r in ${list(extras)}` : ''}) && c.resources.limits[r] != '0').join(','))
    .join(',').split(',').filter(r, r != '')`;
  const templates = cel`
    variables.spec.?resourceClaims.orValue([]).map(c, string(c.?resourceClaimTemplateName.orValue(''))).filter(t, t.startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}))`;
  return model.settings.allocation === 'DRA' ? `${resources} + ${templates}` : resources;
}

export const NO_DEVICES = 'size(variables.asked) == 0';

export const OFFERS_ALL_ASKED = `variables.asked.all(r, r in ${P.offers}.split(','))`;

export const TAKES_ONE_SHARE = cel`
  (${P.shared} == '' || variables.containers.all(c, ${P.shared}.split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1'])))`;

/** `dyn` spares the type checker fields that older servers lack. */
export const POD_BASICS = {
  spec: 'dyn(object.spec)',
  containers: 'variables.spec.containers + variables.spec.?initContainers.orValue([])',
};

/** Whether the selector, or else an affinity term for which `inTerms` holds, requires each label of the pool in `p`. */
function requiresPool(inTerms: (test: string) => string): string {
  return cel`
    ${P.selector}.split(',').map(pair, pair.split('=')).all(label,
      (label[0] in variables.selector && variables.selector[label[0]] == label[1])
      || ${inTerms('term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == \'In\' && e.values.all(v, v == label[1]))')})`;
}

// Terms are ORed, so an affinity keeps a pod on a pool only if every term does.
const inEveryTerm = (test: string): string => `(size(variables.terms) > 0 && variables.terms.all(term, ${test}))`;
const PINNED_TO_ONE = `variables.pools.filter(p, ${requiresPool(inEveryTerm)})`;

/** A pod that can land only within one group counts as placed on all its pools. */
const GROUP_VARIABLES = {
  groups: `${tokenValues('group')}.map(names, variables.pools.filter(p, ${P.name} in names.split(',')))`,
  pinnedToOne: PINNED_TO_ONE,
  pinned: cel`
    size(variables.pinnedToOne) > 0 ? variables.pinnedToOne : (variables.groups.filter(members, ${inEveryTerm(cel`
      term.?matchExpressions.orValue([]).exists(e, e.operator == 'In' && e.values.all(v, members.exists(p, ${P.selector} == e.key + '=' + v)))
      || members.exists(p, ${requiresPool((test) => test)})`)}) + [[]])[0]`,
};

export function podVariables(model: ClusterModel): Record<string, string> {
  return {
    ...POD_BASICS,
    ...TOKENS_VARIABLE,
    pools: readTable(ANNOTATIONS.pools),
    asked: askedResources(model),
    offering: `variables.pools.filter(p, ${OFFERS_ALL_ASKED})`,
    selector: 'variables.spec.?nodeSelector.orValue({})',
    terms: 'variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])',
    ...pinningVariables(model),
  };
}

function pinningVariables(model: ClusterModel): Record<string, string> {
  const { pinned, ...others } = hasGroups(model) ? GROUP_VARIABLES : { pinned: PINNED_TO_ONE };
  return !model.settings.tolerationOnly ? { ...others, pinned } : {
    ...others,
    ...tolerationVariables(model),
    selected: pinned,
    pinned: `size(variables.selected) > 0 ? variables.selected : ${ledByTolerations(model)}`,
  };
}

/** CEL for the pools that the pod's selector or affinity restricts it to, without regard to its tolerations. */
export const selectedPools = ({ settings }: ClusterModel): string => (settings.tolerationOnly ? 'variables.selected' : 'variables.pinned');

/** The pools that a refusal suggests, best first: the one that the pod names, the tenant's home, any that can serve it. */
export const suggestionVariable = {
  suggested: cel`
    variables.pinned.filter(p, ${OFFERS_ALL_ASKED})
    + variables.offering.filter(p, size(variables.asked) == 0 && ${hasToken('home', P.name)}) + variables.offering.filter(p, ${TAKES_ONE_SHARE})`,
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
  const shortened = pools.filter(({ name }) => poolClassName(name, settings) !== poolObjectName(name))
    .map(({ name }) => `${P.name} == ${lit(name)} ? ${lit(poolClassName(name, settings))} : `);
  return `(${shortened.join('')}${lit(poolObjectName(''))} + ${P.name})`;
}
