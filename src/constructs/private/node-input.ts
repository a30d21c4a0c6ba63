import { sortedBy, unlessEmpty } from '../../model/collections';
import { isWrittenByOthers, selectorProblem } from '../../model/discovered-labels';
import { fail, listOf, mapOf, setOf, show } from '../../model/input';
import { CAPACITY_TYPE, INSTANCE_TYPE, PROVIDERS } from '../../model/karpenter';
import { labelKey, labelValue, taint } from '../../model/syntax';
import { ClusterSettings, NodeRequirement, PoolModel, Taint } from '../../model/types';
import type { KarpenterNodesOptions } from '../nodes';

/** A pool cannot set a label that discovery writes, or be selected by one that its own config changes. */
export function checkNodeLabels(where: string, settings: ClusterSettings, pool: PoolModel): void {
  const fix = 'use a label of your own or your cloud\'s';
  for (const key of Object.keys(pool.extraLabels).filter((extra) => isWrittenByOthers(settings, extra))) {
    fail(where, 'reserved-name', `extraNodeLabels has '${key}', which discovery or the GPU Operator owns and rewrites; ${fix}`);
  }
  for (const [key, value] of Object.entries(pool.nodes.kind === 'existing' ? pool.nodes.labels : {})) {
    const problem = selectorProblem(settings, pool, key, value);
    if (problem) {
      fail(where, 'reserved-name', `its nodes are selected by '${key}', but ${problem}; ${fix}`);
    }
  }
}

export function taintsInput(where: string, prop: string, value: unknown): Taint[] {
  return distinctTaints(where, sortedBy(listOf(where, prop, value, taint), ({ key, effect }) => `${key} ${effect}`));
}

export function distinctTaints(where: string, taints: Taint[]): Taint[] {
  const repeated = taints.find((one, index) => taints.slice(0, index).some(({ key, effect }) => key === one.key && effect === one.effect));
  return repeated ? fail(where, 'name-collision', `the taint ${repeated.key}:${repeated.effect} appears twice, and a node takes it once; remove one`) : taints;
}

export function requirementsInput(where: string, options: KarpenterNodesOptions): NodeRequirement[] {
  const { instanceFamilies, requirements, nodeClass: { group } } = options;
  const instanceTypes = unlessEmpty(setOf(where, 'instanceTypes', options.instanceTypes, labelValue));
  if ((instanceTypes ?? instanceFamilies ?? requirements) === undefined) {
    fail(where, 'invalid-value', 'nothing says which machines to start; give instanceTypes, instanceFamilies or requirements');
  }
  const further = mapOf(where, 'requirements', requirements ?? {}, labelKey, (...args) => setOf(...args, labelValue));
  const wanted: Record<string, string[]> = { [CAPACITY_TYPE]: ['on-demand', 'reserved'], ...further };
  if (instanceTypes !== undefined) {
    wanted[INSTANCE_TYPE] = instanceTypes;
  }
  if (instanceFamilies !== undefined) {
    const provider = PROVIDERS.get(group) ?? fail(where, 'unsupported-combination',
      `instanceFamilies is set, but we know no family label of ${show(group)}; name your provider's label in requirements`);
    wanted[provider.labels.family] = instanceFamilies;
  }
  return Object.entries(wanted).sort().map(([key, given]) => {
    const values = setOf(where, `the values of ${key}`, given, labelValue);
    return values.length > 0
      ? { key, operator: 'In', values }
      : fail(where, 'invalid-value', `no value is given for ${key}; list at least one`);
  });
}
