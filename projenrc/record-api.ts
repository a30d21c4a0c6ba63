// Writes api/released.json: the compiled assembly, less what changes without changing the API.
import { readFileSync, writeFileSync } from 'fs';

const VOLATILE = [
  'locationInModule',
  'readme',
  'fingerprint',
  'symbolId',
  'summary',
  'remarks',
  'default',
  'jsiiVersion',
  'metadata',
];
const assembly: unknown = JSON.parse(readFileSync('.jsii', 'utf8'), (key, value: unknown) =>
  VOLATILE.includes(key) ? undefined : value,
);
writeFileSync(
  'api/released.json',
  `${JSON.stringify({ ...(assembly as object), fingerprint: '', jsiiVersion: '' }, null, 1)}\n`,
);
