// Each function lists the reasons why two tenants are not kept apart. None means that they are.
import { Holding, holdingsOf, isConfined } from '../model/holdings';
import { withEveryLoan } from '../model/loans';
import { isolationBasis } from '../model/posture';
import { findingsOf } from '../model/rules';
import { ClusterModel, TenantModel } from '../model/types';
import { Conformance } from '../readings/conformance';
import { isFault, PATHS } from '../readings/conformance/difference';
import { sentenceOf } from '../readings/conformance/wording';
import { sharedUnits } from '../readings/exposure';
import { Reach } from '../readings/network/reach';

type Pair = readonly [TenantModel, TenantModel];

export function faults({ differences }: Conformance): string[] {
  return differences.filter((difference) => isFault(difference) && !difference.readOnly).map(sentenceOf);
}

/**
 * An assertion vouches only for tenants whose objects are at least as strict as declared. Paths count where they join
 * the two.
 */
function notEnforced({ differences }: Conformance, pair: Pair): string[] {
  const doubts = differences.filter(
    ({ effect, field, readOnly, tenants }) =>
      effect !== 'stricter' && field !== PATHS && !readOnly && pair.some(({ name }) => tenants.includes(name)),
  );
  return [
    ...pair
      .filter((tenant) => isolationBasis(tenant) !== 'enforced')
      .map(({ name }) => `admission or Pod Security refuses nothing for ${name}`),
    ...doubts.map(sentenceOf),
  ];
}

function commonPools(model: ClusterModel, [a, b]: Pair): Array<[Holding, Holding]> {
  return holdingsOf(model, a).flatMap((ours) =>
    holdingsOf(model, b)
      .filter(({ pool }) => pool === ours.pool)
      .map((theirs): [Holding, Holding] => [ours, theirs]),
  );
}

function mayOverlap(model: ClusterModel, holdings: readonly Holding[]): string[] {
  return findingsOf(model)
    .filter(
      ({ id, subject, reason }) =>
        id === 'pools-may-overlap' && reason === undefined && holdings.some(({ pool }) => pool.name === subject.name),
    )
    .map(({ subject }) => `the labels of pool ${subject.name} may match another pool's nodes`);
}

export function nodeSharing(conformance: Conformance, pair: Pair): string[] {
  // A pod can outlast its loan, so "never" counts every loan at once.
  const model = withEveryLoan(conformance.model);
  const confined = pair.filter(isConfined);
  // A tenant that is not confined can run anywhere that no taint keeps it out of.
  const untainted = confined.length === 1 ? holdingsOf(model, confined[0]).filter(({ pool }) => !pool.tainted) : [];
  return [
    ...commonPools(model, pair).map(([{ pool }]) => `both hold pool ${pool.name}`),
    ...(confined.length === 0
      ? ['neither has NODE isolation, so their pods without a GPU can meet on any ordinary node']
      : []),
    ...untainted.map(({ pool }) => `pool ${pool.name} is not tainted`),
    ...mayOverlap(
      model,
      pair.flatMap((tenant) => holdingsOf(model, tenant)),
    ),
    ...notEnforced(conformance, pair),
  ];
}

export function gpuSharing(conformance: Conformance, pair: Pair): string[] {
  const model = withEveryLoan(conformance.model);
  const sharing = pair.map((tenant) => holdingsOf(model, tenant).filter((holding) => sharedUnits(holding).length > 0));
  return [
    ...commonPools(model, pair)
      .filter(([ours, theirs]) => sharedUnits(ours).some((unit) => sharedUnits(theirs).includes(unit)))
      .map(([{ pool }]) => `both hold shares of the same GPUs or slices on pool ${pool.name}`),
    ...(sharing.every(({ length }) => length > 0) ? mayOverlap(model, sharing.flat()) : []),
    ...notEnforced(conformance, pair),
  ];
}

export function networkPaths(conformance: Conformance, pair: Pair): string[] {
  const reasons = new Reach(conformance.model, conformance.objects).reasons(...pair);
  return [...reasons.map(({ rules }) => rules), ...notEnforced(conformance, pair)];
}
