import { Container, PodSpec } from './shapes/pods';
import { FieldPath } from '../util/data';

export function allContainers({ containers = [], initContainers, ephemeralContainers }: PodSpec): readonly Container[] {
  return initContainers || ephemeralContainers
    ? [...containers, ...(initContainers ?? []), ...(ephemeralContainers ?? [])]
    : containers;
}

/** Those that a pod is created with, which leaves out ephemeral ones. Editable ones stay editable. */
export function containersOf<C>(spec: { containers?: readonly C[]; initContainers?: readonly C[] }): C[] {
  return [...(spec.containers ?? []), ...(spec.initContainers ?? [])];
}

/** They start in turn, and an init container ends before the next one starts, unless it is a sidecar. */
export function runTogether({ initContainers = [], containers = [] }: PodSpec, a: Container, b: Container): boolean {
  const first = [...initContainers, ...containers].find((each) => each === a || each === b);
  return a === b || !initContainers.includes(first!) || first?.restartPolicy === 'Always';
}

/** From the top of the pod. */
export function containerPath(spec: PodSpec, container: Container): FieldPath {
  const lists = ['initContainers', 'ephemeralContainers'] as const;
  const list = lists.find((name) => spec[name]?.includes(container)) ?? 'containers';
  return ['spec', list, spec[list]?.indexOf(container) ?? 0];
}

/** The last of a name counts. */
export function envEntry(env: Container['env'], name: string): NonNullable<Container['env']>[number] | undefined {
  return env?.filter((entry) => entry.name === name).pop();
}
