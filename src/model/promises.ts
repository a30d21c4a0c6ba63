// What the objects promise. The report's page imports this file, and is checked without Node's types.

/** The part of the declaration that an object upholds. */
export type Area = 'admission' | 'pod-security' | 'quota' | 'network' | 'nodes' | 'access' | 'integrity';

/**
 * What isolation rests on.
 * - Of a tenant: its new pods are judged (`pod-rules`), it has no way at all onto what it was not granted
 *   (`restraint`), and it cannot widen its own network policies (`network-lock`).
 * - Of a pool: a taint keeps other pods out (`taint`), and it has the declared nodes, divided as declared (`set-up`).
 */
export type Safeguard = 'pod-rules' | 'restraint' | 'network-lock' | 'taint' | 'set-up';
