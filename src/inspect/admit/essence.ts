// The parts of a pod that no policy reads. Pods that differ only there get the same verdict.
import { KubeObject } from '../../model/kube-object';
import { Container } from '../shapes';

/** A test checks that no policy reads these. */
export const UNREAD_FIELDS = { pod: ['hostname', 'subdomain'], container: ['args', 'command', 'volumeMounts', 'envFrom'] } as const;

export type MentionTest = (name: string) => boolean;

/** Our policies look at a label, a variable or an annotation's value only by its whole name. */
export function mentionTest(objects: readonly KubeObject[]): MentionTest {
  const text = JSON.stringify(objects.filter(({ kind }) => kind.endsWith('AdmissionPolicy')));
  const answers = new Map<string, boolean>();
  return (name) => {
    let answer = answers.get(name);
    if (answer === undefined) {
      answer = text.includes(`'${name}'`) || text.includes(`"${name}"`);
      answers.set(name, answer);
    }
    return answer;
  };
}

export function containerEssence(container: Container, isMentioned: MentionTest): object {
  // Only an update is judged by its images.
  const essence: Record<string, unknown> = { ...container, image: undefined, env: container.env?.filter(({ name = '' }) => isMentioned(name)) };
  UNREAD_FIELDS.container.forEach((field) => essence[field] = undefined);
  return essence;
}
