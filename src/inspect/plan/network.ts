// The paths that open and close. They are read from the objects, so that a patch or an added policy counts like a declared path.
import { aboutTenant, Change, change } from './change';
import { networkPeerOf } from '../../manifests/network';
import { memoize, sortedUnique } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { Direction, Opening } from '../../model/network-paths';
import { ClusterSettings, TenantModel } from '../../model/types';
import { same } from '../compare';
import { Conformance } from '../conformance';
import { describePaths, DIRECTIONS, Path, pathsOf, pathsOfPolicy, pathsWithin, uncovered } from '../network/paths';

const policiesIn = ({ objects }: Conformance, namespace: string): readonly KubeObject[] => objects.inNamespace('NetworkPolicy', namespace);

const dnsPaths = memoize(({ dns }: ClusterSettings): Path[] => {
  const egress = dns.map((rule) => ({ to: [networkPeerOf(rule as Opening)], ports: rule.ports }));
  return pathsOfPolicy({ spec: { egress } }, 'egress');
});

/** What a tenant has without asking: its own namespaces, and DNS. */
function usualPaths({ model }: Conformance, { namespaces }: TenantModel, direction: Direction): Path[] {
  return [...pathsWithin(namespaces), ...direction === 'egress' ? dnsPaths(model.settings) : []];
}

/** The tenant's paths other than inside it and to DNS. */
export function outsidePaths(output: Conformance, tenant: TenantModel): string[] {
  return sortedUnique(DIRECTIONS.flatMap((direction) => tenant.namespaces.flatMap((namespace) => (
    describePaths(direction, uncovered(pathsOf(policiesIn(output, namespace), direction), usualPaths(output, tenant, direction)))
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
  const old = earlier ? pathsOf(policiesIn(before, namespace), direction) : usualPaths(after, tenant, direction);
  const current = pathsOf(policiesIn(after, namespace), direction);
  const isNewSibling = ({ namespace: name = '' }: Path): boolean => (
    indexOf(after.model).tenantsByNamespace.get(name) === tenant && !indexOf(before.model).tenantsByNamespace.has(name)
  );
  const where = namespace === tenant.name ? '' : ` in namespace ${namespace}`;
  const closed = describePaths(direction, earlier ? uncovered(old, current) : []);
  return [
    ...describePaths(direction, uncovered(current, old).filter((path) => !isNewSibling(path)))
      .map((path) => change('network-opened', aboutTenant(tenant), `opens ${path}${where}`)),
    ...closed.map((path) => change('network-closed', aboutTenant(tenant), `closes ${path}${where}`)),
  ];
}
