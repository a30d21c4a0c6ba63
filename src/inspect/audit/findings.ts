import { FieldPath, FileLocation, locationOf } from '../../files';
import { uniqueBy } from '../../model/collections';
import { Finding, Level } from '../outcome';
import { describeRef, ObjectRef } from '../references';

/** Every finding of the audit, in the order of the output. Users name these in scripts, so an id never changes. */
export const AUDIT_FINDINGS = {
  'sharing-time-slicing': ['error', 'namespaces share GPUs by time-slicing'],
  'sharing-mps': ['error', 'namespaces share GPUs through MPS'],
  'sharing-software': ['error', 'namespaces share a GPU with limits in software only'],
  'sharing-mig-instance': ['error', 'namespaces share the memory of a MIG instance'],
  'sharing-mig': ['warning', 'namespaces share a node by MIG slices'],
  'sharing-whole-gpu': ['warning', 'namespaces share a node by whole GPUs'],
  'sharing-cpu-only': ['warning', 'pods without a GPU run beside another namespace\'s GPU pods'],
  'gpu-is-share': ['error', 'nvidia.com/gpu is a share of a GPU'],
  'gpu-is-slice': ['warning', 'nvidia.com/gpu is a MIG slice'],
  'unrequested-gpu': ['error', 'a pod can see GPUs that it did not request'],
  'toolkit-unhardened': ['warning', 'the container toolkit gives GPUs to any container that names them'],
  'published-escape': ['error', 'the operator or the toolkit has published container escapes'],
  'version-unknown': ['note', 'a version could not be checked for published escapes'],
  'quota-ineffective': ['error', 'a quota key caps nothing'],
  'quota-missing': ['warning', 'a GPU namespace has no quota on a GPU resource'],
  'quota-exceeds-hardware': ['warning', 'a quota is larger than all the hardware'],
  'queue-exceeds-hardware': ['warning', 'queues promise more than the hardware'],
  'queue-open': ['warning', 'a queue with GPUs is open to every namespace'],
  'request-unservable': ['warning', 'a pod asks for GPUs that no node can give'],
  'stale-resource': ['warning', 'a node advertises a resource that it no longer has'],
  'no-default-deny': ['warning', 'a GPU namespace does not deny network traffic by default'],
  'no-pod-security': ['error', 'a GPU namespace does not enforce Pod Security'],
  'reserved-toleration': ['warning', 'a toleration reaches nodes that are reserved for others'],
  'missing-config': ['error', 'a label or setting names a config that is missing or unreadable'],
  'invalid-config': ['error', 'the device plugin or the MIG manager refuses a config'],
  'config-ignored': ['warning', 'a config, or a part of one, is ignored'],
  'config-not-applied': ['warning', 'a config has not taken effect on a node'],
  'impossible-mig-layout': ['error', 'a MIG layout cannot be applied'],
  'mig-failed': ['error', 'the MIG manager failed on a node'],
  'staged': ['note', 'a control is declared as not enforced yet'],
  'not-applied': ['warning', 'the declaration has not been applied'],
  'policy-missing': ['error', 'a declared admission policy or binding is missing'],
  'policy-not-enforcing': ['error', 'an admission policy or binding differs from the declaration'],
  'object-missing': ['error', 'a declared object is missing'],
  'object-changed': ['error', 'an object differs from the declaration'],
  'object-left-over': ['warning', 'an object is no longer declared'],
  'object-foreign': ['error', 'an object that is not ours gives more than was declared'],
  'exception-outlived': ['error', 'a Service or a claim uses an exception that its tenant no longer has'],
  'tenant-left-over': ['warning', 'a removed tenant\'s namespace still has pods or role bindings'],
  'node-missing': ['warning', 'a declared node is not in the cluster'],
  'node-undeclared': ['error', 'a pool has nodes that were not declared'],
  'node-label-missing': ['error', 'a node lacks a label of its pool'],
  'node-taint-missing': ['error', 'a node lacks a taint of its pool'],
  'wrong-gpu-model': ['error', 'a node has another GPU model than declared'],
  'wrong-gpu-count': ['error', 'a node has another number of GPUs than declared'],
  'resources-differ': ['error', 'a node advertises other resources than declared'],
  'foreign-pod': ['error', 'a pod runs on a pool that its namespace does not hold'],
  'would-refuse': ['warning', 'a workload would be refused when its pods are created again'],
  'would-strand': ['warning', 'a workload would lose its nodes'],
  'agent-misses-pools': ['note', 'a node agent does not run on the pools'],
  'drain-blocked': ['warning', 'a disruption budget can never let a pool\'s node drain'],
  'ready-to-enforce': ['note', 'a staged control would refuse no pod that runs'],
  'check-before-enforcing': ['note', 'the cluster does not show whether a staged control can be enforced'],
  'not-ready-to-enforce': ['note', 'a staged control would refuse something that runs'],
} as const satisfies Record<string, readonly [Level, string]>;

export type AuditId = keyof typeof AUDIT_FINDINGS;
export type AuditFinding = Finding<AuditId>;

export function finding(id: AuditId, objects: readonly ObjectRef[], message: string, fix: string): AuditFinding {
  return { id, level: AUDIT_FINDINGS[id][0], message, fix, objects };
}

/** A finding that rests on something which the audit cannot see. It is never an error. */
export function guess(found: AuditFinding, unless: string): AuditFinding {
  return { ...found, level: found.level === 'error' ? 'warning' : found.level, message: `${found.message} (a guess: not so if ${unless})` };
}

export function located(found: AuditFinding, location: FileLocation | undefined): AuditFinding {
  return location ? { ...found, ...location } : found;
}

export function locatedIn(found: AuditFinding, object: object, ...field: FieldPath): AuditFinding {
  return located(found, locationOf(object, field));
}

/** Findings that say the same of one place become one, with the objects of all. */
export function merged(findings: Iterable<AuditFinding>): AuditFinding[] {
  const order = Object.keys(AUDIT_FINDINGS);
  const groups = new Map<string, AuditFinding & { objects: ObjectRef[] }>();
  for (const one of findings) {
    const key = `${one.id} ${one.message} ${one.file} ${one.line}`;
    const group = groups.get(key) ?? { ...one, objects: [] as ObjectRef[] };
    one.objects.forEach((object) => group.objects.push(object));
    groups.set(key, group);
  }
  return uniqueBy(groups.values(), ({ id, message, file, line }) => `${String(order.indexOf(id)).padStart(2)} ${message}\0${file} ${line}`)
    .map((one) => ({ ...one, objects: uniqueBy(one.objects, describeRef) }));
}
