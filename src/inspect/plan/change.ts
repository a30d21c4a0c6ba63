/** In the order in which a plan lists them. */
export const IMPACTS = ['weakening', 'disruptive', 'harmless'] as const;
export type Impact = typeof IMPACTS[number];

/** Every kind of change. Users' scripts read these ids, so one never changes. */
export const CHANGES = {
  'isolation-lowered': 'weakening',
  'trust-widened': 'weakening',
  'sharing-widened': 'weakening',
  'control-weakened': 'weakening',
  'exception-added': 'weakening',
  'tenant-unguarded': 'weakening',
  'network-opened': 'weakening',
  'quota-lifted': 'weakening',
  'guard-removed': 'weakening',
  'guard-changed': 'weakening',
  'cluster-removed': 'weakening',
  'object-patched': 'weakening',
  'object-unjudged': 'weakening',
  'first-install': 'disruptive',
  'nodes-repartitioned': 'disruptive',
  'nodes-reconfigured': 'disruptive',
  'nodes-change-hands': 'disruptive',
  'nodes-remarked': 'disruptive',
  'nodes-removed': 'disruptive',
  'config-key-removed': 'disruptive',
  'pool-removed': 'disruptive',
  'tenant-removed': 'disruptive',
  'grant-revoked': 'disruptive',
  'quota-shrinks': 'disruptive',
  'placement-changed': 'disruptive',
  'access-revoked': 'disruptive',
  'network-closed': 'disruptive',
  'control-tightened': 'disruptive',
  'stack-changed': 'disruptive',
  'pool-added': 'harmless',
  'nodes-added': 'harmless',
  'tenant-added': 'harmless',
  'quota-grows': 'harmless',
  'access-granted': 'harmless',
  'other-change': 'harmless',
} as const satisfies Record<string, Impact>;

export type ChangeId = keyof typeof CHANGES;

export interface Change {
  readonly id: ChangeId;
  readonly impact: Impact;
  /** Such as `cluster`, `pool dev`, `tenant search` or `NetworkPolicy search/extra`. */
  readonly subject: string;
  readonly message: string;
  /** Every node that it touches, where the declaration names them. */
  readonly nodes?: readonly string[];
}

export function change(id: ChangeId, subject: string, message: string, nodes?: readonly string[]): Change {
  return { id, impact: CHANGES[id], subject, message, ...(nodes ? { nodes } : {}) };
}

export const CLUSTER = 'cluster';
export const aboutPool = ({ name }: { readonly name: string }): string => `pool ${name}`;
export const aboutTenant = ({ name }: { readonly name: string }): string => `tenant ${name}`;
