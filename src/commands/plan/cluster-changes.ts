import { Change, change } from './change';
import { allowances, alongScale, MODES } from './compare';
import { priorityChanges } from './priority-changes';
import { migStrategy, sharedPriorityClasses, toolkitHardened } from '../../model/posture';
import { ClusterModel, ClusterSettings } from '../../model/types';
import { publishedEscapes } from '../../nvidia/advisories';
import { CLUSTER } from '../../readings/phrases';
import { isEarlier } from '../../releases';
import { changedKeys, without } from '../../util/compare';
import { show } from '../../util/data';

// A setting that is in neither list counts as disruptive, so that a new one is never passed over.
const JUDGED_ELSEWHERE = [
  'tolerationOnly',
  'shareUsage',
  'enforcement',
  'systemNamespaces',
  'reservedTaints',
  'priorityClasses',
  'priorityLevels',
  'runtimeClasses',
  'operator',
  'dns',
  'nodeLabelPrefix',
  'nodeTaintPrefix',
  'queueing',
  'trimmings',
  'earlier',
];
const HARMLESS = ['name', 'writtenBy', 'kubernetesVersion', 'region', 'recordNamespace', 'acknowledged', 'monitoring'];

const describeStep = (key: string, before: unknown, after: unknown): string =>
  `${key} goes from ${show(before ?? 'none')} to ${show(after ?? 'none')}`;

export function* clusterChanges(before: ClusterModel, after: ClusterModel): Iterable<Change> {
  const [from, to] = [before.settings, after.settings];
  yield* alongScale(CLUSTER, 'enforcement', MODES, from.enforcement, to.enforcement);
  yield* allowances(CLUSTER, 'namespaces with GPUs on any pool', from.systemNamespaces, to.systemNamespaces);
  yield* allowances(CLUSTER, 'priority classes', sharedPriorityClasses(from), sharedPriorityClasses(to));
  yield* allowances(CLUSTER, 'runtime classes', from.runtimeClasses, to.runtimeClasses);
  const unpinned = ({ tolerationOnly }: ClusterSettings): string[] =>
    tolerationOnly ? ['those that tolerate only granted pools'] : [];
  yield* allowances(CLUSTER, 'GPU pods without a selector', unpinned(from), unpinned(to));
  const readable = ({ shareUsage }: ClusterSettings): string[] =>
    shareUsage ? ['all pods, nodes and quotas, and the declaration'] : [];
  yield* allowances(CLUSTER, 'objects that every tenant may read', readable(from), readable(to));
  // A reserved taint is the opposite of an allowance.
  yield* allowances(CLUSTER, 'tolerations', to.reservedTaints, from.reservedTaints);
  yield* priorityChanges(from, to);
  yield* operatorChanges(from, to);
  yield* queueingChanges(from, to);
  yield* trimmingChanges(from, to);
  if (
    to.gpuStack === 'OPERATOR' &&
    to.allocation === 'DEVICE_PLUGIN' &&
    before.pools.length > 0 &&
    migStrategy(before) !== migStrategy(after)
  ) {
    yield change(
      'stack-changed',
      CLUSTER,
      `${describeStep("the operator's mig.strategy", migStrategy(before), migStrategy(after))}; ` +
        'apply the new values, which restart the device plugin on every node',
    );
  }
  for (const key of changedKeys(from, to).filter((name) => !JUDGED_ELSEWHERE.includes(name))) {
    yield change(
      HARMLESS.includes(key) ? 'other-change' : 'stack-changed',
      CLUSTER,
      describeStep(key, from[key], to[key]) + (key === 'allocation' ? NO_MIGRATION : ''),
    );
  }
}

const NO_MIGRATION = '; NVIDIA has no way from one to the other on a running cluster, so move to a new one';

function* operatorChanges(from: ClusterSettings, to: ClusterSettings): Iterable<Change> {
  for (const key of changedKeys(from.operator, to.operator)) {
    if (key === 'extraPluginConfigs' || key === 'extraMigConfigs') {
      const gone = Object.keys(from.operator[key] ?? {}).filter((name) => !Object.hasOwn(to.operator[key] ?? {}, name));
      yield gone.length > 0
        ? change(
            'config-key-removed',
            CLUSTER,
            `operator.${key} loses ${gone.join(', ')}, and the agent fails on any node that still names one; ` +
              'relabel the nodes first',
          )
        : change(
            'stack-changed',
            CLUSTER,
            `operator.${key} changes; a node that names one of these configs takes it when its agent next starts`,
          );
      continue;
    }
    yield change(
      'stack-changed',
      CLUSTER,
      `${describeStep(`operator.${key === 'operator' ? 'pin' : key}`, from.operator[key], to.operator[key])}; ` +
        'the operator restarts its agents, and evicts GPU pods for a new driver',
    );
  }
  if (toolkitHardened(from) && !toolkitHardened(to)) {
    yield change('control-weakened', CLUSTER, "the operator's values no longer harden the container toolkit");
  }
  for (const component of ['operator', 'toolkit'] as const) {
    const [old, current] = [from, to].map(({ operator }) =>
      publishedEscapes(component, operator[component].version ?? ''),
    );
    const opened = without(current, old);
    if (opened.length > 0) {
      yield change(
        'control-weakened',
        CLUSTER,
        `${component} ${to.operator[component].version} has published container escapes (${opened.join(', ')})`,
      );
    }
  }
}

function* queueingChanges({ queueing: from }: ClusterSettings, { queueing: to }: ClusterSettings): Iterable<Change> {
  if (from && to) {
    for (const key of changedKeys(from, to)) {
      yield change(
        'stack-changed',
        CLUSTER,
        key === 'pools'
          ? `${describeStep('queueing.pools', from.pools ?? 'all', to.pools ?? 'all')}; ` +
              'synthesize and roll out the workloads on those that change'
          : describeStep(`queueing.${key}`, from[key], to[key]),
      );
    }
  } else if (to) {
    yield change(
      'stack-changed',
      CLUSTER,
      'GPU pods must now wait in a queue; install Kueue first, then synthesize and roll out the workloads again',
    );
  } else if (from) {
    yield change(
      'stack-changed',
      CLUSTER,
      'the queues are removed, and workloads that still name one wait forever; synthesize and roll them out again',
    );
  }
}

function* trimmingChanges(from: ClusterSettings, to: ClusterSettings): Iterable<Change> {
  const [old, current] = [from.trimmings ?? {}, to.trimmings ?? {}];
  for (const key of isEarlier(from) || isEarlier(to) ? [] : changedKeys(old, current)) {
    yield key === 'operatorValues'
      ? change('stack-changed', CLUSTER, 'operator.values change, which may restart its agents; review those values')
      : change('other-change', CLUSTER, describeStep(key, old[key], current[key]));
  }
}
