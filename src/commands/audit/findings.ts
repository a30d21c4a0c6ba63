import { AUDIT_FINDINGS } from './finding-ids';
import { describeRef, ObjectRef } from '../../kube/object';
import { Finding } from '../../outcome';
import { groupBy, listSome, sortedUnique, uniqueBy } from '../../util/collections';

export type AuditId = keyof typeof AUDIT_FINDINGS;

export interface AuditFinding extends Finding<AuditId> {
  /** Set where one cause can strike many things, which one finding then names together. */
  readonly cause?: Cause & { readonly subject: string };
}

interface Cause {
  /** The message, given the things that it is about. */
  readonly say: (subjects: string, isOne: boolean) => string;
  /** What goes before their names, such as `namespace`. */
  readonly noun?: string;
  readonly fix: string;
}

const phrase = ({ say, noun }: Cause, subjects: readonly string[]): string =>
  say(
    noun ? `${noun}${subjects.length > 1 ? 's' : ''} ${listSome(subjects)}` : listSome(subjects),
    subjects.length === 1,
  );

export function finding(id: AuditId, objects: readonly ObjectRef[], message: string, fix: string): AuditFinding {
  return { id, level: AUDIT_FINDINGS[id].level, message, fix, objects };
}

/** A finding about one of the things that a cause strikes. */
export function findingOnEach(id: AuditId, objects: readonly ObjectRef[], subject: string, cause: Cause): AuditFinding {
  return { ...finding(id, objects, phrase(cause, [subject]), cause.fix), cause: { ...cause, subject } };
}

/** A finding that rests on something which the audit cannot see. It is never an error. */
export function guess(found: AuditFinding, unless: string): AuditFinding {
  const doubted = (message: string): string => `${message} (a guess: this is wrong if ${unless})`;
  const { cause } = found;
  return {
    ...found,
    level: found.level === 'error' ? 'warning' : found.level,
    message: doubted(found.message),
    cause: cause && { ...cause, say: (...about) => doubted(cause.say(...about)) },
  };
}

/** Findings that say the same of one place, or that have one cause, become one with the objects of all. */
export function merged(findings: Iterable<AuditFinding>): AuditFinding[] {
  const order = Object.keys(AUDIT_FINDINGS);
  const groups = groupBy(findings, ({ id, level, message, fix, cause, file, line }) =>
    [id, level, cause?.say('', true) ?? message, cause && fix, file, line].join('\0'),
  );
  const joined = [...groups.values()].map((group): AuditFinding => {
    const [{ cause, ...first }] = group;
    const subjects = sortedUnique(group.flatMap((one) => one.cause?.subject ?? []));
    const objects = uniqueBy(
      group.flatMap((one) => one.objects),
      describeRef,
    );
    return { ...first, objects, message: cause ? phrase(cause, subjects) : first.message };
  });
  return uniqueBy(
    joined,
    ({ id, message, file, line }) => `${String(order.indexOf(id)).padStart(2)} ${message}\0${file} ${line}`,
  );
}
