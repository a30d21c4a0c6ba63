// Finds Helm releases, whichever tool installs them, and gathers their values.
import { dirname } from 'node:path';
import { Layer, layerAt, layerOfSetting, mergeLayers } from './values';
import { KubeObject, KUSTOMIZE_CHART, locationOf, namespaceIn, SkippedFile } from '../../../files';
import { isPlainObject } from '../../../model/input';
import { groupOf } from '../../../model/kube-object';
import { at, listAt, mapAt, textAt } from '../../fields';
import { refOf } from '../../references';
import { Release } from '../snapshot/snapshot';

/** One chart that an object installs. */
interface Installation {
  readonly chart: string;
  readonly version: string;
  readonly namespace?: string;
  readonly layers: readonly Layer[];
}

const CHARTS: ReadonlyArray<[Release['chart'], string]> = [['operator', 'gpu-operator'], ['plugin', 'nvidia-device-plugin']];

export class ReleaseFinder {
  /** Files of values that some release names. */
  public readonly usedFiles = new Set<SkippedFile>();

  constructor(private readonly objects: readonly KubeObject[], private readonly files: readonly SkippedFile[]) {}

  /** None for an object that installs no chart. */
  public releasesOf(object: KubeObject): Release[] {
    return this.installationsOf(object).map(({ chart, version, namespace, layers }) => {
      const name = chart.split('/').pop() ?? '';
      return {
        // Another vendor's operator has the same name.
        chart: CHARTS.find(([, known]) => known === name && !/rocm|amd/.test(chart))?.[0] ?? 'other',
        chartName: name,
        ref: refOf(object),
        version: version || 'latest',
        namespace: namespaceIn(namespace),
        values: mergeLayers(layers, () => locationOf(object)),
        isPartial: layers.includes(undefined),
      };
    });
  }

  private installationsOf(object: KubeObject): Installation[] {
    switch (`${groupOf(object)}/${object.kind}`) {
      case 'helm.toolkit.fluxcd.io/HelmRelease': return [this.flux(object)];
      case 'argoproj.io/Application': return this.argo(object, ['spec']);
      case 'argoproj.io/ApplicationSet': return this.argo(object, ['spec', 'template', 'spec']);
      case 'helm.cattle.io/HelmChart': return [k3s(object)];
      case `/${KUSTOMIZE_CHART}`: return [kustomize(object)];
      default: return [];
    }
  }

  private flux(release: KubeObject): Installation {
    const spec = mapAt(release, 'spec');
    const source = this.near(release, textAt(spec, 'chartRef', 'kind'), textAt(spec, 'chartRef', 'name'));
    const chart = at(source, 'spec', 'chart') ? mapAt(source, 'spec') : mapAt(spec, 'chart', 'spec');
    const name = textAt(source, 'spec', 'url') || textAt(chart, 'chart') || textAt(spec, 'chartRef', 'name');
    const fromMaps = listAt(spec, 'valuesFrom').map((reference): Layer => {
      const map = at(reference, 'kind') === 'ConfigMap'
        ? this.near(release, 'ConfigMap', textAt(reference, 'name'))
        : undefined;
      return map && !at(reference, 'targetPath')
        ? layerAt(map, 'data', textAt(reference, 'valuesKey') || 'values.yaml')
        : undefined;
    });
    return {
      chart: `${textAt(chart, 'sourceRef', 'name')}/${name}`,
      version: textAt(source, 'spec', 'ref', 'tag') || textAt(chart, 'version'),
      namespace: textAt(spec, 'targetNamespace') || release.metadata.namespace,
      layers: [...fromMaps, layerAt(release, 'spec', 'values')],
    };
  }

  private argo(application: KubeObject, root: string[]): Installation[] {
    const spec = mapAt(application, ...root);
    const sources = [
      { source: at(spec, 'source'), path: [...root, 'source', 'helm'] },
      ...listAt(spec, 'sources').map((source, index) => ({ source, path: [...root, 'sources', index, 'helm'] })),
    ];
    return sources.filter(({ source }) => at(source, 'chart') ?? at(source, 'helm')).map(({ source, path }) => ({
      chart: `${textAt(source, 'repoURL')}/${textAt(source, 'chart') || chartInSource(textAt(source, 'path'))}`,
      version: textAt(source, 'targetRevision'),
      namespace: textAt(spec, 'destination', 'namespace'),
      layers: [
        ...listAt(source, 'helm', 'valueFiles').map((file) => this.valueFile(String(file))),
        layerAt(application, ...path, at(source, 'helm', 'valuesObject') ? 'valuesObject' : 'values'),
        ...listAt(source, 'helm', 'parameters').map((parameter, index) => (
          layerOfSetting(textAt(parameter, 'name'), at(parameter, 'value'), () => (
            locationOf(application, [...path, 'parameters', index])
          ))
        )),
      ],
    }));
  }

