// The configs and toolkits that NVIDIA's agents may have, across all the stacks of a view.
import { NodeFacts } from './snapshot/nodes';
import { Snapshot } from './snapshot/snapshot';
import { configMapOf, defaultKeyOf, pluginConfigOf, pluginConfigs, pluginOf } from './stack';
import { ClusterView } from './view';
import { hasVariable, withDefaults } from '../../kube/files';
import { GKE_LABEL } from '../../model/discovered-labels';
import { BUILT_IN_MIG_MAP, ConfigMap, ConfigSource, PluginInstall } from '../../nvidia/installs';
import { PluginConfig } from '../../nvidia/plugin-config';
import { Toolkit, toolkitOf } from '../../nvidia/toolkit';

/** A config that Flux completes from the cluster cannot be judged. */
export const isIncomplete = (text = ''): boolean => hasVariable(withDefaults(text));

export function configSources({ stacks }: ClusterView): ConfigSource[] {
  return stacks
    .flatMap(({ plugins, migManager }) => [...plugins, ...(migManager ? [migManager] : [])])
    .filter(({ configMap }) => configMap);
}

/** A ConfigMap of the name that a reader wants, in another namespace. */
export function namesakeOf({ snapshot }: ClusterView, { configMap }: ConfigSource): ConfigMap | undefined {
  return snapshot.all('ConfigMap').find(({ metadata }) => metadata.name === configMap);
}

/** Configs that no known reader names, as map and key. Generated ones are left out. */
export function unreadConfigs(view: ClusterView, looksLike: (text: string) => boolean): Array<[ConfigMap, string]> {
  const { snapshot } = view;
  const read = new Set(configSources(view).map((source) => configMapOf(snapshot, source)));
  const isGenerated = ({ metadata: { name, ownerReferences } }: ConfigMap): boolean =>
    Boolean(ownerReferences) || name === BUILT_IN_MIG_MAP || snapshot.nodes.has(name.replace(/-mig-config$/, ''));
  return [...snapshot.everyCopy('ConfigMap'), ...snapshot.looseConfigs]
    .filter((map) => !read.has(map) && !isGenerated(map))
    .flatMap((map) =>
      Object.entries(map.data ?? {})
        .filter(([, text]) => looksLike(text))
        .map(([key]): [ConfigMap, string] => [map, key]),
    );
}

/**
 * Every config that some node may get, with undefined for a plugin that runs without one. Empty if they cannot be seen.
 */
export function possibleConfigs(snapshot: Snapshot, plugin: PluginInstall): Array<PluginConfig | undefined> {
  const map = configMapOf(snapshot, plugin);
  if (!map) {
    return plugin.configMap ? [] : [undefined];
  }
  const configs = [...pluginConfigs(map).values()].map(({ config }) => config);
  return configs.includes(undefined) ? [] : [...configs, ...(defaultKeyOf(plugin, map) ? [] : [undefined])];
}

/** Undefined for another vendor's cards, and under GKE's own plugin, which mounts devices without NVIDIA's runtime. */
export function toolkitOn({ snapshot, stack, gpuNodes }: ClusterView, node: NodeFacts): Toolkit | undefined {
  if (gpuNodes.get(node.name)?.hardware.isOtherVendors) {
    return undefined;
  }
  const plugin = pluginOf(stack, node);
  const isGke = !stack.operator && !plugin?.owner && `${GKE_LABEL}accelerator` in node.labels;
  return isGke ? undefined : toolkitOf(stack.operator, plugin, pluginConfigOf(snapshot, plugin, node));
}

/** Every toolkit that a repository's pod may meet. */
export function toolkitsOf({ snapshot, stacks }: ClusterView): Toolkit[] {
  return stacks.flatMap((stack) =>
    (stack.plugins.length > 0 ? stack.plugins : [undefined]).map((plugin) =>
      toolkitOf(stack.operator, plugin, pluginConfigOf(snapshot, plugin, { labels: {} })),
    ),
  );
}
