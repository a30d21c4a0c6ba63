import { FieldPath, locationOf } from '../../../files';
import { isPlainObject } from '../../../model/input';

/** Stops the reading of one value whose cause is already among the mistakes. */
export class FollowUp extends Error {}

/** The mistakes in a file. A path starts at the top of its document. */
export class Mistakes {
  private readonly found: Array<{ line: number; text: string }> = [];
  private followUps = 0;

  constructor(private readonly document: object) {}

  public get count(): number {
    return this.found.length + this.followUps;
  }

  /** In the order of the file. */
  public get lines(): string[] {
    return [...new Set([...this.found].sort((a, b) => a.line - b.line).map(({ text }) => text))];
  }

  /** Such as `tenants.yaml:12`. */
  public placeOf(path: FieldPath): string {
    const { file, line } = locationOf(this.document, path) ?? {};
    return `${file}:${line}`;
  }

  public add(path: FieldPath, problem: string): void {
    this.found.push({ line: locationOf(this.document, path)?.line ?? 0, text: `${this.placeOf(path)}: ${problem}` });
  }

  /** Notes what the action throws as a mistake at this path. */
  public attempt<T>(path: FieldPath, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof FollowUp) {
        this.followUps++;
      } else {
        this.add(path, problemOf(error));
      }
      return undefined;
    }
  }

  /**
   * The API stops at the first bad prop. To find them all, this offers it one more value at a time, and notes those
   * that it refuses in any order. Returns the props without them.
   */
  public soundPart(path: FieldPath, props: Record<string, unknown>, check: (props: object) => void): object {
    const leaves = leavesOf(props, []);
    const accepted = new Set<Leaf>();
    const problems = new Map<Leaf, string>();
    for (let size = -1; size < accepted.size;) {
      size = accepted.size;
      problems.clear();
      for (const leaf of leaves.filter((one) => !accepted.has(one))) {
        try {
          check(assemble([...accepted, leaf]));
          accepted.add(leaf);
        } catch (error) {
          // An index would count only the accepted items.
          problems.set(leaf, problemOf(error).replace(/^(\w+)\[\d+\]/, 'an item of $1'));
        }
      }
    }
    problems.forEach((problem, leaf) => this.add([...path, ...leaf.path], problem));
    return assemble([...accepted]);
  }
}

/** The file and the line stand in for the construct's path, with which the API's errors start. */
function problemOf(error: unknown): string {
  const { message } = error as Error;
  if (!/ \[[a-z-]+\]$/.test(message)) {
    throw error;
  }
  return message.slice(message.indexOf(': ') + 2);
}

/** A plain value, or an item of a list. */
interface Leaf {
  readonly path: FieldPath;
  readonly value: unknown;
}

function leavesOf(value: unknown, path: FieldPath): Leaf[] {
  if (Array.isArray(value)) {
    return value.flatMap((item: unknown, index) => (item === undefined ? [] : [{ path: [...path, index], value: item }]));
  }
  if (isPlainObject(value)) {
    return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
  }
  return [{ path, value }];
}

function assemble(leaves: readonly Leaf[]): object {
  const root: Record<string | number, unknown> = Object.create(null);
  for (const { path, value } of leaves) {
    let parent = root;
    for (const [depth, step] of path.slice(0, -1).entries()) {
      parent = (parent[step] ??= typeof path[depth + 1] === 'number' ? [] : Object.create(null)) as typeof root;
    }
    parent[Array.isArray(parent) ? parent.length : path[path.length - 1]] = value;
  }
  return root;
}
