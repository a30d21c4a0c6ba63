// When the rules were evaluated. A sample stands for one interval, so this turns sums of samples into hours.
import { Prometheus, Window } from './prometheus';
import { SERIES } from '../../../manifests/monitoring/promql';
import { mapLimited } from '../../../util/concurrency';
import { DAY, MINUTE } from '../../../util/time';

export const QUERIES_AT_ONCE = 4;

/** From `from`, up to but without `to`. */
export interface Period {
  readonly from: number;
  readonly to: number;
}

/** At most a day of evaluations at one interval. Some may be missing between them. */
export interface Stretch extends Window {
  readonly interval: number;
  readonly times: readonly number[];
}

/** A series that is silent for this long may have ended, while another goes on. */
const SILENCE = 15 * MINUTE;

/** So many equal steps in a row are an interval, and no accident. */
const STEADY_STEPS = 3;

/** In order. The grants are recorded at every evaluation, whatever else is down. */
export async function evaluationsIn(prometheus: Prometheus, { from, to }: Period): Promise<number[]> {
  const starts = Array.from({ length: Math.ceil((to - from) / DAY) }, (_, index) => from + index * DAY);
  const days = starts.map((start) => ({ from: start, to: Math.min(to, start + DAY) }));
  return (await mapLimited(days, QUERIES_AT_ONCE, (day) => timesOfGrants(prometheus, day))).flat();
}

/** Reads the samples of the fullest series, and then looks for others where that one is silent. */
async function timesOfGrants(prometheus: Prometheus, { from, to }: Period): Promise<number[]> {
  const window = { start: from - 1, end: to - 1 };
  const counts = `count_over_time(${prometheus.range(SERIES.tenantGranted, window)})`;
  const [fullest] = await prometheus.values(`topk(1, ${counts})`, window);
  const found = fullest ? await prometheus.times(SERIES.tenantGranted, fullest.labels, window) : [];
  const own = [...new Set(found)].filter((time) => time >= from).sort((a, b) => a - b);
  if (own.length === 0) {
    return [];
  }
  const times: number[] = [];
  let previous = from - 2;
  for (const time of [...own, to]) {
    if (time - previous > SILENCE) {
      times.push(...(await timesOfGrants(prometheus, { from: previous + 2, to: time })));
    }
    times.push(time);
    previous = time;
  }
  return times.slice(0, -1);
}

const isAbout = (a: number, b: number): boolean => Math.abs(a - b) <= b / 10;

/** The interval in force at each evaluation. It changes only where the steps are steady at another. */
function intervalsOf(times: readonly number[]): number[] {
  const steps = times.slice(1).map((time, index) => time - times[index]);
  const steadyStepAt = (index: number): number | undefined => {
    const run = steps.slice(index, index + STEADY_STEPS);
    const isSteady = run.length === STEADY_STEPS && run.every((step) => isAbout(step, run[0]));
    // Intervals are whole seconds, and some rulers are a few milliseconds off.
    return isSteady ? Math.round(run[0] / 1000) * 1000 || run[0] : undefined;
  };
  const steady = times.map((_, index) => steadyStepAt(index));
  let current = steady.find(Boolean) ?? steps.reduce((a, b) => Math.min(a, b));
  return steady.map((step) => (current = step && !isAbout(step, current) ? step : current));
}

/** It takes at least two evaluations. Each sample lies in one stretch, and never on its edge. */
export function stretchesOf(times: readonly number[]): Stretch[] {
  const intervals = intervalsOf(times);
  const runs: Array<{ interval: number; times: number[] }> = [];
  times.forEach((time, index) => {
    const run = runs.at(-1);
    if (run?.interval === intervals[index] && time - run.times[0] < DAY) {
      run.times.push(time);
    } else {
      runs.push({ interval: intervals[index], times: [time] });
    }
  });
  return runs.map((run, index) => {
    const last = run.times[run.times.length - 1];
    const next = runs[index + 1]?.times[0];
    return { ...run, start: run.times[0] - 1, end: next ? Math.min(next - 1, last + run.interval) : last + 1 };
  });
}

/** The parts of the period in which an evaluation was due and did not come. */
export function outagesIn({ from, to }: Period, stretches: readonly Stretch[]): Period[] {
  const outages: Period[] = [];
  let due = from;
  let slack = stretches[0].interval - 1;
  for (const { times, interval } of stretches) {
    for (const time of times) {
      if (time - due > slack) {
        outages.push({ from: due, to: time });
      }
      [due, slack] = [time + interval, interval / 2];
    }
  }
  return to - due > slack ? [...outages, { from: due, to }] : outages;
}
