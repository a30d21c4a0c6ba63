// The CEL that places a pod which asks only for a device.
import { cel, list, lit } from './cel';
import { P, tokenValues } from './facts';
import { podVariables } from './pod-variables';
import { choiceVariables } from './pool-choice';
import { levelsVariable } from './rules/pool-priority-class';
import { hasGroups } from '../model/groups';
import { KUEUE } from '../model/names';
import { ClusterModel } from '../model/types';

const add = (path: string, value: string): string => `JSONPatch{op: 'add', path: ${path}, value: ${value}}`;
const when = (condition: string, ...patches: string[]): string => `(${condition} ? [${patches.join(', ')}] : [])`;
const forChosen = (patches: string): string =>
  `size(variables.chosen) == 0 ? [] : [variables.chosen[0]].map(p, ${patches})[0]`;

// JSON patches, because tolerations are an atomic list that an apply configuration cannot extend.
export function placingPatches(model: ClusterModel): string[] {
  const { defaultPriorityClass, queueing } = model.settings;
  const onGroup = (spread: string, single: string): string =>
    hasGroups(model) ? `(size(variables.spread) > 1 ? ${spread} : ${single})` : single;
  const taints = onGroup(`variables.spread.map(p, ${P.taints}).join(',')`, P.taints);
  const asksForDevices = 'size(variables.asked) > 0';
  const selector = cel`
    ${when('!has(object.spec.nodeSelector)', add("'/spec/nodeSelector'", '{}'))}
    + ${P.selector}.split(',').map(pair, pair.split('=')).filter(label, !(label[0] in variables.selector))
      .map(label, ${add("'/spec/nodeSelector/' + jsonpatch.escapeKey(label[0])", 'label[1]')})`;
  const toleration = "{'key': taint[0], 'operator': 'Equal', 'value': taint[1], 'effect': taint[2]}";
  const tolerations = cel`
    ${when('!has(object.spec.tolerations)', add("'/spec/tolerations'", '[]'))}
    + ${taints}.split(',').filter(taint, taint != '').map(taint, taint.split('='))
      .filter(taint, !variables.spec.?tolerations.orValue([]).exists(t,
        t.?key.orValue('') == taint[0] && t.?value.orValue('') == taint[1] && t.?effect.orValue(taint[2]) == taint[2]))
      .map(taint, ${add("'/spec/tolerations/-'", toleration)})`;
  // Priority was resolved before this runs, so a default class's value has to be replaced along with its name.
  const unchosen = list(['', ...(defaultPriorityClass ? [defaultPriorityClass] : [])]);
  const plainClass = when(
    `${asksForDevices} && ${P.priorityClass} != '' && variables.spec.?priorityClassName.orValue('') in ${unchosen}`,
    add("'/spec/priorityClassName'", P.priorityClass),
    add("'/spec/priority'", '0'),
    add("'/spec/preemptionPolicy'", "'PreemptLowerPriority'"),
  );
  // The pool's class for a level has that level's value and policy, so only the name changes.
  const levelClass = cel`
    variables.levels.filter(level, ${asksForDevices} && ${P.priorityClass} != '' && level[0] == ${P.name}
      && level[1] == variables.spec.?priorityClassName.orValue(''))
      .map(level, ${add("'/spec/priorityClassName'", 'level[2]')})`;
  const priorityClasses = model.settings.priorityLevels ? [levelClass, plainClass] : [plainClass];
  const queueLabels = list([KUEUE.queueLabel, KUEUE.admittedQueueLabel]);
  const namesAQueue = `${queueLabels}.exists(key, key in dyn(object.metadata).?labels.orValue({}))`;
  const queue = cel`
    (${asksForDevices} && ${P.queue} != '' && !${namesAQueue})
      ? ${when('!has(object.metadata.labels)', add("'/metadata/labels'", '{}'))}
        + [${add(`'/metadata/labels/' + jsonpatch.escapeKey(${lit(KUEUE.queueLabel)})`, P.queue)}] : []`;
  const classOfChosen = `(size(variables.chosen) == 0 ? [] : [variables.chosen[0]].map(p, ${P.runtimeClass}))`;
  const runtimeClass = cel`
    (${tokenValues('sandbox')} + ${classOfChosen} + ['']).map(name,
      ${when("name != '' && !has(object.spec.runtimeClassName)", add("'/spec/runtimeClassName'", 'name'))})[0]`;
  return [
    ...(hasGroups(model) ? [groupAffinity()] : []),
    ...[onGroup('[]', selector), tolerations, ...priorityClasses, ...(queueing ? [queue] : [])].map(forChosen),
    runtimeClass,
  ];
}

/** A required term for each pool of the group, and a preference for the earlier ones unless the pod has its own. */
function groupAffinity(): string {
  const path = (...steps: string[]): string => lit(['/spec/affinity', ...steps].join('/'));
  const [required, preferred] = ['required', 'preferred'].map(
    (kind) => `${kind}DuringSchedulingIgnoredDuringExecution`,
  );
  const term = cel`
    {'matchExpressions': ${P.selector}.split(',').map(pair, pair.split('='))
      .map(label, {'key': dyn(label[0]), 'operator': dyn('In'), 'values': dyn([label[1]])})}`;
  // CEL cannot number the items of a list, so this counts the names after the pool's own.
  const names = "(',' + variables.spread.map(other, other[0]).join(',') + ',')";
  const later = `(size(${names}.split(',' + ${P.name} + ',')[1].split(',')) - 1)`;
  const preferences = cel`
    variables.spread.map(p, {
      'weight': dyn(100 * ${later} / (size(variables.spread) - 1)),
      'preference': dyn(${term})}).filter(entry, entry.weight > 0)`;
  const hasNoPreference = `!variables.spec.?affinity.?nodeAffinity.?${preferred}.hasValue()`;
  return cel`
    size(variables.spread) < 2 || size(variables.terms) > 0 ? []
      : ${when('!has(object.spec.affinity)', add(path(), '{}'))}
        + ${when('!variables.spec.?affinity.?nodeAffinity.hasValue()', add(path('nodeAffinity'), '{}'))}
        + [${add(path('nodeAffinity', required), `{'nodeSelectorTerms': variables.spread.map(p, ${term})}`)}]
        + ${when(hasNoPreference, add(path('nodeAffinity', preferred), preferences))}`;
}

export function placingVariables(model: ClusterModel): Record<string, string> {
  return { ...podVariables(model), ...choiceVariables(model), ...levelsVariable(model) };
}
