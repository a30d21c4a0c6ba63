// Whether the declaration can take over the GPU Operator's values without changing any node, and with which settings.
import { load } from 'js-yaml';
import { SetUpNode } from './pools';
import { groupBy, isEmpty, uniqueBy, unlessEmpty } from '../../model/collections';
import { NVIDIA } from '../../model/names';
import { MIG_DISABLED, migConfig, pluginConfig, UNSHARED } from '../../model/node-configs';
import { isBefore, parseVersion, publishedEscapes } from '../../model/versions';
import { configMapOf, isMigSelected, migEntriesOf, pluginConfigs, pluginOf } from '../audit/stack';
import { ClusterView } from '../audit/view';
import { at, listAt, mapAt, textAt } from '../fields';

/** The settings that decide whether the operands start at all. Other variables may hold credentials, and are not copied. */
const DRIVER_VALUES = ['repository', 'image', 'kernelModuleType', 'usePrecompiled', 'imagePullSecrets', 'rdma'];
const USUAL_DRIVER: Record<string, unknown> = { repository: 'nvcr.io/nvidia', image: 'driver', kernelModuleType: 'auto' };
const TOOLKIT_VARIABLES = /^(CONTAINERD|RUNTIME)_(CONFIG|SOCKET|RUNTIME_CLASS|SET_AS_DEFAULT|CONFIG_SOURCE|DROP_IN_CONFIG)$/;

export interface ImportedOperator {
  /** Why its values stay as they are. Then it has no props. */
  readonly leftAlone?: string;
  /** The `operator` prop of the cluster. */
  readonly props?: Record<string, unknown>;
  readonly hasEscapes?: boolean;
}

/** Undefined for a cluster without the operator. */
export function operatorOf(view: ClusterView, nodes: readonly SetUpNode[], isGke: boolean): ImportedOperator | undefined {
  const policy = view.snapshot.all('ClusterPolicy').find(({ status }) => status?.state !== 'ignored');
  if (!policy) {
    return view.records?.settings.gpuStack === 'OPERATOR' ? { props: namedConfigs(view, nodes) } : undefined;
  }
  const spec = mapAt(policy, 'spec');
  const version = policy.metadata.labels?.['app.kubernetes.io/version'] ?? textAt(spec, 'validator', 'version');
  const configs = namedConfigs(view, nodes);
  const reasons: Array<[unknown, string]> = [
    [at(spec, 'devicePlugin', 'enabled') === false, 'its device plugin is switched off'],
    [nodes.length < view.gpuNodes.size, 'some GPU nodes were left out, and our values would reconfigure them'],
    [nodes.some(({ setup }) => setup.resourceName), 'slices are advertised under the single MIG strategy, and our values would rename them'],
    [nodes.some(({ setup, labels }) => setup.division.replicas && !labels[NVIDIA.pluginConfigLabel]),
      'nodes share GPUs by its default config, and our default shares nothing'],
    [nodes.some((node) => node.setup.division.layouts && !(view.stack.migManager && isMigSelected(node))),
      'MIG is set up on the hosts, and our values would hand it to the MIG manager'],
    [!configs, 'a config that a node names could not be read, and would go missing'],
    [at(spec, 'sandboxWorkloads', 'enabled'), 'it runs sandboxed workloads'],
    [at(spec, 'driver', 'useNvidiaDriverCRD'), 'its drivers come from NVIDIADriver objects'],
    [isGke && isBefore(version, '26.3'), 'on GKE our values need version 26.3'],
  ];
  const leftAlone = reasons.find(([applies]) => applies)?.[1];
  if (leftAlone) {
    return { leftAlone };
  }

  const [driverOff, toolkitOff] = ['driver', 'toolkit'].map((operand) => at(spec, operand, 'enabled') === false);
  const toolkit = toolkitOff ? '' : textAt(spec, 'toolkit', 'version');
  const reboots = listAt(spec, 'migManager', 'env').some((entry) => at(entry, 'name') === 'WITH_REBOOT' && at(entry, 'value') === 'true');
  const props = {
    pin: parseVersion(version) ? pinOf(version) : undefined,
    driver: driverOff ? undefined : pinOf(textAt(spec, 'driver', 'version')),
    toolkit: pinOf(toolkit),
    driverPreinstalled: driverOff || undefined,
    toolkitPreinstalled: toolkitOff || undefined,
    rebootForMig: reboots === isGke ? undefined : reboots,
    cdi: at(spec, 'cdi', 'enabled') === false && !isBefore(version, '25.10') ? false : undefined,
    values: valuesOf(spec, driverOff, toolkitOff, isGke),
    ...configs,
  };
  const hasEscapes = publishedEscapes('operator', version).length + publishedEscapes('toolkit', toolkit).length > 0;
  return { props, hasEscapes };
}

