// A config of NVIDIA's device plugin, and what the plugin refuses or ignores in it (api/config/v1 in its source).
import { Flaw, parseConfig, Parsed } from './config-file';
import { NVIDIA } from './names';
import { isMigResource } from './resources';
import { MPS_MAX_REPLICAS } from '../hardware/gpu-spec';
import { Of, Shape } from '../kube/shapes/shape';
import { FieldPath, isPlainObject } from '../util/data';
import { nearest } from '../util/nearest';

const ENTRY = { name: 'text', replicas: 'number', rename: 'text', devices: 'any' } as const;
const BLOCK = { renameByDefault: 'flag', failRequestsGreaterThanOne: 'flag', resources: [ENTRY] } as const;
const PLUGIN_FLAGS = {
  passDeviceSpecs: 'flag',
  deviceListStrategy: 'any',
  deviceIDStrategy: 'text',
  cdiAnnotationPrefix: 'text',
  nvidiaCTKPath: 'text',
  containerDriverRoot: 'text',
  sharedDevicesAllocationPolicy: 'text',
} as const;
const FLAGS = {
  migStrategy: 'text',
  failOnInitError: 'flag',
  mpsRoot: 'text',
  nvidiaDriverRoot: 'text',
  nvidiaDevRoot: 'text',
  gdrcopyEnabled: 'flag',
  gdsEnabled: 'flag',
  mofedEnabled: 'flag',
  useNodeFeatureAPI: 'flag',
  deviceDiscoveryStrategy: 'text',
  plugin: PLUGIN_FLAGS,
  gfd: 'any',
} as const;
const CONFIG = {
  version: 'text',
  flags: FLAGS,
  resources: 'any',
  sharing: { timeSlicing: BLOCK, mps: BLOCK },
  imex: { channelIDs: ['number'], required: 'flag' },
} as const;

export type PluginConfig = Of<typeof CONFIG>;
type Shapes = Readonly<Record<string, Shape>>;

const BLOCKS = ['mps', 'timeSlicing'] as const;

/** A chart's values can hold such a config too, but not at their top. */
export function looksLikePluginConfig(text: string): boolean {
  const hasSetting = /^\s+"?(timeSlicing|mps|migStrategy|deviceListStrategy)"?:/im.test(text);
  return hasSetting && /^ {0,2}"?(sharing|flags)"?:/m.test(text) && !/^\s*\w*(config|Plugin):/m.test(text);
}

export const parsePluginConfig = (text: string, key: string): Parsed<PluginConfig> =>
  parseConfig(text, CONFIG, key, (value) => respelt(value, CONFIG));

/** Go matches a struct's keys in any case. The plugin reads the keys of a sharing block itself, and exactly. */
function respelt(value: unknown, shape: Shape): unknown {
  if (!isPlainObject(value) || typeof shape === 'string' || shape === BLOCK) {
    return value;
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      const known = Object.keys(shape).find((name) => name.toLowerCase() === key.toLowerCase());
      return known ? [known, respelt(inner, (shape as Shapes)[known])] : [key, inner];
    }),
  );
}

interface ConfiguredSharing {
  readonly block: (typeof BLOCKS)[number];
  readonly replicas: number;
  readonly renamed: boolean;
  readonly onlyOne: boolean;
  readonly field: FieldPath;
}

const fullName = (name = ''): string => (name.startsWith(NVIDIA.prefix) ? name : NVIDIA.prefix + name);

/** How a config shares a resource. Where it has both blocks, MPS wins. */
export function sharingIn(config: PluginConfig | undefined, resource: string): ConfiguredSharing | undefined {
  const block = BLOCKS.find((name) => config?.sharing?.[name]?.resources?.some(({ replicas = 0 }) => replicas > 1));
  const {
    resources = [],
    renameByDefault = false,
    failRequestsGreaterThanOne = block === 'mps',
  } = (block && config?.sharing?.[block]) || {};
  const index = resources.findIndex(({ name, replicas = 0 }) => fullName(name) === resource && replicas > 1);
  if (!block || index < 0) {
    return undefined;
  }
  const { replicas = 0 } = resources[index];
  return {
    block,
    replicas,
    renamed: renameByDefault,
    onlyOne: failRequestsGreaterThanOne,
    field: ['sharing', block, 'resources', index],
  };
}

