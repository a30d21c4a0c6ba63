// The device plugin's configs: whether it finds them, accepts them, and has loaded them.
import { absentMapFindings, ADD_OR_RELABEL } from './config-maps';
import { describeRef, ObjectRef, refOf } from '../../../kube/object';
import { isOurs } from '../../../model/names';
import { labelAbout } from '../../../nvidia/discovery';
import { ConfigMap, PluginInstall } from '../../../nvidia/installs';
import { NVIDIA } from '../../../nvidia/names';
import { ignoredIn, looksLikePluginConfig, PluginConfig, refusalsOf, sharingIn } from '../../../nvidia/plugin-config';
import { asShared, unshared } from '../../../nvidia/resources';
import { located } from '../../../outcome/finding';
import { isIncomplete, unreadConfigs } from '../../../readings/estate/configs';
import { NodeFacts, nodeRef } from '../../../readings/estate/snapshot/nodes';
import {
  configMapOf,
  defaultKeyOf,
  pluginConfigOn,
  pluginConfigs,
  pluginOf,
  Stack,
} from '../../../readings/estate/stack';
import { ClusterView, GpuNode } from '../../../readings/estate/view';
import { groupBy } from '../../../util/collections';
import { AuditFinding, finding, guess } from '../findings';

/** Who gets a config. */
interface Audience {
  readonly nodes: readonly ObjectRef[];
  readonly isUsed: boolean;
  readonly migStrategy?: string;
}

export function* pluginConfigFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const stack of view.stacks) {
    for (const plugin of stack.plugins) {
      yield* installFindings(view, stack, plugin);
    }
  }
  // In a cluster, a config that nothing reads does no harm beyond that.
  for (const [map, key] of view.snapshot.isRepository ? unreadConfigs(view, looksLikePluginConfig) : []) {
    yield* contentFindings(view, map, key, { nodes: [], isUsed: false });
  }
  for (const node of view.gpuNodes.values()) {
    yield* loadFindings(node, pluginConfigOn(view, node));
  }
}

function* installFindings(view: ClusterView, stack: Stack, plugin: PluginInstall): Iterable<AuditFinding> {
  const { snapshot, gpuNodes } = view;
  const labelOf = ({ labels }: NodeFacts): string => labels[NVIDIA.pluginConfigLabel] ?? '';
  // A node whose agents have failed may show no sign of GPUs but its label.
  const served = [...snapshot.nodes.values()].filter(
    (node) => (labelOf(node) || gpuNodes.has(node.name)) && pluginOf(stack, node) === plugin,
  );
  const byLabel = new Map([...groupBy(served, labelOf)].map(([label, nodes]) => [label, nodes.map(nodeRef)]));
  const unlabelled = byLabel.get('') ?? [];
  byLabel.delete('');
  const map = configMapOf(snapshot, plugin);
  if (!plugin.configMap) {
    for (const [label, nodes] of byLabel) {
      yield finding(
        'missing-config',
        nodes,
        `${NVIDIA.pluginConfigLabel}=${label} has no effect, since the device plugin reads no ConfigMap`,
        "set the device plugin's config.name, or remove the label",
      );
    }
    return;
  }
  if (!map) {
    yield* absentMapFindings(
      view,
      plugin,
      'device plugin',
      plugin.owner ? served.map(nodeRef) : [...byLabel.values()].flat(),
    );
    return;
  }

  const ref = refOf(map);
  const configs = pluginConfigs(map);
  const defaultKey = defaultKeyOf(plugin, map);
  for (const [label, nodes] of [...byLabel].filter(([key]) => !configs.has(key))) {
    yield finding(
      'missing-config',
      [...nodes, ref],
      `${NVIDIA.pluginConfigLabel}=${label} stops the device plugin: ${describeRef(ref)} has no such key`,
      ADD_OR_RELABEL,
    );
  }
  const needsDefault = unlabelled.length > 0 || snapshot.nodes.size === 0;
  if (defaultKey && !configs.has(defaultKey) && needsDefault) {
    const found = finding(
      'missing-config',
      [...unlabelled, ref],
      `the device plugin's default config ${defaultKey} stops the device plugin: ${describeRef(ref)} has no such key`,
      ADD_OR_RELABEL,
    );
    yield located(snapshot.isPatched ? guess(found, 'a kustomization corrects that') : found, plugin.locate, [
      'default',
    ]);
  }
  for (const key of configs.keys()) {
    const nodes = [...(byLabel.get(key) ?? []), ...(key === defaultKey ? unlabelled : [])];
    const isUsed = nodes.length > 0 || (key === defaultKey && needsDefault);
    yield* contentFindings(view, map, key, { nodes, isUsed, migStrategy: plugin.migStrategy });
  }
}

