// The keys of the operator's two ConfigMaps, read from the objects.
import { Change, change } from './change';
import { indexOf } from '../../model/holdings';
import { MIG_CONFIG_MAP, PLUGIN_CONFIG_MAP } from '../../model/names';
import { PoolModel } from '../../model/types';
import { namedNodes } from '../../model/units';
import { MIG_FILE_KEY, NVIDIA } from '../../nvidia/names';
import { Conformance } from '../../readings/conformance';
import { configsIn, configsNamed } from '../../readings/conformance/configs';
import { aboutPool, describeDivision } from '../../readings/phrases';
import { uniqueBy } from '../../util/collections';
import { InputError } from '../../util/input-error';

/** The configs on offer, by the node label that selects one, as `label=key`. */
function configsOf({ model, objects }: Conformance): Set<string> {
  return new Set(
    [PLUGIN_CONFIG_MAP, MIG_CONFIG_MAP].flatMap((name) => {
      const configMap = objects.get('ConfigMap', name, model.settings.operatorNamespace);
      const keys = configMap ? configsIn(configMap)?.keys() : [];
      if (!keys) {
        throw new InputError(
          `ConfigMap ${name}: its ${MIG_FILE_KEY} is not YAML without aliases, of version v1; synthesize it again`,
        );
      }
      return [...keys];
    }),
  );
}

/** Whether the same apply that drops a key also takes it off every node. */
function relabelledAtOnce({ nodes }: PoolModel, next?: PoolModel): boolean {
  const kept = new Set(next && namedNodes(next));
  return nodes.kind === 'named' || (nodes.kind === 'manifests' && nodes.names.every((name) => kept.has(name)));
}

export function* configKeyChanges(before: Conformance, after: Conformance): Iterable<Change> {
  const [old, current] = [configsOf(before), configsOf(after)];
  for (const pool of before.model.pools) {
    const next = indexOf(after.model).pools.get(pool.name);
    const named = [pool.division, ...pool.retained].flatMap((division) =>
      configsNamed(before.model.settings, pool, division).map((key) => ({ key, division })),
    );
    for (const { key, division } of relabelledAtOnce(pool, next) ? [] : uniqueBy(named, (one) => one.key)) {
      if (old.has(key) && !current.has(key)) {
        const effect = key.startsWith(NVIDIA.pluginConfigLabel) ? 'the device plugin stops' : 'the MIG manager fails';
        const fix = next
          ? `keep ${describeDivision(division)} in retainedConfigs until no node does`
          : 'relabel or remove the nodes first';
        yield change(
          'config-key-removed',
          aboutPool(pool),
          `${key} is removed, and ${effect} on any node that still names it; ${fix}`,
        );
      }
    }
  }
}
