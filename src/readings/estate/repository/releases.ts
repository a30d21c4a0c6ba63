// Finds Helm releases, whichever tool installs them, and gathers their values.
import { dirname } from 'node:path';
import { Layer, layerOf, layerOfSetting, mergeLayers } from './values';
import { KUSTOMIZE_CHART, locationOf, namespaceIn, SkippedFile } from '../../../kube/files';
import { groupOf, KubeObject, refOf } from '../../../kube/object';
import { Misfit, Of, Shape, shaped } from '../../../kube/shapes/shape';
import { CHART_NAMES, chartAt, chartOfValues, Release } from '../../../nvidia/chart-values';
import { FieldPath, isMap } from '../../../util/data';

/** One chart that an object installs. */
interface Installation {
  readonly chart: string;
  readonly version?: string | number;
  readonly namespace?: string;
  readonly layers: readonly Layer[];
}

const REFERENCE = { kind: 'text', name: 'text' } as const;
const FLUX_CHART = { chart: 'text', version: 'numberOrText', sourceRef: REFERENCE } as const;
/** A HelmChart or an OCIRepository. */
const FLUX_SOURCE = { spec: { ...FLUX_CHART, url: 'text', ref: { tag: 'numberOrText' } } } as const;
const FLUX_RELEASE = {
  spec: {
    chart: { spec: FLUX_CHART },
    chartRef: REFERENCE,
    targetNamespace: 'text',
    values: 'any',
    valuesFrom: [{ ...REFERENCE, valuesKey: 'text', targetPath: 'text' }],
  },
} as const;

const ARGO_SOURCE = {
  repoURL: 'text',
  chart: 'text',
  path: 'text',
  targetRevision: 'numberOrText',
  helm: { valueFiles: ['text'], values: 'any', valuesObject: 'any', parameters: [{ name: 'text', value: 'any' }] },
} as const;
const ARGO_APPLICATION = {
  spec: { source: ARGO_SOURCE, sources: [ARGO_SOURCE], destination: { namespace: 'text' } },
} as const;
const ARGO_SET = { spec: { template: ARGO_APPLICATION } } as const;

const K3S_CHART = {
  spec: {
    repo: 'text',
    chart: 'text',
    version: 'numberOrText',
    targetNamespace: 'text',
    valuesContent: 'any',
    set: { '*': 'any' },
  },
} as const;
const KUSTOMIZE_ENTRY = {
  repo: 'text',
  name: 'text',
  version: 'numberOrText',
  valuesInline: 'any',
  valuesOfFiles: 'any',
} as const;
const CHART_MANIFEST = { dependencies: [{ name: 'text', version: 'numberOrText' }] } as const;

export class ReleaseFinder {
  /** Files of values that some release names. */
  public readonly usedFiles = new Set<SkippedFile>();

  constructor(
    private readonly objects: readonly KubeObject[],
    private readonly files: readonly SkippedFile[],
  ) {}

  /** None for an object that installs no chart. */
  public releasesOf(object: KubeObject): Release[] | Misfit {
    const installations = this.installationsOf(object);
    if (installations instanceof Misfit) {
      return installations;
    }
    return installations.map(({ chart, version, namespace, layers }) => ({
      chart: chartAt(chart),
      chartName: chart.split('/').pop() ?? '',
      ref: refOf(object),
      version: String(version || 'latest'),
      namespace: namespaceIn(namespace),
      values: mergeLayers(layers, () => locationOf(object)),
      isPartial: layers.includes(undefined),
    }));
  }

  private installationsOf(object: KubeObject): Installation[] | Misfit {
    const as = <const S extends Shape>(shape: S, read: (typed: Of<S>) => Installation[]): Installation[] | Misfit => {
      const typed = shaped(object, shape);
      return typed instanceof Misfit ? typed : read(typed);
    };
    switch (`${groupOf(object)}/${object.kind}`) {
      case 'helm.toolkit.fluxcd.io/HelmRelease':
        return as(FLUX_RELEASE, (release) => [this.flux(release, object)]);
      case 'argoproj.io/Application':
        return as(ARGO_APPLICATION, (application) => this.argo(application, object, []));
      case 'argoproj.io/ApplicationSet':
        return as(ARGO_SET, ({ spec }) => this.argo(spec?.template ?? {}, object, ['spec', 'template']));
      case 'helm.cattle.io/HelmChart':
        return as(K3S_CHART, (chart) => [k3s(chart, object)]);
      case `/${KUSTOMIZE_CHART}`:
        return as(KUSTOMIZE_ENTRY, (entry) => [kustomize(entry, object)]);
      default:
        return [];
    }
  }

  private flux({ spec = {} }: Of<typeof FLUX_RELEASE>, object: KubeObject): Installation {
    const { chartRef = {}, valuesFrom = [] } = spec;
    const source = wellFormed(this.near(object, chartRef), FLUX_SOURCE)?.spec;
    const chart = source?.chart ? source : spec.chart?.spec;
    const name = source?.url || chart?.chart || chartRef.name;
    const fromMaps = valuesFrom.map(({ valuesKey, targetPath, ...reference }): Layer => {
      const map = reference.kind === 'ConfigMap' && !targetPath ? this.near(object, reference) : undefined;
      const key = valuesKey || 'values.yaml';
      return map && layerOf(isMap(map.data) ? map.data[key] : undefined, map, ['data', key]);
    });
    return {
      chart: [chart?.sourceRef?.name, name].join('/'),
      version: source?.ref?.tag || chart?.version,
      namespace: spec.targetNamespace || object.metadata.namespace,
      layers: [...fromMaps, layerOf(spec.values, object, ['spec', 'values'])],
    };
  }

