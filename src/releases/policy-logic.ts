// Recognises the CEL of an earlier release without keeping it. The digests are in this library, so whoever edits a
// policy cannot recompute them as they can its annotation.
import { Counts, KubeObject } from '../kube/object';
import { groupBy } from '../util/collections';
import { digestOf } from '../util/digest';

/** What a release wrote into one policy. `npm run release:record` prints these. Lists are separated by spaces. */
export interface RecordedPolicy {
  /** The rules that it may carry. */
  readonly rules?: string;
  /** One digest of all the parts that no declaration changes. Absent for a policy that only warns. */
  readonly fixed?: string;
  /** For each other part, the digests of its forms. */
  readonly varying?: Readonly<Record<string, string>>;
}

/** Among the forms of a part that some declarations do not have. */
const ABSENT = '-';

interface PolicySpec {
  readonly variables?: ReadonlyArray<{ readonly name: string; readonly expression: string }>;
  readonly validations?: ReadonlyArray<{ readonly expression: string; readonly message?: string }>;
  readonly mutations?: readonly unknown[];
}

/** What decides a policy's verdict: which requests it judges, each variable as `$name`, and the checks of each rule. */
export function partsOf({ spec }: KubeObject): Map<string, unknown[]> {
  const { variables, validations, mutations, ...match } = (spec ?? {}) as PolicySpec;
  const named = [
    ['$match', match],
    ...(mutations ?? []).map((mutation) => ['$mutations', mutation] as const),
    ...(variables ?? []).map(({ name, expression }) => [`$${name}`, expression] as const),
    ...(validations ?? []).map(({ message, expression }) => [ruleIn(message), expression] as const),
  ] as const;
  return new Map([...groupBy(named, ([name]) => name)].map(([name, all]) => [name, all.map(([, part]) => part)]));
}

const ruleIn = (message = ''): string => /^\[([a-z-]+)\]/.exec(message)?.[1] ?? '';

// The recorded digests rest on these patterns, so a later release may only add one that matches no earlier CEL.
const TEXT = String.raw`'(?:[^'\\]|\\.)*'`;
const DECLARED_VALUES = [
  String.raw`dyn\([[{](?:${TEXT}|[[\]{}:, ])*[\]}]\)`, // a table
  String.raw`(?<![\w\])])\[(?:${TEXT}(?:, ${TEXT})*)?\]`, // a list of names
  String.raw`(?:p\[0\] == '[\w-]+' \? 'gpu-tenancy-pool-[\w.-]+' : )+`, // shortened class names
  String.raw`'[\w.-]+/pool'`, // the key of the pools' label or taint
  String.raw`<= \d+`, // a grace period
];
/** Other text is matched too, so that nothing inside it is taken for code. */
const VALUE_OR_TEXT = new RegExp(`(${DECLARED_VALUES.join('|')})|${TEXT}`, 'g');

/** The digest of a part, without the values that a declaration puts into it. */
export function formOf(part: unknown): string {
  const withoutValues = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(VALUE_OR_TEXT, (text, declared) => (declared ? '_' : text)) : value;
  return part === undefined ? ABSENT : digestOf(JSON.parse(JSON.stringify(part, withoutValues)));
}

export function fixedDigest(parts: ReadonlyMap<string, unknown>, varying: readonly string[]): string {
  return digestOf(Object.fromEntries([...parts].filter(([name]) => !varying.includes(name))));
}

/** Whether the release could have written this policy for a declaration whose rules have so many checks. */
export function hasRecordedLogic(
  policy: KubeObject,
  { fixed, varying = {} }: RecordedPolicy,
  checks: Counts = {},
): boolean {
  if (fixed === undefined) {
    return true;
  }
  if (!isReadable(policy.spec)) {
    return false;
  }
  const parts = partsOf(policy);
  return (
    fixedDigest(parts, Object.keys(varying)) === fixed &&
    Object.entries(checks).every(([rule, count]) => (parts.get(rule)?.length ?? 0) === count) &&
    Object.entries(varying).every(([name, forms]) => forms.split(' ').includes(formOf(parts.get(name))))
  );
}

function isReadable(spec: unknown): boolean {
  const { variables, validations, mutations } = (spec ?? {}) as PolicySpec;
  return [variables, validations, mutations].every((list) => Array.isArray(list ?? []) && (list ?? []).every(Boolean));
}
