// Whether the ConfigMaps of the device plugin and the MIG manager are where their readers look.
import { hasVariable, withDefaults } from '../../../files';
import { isEmpty } from '../../../model/collections';
import { at, mapAt } from '../../fields';
import { isOurs } from '../../objects';
import { describeRef, ObjectRef, refOf } from '../../references';
import { AuditFinding, finding, guess, located, locatedIn } from '../findings';
import { configMapOf } from '../stack';
import { BUILT_IN_MIG_MAP, ConfigMap, ConfigSource } from '../stack/installs';
import { looksLikeMigFile } from '../stack/mig-config';
import { looksLikePluginConfig } from '../stack/plugin-config';
import { ClusterView } from '../view';

export const ADD_OR_RELABEL = 'add that config, or label the node with one that exists';

const sourceRef = ({ namespace, configMap = '' }: ConfigSource): ObjectRef => ({
  kind: 'ConfigMap',
  namespace,
  name: configMap,
});

/** A config that Flux completes from the cluster cannot be judged. */
export const isIncomplete = (text = ''): boolean => hasVariable(withDefaults(text));

export function configSources({ stacks }: ClusterView): ConfigSource[] {
  return stacks.flatMap(({ plugins, migManager }) => [...plugins, ...(migManager ? [migManager] : [])])
    .filter(({ configMap }) => configMap);
}

/** A ConfigMap of the name that a reader wants, in another namespace. */
export function namesakeOf({ snapshot }: ClusterView, { configMap }: ConfigSource): ConfigMap | undefined {
  return snapshot.all('ConfigMap').find(({ metadata }) => metadata.name === configMap);
}

/** For a ConfigMap that its reader does not find. A repository that lacks it altogether may have it made elsewhere. */
export function* absentMapFindings(
  view: ClusterView, source: ConfigSource, reader: string, nodes: readonly ObjectRef[],
): Iterable<AuditFinding> {
  const namesake = namesakeOf(view, source);
  if ((view.snapshot.isRepository && !namesake) || (!source.owner && nodes.length === 0)) {
    return;
  }
  const ref = sourceRef(source);
  const elsewhere = namesake ? `; the one of that name is in namespace ${namesake.metadata.namespace}` : '';
  const found = finding('missing-config', [...nodes, ref],
    `the ${reader} cannot start: ${describeRef(ref)} does not exist${elsewhere}`,
    `create it in namespace ${source.namespace}, the only one where the ${reader} looks`);
  yield located(view.snapshot.isPatched ? guess(found, 'a kustomization corrects that') : found, source.locate?.(['name']));
}

/** Configs that no known reader names, as map and key. Generated ones are left out. */
export function unreadConfigs(view: ClusterView, looksLike: (text: string) => boolean): Array<[ConfigMap, string]> {
  const { snapshot } = view;
  const read = new Set(configSources(view).map((source) => configMapOf(snapshot, source)));
  const isGenerated = ({ metadata: { name, ownerReferences } }: ConfigMap): boolean => (
    Boolean(ownerReferences) || name === BUILT_IN_MIG_MAP || snapshot.nodes.has(name.replace(/-mig-config$/, ''))
  );
  return [...snapshot.everyCopy('ConfigMap'), ...snapshot.looseConfigs]
    .filter((map) => !read.has(map) && !isGenerated(map))
    .flatMap((map) => (
      Object.entries(map.data ?? {}).filter(([, text]) => looksLike(text)).map(([key]): [ConfigMap, string] => [map, key])
    ));
}

export function* strayMapFindings(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot, stacks } = view;
  const named = configSources(view).map(({ configMap }) => configMap);
  const isSure = !snapshot.isPatched && !snapshot.releases.some(({ isPartial }) => isPartial);
  const readers = [
    [
      'device plugin',
      'devicePlugin.config.name',
      looksLikePluginConfig,
      stacks.some(({ plugins }) => plugins.some(({ owner }) => owner)),
    ],
    ['MIG manager', 'migManager.config.name', looksLikeMigFile, stacks.some(({ operator }) => operator)],
  ] as const;
  for (const [reader, setting, looksLike, isSeen] of readers) {
    for (const [map] of isSeen && isSure ? unreadConfigs(view, looksLike) : []) {
      const isIdle = isOurs(map)
        && !/sharing:|mig-enabled: true/.test(Object.values(map.data ?? {}).join());
      if (!named.includes(map.metadata.name) && !snapshot.looseConfigs.includes(map) && !isIdle) {
        yield locatedIn(finding('config-ignored', [refOf(map)],
          `${describeRef(refOf(map))} holds a config for the ${reader}, which does not read it`,
          `name it in the operator's ${setting}, or in that of the plugin's own chart; or delete it`), map);
      }
    }
  }
}

/** Where people write a config's keys into a chart's values, which Helm accepts and no template reads. */
const MISPLACED = {
  plugin: { under: [[], ['config']], fix: 'put the config, as text, under config.map' },
  operator: {
    under: [[], ['devicePlugin'], ['devicePlugin', 'config']],
    fix: 'put the config, as text, under devicePlugin.config.data',
  },
  other: { under: [], fix: '' },
};

export function* misplacedValueFindings({ snapshot }: ClusterView): Iterable<AuditFinding> {
  for (const { chart, ref, values, isPartial } of snapshot.releases) {
    const ignored = (path: string[], fix: string): AuditFinding => (
      locatedIn(finding('config-ignored', [ref],
        `the chart of ${describeRef(ref)} ignores the value ${path.join('.')}`, fix), values, ...path)
    );
    const { under, fix } = MISPLACED[chart];
    const paths = under.flatMap((parent) => ['sharing', 'timeSlicing', 'flags'].map((key) => [...parent, key]));
    yield* paths.filter((path) => at(values, ...path) !== undefined).map((path) => ignored(path, fix));
    for (const section of chart === 'operator' && !isPartial ? ['devicePlugin', 'migManager'] : []) {
      const config = mapAt(values, section, 'config');
      if (!isEmpty(mapAt(config, 'data')) && !(config.create === true && config.name)) {
        yield ignored([section, 'config', 'data'], 'set create: true and a name beside it');
      }
    }
  }
}
