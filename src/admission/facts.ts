// CEL that reads a tenant's facts from the annotations of its Namespace.
import { lit } from './cel';
import { OPENING_COLUMNS, POOL_COLUMNS, Token } from '../model/facts';
import { ANNOTATIONS } from '../model/names';

export function cellsOf<K extends string>(columns: Record<K, unknown>, row: string): Record<K, string> {
  return Object.fromEntries(Object.keys(columns).map((column, index) => [column, `${row}[${index}]`])) as Record<
    K,
    string
  >;
}

/** CEL for the cells of a pool's row, bound to `p`, and of an opening's, bound to `o`. */
export const P = cellsOf(POOL_COLUMNS, 'p');
export const O = cellsOf(OPENING_COLUMNS, 'o');

export function readAnnotation(key: string, object = 'namespaceObject'): string {
  return `dyn(${object}.metadata).?annotations[?${lit(key)}].orValue('')`;
}

export function readTable(key: string, object?: string): string {
  return `${readAnnotation(key, object)}.split('\\n').filter(row, row != '').map(row, row.split('|'))`;
}

/** The variable that `hasToken` and `tokenValues` read. */
export const TOKENS_VARIABLE = { tokens: `${readAnnotation(ANNOTATIONS.rules)}.split('\\n')` };

export function hasToken(token: Token, value?: string): string {
  return value === undefined
    ? `(${lit(token)} in variables.tokens)`
    : `(${lit(`${token}=`)} + ${value} in variables.tokens)`;
}

export function tokenValues(token: Token): string {
  const ofToken = `variables.tokens.filter(token, token.startsWith(${lit(`${token}=`)}))`;
  return `${ofToken}.map(token, token.substring(${token.length + 1}))`;
}

/** The names of the pools that the namespace holds. */
export const HELD_POOLS = `${readTable(ANNOTATIONS.pools)}.map(p, string(${P.name}))`;
