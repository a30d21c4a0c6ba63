import { NO_EXCEPTIONS } from './exceptions';
import { LABELS, quotaName } from './names';
import { isolationBasis, toolkitHardened } from './posture';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from './types';
import { KubeObject } from '../kube/object';
import { isPlainObject } from '../util/data';
import { digestOf } from '../util/digest';

export const RECORD_KEY = 'record.json';

/** Earlier formats are migrated to this one as they are read, in src/releases. */
export const RECORD_FORMAT = 3;

export type RecordKind = 'cluster' | 'pool' | 'tenant';

const NO_SUBJECTS = { groups: [], users: [], serviceAccounts: [] };

// A field at this value is left out of its record. These belong to the format and never change with the constructs'
// defaults. Earlier formats are completed from them too, so a changed value needs a migration.
export const OMITTED: { cluster: Partial<ClusterSettings>; pool: Partial<PoolModel>; tenant: Partial<TenantModel> } = {
  cluster: { acknowledged: {} },
  pool: { retained: [], extraResources: {}, extraLabels: {}, extraTaints: [], tainted: true, acknowledged: {} },
  tenant: {
    createNamespace: true,
    namespaceLabels: {},
    admins: NO_SUBJECTS,
    viewers: NO_SUBJECTS,
    extraClusterRoles: [],
    podSecurity: 'baseline',
    caps: {},
    defaultRequests: {},
    allowed: NO_EXCEPTIONS,
    internalTraffic: true,
    ingress: [],
    egress: [],
    enforcement: { admission: 'DENY', podSecurity: 'DENY', network: true, quota: true },
    grants: [],
    acknowledged: {},
  },
};

function withoutOmitted(data: object, omitted: object): Record<string, unknown> {
  const usual = omitted as Record<string, unknown>;
  const kept: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(data)) {
    const standard = usual[key];
    const rest = isPlainObject(value) && isPlainObject(standard) ? withoutOmitted(value, standard) : value;
    const isUsual =
      standard !== undefined && (typeof rest === 'object' ? Object.keys(rest).length === 0 : rest === standard);
    if (!isUsual) {
      kept[key] = rest;
    }
  }
  return kept;
}

function withOmitted(data: Record<string, unknown>, omitted: object): Record<string, unknown> {
  const whole = { ...data };
  for (const [key, standard] of Object.entries(omitted)) {
    const value = data[key];
    whole[key] = isPlainObject(value) && isPlainObject(standard) ? withOmitted(value, standard) : (value ?? standard);
  }
  return whole;
}

/** A stored spec of today's format, with the fields that it leaves out. */
export function completeSpec(kind: RecordKind, stored: Record<string, unknown>): Record<string, unknown> {
  return withOmitted(stored, OMITTED[kind]);
}

function encode(kind: RecordKind, spec: object, status?: object): string {
  const stored = withoutOmitted(spec, OMITTED[kind]);
  return JSON.stringify({ formatVersion: RECORD_FORMAT, spec: stored, status });
}

export function clusterRecord(settings: ClusterSettings): string {
  const status = {
    isolation: settings.enforcement === 'DENY' ? 'enforced' : 'placement-only',
    toolkitHardening: toolkitHardened(settings) ? 'set' : 'unverified',
  };
  return encode('cluster', { ...settings, earlier: undefined }, status);
}

export const poolRecord = (pool: PoolModel): string => encode('pool', pool);
export const tenantRecord = (tenant: TenantModel): string =>
  encode('tenant', tenant, { isolation: isolationBasis(tenant) });

/** Any Kubernetes object. */
export interface RecordCarrier {
  readonly kind: string;
  readonly metadata: KubeObject['metadata'];
  readonly data?: unknown;
}

/** Admission keeps tenants from writing objects with the stage label, so a record counts only beside it. */
export function recordKindOf({ kind, metadata }: RecordCarrier): RecordKind | undefined {
  const label = metadata.labels?.[LABELS.stage] === undefined ? undefined : metadata.labels[LABELS.record];
  if (kind === 'ResourceQuota') {
    // A backup that was restored under another namespace's name carries a copy, which is no tenant.
    return label === 'tenant' && metadata.name === quotaName(metadata.namespace ?? '') ? label : undefined;
  }
  return kind === 'ConfigMap' && (label === 'cluster' || label === 'pool') ? label : undefined;
}

export const isClusterRecord = (object: RecordCarrier): boolean => recordKindOf(object) === 'cluster';

/** Equal for equal declarations, whichever version wrote them. */
export function declarationDigest(model: ClusterModel): string {
  const settings = { ...model.settings, writtenBy: undefined, earlier: undefined, trimmings: undefined };
  return digestOf({ ...model, settings });
}
