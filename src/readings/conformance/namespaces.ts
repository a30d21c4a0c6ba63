// Admission reads a tenant's mode from its Namespace's labels, and its grants and exceptions from the annotations.
import { Comparison, Deviation, effectOfMove, Undone } from './difference';
import { describeValue } from './metadata';
import { KubeObject, Labels } from '../../kube/object';
import { POD_SECURITY } from '../../kube/pod-security-levels';
import { FACT_KEYS } from '../../model/facts';
import { ANNOTATIONS, IMPLIED_LABELS, LABELS } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { listSome } from '../../util/collections';
import { without } from '../../util/compare';
import { atLeast } from '../../util/versions';

export const lostWithAdmission = (tenant: string): Undone => ({
  'pod-rules': [tenant],
  'restraint': [tenant],
  'network-lock': [tenant],
});

/** Each label's values from the strictest to the loosest. */
const SCALES: Record<string, readonly string[]> = {
  [LABELS.admission]: ['deny', 'warn', 'audit', 'off'],
  [LABELS.baseline]: ['deny', 'warn', 'audit', 'off'],
  ...Object.fromEntries(
    [POD_SECURITY.enforce, POD_SECURITY.warn, POD_SECURITY.audit].map((key) => [
      key,
      ['restricted', 'baseline', 'privileged'],
    ]),
  ),
};

/** Every other token allows something. */
const RESTRICTING_TOKEN = /^(confined$|sandbox=|no-delegation$)/;

const isNamespaceKey = (key: string): boolean =>
  key in SCALES ||
  FACT_KEYS.includes(key) ||
  [LABELS.namespaceName, LABELS.tenant, ANNOTATIONS.namespaceLabels].some((own) => own === key);

export function* compareNamespaces(
  expected: KubeObject,
  found: KubeObject,
  tenant: string,
  { settings }: ClusterModel,
): Iterable<Deviation> {
  yield* compareLabels(expected.metadata.labels ?? {}, found.metadata.labels ?? {}, tenant);
  const versionKey = `${POD_SECURITY.enforce}-version`;
  const version = found.metadata.labels?.[versionKey] ?? 'latest';
  if (
    version !== (expected.metadata.labels?.[versionKey] ?? 'latest') &&
    !atLeast(version, settings.kubernetesVersion)
  ) {
    yield {
      field: versionKey,
      found: version,
      effect: 'looser',
      promise: 'pod-security',
      problem: `holds Pod Security to its checks of ${version}`,
    };
  }
  for (const key of FACT_KEYS) {
    yield* compareFacts(
      key,
      expected.metadata.annotations?.[key] ?? '',
      found.metadata.annotations?.[key] ?? '',
      tenant,
    );
  }
}

function* compareLabels(declared: Labels, labels: Labels, tenant: string): Iterable<Deviation> {
  const about = (key: string): Pick<Deviation, 'field' | 'found' | 'problem'> => ({
    field: `labels.${key}`,
    found: labels[key],
    problem: describeValue(`the label ${key}`, declared[key], labels[key]),
  });
  if (labels[LABELS.tenant] !== declared[LABELS.tenant]) {
    yield {
      ...about(LABELS.tenant),
      effect: LABELS.tenant in labels ? 'unknown' : 'looser',
      promise: 'admission',
      undoes: lostWithAdmission(tenant),
    };
  }
  for (const [key, scale] of Object.entries(SCALES)) {
    const implied = IMPLIED_LABELS[key] ?? 'privileged';
    const [wanted, value] = [declared[key] ?? implied, labels[key] ?? implied];
    // What only warns or audits matters only where it is all that was declared.
    const isIdle =
      (key === POD_SECURITY.warn || key === POD_SECURITY.audit) &&
      (POD_SECURITY.enforce in declared || !(key in declared));
    if (value !== wanted && !isIdle) {
      const amount = scale.includes(value) ? scale.indexOf(value) : NaN;
      const lost =
        key === LABELS.admission
          ? ({ promise: 'admission', undoes: lostWithAdmission(tenant) } as const)
          : ({ promise: 'pod-security', undoes: { restraint: [tenant] } } as const);
      const effect = effectOfMove(scale.indexOf(wanted), amount);
      yield {
        ...about(key),
        ...lost,
        amount,
        effect,
        isUndeclared: [undefined, IMPLIED_LABELS[key]].includes(declared[key]),
      };
    }
  }
}

function* compareFacts(key: string, declared: string, found: string, tenant: string): Iterable<Deviation> {
  if (found === declared) {
    return;
  }
  const [rows, foundRows] = [declared, found].map((table) => table.split('\n').filter(Boolean));
  const [added, lost] = [without(foundRows, rows), without(rows, foundRows)];
  const isRestricting = (row: string): boolean => key === ANNOTATIONS.rules && RESTRICTING_TOKEN.test(row);
  const isLooser = added.some((row) => !isRestricting(row)) || lost.some(isRestricting);
  const isNetwork = key === ANNOTATIONS.ingress || key === ANNOTATIONS.egress;
  const difference = {
    found,
    effect: isLooser ? 'looser' : 'stricter',
    ...(isNetwork
      ? ({ promise: 'network', undoes: { 'network-lock': [tenant] } } as const)
      : ({ promise: 'admission', undoes: lostWithAdmission(tenant) } as const)),
  } as const;

  const firstCells = (table: readonly string[], count: number): string[] =>
    table.map((row) => row.split('|', count).join(' '));
  const ungranted = key === ANNOTATIONS.pools ? without(firstCells(added, 1), firstCells(rows, 1)) : [];
  if (ungranted.length > 0) {
    yield { ...difference, field: 'pools', problem: `opens pool ${listSome(ungranted)}, which was not granted` };
  }
  if (added.length + lost.length > 0) {
    const what =
      added.length > 0
        ? `has an undeclared row for ${listSome(firstCells(added, 2), 3)}`
        : `lacks the row for ${listSome(firstCells(lost, 2), 3)}`;
    yield { ...difference, field: `annotations.${key}`, problem: `${what} in its annotation ${key}` };
  }
}

export const namespaceComparison: Comparison<'Namespace'> = {
  purpose: ({ tenant = '' }) => ({ promise: 'admission', whenMissing: 'looser', upholds: lostWithAdmission(tenant) }),
  ownKeys: isNamespaceKey,
  compare: ({ object, tenant = '' }, found, { model }) => compareNamespaces(object, found, tenant, model),
};
