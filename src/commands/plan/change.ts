import { Description, Finding } from '../../outcome';

/** In the order in which a plan lists them. */
export const IMPACTS = ['weakening', 'disruptive', 'harmless'] as const;
export type Impact = (typeof IMPACTS)[number];

interface ChangeKind extends Description {
  readonly impact: Impact;
}

function withImpact(impact: Impact) {
  return (summary: string): ChangeKind => ({ impact, summary });
}
const [weakening, disruptive, harmless] = [withImpact('weakening'), withImpact('disruptive'), withImpact('harmless')];

/** Every kind of change. Users' scripts read these ids, so one never changes. `docgen` lists them. */
export const CHANGES = {
  'isolation-lowered': weakening("A tenant's `isolation` falls, or it leaves its sandbox"),
  'trust-widened': weakening(
    "A tenant joins a trust domain, takes over another's namespace, or gives a role to an outsider's service " +
      'account',
  ),
  'access-widened': weakening('Someone gains a role, or a higher one, in a tenant that already exists'),
  'sharing-widened': weakening(
    'A tenant starts to share nodes or GPU memory with outsiders, or another tenant joins the pool of a `NODE` ' +
      'tenant',
  ),
  'control-weakened': weakening(
    "Admission, Pod Security, network policy, quota, a pool's taint or toolkit hardening is relaxed, or a " +
      'declared version has a published escape',
  ),
  'exception-added': weakening('A capability, class, role, Service type or system namespace is allowed'),
  'tenant-unguarded': weakening(
    'A tenant is removed while its admission is not yet enforced, so nothing limits its namespace; or something ' +
      'else owns that Namespace',
  ),
  'network-opened': weakening('The NetworkPolicies let a new peer or port through'),
  'quota-lifted': weakening(
    'A cap on CPU, memory, storage or objects is removed, or running pods would go uncounted and the server cannot ' +
      'refuse that',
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
  'change-refused': disruptive(
    'A grant would stop counting running pods, or a `split` moves. The server refuses that until the old pods are gone',
  ),
  'first-install': disruptive('There is no `OLD`, or the cluster is not in it'),
  'nodes-repartitioned': disruptive('Nodes get another MIG layout, or enter or leave passthrough. Drain them first'),
  'nodes-reconfigured': disruptive('Nodes get another sharing config or other hardware'),
  'nodes-change-hands': disruptive('Nodes move to another pool, or a pool to other tenants'),
  'nodes-remarked': disruptive("A pool's selector, taints or provisioner change"),
  'nodes-removed': disruptive('A pool loses nodes'),
  'config-key-removed': disruptive('A config key is removed while nodes may still name it. `retainedConfigs` keeps it'),
  'pool-removed': disruptive('A pool is removed'),
  'tenant-removed': disruptive('A tenant or one of its namespaces is removed'),
  'name-reused': disruptive(
    "A namespace passes to other people with all that is in it: a tenant's admins are all replaced, or `OLD` has a " +
      "removed tenant's Namespace",
  ),
  'grant-revoked': disruptive('A tenant loses a pool. Pods that were already admitted stay on it'),
  'quota-shrinks': disruptive("A grant, a guarantee, a namespace's part or a cap falls"),
  'neighbour-crowded': disruptive(
    "Others' grants, loans or guarantees grow, or a pool shrinks, so that a tenant can be kept waiting while " +
      'under its quota',
  ),
  'placement-changed': disruptive('Pods need another resource name, priority class or runtime class'),
  'access-revoked': disruptive('Someone loses a role, or a tenant is suspended'),
  'network-closed': disruptive('A network path closes'),
  'control-tightened': disruptive(
    'Something that was accepted may now be refused. An upgrade of the library lists each new rule, with its way ' +
      'out',
  ),
  'stack-changed': disruptive("The operator's settings, the allocation, queueing or another cluster setting change"),
  'pool-added': harmless('A pool is new'),
  'nodes-added': harmless('A pool gains nodes'),
  'tenant-added': harmless('A tenant or namespace is new'),
  'quota-grows': harmless('A grant or cap rises'),
  'access-granted': harmless('A new tenant gets its people, someone moves to a lower role, or a suspension ends'),
  'other-change': harmless('Anything else changes in the declaration, or in objects such as workloads'),
};

export type ChangeId = keyof typeof CHANGES;

/** A finding that need not be a fault, and so has an impact in place of a level and a fix. */
export interface Change extends Pick<Finding<ChangeId>, 'id' | 'message'> {
  readonly impact: Impact;
  /** Such as `cluster`, `pool dev`, `tenant search` or `NetworkPolicy search/extra`. */
  readonly subject: string;
  /** Every node that it touches, where the declaration names them. */
  readonly nodes?: readonly string[];
}

export function change(id: ChangeId, subject: string, message: string, nodes?: readonly string[]): Change {
  return { id, impact: CHANGES[id].impact, subject, message, ...(nodes ? { nodes } : {}) };
}

export interface Plan {
  readonly cluster: string;
  /** The weakening ones first, the harmless ones last. */
  readonly changes: readonly Change[];
}

export const isHarmless = ({ changes }: Plan): boolean => changes.every(({ impact }) => impact === 'harmless');
