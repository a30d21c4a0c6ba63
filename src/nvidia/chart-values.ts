// The Helm values of the GPU Operator and of the device plugin: how to recognise them, and what the charts ignore.
import { isOfOtherVendor } from './images';
import { copyOrigin } from '../kube/files';
import { ObjectRef } from '../kube/object';
import { CLUSTER_POLICY } from '../kube/shapes/nodes';
import { Misfit, Of, shaped } from '../kube/shapes/shape';
import { isEmpty } from '../util/collections';
import { FieldPath, Fields, isMap } from '../util/data';

export type Chart = 'operator' | 'plugin';

/** A Helm chart that a repository installs. */
export interface Release<Values = Fields> {
  /** Undefined for one that is not NVIDIA's. */
  readonly chart?: Chart;
  readonly chartName: string;
  readonly ref: ObjectRef;
  readonly version: string;
  readonly namespace?: string;
  /** `locationOf` knows them. */
  readonly values: Values;
  /** Some of its values are elsewhere. */
  readonly isPartial: boolean;
}

const { devicePlugin, migManager } = CLUSTER_POLICY.spec;
const OWN_MAP = { create: 'any', data: 'any' } as const;

/** The chart copies its values into its ClusterPolicy under the same names, and can make the ConfigMaps itself. */
const OPERATOR_VALUES = {
  ...CLUSTER_POLICY.spec,
  devicePlugin: { ...devicePlugin, config: { ...devicePlugin.config, ...OWN_MAP } },
  migManager: { ...migManager, config: { ...migManager.config, ...OWN_MAP } },
} as const;

const PLUGIN_VALUES = {
  namespaceOverride: 'text',
  runtimeClassName: 'text',
  migStrategy: 'text',
  deviceListStrategy: 'any',
  config: { name: 'text', default: 'numberOrText', map: 'any' },
} as const;

export type OperatorRelease = Release<Of<typeof OPERATOR_VALUES>> & { readonly chart: 'operator' };
export type PluginRelease = Release<Of<typeof PLUGIN_VALUES>> & { readonly chart: 'plugin' };
export type NvidiaRelease = OperatorRelease | PluginRelease;

export const CHART_NAMES: ReadonlyArray<[Chart, string]> = [
  ['operator', 'gpu-operator'],
  ['plugin', 'nvidia-device-plugin'],
];

/** @param source the repository and the chart's name, with a slash between */
export function chartAt(source: string): Chart | undefined {
  const name = source.split('/').pop();
  return isOfOtherVendor(source) ? undefined : CHART_NAMES.find(([, known]) => known === name)?.[0];
}

export function decodeRelease(release: Release, chart: Chart): NvidiaRelease | Misfit {
  const values = shaped(release.values, chart === 'operator' ? OPERATOR_VALUES : PLUGIN_VALUES);
  if (values instanceof Misfit) {
    return values;
  }
  copyOrigin(release.values, values);
  return { ...release, chart, values } as NvidiaRelease;
}

const OPERATOR_SECTIONS = [
  'toolkit',
  'devicePlugin',
  'migManager',
  'dcgmExporter',
  'gfd',
  'mig',
  'cdi',
  'sandboxWorkloads',
  'driver',
  'nfd',
];

const isSet = (value: unknown): boolean => value !== undefined && value !== null;
const fieldsOf = (value: unknown): Fields => (isMap(value) ? value : {});

/** Which chart some values are for, where only their keys tell. They may be anything, so they have no type yet. */
export function chartOfValues(values: Fields): Chart | undefined {
  const namesConfigMap = isSet(fieldsOf(fieldsOf(values.devicePlugin).config).name);
  const operatorOnly = [values.toolkit, values.migManager, fieldsOf(values.mig).strategy, values.dcgmExporter];
  const sections = OPERATOR_SECTIONS.filter((section) => isSet(values[section]));
  if (namesConfigMap || (operatorOnly.some(isSet) && sections.length > 1)) {
    return 'operator';
  }
  const pluginOnly = [values.migStrategy, values.deviceListStrategy, fieldsOf(values.gfd).enabled];
  const configs = Object.values(fieldsOf(fieldsOf(values.config).map));
  const hasConfig = configs.some((text) => /version: *["']?v1|sharing:/.test(String(text)));
  return pluginOnly.some(isSet) || hasConfig ? 'plugin' : undefined;
}

/** A value that Helm accepts and no template reads. */
export interface IgnoredValue {
  readonly field: FieldPath;
  readonly fix: string;
}

const CONFIG_KEYS = ['sharing', 'timeSlicing', 'flags'];

/** The keys of a config that someone wrote among the values, at `field`. */
function misplacedIn(holder: Fields | undefined, field: FieldPath, home: string): IgnoredValue[] {
  const keys = CONFIG_KEYS.filter((key) => isSet(holder?.[key]));
  return keys.map((key) => ({ field: [...field, key], fix: `put the config, as text, under ${home}` }));
}

export function* ignoredValuesOf({ chart, values, isPartial }: NvidiaRelease): Iterable<IgnoredValue> {
  if (chart === 'plugin') {
    yield* misplacedIn(values, [], 'config.map');
    yield* misplacedIn(values.config, ['config'], 'config.map');
    return;
  }
  const home = 'devicePlugin.config.data';
  yield* misplacedIn(values, [], home);
  yield* misplacedIn(values.devicePlugin, ['devicePlugin'], home);
  yield* misplacedIn(values.devicePlugin?.config, ['devicePlugin', 'config'], home);
  for (const section of isPartial ? [] : (['devicePlugin', 'migManager'] as const)) {
    const { data, create, name } = values[section]?.config ?? {};
    if (!isEmpty(fieldsOf(data)) && !(create === true && name)) {
      yield { field: [section, 'config', 'data'], fix: 'set create: true and a name beside it' };
    }
  }
}
