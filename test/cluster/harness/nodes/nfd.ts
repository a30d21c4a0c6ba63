import { assertKeys } from './config';
import { Labels, Stack, Taint } from './types';
import { ofKind } from '../objects';

interface Rule {
  name: string;
  labels?: Labels;
  taints?: Taint[];
  matchFeatures?: { feature: string; matchExpressions?: Record<string, { op: string; value?: string[] }> }[];
  matchAny?: Pick<Rule, 'matchFeatures'>[];
}

/** The labels and taints that Node Feature Discovery gives a node. Like NFD, drops those that it may not write. */
export function discover(
  nodeName: string,
  { objects = [], operatorValues = {} }: Stack,
): { labels: Labels; taints: Taint[] } {
  const master = operatorValues['node-feature-discovery']?.master;
  // The chart turns the outer settings into flags, which override the config file.
  const extraNamespaces = (master?.extraLabelNs?.length ? master.extraLabelNs : master?.config?.extraLabelNs) ?? [];
  const taintsEnabled = master?.enableTaints || master?.config?.enableTaints;

  const rules = ofKind(objects, 'NodeFeatureRule')
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
    .flatMap((object): Rule[] => object.spec.rules)
    .filter((rule) => matches(rule, nodeName));
  const labels = rules
    .flatMap((rule) => Object.entries(rule.labels ?? {}))
    .map(([key, value]) => [key.includes('/') ? key : `feature.node.kubernetes.io/${key}`, value])
    .filter(
      ([key]) =>
        mayWrite(key, /(^|\.)(feature|profile)\.node\.kubernetes\.io$/) || extraNamespaces.includes(key.split('/')[0]),
    );
  const taints = rules
    .flatMap((rule) => rule.taints ?? [])
    .filter(({ key }) => taintsEnabled && key.includes('/') && mayWrite(key, /(^|\.)feature\.node\.kubernetes\.io$/));
  return { labels: Object.fromEntries(labels), taints };
}

function mayWrite(key: string, ownNamespaces: RegExp): boolean {
  const [namespace] = key.split('/');
  return !/(^|\.)kubernetes\.io$/.test(namespace) || ownNamespaces.test(namespace);
}

function matches(rule: Rule, nodeName: string): boolean {
  assertKeys(rule, `NFD rule ${rule.name} (as far as the stand-in goes)`, 'name labels taints matchFeatures matchAny');
  const allMatch = ({ matchFeatures = [] }: Pick<Rule, 'matchFeatures'>) =>
    matchFeatures.every(({ feature, matchExpressions = {} }) =>
      Object.entries(matchExpressions).every(([element, { op, value = [] }]) => {
        if (feature === 'system.name' && element === 'nodename') {
          if (op === 'In') return value.includes(nodeName);
          if (op === 'NotIn') return !value.includes(nodeName);
          if (op === 'InRegexp') return value.some((pattern) => new RegExp(pattern).test(nodeName));
        }
        throw new Error(
          `NFD rule ${rule.name} matches ${feature} ${element} with ${op}, which the stand-in cannot judge`,
        );
      }),
    );
  return allMatch(rule) && (!rule.matchAny?.length || rule.matchAny.some(allMatch));
}
