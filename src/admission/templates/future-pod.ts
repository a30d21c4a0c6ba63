// CEL for the pod that a workload's template will become. CEL cannot edit a map, so each field that changes on the
// way has a variable of its own, and a node selector that something adds is stated as the equivalent node affinity.
import { patchesAsLists, replaceCode, VARIABLE, Variables } from './rewrite';
import { DAEMON_TOLERATIONS } from '../../kube/taints';
import { hasGroups } from '../../model/groups';
import { KUEUE, poolObjectName } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { NVIDIA } from '../../nvidia/names';
import { memoizeText } from '../../util/collections';
import { cel, IS_PLATFORM, labelOf, list, lit, mayEverywhere, ofDaemonSet } from '../cel';
import { hasToken, P, TOKENS_VARIABLE, tokenValues } from '../facts';
import { placingPatches, placingVariables } from '../mutation';
import { podVariables } from '../pod-variables';

/** `created` is the pod as mutation sees it, and `final` the one that is judged. */
type Phase = 'created' | 'final';

const CHANGING_FIELDS = /variables\.spec(?=\.\??(tolerations|priorityClassName|runtimeClassName|schedulingGates)\b)/;

/**
 * Points CEL that was written for a pod at the future pod. Its variables get the prefix, so that several sets fit in
 * one policy.
 */
export const onFuturePod = (expression: string, prefix: string, phase: Phase): string =>
  rewriters[phase](prefix)(expression);

const rewriterIn = (phase: Phase) =>
  memoizeText((prefix) => memoizeText((expression) => rewrite(expression, prefix, phase)));
const rewriters = { created: rewriterIn('created'), final: rewriterIn('final') };

function rewrite(expression: string, prefix: string, phase: Phase): string {
  const direct = expression
    .replaceAll(labelOf('object', KUEUE.queueLabel), `@${phase}Queue`)
    .replaceAll(labelOf('object', KUEUE.admittedQueueLabel), '@admittedQueue')
    .replaceAll(ofDaemonSet('object'), `(${isKind('daemonsets')})`)
    // Kubernetes' controllers are not the platform, and may create pods.
    .replaceAll(IS_PLATFORM, 'false')
    .replaceAll(mayEverywhere('create', 'pods'), 'true');
  const edits: Array<[RegExp, (match: string, group: string) => string]> = [
    [CHANGING_FIELDS, (_, field) => `@${phase}_${field}`],
    [VARIABLE, (_, name) => `@${prefix}_${name}`],
    [/\brequest\.userInfo\.username\b/, () => '@controller'],
    [/(?<![.?\w])object\b/, () => '@pod'],
    [/\boldObject\b/, () => 'dyn(null)'],
    // No CEL has this sign, so it has kept the later edits from matching what the earlier ones wrote.
    [/@/, () => 'variables.'],
  ];
  return edits.reduce((text, [pattern, replace]) => replaceCode(text, pattern, replace), direct);
}

export function variablesOnFuturePod(variables: Variables, prefix: string, phase: Phase): Variables {
  return Object.fromEntries(
    Object.entries(variables).map(([name, expression]) => [
      `${prefix}_${name}`,
      name === 'terms' ? `variables.${phase}Terms` : onFuturePod(expression, prefix, phase),
    ]),
  );
}

const SPEC = 'variables.pod.spec';
const isKind = (...kinds: string[]): string => `request.resource.resource in ${list(kinds)}`;
const IS_JOB = isKind('jobs', 'cronjobs');

const textMap = (entries: object): string =>
  `{${Object.entries(entries)
    .map(([key, value]) => `${lit(key)}: ${lit(value)}`)
    .join(', ')}}`;

/** A map that has the field, unless its value is the empty one. */
const holding = (field: string, value: string, empty: string): string =>
  `[${value}].map(held, held == ${empty} ? dyn({}) : dyn({${lit(field)}: held}))[0]`;

const ownText = (field: string): string => `string(${SPEC}.?${field}.orValue(''))`;

/** CEL cannot flatten lists, so the cells of all these pools are joined and split again. */
const itemsIn = (pools: string, cell: string): string =>
  `${pools}.map(p, ${cell}).join(',').split(',').filter(item, item != '').map(item, item.split('='))`;

