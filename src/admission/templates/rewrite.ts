// Edits to the text of our own CEL. String literals are left as they are, since they can hold users' text.
import { memoizeText } from '../../util/collections';

export type Variables = Readonly<Record<string, string>>;

const LITERAL = String.raw`'(?:[^'\\]|\\.)*'`;

/** The pattern may have one group, which `replace` is given. */
export function replaceCode(
  expression: string,
  pattern: RegExp,
  replace: (match: string, group: string) => string,
): string {
  return expression.replace(new RegExp(`${LITERAL}|${pattern.source}`, 'g'), (match, group: string) =>
    match.startsWith("'") ? match : replace(match, group),
  );
}

export const withoutLiterals = memoizeText((expression) => expression.replace(new RegExp(LITERAL, 'g'), ''));

export const VARIABLE = /\bvariables\.(\w+)/;

const namesIn = memoizeText((expression) =>
  [...withoutLiterals(expression).matchAll(new RegExp(VARIABLE, 'g'))].map(([, name]) => name),
);

/** The variables that these expressions read, directly or through other variables. */
export function variablesRead(expressions: readonly string[], variables: Variables): Set<string> {
  const read = new Set<string>();
  const pending = [...expressions];
  for (const expression of pending) {
    for (const name of namesIn(expression)) {
      if (!read.has(name)) {
        read.add(name);
        pending.push(variables[name] ?? '');
      }
    }
  }
  return read;
}

/**
 * Only a mutating policy knows the type JSONPatch, so each patch becomes the list `[op, path, value]`, with its path
 * unescaped.
 */
export function patchesAsLists(expression: string): string {
  const opensPatch: boolean[] = [];
  return replaceCode(expression, /JSONPatch\{op: |, (?:path|value): |jsonpatch\.escapeKey\(|[{}]/, (token) => {
    if (token.includes('{')) {
      opensPatch.push(token !== '{');
      return token === '{' ? token : '[dyn(';
    }
    if (token === '}') {
      return opensPatch.pop() ? ')]' : token;
    }
    return token.startsWith(',') ? '), dyn(' : 'string(';
  });
}
