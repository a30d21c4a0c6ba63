// The objects that give nodes their labels and taints: NodeFeatureRules, Nodes and Karpenter's NodePools.
import { compareBodies, Meanings } from './bodies';
import {
  Comparison,
  Context,
  Deviation,
  Expected,
  ForeignReading,
  holdersOfPools,
  namesOf,
  Stakes,
} from './difference';
import { describeValue } from './metadata';
import { Typed } from '../../kube/kinds';
import { Labels } from '../../kube/object';
import { LabelRequirement, NodeTaint } from '../../kube/shapes/common';
import { FeatureRule } from '../../kube/shapes/nodes';
import { describeTaint } from '../../kube/taints';
import { indexOf } from '../../model/holdings';
import { LABELS, poolLabelKey, poolTaintKey } from '../../model/names';
import { ClusterModel, PoolModel } from '../../model/types';
import { CONFIG_LABELS } from '../../nvidia/names';
import { listSome, sortedUnique } from '../../util/collections';
import { changedKeys, same, without } from '../../util/compare';

interface Marks {
  readonly labels: Labels;
  readonly taints: readonly string[];
  /** The nodes that get them. Undefined where that cannot be told; none for nodes that are yet to be started. */
  readonly nodes?: readonly string[];
}

type NodePool = Typed<'NodePool'>;
type MarkingKind = 'Node' | 'NodePool' | 'NodeFeatureRule';
type MarksOf<K extends MarkingKind> = (object: Typed<K>) => Marks[];

function marksIn(labels: Labels = {}, taints: readonly NodeTaint[] = [], nodes?: readonly string[]): Marks {
  return { labels, taints: taints.map(describeTaint), nodes };
}

const marksOfNode: MarksOf<'Node'> = ({ metadata, spec }) => [marksIn(metadata.labels, spec?.taints, [metadata.name])];

const marksOfNodePool: MarksOf<'NodePool'> = ({ spec: { template = {} } = {} }) => [
  marksIn(template.metadata?.labels, template.spec?.taints, []),
];

const marksOfRules: MarksOf<'NodeFeatureRule'> = ({ spec: { rules = [] } = {} }) =>
  rules.map((rule) => marksIn({ ...templatedLabels(rule), ...rule.labels }, rule.taints, nodesMatchedBy(rule)));

function templatedLabels({ labelsTemplate = '' }: FeatureRule): Labels {
  const pairs = [...labelsTemplate.matchAll(/([\w./-]+)=(\S*)/g)];
  return Object.fromEntries(pairs.map(([, key, value]) => [key, value]));
}

function nodesMatchedBy({ matchFeatures = [], matchAny }: FeatureRule): readonly string[] | undefined {
  const names = matchFeatures[0]?.matchExpressions?.nodename?.value ?? [];
  const byName = [{ feature: 'system.name', matchExpressions: { nodename: { op: 'In', value: names } } }];
  return matchAny === undefined && same(matchFeatures, byName) ? names : undefined;
}

/** The pools that these nodes belong to. Those of a pool that does not name its nodes may be any of them. */
function poolsWith({ pools }: ClusterModel, nodes: readonly string[] | undefined): string[] {
  const named =
    nodes?.length === 0
      ? []
      : pools.filter(
          (pool) => 'names' in pool.nodes && (!nodes || pool.nodes.names.some((name) => nodes.includes(name))),
        );
  const isUnaccounted = !nodes || (nodes.length > 0 && named.length === 0);
  return namesOf([...named, ...(isUnaccounted ? pools.filter((pool) => !('names' in pool.nodes)) : [])]);
}

function upsetting(model: ClusterModel, pools: readonly string[]): Stakes {
  return { tenants: holdersOfPools(model, pools), undoes: { 'set-up': pools, 'taint': pools } };
}

function* compareMarks(declared: Marks, found: Marks, pool: string, model: ClusterModel): Iterable<Deviation> {
  const isOurKey = (key: string): boolean => key === poolLabelKey(model.settings) || CONFIG_LABELS.includes(key);
  for (const key of changedKeys(declared.labels, found.labels).filter(
    (changed) => changed in declared.labels || isOurKey(changed),
  )) {
    const value = found.labels[key];
    const joined = key === poolLabelKey(model.settings) && indexOf(model).pools.has(value) ? [value] : [];
    const problem = describeValue(`the node label ${key}`, declared.labels[key], value);
    yield {
      field: `labels.${key}`,
      found: value,
      problem,
      ...(isOurKey(key) ? { effect: 'looser', ...upsetting(model, [pool, ...joined]) } : { effect: 'unknown' }),
    };
  }

  const [lost, added] = [without(declared.taints, found.taints), without(found.taints, declared.taints)];
  if (lost.length > 0) {
    const isGuard = lost.some((taint) => taint.startsWith(`${poolTaintKey(model.settings)}=`));
    yield {
      field: 'lost taints',
      found: lost,
      effect: 'looser',
      problem: `does not set the taint ${lost.join(', ')}`,
      undoes: { taint: isGuard ? [pool] : [] },
    };
  }
  if (added.length > 0) {
    yield {
      field: 'added taints',
      found: added,
      effect: 'stricter',
      problem: `also sets the taint ${added.join(', ')}`,
    };
  }

  const wanted = declared.nodes ?? [];
  const strangers = found.nodes && without(found.nodes, wanted);
  if (strangers?.length !== 0 || without(wanted, found.nodes ?? []).length > 0) {
    yield {
      field: 'nodes',
      found: found.nodes,
      effect: found.nodes ? 'looser' : 'unknown',
      problem:
        'does not match exactly ' +
        `${listSome(wanted, 3)}${strangers?.length ? `, but also ${listSome(strangers, 3)}` : ''}`,
      ...upsetting(model, sortedUnique([pool, ...poolsWith(model, strangers)])),
    };
  }
}

