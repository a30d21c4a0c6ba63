// The GPU Operator and the device plugin, as a ClusterPolicy, a DaemonSet or a Helm release sets them up.
import { posix } from 'node:path';
import { NvidiaRelease, OperatorRelease, PluginRelease } from './chart-values';
import { RunningImage } from './images';
import { allContainers, envEntry } from '../kube/containers';
import { locateBy, locationOf, Locator } from '../kube/files';
import { Typed } from '../kube/kinds';
import { ObjectRef, refOf } from '../kube/object';
import { Steering, steeringOf } from '../kube/scheduling';
import { PolicySpec } from '../kube/shapes/nodes';
import { isEmpty } from '../util/collections';
import { FieldPath, isMap } from '../util/data';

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
  readonly release?: OperatorRelease;
}

/** Where the policy does not say which namespace the operator has, what runs beside it may. */
export function operatorOfPolicy(
  policy: Typed<'ClusterPolicy'>,
  daemonSets: ReadonlyArray<Typed<'DaemonSet'>>,
  images: readonly RunningImage[],
): Operator {
  const {
    metadata: { labels, annotations },
    spec = {},
    status,
  } = policy;
  const operand = daemonSets.find(({ metadata }) => metadata.name === 'nvidia-operator-validator');
  const installer = images.find(({ component }) => component === 'operator');
  return {
    ref: refOf(policy),
    spec,
    locate: (field) => locationOf(policy, ['spec', ...field]),
    version: labels?.['app.kubernetes.io/version'] ?? spec.validator?.version,
    namespace:
      status?.namespace ??
      operand?.metadata.namespace ??
      annotations?.['meta.helm.sh/release-namespace'] ??
      installer?.workload.namespace,
  };
}

/** With the chart's defaults. */
export function operatorOfRelease(release: OperatorRelease): Operator {
  const { ref, values: spec, version, namespace } = release;
  const config = { default: 'all-disabled', ...spec.migManager?.config };
  return {
    ref,
    spec: { ...spec, mig: { strategy: 'single', ...spec.mig }, migManager: { ...spec.migManager, config } },
    locate: (field) => locationOf(spec, field),
    version,
    namespace,
    release,
  };
}

export function operandSource(
  { spec, ref, locate, release }: Operator,
  section: 'devicePlugin' | 'migManager',
  namespace: string,
): ConfigSource {
  const { name, default: defaultKey } = spec[section]?.config ?? {};
  const { create, data } = release?.values[section]?.config ?? {};
  const creates = release && name && create === true;
  return {
    namespace,
    configMap: name && name !== BUILT_IN_MIG_MAP ? name : undefined,
    embedded: creates ? embeddedMap(release, name, data, [section, 'config', 'data']) : undefined,
    defaultKey,
    owner: ref,
    locate: (field) => locate([section, 'config', ...field]),
  };
}

export function pluginOfOperator(operator: Operator, namespace: string): PluginInstall {
  const { mig, devicePlugin } = operator.spec;
  return {
    ...operandSource(operator, 'devicePlugin', namespace),
    migStrategy: envEntry(devicePlugin?.env, 'MIG_STRATEGY')?.value ?? mig?.strategy,
    listStrategy: envEntry(devicePlugin?.env, 'DEVICE_LIST_STRATEGY')?.value,
  };
}

export function pluginOfRelease(release: PluginRelease): PluginInstall {
  const { values, ref } = release;
  const { name, map, default: defaultKey } = values.config ?? {};
  const embedded = name ? undefined : embeddedMap(release, `${ref.name}-configs`, map, ['config', 'map']);
  return {
    namespace: values.namespaceOverride || (release.namespace ?? ''),
    configMap: name || embedded?.metadata.name,
    embedded,
    defaultKey: textOf(defaultKey) || undefined,
    owner: ref,
    locate: (field) => locationOf(values, ['config', ...field]),
    migStrategy: values.migStrategy || undefined,
    listStrategy: textOf(values.deviceListStrategy) || undefined,
    steering: { tolerations: [] },
    runtimeClass: values.runtimeClassName || undefined,
  };
}

const textOf = (value: unknown): string => (typeof value === 'string' || typeof value === 'number' ? `${value}` : '');

/** A ConfigMap out of data that no server has validated. A value that is not text is an empty config. */
export function configMapFrom(metadata: ConfigMap['metadata'], data: unknown): ConfigMap {
  const entries = Object.entries(isMap(data) ? data : {}).map(([key, value]) => [key, textOf(value)]);
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: Object.fromEntries(entries) };
}

/** @param path where the values have the data */
function embeddedMap(
  { values, namespace }: NvidiaRelease,
  name: string,
  data: unknown,
  path: FieldPath,
): ConfigMap | undefined {
  const map = configMapFrom({ name, namespace }, data);
  return isEmpty(map.data ?? {}) ? undefined : locateBy(map, ([, ...field]) => locationOf(values, [...path, ...field]));
}

export function pluginsOfDaemonSet(daemonSet: Typed<'DaemonSet'>, unstatedNamespace: string): PluginInstall[] {
  const { metadata, spec: { template: { spec = {} } = {} } = {} } = daemonSet;
  const containers = allContainers(spec);
  // Discovery and the MPS daemon run from the same image, but only the plugin registers with the kubelet.
  const registers = spec.volumes?.some(({ hostPath }) => hostPath?.path?.includes('device-plugins'));
  if (!registers || !containers.some(({ image }) => /nvidia.*k8s-device-plugin/.test(image ?? ''))) {
    return [];
  }
  const args = containers.flatMap((container) => container.args ?? []);
  const env = containers.flatMap((container) => container.env ?? []);
  const setting = (variable: string, flag: string): string | undefined => {
    const ofFlag = args.find((arg) => arg.startsWith(`--${flag}=`))?.split('=')[1];
    return ofFlag ?? env.find(({ name, value }) => name === variable && value)?.value;
  };
  const hasManager = env.some(({ name }) => name === 'CONFIG_FILE_SRCDIR');
  return [
    {
      namespace: metadata.namespace ?? unstatedNamespace,
      configMap: spec.volumes
        ?.map(({ configMap }) => configMap?.name)
        .find((name) => name && !name.endsWith('entrypoint')),
      // The config manager links the chosen config to CONFIG_FILE, which is then no key of the ConfigMap.
      defaultKey:
        setting('DEFAULT_CONFIG', 'default-config') ??
        (hasManager ? undefined : posix.basename(setting('CONFIG_FILE', 'config-file') ?? '')),
      owner: refOf(daemonSet),
      locate: () => locationOf(daemonSet, ['spec', 'template', 'spec', 'volumes']),
      migStrategy: setting('MIG_STRATEGY', 'mig-strategy'),
      listStrategy: setting('DEVICE_LIST_STRATEGY', 'device-list-strategy'),
      steering: steeringOf(spec),
      runtimeClass: spec.runtimeClassName,
    },
  ];
}
