// Admission policies and their bindings.
import { Area } from './area';
import { Comparison, Context, Deviation, namesOf, Purpose, Safeguard } from './difference';
import { POLICIES, PolicyId } from '../../admission/policies';
import { Rendered } from '../../manifests/render';
import { digestOf } from '../../model/digest';
import { KubeObject } from '../../model/kube-object';
import { ANNOTATIONS, policyName } from '../../model/names';
import { needsDriftGuard } from '../../model/posture';
import { RELEASE, writtenBefore } from '../../model/release';
import { ClusterModel, TenantModel } from '../../model/types';
import { same } from '../compare';
import { at, listAt, mapAt, textAt } from '../fields';
import { distinctRef } from '../objects';

interface Upheld {
  readonly promise: Area;
  readonly safeguards?: readonly Safeguard[];
  /** The tenants whose safeguards they are; by default all. */
  readonly of?: (tenant: TenantModel) => boolean;
}

const restraining = (promise: Area, of?: Upheld['of']): Upheld => ({ promise, safeguards: ['restraint'], of });

const UPHELD: Record<PolicyId, Upheld> = {
  'pods': { promise: 'admission', safeguards: ['pod-rules', 'restraint'] },
  'pod-updates': restraining('admission'),
  'bindings': restraining('admission'),
  'claims': restraining('admission'),
  'new-claims': { promise: 'quota' },
  'pod-deletions': { promise: 'admission' },
  'own-objects': { promise: 'integrity' },
  'inactive-namespaces': { promise: 'access' },
  'tenant-labels': { promise: 'admission' },
  'jobs': { promise: 'quota' },
  'queued-pods': { promise: 'quota' },
  'baseline': restraining('pod-security', ({ allowed }) => allowed.capabilities.length > 0),
  'network-policies': { promise: 'network', safeguards: ['network-lock'] },
  'services': { promise: 'network' },
  'managed-objects': { promise: 'integrity', safeguards: ['restraint', 'network-lock'] },
  'namespaces': restraining('integrity'),
  'external-namespaces': restraining('integrity', needsDriftGuard),
  'external-objects': restraining('integrity', needsDriftGuard),
  'nodes': { promise: 'integrity' },
  'unmanaged-pods': { promise: 'admission' },
  'unmanaged-tolerations': { promise: 'admission' },
};

export const isPolicyKind = (kind: string): boolean => /^(Validating|Mutating)AdmissionPolicy(Binding)?$/.test(kind);

/** Undefined for the mutating policy and the one that warns of templates. A binding that only warns or audits has its mode after a dot. */
export function policyIdOf(name: string): PolicyId | undefined {
  return (Object.keys(POLICIES) as PolicyId[]).find((id) => policyName(id) === name.split('.')[0]);
}

function purpose({ object: { metadata: { name } } }: Rendered, { tenants }: ClusterModel): Purpose {
  const id = policyIdOf(name);
  if (!id) {
    // Validation still refuses what mutation no longer places, and what draws no warning.
    return { promise: 'admission', whenMissing: 'stricter' };
  }
  const { promise, safeguards = [], of = () => true } = UPHELD[id];
  const names = name.includes('.') ? [] : namesOf(tenants.filter(of));
  return { promise, whenMissing: 'looser', upholds: Object.fromEntries(safeguards.map((safeguard) => [safeguard, names])) };
}

/** The parts of a policy that decide its verdict, which leaves out its messages. */
export function logicOf({ spec }: KubeObject): unknown {
  return { ...mapAt(spec), validations: listAt(spec, 'validations').map((validation) => at(validation, 'expression')) };
}

export const denies = (binding: KubeObject): boolean => listAt(binding, 'spec', 'validationActions').includes('Deny');

function loosening(expected: KubeObject, found: KubeObject): string | undefined {
  if (textAt(found, 'spec', 'failurePolicy') === 'Ignore' && textAt(expected, 'spec', 'failurePolicy') !== 'Ignore') {
    return 'ignores its own failures';
  }
  return denies(expected) && !denies(found) ? 'does not deny' : undefined;
}

/** We cannot render another release's CEL. There the digest, which that release wrote beside it, shows whether it was edited. */
function* compare(expected: Rendered, found: KubeObject, { model, rendered }: Context): Iterable<Deviation> {
  const isForeignCel = model.settings.writtenBy !== RELEASE && rendered.find(distinctRef(found)) === expected.object;
  const [stamp, digest] = [found.metadata.annotations?.[ANNOTATIONS.digest], digestOf(found.spec)];
  const edit = { field: 'spec', found: digest, undoes: purpose(expected, model).upholds };
  const loosened = loosening(expected.object, found);
  if (stamp === undefined && !loosened) {
    const neverHadOne = found.kind.startsWith('Mutating') && writtenBefore(model.settings, '0.2.0');
    if (!neverHadOne) {
      yield { ...edit, effect: 'unknown', problem: `has lost its ${ANNOTATIONS.digest} annotation` };
      return;
    }
  }
  if (loosened || (stamp ?? digest) !== digest || !(isForeignCel || same(logicOf(expected.object), logicOf(found)))) {
    yield { ...edit, effect: loosened ? 'looser' : 'unknown', problem: `was edited after synthesis${loosened ? ` and ${loosened}` : ''}` };
  }
}

export const policyComparison: Comparison = { purpose, compare, ownKeys: (key) => key === ANNOTATIONS.digest };

/** One of the user's own can only refuse more. */
export function* foreignValidation(): Iterable<Deviation> {
  yield { field: '', effect: 'stricter', promise: 'admission', problem: 'may refuse what the declaration allows' };
}