/** The pod's own selector wins. */
const labelsOf = (pools: string): string =>
  `${itemsIn(pools, P.selector)}.filter(label, !(label[0] in ${SPEC}.?nodeSelector.orValue({})))`;

const tolerationsFor = (pools: string): string => cel`
  ${itemsIn(pools, P.taints)}.map(taint,
    dyn({'key': taint[0], 'operator': 'Equal', 'value': taint[1], 'effect': taint[2]}))`;

/** `labels` is a list of pairs, each of which is then required by every term. */
const termsRequiring = (terms: string, labels: string): string => cel`
  [${labels}.map(label, dyn({'key': dyn(label[0]), 'operator': dyn('In'), 'values': dyn([label[1]])}))].map(added,
    size(added) == 0 ? dyn(${terms}) : dyn((size(${terms}) == 0 ? dyn([{}]) : dyn(${terms}))
      .map(term, {'matchExpressions': term.?matchExpressions.orValue([]) + added})))[0]`;

const poolsOfQueue = (queue: string): string =>
  `variables.created_pools.filter(p, ${P.queue} != '' && ${P.queue} == ${queue})`;

const patched = (path: string): string =>
  `variables.patches.filter(patch, patch[1] == ${lit(path)}).map(patch, dyn(patch[2]))`;
const patchedText = (path: string, otherwise: string): string => `string((${patched(path)} + [dyn(${otherwise})])[0])`;

const SELECTOR_PATH = '/spec/nodeSelector/';
const REQUIRED_PATH = '/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution';

/** Kueue sends a workload that names no queue to the namespace's default one, which stands for a pool's. */
function orDefaultQueue({ tenants }: ClusterModel, queue: string): string {
  const defaults = tokenValues('default-queue').replace('variables.tokens', TOKENS_VARIABLE.tokens);
  return tenants.some(({ defaultQueue }) => defaultQueue)
    ? cel`
      [${queue}].map(name,
        name in ${list(['', KUEUE.defaultQueue])} && !(${isKind('daemonsets')}) ? (${defaults} + [name])[0] : name)[0]`
    : queue;
}

/** What the workload's controller, Kueue's handling of a Job, and a pool's runtime class make of the template. */
function createdPod(model: ClusterModel): Variables {
  const { queueing, poolRuntimeHandler } = model.settings;
  const { pools, terms } = podVariables(model);
  const ownerQueue = labelOf('variables.owner', KUEUE.queueLabel);
  const routed = [
    ...(poolRuntimeHandler
      ? [`variables.created_pools.filter(p, ${lit(poolObjectName(''))} + ${P.name} == ${ownText('runtimeClassName')})`]
      : []),
    ...(queueing ? [poolsOfQueue(`(${IS_JOB} ? ${orDefaultQueue(model, ownerQueue)} : '')`)] : []),
  ];
  const adding = (text: string): string => (routed.length > 0 ? text : '');
  return {
    owner: `${isKind('cronjobs')} ? dyn(object).spec.jobTemplate : dyn(object)`,
    pod: cel`
      dyn({'metadata': dyn(variables.owner.spec.template.?metadata.orValue({})),
        'spec': dyn(variables.owner.spec.template.spec)})`,
    created_pools: pools,
    routed: routed.join(' + '),
    // Kueue takes no notice of a DaemonSet's own label.
    createdQueue: orDefaultQueue(
      model,
      `${ownerQueue} == '' || ${isKind('daemonsets')} ? ${labelOf('variables.pod', KUEUE.queueLabel)} : ${ownerQueue}`,
    ),
    // The DaemonSet controller replaces the required node affinity.
    ownTerms: `${isKind('daemonsets')} ? dyn([]) : dyn(${terms.replace('variables.spec', SPEC)})`,
    createdTerms:
      routed.length > 0 ? termsRequiring('variables.ownTerms', labelsOf('variables.routed')) : 'variables.ownTerms',
    created_tolerations: holding(
      'tolerations',
      cel`
      dyn(${SPEC}.?tolerations.orValue([])) + (${isKind('daemonsets')}
        ? [${DAEMON_TOLERATIONS.map((each) => `dyn(${textMap(each)})`).join(', ')}] : [])
      ${adding(`+ ${tolerationsFor('variables.routed')}`)}`,
      '[]',
    ),
    created_priorityClassName: SPEC,
    created_runtimeClassName: SPEC,
    created_schedulingGates: SPEC,
  };
}

