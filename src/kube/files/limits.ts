export const MIB = 2 ** 20;

/** One file or standard input. Node's searches in a buffer go wrong from 2 GiB. */
export const MAX_INPUT_BYTES = 2000 * MIB;

/** One object, however long the list that it is in. The API server takes 3 MiB, without indentation. */
export const MAX_OBJECT_BYTES = 16 * MIB;

/** Maps and lists inside one another. */
export const MAX_DEPTH = 100;

/** What YAML aliases may add to one file, counting one for each value and each character. */
export const MAX_ALIAS_GROWTH = 10_000_000;

/** The keys that `<<` may copy in one YAML document. */
export const MAX_MERGED_KEYS = 100_000;

export const INPUT_TOO_LARGE =
  `larger than the limit of ${MAX_INPUT_BYTES / MIB} MiB; ` + 'split it into several files, for example by namespace';
export const OBJECT_TOO_LARGE =
  `an object is larger than the limit of ${MAX_OBJECT_BYTES / MIB} MiB; ` + 'check that this is a file of manifests';
export const TOO_DEEP =
  `nested deeper than the limit of ${MAX_DEPTH} levels; ` +
  'check for unclosed brackets, or an alias inside its own anchor';
