// The paths that a tenant has beyond those that every tenant gets.
import { describePaths, DIRECTIONS, leaving, Path, pathsOf, pathsOfPolicy, uncovered } from './paths';
import { Typed } from '../../kube/kinds';
import { Direction, networkPeerOf } from '../../model/network-paths';
import { ClusterSettings, TenantModel } from '../../model/types';
import { groupBy, memoize, sortedUnique } from '../../util/collections';
import { Context } from '../conformance/difference';

export const policiesIn = ({ objects }: Context, namespace: string): Array<Typed<'NetworkPolicy'>> =>
  objects.inNamespace('NetworkPolicy', namespace);

export const dnsPaths = memoize(({ dns }: ClusterSettings): Path[] => {
  const egress = dns.map((rule) => ({ to: [networkPeerOf(rule)], ports: rule.ports }));
  return pathsOfPolicy({ spec: { egress } }, 'egress');
});

/** A namespace's paths other than those that a tenant has without asking: to its own namespaces, and to DNS. */
export function unusualPaths(output: Context, tenant: TenantModel, namespace: string, direction: Direction): Path[] {
  const paths = leaving(pathsOf(policiesIn(output, namespace), direction), tenant, namespace);
  return direction === 'egress' ? uncovered(paths, dnsPaths(output.model.settings)) : paths;
}

/** The tenant's paths other than inside it and to DNS. */
export function outsidePaths(output: Context, tenant: TenantModel): string[] {
  const found = DIRECTIONS.flatMap((direction) =>
    tenant.namespaces.flatMap((namespace) =>
      describePaths(direction, unusualPaths(output, tenant, namespace, direction)).map((path) => ({ path, namespace })),
    ),
  );
  return sortedUnique(
    [...groupBy(found, ({ path }) => path)].map(([path, places]) =>
      places.length === tenant.namespaces.length
        ? path
        : `${path}, only in ${places.map(({ namespace }) => namespace).join(', ')}`,
    ),
  );
}
