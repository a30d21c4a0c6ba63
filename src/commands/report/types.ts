// The report as data, which `--format json` prints. Add fields freely; a rename needs a new formatVersion.
import { Division } from '../../hardware/division';
import { IsolationLevel } from '../../model/isolation-levels';
import { Area } from '../../model/promises';

/** What stands between a tenant and the tenants outside its trust domain, weakest first. */
export const BASES = ['placement-only', 'shared-gpu', 'partitioning', 'device', 'node', 'cluster'] as const;
export type Basis = (typeof BASES)[number];

/** Something that the declaration promises and the manifests do not hold. */
export interface Gap {
  readonly area: Area;
  /** Such as `NetworkPolicy search/search-default-deny`. */
  readonly object: string;
  readonly problem: string;
}

export interface Verdict {
  /**
   * `staged`: the manifests match the declaration, which leaves some controls off. `failed`: a claim failed on the
   * cluster, whatever the manifests say.
   */
  readonly status: 'enforced' | 'staged' | 'gaps' | 'failed';
  readonly headline: string;
  /** The weakest basis of any tenant. Absent without tenants. */
  readonly reliesOn?: Basis;
  readonly tenantsByBasis: Readonly<Record<Basis, readonly string[]>>;
  /** Tenants with less isolation than they asked for. */
  readonly unmet: readonly string[];
}

export interface UnitReport {
  readonly id: string;
  readonly resource: string;
  /** What a pod gets for one. */
  readonly meaning: string;
  readonly capacity: number;
  /** The most that the grants can take here. A grant on a group can take its whole cap from any of its pools. */
  readonly granted: number;
  /** Only a queue sets a part of a group's guarantee aside on each pool. Without one, it is on no pool. */
  readonly guaranteed: number;
  /** Granted beyond capacity. */
  readonly oversubscribed: number;
  /** Capacity that no tenant can take. */
  readonly unreachable: number;
  /** Tenants that can take it beyond their grants, since neither admission nor a quota stops them. */
  readonly takers: readonly string[];
  /** Those of them that can take the whole capacity. */
  readonly takersOfAll: readonly string[];
  /** With a group, the figures are those for all its pools together. */
  readonly grants: ReadonlyArray<{
    readonly tenant: string;
    readonly amount: number;
    readonly guaranteed: number;
    readonly group?: string;
    /** The group's pools, in the order in which pods try them. */
    readonly order?: readonly string[];
    /** By namespace. */
    readonly split?: Readonly<Record<string, number>>;
  }>;
  readonly loans: ReadonlyArray<{
    readonly name: string;
    readonly namespace: string;
    readonly amount: number;
    readonly from?: string;
    readonly until: string;
  }>;
}

export interface PoolReport {
  readonly name: string;
  readonly division: Division['kind'];
  readonly gpu?: string;
  readonly nodes: number;
  readonly gpusPerNode: number;
  /** The tenants with a grant on it. */
  readonly holders: readonly string[];
  /** Set where pods wait in Kueue's queues: those that the declaration makes, or the user's own. */
  readonly queues?: 'declared' | 'external';
  readonly units: readonly UnitReport[];
}

export type Layer = 'gpu-memory' | 'physical-gpu' | 'node' | 'control-plane';

/** Tenants that share something. Each group is listed once, so the report does not grow with the number of pairs. */
export interface SharingGroup {
  readonly layer: Layer;
  /** What they share, such as `the nodes of pool dev`. */
  readonly what: string;
  /** Why they do, such as `each holds a grant on it`. */
  readonly why: string;
  readonly members: readonly string[];
}

/** Some of the tenants that one tenant has to do with. */
export interface TenantSample {
  readonly count: number;
  /** The first few. */
  readonly names: readonly string[];
}

export interface Sharing {
  readonly layer: Layer | 'network';
  readonly what: string;
  /** Set where it rests on an address range that may not hold their pods. */
  readonly isGuess?: true;
  readonly trusted: TenantSample;
  readonly outsiders: TenantSample;
  /** All of them, perhaps with the tenant itself. Those who share it have one array, which the JSON leaves out. */
  readonly members: readonly string[];
}

