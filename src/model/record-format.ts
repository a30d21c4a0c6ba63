// Which format a record needs. A release that knows only format 1 would ignore a later field, and so misread the declaration.
import { isPlainObject } from './input';

export type RecordKind = 'cluster' | 'pool' | 'tenant';

export const LATEST_FORMAT = 2;

/** The fields of format 1, by the path of what holds them. This list never grows. */
const FIRST_FIELDS: Readonly<Record<string, readonly string[]>> = {
  'cluster': [
    'name', 'writtenBy', 'kubernetesVersion', 'region', 'gpuStack', 'allocation', 'operatorNamespace', 'recordNamespace', 'operator',
    'openShift', 'nodeLabelPrefix', 'nodeTaintPrefix', 'enforcement', 'mutation', 'poolRuntimeHandler', 'systemNamespaces',
    'reservedTaints', 'defaultPriorityClass', 'priorityClasses', 'runtimeClasses', 'dns', 'queueing', 'monitoring', 'acknowledged',
  ],
  'cluster.queueing': ['priorities', 'unrationed', 'maxGraceSeconds'],
  'pool': [
    'name', 'division', 'retained', 'gpu', 'gpusPerNode', 'nodes', 'resourceName', 'extraResources', 'extraLabels', 'extraTaints',
    'tainted', 'sandboxRuntimeClass', 'owner', 'acknowledged',
  ],
  'pool.nodes': ['kind', 'names', 'count', 'labels', 'taints', 'nodeClassRef', 'requirements'],
  'tenant': [
    'name', 'namespaces', 'createNamespace', 'namespaceLabels', 'trustDomain', 'isolation', 'region', 'admins', 'viewers',
    'extraClusterRoles', 'podSecurity', 'runtimeClass', 'caps', 'defaultRequests', 'allowed', 'internalTraffic', 'ingress', 'egress',
    'enforcement', 'grants', 'acknowledged',
  ],
  'tenant.allowed': [
    'capabilities', 'priorityClasses', 'runtimeClasses', 'deviceClasses', 'networkAttachments', 'volumeTypes', 'annotations',
    'externalIps', 'nodePorts', 'loadBalancers',
  ],
  'tenant.grants': ['pool', 'amounts', 'guaranteed', 'split', 'isDefault'],
};

function fitsFirstFormat(path: string, value: unknown): boolean {
  if (Array.isArray(value)) {
    return value.every((item) => fitsFirstFormat(path, item));
  }
  const fields = Object.hasOwn(FIRST_FIELDS, path) && FIRST_FIELDS[path];
  return !fields || !isPlainObject(value) || Object.entries(value).every(([field, inner]) => (
    inner === undefined || (fields.includes(field) && fitsFirstFormat(`${path}.${field}`, inner))
  ));
}

/** The earliest format that holds the spec, so that earlier releases go on reading what they can. */
export function formatOf(kind: RecordKind, spec: object): number {
  return fitsFirstFormat(kind, spec) ? 1 : LATEST_FORMAT;
}
