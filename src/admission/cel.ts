import { LABELS, MARK, ROSTER } from '../model/names';
import { memoize, memoizeText } from '../util/collections';

const unwrapped = memoize((strings: TemplateStringsArray) => ({
  raw: strings.raw.map((text) => text.replace(/\s*\n\s*/g, ' ')),
}));

/** A CEL expression written over several lines, as one line. Backslashes stay as typed. */
export function cel(strings: TemplateStringsArray, ...parts: string[]): string {
  return String.raw(unwrapped(strings), ...parts).trim();
}

/** A string literal: text stays text, whatever it holds. */
export const lit = memoizeText(
  (text) =>
    `'${JSON.stringify(text)
      .slice(1, -1)
      .replace(/\\"|\\\\|'/g, (match) => (match === '\\"' ? '"' : match === "'" ? "\\'" : match))}'`,
);

export function list(items: readonly string[]): string {
  return `[${items.map(lit).join(', ')}]`;
}

/**
 * Whether the requester may do this in every namespace, which a RoleBinding in the tenant's own cannot give.
 * Each such check takes 35% of an expression's cost limit, so no expression can hold three.
 */
export function mayEverywhere(verb: string, resource: string, subresource?: string): string {
  const part = subresource ? `.subresource(${lit(subresource)})` : '';
  return `authorizer.group('').resource(${lit(resource)})${part}.check(${lit(verb)}).allowed()`;
}

/** Cluster admins, GitOps controllers and the controller that empties a deleted namespace. */
export const IS_PLATFORM = `(${mayEverywhere('delete', 'namespaces')} || ${mayEverywhere('patch', 'namespaces')})`;

/** Whether the requester may make this very write in every namespace. It costs up to two of `mayEverywhere`. */
export const MAY_DO_THIS_EVERYWHERE = cel`
  (request.operation == 'UPDATE' ? ['update', 'patch'] : ['create']).exists(verb,
    authorizer.group(request.resource.group).resource(request.resource.resource)
      .subresource(dyn(request).?subResource.orValue('')).check(verb).allowed())`;

/** The value of a label, or '' without it. */
export const labelOf = (owner: string, key: string): string =>
  `string(dyn(${owner}).?metadata.?labels[?${lit(key)}].orValue(''))`;

/**
 * Whether one of our bindings in a namespace names this account, both given as CEL. It costs as much as
 * `mayEverywhere`.
 */
export function isMarked(account: string, namespace = 'request.namespace'): string {
  const asAccount = `authorizer.serviceAccount(${lit(MARK.namespace)}, ${account})`;
  const marksHere = `.group(${lit(MARK.group)}).resource(${lit(MARK.resource)}).namespace(${namespace})`;
  return `${asAccount} ${marksHere}.check(${lit(MARK.verb)}).allowed()`;
}

/**
 * Whether a namespace, given as CEL, is that of a declared tenant that is not suspended. The question is about the
 * whole cluster, so no role binding in a namespace can answer it. It costs as much as `mayEverywhere`.
 */
export function isActive(namespace: string): string {
  const asAccount = `authorizer.serviceAccount(${lit(MARK.namespace)}, ${lit(ROSTER.account)})`;
  const entry = `.group(${lit(MARK.group)}).resource(${lit(ROSTER.resource)}).name(${namespace})`;
  return `${asAccount} ${entry}.check(${lit(MARK.verb)}).allowed()`;
}

/** Whether the request's namespace is held back from enforcement by its label. */
export const IS_STAGED = `!(${labelOf('namespaceObject', LABELS.admission)} in ['', 'deny'])`;

/** The grace period that an eviction or a deletion asks for. */
export const REQUESTED_GRACE = cel`
  (request.operation == 'CREATE' ? dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0)
    : dyn(request).?options.?gracePeriodSeconds.orValue(0))`;

export const ofDaemonSet = (pod: string): string =>
  `dyn(${pod}.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')`;
