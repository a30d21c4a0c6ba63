import { memoize, memoizeText } from '../model/collections';
import { MARK } from '../model/names';

const unwrapped = memoize((strings: TemplateStringsArray) => ({ raw: strings.raw.map((text) => text.replace(/\s*\n\s*/g, ' ')) }));

/** A CEL expression written over several lines, as one line. Backslashes stay as typed. */
export function cel(strings: TemplateStringsArray, ...parts: string[]): string {
  return String.raw(unwrapped(strings), ...parts).trim();
}

/** A string literal: text stays text, whatever it holds. */
export const lit = memoizeText((text) => (
  `'${JSON.stringify(text).slice(1, -1).replace(/\\"|\\\\|'/g, (match) => (match === '\\"' ? '"' : match === "'" ? "\\'" : match))}'`
));

export function list(items: readonly string[]): string {
  return `[${items.map(lit).join(', ')}]`;
}

/**
 * Whether the requester may do this in every namespace, which a RoleBinding in the tenant's own cannot give.
 * Each such check takes 35% of an expression's cost limit, so no expression can hold three.
 */
export function mayEverywhere(verb: string, resource: string, subresource?: string): string {
  return `authorizer.group('').resource(${lit(resource)})${subresource ? `.subresource(${lit(subresource)})` : ''}.check(${lit(verb)}).allowed()`;
}

/** Cluster admins, GitOps controllers and the controller that empties a deleted namespace. */
export const IS_PLATFORM = `(${mayEverywhere('delete', 'namespaces')} || ${mayEverywhere('patch', 'namespaces')})`;

/** The value of a label, or '' without it. */
export const labelOf = (owner: string, key: string): string => `string(dyn(${owner}).?metadata.?labels[?${lit(key)}].orValue(''))`;

/** Whether one of our bindings in the request's namespace names this account, given as CEL. It costs as much as `mayEverywhere`. */
export function isMarked(account: string): string {
  return cel`
    authorizer.serviceAccount(${lit(MARK.namespace)}, ${account})
      .group(${lit(MARK.group)}).resource(${lit(MARK.resource)}).namespace(request.namespace).check(${lit(MARK.verb)}).allowed()`;
}

/** The grace period that an eviction or a deletion asks for. */
export const REQUESTED_GRACE = cel`
  (request.operation == 'CREATE' ? dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0) : dyn(request).?options.?gracePeriodSeconds.orValue(0))`;

export const ofDaemonSet = (pod: string): string => `dyn(${pod}.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')`;
