// The lines on which the parts of a YAML or JSON text start. The parser keeps none, so this parses once more.
import { loadAll, State, YAMLException } from 'js-yaml';
import { MAX_DEPTH } from './limits';
import { KUBERNETES_SCHEMA } from './yaml-schema';
import { FieldPath } from '../model/kube-object';

export interface OutlineNode {
  /** Counted from 0. */
  readonly line: number;
  readonly value: unknown;
  /** A map's keys, each followed by its value, or a list's items. */
  readonly children: readonly OutlineNode[];
  readonly isKey: boolean;
  /** Text after `|`, whose lines are those of the file. */
  readonly isLiteral: boolean;
}

const COLON = /[ \t]*:/y;
const BAR = /[ \t]*\|/y;

function isAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** The outline of a text's first value, unless the text is not YAML. */
export function outlineOf(text: string): OutlineNode | undefined {
  const open = [{ line: 0, position: 0, children: [] as OutlineNode[] }];
  const listener = (event: string, { line, position, input, result: value }: State): void => {
    if (event === 'open') {
      open.push({ line, position, children: [] });
      return;
    }
    const node = open.pop()!;
    // The parser first tries a value as the key of a map, and so reports it twice, one inside the other.
    const twin = node.children.length === 1 && node.children[0].value === value ? node.children[0] : undefined;
    open[open.length - 1].children.push(twin ?? {
      line: node.line,
      value,
      children: node.children,
      isKey: isAt(COLON, input, position),
      isLiteral: isAt(BAR, input, node.position),
    });
  };
  try {
    loadAll(text, undefined, { schema: KUBERNETES_SCHEMA, json: true, listener, ...{ maxDepth: MAX_DEPTH + 10 } });
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
  return open[0].children.find(({ value }) => value !== null);
}

/** The line of the last part of `path` that is written out, or undefined when the first is not. */
export function lineIn(node: OutlineNode | undefined, path: FieldPath): number | undefined {
  if (!node || path.length === 0) return undefined;
  const { value, children } = node;
  if (typeof value === 'string') {
    const inner = node.isLiteral ? lineIn(outlineOf(value), path) : undefined;
    return inner === undefined ? undefined : node.line + 1 + inner;
  }
  const [step, ...rest] = path;
  if (Array.isArray(value)) {
    // An empty item has no node, so the nodes after it have moved up.
    const index = Number(step);
    const item = children.length === value.length ? children[index] : children.find(child => child.value === value[index]);
    return lineIn(item, rest) ?? item?.line;
  }
  const key = children.findIndex(child => child.isKey && String(child.value) === String(step));
  if (key < 0) return undefined;
  return lineIn(children[key + 1]?.isKey ? undefined : children[key + 1], rest) ?? children[key].line;
}
