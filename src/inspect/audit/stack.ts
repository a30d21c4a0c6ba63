// How NVIDIA's software is set up: by the GPU Operator, by a device plugin on its own, or not at all.
import { posix } from 'node:path';
import { load } from 'js-yaml';
import { allContainers } from './snapshot/pods';
import { selects, Steering, steeringOf } from './snapshot/scheduling';
import { NodeFacts, Snapshot } from './snapshot/snapshot';
import { memoize } from '../../model/collections';
import { MIG_CONFIG_MAP, NVIDIA, PLUGIN_CONFIG_MAP } from '../../model/names';
import { MIG_DISABLED } from '../../model/node-configs';
import { ClusterModel } from '../../model/types';
import { atLeast } from '../../model/versions';
import { Typed } from '../shapes';
import { conform, Of, Shape } from '../shapes/shape';

const SHARING = { resources: [{ name: 'text', replicas: 'number' }] } as const;
const PLUGIN_CONFIG = { flags: { migStrategy: 'text' }, sharing: { timeSlicing: SHARING, mps: SHARING } } as const;
const MIG_ENTRY = { 'device-filter': 'any', 'mig-enabled': 'flag', 'mig-devices': { '*': 'number' } } as const;
const MIG_FILE = { 'mig-configs': { '*': [MIG_ENTRY] } } as const;

export type PluginConfig = Of<typeof PLUGIN_CONFIG>;
export type MigEntry = Of<typeof MIG_ENTRY>;
type ConfigMap = Typed<'ConfigMap'>;

export const ACCEPT_VARIABLE = 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED';

export interface PluginInstall {
  readonly namespace: string;
  readonly configMap?: string;
  readonly defaultKey?: string;
  /** Overrides that of any config. */
  readonly migStrategy?: string;
  readonly steering?: Steering;
}

export interface Stack {
  readonly policy?: Typed<'ClusterPolicy'>;
  readonly operatorVersion?: string;
  /** The operator's. */
  readonly namespace: string;
  readonly plugins: readonly PluginInstall[];
  /** Undefined where no MIG manager is known to run. Without a ConfigMap it uses its built-in configs. */
  readonly migManager?: { readonly configMap?: string };
  readonly toolkitIgnoresVariable: boolean;
  /** Whether a pod needs a runtime class to get NVIDIA's runtime. */
  readonly runtimeIsOptIn: boolean;
}

/** `records` stand in for the ClusterPolicy where there is none. */
export function stackOf(snapshot: Snapshot, records?: ClusterModel): Stack {
  const policy = snapshot.all('ClusterPolicy').find(({ status }) => status?.state !== 'ignored');
  const { cdi, mig, toolkit, devicePlugin, migManager, validator } = policy?.spec ?? {};
  const operatorVersion = policy?.metadata.labels?.['app.kubernetes.io/version'] ?? validator?.version;
  const operand = snapshot.all('DaemonSet').find(({ metadata }) => metadata.name === 'nvidia-operator-validator');
  const namespace = policy?.status?.namespace ?? operand?.metadata.namespace ?? policy?.metadata.annotations?.['meta.helm.sh/release-namespace']
    ?? records?.settings.operatorNamespace ?? 'gpu-operator';
  const ours = !policy && records?.settings.gpuStack === 'OPERATOR';
  const ownPlugins = snapshot.all('DaemonSet').flatMap(pluginInstall);
  const operatorPlugin = { namespace, configMap: devicePlugin?.config?.name || undefined, defaultKey: devicePlugin?.config?.default, migStrategy: mig?.strategy };
  return {
    policy,
    operatorVersion,
    namespace,
    plugins: policy && devicePlugin?.enabled !== false ? [operatorPlugin] : ours && ownPlugins.length === 0 ? [{ namespace, configMap: PLUGIN_CONFIG_MAP }] : ownPlugins,
    migManager: policy && migManager?.enabled !== false ? { configMap: migManager?.config?.name || undefined } : ours ? { configMap: MIG_CONFIG_MAP } : undefined,
    toolkitIgnoresVariable: toolkit?.enabled !== false && /^(false|f|0)$/i.test(toolkit?.env?.filter(({ name }) => name === ACCEPT_VARIABLE).pop()?.value ?? ''),
    runtimeIsOptIn: policy !== undefined && toolkit?.enabled !== false && cdi?.enabled !== false && atLeast(operatorVersion ?? '', '25.10'),
  };
}

