import { checksFor } from './checks';
import { kindsToCompare } from './drift/objects';
import { Recreation } from './drift/recreation';
import { AUDIT_FINDINGS, AuditId, merged } from './findings';
import { holesIn, readDump } from './read-dump';
import { LiveOptions, readLive } from './read-live';
import { recordsIn } from './records';
import { Snapshot } from './snapshot/snapshot';
import { ClusterView } from './view';
import { KubeObject } from '../../files';
import { groupBy, plural } from '../../model/collections';
import { Kind, resourceName } from '../live/kinds';
import { Api } from '../live/kubectl';
import { hasFindings, Outcome } from '../outcome';
import { Synthesized } from '../synthesized';

export { AUDIT_FINDINGS } from './findings';
export type { AuditId } from './findings';

export interface AuditOptions {
  readonly against?: Synthesized;
  readonly systemNamespaces?: readonly string[];
  readonly ignore?: readonly AuditId[];
}

export async function auditLive(api: Api, options: AuditOptions & LiveOptions): Promise<Outcome> {
  const recreation = options.against && new Recreation(options.against);
  const snapshot = new Snapshot(recreation?.judge);
  const failures = await readLive(api, snapshot, options);
  const { unchecked, ...result } = examine(snapshot, options);
  const gaps = [...[...failures].map(([kind, why]) => `${unchecked.get(kind as Kind) ?? 'declared objects'}: ${why}`).sort(), ...undecidedBy(recreation)];
  return { ...result, gaps, status: gaps.length > 0 ? 'incomplete' : result.status };
}

/** `none` names the kinds of which the cluster has no objects, which a dump cannot show. */
export function auditDump(objects: readonly KubeObject[], options: AuditOptions & { readonly none?: readonly Kind[] } = {}): Outcome {
  const recreation = options.against && new Recreation(options.against);
  const snapshot = new Snapshot(recreation?.judge);
  readDump(objects, snapshot);
  options.none?.forEach((kind) => snapshot.known.add(kind));
  const { unchecked, ...result } = examine(snapshot, options);
  const gaps = [
    ...[...unchecked].map(([kind, topics]) => `${topics}: the dump has no ${kind}; add ${resourceName(kind)} to it, or pass --none ${kind} if the cluster has none`),
    ...holesIn(snapshot),
    ...undecidedBy(recreation),
  ];
  const absent = (options.against ? kindsToCompare(options.against) : []).map(({ kind }) => kind)
    .filter((kind) => !snapshot.known.has(kind) && !unchecked.has(kind as Kind));
  const scope = absent.length > 0 ? `${result.scope}; no ${absent.join(', ')} in the dump to compare` : result.scope;
  // The user chose what to dump, so a finding in it stands. The lack of one does not show that the cluster is clean.
  return { ...result, scope, gaps, status: gaps.length > 0 && result.status === 'clean' ? 'incomplete' : result.status };
}

const undecidedBy = (recreation?: Recreation): string[] => [...recreation?.undecided ?? []].map((why) => `running workloads: ${why}`);

function examine(snapshot: Snapshot, { against, systemNamespaces = [], ignore = [] }: AuditOptions): Omit<Outcome, 'gaps'> & { unchecked: Map<Kind, string> } {
  const { known } = snapshot;
  const records = known.has('ConfigMap') ? recordsIn(snapshot, against) : undefined;
  const view = new ClusterView(snapshot, { records, against: against?.model, systemNamespaces });
  const checks = checksFor(view, against);
  const findings = merged(checks.filter(({ needs }) => needs.every((kind) => known.has(kind))).flatMap(({ run }) => [...run()])).filter(({ id }) => !ignore.includes(id));
  const lacking = checks.flatMap(({ topic, needs, wants = [] }) => [...needs, ...wants].filter((kind) => !known.has(kind)).map((kind) => ({ kind, topic })));
  return {
    command: 'audit',
    status: hasFindings(findings) ? 'findings' : 'clean',
    scope: `${plural(snapshot.nodes.size, 'node')}, ${view.gpuNodes.size} with GPUs; ${plural(snapshot.pods.size, 'pod')}; ${plural(view.gpuNamespaces.size, 'GPU namespace')}`,
    findings,
    summaries: Object.fromEntries(Object.entries(AUDIT_FINDINGS).map(([id, [, summary]]) => [id, summary])),
    unchecked: new Map([...groupBy(lacking, ({ kind }) => kind).values()].map((group) => [group[0].kind, [...new Set(group.map(({ topic }) => topic))].join(', ')])),
  };
}
