import { AUDIT_FINDINGS } from './finding-ids';
import { FieldPath, FileLocation, locationOf } from '../../files';
import { uniqueBy } from '../../model/collections';
import { Finding } from '../outcome';
import { describeRef, ObjectRef } from '../references';

export type AuditId = keyof typeof AUDIT_FINDINGS;
export type AuditFinding = Finding<AuditId>;

export function finding(id: AuditId, objects: readonly ObjectRef[], message: string, fix: string): AuditFinding {
  return { id, level: AUDIT_FINDINGS[id].level, message, fix, objects };
}

/** A finding that rests on something which the audit cannot see. It is never an error. */
export function guess(found: AuditFinding, unless: string): AuditFinding {
  return { ...found, level: found.level === 'error' ? 'warning' : found.level, message: `${found.message} (a guess: this is wrong if ${unless})` };
}

export function located(found: AuditFinding, location: FileLocation | undefined): AuditFinding {
  return location ? { ...found, ...location } : found;
}

export function locatedIn(found: AuditFinding, object: object, ...field: FieldPath): AuditFinding {
  return located(found, locationOf(object, field));
}

/** Findings that say the same of one place become one, with the objects of all. */
export function merged(findings: Iterable<AuditFinding>): AuditFinding[] {
  const order = Object.keys(AUDIT_FINDINGS);
  const groups = new Map<string, AuditFinding & { objects: ObjectRef[] }>();
  for (const one of findings) {
    const key = `${one.id} ${one.message} ${one.file} ${one.line}`;
    const group = groups.get(key) ?? { ...one, objects: [] as ObjectRef[] };
    one.objects.forEach((object) => group.objects.push(object));
    groups.set(key, group);
  }
  return uniqueBy(groups.values(), ({ id, message, file, line }) => `${String(order.indexOf(id)).padStart(2)} ${message}\0${file} ${line}`)
    .map((one) => ({ ...one, objects: uniqueBy(one.objects, describeRef) }));
}