  /** @param root where the object has the application */
  private argo({ spec = {} }: Of<typeof ARGO_APPLICATION>, object: KubeObject, root: FieldPath): Installation[] {
    const sources = [
      { ...spec.source, field: [...root, 'spec', 'source', 'helm'] },
      ...(spec.sources ?? []).map((source, index) => ({
        ...source,
        field: [...root, 'spec', 'sources', index, 'helm'],
      })),
    ];
    return sources
      .filter(({ chart, helm }) => chart ?? helm)
      .map(({ repoURL, chart, path = '', targetRevision, helm = {}, field }) => {
        const { valueFiles = [], parameters = [] } = helm;
        const inline = helm.valuesObject ? 'valuesObject' : 'values';
        const settings = parameters.map(({ name = '', value }, index) =>
          layerOfSetting(name, value, () => locationOf(object, [...field, 'parameters', index])),
        );
        return {
          chart: [repoURL, chart || chartInSource(path)].join('/'),
          version: targetRevision,
          namespace: spec.destination?.namespace,
          layers: [
            ...valueFiles.map((file) => this.valueFile(file)),
            layerOf(helm[inline], object, [...field, inline]),
            ...settings,
          ],
        };
      });
  }

  /** Only a path from the root of another source, such as `$values/gpu/values.yaml`, can be among the files. */
  private valueFile(path: string): Layer {
    const fromRoot = /^\$\w+(\/.+)/.exec(path)?.[1];
    const file = fromRoot
      ? this.files.find((each) => `/${each.file.replaceAll('\\', '/')}`.endsWith(fromRoot))
      : undefined;
    if (file) {
      this.usedFiles.add(file);
    }
    return file?.values[0];
  }

  /** Of several with one name, the one in the same folder. */
  private near(object: KubeObject, { kind, name }: Of<typeof REFERENCE>): KubeObject | undefined {
    const folderOf = (each: KubeObject): string => dirname(locationOf(each)?.file ?? '');
    const candidates = this.objects.filter((each) => each.kind === kind && each.metadata.name === name);
    return candidates.find((each) => folderOf(each) === folderOf(object)) ?? candidates[0];
  }
}

/** Only NVIDIA's own repositories keep the charts here. A user's folder of the same name is a chart that wraps one. */
const chartInSource = (path: string): string => /^deployments\/(?:helm\/)?([\w-]+)$/.exec(path)?.[1] ?? '';

/** For what only adds to a release that is judged without it too. */
function wellFormed<const S extends Shape>(value: object | undefined, shape: S): Of<S> | undefined {
  const typed = value && shaped(value, shape);
  return typed instanceof Misfit ? undefined : typed;
}

function k3s({ spec = {} }: Of<typeof K3S_CHART>, object: KubeObject): Installation {
  const settings = Object.entries(spec.set ?? {}).map(([name, value]) =>
    layerOfSetting(name, value, () => locationOf(object, ['spec', 'set', name])),
  );
  return {
    chart: [spec.repo, spec.chart].join('/'),
    version: spec.version,
    namespace: spec.targetNamespace,
    layers: [layerOf(spec.valuesContent, object, ['spec', 'valuesContent']), ...settings],
  };
}

function kustomize(entry: Of<typeof KUSTOMIZE_ENTRY>, object: KubeObject): Installation {
  const files = [entry.valuesOfFiles].flat().map((values) => (isMap(values) ? values : undefined));
  return {
    chart: [entry.repo, entry.name].join('/'),
    version: entry.version,
    namespace: object.metadata.namespace,
    layers: [...files, layerOf(entry.valuesInline, object, ['valuesInline'])],
  };
}

/** A file of values that nothing among the files installs, also that of a chart which wraps NVIDIA's. */
export function releaseOfFile(
  { file, values: [values] }: SkippedFile,
  files: readonly SkippedFile[],
): Release | undefined {
  if (!values || 'kind' in values) {
    return undefined;
  }
  const [wrapped, key] = CHART_NAMES.find(([, name]) => isMap(values[name])) ?? [];
  const chart = wrapped ?? chartOfValues(values);
  if (!chart) {
    return undefined;
  }
  const manifest = files.find((each) => dirname(each.file) === dirname(file) && each.file.endsWith('Chart.yaml'));
  const dependency = wellFormed(manifest?.values[0], CHART_MANIFEST)?.dependencies?.find(({ name }) => name === key);
  return {
    chart,
    chartName: '',
    ref: { kind: 'Values', name: file },
    version: String(dependency?.version || 'latest'),
    values: mergeLayers([key ? layerOf(values[key], values, [key]) : values], () => locationOf(values)),
    isPartial: false,
  };
}
