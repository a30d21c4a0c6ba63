// The two ConfigMaps from which NVIDIA's agents take a node's config, by the key that the node's label names.
import { Comparison, Context, Deviation, Expected, holdersOfPools, namesOf } from './difference';
import { Division } from '../../hardware/division';
import { parseEmbedded } from '../../kube/files';
import { Typed } from '../../kube/kinds';
import { Misfit, shaped } from '../../kube/shapes/shape';
import { configLabels } from '../../model/membership';
import { PLUGIN_CONFIG_MAP } from '../../model/names';
import { ClusterModel, ClusterSettings, PoolModel } from '../../model/types';
import { MIG_FILE_KEY, NVIDIA } from '../../nvidia/names';
import { keyValuePairs } from '../../util/collections';
import { same } from '../../util/compare';
import { isMap } from '../../util/data';

/**
 * Undefined for what is not YAML, or has an alias: our configs have none, and through one a short text can stand for an
 * endless one.
 */
function parseOwnConfig(text: string): unknown {
  try {
    return text.includes('*') ? undefined : (parseEmbedded(text) ?? {});
  } catch {
    return undefined;
  }
}

type ConfigMap = Typed<'ConfigMap'>;

interface Config {
  /** Parsed, or else the text. It is only ever compared whole. */
  readonly content: unknown;
  readonly sharesGpus: boolean;
}

const MIG_FILE = { 'version': 'text', 'mig-configs': { '*': 'any' } } as const;

function pluginConfigs({ data = {} }: ConfigMap): Map<string, Config> {
  return new Map(
    Object.entries(data).map(([key, text]) => {
      const content = parseOwnConfig(text) ?? text;
      const sharesGpus = isMap(content) && content.sharing !== undefined && content.sharing !== null;
      return [`${NVIDIA.pluginConfigLabel}=${key}`, { content, sharesGpus }];
    }),
  );
}

function migConfigs({ data = {} }: ConfigMap): Map<string, Config> | undefined {
  const file = shaped(parseOwnConfig(data[MIG_FILE_KEY] ?? '') ?? {}, MIG_FILE);
  if (file instanceof Misfit || file.version !== 'v1') {
    return undefined;
  }
  const configs = Object.entries(file['mig-configs'] ?? {});
  return new Map(configs.map(([key, content]) => [`${NVIDIA.migConfigLabel}=${key}`, { content, sharesGpus: false }]));
}

/**
 * The configs of either ConfigMap, each under the node label that selects it, as `label=key`. Undefined if it cannot be
 * read.
 */
export function configsIn(configMap: ConfigMap): Map<string, Config> | undefined {
  return configMap.metadata.name === PLUGIN_CONFIG_MAP ? pluginConfigs(configMap) : migConfigs(configMap);
}

/** The configs that a pool's nodes name under one of its divisions, as `label=key`. */
export function configsNamed(settings: ClusterSettings, pool: PoolModel, division: Division): string[] {
  return keyValuePairs(configLabels(settings, { ...pool, division })).filter(
    (pair) => !pair.startsWith(NVIDIA.workloadLabel),
  );
}

function poolsNaming({ settings, pools }: ClusterModel, keys: readonly string[]): string[] {
  return namesOf(
    pools.filter((pool) =>
      [pool.division, ...pool.retained].some((division) =>
        configsNamed(settings, pool, division).some((key) => keys.includes(key)),
      ),
    ),
  );
}

/** A config that was added changes nothing until a node names it. */
function* compare({ object }: Expected<'ConfigMap'>, found: ConfigMap, { model }: Context): Iterable<Deviation> {
  if (same(object.data, found.data)) {
    return;
  }
  const configs = configsIn(found);
  for (const [key, declared] of configsIn(object) ?? []) {
    const config = configs?.get(key);
    if (!same(config, declared)) {
      const pools = poolsNaming(model, [key]);
      const sharesMore = config?.sharesGpus && !declared.sharesGpus;
      const change = sharesMore ? 'shares GPUs' : 'has other content';
      yield {
        field: key,
        found: config,
        effect: sharesMore ? 'looser' : 'unknown',
        problem: config ? `${change} under the same key, ${key}` : `lacks the config ${key}`,
        tenants: holdersOfPools(model, pools),
        undoes: { 'set-up': pools },
      };
    }
  }
}

export const configComparison: Comparison<'ConfigMap'> = {
  purpose: ({ object }, model) => ({
    promise: 'nodes',
    whenMissing: 'unknown',
    upholds: { 'set-up': poolsNaming(model, [...(configsIn(object)?.keys() ?? [])]) },
  }),
  compare,
};
