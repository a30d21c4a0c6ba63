// Apart from the rest, because the report's page is checked without Node's types.

/** The part of the declaration that an object upholds. */
export type Area = 'admission' | 'pod-security' | 'quota' | 'network' | 'nodes' | 'access' | 'integrity';
