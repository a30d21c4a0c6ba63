// What the config files of NVIDIA's node agents have in common.
import { parseEmbedded, withDefaults } from '../kube/files';
import { Misfit, Of, Shape, shaped } from '../kube/shapes/shape';
import { FieldPath } from '../util/data';

/** Something in a config that its reader refuses or ignores. */
export interface Flaw {
  readonly field: FieldPath;
  readonly problem: string;
}

/** A config, or why its agent cannot read it. */
export type Parsed<T> =
  { readonly config: T; readonly problem?: undefined } | { readonly config?: undefined; readonly problem: string };

export function parseConfig<S extends Shape>(
  text: string,
  shape: S,
  key: string,
  prepare = (value: unknown) => value,
): Parsed<Of<S>> {
  let value: unknown;
  try {
    value = parseEmbedded(withDefaults(text)) ?? {};
  } catch (error) {
    // The YAML parser goes on with guesses and an excerpt.
    return { problem: (error as Error).message.split(/\n|; /)[0] };
  }
  const config = shaped(prepare(value), shape);
  return config instanceof Misfit ? { problem: `${key}: ${config}` } : { config };
}
