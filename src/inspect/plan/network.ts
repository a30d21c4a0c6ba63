// The paths that open and close. They are read from the objects, so that a patch or an added policy counts like a declared path.
import { aboutTenant, Change, change } from './change';
import { networkPeerOf } from '../../manifests/network';
import { memoize, sortedUnique } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { Direction } from '../../model/network-paths';
import { ClusterSettings, TenantModel } from '../../model/types';
import { same } from '../compare';
import { Conformance } from '../conformance';
import { byName, describePaths, DIRECTIONS, leaving, Path, pathsOf, pathsOfPolicy, uncovered } from '../network/paths';

const policiesIn = ({ objects }: Conformance, namespace: string): readonly KubeObject[] => objects.inNamespace('NetworkPolicy', namespace);

const dnsPaths = memoize(({ dns }: ClusterSettings): Path[] => {
  const egress = dns.map((rule) => ({ to: [networkPeerOf(rule)], ports: rule.ports }));
  return pathsOfPolicy({ spec: { egress } }, 'egress');
});

/** A namespace's paths other than those that a tenant has without asking: to its own namespaces, and to DNS. */
function unusualPaths(output: Conformance, tenant: TenantModel, namespace: string, direction: Direction): Path[] {
  const paths = leaving(pathsOf(policiesIn(output, namespace), direction), tenant);
  return direction === 'egress' ? uncovered(paths, dnsPaths(output.model.settings)) : paths;
}

/** The tenant's paths other than inside it and to DNS. */
export function outsidePaths(output: Conformance, tenant: TenantModel): string[] {
  return sortedUnique(DIRECTIONS.flatMap((direction) => tenant.namespaces.flatMap((namespace) => (
    describePaths(direction, unusualPaths(output, tenant, namespace, direction))
  ))));
}

export function* networkChanges(before: Conformance, after: Conformance): Iterable<Change> {
  for (const tenant of after.model.tenants) {
    for (const namespace of tenant.namespaces) {
      const [old, current] = [before, after].map((output) => policiesIn(output, namespace).map(({ spec }) => spec));
      if (!indexOf(before.model).tenantsByNamespace.has(namespace) || !same(old, current)) {
        yield* DIRECTIONS.flatMap((direction) => pathChanges(before, after, tenant, namespace, direction));
      }
    }
  }
}

function pathChanges(before: Conformance, after: Conformance, tenant: TenantModel, namespace: string, direction: Direction): Change[] {
  const earlier = indexOf(before.model).tenantsByNamespace.get(namespace);
  let old = earlier ? pathsOf(policiesIn(before, namespace), direction) : [];
  let current = earlier ? pathsOf(policiesIn(after, namespace), direction) : unusualPaths(after, tenant, namespace, direction);
  const usesLabel = (paths: readonly Path[]): boolean => paths.some((path) => path.tenant === tenant.name);
  if (earlier && usesLabel(old) !== usesLabel(current)) {
    [old, current] = [byName(old, earlier), byName(current, tenant)];
  }
  const isNewSibling = ({ namespace: name = '' }: Path): boolean => (
    indexOf(after.model).tenantsByNamespace.get(name) === tenant && !indexOf(before.model).tenantsByNamespace.has(name)
  );
  const where = namespace === tenant.name ? '' : ` in namespace ${namespace}`;
  const closed = describePaths(direction, uncovered(old, current));
  return [
    ...describePaths(direction, uncovered(current, old).filter((path) => !isNewSibling(path)))
      .map((path) => change('network-opened', aboutTenant(tenant), `opens ${path}${where}`)),
    ...closed.map((path) => change('network-closed', aboutTenant(tenant), `closes ${path}${where}`)),
  ];
}
