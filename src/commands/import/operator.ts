// Whether the declaration can take over the GPU Operator's values without changing any node, and with which settings.
import { SetUpNode } from './pools';
import { parseEmbedded } from '../../kube/files';
import { Misfit } from '../../kube/shapes/shape';
import { publishedEscapes } from '../../nvidia/advisories';
import { MigEntry } from '../../nvidia/mig-config';
import { NVIDIA } from '../../nvidia/names';
import { MIG_DISABLED, migConfig, pluginConfig, UNSHARED } from '../../nvidia/node-configs';
import { operandSettingsOf, rebootsForMig, startupValuesOf } from '../../nvidia/operand-settings';
import { configMapOf, isMigSelected, migEntriesOf, pluginConfigs, pluginOf } from '../../readings/estate/stack';
import { ClusterView } from '../../readings/estate/view';
import { groupBy, uniqueBy, unlessEmpty } from '../../util/collections';
import { isBefore, parseVersion } from '../../util/versions';

export interface ImportedOperator {
  /** Why its values stay as they are. Then it has no props. */
  readonly leftAlone?: string;
  /** The `operator` prop of the cluster. */
  readonly props?: Record<string, unknown>;
  readonly hasEscapes?: boolean;
}

/** Undefined for a cluster without the operator. */
export function operatorOf(
  view: ClusterView,
  nodes: readonly SetUpNode[],
  isGke: boolean,
): ImportedOperator | undefined {
  const policy = view.snapshot.all('ClusterPolicy').find(({ status }) => status?.state !== 'ignored');
  if (!policy) {
    return view.records?.settings.gpuStack === 'OPERATOR' ? { props: namedConfigs(view, nodes) } : undefined;
  }
  const spec = operandSettingsOf(policy);
  if (spec instanceof Misfit) {
    return { leftAlone: `in its ClusterPolicy, ${spec}` };
  }
  const version = policy.metadata.labels?.['app.kubernetes.io/version'] ?? spec.validator?.version ?? '';
  const configs = namedConfigs(view, nodes);
  const reasons: Array<[unknown, string]> = [
    [spec.devicePlugin?.enabled === false, 'its device plugin is switched off'],
    [
      nodes.length < [...view.gpuNodes.values()].filter(({ hardware }) => !hardware.isOtherVendors).length,
      'some GPU nodes were left out, and our values would reconfigure them',
    ],
    [
      nodes.some(({ setup }) => setup.resourceName),
      'slices are advertised under the single MIG strategy, and our values would rename them',
    ],
    [
      nodes.some(({ setup, labels }) => setup.division.replicas && !labels[NVIDIA.pluginConfigLabel]),
      'nodes share GPUs by its default config, and our default shares nothing',
    ],
    [
      nodes.some((node) => node.setup.division.layouts && !(view.stack.migManager && isMigSelected(node))),
      'MIG is set up on the hosts, and our values would hand it to the MIG manager',
    ],
    [!configs, 'a config that a node names could not be read, and would go missing'],
    [spec.sandboxWorkloads?.enabled, 'it runs sandboxed workloads'],
    [spec.driver?.useNvidiaDriverCRD, 'its drivers come from NVIDIADriver objects'],
    [isGke && isBefore(version, '26.3'), 'on GKE our values need version 26.3'],
  ];
  const leftAlone = reasons.find(([applies]) => applies)?.[1];
  if (leftAlone) {
    return { leftAlone };
  }

  const [driverOff, toolkitOff] = [spec.driver?.enabled === false, spec.toolkit?.enabled === false];
  const toolkit = toolkitOff ? '' : (spec.toolkit?.version ?? '');
  const reboots = rebootsForMig(spec);
  const props = {
    pin: parseVersion(version) ? pinOf(version) : undefined,
    driver: driverOff ? undefined : pinOf(String(spec.driver?.version ?? '')),
    toolkit: pinOf(toolkit),
    driverPreinstalled: driverOff || undefined,
    toolkitPreinstalled: toolkitOff || undefined,
    rebootForMig: reboots === isGke ? undefined : reboots,
    cdi: spec.cdi?.enabled === false && !isBefore(version, '25.10') ? false : undefined,
    values: startupValuesOf(spec, isGke),
    ...configs,
  };
  const hasEscapes = publishedEscapes('operator', version).length + publishedEscapes('toolkit', toolkit).length > 0;
  return { props, hasEscapes };
}

function pinOf(image: string): object | undefined {
  const [, version, digest] =
    /^(?!sha256:)(\w[-\w.]{0,127})?@?(sha256:[0-9a-f]{64})?$/.exec(image.replace(/^sha256:/, '@$&')) ?? [];
  return version || digest ? { version, digest } : undefined;
}

/** The configs that nodes name now and that the pools do not bring. Undefined if one cannot be read. */
function namedConfigs(view: ClusterView, nodes: readonly SetUpNode[]): Record<string, unknown> | undefined {
  const { snapshot, stack } = view;
  const divisions = [...new Set(nodes.map(({ setup }) => setup.division))];
  const naming = (label: string, ours: readonly string[]): Array<[string, SetUpNode[]]> =>
    [...groupBy(nodes, ({ labels }) => labels[label] ?? '')].filter(([key]) => key !== '' && !ours.includes(key));
  const ourPluginKeys = [UNSHARED, ...divisions.map(pluginConfig)].map(({ key }) => key);
  const plugin = naming(NVIDIA.pluginConfigLabel, ourPluginKeys).map(([key, [node]]) => {
    const install = pluginOf(stack, node);
    const map = install && configMapOf(snapshot, install);
    return [key, map && pluginConfigs(map).get(key)?.config && parseEmbedded(map.data?.[key] ?? '')] as const;
  });
  const ourMigKeys = [MIG_DISABLED, ...divisions.map(migConfig)].map(({ key }) => key);
  const mig = naming(NVIDIA.migConfigLabel, ourMigKeys).map(
    ([key, members]) => [key, entriesOfAll(view, members)] as const,
  );
  if ([...plugin, ...mig].some(([, config]) => !config)) {
    return undefined;
  }
  return {
    extraPluginConfigs: unlessEmpty(Object.fromEntries(plugin)),
    extraMigConfigs: unlessEmpty(Object.fromEntries(mig)),
  };
}

/** Since operator 26.3 each node has a built-in file of its own, whose entries are filtered by card. */
function entriesOfAll(view: ClusterView, nodes: readonly SetUpNode[]): MigEntry[] | undefined {
  const ofNodes = nodes.map((node) => migEntriesOf(view, node) ?? []);
  const variants = uniqueBy(ofNodes, (entries) => JSON.stringify(entries));
  const isUnambiguous = variants.length === 1 || variants.flat().every((entry) => entry['device-filter']);
  return isUnambiguous && variants.every(({ length }) => length > 0) ? variants.flat() : undefined;
}
