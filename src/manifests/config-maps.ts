import { dump } from 'js-yaml';
import { Manifest, Producer } from './manifest';
import { Labels } from '../kube/object';
import { indexOf } from '../model/holdings';
import { CLUSTER_RECORD, LABELS, MIG_CONFIG_MAP, PLUGIN_CONFIG_MAP, poolObjectName } from '../model/names';
import { clusterRecord, poolRecord, RECORD_KEY } from '../model/records';
import { ClusterModel, ClusterSettings, PoolModel } from '../model/types';
import { divisionsOf } from '../model/units';
import { MIG_FILE_KEY } from '../nvidia/names';
import { MIG_DISABLED, migConfig, NodeConfig, pluginConfig, UNSHARED } from '../nvidia/node-configs';
import { uniqueBy } from '../util/collections';

export function toYaml(value: unknown): string {
  return dump(value, { noRefs: true, sortKeys: true, lineWidth: -1 });
}

function configMap(id: string, name: string, namespace: string, data: Producer<Labels>, labels?: Labels): Manifest {
  return { id, apiVersion: 'v1', kind: 'ConfigMap', name, namespace, stage: 'guards', labels, fields: { data } };
}

/** A key of ours is derived from its content, so it wins over one of the user's. */
function byKey(configs: NodeConfig[], extra: Readonly<Record<string, object>> = {}): Array<[string, object]> {
  return [
    ...Object.entries(extra),
    ...uniqueBy(configs, ({ key }) => key).map(({ key, content }): [string, object] => [key, content]),
  ];
}

function pluginConfigData(model: ClusterModel): Labels {
  const configs = byKey(
    [UNSHARED, ...divisionsOf(model).map(pluginConfig)],
    model.settings.operator.extraPluginConfigs,
  );
  return Object.fromEntries(configs.map(([key, content]) => [key, toYaml(content)]));
}

function migConfigData(model: ClusterModel): Labels {
  const configs = byKey([MIG_DISABLED, ...divisionsOf(model).map(migConfig)], model.settings.operator.extraMigConfigs);
  return { [MIG_FILE_KEY]: toYaml({ 'version': 'v1', 'mig-configs': Object.fromEntries(configs) }) };
}

/** The configs that the operator's device plugin and MIG manager select from. */
export function operatorConfigMaps({ gpuStack, allocation, operatorNamespace }: ClusterSettings): Manifest[] {
  return gpuStack === 'EXTERNAL'
    ? []
    : [
        ...(allocation === 'DRA'
          ? []
          : [configMap('DevicePluginConfig', PLUGIN_CONFIG_MAP, operatorNamespace, pluginConfigData)]),
        configMap('MigConfig', MIG_CONFIG_MAP, operatorNamespace, migConfigData),
      ];
}

export function clusterRecordManifest({ recordNamespace }: ClusterSettings): Manifest {
  return configMap(
    'Record',
    CLUSTER_RECORD,
    recordNamespace,
    ({ settings }) => ({ [RECORD_KEY]: clusterRecord(settings) }),
    { [LABELS.record]: 'cluster' },
  );
}

export function poolRecordManifest({ recordNamespace }: ClusterSettings, { name }: PoolModel): Manifest {
  const data: Producer<Labels> = (model) => ({ [RECORD_KEY]: poolRecord(indexOf(model).pools.get(name) as PoolModel) });
  return configMap('Record', poolObjectName(name), recordNamespace, data, { [LABELS.record]: 'pool' });
}
