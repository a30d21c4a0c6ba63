// Where the API server demands more or less of a struct than its OpenAPI says.
import { Flaw, invalid, nameFlaws } from './flaw';
import { Struct } from './schema';
import { FieldPath, Fields } from '../../util/data';
import { DNS_SUBDOMAIN } from '../name-syntax';

interface Rule {
  /** OpenAPI calls it required, but the server fills it in or takes it empty. */
  readonly optional?: string;
  readonly required?: string;
  /** Its `name` is that of another object. */
  readonly isReference?: boolean;
  readonly exactlyOneOf?: readonly string[];
}

const REFERENCE: Rule = { required: 'name', isReference: true };

const RULES: Readonly<Record<string, Rule | undefined>> = {
  'apps.v1.ControllerRevision': { optional: 'revision' },
  'apps.v1.StatefulSetSpec': { optional: 'serviceName' },
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': { optional: 'status' },
  'core.v1.ConfigMapEnvSource': REFERENCE,
  'core.v1.ConfigMapKeySelector': REFERENCE,
  'core.v1.ConfigMapVolumeSource': { required: 'name' },
  'core.v1.Container': { required: 'image' },
  'core.v1.EnvFromSource': { exactlyOneOf: ['configMapRef', 'secretRef'] },
  'core.v1.HTTPHeader': { optional: 'value' },
  'core.v1.ISCSIVolumeSource': { optional: 'lun' },
  'core.v1.PreferredSchedulingTerm': { optional: 'preference' },
  'core.v1.Probe': { exactlyOneOf: ['exec', 'grpc', 'httpGet', 'tcpSocket'] },
  'core.v1.SecretEnvSource': REFERENCE,
  'core.v1.SecretKeySelector': REFERENCE,
  'core.v1.SecretVolumeSource': { required: 'secretName' },
  'core.v1.SleepAction': { optional: 'seconds' },
  'core.v1.Sysctl': { optional: 'value' },
  'discovery.v1.EndpointSlice': { optional: 'endpoints' },
  'rbac.v1.RoleRef': { optional: 'apiGroup' },
};

/** The server cannot tell null or empty text from a field that is left out. */
const isSet = (value: unknown): boolean => value !== undefined && value !== null && value !== '';

export function* structFlaws(value: Fields, name: string, struct: Struct, path: FieldPath): Iterable<Flaw> {
  const { optional, required = [], isReference, exactlyOneOf } = RULES[name] ?? {};
  for (const field of (struct.required ?? []).concat(required)) {
    if (!isSet(value[field]) && field !== optional) yield invalid([...path, field], 'is required', 'add it');
  }
  if (isReference && typeof value.name === 'string') yield* nameFlaws([...path, 'name'], value.name, DNS_SUBDOMAIN);
  // An unknown field may be a new alternative, and is reported by itself.
  if (exactlyOneOf && Object.keys(value).every((field) => Object.hasOwn(struct.fields, field))) {
    const given = exactlyOneOf.filter((field) => isSet(value[field]));
    if (given.length !== 1) {
      yield invalid(path, `needs exactly one of ${exactlyOneOf.join(', ')}`, given.length > 0 ? 'keep one' : 'add one');
    }
  }
}
