// The objects that a kustomization makes from files beside it.
import { basename } from 'node:path';
import { mapsIn, textsIn } from './kustomization';
import { locateBy, locationOf } from './locations';
import { namespaceIn } from './variables';
import { KubeObject } from '../object';

/** A file that a kustomization names. `value` is its first map, if it has one. */
type Input = (path: string) => { readonly text: string; readonly value?: object } | undefined;

export const KUSTOMIZE_CHART = 'HelmChartInflationGenerator';

export function generatedObjects(kustomization: Record<string, unknown>, input: Input): KubeObject[] {
  return [...configMaps(kustomization, input), ...charts(kustomization, input)];
}

function configMaps(kustomization: Record<string, unknown>, input: Input): KubeObject[] {
  return mapsIn(kustomization.configMapGenerator).flatMap(({ name, namespace, files, behavior }, index) => {
    if (typeof name !== 'string' || behavior === 'merge') return [];
    const inputs = new Map(
      textsIn(files).map((entry) => {
        const [key, path = entry] = entry.includes('=') ? entry.split('=') : [basename(entry)];
        return [key, input(path)];
      }),
    );
    const data = Object.fromEntries([...inputs].flatMap(([key, file]) => (file ? [[key, file.text]] : [])));
    const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: namespaceIn(namespace) }, data };
    return locateBy(
      object,
      ([, key, ...field]) =>
        locationOf(inputs.get(String(key))?.value ?? {}, field) ??
        locationOf(kustomization, ['configMapGenerator', index]),
    );
  });
}

/** Each entry of `helmCharts`, with the content of its files of values under `valuesOfFiles`. */
function charts(kustomization: Record<string, unknown>, input: Input): KubeObject[] {
  return mapsIn(kustomization.helmCharts).map((chart, index) => {
    const files = textsIn([chart.valuesFile, chart.additionalValuesFiles].flat());
    const metadata = { name: String(chart.releaseName ?? chart.name), namespace: namespaceIn(chart.namespace) };
    const valuesOfFiles = files.map((path) => input(path)?.value);
    const object = { ...chart, apiVersion: 'builtin', kind: KUSTOMIZE_CHART, metadata, valuesOfFiles };
    return locateBy(object, (field) => locationOf(kustomization, ['helmCharts', index, ...field]));
  });
}
