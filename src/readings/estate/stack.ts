// How NVIDIA's software is set up: by the GPU Operator, by a device plugin on its own, or not at all.
import { NodeFacts } from './snapshot/nodes';
import { Snapshot } from './snapshot/snapshot';
import { selects } from '../../kube/scheduling';
import { MIG_CONFIG_MAP, PLUGIN_CONFIG_MAP } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { DISCOVERED, hasDeployLabel } from '../../nvidia/discovery';
import {
  BUILT_IN_MIG_MAP,
  ConfigMap,
  ConfigSource,
  operandSource,
  Operator,
  operatorOfPolicy,
  operatorOfRelease,
  PluginInstall,
  pluginOfOperator,
  pluginOfRelease,
  pluginsOfDaemonSet,
} from '../../nvidia/installs';
import { entriesOf, MigEntry, parseMigFile } from '../../nvidia/mig-config';
import { MIG_FILE_KEY, NVIDIA } from '../../nvidia/names';
import { MIG_DISABLED } from '../../nvidia/node-configs';
import { parsePluginConfig, PluginConfig } from '../../nvidia/plugin-config';
import { memoize } from '../../util/collections';

export interface Stack {
  readonly operator?: Operator;
  /** The operator's. Empty where a repository does not say. */
  readonly namespace: string;
  readonly plugins: readonly PluginInstall[];
  /** Undefined where no MIG manager is known to run. Without a ConfigMap it uses its built-in configs. */
  readonly migManager?: ConfigSource;
}

/** A cluster has one. A repository has one for each operator that it installs, since it may serve several clusters. */
export function stacksOf(snapshot: Snapshot, records?: ClusterModel): [Stack, ...Stack[]] {
  const { isRepository, releases } = snapshot;
  const policies = snapshot.everyCopy('ClusterPolicy').filter(({ status }) => status?.state !== 'ignored');
  const operators = [
    ...(isRepository ? policies : policies.slice(0, 1)).map((policy) =>
      operatorOfPolicy(policy, snapshot.all('DaemonSet'), snapshot.images),
    ),
    ...releases.filter((release) => release.chart === 'operator').map(operatorOfRelease),
  ];
  const plugins = [
    ...snapshot
      .everyCopy('DaemonSet')
      .flatMap((daemonSet) => pluginsOfDaemonSet(daemonSet, snapshot.unstatedNamespace)),
    ...releases.filter((release) => release.chart === 'plugin').map(pluginOfRelease),
  ];
  const usual = records?.settings.operatorNamespace ?? (isRepository ? '' : 'gpu-operator');
  const [first, ...others] = operators.map((operator): Stack => {
    const { devicePlugin, migManager } = operator.spec;
    const namespace = operator.namespace ?? usual;
    return {
      operator,
      namespace,
      plugins: devicePlugin?.enabled === false ? plugins : [pluginOfOperator(operator, namespace)],
      migManager: migManager?.enabled === false ? undefined : operandSource(operator, 'migManager', namespace),
    };
  });
  if (first) {
    const isApart =
      isRepository && plugins.length > 0 && ![first, ...others].some((stack) => stack.plugins === plugins);
    return [first, ...others, ...(isApart ? [{ namespace: usual, plugins }] : [])];
  }
  // The records stand in for the ClusterPolicy.
  const isOurs = records?.settings.gpuStack === 'OPERATOR';
  const recorded = (configMap: string): ConfigSource => ({ namespace: usual, configMap });
  return [
    {
      namespace: usual,
      plugins: isOurs && plugins.length === 0 ? [recorded(PLUGIN_CONFIG_MAP)] : plugins,
      migManager: isOurs ? recorded(MIG_CONFIG_MAP) : undefined,
    },
  ];
}

export const stackOf = (snapshot: Snapshot, records?: ClusterModel): Stack => stacksOf(snapshot, records)[0];

/** The namespaces whose ConfigMaps configure the stack. */
export function configNamespaces({ namespace, plugins, migManager }: Stack): string[] {
  const ofPlugins = plugins.filter(({ configMap }) => configMap).map((plugin) => plugin.namespace);
  return [...new Set([...ofPlugins, ...(migManager ? [namespace] : [])])];
}

