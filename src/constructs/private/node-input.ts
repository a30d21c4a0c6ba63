import { isWrittenByOthers, selectorProblem } from '../../model/discovered-labels';
import { Given, listOf, mapOf, optional, propsOf, setOf, text, wholeNumber, withDefault } from '../../model/input';
import { CAPACITY_TYPE, INSTANCE_TYPE, PROVIDERS } from '../../model/karpenter';
import { all, mapAll } from '../../model/mistakes';
import { dnsSubdomain, labelKey, labels, labelValue, taint } from '../../model/syntax';
import { ClusterSettings, KarpenterNodes, NodeRequirement, NodeSource, PoolModel, Taint } from '../../model/types';
import { isEmpty, sortedBy, unlessEmpty } from '../../util/collections';
import { show } from '../../util/data';

const MAX_NODES = 100_000;

export const nodeCount = wholeNumber(1, MAX_NODES);

export function nodeNames(given: Given): string[] {
  const sorted = listOf(dnsSubdomain)(given).sort();
  const repeated = sorted.find((name, index) => name === sorted[index + 1]);
  if (repeated !== undefined) {
    given.refuse('name-collision', `node '${repeated}' is listed twice`, 'remove one');
  }
  return sorted.length > 0 ? sorted : given.refuse('invalid-count', 'names is empty', 'list at least one node');
}

export function nodeSelector(given: Given, fix: string): Record<string, string> {
  const wanted = labels(given);
  const reason = `${given.name} is empty, which would match every node`;
  return isEmpty(wanted) ? given.refuse('invalid-value', reason, fix) : wanted;
}

export function existingNodes(given: Given): NodeSource {
  const options = propsOf(given, {
    count: nodeCount,
    labels: (prop) => nodeSelector(prop, 'give a label that only these nodes have'),
    taints: taintList,
  });
  return { kind: 'existing', ...options };
}

/** A pool cannot set a label that discovery writes, or be selected by one that its own config changes. */
export function checkNodeLabels(given: Given, settings: ClusterSettings, pool: PoolModel): void {
  const fix = "use a label of your own or your cloud's";
  const checkExtra = (key: string): void => {
    if (isWrittenByOthers(settings, key)) {
      const reason = `extraNodeLabels has '${key}', which discovery or the GPU Operator owns and rewrites`;
      given.prop('extraNodeLabels').refuse('reserved-name', reason, fix);
    }
  };
  const checkSelector = ([key, value]: [string, string]): void => {
    const problem = selectorProblem(settings, pool, key, value);
    if (problem) {
      given.prop('nodes').refuse('reserved-name', `its nodes are selected by '${key}', but ${problem}`, fix);
    }
  };
  const selector = pool.nodes.kind === 'existing' ? pool.nodes.labels : {};
  all(
    () => mapAll(Object.keys(pool.extraLabels), checkExtra),
    () => mapAll(Object.entries(selector), checkSelector),
  );
}

export function taintList(given: Given): Taint[] {
  const sorted = sortedBy(listOf(taint)(given), ({ key, effect }) => `${key} ${effect}`);
  return distinctTaints(given, sorted);
}

export function distinctTaints(given: Given, taints: Taint[]): Taint[] {
  const names = taints.map(({ key, effect }) => `${key}:${effect}`);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  return repeated
    ? given.refuse('name-collision', `the taint ${repeated} appears twice, and a node takes it once`, 'remove one')
    : taints;
}

interface Machines {
  readonly nodeClass: KarpenterNodes['nodeClassRef'];
  readonly instanceTypes: string[];
  readonly instanceFamilies?: string[];
  readonly requirements?: Record<string, string[]>;
}

export function karpenterNodes(given: Given): KarpenterNodes {
  const options = propsOf(given, {
    maxNodes: nodeCount,
    nodeClass: (prop) => propsOf(prop, { group: dnsSubdomain, kind: text, name: dnsSubdomain }),
    instanceTypes: setOf(labelValue),
    instanceFamilies: optional(setOf(labelValue)),
    requirements: withDefault(undefined, optional(mapOf(labelKey, setOf(labelValue)))),
    startupTaints: taintList,
  });
  return {
    kind: 'karpenter',
    count: options.maxNodes,
    nodeClassRef: options.nodeClass,
    requirements: requirementsOf(given, options),
    startupTaints: unlessEmpty(options.startupTaints),
  };
}

function requirementsOf(given: Given, machines: Machines): NodeRequirement[] {
  const { instanceTypes, instanceFamilies, requirements, nodeClass } = machines;
  if (instanceTypes.length === 0 && !instanceFamilies && !requirements) {
    const fix = 'give instanceTypes, instanceFamilies or requirements';
    given.refuse('invalid-value', 'nothing says which machines to start', fix);
  }
  const wanted: Record<string, string[]> = { [CAPACITY_TYPE]: ['on-demand', 'reserved'], ...requirements };
  if (instanceTypes.length > 0) {
    wanted[INSTANCE_TYPE] = instanceTypes;
  }
  if (instanceFamilies) {
    wanted[familyLabel(given.prop('instanceFamilies'), nodeClass.group)] = instanceFamilies;
  }
  return mapAll(Object.entries(wanted).sort(), ([key, values]) =>
    values.length > 0
      ? { key, operator: 'In', values }
      : given.refuse('invalid-value', `no value is given for ${key}`, 'list at least one'),
  );
}

function familyLabel(given: Given, group: string): string {
  const reason = `instanceFamilies is set, but we know no family label of ${show(group)}`;
  const fix = "name your provider's label in requirements";
  return PROVIDERS.get(group)?.labels.family ?? given.refuse('unsupported-combination', reason, fix);
}