function* contentFindings(
  { snapshot }: ClusterView,
  map: ConfigMap,
  key: string,
  { nodes, isUsed, migStrategy }: Audience,
): Iterable<AuditFinding> {
  if (isIncomplete(map.data?.[key])) {
    return;
  }
  const { config, problem: unreadable } = pluginConfigs(map).get(key) ?? {};
  const objects = [...nodes, refOf(map)];
  const subject =
    map.kind === 'File' ? `the config in ${map.metadata.name}` : `the config ${key} of ${describeRef(refOf(map))}`;
  const refusals = config
    ? [...refusalsOf(config, migStrategy)]
    : [{ field: [], problem: `it is broken (${unreadable})` }];
  for (const { field, problem } of refusals) {
    const found = finding(
      config ? 'invalid-config' : 'missing-config',
      objects,
      `the device plugin refuses ${subject}: ${problem}`,
      'correct it; a config that shares nothing has no sharing block',
    );
    yield located(
      isUsed ? found : { ...found, level: 'warning', message: `${found.message}; no node is known to use it` },
      map,
      ['data', key, ...field],
    );
  }
  if (!config || refusals.length > 0) {
    return;
  }
  for (const { field, problem } of ignoredIn(config, migStrategy)) {
    yield located(
      finding('config-ignored', objects, `in ${subject}, the device plugin ignores ${problem}`, 'correct or remove it'),
      map,
      ['data', key, ...field],
    );
  }
  // Where there are nodes, they show what the name stands for.
  const sharing = snapshot.nodes.size === 0 && !isOurs(map) ? sharingIn(config, NVIDIA.gpu) : undefined;
  if (sharing && !sharing.renamed) {
    const found = finding(
      'gpu-is-share',
      objects,
      `${NVIDIA.gpu} is a share by ${sharing.block === 'mps' ? 'MPS' : 'time-slicing'}, ` +
        `not a GPU (${sharing.replicas} replicas in ${subject})`,
      `set renameByDefault there, so that shares are ${NVIDIA.gpu}.shared`,
    );
    yield located(isUsed ? found : guess(found, 'no node uses that config'), map, ['data', key, ...sharing.field]);
  }
}

/** The plugin reads its config when it starts or the node's label changes, and never after an edit. */
function* loadFindings(node: GpuNode, config: PluginConfig | undefined): Iterable<AuditFinding> {
  const live = [...node.hardware.offers.keys()].filter(
    (resource) => resource.startsWith(NVIDIA.prefix) && !node.unavailable.includes(resource),
  );
  for (const resource of config && !node.registration ? live : []) {
    const base = unshared(resource);
    const { replicas = 1, renamed = false } = sharingIn(config, base) ?? {};
    const wanted = renamed ? asShared(base) : base;
    const label = labelAbout(base, 'replicas');
    const discovered = Number(node.labels[label] ?? 0);
    const differs =
      discovered > 0 && discovered !== replicas && `${label}=${discovered}, but its config says ${replicas}`;
    const problem = live.includes(wanted) ? differs : `${resource}, but its config gives ${wanted}`;
    if (problem) {
      yield finding(
        'config-not-applied',
        [nodeRef(node)],
        `the device plugin's config has not taken effect: the node has ${problem}`,
        'restart the device plugin and GPU Feature Discovery on it, since neither reloads an edited ConfigMap',
      );
    }
  }
}
