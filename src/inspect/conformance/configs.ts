// The two ConfigMaps from which NVIDIA's agents take a node's config, by the key that the node's label names.
import { load } from 'js-yaml';
import { Comparison, Context, Deviation, holdersOfPools, namesOf } from './difference';
import { Rendered } from '../../manifests/render';
import { keyValuePairs } from '../../model/collections';
import { KubeObject } from '../../model/kube-object';
import { configLabels } from '../../model/membership';
import { MIG_FILE_KEY, NVIDIA, PLUGIN_CONFIG_MAP } from '../../model/names';
import { ClusterModel, ClusterSettings, Division, PoolModel } from '../../model/types';
import { same } from '../compare';
import { at, mapAt, textAt, textMapAt } from '../fields';

/** Undefined for what is not YAML, or has an alias: our configs have none, and through one a short text can stand for an endless one. */
function parseOwnConfig(text: string): unknown {
  try {
    return text.includes('*') ? undefined : load(text) ?? {};
  } catch {
    return undefined;
  }
}

/** The configs of either ConfigMap, each under the node label that selects it, as `label=key`. Undefined if it cannot be read. */
export function configsIn(configMap: KubeObject): Map<string, unknown> | undefined {
  if (configMap.metadata.name === PLUGIN_CONFIG_MAP) {
    return new Map(Object.entries(textMapAt(configMap, 'data')).map(([key, text]) => [`${NVIDIA.pluginConfigLabel}=${key}`, parseOwnConfig(text) ?? text]));
  }
  const file = parseOwnConfig(textAt(configMap, 'data', MIG_FILE_KEY));
  const configs = Object.entries(mapAt(file, 'mig-configs')).map(([key, config]) => [`${NVIDIA.migConfigLabel}=${key}`, config] as const);
  return at(file, 'version') === 'v1' ? new Map(configs) : undefined;
}

/** The configs that a pool's nodes name under one of its divisions, as `label=key`. */
export function configsNamed(settings: ClusterSettings, pool: PoolModel, division: Division): string[] {
  return keyValuePairs(configLabels(settings, { ...pool, division })).filter((pair) => !pair.startsWith(NVIDIA.workloadLabel));
}

function poolsNaming({ settings, pools }: ClusterModel, keys: readonly string[]): string[] {
  return namesOf(pools.filter((pool) => [pool.division, ...pool.retained].some((division) => (
    configsNamed(settings, pool, division).some((key) => keys.includes(key))
  ))));
}

/** A config that was added changes nothing until a node names it. */
function* compare({ object }: Rendered, found: KubeObject, { model }: Context): Iterable<Deviation> {
  const configs = same(object.data, found.data) ? undefined : configsIn(found) ?? new Map<string, unknown>();
  for (const [key, declared] of (configs && configsIn(object)) ?? []) {
    const config = configs?.get(key);
    if (!same(config, declared)) {
      const pools = poolsNaming(model, [key]);
      const sharesMore = at(config, 'sharing') !== undefined && at(declared, 'sharing') === undefined;
      yield {
        field: key,
        found: config,
        effect: sharesMore ? 'looser' : 'unknown',
        problem: config === undefined ? `lacks the config ${key}` : `${sharesMore ? 'shares GPUs' : 'has other content'} under the same key, ${key}`,
        tenants: holdersOfPools(model, pools),
        undoes: { 'set-up': pools },
      };
    }
  }
}

export const configComparison: Comparison = {
  purpose: ({ object }, model) => ({ promise: 'nodes', whenMissing: 'unknown', upholds: { 'set-up': poolsNaming(model, [...configsIn(object)?.keys() ?? []]) } }),
  compare,
};