function pluginInstall({ metadata, spec: { template: { spec = {} } = {} } = {} }: Typed<'DaemonSet'>): PluginInstall[] {
  const containers = allContainers(spec);
  // Discovery and the MPS daemon run from the same image, but only the plugin registers with the kubelet.
  if (!containers.some(({ image }) => /nvidia.*k8s-device-plugin/.test(image ?? '')) || !spec.volumes?.some(({ hostPath }) => hostPath?.path?.includes('device-plugins'))) {
    return [];
  }
  const setting = (variable: string, flag: string): string | undefined => (
    containers.flatMap(({ args = [] }) => args).find((arg) => arg.startsWith(`--${flag}=`))?.split('=')[1]
    ?? containers.flatMap(({ env = [] }) => env).find(({ name, value }) => name === variable && value)?.value
  );
  return [{
    namespace: metadata.namespace ?? 'default',
    configMap: spec.volumes.map(({ configMap }) => configMap?.name).find((name) => name && !name.endsWith('entrypoint')),
    defaultKey: setting('DEFAULT_CONFIG', 'default-config') ?? posix.basename(setting('CONFIG_FILE', 'config-file') ?? ''),
    migStrategy: setting('MIG_STRATEGY', 'mig-strategy'),
    steering: steeringOf(spec),
  }];
}

/** The namespaces whose ConfigMaps configure the stack. */
export function configNamespaces({ namespace, plugins, migManager }: Stack): string[] {
  return [...new Set([...plugins.filter(({ configMap }) => configMap).map((plugin) => plugin.namespace), ...(migManager ? [namespace] : [])])];
}

export function pluginOf({ plugins }: Stack, node: NodeFacts): PluginInstall | undefined {
  return plugins.find(({ steering }) => !steering || selects(steering, node));
}

/** A config, or why its agent cannot read it. */
export type Parsed<T> = { readonly config: T; readonly problem?: undefined } | { readonly config?: undefined; readonly problem: string };

function parse<S extends Shape>(text: string, shape: S, key: string): Parsed<Of<S>> {
  try {
    const config = load(text) ?? {};
    conform(config, shape, key);
    return { config: config as Of<S> };
  } catch (error) {
    return { problem: (error as Error).message.split(/\n|; /)[0] };
  }
}

export const pluginConfigs = memoize(({ data = {} }: ConfigMap) => new Map(Object.entries(data).map(([key, text]) => [key, parse(text, PLUGIN_CONFIG, key)])));

export const migConfigs = memoize(({ data }: ConfigMap): Parsed<ReadonlyMap<string, readonly MigEntry[]>> => {
  const { config, problem } = parse(data?.['config.yaml'] ?? '', MIG_FILE, 'config.yaml');
  return config ? { config: new Map(Object.entries(config['mig-configs'] ?? {})) } : { problem };
});

export function pluginConfigOf(snapshot: Snapshot, plugin: PluginInstall | undefined, { labels }: NodeFacts): PluginConfig | undefined {
  const map = plugin?.configMap ? snapshot.get('ConfigMap', plugin.configMap, plugin.namespace) : undefined;
  const configs = map && pluginConfigs(map);
  const chosen = labels[NVIDIA.pluginConfigLabel];
  if (!configs || chosen) {
    return configs?.get(chosen)?.config;
  }
  // The plugin's own chart falls back to a key named default, and then to the only key.
  const fallback = plugin?.steering && (configs.get('default') ?? (configs.size === 1 ? [...configs.values()][0] : undefined));
  return (configs.get(plugin?.defaultKey ?? '') ?? fallback)?.config;
}

/** The ConfigMap that a node's MIG manager reads. Since 26.3 the operator generates the built-in one for each node. */
export function migConfigMapOf(snapshot: Snapshot, { namespace, migManager }: Stack, node: NodeFacts): ConfigMap | undefined {
  const custom = migManager?.configMap;
  const names = custom ? [custom] : [`${node.name}-mig-config`, 'default-mig-parted-config'];
  return migManager && names.map((name) => snapshot.get('ConfigMap', name, namespace)).find(Boolean);
}

export function isMigSelected({ labels }: NodeFacts): boolean {
  return ![undefined, '', MIG_DISABLED.key].includes(labels[NVIDIA.migConfigLabel]);
}
