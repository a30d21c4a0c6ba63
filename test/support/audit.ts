import { auditFiles } from '../../src/commands/audit';
import { KubeObject } from '../../src/kube/object';

/** Audits objects as if one file held them all. */
export function auditDump(objects: readonly KubeObject[], options?: Parameters<typeof auditFiles>[1]) {
  return auditFiles({ objects, skipped: [], unbuilt: [], partialLists: [], hasFolder: false }, options);
}
