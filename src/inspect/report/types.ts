// The report as data, which `--format json` prints. Add fields freely; a rename needs a new formatVersion.
import { Division, IsolationLevel } from '../../model/types';
import { Area } from '../conformance/area';

/** What stands between a tenant and the tenants outside its trust domain, weakest first. */
export const BASES = ['placement-only', 'shared-gpu', 'partitioning', 'device', 'node', 'cluster'] as const;
export type Basis = typeof BASES[number];

/** Something that the declaration promises and the manifests do not hold. */
export interface Gap {
  readonly area: Area;
  /** Such as `NetworkPolicy search/search-default-deny`. */
  readonly object: string;
  readonly problem: string;
}

export interface Verdict {
  /** `staged`: the manifests match the declaration, which leaves some controls off. */
  readonly status: 'enforced' | 'staged' | 'gaps';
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
  /** A grant on a group is counted once, on its pools in order as they have room. So is its guarantee. */
  readonly granted: number;
  readonly guaranteed: number;
  /** Granted beyond capacity. */
  readonly oversubscribed: number;
  /** Capacity that no tenant can take. */
  readonly unreachable: number;
  /** Tenants that can take it beyond their grants, since neither admission nor a quota stops them. */
  readonly takers: readonly string[];
  /** With a group, the figures are those for all its pools together. */
  readonly grants: ReadonlyArray<{ readonly tenant: string; readonly amount: number; readonly guaranteed: number; readonly group?: string }>;
}

export interface PoolReport {
  readonly name: string;
  readonly division: Division['kind'];
  readonly gpu?: string;
  readonly nodes: number;
  readonly gpusPerNode: number;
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
  readonly trusted: TenantSample;
  readonly outsiders: TenantSample;
}

export interface TenantNetwork {
  /** Its own side lets everything out, or in. */
  readonly sendsAnywhere: boolean;
  readonly acceptsAnyone: boolean;
  /** Tenants that it can connect to, apart from those that follow from the two flags alone. */
  readonly reaches: readonly string[];
}

export interface TenantReport {
  readonly name: string;
  readonly trustDomain?: string;
  readonly namespaces: readonly string[];
  readonly asked: IsolationLevel;
  readonly basis: Basis;
  readonly met: boolean;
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
  readonly status: 'supported' | 'partial' | 'unsupported';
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
