// Values as TypeScript and as YAML. Whatever comes from the cluster stays text in both.
import { printable, toJson } from '../../util/escapes';

const WIDTH = 120;

/** TypeScript that we wrote ourselves, as the start and the end of a call around an optional argument. */
export class Code {
  constructor(
    public readonly text: string,
    public readonly argument?: unknown,
  ) {}
}

const quoted = (text: string): string => toJson(text).trimEnd();
const definedEntries = (value: object): Array<[string, unknown]> =>
  Object.entries(value).filter(([, inner]) => inner !== undefined);

function singleQuoted(text: string): string {
  const inner = quoted(text).slice(1, -1);
  const requoted = inner.replace(/\\.|'/g, (match) => ({ '\\"': '"', "'": "\\'" })[match] ?? match);
  return `'${requoted}'`;
}

function typeScriptKey(key: string): string {
  if (key === '__proto__') {
    return "['__proto__']";
  }
  return /^[A-Za-z_]\w*$/.test(key) ? key : typeScript(key);
}

/** On one line if it fits after `used` columns, and otherwise with an entry on each. */
export function typeScript(value: unknown, indent = '', used = 0): string {
  if (value instanceof Code) {
    return value.argument === undefined
      ? value.text
      : `${value.text}(${typeScript(value.argument, indent, used + value.text.length + 2)})`;
  }
  if (typeof value === 'string') {
    return singleQuoted(value);
  }
  if (typeof value !== 'object' || value === null) {
    return String(value);
  }
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const items = definedEntries(value).map(([key, item]) => {
    const head = isList ? '' : `${typeScriptKey(key)}: `;
    return head + typeScript(item, inner, inner.length + head.length);
  });
  const [open, close] = isList ? '[]' : '{}';
  const line = isList || items.length === 0 ? open + items.join(', ') + close : `{ ${items.join(', ')} }`;
  if (used + line.length < WIDTH && !line.includes('\n')) {
    return line;
  }
  const entries = items.map((item) => `${item},`);
  const areWords = isList && value.every((item) => typeof item === 'string');
  const rows = areWords ? filled(entries, inner) : entries.map((entry) => inner + entry);
  return [open, ...rows, indent + close].join('\n');
}

/** As many words on each line as fit. */
function filled(words: readonly string[], prefix: string): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < WIDTH) {
      lines[last] += ` ${word}`;
    } else {
      lines.push(prefix + word);
    }
  }
  return lines;
}

/** @param prefix the indentation and the marker, such as `  # ` */
export const comment = (prefix: string, text: string): string[] => filled(printable(text).split(' '), prefix);

const PLAIN = /^([A-Za-z][\w./@-]*|\d+g\.\d+gb|\d+[KMGTP]i)$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null)$/i;

/** In flow style, on one line. */
export function yaml(value: unknown): string {
  if (typeof value === 'string') {
    return PLAIN.test(value) && !KEYWORD.test(value) ? value : quoted(value);
  }
  if (typeof value !== 'object' || value === null) {
    return String(value);
  }
  if (Array.isArray(value)) {
    return `[${value.map(yaml).join(', ')}]`;
  }
  const entries = definedEntries(value).map(([key, inner]) => `${yaml(key)}: ${yaml(inner)}`);
  return `{ ${entries.join(', ')} }`;
}