export interface TenantNetwork {
  /** Its own side lets everything out, or in. */
  readonly sendsAnywhere: boolean;
  readonly acceptsAnyone: boolean;
  /** Tenants that it can connect to, apart from those that follow from the two flags alone. */
  readonly reaches: readonly string[];
  /** Those of them that it reaches only if an address range holds their pods, or its own. */
  readonly guesses?: ReadonlyArray<{ readonly tenant: string; readonly rules: string }>;
}

export interface TenantReport {
  readonly name: string;
  readonly trustDomain?: string;
  readonly namespaces: readonly string[];
  readonly asked: IsolationLevel;
  readonly basis: Basis;
  /** The same from the closest of all other tenants, since trust separates nothing. */
  readonly separation: Basis;
  readonly met: boolean;
  readonly suspended: boolean;
  /** The priority levels that its pods may take, the highest first. */
  readonly priorities: ReadonlyArray<{ readonly name: string; readonly value: number; readonly preempts: boolean }>;
  /** Its namespaces that differ from the rest, each with what it has of its own. */
  readonly environments: ReadonlyArray<{ readonly namespace: string; readonly own: readonly string[] }>;
  /** Whether admission and Pod Security keep its pods to what it was granted. */
  readonly restrained: boolean;
  /** Who holds a role in its namespaces. */
  readonly access: readonly string[];
  readonly sharing: readonly Sharing[];
  readonly network: TenantNetwork;
  readonly risks: readonly string[];
}

/** A way out of a closed default. */
export interface Exception {
  /** Such as `tenant search`. */
  readonly subject: string;
  /** The prop or method that took it. */
  readonly setting: string;
  readonly detail: string;
}

export interface WarningReport {
  readonly id: string;
  readonly subject: string;
  readonly message: string;
  /** Present once acknowledged. */
  readonly reason?: string;
}

/** Objects that support a control in the same way. */
export interface Evidence {
  readonly kind: string;
  readonly purpose: string;
  readonly names: readonly string[];
  /** Those of an admission policy, each with what holds while it does. */
  readonly rules: readonly string[];
}

export interface ControlReport {
  readonly framework: string;
  readonly id: string;
  readonly title: string;
  /** The part of the control that manifests can speak to. */
  readonly scope: string;
  /** `failed`: a claim that it rests on failed on the cluster. */
  readonly status: 'supported' | 'partial' | 'unsupported' | 'failed';
  /** Names by kind. */
  readonly objects: Readonly<Record<string, readonly string[]>>;
  readonly evidence: readonly Evidence[];
  readonly missing: readonly string[];
}

/** One rule of `verify`, and for whom it ended how. The cluster's own rules are listed for `the cluster`. */
export interface ClaimReport {
  readonly rule: string;
  readonly claim: string;
  readonly proved: readonly string[];
  /** Some attempts were refused, and the others were waived or could not be tried. */
  readonly provedInPart: readonly string[];
  readonly failed: readonly string[];
  /** Unknown, staged, waived or not tried. */
  readonly unproved: readonly string[];
  /** Why it failed, or was not proved in full. */
  readonly reasons: readonly string[];
}

/** What a run of `verify` found on the cluster, for the same declaration. */
export interface ProofReport {
  /** In ISO 8601. */
  readonly startedAt: string;
  readonly claims: readonly ClaimReport[];
  /** Tenants that the run did not cover. */
  readonly leftOut: readonly string[];
}

export interface Report {
  readonly formatVersion: 1;
  readonly cluster: {
    readonly name: string;
    readonly kubernetesVersion: string;
    readonly region?: string;
    readonly objects: number;
    /** The version of the library that synthesized it. */
    readonly writtenBy: string;
    /** Of the declaration that the records carry. */
    readonly digest: string;
  };
  readonly verdict: Verdict;
  readonly gaps: readonly Gap[];
  /** Tenants whose record is lost, so that their grants and paths are unknown, and the objects written from it. */
  readonly unknown: { readonly tenants: readonly string[]; readonly objects: readonly string[] };
  /** Where the manifests allow less than was declared. */
  readonly stricter: readonly Gap[];
  readonly scheduling: { readonly pools: readonly PoolReport[] };
  readonly isolation: { readonly tenants: readonly TenantReport[]; readonly groups: readonly SharingGroup[] };
  readonly exceptions: readonly Exception[];
  readonly warnings: readonly WarningReport[];
  readonly controls: readonly ControlReport[];
  readonly proof?: ProofReport;
  /** What no manifest can give. */
  readonly limits: readonly string[];
}