export function pluginOf({ plugins }: Stack, node: NodeFacts): PluginInstall | undefined {
  return plugins.find(({ steering }) => !steering || selects(steering, node));
}

/** Where a repository leaves either namespace open, the name alone decides. */
export function configMapOf(
  snapshot: Snapshot,
  { namespace, configMap, embedded }: ConfigSource,
): ConfigMap | undefined {
  if (embedded || !configMap) {
    return embedded;
  }
  const isOpen = ({ metadata }: ConfigMap): boolean =>
    metadata.name === configMap && !(namespace && metadata.namespace);
  return (
    snapshot.get('ConfigMap', configMap, namespace) ??
    (snapshot.isRepository ? snapshot.all('ConfigMap').find(isOpen) : undefined)
  );
}

export const pluginConfigs = memoize(
  ({ data = {} }: ConfigMap) => new Map(Object.entries(data).map(([key, text]) => [key, parsePluginConfig(text, key)])),
);

export const migFileOf = memoize(({ data }: ConfigMap) => parseMigFile(data?.[MIG_FILE_KEY] ?? ''));

/**
 * The key that a node without a label gets. The plugin's own chart falls back to `default`, and then to the only key.
 */
export function defaultKeyOf({ defaultKey, steering }: PluginInstall, map: ConfigMap | undefined): string | undefined {
  const keys = Object.keys(map?.data ?? {});
  if (!steering || (defaultKey && keys.includes(defaultKey))) {
    return defaultKey || undefined;
  }
  const only = keys.length === 1 ? keys[0] : undefined;
  return keys.includes('default') ? 'default' : (only ?? (defaultKey || undefined));
}

export function pluginConfigOf(
  snapshot: Snapshot,
  plugin: PluginInstall | undefined,
  { labels }: Pick<NodeFacts, 'labels'>,
): PluginConfig | undefined {
  const map = plugin && configMapOf(snapshot, plugin);
  return map && pluginConfigs(map).get(labels[NVIDIA.pluginConfigLabel] || (defaultKeyOf(plugin, map) ?? ''))?.config;
}

/** What a snapshot and one of its stacks show together. A `ClusterView` is one. */
interface Installed {
  readonly snapshot: Snapshot;
  readonly stack: Stack;
}

export function pluginConfigOn({ snapshot, stack }: Installed, node: NodeFacts): PluginConfig | undefined {
  return pluginConfigOf(snapshot, pluginOf(stack, node), node);
}

/** Discovery knows best. Otherwise the plugin's own setting overrides that of its config. */
export function migStrategyOn(installed: Installed, node: NodeFacts): string | undefined {
  const started = pluginOf(installed.stack, node)?.migStrategy;
  return node.labels[DISCOVERED.migStrategy] ?? (started || pluginConfigOn(installed, node)?.flags?.migStrategy);
}

/** The ConfigMap that a node's MIG manager reads. Since 26.3 the operator generates the built-in one for each node. */
export function migConfigMapOf(
  snapshot: Snapshot,
  { namespace, migManager }: Stack,
  node: NodeFacts,
): ConfigMap | undefined {
  if (!migManager || migManager.configMap) {
    return migManager && configMapOf(snapshot, migManager);
  }
  return [`${node.name}-mig-config`, BUILT_IN_MIG_MAP]
    .map((name) => snapshot.get('ConfigMap', name, namespace))
    .find(Boolean);
}

export function isMigSelected({ labels }: NodeFacts): boolean {
  return ![undefined, '', MIG_DISABLED.key].includes(labels[NVIDIA.migConfigLabel]);
}

/** The entries of the MIG config that the node names. */
export function migEntriesOf({ snapshot, stack }: Installed, node: NodeFacts): readonly MigEntry[] | undefined {
  const map = migConfigMapOf(snapshot, stack, node);
  return map && entriesOf(migFileOf(map).config, node.labels[NVIDIA.migConfigLabel]);
}

/** Whether the nodes show that the operator runs, where no ClusterPolicy was read. */
export function hasOperatorLabels({ nodes }: Snapshot): boolean {
  return [...nodes.values()].some(({ labels }) => hasDeployLabel(labels));
}
