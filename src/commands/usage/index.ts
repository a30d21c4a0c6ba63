export { hoursIn, narrowedHours } from './hours';
export { hoursCsv, hoursJson, hoursNotes, hoursText } from './hours/formats';
export { priced } from './hours/prices';
export type { Price } from './hours/prices';
export { Prometheus, TOKEN_VARIABLE } from './hours/prometheus';
export { MEASURES } from './hours/tally';
export { usageOf } from './now';
export { usageCsv, usageText } from './now/formats';
