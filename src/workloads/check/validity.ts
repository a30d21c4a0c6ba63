// Built-in objects that the API server refuses before admission sees them.
import { findingOn, Gap } from './findings';
import { hasVariable } from '../../kube/files';
import { kindOf } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { Flaw, schemaFlaws, workloadFlaws } from '../../kube/schema';
import { Finding } from '../../outcome';
import { pathText, valueAt } from '../../util/data';
import { describeAt, ReadObject } from '../templates';

interface Validity {
  readonly findings: readonly Finding[];
  readonly gaps: readonly Gap[];
  /** If its kind is not, nothing more can be said of the object. */
  readonly isServed: boolean;
}

/**
 * @param written as it was read, since the server also refuses an unknown field that is null
 * @param version of the cluster
 */
export function validityProblems(written: KubeObject, { object, templates }: ReadObject, version: string): Validity {
  const ofSchema = schemaFlaws(written, version);
  const builtIn = kindOf(object) ? templates : [];
  const flaws = [...ofSchema, ...builtIn.flatMap(({ pod, path }) => workloadFlaws(object, pod, path))];
  const gaps = flaws.map((flaw) => gapOf(written, flaw));
  return {
    findings: flaws.filter((_, index) => !gaps[index]).map((flaw) => findingOf(object, flaw)),
    gaps: gaps.filter((gap) => gap !== undefined),
    isServed: !ofSchema.some(({ field: [top] }) => top === 'kind' || top === 'apiVersion'),
  };
}

const doubted = ({ problem }: Flaw): string => `${problem}, but the cluster is newer and may know it`;

function findingOf(object: KubeObject, flaw: Flaw): Finding {
  const { type, doubt, field, problem, fix } = flaw;
  return doubt
    ? findingOn(object, { id: 'unknown-field', level: 'note', field, message: doubted(flaw), fix: `if not: ${fix}` })
    : findingOn(object, { id: type === 'unknown' ? 'unknown-field' : 'invalid-object', field, message: problem, fix });
}

/** Undefined where there is a verdict. */
function gapOf(written: KubeObject, flaw: Flaw): Gap | undefined {
  const { doubt, field, fix } = flaw;
  const value = valueAt(written, field);
  const gap = (id: Gap['id'], why: string): Gap => ({ id, message: `${describeAt(written, field)}: ${why}` });
  // Flux, Helm or a workflow fills it in later.
  if (flaw.type === 'invalid' && typeof value === 'string' && (hasVariable(value) || value.includes('{{'))) {
    return gap('invalid-object', `${pathText(field)} holds a placeholder, so it was not validated`);
  }
  return doubt === 'unsure' ? gap('unknown-field', `${doubted(flaw)} (if not: ${fix})`) : undefined;
}
