// The objects that give nodes their labels and taints: NodeFeatureRules, Nodes and Karpenter's NodePools.
import { compareBodies, FieldMeanings } from './bodies';
import { Comparison, Context, Deviation, holdersOfPools, namesOf } from './difference';
import { describeValue } from './metadata';
import { Rendered } from '../../manifests/render';
import { listSome, sortedUnique } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { CONFIG_LABELS, LABELS, poolLabelKey, poolTaintKey } from '../../model/names';
import { ClusterModel, Labels, PoolModel } from '../../model/types';
import { changedKeys, same, without } from '../compare';
import { at, listAt, textAt, textMapAt } from '../fields';
import { describeTaint } from '../node-setup';

interface Marks {
  readonly labels: Labels;
  readonly taints: readonly string[];
  /** The nodes that get them. Undefined where that cannot be told; none for nodes that are yet to be started. */
  readonly nodes?: readonly string[];
}

function marksIn(labels: unknown, taints: unknown, nodes?: readonly string[]): Marks {
  return { labels: textMapAt(labels), taints: listAt(taints).map((taint) => describeTaint(textMapAt(taint))), nodes };
}

function nodesMatchedBy(rule: unknown): string[] | undefined {
  const features = listAt(rule, 'matchFeatures');
  const names = listAt(features[0], 'matchExpressions', 'nodename', 'value').map((name) => textAt(name));
  const byName = [{ feature: 'system.name', matchExpressions: { nodename: { op: 'In', value: names } } }];
  return at(rule, 'matchAny') === undefined && same(features, byName) ? names : undefined;
}

function marksOf({ kind, metadata, spec }: KubeObject): Marks[] {
  if (kind === 'Node') {
    return [marksIn(metadata.labels, at(spec, 'taints'), [metadata.name])];
  }
  if (kind === 'NodePool') {
    return [marksIn(at(spec, 'template', 'metadata', 'labels'), at(spec, 'template', 'spec', 'taints'), [])];
  }
  return listAt(spec, 'rules').map((rule) => {
    const marks = marksIn(at(rule, 'labels'), at(rule, 'taints'), nodesMatchedBy(rule));
    const templated = [...textAt(rule, 'labelsTemplate').matchAll(/([\w./-]+)=(\S*)/g)].map(([, key, value]) => [key, value]);
    return { ...marks, labels: { ...Object.fromEntries(templated), ...marks.labels } };
  });
}

/** The pools that these nodes belong to. Those of a pool that does not name its nodes may be any of them. */
function poolsWith({ pools }: ClusterModel, nodes: readonly string[] | undefined): string[] {
  const named = nodes?.length === 0 ? [] : pools.filter((pool) => 'names' in pool.nodes && (!nodes || pool.nodes.names.some((name) => nodes.includes(name))));
  const isUnaccounted = !nodes || (nodes.length > 0 && named.length === 0);
  return namesOf([...named, ...isUnaccounted ? pools.filter((pool) => !('names' in pool.nodes)) : []]);
}

function upsetting(model: ClusterModel, pools: readonly string[]): Pick<Deviation, 'tenants' | 'undoes'> {
  return { tenants: holdersOfPools(model, pools), undoes: { 'set-up': pools, 'taint': pools } };
}

