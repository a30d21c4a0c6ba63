// Whether the ConfigMaps of the device plugin and the MIG manager are where their readers look.
import { describeRef, ObjectRef, refOf } from '../../../kube/object';
import { isOurs } from '../../../model/names';
import { ignoredValuesOf } from '../../../nvidia/chart-values';
import { ConfigSource } from '../../../nvidia/installs';
import { looksLikeMigFile } from '../../../nvidia/mig-config';
import { looksLikePluginConfig } from '../../../nvidia/plugin-config';
import { located } from '../../../outcome/finding';
import { configSources, namesakeOf, unreadConfigs } from '../../../readings/estate/configs';
import { ClusterView } from '../../../readings/estate/view';
import { pathText } from '../../../util/data';
import { AuditFinding, finding, guess } from '../findings';

export const ADD_OR_RELABEL = 'add that config, or label the node with one that exists';

const sourceRef = ({ namespace, configMap = '' }: ConfigSource): ObjectRef => ({
  kind: 'ConfigMap',
  namespace,
  name: configMap,
});

/** For a ConfigMap that its reader does not find. A repository that lacks it altogether may have it made elsewhere. */
export function* absentMapFindings(
  view: ClusterView,
  source: ConfigSource,
  reader: string,
  nodes: readonly ObjectRef[],
): Iterable<AuditFinding> {
  const namesake = namesakeOf(view, source);
  if ((view.snapshot.isRepository && !namesake) || (!source.owner && nodes.length === 0)) {
    return;
  }
  const ref = sourceRef(source);
  const elsewhere = namesake ? `; the one of that name is in namespace ${namesake.metadata.namespace}` : '';
  const found = finding(
    'missing-config',
    [...nodes, ref],
    `the ${reader} cannot start: ${describeRef(ref)} does not exist${elsewhere}`,
    `create it in namespace ${source.namespace}, the only one where the ${reader} looks`,
  );
  yield located(view.snapshot.isPatched ? guess(found, 'a kustomization corrects that') : found, source.locate, [
    'name',
  ]);
}

export function* strayMapFindings(view: ClusterView): Iterable<AuditFinding> {
  const { snapshot, stacks } = view;
  const named = configSources(view).map(({ configMap }) => configMap);
  const isSure = !snapshot.isPatched && !snapshot.releases.some(({ isPartial }) => isPartial);
  const readers = [
    {
      reader: 'device plugin',
      setting: 'devicePlugin.config.name',
      looksLike: looksLikePluginConfig,
      isSeen: stacks.some(({ plugins }) => plugins.some(({ owner }) => owner)),
    },
    {
      reader: 'MIG manager',
      setting: 'migManager.config.name',
      looksLike: looksLikeMigFile,
      isSeen: stacks.some(({ operator }) => operator),
    },
  ];
  for (const { reader, setting, looksLike, isSeen } of readers) {
    for (const [map] of isSeen && isSure ? unreadConfigs(view, looksLike) : []) {
      const isIdle = isOurs(map) && !/sharing:|mig-enabled: true/.test(Object.values(map.data ?? {}).join());
      if (!named.includes(map.metadata.name) && !snapshot.looseConfigs.includes(map) && !isIdle) {
        yield located(
          finding(
            'config-ignored',
            [refOf(map)],
            `${describeRef(refOf(map))} holds a config for the ${reader}, which does not read it`,
            `name it in the operator's ${setting}, or in that of the plugin's own chart; or delete it`,
          ),
          map,
        );
      }
    }
  }
}

export function* misplacedValueFindings({ snapshot }: ClusterView): Iterable<AuditFinding> {
  for (const release of snapshot.releases) {
    const { ref, values } = release;
    for (const { field, fix } of ignoredValuesOf(release)) {
      const message = `the chart of ${describeRef(ref)} ignores the value ${pathText(field)}`;
      yield located(finding('config-ignored', [ref], message, fix), values, field);
    }
  }
}
