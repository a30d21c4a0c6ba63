import { Comparison, Context, Deviation, Effect, namesOf, PATHS } from './difference';
import { Rendered } from '../../manifests/render';
import { listSome } from '../../model/collections';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { defaultDenyName } from '../../model/names';
import { Direction } from '../../model/network-paths';
import { same } from '../compare';
import { describePaths, DIRECTIONS, leaving, Path, pathsOf, pathsOfPolicy, uncovered } from '../network/paths';

const isDefaultDeny = ({ metadata: { name, namespace = '' } }: KubeObject): boolean => name === defaultDenyName(namespace);

function* pathDeviations(effect: Effect, verb: string, pathsBeyond: (direction: Direction) => Path[]): Iterable<Deviation> {
  const phrases = DIRECTIONS.flatMap((direction) => describePaths(direction, pathsBeyond(direction)));
  if (phrases.length > 0) {
    yield { field: PATHS, found: phrases, effect, promise: 'network', problem: `${verb} ${listSome(phrases, 3)}` };
  }
}

function* compare({ object }: Rendered, found: KubeObject): Iterable<Deviation> {
  if (same(object.spec, found.spec)) {
    return;
  }
  if (!isDefaultDeny(object)) {
    yield* pathDeviations('looser', 'opens', (direction) => uncovered(pathsOfPolicy(found, direction), pathsOfPolicy(object, direction)));
    yield* pathDeviations('stricter', 'closes', (direction) => uncovered(pathsOfPolicy(object, direction), pathsOfPolicy(found, direction)));
  } else if (DIRECTIONS.some((direction) => pathsOf([found], direction).length > 0)) {
    // This is the only policy left once the tenant is removed, so the other one cannot replace it.
    yield { field: 'spec', found: found.spec, effect: 'looser', problem: `has the spec ${JSON.stringify(found.spec)}` };
  }
}

export const networkComparison: Comparison = {
  purpose: ({ object }) => ({ promise: 'network', whenMissing: isDefaultDeny(object) ? 'looser' : 'stricter' }),
  compare,
};

/** A tenant may write policies of its own, within its namespaces and what the platform has opened. */
export function* foreignNetworkPolicy(policy: KubeObject, { model, rendered }: Context): Iterable<Deviation> {
  const { namespace = '' } = policy.metadata;
  const tenant = indexOf(model).tenantsByNamespace.get(namespace);
  if (tenant) {
    const beyond = (direction: Direction): Path[] => (
      uncovered(leaving(pathsOfPolicy(policy, direction), tenant), pathsOf(rendered.inNamespace('NetworkPolicy', namespace), direction))
    );
    for (const deviation of pathDeviations('looser', 'opens', beyond)) {
      yield { ...deviation, tenants: [tenant.name] };
    }
  }
}

/** Calico's, Cilium's and the admin network policies can allow what ours deny. */
export function* otherNetworkPolicy({ metadata: { namespace }, spec }: KubeObject, { model }: Context): Iterable<Deviation> {
  const tenants = model.tenants.filter(({ namespaces }) => namespace === undefined || namespaces.includes(namespace));
  if (tenants.length > 0) {
    const problem = 'is a network policy of a kind that is not read here, and may open any path';
    yield { field: '', found: spec, effect: 'unknown', promise: 'network', tenants: namesOf(tenants), problem };
  }
}