function* compareMarks(declared: Marks, found: Marks, pool: string, model: ClusterModel): Iterable<Deviation> {
  const isOurKey = (key: string): boolean => key === poolLabelKey(model.settings) || CONFIG_LABELS.includes(key);
  for (const key of changedKeys(declared.labels, found.labels).filter((changed) => changed in declared.labels || isOurKey(changed))) {
    const value = found.labels[key];
    const joined = key === poolLabelKey(model.settings) && indexOf(model).pools.has(value) ? [value] : [];
    const problem = describeValue(`the node label ${key}`, declared.labels[key], value);
    yield { field: `labels.${key}`, found: value, problem, ...(isOurKey(key) ? { effect: 'looser', ...upsetting(model, [pool, ...joined]) } : { effect: 'unknown' }) };
  }

  const [lost, added] = [without(declared.taints, found.taints), without(found.taints, declared.taints)];
  if (lost.length > 0) {
    const isGuard = lost.some((taint) => taint.startsWith(`${poolTaintKey(model.settings)}=`));
    yield { field: 'lost taints', found: lost, effect: 'looser', problem: `does not set the taint ${lost.join(', ')}`, undoes: { taint: isGuard ? [pool] : [] } };
  }
  if (added.length > 0) {
    yield { field: 'added taints', found: added, effect: 'stricter', problem: `also sets the taint ${added.join(', ')}` };
  }

  const wanted = declared.nodes ?? [];
  const strangers = found.nodes && without(found.nodes, wanted);
  if (strangers?.length !== 0 || without(wanted, found.nodes ?? []).length > 0) {
    yield {
      field: 'nodes',
      found: found.nodes,
      effect: found.nodes ? 'looser' : 'unknown',
      problem: `does not match exactly ${listSome(wanted, 3)}${strangers?.length ? `, but also ${listSome(strangers, 3)}` : ''}`,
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
    const taken = poolsWith(model, nodes).filter((name) => !isProvisioned || (nodes && 'names' in (indexOf(model).pools.get(name) as PoolModel).nodes));
    const difference = { field: `marks[${index}]`, found: [labels, nodes], promise: 'nodes' } as const;
    if (pool !== undefined && (!isProvisioned || taken.length > 0)) {
      const affected = sortedUnique([pool, ...taken]);
      yield { ...difference, effect: 'looser', problem: `puts nodes into pool ${pool} that were not declared`, ...upsetting(model, affected) };
    } else if (configs.length > 0 && taken.length > 0) {
      yield { ...difference, effect: 'unknown', problem: `sets ${configs.join(', ')} on nodes that may be a pool's`, ...upsetting(model, taken) };
    }
  }
}

/** What `marksOf` reads, and what bears on no promise. */
const MEANINGS: Record<string, FieldMeanings> = {
  Node: { ignored: /^spec$/ },
  NodeFeatureRule: { ignored: /^spec\.rules$/ },
  NodePool: {
    ignored: /^spec\.(disruption|weight|template\.metadata|template\.spec\.(taints|startupTaints|expireAfter|terminationGracePeriod|requirements))$/,
    limits: /^spec\.limits\./,
  },
};

/** Requirements are ANDed, so one more only narrows the choice of machines. */
function* compareRequirements(expected: KubeObject, found: KubeObject): Iterable<Deviation> {
  const [declared, actual] = [expected, found].map((object) => listAt(object, 'spec', 'template', 'spec', 'requirements'));
  const meets = (wanted: unknown): boolean => actual.some((given) => same(given, wanted) || (
    at(given, 'key') === at(wanted, 'key') && [given, wanted].every((term) => at(term, 'operator') === 'In')
    && listAt(given, 'values').every((value) => listAt(wanted, 'values').includes(value))
  ));
  if (!same(declared, actual)) {
    yield { field: 'requirements', found: actual, effect: declared.every(meets) ? 'stricter' : 'unknown', problem: 'has other requirements than were declared' };
  }
}

/** One more only makes pods wait longer. Without a declared one, they can start before the node is ready for them. */
function* compareStartupTaints(expected: KubeObject, found: KubeObject): Iterable<Deviation> {
  const [declared, actual] = [expected, found].map((object) => marksIn({}, at(object, 'spec', 'template', 'spec', 'startupTaints')).taints);
  const lost = without(declared, actual);
  if (lost.length > 0) {
    yield { field: 'lost startupTaints', found: lost, effect: 'looser', problem: `does not set the start-up taint ${lost.join(', ')}` };
  }
}

function* compare({ object, pool = '' }: Rendered, found: KubeObject, { model }: Context): Iterable<Deviation> {
  const [[declared], given] = [marksOf(object), marksOf(found)];
  if (declared) {
    yield* compareMarks(declared, given.shift() ?? { labels: {}, taints: [], nodes: [] }, pool, model);
  }
  yield* undeclaredMarks(given, model);
  yield* compareRequirements(object, found);
  yield* compareStartupTaints(object, found);
  yield* compareBodies(object, found, MEANINGS[object.kind]);
}

export const nodeComparison: Comparison = {
  purpose: ({ pool = '' }) => ({ promise: 'nodes', whenMissing: 'looser', upholds: { 'set-up': [pool], 'taint': [pool] } }),
  compare,
};

/** A Node's labels are its marks. */
export const nodeObjectComparison: Comparison = { ...nodeComparison, ownKeys: (key) => key !== LABELS.stage && !key.startsWith('argocd.') };

export const foreignMarks = (object: KubeObject, { model }: Context): Iterable<Deviation> => undeclaredMarks(marksOf(object), model);
