// YAML's values as kubectl reads them.
import { CORE_SCHEMA, loadAll, LoadOptions, Schema, State, Type, YAMLException } from 'js-yaml';
import { MAX_DEPTH, MAX_MERGED_KEYS } from './limits';
import { plainValue } from './scalars';
import { Fields, isMap } from '../../util/data';

const MAX_EMBEDDED_GROWTH = 100_000;
const MERGE = 'tag:yaml.org,2002:merge';

function scalar(name: string, types: readonly string[], construct: (text: string) => unknown = plainValue): Type {
  const resolve = (text: string): boolean => types.includes(typeof plainValue(text ?? ''));
  return new Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', resolve, construct });
}

function schemaWith(toNumber: (text: string) => unknown): Schema {
  return CORE_SCHEMA.extend({
    implicit: [
      scalar('bool', ['boolean']),
      scalar('int', ['number', 'bigint'], toNumber),
      scalar('float', ['number', 'bigint'], toNumber),
      new Type(MERGE, { kind: 'scalar', resolve: (text: string) => text === '<<' }),
    ],
    explicit: [
      new Type('tag:yaml.org,2002:binary', {
        kind: 'scalar',
        construct: (text: string | null) => Buffer.from(text ?? '', 'base64').toString(),
      }),
      // Another `!!` tag only makes a scalar text. A tool's own, such as `!include`, is refused: that tool has not run.
      ...(['scalar', 'sequence', 'mapping'] as const).map(
        (kind) => new Type('tag:yaml.org,2002:', { kind, multi: true, construct: (value: unknown) => value ?? '' }),
      ),
    ],
  });
}

const ROUNDING = schemaWith((text) => Number(plainValue(text)));
const EXACT = schemaWith(plainValue);

interface Options {
  /** The last of a repeated key counts. */
  readonly json?: boolean;
  /** Gives a bigint for an integer that a number would round. */
  readonly isExact?: boolean;
}

/** The value of each document. Throws a YAMLException. */
export function loadYaml(text: string, { json, isExact }: Options = {}): unknown[] {
  // The parser counts depth in its own way. Its limit only has to stop the recursion; ours is checked on the result.
  const limits = { maxDepth: MAX_DEPTH + 10, maxTotalMergeKeys: MAX_MERGED_KEYS };
  const listener = /<<\s*:/.test(text) ? mergeListener() : undefined;
  return loadAll(text, undefined, { schema: isExact ? EXACT : ROUNDING, json, listener, ...limits });
}

interface Node {
  readonly value: unknown;
  readonly role: 'merge' | 'key' | 'value';
}

const COLON = /[ \t]*:/y;

/** The parser lets every key of a map win over a `<<`. To kubectl, only the keys below it do. */
function mergeListener(): LoadOptions['listener'] {
  const open: Node[][] = [[]];
  return (event, { input, position, result, tag }: State & { tag?: string }) => {
    if (event === 'open') {
      open.push([]);
      return;
    }
    const nodes = open.pop()!;
    if (isMap(result)) overrideKeysAbove(result, nodes);
    COLON.lastIndex = position;
    const role = !COLON.test(input) ? 'value' : tag === MERGE ? 'merge' : 'key';
    open[open.length - 1].push({ value: result, role });
  };
}

/** @param nodes the map's keys, each followed by its value */
function overrideKeysAbove(map: Fields, nodes: readonly Node[]): void {
  const settled = new Set<string>();
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { value, role } = nodes[index];
    if (role === 'key') settled.add(String(value));
    if (role !== 'merge') continue;
    // In a list of maps, the first wins.
    const merged = [nodes[index + 1].value].flat().filter(isMap).flatMap(Object.entries);
    for (const [key, item] of merged) {
      if (!settled.has(key)) map[key] = item;
      settled.add(key);
    }
  }
}

/**
 * YAML that a field holds as text, read as Go programs read it: the last of a repeated key counts. Throws if it is not
 * YAML.
 */
export function parseEmbedded(text: string): unknown {
  const [value, ...more] = loadYaml(text, { json: true });
  if (more.length > 0) throw new YAMLException('expected a single document in the stream, but found more');
  // Through aliases, a short text can stand for an endless value.
  let allowance = text.length + MAX_EMBEDDED_GROWTH;
  const weigh = (inner: unknown, depth: number): void => {
    if (allowance-- < 0 || depth > MAX_DEPTH) throw new Error('its aliases or its nesting go beyond the limit');
    if (typeof inner === 'object' && inner !== null) Object.values(inner).forEach((child) => weigh(child, depth + 1));
  };
  weigh(value, 0);
  return value;
}