/** What mutation then adds, and Kueue when it releases the pod. */
function finalPod(model: ClusterModel): Variables {
  const { mutation, queueing } = model.settings;
  const selectorPatches = cel`
    variables.patches.filter(patch, patch[1].startsWith(${lit(SELECTOR_PATH)}))
      .map(patch, [string(patch[1].substring(${String(SELECTOR_PATH.length)})), string(patch[2])])`;
  const labels = [...(mutation ? [selectorPatches] : []), ...(queueing ? [labelsOf('variables.releasedOn')] : [])];
  const onGroup = `${patched(REQUIRED_PATH)}.map(required, dyn(required.nodeSelectorTerms))`;
  const terms =
    mutation && hasGroups(model) ? `(${onGroup} + [dyn(variables.createdTerms)])[0]` : 'variables.createdTerms';
  const text = (field: string): string =>
    mutation ? holding(field, patchedText(`/spec/${field}`, ownText(field)), "''") : SPEC;
  const patchedQueue = patchedText(`/metadata/labels/${KUEUE.queueLabel}`, "''");
  const pins = `size(variables.created_pinned)${mutation ? ` + size(${selectorPatches})` : ''}`;
  const isQueued = `size(${poolsOfQueue('variables.finalQueue')}) > 0`;
  return {
    patches: placingPatches(model)
      .map((patches) => `dyn(${onFuturePod(patchesAsLists(patches), 'created', 'created')})`)
      .join(' + '),
    finalQueue: mutation
      ? `variables.createdQueue != '' ? variables.createdQueue : ${patchedQueue}`
      : 'variables.createdQueue',
    admittedQueue: `${isQueued} ? variables.finalQueue : ${labelOf('variables.pod', KUEUE.admittedQueueLabel)}`,
    // A pod that Kueue has released is judged like one of a Job that it has admitted.
    controller: cel`
      'system:serviceaccount:kube-system:' + (${IS_JOB} || ${isQueued} ? 'job' : 'replicaset') + '-controller'`,
    // Kueue cannot move a pod that is pinned already.
    releasedOn: `${poolsOfQueue('variables.finalQueue')}.filter(p, ${pins} == 0)`,
    finalTerms: labels.length > 0 ? termsRequiring(terms, `(${labels.join(' + ')})`) : 'variables.createdTerms',
    final_tolerations: mutation
      ? holding(
          'tolerations',
          `variables.created_tolerations.?tolerations.orValue([]) + ${patched('/spec/tolerations/-')}`,
          '[]',
        )
      : 'variables.created_tolerations',
    final_priorityClassName: text('priorityClassName'),
    final_runtimeClassName: text('runtimeClassName'),
    final_schedulingGates: queueing
      ? holding(
          'schedulingGates',
          `${SPEC}.?schedulingGates.orValue([]).filter(gate, gate.name != ${lit(KUEUE.gate)} || !(${isQueued}))`,
          '[]',
        )
      : SPEC,
  };
}

/** The variables that `onFuturePod` reads, in order. */
export function futurePodVariables(model: ClusterModel): Variables {
  return {
    ...createdPod(model),
    ...variablesOnFuturePod(placingVariables(model), 'created', 'created'),
    ...finalPod(model),
  };
}

/** A policy cannot read a RuntimeClass, and one that is neither ours nor NVIDIA's may carry a node selector. */
export const MAY_BE_PINNED_BY_CLASS = cel`
  [${ownText('runtimeClassName')}].all(name, !(name in ${list(['', ...NVIDIA.runtimeClasses])})
    && !name.startsWith(${lit(poolObjectName(''))}))`;

const SERVES_EXTERNALLY = cel`
  (size(variables.asked) > 0 || ${hasToken('confined')})
    && variables.offering.exists(p, ${hasToken('external-queues', P.name)})`;

/** Nor can it read the user's own queues, whose flavors will choose among the pools that they serve. */
export const MAY_BE_PINNED_BY_FLAVOR = cel`
  variables.createdQueue != '' && !(${isKind('daemonsets')}) && ${onFuturePod(SERVES_EXTERNALLY, 'pods', 'final')}`;
