/** In the order in which a plan lists them. */
export const IMPACTS = ['weakening', 'disruptive', 'harmless'] as const;
export type Impact = typeof IMPACTS[number];

const withImpact = (impact: Impact) => (when: string) => ({ impact, when });
const [weakening, disruptive, harmless] = [withImpact('weakening'), withImpact('disruptive'), withImpact('harmless')];

/** Every kind of change. Users' scripts read these ids, so one never changes. `docgen` lists them. */
export const CHANGES = {
  'isolation-lowered': weakening('A tenant\'s `isolation` falls, or it leaves its sandbox'),
  'trust-widened': weakening(
    'A tenant joins a trust domain, takes over another\'s namespace, or gives a role to an outsider\'s service '
    + 'account',
  ),
  'sharing-widened': weakening(
    'A tenant starts to share nodes or GPU memory with outsiders, or another tenant joins the pool of a `NODE` '
    + 'tenant',
  ),
  'control-weakened': weakening(
    'Admission, Pod Security, network policy, quota, a pool\'s taint or toolkit hardening is relaxed, or a '
    + 'declared version has a published escape',
  ),
  'exception-added': weakening('A capability, class, role, Service type or system namespace is allowed'),
  'tenant-unguarded': weakening(
    'A tenant is removed while its admission is not yet enforced, so nothing limits its namespace; or something '
    + 'else owns that Namespace',
  ),
  'network-opened': weakening('The NetworkPolicies let a new peer or port through'),
  'quota-lifted': weakening(
    'A cap on CPU, memory, storage or objects is removed, or the default grant moves, so that running pods count '
    + 'against the wrong pool',
  ),
  'guard-removed': weakening('An admission policy, or a binding that refuses requests, is removed'),
  'guard-changed': weakening('The logic of an admission policy or binding differs'),
  'cluster-removed': weakening('A cluster is only in `OLD`'),
  'object-patched': weakening(
    'An object contradicts the declaration, changes although the declaration does not, or is no longer patched',
  ),
  'object-unjudged': weakening(
    'A role, binding, quota, class, webhook or similar object of your own is added, removed or changed',
  ),
  'first-install': disruptive('There is no `OLD`, or the cluster is not in it'),
  'nodes-repartitioned': disruptive('Nodes get another MIG layout, or enter or leave passthrough. Drain them first'),
  'nodes-reconfigured': disruptive('Nodes get another sharing config or other hardware'),
  'nodes-change-hands': disruptive('Nodes move to another pool, or a pool to other tenants'),
  'nodes-remarked': disruptive('A pool\'s selector, taints or provisioner change'),
  'nodes-removed': disruptive('A pool loses nodes'),
  'config-key-removed': disruptive('A config key is removed while nodes may still name it. `retainedConfigs` keeps it'),
  'pool-removed': disruptive('A pool is removed'),
  'tenant-removed': disruptive('A tenant or one of its namespaces is removed'),
  'grant-revoked': disruptive('A tenant loses a pool. Pods that were already admitted stay on it'),
  'quota-shrinks': disruptive('A grant, a guarantee, a namespace\'s part or a cap falls'),
  'placement-changed': disruptive('Pods need another resource name, priority class or runtime class'),
  'access-revoked': disruptive('An admin or viewer is removed, or a tenant is suspended'),
  'network-closed': disruptive('A network path closes'),
  'control-tightened': disruptive(
    'Something that was accepted may now be refused. An upgrade of the library lists each new rule, with its way '
    + 'out',
  ),
  'stack-changed': disruptive('The operator\'s settings, the allocation, queueing or another cluster setting change'),
  'pool-added': harmless('A pool is new'),
  'nodes-added': harmless('A pool gains nodes'),
  'tenant-added': harmless('A tenant or namespace is new'),
  'quota-grows': harmless('A grant or cap rises'),
  'access-granted': harmless('An admin or viewer is declared'),
  'other-change': harmless('Anything else changes in the declaration, or in objects such as workloads'),
};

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
  return { id, impact: CHANGES[id].impact, subject, message, ...(nodes ? { nodes } : {}) };
}

export const CLUSTER = 'cluster';
export const aboutPool = ({ name }: { readonly name: string }): string => `pool ${name}`;
export const aboutTenant = ({ name }: { readonly name: string }): string => `tenant ${name}`;
