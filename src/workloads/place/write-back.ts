// Carries the changes to a pod over to the workload, which may keep the pod's fields in a shape of its own.
import { asResourceField, EditPath, editsFor, FieldEdit, workloadKindOf } from '../../kube/pod-templates';
import { Container } from '../../kube/shapes/pods';
import { fail } from '../../model/input';
import { same } from '../../util/compare';
import { FieldPath, Fields, isMap, pathText } from '../../util/data';
import { ReadTemplate } from '../templates';

type Pod = ReadTemplate['pod'];
type Change = [field: FieldPath, value: unknown];

function* resourceChanges(
  at: FieldPath,
  { resources: before }: Container,
  { resources: after }: Container,
): Iterable<Change> {
  for (const list of ['limits', 'requests'] as const) {
    for (const resource of Object.keys({ ...before?.[list], ...after?.[list] })) {
      if (before?.[list]?.[resource] !== after?.[list]?.[resource]) {
        yield [[...at, 'resources', list, resource], after?.[list]?.[resource]];
      }
    }
  }
  if (!same(before?.claims, after?.claims)) {
    yield [[...at, 'resources', 'claims'], after?.claims];
  }
}

function* changes(before: Pod, after: Pod): Iterable<Change> {
  if (!same(before.metadata?.labels, after.metadata?.labels)) {
    yield [['metadata', 'labels'], after.metadata?.labels];
  }
  const fieldsBefore: Fields = before.spec;
  for (const [field, value] of Object.entries(after.spec)) {
    if (field === 'containers' || field === 'initContainers') {
      for (const [index, container] of (after.spec[field] ?? []).entries()) {
        yield* resourceChanges(['spec', field, index], before.spec[field]?.[index] ?? {}, container);
      }
    } else if (!same(fieldsBefore[field], value)) {
      yield [['spec', field], value];
    }
  }
}

/** A device's request is valid only beside its limit, so a workload does not leave that to its runtime. */
function withLimit([field, value]: Change): Change[] {
  const limit = field.map((step) => (step === 'requests' ? 'limits' : step));
  return (asResourceField(field)?.list === 'requests' ? [limit, field] : [field]).map((path) => [path, value]);
}

/** What the step leads to. It is added if it is missing, unless the step is an index. */
function stepInto(holder: unknown, step: EditPath[number], next: EditPath[number]): unknown {
  if (typeof step === 'object') {
    const items: unknown[] = Array.isArray(holder) ? holder : [];
    const isMeant = (item: unknown): boolean =>
      isMap(item) && Object.keys(step).every((key) => item[key] === step[key]);
    return items.find(isMeant) ?? items[items.push({ ...step }) - 1];
  }
  // The template was read by this way, so each step that is there is a map or a list.
  const parts = holder as Fields;
  if (typeof step === 'string' && typeof next !== 'number') {
    parts[step] ??= typeof next === 'object' ? [] : {};
  }
  return parts[step];
}

/** A pod is read without its null fields, and with empty text for a null label. This gives the value those back. */
function withBlanksOf(written: unknown, value: unknown, field: string): unknown {
  if (Array.isArray(written) && Array.isArray(value)) {
    return value.map((item, index) => withBlanksOf(written[index], item, field));
  }
  if (!isMap(written) || !isMap(value)) {
    return written === null && value === '' ? null : value;
  }
  // A selector that is missing was taken away.
  const blanks = field === 'nodeSelector' ? [] : Object.entries(written).filter(([, item]) => item === null);
  const stated = Object.entries(value).map(([key, item]) => [key, withBlanksOf(written[key], item, key)]);
  return Object.fromEntries([...blanks, ...stated]);
}

/** The edits to one workload. */
export class WorkloadWriter {
  public isChanged = false;
  /** By path. Several pods can be made from one part of a workload. */
  private readonly values = new Map<string, unknown>();

  constructor(
    private readonly where: string,
    public readonly workload: Fields,
  ) {}

  /** For the edits of another pass, which builds on these. */
  public startPass(): void {
    this.values.clear();
  }

  public writeBack(template: ReadTemplate, placed: Pod): void {
    const changed = [...changes(template.pod, placed)];
    for (const [field, value] of template.bases?.length ? changed.flatMap(withLimit) : changed) {
      // A request that a runtime states is taken back by asking for none.
      const stated = value === undefined && template.bases?.length && asResourceField(field) ? '0' : value;
      const edits = editsFor(template, field, stated);
      // The workloads that use a runtime state what it cannot.
      const isWritten = edits ? edits.every((edit) => this.write(edit)) : workloadKindOf(template.workload)?.isBase;
      if (!isWritten) {
        this.refuse(
          `the pod needs ${pathText(field)}, which this kind cannot state there; ` +
            (template.bases || template.hidden
              ? 'state it in a runtime of your own'
              : "turn on the cluster's mutation") +
            ', or use another kind',
        );
      }
    }
  }

  /** @returns whether the workload has such a place */
  public write([path, value]: FieldEdit): boolean {
    const key = JSON.stringify(path);
    if (this.values.get(key) !== undefined && !same(this.values.get(key), value)) {
      this.refuse(`pods that need different values of ${String(path.at(-1))} share one template; give each its own`);
    }
    this.values.set(key, value);

    let holder: unknown = this.workload;
    for (const [index, step] of path.slice(0, -1).entries()) {
      holder &&= stepInto(holder, step, path[index + 1]);
    }
    if (!isMap(holder)) {
      return false;
    }
    const last = String(path.at(-1));
    const merged = withBlanksOf(holder[last], value, last);
    this.isChanged ||= !same(holder[last], merged);
    if (value === undefined) {
      delete holder[last];
    } else {
      holder[last] = merged;
    }
    return true;
  }

  private refuse(problem: string): never {
    return fail(this.where, 'placement-refused', problem);
  }
}
