// The GPU Operator and the device plugin, as a ClusterPolicy, a DaemonSet or a Helm release sets them up.
import { posix } from 'node:path';
import { locateBy, locationOf, Locator } from '../../../files';
import { at, mapAt, textAt, textMapAt } from '../../fields';
import { ObjectRef, refOf } from '../../references';
import { Steering, steeringOf } from '../../scheduling';
import { PolicySpec, Typed } from '../../shapes';
import { allContainers } from '../snapshot/pods';
import { Release, Snapshot } from '../snapshot/snapshot';

export type ConfigMap = Typed<'ConfigMap'>;

/** The operator makes this one itself. */
export const BUILT_IN_MIG_MAP = 'default-mig-parted-config';

/** Where an agent looks for its configs. */
export interface ConfigSource {
  /** Empty where a repository does not say. */
  readonly namespace: string;
  readonly configMap?: string;
  /** The ConfigMap that a chart makes from its values. */
  readonly embedded?: ConfigMap;
  /** The config of a node without a label. */
  readonly defaultKey?: string;
  /** What names the ConfigMap. Undefined where only the declaration does. */
  readonly owner?: ObjectRef;
  readonly locate?: Locator;
}

export interface PluginInstall extends ConfigSource {
  /** Each of these two overrides that of any config. */
  readonly migStrategy?: string;
  readonly listStrategy?: string;
  /** Only for a plugin without the operator. */
  readonly steering?: Steering;
  readonly runtimeClass?: string;
}

export interface Operator {
  readonly ref: ObjectRef;
  readonly spec: PolicySpec;
  /** From the top of the spec. */
  readonly locate: Locator;
  readonly version?: string;
  readonly namespace?: string;
  readonly release?: Release;
}

export function operatorOfPolicy(policy: Typed<'ClusterPolicy'>, snapshot: Snapshot): Operator {
  const { metadata: { labels, annotations }, spec = {}, status } = policy;
  const operand = snapshot.all('DaemonSet').find(({ metadata }) => metadata.name === 'nvidia-operator-validator');
  const installer = snapshot.images.find(({ component }) => component === 'operator');
  return {
    ref: refOf(policy),
    spec,
    locate: (field) => locationOf(policy, ['spec', ...field]),
    version: labels?.['app.kubernetes.io/version'] ?? spec.validator?.version,
    namespace: status?.namespace ?? operand?.metadata.namespace ?? annotations?.['meta.helm.sh/release-namespace']
      ?? installer?.workload.namespace,
  };
}

/** The chart copies these values into its ClusterPolicy under the same names. */
export function operatorOfRelease(release: Release): Operator {
  const { ref, values, version, namespace } = release;
  const spec = values as PolicySpec;
  const config = { default: 'all-disabled', ...spec.migManager?.config };
  return {
    ref,
    spec: { ...spec, mig: { strategy: 'single', ...spec.mig }, migManager: { ...spec.migManager, config } },
    locate: (field) => locationOf(values, field),
    version,
    namespace,
    release,
  };
}

export function envValue(
  env: ReadonlyArray<{ name?: string; value?: string }> | undefined, name: string,
): string | undefined {
  return env?.filter((entry) => entry.name === name).pop()?.value;
}

export function operandSource(
  { spec, ref, locate, release }: Operator, section: 'devicePlugin' | 'migManager', namespace: string,
): ConfigSource {
  const { name, default: defaultKey } = spec[section]?.config ?? {};
  const creates = release && name && at(release.values, section, 'config', 'create') === true;
  return {
    namespace,
    configMap: name && name !== BUILT_IN_MIG_MAP ? name : undefined,
    embedded: creates ? embeddedMap(release, name, [section, 'config', 'data']) : undefined,
    defaultKey,
    owner: ref,
    locate: (field) => locate([section, 'config', ...field]),
  };
}

export function pluginOfOperator(operator: Operator, namespace: string): PluginInstall {
  const { mig, devicePlugin } = operator.spec;
  return {
    ...operandSource(operator, 'devicePlugin', namespace),
    migStrategy: envValue(devicePlugin?.env, 'MIG_STRATEGY') ?? mig?.strategy,
    listStrategy: envValue(devicePlugin?.env, 'DEVICE_LIST_STRATEGY'),
  };
}

export function pluginOfRelease(release: Release): PluginInstall {
  const { values, ref } = release;
  const name = textAt(values, 'config', 'name');
  const embedded = name ? undefined : embeddedMap(release, `${ref.name}-configs`, ['config', 'map']);
  return {
    namespace: textAt(values, 'namespaceOverride') || (release.namespace ?? ''),
    configMap: name || embedded?.metadata.name,
    embedded,
    defaultKey: textAt(values, 'config', 'default') || undefined,
    owner: ref,
    locate: (field) => locationOf(values, ['config', ...field]),
    migStrategy: textAt(values, 'migStrategy') || undefined,
    listStrategy: textAt(values, 'deviceListStrategy') || undefined,
    steering: { tolerations: [] },
    runtimeClass: textAt(values, 'runtimeClassName') || undefined,
  };
}

function embeddedMap({ values, namespace }: Release, name: string, path: string[]): ConfigMap | undefined {
  const map = { kind: 'ConfigMap', metadata: { name, namespace }, data: textMapAt(values, ...path) };
  return Object.keys(mapAt(values, ...path)).length === 0
    ? undefined
    : locateBy(map, ([, ...field]) => locationOf(values, [...path, ...field]));
}

export function pluginsOfDaemonSet(daemonSet: Typed<'DaemonSet'>, unstatedNamespace: string): PluginInstall[] {
  const { metadata, spec: { template: { spec = {} } = {} } = {} } = daemonSet;
  const containers = allContainers(spec);
  // Discovery and the MPS daemon run from the same image, but only the plugin registers with the kubelet.
  const registers = spec.volumes?.some(({ hostPath }) => hostPath?.path?.includes('device-plugins'));
  if (!registers || !containers.some(({ image }) => /nvidia.*k8s-device-plugin/.test(image ?? ''))) {
    return [];
  }
  const setting = (variable: string, flag: string): string | undefined => (
    containers.flatMap(({ args = [] }) => args).find((arg) => arg.startsWith(`--${flag}=`))?.split('=')[1]
    ?? containers.flatMap(({ env = [] }) => env).find(({ name, value }) => name === variable && value)?.value
  );
  const hasManager = containers.some(({ env }) => env?.some(({ name }) => name === 'CONFIG_FILE_SRCDIR'));
  return [{
    namespace: metadata.namespace ?? unstatedNamespace,
    configMap: spec.volumes?.map(({ configMap }) => configMap?.name).find((name) => name && !name.endsWith('entrypoint')),
    // The config manager links the chosen config to CONFIG_FILE, which is then no key of the ConfigMap.
    defaultKey: setting('DEFAULT_CONFIG', 'default-config')
      ?? (hasManager ? undefined : posix.basename(setting('CONFIG_FILE', 'config-file') ?? '')),
    owner: refOf(daemonSet),
    locate: () => locationOf(daemonSet, ['spec', 'template', 'spec', 'volumes']),
    migStrategy: setting('MIG_STRATEGY', 'mig-strategy'),
    listStrategy: setting('DEVICE_LIST_STRATEGY', 'device-list-strategy'),
    steering: steeringOf(spec),
    runtimeClass: spec.runtimeClassName,
  }];
}
