// The kinds and fields that each release of Kubernetes knows. projenrc/kubernetes-schema.ts takes them from its server.
import { memoizeText } from '../../util/collections';
import { atLeast } from '../../util/versions';

export type Scalar = 'text' | 'flag' | 'int32' | 'int64' | 'intOrText' | 'quantity' | 'base64' | 'time' | 'any';

/** A scalar, the name of a struct, a list, a map, or one of some words. */
export type FieldType =
  string | readonly [FieldType] | { readonly mapOf: FieldType } | { readonly oneOf: readonly string[] };

export interface Struct {
  readonly fields: Readonly<Record<string, FieldType>>;
  readonly required?: readonly string[];
}

/** How a release differs from the next newer one. Null takes an entry away. */
export interface Release {
  readonly version: string;
  /** The struct of each kind, by its apiVersion and name, as in `batch/v1 Job`. A cluster-wide kind has `any`. */
  readonly kinds: Readonly<Record<string, string | null>>;
  readonly structs: Readonly<Record<string, Struct | null>>;
}

export interface Schema {
  readonly version: string;
  readonly kinds: ReadonlyMap<string, string>;
  readonly structs: ReadonlyMap<string, Struct>;
}

/** Newest first. The file is read at the first call. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const releases = (): readonly Release[] => require('../../../kubernetes.schema.json') as Release[];

function merged<T>(layers: ReadonlyArray<Readonly<Record<string, T | null>>>): Map<string, T> {
  const entries = [...new Map(layers.flatMap((layer) => Object.entries(layer)))];
  return new Map(entries.filter((entry): entry is [string, T] => entry[1] !== null));
}

/** That of the nearest release that has one. */
export const schemaFor = memoizeText((version): Schema => {
  const [newest, ...older] = releases();
  const layers = [newest, ...older.filter((release) => atLeast(release.version, version))];
  return {
    version: layers[layers.length - 1].version,
    kinds: merged(layers.map(({ kinds }) => kinds)),
    structs: merged(layers.map(({ structs }) => structs)),
  };
});

/** Oldest first. */
export function schemasAfter({ version }: Schema): Schema[] {
  const later = releases().filter((release) => !atLeast(version, release.version));
  return later.map((release) => schemaFor(release.version)).reverse();
}
