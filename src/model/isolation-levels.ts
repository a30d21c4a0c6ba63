// Apart from the model's other types, which need Node's, because the report's page is checked against this one.

/** From the least separation to the most. */
export const ISOLATION_LEVELS = ['NONE', 'DEVICE', 'NODE', 'CLUSTER'] as const;
export type IsolationLevel = (typeof ISOLATION_LEVELS)[number];
