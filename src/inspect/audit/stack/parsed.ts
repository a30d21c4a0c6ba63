import { FieldPath, parseEmbedded, withDefaults } from '../../../files';
import { conform, Of, Shape } from '../../shapes/shape';

/** Something in a config that its reader refuses or ignores. */
export interface Flaw {
  readonly field: FieldPath;
  readonly problem: string;
}

/** A config, or why its agent cannot read it. */
export type Parsed<T> = { readonly config: T; readonly problem?: undefined } | { readonly config?: undefined; readonly problem: string };

export function parseConfig<S extends Shape>(
  text: string, shape: S, key: string, prepare = (value: unknown) => value,
): Parsed<Of<S>> {
  try {
    const config = prepare(parseEmbedded(withDefaults(text)) ?? {});
    conform(config, shape, key);
    return { config: config as Of<S> };
  } catch (error) {
    return { problem: (error as Error).message.split(/\n|; /)[0] };
  }
}
