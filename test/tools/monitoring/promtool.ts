import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Sample } from './series';

/** Runs promtool in a folder with these files, and fails with what it printed. JSON is YAML. */
export function promtool(args: string[], files: Record<string, unknown>): string {
  const cwd = mkdtempSync(join(tmpdir(), 'promtool-'));
  try {
    Object.entries(files).forEach(([name, content]) =>
      writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content)),
    );
    const { status, stdout, stderr, error } = spawnSync('promtool', args, {
      cwd,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    if (status !== 0) {
      throw error ?? new Error(stdout + stderr);
    }
    return stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export interface Phase {
  readonly minutes: number;
  readonly samples: Sample[];
}

export interface Expectation {
  readonly minute: number;
  readonly expr: string;
  /** Values by labels, such as `{pool="a"}`. */
  readonly samples: Record<string, number>;
}

/** A series that disappears is marked stale, as a scrape marks it. */
function inputSeries(phases: Phase[]) {
  const values = phases.map(({ samples }) => new Map(samples));
  return [...new Set(values.flatMap((map) => [...map.keys()]))].map((series) => ({
    series,
    values: phases
      .map(({ minutes }, index) =>
        values[index].has(series)
          ? `${values[index].get(series)}+0x${minutes - 1}`
          : `stale${' _'.repeat(minutes - 1)}`,
      )
      .join(' '),
  }));
}

export function testRules(rules: any, phases: Phase[], expectations: Expectation[], alertTests: object[] = []): string {
  const queries = expectations.map(({ minute, expr, samples }) => ({
    expr,
    eval_time: `${minute}m`,
    exp_samples: Object.entries(samples).map(([labels, value]) => ({ labels, value })),
  }));
  return promtool(['test', 'rules', 'test.yaml'], {
    'rules.yaml': rules,
    'test.yaml': {
      rule_files: ['rules.yaml'],
      group_eval_order: rules.groups.map(({ name }: any) => name),
      tests: [
        { interval: '1m', input_series: inputSeries(phases), promql_expr_test: queries, alert_rule_test: alertTests },
      ],
    },
  });
}