function pinOf(image: string): object | undefined {
  const [, version, digest] = /^(?!sha256:)(\w[-\w.]{0,127})?@?(sha256:[0-9a-f]{64})?$/.exec(image.replace(/^sha256:/, '@$&')) ?? [];
  return version || digest ? { version, digest } : undefined;
}

function valuesOf(spec: object, driverOff: boolean, toolkitOff: boolean, isGke: boolean): object | undefined {
  const isSet = (key: string, value: unknown): boolean => (
    Boolean(value) && value !== USUAL_DRIVER[key] && !(Array.isArray(value) && value.length === 0) && at(value, 'enabled') !== false
  );
  const driver = Object.entries(driverOff ? {} : mapAt(spec, 'driver')).filter(([key, value]) => DRIVER_VALUES.includes(key) && isSet(key, value));
  const env = listAt(toolkitOff ? {} : spec, 'toolkit', 'env').filter((entry) => {
    const name = textAt(entry, 'name');
    return TOOLKIT_VARIABLES.test(name) && !(isGke && name === 'RUNTIME_CONFIG_SOURCE');
  });
  const tolerations = listAt(spec, 'daemonsets', 'tolerations').filter((entry) => at(entry, 'key') !== NVIDIA.gpu);
  const sections = { driver: Object.fromEntries(driver), toolkit: env.length > 0 ? { env } : {}, daemonsets: tolerations.length > 0 ? { tolerations } : {} };
  return unlessEmpty(Object.fromEntries(Object.entries(sections).filter(([, section]) => !isEmpty(section))));
}

/** The configs that nodes name now and that the pools do not bring. Undefined if one cannot be read. */
function namedConfigs(view: ClusterView, nodes: readonly SetUpNode[]): Record<string, unknown> | undefined {
  const { snapshot, stack } = view;
  const divisions = [...new Set(nodes.map(({ setup }) => setup.division))];
  const naming = (label: string, ours: readonly string[]): Array<[string, SetUpNode[]]> => (
    [...groupBy(nodes, ({ labels }) => labels[label] ?? '')].filter(([key]) => key !== '' && !ours.includes(key))
  );
  const plugin = naming(NVIDIA.pluginConfigLabel, [UNSHARED, ...divisions.map(pluginConfig)].map(({ key }) => key)).map(([key, [node]]) => {
    const install = pluginOf(stack, node);
    const map = install && configMapOf(snapshot, install);
    return [key, map && pluginConfigs(map).get(key)?.config && load(map.data?.[key] ?? '')] as const;
  });
  // Since operator 26.3 each node has a built-in file of its own, whose entries are filtered by card.
  const mig = naming(NVIDIA.migConfigLabel, [MIG_DISABLED, ...divisions.map(migConfig)].map(({ key }) => key)).map(([key, members]) => {
    const variants = uniqueBy(members.map((node) => migEntriesOf(view, node) ?? []), (entries) => JSON.stringify(entries));
    const isUnambiguous = variants.length === 1 || variants.flat().every((entry) => entry['device-filter']);
    return [key, isUnambiguous && variants.every(({ length }) => length > 0) ? variants.flat() : undefined] as const;
  });
  if ([...plugin, ...mig].some(([, config]) => !config)) {
    return undefined;
  }
  return { extraPluginConfigs: unlessEmpty(Object.fromEntries(plugin)), extraMigConfigs: unlessEmpty(Object.fromEntries(mig)) };
}
