import {
  Comparison,
  Context,
  Deviation,
  Effect,
  Expected,
  ForeignReading,
  namesOf,
  onItsTenant,
  PATHS,
} from './difference';
import { Kind, Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { indexOf } from '../../model/holdings';
import { defaultDenyName } from '../../model/names';
import { Direction } from '../../model/network-paths';
import { listSome } from '../../util/collections';
import { same } from '../../util/compare';
import { describePaths, DIRECTIONS, leaving, Path, pathsOf, pathsOfPolicy, uncovered } from '../network/paths';

const isDefaultDeny = ({ metadata: { name, namespace = '' } }: KubeObject): boolean =>
  name === defaultDenyName(namespace);

function* pathDeviations(
  effect: Effect,
  verb: string,
  pathsBeyond: (direction: Direction) => Path[],
): Iterable<Deviation> {
  const phrases = DIRECTIONS.flatMap((direction) => describePaths(direction, pathsBeyond(direction)));
  if (phrases.length > 0) {
    yield { field: PATHS, found: phrases, effect, problem: `${verb} ${listSome(phrases, 3)}` };
  }
}

function* compare({ object }: Expected<'NetworkPolicy'>, found: Typed<'NetworkPolicy'>): Iterable<Deviation> {
  if (same(object.spec, found.spec)) {
    return;
  }
  if (!isDefaultDeny(object)) {
    yield* pathDeviations('looser', 'opens', (direction) =>
      uncovered(pathsOfPolicy(found, direction), pathsOfPolicy(object, direction)),
    );
    yield* pathDeviations('stricter', 'closes', (direction) =>
      uncovered(pathsOfPolicy(object, direction), pathsOfPolicy(found, direction)),
    );
  } else if (DIRECTIONS.some((direction) => pathsOf([found], direction).length > 0)) {
    // This is the only policy left once the tenant is removed, so the other one cannot replace it.
    yield { field: 'spec', found: found.spec, effect: 'looser', problem: `has the spec ${JSON.stringify(found.spec)}` };
  }
}

export const networkComparison: Comparison<'NetworkPolicy'> = {
  purpose: ({ object }) => ({ promise: 'network', whenMissing: isDefaultDeny(object) ? 'looser' : 'stricter' }),
  compare,
};

/** A tenant may write policies of its own, within its namespaces and what the platform has opened. */
function* furtherPaths(policy: Typed<'NetworkPolicy'>, { model, rendered }: Context): Iterable<Deviation> {
  const { namespace = '' } = policy.metadata;
  const tenant = indexOf(model).tenantsByNamespace.get(namespace);
  if (tenant) {
    const beyond = (direction: Direction): Path[] =>
      uncovered(
        leaving(pathsOfPolicy(policy, direction), tenant, namespace),
        pathsOf(rendered.inNamespace('NetworkPolicy', namespace), direction),
      );
    for (const deviation of pathDeviations('looser', 'opens', beyond)) {
      yield { ...deviation, tenants: [tenant.name] };
    }
  }
}

export const foreignNetworkPolicy: ForeignReading<'NetworkPolicy'> = {
  promise: 'network',
  read: furtherPaths,
  atWorst: onItsTenant,
};

/** Calico's, Cilium's and the admin network policies can allow what ours deny. */
function* unreadPaths({ metadata: { namespace }, spec }: KubeObject, { model }: Context): Iterable<Deviation> {
  const tenants = model.tenants.filter(({ namespaces }) => namespace === undefined || namespaces.includes(namespace));
  if (tenants.length > 0) {
    const problem = 'is a network policy of a kind that is not read here, and may open any path';
    yield { field: '', found: spec, effect: 'unknown', tenants: namesOf(tenants), problem };
  }
}

export const otherNetworkPolicy: ForeignReading<Kind> = { promise: 'network', read: unreadPaths };
