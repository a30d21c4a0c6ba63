// The parts of a pod that no policy reads. Pods that differ only there get the same verdict.
import { KubeObject } from '../../kube/object';
import { Container } from '../../kube/shapes/pods';
import { memoizeText } from '../../util/collections';

/** A test checks that no policy reads these. */
export const UNREAD_FIELDS = {
  pod: ['hostname', 'subdomain'],
  container: ['args', 'command', 'volumeMounts', 'envFrom'],
} as const;

export type MentionTest = (name: string) => boolean;

/** Our policies look at a label, a variable or an annotation's value only by its whole name. */
export function mentionTest(objects: readonly KubeObject[]): MentionTest {
  const text = JSON.stringify(objects.filter(({ kind }) => kind.endsWith('AdmissionPolicy')));
  return memoizeText((name) => text.includes(`'${name}'`) || text.includes(`"${name}"`));
}

/** A copy without these fields. On 150,000 pods it is much quicker than spreading and overwriting. */
export function omitting(data: object, fields: readonly string[]): Record<string, unknown> {
  const kept: Record<string, unknown> = {};
  for (const key of Object.keys(data)) {
    if (!fields.includes(key) && key !== '__proto__') {
      kept[key] = (data as Record<string, unknown>)[key];
    }
  }
  return kept;
}

// Only an update is judged by its images.
const UNREAD_WHEN_NEW = [...UNREAD_FIELDS.container, 'image'];

export function containerEssence(container: Container, isMentioned: MentionTest): object {
  const essence = omitting(container, UNREAD_WHEN_NEW);
  essence.env &&= container.env?.filter(({ name = '' }) => isMentioned(name));
  return essence;
}
