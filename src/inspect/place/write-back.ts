// Carries the changes to a pod over to the workload, which may keep the pod's fields in a shape of its own.
import { FieldPath } from '../../files';
import { fail } from '../../model/input';
import { PodTemplate } from '../../model/pod-editor';
import { ReadTemplate } from '../check/workloads';
import { same } from '../compare';

type Fields = Record<string | number, unknown>;

function* changes({ pod: before }: ReadTemplate, after: PodTemplate): Iterable<[FieldPath, unknown]> {
  if (!same(before.metadata?.labels, after.metadata?.labels)) {
    yield [['metadata', 'labels'], after.metadata?.labels];
  }
  for (const [field, value] of Object.entries(after.spec)) {
    if (field === 'containers' || field === 'initContainers') {
      for (const [index, { resources }] of (after.spec[field] ?? []).entries()) {
        if (!same(before.spec[field]?.[index].resources, resources)) {
          yield [['spec', field, index, 'resources'], resources];
        }
      }
    } else if (!same((before.spec as Fields)[field], value)) {
      yield [['spec', field], value];
    }
  }
}

/** @returns whether anything changed */
export function writeBack(where: string, workload: Fields, template: ReadTemplate, placed: PodTemplate): boolean {
  const changed = [...changes(template, placed)];
  for (const [field, value] of changed) {
    const refuse = (): never => fail(where, 'placement-refused',
      `the pod needs ${field.join('.')}, which this kind cannot state there; turn on the cluster's mutation, or use another kind`);
    const path = template.locate(field) ?? refuse();
    const holder = path.slice(0, -1).reduce((parent: Fields, step) => (
      (parent[step] ??= typeof step === 'number' ? refuse() : {}) as Fields
    ), workload);
    holder[path[path.length - 1]] = value;
  }
  return changed.length > 0;
}
