// Moments, as milliseconds since 1970.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/i;

/** Undefined unless it is an RFC 3339 time with a zone, on a day that exists. The seconds may be left out. */
export function parseTime(text: string): number | undefined {
  const [, day] = RFC_3339.exec(text) ?? [];
  const time = day ? Date.parse(text.toUpperCase().replace(' ', 'T')) : NaN;
  // Date.parse takes February 30 for a day in March.
  return Number.isNaN(time) || !new Date(day).toISOString().startsWith(day) ? undefined : time;
}

/** In UTC, to the second. */
export const formatTime = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
