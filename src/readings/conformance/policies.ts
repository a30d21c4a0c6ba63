// Admission policies and their bindings.
import { Comparison, Context, Deviation, Expected, ForeignReading, namesOf, Purpose } from './difference';
import { POLICIES, PolicyId } from '../../admission/policies';
import { isOfKind } from '../../kube/decode';
import { Kind, PolicyKind, Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { distinctRef } from '../../kube/object-set';
import { ANNOTATIONS, policyName } from '../../model/names';
import { RELEASE } from '../../model/release';
import { ClusterModel } from '../../model/types';
import { couldHaveWritten, isEarlier } from '../../releases';
import { same } from '../../util/compare';
import { digestOf } from '../../util/digest';

/**
 * Undefined for the mutating policy and the one that warns of templates. A binding that only warns or audits has its
 * mode after a dot.
 */
export function policyIdOf(name: string): PolicyId | undefined {
  return (Object.keys(POLICIES) as PolicyId[]).find((id) => policyName(id) === name.split('.')[0]);
}

function purpose({ object }: Expected<PolicyKind>, { tenants }: ClusterModel): Purpose {
  const { name } = object.metadata;
  const id = policyIdOf(name);
  if (!id) {
    // Validation still refuses what mutation no longer places, and what draws no warning.
    return { promise: 'admission', whenMissing: 'stricter' };
  }
  const { promise, safeguards = [], guardsTenant = () => true } = POLICIES[id];
  const names = name.includes('.') ? [] : namesOf(tenants.filter(guardsTenant));
  return {
    promise,
    whenMissing: 'looser',
    upholds: Object.fromEntries(safeguards.map((safeguard) => [safeguard, names])),
  };
}

type Guard = Typed<PolicyKind>;

const isPolicy = (guard: KubeObject): guard is Typed<'ValidatingAdmissionPolicy'> =>
  isOfKind(guard, 'ValidatingAdmissionPolicy', 'MutatingAdmissionPolicy');

/** The parts of a policy or a binding that decide its verdict, which leaves out its messages. */
export function logicOf(guard: Guard): object {
  const validations = isPolicy(guard) ? guard.spec?.validations : undefined;
  return { ...guard.spec, validations: validations?.map(({ expression }) => expression) ?? [] };
}

export function denies(object: KubeObject): boolean {
  return (
    isOfKind(object, 'ValidatingAdmissionPolicyBinding') && (object.spec?.validationActions ?? []).includes('Deny')
  );
}

const ignoresFailures = (guard: Guard): boolean => isPolicy(guard) && guard.spec?.failurePolicy === 'Ignore';

function loosening(expected: Guard, found: Guard): string | undefined {
  if (ignoresFailures(found) && !ignoresFailures(expected)) {
    return 'ignores its own failures';
  }
  return denies(expected) && !denies(found) ? 'does not deny' : undefined;
}

function hasExpectedLogic(expected: Guard, found: Guard, { model: { settings }, rendered }: Context): boolean {
  const isFromRecords = rendered.find(distinctRef(found)) === expected;
  // Only today's CEL is rendered. Bindings have none, but those of a later release are unknown too.
  const isRendered = settings.writtenBy === RELEASE || (isEarlier(settings) && found.kind.endsWith('Binding'));
  return isFromRecords && !isRendered ? couldHaveWritten(settings, found) : same(logicOf(expected), logicOf(found));
}

function* compare(expected: Expected<PolicyKind>, found: Guard, context: Context): Iterable<Deviation> {
  const [stamp, digest] = [found.metadata.annotations?.[ANNOTATIONS.digest], digestOf(found.spec)];
  const edit = { field: 'spec', found: digest, undoes: purpose(expected, context.model).upholds };
  const loosened = loosening(expected.object, found);
  const wasStamped = expected.object.metadata.annotations?.[ANNOTATIONS.digest] !== undefined;
  if (wasStamped && stamp === undefined && !loosened) {
    yield { ...edit, effect: 'unknown', problem: `has lost its ${ANNOTATIONS.digest} annotation` };
    return;
  }
  if (loosened || (stamp ?? digest) !== digest || !hasExpectedLogic(expected.object, found, context)) {
    yield {
      ...edit,
      isEdited: true,
      effect: loosened ? 'looser' : 'unknown',
      problem: `was edited after synthesis${loosened ? ` and ${loosened}` : ''}`,
    };
  }
}

export const policyComparison: Comparison<PolicyKind> = {
  purpose,
  compare,
  ownKeys: (key) => key === ANNOTATIONS.digest,
};

/** One of the user's own can only refuse more. */
export const foreignValidation: ForeignReading<Kind> = {
  promise: 'admission',
  read: () => [{ field: '', effect: 'stricter', problem: 'may refuse what the declaration allows' }],
};
