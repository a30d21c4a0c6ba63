import { sortedBy } from '../../model/collections';
import { fail, listOf, mapOf, setOf, show } from '../../model/input';
import { CAPACITY_TYPE, INSTANCE_TYPE, PROVIDERS } from '../../model/karpenter';
import { inDomain, keyPrefix, labelKey, labels, labelValue, taint } from '../../model/syntax';
import { Labels, NodeRequirement, Taint } from '../../model/types';
import type { KarpenterNodesOptions } from '../nodes';

/** Discovery and the operator rewrite their labels: `nvidia.com/gpu.product` changes with the sharing config. */
export function nodeLabelsInput(where: string, prop: string, value: unknown): Labels {
  const given = labels(where, prop, value);
  const owned = Object.keys(given).find((key) => keyPrefix(key) === 'nvidia.com' || inDomain(keyPrefix(key), 'feature.node.kubernetes.io'));
  return owned === undefined ? given : fail(where, 'reserved-name', `${prop} has '${owned}', which discovery or the GPU Operator owns and rewrites; use a label of your own or your cloud's`);
}

export function taintsInput(where: string, prop: string, value: unknown): Taint[] {
  return distinctTaints(where, sortedBy(listOf(where, prop, value, taint), ({ key, effect }) => `${key} ${effect}`));
}

export function distinctTaints(where: string, taints: Taint[]): Taint[] {
  const repeated = taints.find((one, index) => taints.slice(0, index).some(({ key, effect }) => key === one.key && effect === one.effect));
  return repeated ? fail(where, 'name-collision', `the taint ${repeated.key}:${repeated.effect} appears twice, and a node takes it once; remove one`) : taints;
}

export function requirementsInput(where: string, options: KarpenterNodesOptions): NodeRequirement[] {
  const { instanceTypes, instanceFamilies, requirements, nodeClass: { group } } = options;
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
