// The form of a refusal's message. It is all that a stored policy tells of a failure, so its parts are read here, once.

/** CEL for the words that name container `c`. */
export const NAME_CONTAINER = "'container \"' + c.name + '\"'";

export interface MessageParts {
  readonly reason: string;
  readonly fix: string;
  /** The first that the message names. */
  readonly container?: string;
}

/** The reason follows the rule, and the fix a semicolon or else a colon. Quoted values may hold either. */
export function partsOfMessage(message: string): MessageParts {
  const text = message.replace(/^\[[^\]]+\] /, '');
  const container = /\bcontainer "([^"]+)"/.exec(text)?.[1];
  const masked = text.replace(/"[^"]*"/g, (quoted) => '"'.repeat(quoted.length));
  const cut = masked.includes('; ') ? masked.indexOf('; ') : masked.indexOf(': ');
  return cut < 0
    ? { reason: text, fix: 'remove what it names', container }
    : { reason: text.slice(0, cut), fix: text.slice(cut + 2), container };
}
