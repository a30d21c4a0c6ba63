// The file that NVIDIA's MIG manager reads, and what mig-parted refuses in it (api/spec/v1 in its source).
import { Flaw, parseConfig, Parsed } from './config-file';
import { MIG_FILE_KEY } from './names';
import { Of } from '../kube/shapes/shape';
import { FieldPath } from '../util/data';

const ENTRY = {
  'device-filter': 'any',
  'devices': 'any',
  'mig-enabled': 'flag',
  'mig-devices': { '*': 'number' },
} as const;
const FILE = { 'version': 'text', 'mig-configs': { '*': [ENTRY] } } as const;
const PROFILE = /^(\d+c\.)?\d+g\.\d+gb([+-][a-z\d.,+-]+)?$/;

export type MigEntry = Of<typeof ENTRY>;
type MigFile = Of<typeof FILE>;

export const looksLikeMigFile = (text: string): boolean => /^"?mig-configs"?:/m.test(text);

export const parseMigFile = (text: string): Parsed<MigFile> => parseConfig(text, FILE, MIG_FILE_KEY);

export function entriesOf(file: MigFile | undefined, name: string | undefined): readonly MigEntry[] | undefined {
  const configs = file?.['mig-configs'] ?? {};
  return name !== undefined && Object.hasOwn(configs, name) ? configs[name] : undefined;
}

/** Any one of these makes it refuse the whole file. */
export function* migRefusalsOf(file: MigFile): Iterable<Flaw> {
  if (file.version !== 'v1') {
    yield { field: ['version'], problem: 'version must be v1' };
  }
  yield* unknownKeys(file, FILE, []);
  for (const [name, entries] of Object.entries(file['mig-configs'] ?? {})) {
    if (entries.length === 0) {
      yield { field: ['mig-configs', name], problem: `${name} has no entries` };
    }
    for (const [index, entry] of entries.entries()) {
      for (const { field, problem } of entryRefusals(entry)) {
        yield { field: ['mig-configs', name, index, ...field], problem: `in ${name}, ${problem}` };
      }
    }
  }
}

function* entryRefusals(entry: MigEntry): Iterable<Flaw> {
  const { devices, 'device-filter': filter = [], 'mig-enabled': enabled, 'mig-devices': layout } = entry;
  yield* unknownKeys(entry, ENTRY, []);
  if (devices !== 'all' && !(Array.isArray(devices) && devices.every(Number.isInteger))) {
    yield { field: ['devices'], problem: 'devices must be all, or a list of numbers' };
  }
  if ([filter].flat().some((id) => typeof id !== 'string')) {
    yield { field: ['device-filter'], problem: 'a device-filter must be in quotes' };
  }
  const counts = Object.entries(layout ?? {});
  if (enabled === undefined) {
    yield { field: [], problem: 'an entry lacks mig-enabled' };
  } else if (enabled ? !layout : counts.length > 0) {
    yield { field: ['mig-enabled'], problem: `mig-enabled is ${enabled} ${enabled ? 'without' : 'with'} mig-devices` };
  }
  for (const [profile, count] of counts) {
    if (!PROFILE.test(profile)) {
      yield {
        field: ['mig-devices', profile],
        problem: `there is no such profile as ${profile} (write one like 1g.10gb)`,
      };
    } else if (!Number.isInteger(count) || count < 0) {
      yield { field: ['mig-devices', profile], problem: `the count of ${profile} must be a whole number, 0 or more` };
    }
  }
  if (counts.length > 0 && counts.every(([, count]) => count === 0)) {
    yield { field: ['mig-devices'], problem: 'every count is 0' };
  }
}

function unknownKeys(value: object, shape: object, path: FieldPath): Flaw[] {
  return Object.keys(value)
    .filter((key) => !Object.hasOwn(shape, key))
    .map((key) => ({ field: [...path, key], problem: `the key ${key} is unknown` }));
}
