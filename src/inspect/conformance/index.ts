// What the model renders, against the objects that are there. Every checker presents this one list, and keeps no checks of its own.
import { Area } from './area';
import { Context, Deviation, Difference, holdersOfPools, isFault, namesOf, Owner, Safeguard } from './difference';
import { comparisonOf, foreignReadingOf } from './kinds';
import { compareMetadata, isKept } from './metadata';
import { recordDifferences, unrecordedTenants } from './records';
import { render, Rendered } from '../../manifests/render';
import { memoize } from '../../model/collections';
import { KubeObject } from '../../model/kube-object';
import { LABELS } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { same } from '../compare';
import { requiredNamespace } from '../external-namespace';
import { distinctRef, identityOf, isOurs, ObjectIndex } from '../objects';
import { describeRef, ObjectRef, refOf } from '../references';
import { Synthesized } from '../synthesized';

export interface Conformance extends Context {
  readonly differences: readonly Difference[];
  /** Our objects that hold what was declared, each with the promise that it upholds. */
  readonly sound: ReadonlyArray<{ readonly object: ObjectRef; readonly promise: Area }>;
  /** Tenants that have objects but no record. */
  readonly unrecorded: readonly string[];
  /** Whether no difference undoes this safeguard of the tenant or pool. */
  readonly keeps: (safeguard: Safeguard, name: string) => boolean;
}

/** A file or a folder of manifests, against its own records. */
export const conformanceOf = memoize(({ model, objects }: Synthesized): Conformance => {
  const { context, expected } = prepare(model, objects);
  const unrecorded = unrecordedTenants(context);
  // Whatever creates such a Namespace need not be among the manifests.
  const external = externalNamespaces(expected).filter(({ object }) => context.objects.find(refOf(object)));
  const differences = [
    ...recordDifferences(context, unrecorded),
    ...[...expected, ...external].flatMap((one) => differencesFrom(one, context)),
    ...foreignDifferences(context),
  ];

  const faulty = new Set(differences.filter(isFault).map(({ object }) => describeRef(object)));
  const sound = expected.filter(({ object }) => !faulty.has(identityOf(object)))
    .map((one) => ({ object: refOf(one.object), promise: comparisonOf(one.object).purpose(one, model).promise }));
  const undone = new Set(differences.flatMap(({ undoes }) => Object.entries(undoes).flatMap(([safeguard, names]) => names.map((name) => `${safeguard} ${name}`))));
  return { ...context, differences, sound, unrecorded, keeps: (safeguard, name) => !undone.has(`${safeguard} ${name}`) };
});

/**
 * A cluster's objects, against the records of an output and against that output's own objects, which may be patched.
 * What was read must be every object of its kind; the caller drops the differences on kinds that it could not read.
 */
export function driftFrom(output: Synthesized, live: readonly KubeObject[]): Difference[] {
  const { context, expected } = prepare(output.model, live);
  const committed = conformanceOf(output);
  const owners = new Map(expected.map((one) => [identityOf(one.object), one]));
  const patched = [...committed.objects.byIdentity].filter(([identity, object]) => isOurs(object) && !same(object, owners.get(identity)?.object))
    .map(([identity, object]): Rendered => ({ ...owners.get(identity), object }));
  const leftOver = live.filter((object) => isOurs(object) && !isKept(object) && !committed.objects.find(distinctRef(object)) && !owners.has(identityOf(object)));

  const keyOf = ({ object, field, effect }: Difference): string => `${describeRef(object)} ${field} ${effect}`;
  const intended = new Set(committed.differences.filter((difference) => !isFault(difference)).map(keyOf));
  const fromRecords = [...expected, ...externalNamespaces(expected)].flatMap((one) => differencesFrom(one, context));
  const differences = [
    ...patched.flatMap((one) => differencesFrom(one, context)),
    ...fromRecords.filter((difference) => !intended.has(keyOf(difference))),
    ...recordDifferences(committed, committed.unrecorded),
    ...leftOver.map((object): Difference => ({
      object: distinctRef(object),
      state: 'left-over',
      effect: 'unknown',
      promise: 'integrity',
      problem: 'is no longer declared, and still acts',
      field: '',
      tenants: [object.metadata.labels?.[LABELS.tenant] ?? []].flat(),
      undoes: {},
    })),
    ...foreignDifferences(context).filter(isFault),
  ];
  return [...new Map(differences.map((difference) => [`${keyOf(difference)} ${difference.state}`, difference])).values()];
}

function prepare(model: ClusterModel, objects: readonly KubeObject[]): { context: Context; expected: readonly Rendered[] } {
  const { expected, rendered } = rendering(model);
  return { expected, context: { model, objects: new ObjectIndex(objects), rendered } };
}

const rendering = memoize((model: ClusterModel) => {
  const expected = render(model);
  return { expected, rendered: new ObjectIndex(expected.map(({ object }) => object)) };
});

function externalNamespaces(expected: readonly Rendered[]): Rendered[] {
  return expected.flatMap(({ object, tenant }) => [requiredNamespace(object) ?? []].flat().map((namespace) => ({ object: namespace, tenant })));
}

function differencesFrom(expected: Rendered, context: Context): Difference[] {
  const { object, ...owner } = expected;
  const found = context.objects.find(distinctRef(object));
  if (same(object, found)) {
    return [];
  }
  const { purpose, compare, ownKeys = () => false } = comparisonOf(object);
  // A Namespace that something else creates has that thing's own labels and annotations.
  const deviations = found && [...compare(expected, found, context), ...isOurs(object) ? compareMetadata(expected, found, ownKeys) : []];
  if (deviations?.length === 0) {
    return [];
  }
  const { promise, whenMissing, upholds } = purpose(expected, context.model);
  const defaults = { object: distinctRef(object), state: 'changed', promise, owner, tenants: tenantsServedBy(owner, context.model) } as const;
  return (deviations ?? [{ state: 'missing', field: '', effect: whenMissing, problem: 'is missing', undoes: upholds } as const])
    .map((deviation) => completed(deviation, defaults));
}

function foreignDifferences(context: Context): Difference[] {
  return [...context.objects.byIdentity].filter(([identity]) => !context.rendered.byIdentity.has(identity)).flatMap(([, object]) => {
    const defaults = { object: distinctRef(object), state: 'foreign', promise: 'integrity', tenants: [] } as const;
    return [...foreignReadingOf(object)?.(object, context) ?? []].map((deviation) => completed(deviation, defaults));
  });
}

function tenantsServedBy({ tenant, pool }: Owner, model: ClusterModel): string[] {
  if (tenant !== undefined) {
    return [tenant];
  }
  return pool === undefined ? namesOf(model.tenants) : holdersOfPools(model, [pool]);
}

function completed(deviation: Deviation, defaults: Omit<Difference, 'effect' | 'problem' | 'field' | 'undoes'>): Difference {
  return { ...defaults, ...deviation, undoes: (deviation.effect !== 'stricter' && deviation.undoes) || {} };
}
