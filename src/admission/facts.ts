// CEL that reads a tenant's facts from the annotations of its Namespace.
import { lit } from './cel';
import { OPENING_COLUMNS, POOL_COLUMNS, Token } from '../model/facts';
import { ANNOTATIONS } from '../model/names';

function cellsOf<K extends string>(columns: Record<K, unknown>, row: string): Record<K, string> {
  return Object.fromEntries(Object.keys(columns).map((column, index) => [column, `${row}[${index}]`])) as Record<K, string>;
}

/** CEL for the cells of a pool's row, bound to `p`, and of an opening's, bound to `o`. */
export const P = cellsOf(POOL_COLUMNS, 'p');
export const O = cellsOf(OPENING_COLUMNS, 'o');

export function readAnnotation(key: string, object = 'namespaceObject'): string {
  return `dyn(${object}.metadata).?annotations[?${lit(key)}].orValue('')`;
}

export function readTable(key: string): string {
  return `${readAnnotation(key)}.split('\\n').filter(row, row != '').map(row, row.split('|'))`;
}

/** The variable that `hasToken` and `tokenValues` read. */
export const TOKENS_VARIABLE = { tokens: `${readAnnotation(ANNOTATIONS.rules)}.split('\\n')` };

export function hasToken(token: Token, value?: string): string {
  return value === undefined ? `(${lit(token)} in variables.tokens)` : `(${lit(`${token}=`)} + ${value} in variables.tokens)`;
}

export function tokenValues(token: Token): string {
  return `variables.tokens.filter(token, token.startsWith(${lit(`${token}=`)})).map(token, token.substring(${token.length + 1}))`;
}
