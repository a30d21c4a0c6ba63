// Reads the records of any release back into today's model.
import { EARLIER_RELEASES, releasesBackTo } from '.';
import { StoredSpec } from './release';
import { ANNOTATIONS } from '../model/names';
import { completeSpec, RECORD_FORMAT, RECORD_KEY, RecordCarrier, RecordKind, recordKindOf } from '../model/records';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../model/types';
import { sortedBy } from '../util/collections';
import { isPlainObject } from '../util/data';

/** Raised when stored records cannot be read back. */
export class RecordError extends Error {}

const REQUIRED: Record<RecordKind, Record<string, (value: unknown) => boolean>> = {
  cluster: {
    writtenBy: (value) => typeof value === 'string',
    kubernetesVersion: (value) => typeof value === 'string',
    operator: isPlainObject,
    dns: Array.isArray,
    earlier: (value) => value === undefined,
  },
  pool: { division: isPlainObject, nodes: isPlainObject, gpusPerNode: Number.isInteger },
  tenant: { namespaces: Array.isArray, isolation: (value) => typeof value === 'string', grants: Array.isArray },
};

function textOf({ data, metadata }: RecordCarrier): string {
  return String(isPlainObject(data) ? data[RECORD_KEY] : metadata.annotations?.[ANNOTATIONS.record]);
}

/** Each record goes by its own format, since a cluster holds two releases' between the stages of an upgrade. */
function migrated(kind: RecordKind, format: number, stored: StoredSpec): StoredSpec {
  const pending = EARLIER_RELEASES.filter((release) => release.format >= format);
  return pending.reduce((spec, { migrations }) => migrations[kind]?.(spec) ?? spec, stored);
}

function decode(kind: RecordKind, object: RecordCarrier): unknown {
  const where = `${object.kind} ${object.metadata.name}`;
  const damaged = (): RecordError => new RecordError(`${where}: its ${kind} record is damaged; synthesize it again`);
  let record: unknown;
  try {
    record = JSON.parse(textOf(object));
  } catch {
    throw damaged();
  }
  if (!isPlainObject(record) || typeof record.formatVersion !== 'number') {
    throw damaged();
  }
  const format = record.formatVersion;
  if (format !== RECORD_FORMAT && !EARLIER_RELEASES.some((release) => release.format === format)) {
    throw new RecordError(
      `${where}: its record has format ${format} and this version reads up to ${RECORD_FORMAT}; ` +
        'upgrade cdk8s-gpu-tenancy',
    );
  }
  const spec = completeSpec(kind, migrated(kind, format, isPlainObject(record.spec) ? record.spec : {}));
  const isWhole = Object.entries(REQUIRED[kind]).every(([field, isValid]) => isValid(spec[field]));
  if (typeof spec.name !== 'string' || !isWhole) {
    throw damaged();
  }
  return spec;
}

/** The model that one cluster's objects carry; undefined when they carry no records. */
export function readModel(objects: Iterable<RecordCarrier>): ClusterModel | undefined {
  const specs: Record<RecordKind, unknown[]> = { cluster: [], pool: [], tenant: [] };
  const texts = new Map<string, string>();
  for (const object of objects) {
    const kind = recordKindOf(object);
    if (kind) {
      specs[kind].push(decode(kind, object));
      texts.set(`${kind} ${object.metadata.name}`, textOf(object));
    }
  }
  const clusters = specs.cluster as ClusterSettings[];
  if (clusters.length > 1) {
    throw new RecordError(
      `found the records of several clusters (${clusters.map(({ name }) => name).join(', ')}); give the files of one`,
    );
  }
  if (clusters.length === 0) {
    if (specs.pool.length + specs.tenant.length > 0) {
      throw new RecordError('found records of pools or tenants but not of their cluster; give the whole output');
    }
    return undefined;
  }
  const pools = sortedBy(specs.pool as PoolModel[], ({ name }) => name);
  const tenants = sortedBy(specs.tenant as TenantModel[], ({ name }) => name);
  return withEarlierSetup({ settings: clusters[0], pools, tenants }, texts);
}

/** The tenants alone, for a reader who may not see the cluster's record. */
export function readTenants(objects: readonly RecordCarrier[]): TenantModel[] {
  const carriers = objects.filter((object) => recordKindOf(object) === 'tenant');
  return sortedBy(
    carriers.map((object) => decode('tenant', object) as TenantModel),
    ({ name }) => name,
  );
}

function withEarlierSetup(declared: ClusterModel, records: ReadonlyMap<string, string>): ClusterModel {
  return releasesBackTo(declared.settings).reduce((model, release) => {
    const earlier = { records, ...model.settings.earlier, ...release.setup(model) };
    return { ...model, settings: { ...model.settings, earlier } };
  }, declared);
}
