import { checksFor } from './checks';
import { blindSpots } from './checks/blind-spots';
import { AUDIT_FINDINGS } from './finding-ids';
import { AuditFinding, AuditId, merged } from './findings';
import { Survey } from '../../kube/files';
import { Kind, KINDS } from '../../kube/kinds';
import { Api } from '../../kube/live/kubectl';
import { describeRef, KubeObject, refOf } from '../../kube/object';
import { Outcome } from '../../outcome';
import { located } from '../../outcome/finding';
import { statusOf } from '../../outcome/outcome';
import { kindsToCompare } from '../../readings/estate/kinds';
import { FileOptions, readFiles } from '../../readings/estate/read-files';
import { LiveOptions, readLive } from '../../readings/estate/read-live';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { ClusterView, recordsIn } from '../../readings/estate/view';
import { Synthesized } from '../../releases/synthesized';
import { groupBy, plural, unlessEmpty } from '../../util/collections';

export { AUDIT_FINDINGS } from './finding-ids';
export type { AuditId } from './findings';

export interface AuditOptions {
  readonly against?: Synthesized;
  readonly systemNamespaces?: readonly string[];
  readonly ignore?: readonly AuditId[];
}

export async function auditLive(api: Api, options: AuditOptions & LiveOptions): Promise<Outcome> {
  const snapshot = await readLive(api, options);
  const { scope, findings, unchecked, blind } = examine(snapshot, options);
  const failures = [...snapshot.failures].map(([kind, why]) => `${unchecked.get(kind) ?? topicOf(kind)}: ${why}`);
  const unanswered = [...failures.sort(), ...undecidedIn(snapshot)];
  return outcomeOf(scope, findings, [...unanswered, ...blind], unanswered.length > 0);
}

const topicOf = (kind: string): string =>
  KINDS[kind as Kind]?.group.startsWith('kueue.') ? 'queues' : 'declared objects';

/** Audits the dump of a cluster, or else a repository. */
export function auditFiles(survey: Survey, options: AuditOptions & FileOptions = {}): Outcome {
  const snapshot = readFiles(survey, options);
  const { scope, findings, unchecked, blind } = examine(snapshot, options);
  const gaps = [
    ...[...unchecked].map(([kind, topics]) => `${topics}: ${snapshot.whyUnknown(kind as Kind)}`),
    ...snapshot.holes,
    ...undecidedIn(snapshot),
    ...blind,
  ];
  const compared = (options.against ? kindsToCompare(options.against) : []).map(({ kind }) => kind);
  const absent = compared.filter((kind) => !snapshot.known.has(kind) && !unchecked.has(kind));
  const caveat = absent.length > 0 ? `; no ${absent.join(', ')} in the dump to compare` : '';
  const outcome = outcomeOf(scope + caveat, locatedByObject(findings, survey.objects), gaps);
  return { ...outcome, skipped: unlessEmpty(snapshot.skipped) };
}

function outcomeOf(
  scope: string,
  findings: readonly AuditFinding[],
  gaps: readonly string[],
  isCutShort = false,
): Outcome {
  const status = statusOf({ findings, gaps, isCutShort });
  return { command: 'audit', status, scope, findings, gaps, descriptions: AUDIT_FINDINGS };
}

/** A finding that names no field is placed at its most specific object. */
function locatedByObject(findings: readonly AuditFinding[], objects: readonly KubeObject[]): AuditFinding[] {
  const byRef = new Map(objects.map((object) => [describeRef(refOf(object)), object]));
  const isBroad = ({ kind }: KubeObject): boolean => kind === 'Node' || kind === 'Namespace';
  return findings.map((found) => {
    const named = found.file ? [] : found.objects.flatMap((ref) => byRef.get(describeRef(ref)) ?? []);
    return named.length > 0 ? located(found, named.find((object) => !isBroad(object)) ?? named[0], []) : found;
  });
}

const undecidedIn = ({ recreation }: Snapshot): string[] =>
  [...(recreation?.undecided ?? [])].map((why) => `running workloads: ${why}`);

interface Examined {
  readonly scope: string;
  readonly findings: readonly AuditFinding[];
  /** The topics that stay unknown for lack of each kind. */
  readonly unchecked: ReadonlyMap<string, string>;
  /** What was seen and could not be judged. */
  readonly blind: readonly string[];
}

function scopeOf({ snapshot, gpuNodes, gpuNamespaces, userTemplates }: ClusterView): string {
  const parts = snapshot.isRepository
    ? [
        'manifests without nodes, so what runs where is not known',
        `${plural(userTemplates.length, 'pod template')} about GPUs`,
      ]
    : [`${plural(snapshot.nodes.size, 'node')}, ${gpuNodes.size} with GPUs`, plural(snapshot.pods.size, 'pod')];
  return [...parts, plural(gpuNamespaces.size, 'GPU namespace')].join('; ');
}

function examine(snapshot: Snapshot, { against, systemNamespaces = [], ignore = [] }: AuditOptions): Examined {
  const { known } = snapshot;
  const records = known.has('ConfigMap') ? recordsIn(snapshot, against) : undefined;
  const view = new ClusterView(snapshot, { records, against: against?.model, systemNamespaces });
  const checks = checksFor(view, against);
  const runnable = checks.filter(({ needs }) => needs.every((kind) => known.has(kind)));
  const findings = merged(runnable.flatMap(({ run }) => [...run()]));
  const lacking = checks.flatMap(({ topic, needs, wants = [] }) =>
    [...needs, ...wants].filter((kind) => !known.has(kind)).map((kind) => ({ kind, topic })),
  );
  const unchecked = new Map<string, string>();
  for (const [kind, group] of groupBy(lacking, (each) => each.kind)) {
    unchecked.set(kind, [...new Set(group.map(({ topic }) => topic))].join(', '));
  }
  return {
    scope: scopeOf(view),
    findings: findings.filter(({ id }) => !ignore.includes(id)),
    unchecked,
    blind: [...new Set([...blindSpots(view, ignore), ...snapshot.gaps])],
  };
}
