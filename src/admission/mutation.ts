// The CEL that places a pod which asks only for a device.
import { cel, list, lit } from './cel';
import { hasToken, P, tokenValues } from './facts';
import { OFFERS_ALL_ASKED, podVariables, TAKES_ONE_SHARE } from './pod-variables';
import { KUEUE, poolLabelKey } from '../model/names';
import { ClusterModel, ClusterSettings } from '../model/types';

const add = (path: string, value: string): string => `JSONPatch{op: 'add', path: ${path}, value: ${value}}`;
const when = (condition: string, ...patches: string[]): string => `(${condition} ? [${patches.join(', ')}] : [])`;
const forChosen = (patches: string): string => `size(variables.chosen) == 0 ? [] : [variables.chosen[0]].map(p, ${patches})[0]`;

// JSON patches, because tolerations are an atomic list that an apply configuration cannot extend.
export function placingPatches({ defaultPriorityClass, queueing }: ClusterSettings): string[] {
  const asksForDevices = 'size(variables.asked) > 0';
  const selector = cel`
    ${when('!has(object.spec.nodeSelector)', add('\'/spec/nodeSelector\'', '{}'))}
    + ${P.selector}.split(',').map(pair, pair.split('=')).filter(label, !(label[0] in variables.selector))
      .map(label, ${add('\'/spec/nodeSelector/\' + jsonpatch.escapeKey(label[0])', 'label[1]')})`;
  const tolerations = cel`
    ${when('!has(object.spec.tolerations)', add('\'/spec/tolerations\'', '[]'))}
    + ${P.taints}.split(',').filter(taint, taint != '').map(taint, taint.split('='))
      .filter(taint, !variables.spec.?tolerations.orValue([]).exists(t,
        t.?key.orValue('') == taint[0] && t.?value.orValue('') == taint[1] && t.?effect.orValue(taint[2]) == taint[2]))
      .map(taint, ${add('\'/spec/tolerations/-\'', '{\'key\': taint[0], \'operator\': \'Equal\', \'value\': taint[1], \'effect\': taint[2]}')})`;
  // Priority was resolved before this runs, so a default class's value has to be replaced along with its name.
  const priorityClass = when(
    `${asksForDevices} && ${P.priorityClass} != '' && variables.spec.?priorityClassName.orValue('') in ${list(['', ...(defaultPriorityClass ? [defaultPriorityClass] : [])])}`,
    add('\'/spec/priorityClassName\'', P.priorityClass), add('\'/spec/priority\'', '0'), add('\'/spec/preemptionPolicy\'', '\'PreemptLowerPriority\''),
  );
  const queue = cel`
    (${asksForDevices} && ${P.queue} != '' && !${list([KUEUE.queueLabel, KUEUE.admittedQueueLabel])}.exists(key, key in dyn(object.metadata).?labels.orValue({})))
      ? ${when('!has(object.metadata.labels)', add('\'/metadata/labels\'', '{}'))}
        + [${add(`'/metadata/labels/' + jsonpatch.escapeKey(${lit(KUEUE.queueLabel)})`, P.queue)}] : []`;
  const runtimeClass = cel`
    (${tokenValues('sandbox')} + (size(variables.chosen) == 0 ? [] : [variables.chosen[0]].map(p, ${P.runtimeClass})) + ['']).map(name,
      ${when('name != \'\' && !has(object.spec.runtimeClassName)', add('\'/spec/runtimeClassName\'', 'name'))})[0]`;
  return [...[selector, tolerations, priorityClass, ...(queueing ? [queue] : [])].map(forChosen), runtimeClass];
}

export function placingVariables(model: ClusterModel): Record<string, string> {
  const poolLabel = lit(poolLabelKey(model.settings));
  return {
    ...podVariables(model),
    // A pod that names a pool keeps it; validation says so if that one cannot serve it.
    chosen: cel`
      size(variables.pinned) > 0 || ${poolLabel} in variables.selector ? variables.pinned.filter(p, ${OFFERS_ALL_ASKED})
        : variables.offering.filter(p, size(variables.asked) > 0 ? ${TAKES_ONE_SHARE} : ${hasToken('home', P.name)})`,
  };
}