/** `migStrategy` is the one that the plugin is started with, which overrides the config's. */
export function* refusalsOf(config: PluginConfig, migStrategy: string | undefined): Iterable<Flaw> {
  const { version, flags = {}, sharing = {} } = config;
  const choices: Array<[FieldPath, unknown, string[]]> = [
    [['version'], version || undefined, ['v1']],
    [['flags', 'migStrategy'], migStrategy ? undefined : flags.migStrategy, ['none', 'single', 'mixed']],
    [['flags', 'deviceDiscoveryStrategy'], flags.deviceDiscoveryStrategy, ['auto', 'nvml', 'tegra']],
    [['flags', 'plugin', 'deviceIDStrategy'], flags.plugin?.deviceIDStrategy, ['uuid', 'index']],
    [
      ['flags', 'plugin', 'deviceListStrategy'],
      flags.plugin?.deviceListStrategy,
      ['envvar', 'volume-mounts', 'cdi-annotations', 'cdi-cri'],
    ],
    [
      ['flags', 'plugin', 'sharedDevicesAllocationPolicy'],
      flags.plugin?.sharedDevicesAllocationPolicy,
      ['distributed', 'packed'],
    ],
  ];
  for (const [field, value, allowed] of choices) {
    if (value !== undefined && [value].flat().some((each) => !allowed.includes(each as string))) {
      yield { field, problem: `${field.join('.')} must be ${allowed.join(' or ')}` };
    }
  }
  for (const block of BLOCKS) {
    const resources = sharing[block]?.resources ?? [];
    if (sharing[block] && resources.length === 0) {
      yield { field: ['sharing', block], problem: `sharing.${block} has no resources` };
    }
    for (const [index, { name, replicas = 0 }] of resources.entries()) {
      const field = ['sharing', block, 'resources', index];
      if (!name) {
        yield { field, problem: `an entry of sharing.${block} has no name` };
      } else if (!Number.isInteger(replicas) || replicas < 2) {
        yield { field: [...field, 'replicas'], problem: `the replicas of ${name} must be a whole number, 2 or more` };
      } else if (block === 'mps' && replicas > MPS_MAX_REPLICAS) {
        yield { field: [...field, 'replicas'], problem: `MPS allows at most ${MPS_MAX_REPLICAS} replicas` };
      }
    }
  }
  if (sharing.mps?.resources?.length && (migStrategy || flags.migStrategy) === 'mixed') {
    yield { field: ['sharing', 'mps'], problem: 'MPS does not work under the mixed MIG strategy' };
  }
}

export function* ignoredIn(config: PluginConfig, migStrategy: string | undefined): Iterable<Flaw> {
  const { flags = {}, sharing = {}, resources } = config;
  yield* unknownKeys(config, CONFIG, []);
  if (resources !== undefined) {
    yield { field: ['resources'], problem: 'resources, since it cannot rename GPUs' };
  }
  // NVIDIA's own examples say none beside the operator's single, which differ only on a node with MIG.
  if (migStrategy && flags.migStrategy && ![migStrategy, 'none'].includes(flags.migStrategy)) {
    yield { field: ['flags', 'migStrategy'], problem: `flags.migStrategy, since it is started with ${migStrategy}` };
  }
  if (sharing.mps?.resources?.length && sharing.timeSlicing) {
    yield { field: ['sharing', 'timeSlicing'], problem: 'sharing.timeSlicing, since sharing.mps wins' };
  }
  for (const block of BLOCKS) {
    const { resources: entries = [], renameByDefault } = sharing[block] ?? {};
    const sharesWhole = entries.some(({ name }) => fullName(name) === NVIDIA.gpu);
    for (const [index, { name, rename, devices = 'all' }] of entries.entries()) {
      const field = ['sharing', block, 'resources', index];
      const resource = fullName(name);
      if (rename && !(renameByDefault && fullName(rename) === `${resource}.shared`)) {
        yield { field: [...field, 'rename'], problem: `rename, so nothing is advertised as ${rename}` };
      }
      if (devices !== 'all') {
        yield { field: [...field, 'devices'], problem: `devices, so every ${resource} of the node is shared` };
      }
      if (resource !== NVIDIA.gpu && (!isMigResource(resource) || resource.endsWith('.shared'))) {
        yield { field, problem: `the entry for ${name}, since it has no resource of that name` };
      } else if (!sharesWhole && migStrategy && migStrategy !== 'mixed') {
        yield { field, problem: `the entry for ${name}, since only the mixed MIG strategy has that name` };
      }
    }
  }
}

function* unknownKeys(value: unknown, shape: Shape, path: FieldPath): Iterable<Flaw> {
  if (typeof shape === 'string' || typeof value !== 'object' || value === null) {
    return;
  }
  for (const [key, inner] of Object.entries(value)) {
    if (Array.isArray(shape)) {
      yield* unknownKeys(inner, shape[0], [...path, Number(key)]);
    } else if (Object.hasOwn(shape, key)) {
      yield* unknownKeys(inner, (shape as Shapes)[key], [...path, key]);
    } else {
      const meant = nearest(key, Object.keys(shape));
      yield {
        field: [...path, key],
        problem: `the unknown key ${[...path, key].join('.')}${meant ? ` (is it ${meant}?)` : ''}`,
      };
    }
  }
}
