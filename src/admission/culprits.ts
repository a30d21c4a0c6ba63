// How a refusal names the container at fault. `gpu-tenancy check` reads the name back, to point at its line.

/** CEL for the words that name container `c`. */
export const NAME_CONTAINER = '\'container "\' + c.name + \'"\'';

/** The first container that a refusal names. */
export function containerInMessage(message: string): string | undefined {
  return /\bcontainer "([^"]+)"/.exec(message)?.[1];
}
