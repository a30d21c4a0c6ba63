import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { KubeObject, ref } from './objects';
import { CRD_FOLDER } from './settings';

type Scope = 'Cluster' | 'Namespaced';

const SCHEMALESS: Record<string, Record<string, Scope>> = {
  'argoproj.io/v1alpha1': { Application: 'Namespaced' },
  'helm.toolkit.fluxcd.io/v2': { HelmRelease: 'Namespaced' },
  'karpenter.sh/v1': { NodePool: 'Cluster' },
  'kueue.x-k8s.io/v1beta2': {
    ClusterQueue: 'Cluster',
    Cohort: 'Cluster',
    LocalQueue: 'Namespaced',
    ResourceFlavor: 'Cluster',
    Workload: 'Namespaced',
    WorkloadPriorityClass: 'Cluster',
  },
  'kustomize.toolkit.fluxcd.io/v1': { Kustomization: 'Namespaced' },
  'monitoring.coreos.com/v1': { PrometheusRule: 'Namespaced', ServiceMonitor: 'Namespaced' },
  'nfd.k8s-sigs.io/v1alpha1': { NodeFeatureRule: 'Cluster' },
  'nfd.openshift.io/v1alpha1': { NodeFeatureRule: 'Namespaced' },
  'nvidia.com/v1': { ClusterPolicy: 'Cluster' },
  'nvidia.com/v1alpha1': { GPUCluster: 'Cluster' },
  'resource.nvidia.com/v1beta1': { ComputeDomain: 'Namespaced' },
  'source.toolkit.fluxcd.io/v1': { HelmRepository: 'Namespaced' },
};

/** The upstream CRD of a kind, or else a schemaless one if the kind is known. */
export function crdFor(apiVersion: string, kind: string): KubeObject | undefined {
  const scope = SCHEMALESS[apiVersion]?.[kind];
  return upstreamCrd(apiVersion.split('/')[0], kind) ?? (scope && schemalessCrd(apiVersion, kind, scope));
}

/** A CRD that accepts any fields. */
export function schemalessCrd(apiVersion: string, kind: string, scope: Scope = 'Namespaced'): KubeObject {
  const [group, name] = apiVersion.split('/');
  const plural = `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
  const schema = { openAPIV3Schema: { 'type': 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    ...ref('CustomResourceDefinition'),
    // Groups under k8s.io need this annotation.
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}

function upstreamCrd(group: string, kind: string): KubeObject | undefined {
  const folder = CRD_FOLDER;
  if (!folder) return undefined;
  const crd = readdirSync(folder)
    .filter((file) => /\.(ya?ml|json)$/.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .filter((content) => content.includes(group) && content.includes(kind))
    .flatMap((content) => loadAll(content) as (KubeObject | null)[])
    .find(
      (object) =>
        object?.kind === 'CustomResourceDefinition' && object.spec.group === group && object.spec.names.kind === kind,
    );
  // No conversion webhook runs here.
  return crd ? { ...crd, spec: { ...crd.spec, conversion: undefined } } : undefined;
}