  /** Only a path from the root of another source, such as `$values/gpu/values.yaml`, can be among the files. */
  private valueFile(path: string): Layer {
    const fromRoot = /^\$\w+(\/.+)/.exec(path)?.[1];
    const file = fromRoot ? this.files.find((each) => `/${each.file.replaceAll('\\', '/')}`.endsWith(fromRoot)) : undefined;
    if (file) {
      this.usedFiles.add(file);
    }
    return file?.values[0];
  }

  /** Of several with one name, the one in the same folder. */
  private near(object: KubeObject, kind: string, name: string): KubeObject | undefined {
    const folderOf = (each: KubeObject): string => dirname(locationOf(each)?.file ?? '');
    const candidates = this.objects.filter((each) => each.kind === kind && each.metadata.name === name);
    return candidates.find((each) => folderOf(each) === folderOf(object)) ?? candidates[0];
  }
}

/** Only NVIDIA's own repositories keep the charts here. A user's folder of the same name is a chart that wraps one. */
const chartInSource = (path: string): string => /^deployments\/(?:helm\/)?([\w-]+)$/.exec(path)?.[1] ?? '';

function k3s(object: KubeObject): Installation {
  const spec = mapAt(object, 'spec');
  const settings = Object.entries(mapAt(spec, 'set'))
    .map(([name, value]) => layerOfSetting(name, value, () => locationOf(object, ['spec', 'set', name])));
  return {
    chart: `${textAt(spec, 'repo')}/${textAt(spec, 'chart')}`,
    version: textAt(spec, 'version'),
    namespace: textAt(spec, 'targetNamespace'),
    layers: [layerAt(object, 'spec', 'valuesContent'), ...settings],
  };
}

function kustomize(object: KubeObject): Installation {
  const files = listAt(object, 'valuesOfFiles').map((values) => (isPlainObject(values) ? values : undefined));
  return {
    chart: `${textAt(object, 'repo')}/${textAt(object, 'name')}`,
    version: textAt(object, 'version'),
    namespace: object.metadata.namespace,
    layers: [...files, layerAt(object, 'valuesInline')],
  };
}

/** Which chart some values are for, where only their shape tells. */
function chartOf(values: unknown): Release['chart'] {
  const sections = [
    'toolkit',
    'devicePlugin',
    'migManager',
    'dcgmExporter',
    'gfd',
    'mig',
    'cdi',
    'sandboxWorkloads',
    'driver',
    'nfd',
  ];
  const has = (...path: string[]): boolean => at(values, ...path) !== undefined;
  const operatorOnly = has('toolkit') || has('migManager') || has('mig', 'strategy') || has('dcgmExporter');
  if (has('devicePlugin', 'config', 'name') || (operatorOnly && sections.filter((section) => has(section)).length > 1)) {
    return 'operator';
  }
  const configs = Object.values(mapAt(values, 'config', 'map'));
  const isPlugin = has('migStrategy') || has('deviceListStrategy') || has('gfd', 'enabled')
    || configs.some((text) => /version: *["']?v1|sharing:/.test(String(text)));
  return isPlugin ? 'plugin' : 'other';
}

/** A file of values that nothing among the files installs, also that of a chart which wraps NVIDIA's. */
export function releaseOfFile({ file, values: [values] }: SkippedFile, files: readonly SkippedFile[]): Release | undefined {
  if (!values || 'kind' in values) {
    return undefined;
  }
  const [wrapped, key] = CHARTS.find(([, name]) => isPlainObject(values[name])) ?? [];
  const chart = wrapped ?? chartOf(values);
  const manifest = files.find((each) => dirname(each.file) === dirname(file) && each.file.endsWith('Chart.yaml'))?.values[0];
  const dependency = listAt(manifest, 'dependencies').find((each) => at(each, 'name') === key);
  return chart === 'other' ? undefined : {
    chart,
    chartName: '',
    ref: { kind: 'Values', name: file },
    version: textAt(dependency, 'version') || 'latest',
    values: mergeLayers([key ? layerAt(values, key) : values], () => locationOf(values)),
    isPartial: false,
  };
}
