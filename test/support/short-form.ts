// Output in a form short enough to review: a line for each small group of fields, and only the lines that differ from a
// common base.
import { dump } from 'js-yaml';

const WIDTH = 150;
const [STAGE, WAVE] = ['gpu-tenancy/stage', 'argocd.argoproj.io/sync-wave'];

/** Items of a list have no index in their path, so that inserting one changes no other line. */
export function linesOf(value: any, path = ''): string[] {
  if (typeof value === 'string' && value.includes('\n')) {
    return value
      .trimEnd()
      .split('\n')
      .map((line) => `${path}| ${line}`);
  }
  const line = `${path}: ${dump(value, { flowLevel: 0, lineWidth: -1, noRefs: true, skipInvalid: true }).trim()}`;
  if (typeof value !== 'object' || value === null || (path !== '' && line.length <= WIDTH)) {
    return [line];
  }
  return Object.entries(value).flatMap(([key, item]) =>
    linesOf(item, Array.isArray(value) ? `${path}[]` : `${path}${path && '.'}${key}`),
  );
}

export interface Entry {
  readonly title: string;
  readonly lines: string[];
}

export function entryOf({
  apiVersion,
  kind,
  metadata: { name, namespace, labels = {}, annotations = {}, ...metadata },
  ...body
}: any): Entry {
  const [{ [STAGE]: stage, ...otherLabels }, { [WAVE]: wave, ...otherAnnotations }] = [labels, annotations];
  const maps = Object.entries({ labels: otherLabels, annotations: otherAnnotations }).filter(
    ([, map]) => Object.keys(map).length > 0,
  );
  return {
    title: `${kind} ${namespace ? `${namespace}/` : ''}${name} (${[apiVersion, stage, wave].filter(Boolean).join(', ')})`,
    lines: linesOf({ ...metadata, ...Object.fromEntries(maps), ...body }),
  };
}

/** An entry that equals the base's is only counted, and one that differs shows how. */
export function printBeside(base: readonly Entry[], entries: readonly Entry[]): string {
  const printed = entries.flatMap(({ title, lines }) => {
    const common = base.find((entry) => entry.title === title)?.lines;
    if (common?.join('\n') === lines.join('\n')) {
      return [];
    }
    // A variant's long lines of CEL would bury the rest. The probes judge what it does.
    if (base.length > 0 && /AdmissionPolicy /.test(title)) {
      return [`${title}, in a variant of its own`];
    }
    const shown = !common
      ? lines
      : [
          ...common.filter((line) => !lines.includes(line)).map((line) => `- ${line}`),
          ...lines.filter((line) => !common.includes(line)).map((line) => `+ ${line}`),
        ];
    return [[title, ...shown].join('\n  ')];
  });
  const same = entries.length - printed.length;
  return [...printed, ...(same > 0 ? [`${same} more as in what the examples share`] : [])].join('\n');
}
