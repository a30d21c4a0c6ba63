// The paths that open and close. They are read from the objects, so that a patch or an added policy counts like a
// declared path.
import { Change, change } from './change';
import { areJoined } from '../../model/environments';
import { indexOf } from '../../model/holdings';
import { podsPolicyName } from '../../model/names';
import { Direction, labelledPodsIn } from '../../model/network-paths';
import { TenantModel } from '../../model/types';
import { Conformance } from '../../readings/conformance';
import { byName, describePaths, DIRECTIONS, Path, pathsOf, uncovered } from '../../readings/network/paths';
import { policiesIn, unusualPaths } from '../../readings/network/tenant-paths';
import { aboutTenant } from '../../readings/phrases';
import { same } from '../../util/compare';

export function* networkChanges(before: Conformance, after: Conformance): Iterable<Change> {
  for (const tenant of after.model.tenants) {
    for (const namespace of tenant.namespaces) {
      const [old, current] = [before, after].map((output) => policiesIn(output, namespace).map(({ spec }) => spec));
      if (!indexOf(before.model).tenantsByNamespace.has(namespace) || !same(old, current)) {
        yield* DIRECTIONS.flatMap((direction) => pathChanges(before, after, tenant, namespace, direction));
        yield* policiesLeftOpen(before, after, tenant, namespace);
      }
    }
  }
}

/** One more policy is written than labelled pods need, so an apply overwrites all but those beyond it. */
function* policiesLeftOpen(
  before: Conformance,
  after: Conformance,
  tenant: TenantModel,
  namespace: string,
): Iterable<Change> {
  const earlier = indexOf(before.model).tenantsByNamespace.get(namespace);
  const open = earlier?.enforcement.network ? labelledPodsIn(earlier, namespace) : [];
  const left = open
    .map((_, index) => podsPolicyName(namespace, index + 1))
    .filter((name) => !after.objects.get('NetworkPolicy', name, namespace));
  if (left.length > 0) {
    const command = `kubectl delete networkpolicy -n ${namespace} ${left.join(' ')}`;
    yield change(
      'network-closed',
      aboutTenant(tenant),
      `some paths close only once their policy is pruned; without pruning, run ${command}`,
    );
  }
}

function pathChanges(
  before: Conformance,
  after: Conformance,
  tenant: TenantModel,
  namespace: string,
  direction: Direction,
): Change[] {
  const earlier = indexOf(before.model).tenantsByNamespace.get(namespace);
  let old = earlier ? pathsOf(policiesIn(before, namespace), direction) : [];
  let current = earlier
    ? pathsOf(policiesIn(after, namespace), direction)
    : unusualPaths(after, tenant, namespace, direction);
  const usesLabel = (paths: readonly Path[]): boolean => paths.some((path) => path.tenant === tenant.name);
  if (earlier && usesLabel(old) !== usesLabel(current)) {
    [old, current] = [byName(old, earlier), byName(current, tenant)];
  }
  const isNewSibling = ({ namespace: name = '' }: Path): boolean =>
    indexOf(after.model).tenantsByNamespace.get(name) === tenant &&
    !indexOf(before.model).tenantsByNamespace.has(name) &&
    areJoined(tenant, name, namespace);
  const where = namespace === tenant.name ? '' : ` in namespace ${namespace}`;
  const closed = describePaths(direction, uncovered(old, current));
  return [
    ...describePaths(
      direction,
      uncovered(current, old).filter((path) => !isNewSibling(path)),
    ).map((path) => change('network-opened', aboutTenant(tenant), `opens ${path}${where}`)),
    ...closed.map((path) => change('network-closed', aboutTenant(tenant), `closes ${path}${where}`)),
  ];
}
