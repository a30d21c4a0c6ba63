import { sortedBy } from './collections';
import { isPlainObject } from './input';
import { KubeObject } from './kube-object';
import { ANNOTATIONS, LABELS, quotaName } from './names';
import { isolationBasis, toolkitHardened } from './posture';
import { formatOf, LATEST_FORMAT, RecordKind } from './record-format';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from './types';

export const RECORD_KEY = 'record.json';

/** Raised when stored records cannot be read back. */
export class RecordError extends Error {}

const NO_SUBJECTS = { groups: [], users: [], serviceAccounts: [] };

// A field at this value is left out of its record. These belong to the formats and never change with the constructs' defaults.
const OMITTED: { cluster: Partial<ClusterSettings>; pool: Partial<PoolModel>; tenant: Partial<TenantModel> } = {
  cluster: { writtenBy: '0.1.0', acknowledged: {} },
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
    allowed: {
      capabilities: [],
      priorityClasses: [],
      runtimeClasses: [],
      deviceClasses: [],
      networkAttachments: [],
      volumeTypes: [],
      annotations: [],
      externalIps: [],
      csiDrivers: [],
      networkAnnotations: [],
      drainBlockers: [],
      nodePorts: false,
      loadBalancers: false,
    },
    internalTraffic: true,
    ingress: [],
    egress: [],
    enforcement: { admission: 'DENY', podSecurity: 'DENY', network: true, quota: true },
    grants: [],
    acknowledged: {},
  },
};

const REQUIRED: Record<RecordKind, Record<string, (value: unknown) => boolean>> = {
  cluster: { kubernetesVersion: (value) => typeof value === 'string', operator: isPlainObject, dns: Array.isArray },
  pool: { division: isPlainObject, nodes: isPlainObject, gpusPerNode: Number.isInteger },
  tenant: { namespaces: Array.isArray, isolation: (value) => typeof value === 'string', grants: Array.isArray },
};

function withoutOmitted(data: object, omitted: object): Record<string, unknown> {
  const usual = omitted as Record<string, unknown>;
  const kept: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(data)) {
    const standard = usual[key];
    const rest = isPlainObject(value) && isPlainObject(standard) ? withoutOmitted(value, standard) : value;
    const isUsual = standard !== undefined && (typeof rest === 'object' ? Object.keys(rest).length === 0 : rest === standard);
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
    whole[key] = isPlainObject(value) && isPlainObject(standard) ? withOmitted(value, standard) : value ?? standard;
  }
  return whole;
}

function encode(kind: RecordKind, spec: object, status?: object): string {
  const stored = withoutOmitted(spec, OMITTED[kind]);
  return JSON.stringify({ formatVersion: formatOf(kind, stored), spec: stored, status });
}

export function clusterRecord(settings: ClusterSettings): string {
  return encode('cluster', settings, {
    isolation: settings.enforcement === 'DENY' ? 'enforced' : 'placement-only',
    toolkitHardening: toolkitHardened(settings) ? 'set' : 'unverified',
  });
}

export const poolRecord = (pool: PoolModel): string => encode('pool', pool);
export const tenantRecord = (tenant: TenantModel): string => encode('tenant', tenant, { isolation: isolationBasis(tenant) });

/** Any Kubernetes object. */
export interface RecordCarrier {
  readonly kind: string;
  readonly metadata: KubeObject['metadata'];
  readonly data?: unknown;
}

/** Admission keeps tenants from writing objects with the stage label, so a record counts only beside it. */
function recordKindOf({ kind, metadata }: RecordCarrier): RecordKind | undefined {
  const label = metadata.labels?.[LABELS.stage] === undefined ? undefined : metadata.labels[LABELS.record];
  if (kind === 'ResourceQuota') {
    // A backup that was restored under another namespace's name carries a copy, which is no tenant.
    return label === 'tenant' && metadata.name === quotaName(metadata.namespace ?? '') ? label : undefined;
  }
  return kind === 'ConfigMap' && (label === 'cluster' || label === 'pool') ? label : undefined;
}

export const isClusterRecord = (object: RecordCarrier): boolean => recordKindOf(object) === 'cluster';

function decode(kind: RecordKind, object: RecordCarrier): Record<string, unknown> {
  const where = `${object.kind} ${object.metadata.name}`;
  const damaged = (): RecordError => new RecordError(`${where}: its ${kind} record is damaged; synthesize it again`);
  const stored = isPlainObject(object.data) ? object.data[RECORD_KEY] : object.metadata.annotations?.[ANNOTATIONS.record];
  let record: unknown;
  try {
    record = JSON.parse(String(stored));
  } catch {
    throw damaged();
  }
  if (!isPlainObject(record) || typeof record.formatVersion !== 'number') {
    throw damaged();
  }
  if (record.formatVersion !== 1 && record.formatVersion !== LATEST_FORMAT) {
    throw new RecordError(`${where}: its record has format ${record.formatVersion} and this version reads up to ${LATEST_FORMAT}; upgrade cdk8s-gpu-tenancy`);
  }
  const spec = withOmitted(isPlainObject(record.spec) ? record.spec : {}, OMITTED[kind]);
  if (typeof spec.name !== 'string' || !Object.entries(REQUIRED[kind]).every(([field, isValid]) => isValid(spec[field]))) {
    throw damaged();
  }
  return spec;
}

/** The model that one cluster's objects carry; undefined when they carry no records. */
export function readModel(objects: Iterable<RecordCarrier>): ClusterModel | undefined {
  const specs: Record<RecordKind, unknown[]> = { cluster: [], pool: [], tenant: [] };
  for (const object of objects) {
    const kind = recordKindOf(object);
    if (kind) {
      specs[kind].push(decode(kind, object));
    }
  }
  const clusters = specs.cluster as ClusterSettings[];
  if (clusters.length > 1) {
    throw new RecordError(`found the records of several clusters (${clusters.map(({ name }) => name).join(', ')}); give the files of one`);
  }
  if (clusters.length === 0) {
    if (specs.pool.length + specs.tenant.length > 0) {
      throw new RecordError('found records of pools or tenants but not of their cluster; give the whole output');
    }
    return undefined;
  }
  return {
    settings: clusters[0],
    pools: sortedBy(specs.pool as PoolModel[], ({ name }) => name),
    tenants: sortedBy(specs.tenant as TenantModel[], ({ name }) => name),
  };
}