/** Marks beyond the declared ones. Where something else provisions a pool's nodes, labelling them is its job. */
function* undeclaredMarks(all: readonly Marks[], model: ClusterModel): Iterable<Deviation> {
  for (const [index, { labels, nodes }] of all.entries()) {
    const pool: string | undefined = labels[poolLabelKey(model.settings)];
    const configs = CONFIG_LABELS.filter((key) => key in labels);
    const source = indexOf(model).pools.get(pool)?.nodes;
    const isProvisioned = source?.kind === 'provisioned' && source.count > 0;
    const taken = poolsWith(model, nodes).filter(
      (name) => !isProvisioned || (nodes && 'names' in (indexOf(model).pools.get(name) as PoolModel).nodes),
    );
    const difference = { field: `marks[${index}]`, found: [labels, nodes] };
    if (pool !== undefined && (!isProvisioned || taken.length > 0)) {
      const affected = sortedUnique([pool, ...taken]);
      yield {
        ...difference,
        effect: 'looser',
        problem: `puts nodes into pool ${pool} that were not declared`,
        ...upsetting(model, affected),
      };
    } else if (configs.length > 0 && taken.length > 0) {
      yield {
        ...difference,
        effect: 'unknown',
        problem: `sets ${configs.join(', ')} on nodes that may be a pool's`,
        ...upsetting(model, taken),
      };
    }
  }
}

function narrows(given: LabelRequirement, wanted: LabelRequirement): boolean {
  const areLists = given.key === wanted.key && given.operator === 'In' && wanted.operator === 'In';
  return same(given, wanted) || (areLists && without(given.values ?? [], wanted.values ?? []).length === 0);
}

/** Requirements are ANDed, so one more only narrows the choice of machines. */
function* compareRequirements(expected: NodePool, found: NodePool): Iterable<Deviation> {
  const [declared, actual] = [expected, found].map(({ spec }) => spec?.template?.spec?.requirements ?? []);
  const meets = (wanted: LabelRequirement): boolean => actual.some((given) => narrows(given, wanted));
  if (!same(declared, actual)) {
    yield {
      field: 'requirements',
      found: actual,
      effect: declared.every(meets) ? 'stricter' : 'unknown',
      problem: 'has other requirements than were declared',
    };
  }
}

/** One more only makes pods wait longer. Without a declared one, they can start before the node is ready for them. */
function* compareStartupTaints(expected: NodePool, found: NodePool): Iterable<Deviation> {
  const [declared, actual] = [expected, found].map(({ spec }) =>
    (spec?.template?.spec?.startupTaints ?? []).map(describeTaint),
  );
  const lost = without(declared, actual);
  if (lost.length > 0) {
    yield {
      field: 'lost startupTaints',
      found: lost,
      effect: 'looser',
      problem: `does not set the start-up taint ${lost.join(', ')}`,
    };
  }
}

/** It may mark any node in any way. */
const atWorst = (_: object, model: ClusterModel): Stakes => upsetting(model, namesOf(model.pools));

/** @param meanings ignores what `marksOf` and `compareMore` read, and what bears on no promise */
function byMarks<K extends MarkingKind>(
  marksOf: MarksOf<K>,
  meanings: Meanings,
  compareMore: (expected: Typed<K>, found: Typed<K>) => Deviation[] = () => [],
): Comparison<K> {
  function* compare({ object, pool = '' }: Expected<K>, found: Typed<K>, { model }: Context): Iterable<Deviation> {
    const [[declared], given] = [marksOf(object), marksOf(found)];
    if (declared) {
      yield* compareMarks(declared, given.shift() ?? marksIn({}, [], []), pool, model);
    }
    yield* undeclaredMarks(given, model);
    yield* compareMore(object, found);
    yield* compareBodies(object, found, meanings);
  }
  return {
    purpose: ({ pool = '' }) => ({
      promise: 'nodes',
      whenMissing: 'looser',
      upholds: { 'set-up': [pool], 'taint': [pool] },
    }),
    compare,
    atWorst,
  };
}

export const nodeRuleComparison = byMarks(marksOfRules, { spec: { rules: 'ignored' } });

/** A Node's labels are its marks. */
export const nodeComparison: Comparison<'Node'> = {
  ...byMarks(marksOfNode, { spec: 'ignored' }),
  ownKeys: (key) => key !== LABELS.stage && !key.startsWith('argocd.'),
};

const NODE_POOL: Meanings = {
  spec: {
    disruption: 'ignored',
    weight: 'ignored',
    limits: 'limit',
    template: {
      metadata: 'ignored',
      spec: {
        taints: 'ignored',
        startupTaints: 'ignored',
        requirements: 'ignored',
        expireAfter: 'ignored',
        terminationGracePeriod: 'ignored',
      },
    },
  },
};

export const nodePoolComparison = byMarks(marksOfNodePool, NODE_POOL, (expected, found) => [
  ...compareRequirements(expected, found),
  ...compareStartupTaints(expected, found),
]);

function foreignMarks<K extends MarkingKind>(marksOf: MarksOf<K>): ForeignReading<K> {
  return { promise: 'nodes', read: (object, { model }) => undeclaredMarks(marksOf(object), model), atWorst };
}

export const foreignNode = foreignMarks(marksOfNode);
export const foreignNodePool = foreignMarks(marksOfNodePool);
export const foreignNodeRule = foreignMarks(marksOfRules);
