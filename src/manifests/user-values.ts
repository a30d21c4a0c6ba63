import { operatorDefaults } from './operator-defaults';
import { Merge, mergeValues, valueAt, Values } from './values-merge';
import { toolkitHardened } from '../model/posture';
import { ClusterModel } from '../model/types';
import { NFD } from '../nvidia/operator-chart';
import { isPlainObject, show } from '../util/data';

const NFD_CONFIG = `${NFD}.master.config`;

function envAt(values: Values, section: string, name: string): unknown {
  const variables = valueAt(values, `${section}.env`);
  return Array.isArray(variables)
    ? variables.find((variable) => isPlainObject(variable) && variable.name === name)?.value
    : undefined;
}

/** Adds each default whose path the values leave unset. */
function withDefaults(values: Values, defaults: Values): Values {
  let result = values;
  for (const [path, value] of Object.entries(defaults)) {
    if (valueAt(values, path) === undefined) {
      result = mergeValues(
        result,
        path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value) as Values,
      ).merged;
    }
  }
  return result;
}

/** Adds the user's own values. Some undo ours without touching the same key, and those conflict too. */
export function withUserValues(model: ClusterModel, ours: Values, theirs: Values): Merge {
  const { merged, conflicts } = mergeValues(ours, theirs);
  const { settings, pools } = model;
  const refuse = (path: string, bad: unknown, why: string): void => {
    if (valueAt(theirs, path) === bad) {
      conflicts.push(`${path} is ${show(bad)}, but ${why}`);
    }
  };
  const refuseEnv = (section: string, name: string, isBad: (value: string) => boolean, why: string): void => {
    const value = envAt(theirs, section, name);
    if (value !== undefined && isBad(String(value))) {
      conflicts.push(`${section}.env sets ${name} to ${show(value)}, but ${why}`);
    }
  };

  if (settings.allocation === 'DEVICE_PLUGIN') {
    refuse('devicePlugin.enabled', false, 'the pools need the device plugin');
    refuse('devicePlugin.config.create', true, 'the ConfigMap is among the manifests');
    refuse('migManager.config.create', true, 'the ConfigMap is among the manifests');
    refuse('gpuCluster.deployCR', true, 'allocation is not DRA');
    refuse('clusterPolicy.deployCR', false, 'the values configure the operator through that ClusterPolicy');
    ['devicePlugin', 'gfd'].forEach((section) =>
      refuseEnv(section, 'MIG_STRATEGY', () => true, 'the pools decide the strategy'),
    );
    ['vm-passthrough', 'vm-vgpu'].forEach((workload) =>
      refuse('sandboxWorkloads.defaultWorkload', workload, "the pools' nodes rely on the default, container"),
    );
    if (pools.some(({ division }) => division.kind === 'mig')) {
      refuse('migManager.enabled', false, 'the MIG pools need the MIG manager');
    }
  }
  if (pools.some(({ nodes }) => nodes.kind === 'named')) {
    refuse(`${NFD_CONFIG}.noPublish`, true, 'Nodes.named needs discovery to label nodes');
    // Another install of discovery ignores our values, and by default the taints of our rules too.
    if (valueAt(theirs, `${NFD_CONFIG}.enableTaints`) !== true) {
      refuse(
        'nfd.enabled',
        false,
        'Nodes.named needs a discovery that sets taints (if your own does, ' +
          `say so with ${NFD_CONFIG}.enableTaints: true)`,
      );
    }
  }
  if (toolkitHardened(settings)) {
    refuse('toolkit.enabled', false, 'the operator prop does not say toolkitPreinstalled');
    refuseEnv(
      'devicePlugin',
      'DEVICE_LIST_STRATEGY',
      (value) => value.includes('envvar'),
      'the hardened toolkit ignores that variable',
    );
  }
  return { merged: withDefaults(merged, operatorDefaults(model)), conflicts };
}

/** A version set through the user's values, which is checked like any pin. */
export function versionInValues(values: Values, component: 'operator' | 'driver' | 'toolkit'): string | undefined {
  const version = valueAt(values, `${component}.version`);
  return typeof version === 'string' ? version : undefined;
}
