import { checksFor } from './checks';
import { blindSpots } from './checks/blind-spots';
import { kindsToCompare } from './drift/objects';
import { Readiness } from './drift/readiness';
import { Recreation } from './drift/recreation';
import { AUDIT_FINDINGS } from './finding-ids';
import { AuditFinding, AuditId, locatedIn, merged } from './findings';
import { describeAbsent, holesIn, isRepository, readFiles } from './read-dump';
import { LiveOptions, readLive } from './read-live';
import { recordsIn } from './records';
import { Judge } from './snapshot/pods';
import { Snapshot } from './snapshot/snapshot';
import { ClusterView } from './view';
import { KubeObject, Survey } from '../../files';
import { groupBy, plural } from '../../model/collections';
import { Kind, KINDS } from '../live/kinds';
import { Api } from '../live/kubectl';
import { hasFindings, Outcome } from '../outcome';
import { describeRef, refOf } from '../references';
import { Synthesized } from '../synthesized';

export { AUDIT_FINDINGS } from './finding-ids';
export type { AuditId } from './findings';

export interface AuditOptions {
  readonly against?: Synthesized;
  readonly systemNamespaces?: readonly string[];
  readonly ignore?: readonly AuditId[];
}

export async function auditLive(api: Api, options: AuditOptions & LiveOptions): Promise<Outcome> {
  const { recreation, readiness, judge } = judgesFor(options.against);
  const snapshot = new Snapshot(judge);
  const failures = await readLive(api, snapshot, options);
  const { unchecked, ...result } = examine(snapshot, options, readiness);
  const gaps = [
    ...[...failures].map(([kind, why]) => `${unchecked.get(kind as Kind) ?? topicOf(kind)}: ${why}`).sort(),
    ...undecidedBy(recreation),
  ];
  return withGaps({ ...result, status: gaps.length > 0 ? 'incomplete' : result.status }, gaps);
}

const topicOf = (kind: string): string => (KINDS[kind as Kind]?.group.startsWith('kueue.') ? 'queues' : 'declared objects');

interface FileOptions extends AuditOptions {
  /** The kinds of which the cluster has no objects, which a dump cannot show. */
  readonly none?: readonly Kind[];
}

/** Audits the dump of a cluster, or else a repository. */
export function auditFiles(survey: Survey, options: FileOptions = {}): Outcome {
  const { recreation, readiness, judge } = judgesFor(options.against);
  const isDump = options.against || options.none?.includes('Node') || !isRepository(survey);
  const snapshot = new Snapshot(judge, !isDump);
  readFiles(survey, snapshot);
  options.none?.forEach((kind) => snapshot.known.add(kind));
  const { unchecked, ...result } = examine(snapshot, options, readiness);
  const gaps = [
    ...[...unchecked].map(([kind, topics]) => `${topics}: ${describeAbsent(kind)}`),
    ...holesIn(snapshot),
    ...undecidedBy(recreation),
  ];
  const absent = (options.against ? kindsToCompare(options.against) : []).map(({ kind }) => kind)
    .filter((kind) => !snapshot.known.has(kind) && !unchecked.has(kind as Kind));
  const scope = absent.length > 0 ? `${result.scope}; no ${absent.join(', ')} in the dump to compare` : result.scope;
  const skipped = snapshot.skipped.length > 0 ? snapshot.skipped : undefined;
  return withGaps({ ...result, scope, skipped, findings: locatedByObject(result.findings, survey.objects) }, gaps);
}

/** Findings remain valid when something was not checked. A result without findings is then incomplete, not clean. */
function withGaps(outcome: Outcome, more: readonly string[]): Outcome {
  const gaps = [...more, ...outcome.gaps];
  return { ...outcome, gaps, status: gaps.length > 0 && outcome.status === 'clean' ? 'incomplete' : outcome.status };
}

/** A finding that names no field is placed at its most specific object. */
function locatedByObject(findings: readonly AuditFinding[], objects: readonly KubeObject[]): AuditFinding[] {
  const byRef = new Map(objects.map((object) => [describeRef(refOf(object)), object]));
  const isBroad = ({ kind }: KubeObject): boolean => kind === 'Node' || kind === 'Namespace';
  return findings.map((found) => {
    const named = found.file ? [] : found.objects.flatMap((ref) => byRef.get(describeRef(ref)) ?? []);
    return named.length > 0 ? locatedIn(found, named.find((object) => !isBroad(object)) ?? named[0]) : found;
  });
}

/** Pods are judged as they arrive, against the declaration as it is and as it would be with all enforced. */
function judgesFor(against?: Synthesized): { recreation?: Recreation; readiness?: Readiness; judge?: Judge } {
  if (!against) {
    return {};
  }
  const [recreation, readiness] = [new Recreation(against), Readiness.of(against.model)];
  return { recreation, readiness, judge: readiness?.watching(recreation.judge) ?? recreation.judge };
}

const undecidedBy = (recreation?: Recreation): string[] => [...recreation?.undecided ?? []].map((why) => `running workloads: ${why}`);

interface Examined extends Outcome {
  readonly findings: readonly AuditFinding[];
  /** The topics that stay unknown for lack of each kind. */
  readonly unchecked: ReadonlyMap<Kind, string>;
}

function scopeOf({ snapshot, gpuNodes, gpuNamespaces, userTemplates }: ClusterView): string {
  const namespaces = plural(gpuNamespaces.size, 'GPU namespace');
  return snapshot.isRepository
    ? `manifests without nodes, so what runs where is not known; ${plural(userTemplates.length, 'pod template')} about GPUs; ${namespaces}`
    : `${plural(snapshot.nodes.size, 'node')}, ${gpuNodes.size} with GPUs; ${plural(snapshot.pods.size, 'pod')}; ${namespaces}`;
}

function examine(snapshot: Snapshot, { against, systemNamespaces = [], ignore = [] }: AuditOptions, readiness?: Readiness): Examined {
  const { known } = snapshot;
  const records = known.has('ConfigMap') ? recordsIn(snapshot, against) : undefined;
  const view = new ClusterView(snapshot, { records, against: against?.model, systemNamespaces });
  const checks = checksFor(view, against, readiness);
  const findings = merged(checks.filter(({ needs }) => needs.every((kind) => known.has(kind))).flatMap(({ run }) => [...run()])).filter(({ id }) => !ignore.includes(id));
  const lacking = checks.flatMap(({ topic, needs, wants = [] }) => [...needs, ...wants].filter((kind) => !known.has(kind)).map((kind) => ({ kind, topic })));
  return {
    command: 'audit',
    status: hasFindings(findings) ? 'findings' : 'clean',
    scope: scopeOf(view),
    findings,
    gaps: [...new Set([...blindSpots(view, ignore), ...snapshot.gaps])],
    descriptions: AUDIT_FINDINGS,
    unchecked: new Map([...groupBy(lacking, ({ kind }) => kind).values()].map((group) => [group[0].kind, [...new Set(group.map(({ topic }) => topic))].join(', ')])),
  };
}
