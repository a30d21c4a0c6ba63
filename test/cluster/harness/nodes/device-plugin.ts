import { load } from 'js-yaml';
import { Card } from './cards';
import { assertKeys, configMapData } from './config';
import { Gpu, Labels, Stack } from './types';

interface Sharing {
  renameByDefault?: boolean;
  resources?: { name: string; replicas: number }[];
}

interface PluginConfig {
  version?: string;
  flags?: { migStrategy?: string; plugin?: object };
  sharing?: { timeSlicing?: Sharing; mps?: Sharing };
}

/** Devices that go by one resource name. */
export interface DeviceGroup {
  /** The name before any renaming. */
  resource: string;
  profile?: string;
  devices: number;
  replicas: number;
  renamed: boolean;
}

export interface Device {
  resource: string;
  /** The index of its card. */
  gpu: number;
  /** For a MIG slice, its index on the card. */
  instance?: number;
}

export interface PluginState {
  migStrategy: string;
  sharing: 'time-slicing' | 'mps';
  groups: DeviceGroup[];
}

export const WHOLE_GPU = 'nvidia.com/gpu';

/** What the device plugin makes of a node's GPUs. Throws where it would fail to start. */
export function runDevicePlugin(gpus: Gpu[], card: Card, labels: Labels, stack: Stack): PluginState {
  const config = selectedConfig(labels, stack);
  // The values become an environment variable, which beats the file unless it is empty.
  const migStrategy = (stack.operatorValues?.mig?.strategy ?? 'single') || config.flags?.migStrategy || 'none';
  const { mps, timeSlicing } = config.sharing ?? {};
  if (mps) {
    if (migStrategy === 'mixed') throw new Error('MPS does not work under the MIG strategy mixed');
    if (gpus.some((gpu) => gpu.instances)) throw new Error('MPS does not work on MIG devices');
    const most = Number(card.compute) < 7.5 ? 16 : 48;
    if (mps.resources?.some(({ replicas }) => replicas > most)) {
      throw new Error(`MPS allows at most ${most} replicas on ${card.product}`);
    }
  }

  const sharing = mps ?? timeSlicing;
  const groups = deviceGroups(gpus, migStrategy).map((group) => {
    const shared = sharing?.resources?.find(
      ({ name }) => name === group.resource || `nvidia.com/${name}` === group.resource,
    );
    return { ...group, replicas: shared?.replicas ?? 1, renamed: Boolean(shared && sharing?.renameByDefault) };
  });
  return { migStrategy, sharing: mps ? 'mps' : 'time-slicing', groups };
}

const advertisedName = ({ resource, renamed }: DeviceGroup) => resource + (renamed ? '.shared' : '');

export function advertised({ groups }: PluginState): Record<string, number> {
  return Object.fromEntries(groups.map((group) => [advertisedName(group), group.devices * group.replicas]));
}

/** What is behind each unit that the plugin advertises. */
export function devicesOf(gpus: Gpu[], { groups, migStrategy }: PluginState): Device[] {
  return groups.flatMap((group) =>
    gpus
      .flatMap(({ instances }, gpu): Device[] => {
        const resource = advertisedName(group);
        if (!instances || migStrategy === 'none') return group.profile ? [] : [{ resource, gpu }];
        return instances.flatMap((profile, instance) => (profile === group.profile ? { resource, gpu, instance } : []));
      })
      .flatMap((device) => Array<Device>(group.replicas).fill(device)),
  );
}

function deviceGroups(gpus: Gpu[], migStrategy: string): Pick<DeviceGroup, 'resource' | 'profile' | 'devices'>[] {
  if (!['none', 'single', 'mixed'].includes(migStrategy)) throw new Error(`"${migStrategy}" is not a MIG strategy`);
  const whole = gpus.filter((gpu) => !gpu.instances).length;
  if (migStrategy === 'none' || whole === gpus.length) return [{ resource: WHOLE_GPU, devices: gpus.length }];

  const instances = gpus.flatMap((gpu) => gpu.instances ?? []);
  const slices = [...new Set(instances)].map((profile) => ({
    resource: migStrategy === 'single' ? WHOLE_GPU : `nvidia.com/mig-${profile.replaceAll('+', '.')}`,
    profile,
    devices: instances.filter((instance) => instance === profile).length,
  }));
  if (migStrategy === 'single' && (slices.length > 1 || gpus.some((gpu) => !gpu.instances?.length))) {
    throw new Error('the MIG strategy single needs one profile on every GPU of the node');
  }
  return whole > 0 ? [{ resource: WHOLE_GPU, devices: whole }, ...slices] : slices;
}

function selectedConfig(labels: Labels, stack: Stack): PluginConfig {
  const values = stack.operatorValues?.devicePlugin?.config;
  const data = configMapData(values, stack);
  const key = labels['nvidia.com/device-plugin.config'] || values?.default;
  if (!data || !key) return {};
  if (!Object.hasOwn(data, key)) throw new Error(`the device plugin's ConfigMap has no key "${key}"`);
  const config = (load(data[key]) ?? {}) as PluginConfig;
  validate(config, `device plugin config "${key}"`);
  return config;
}

function validate(config: PluginConfig, where: string): void {
  assertKeys(config, where, 'version flags sharing imex');
  assertKeys(
    config.flags,
    `flags of ${where}`,
    'migStrategy failOnInitError mpsRoot nvidiaDriverRoot nvidiaDevRoot gdrcopyEnabled gdsEnabled mofedEnabled useNodeFeatureAPI deviceDiscoveryStrategy plugin gfd',
  );
  assertKeys(
    config.flags?.plugin,
    `flags.plugin of ${where}`,
    'passDeviceSpecs deviceListStrategy deviceIDStrategy cdiAnnotationPrefix nvidiaCTKPath containerDriverRoot sharedDevicesAllocationPolicy',
  );
  assertKeys(config.sharing, `sharing of ${where}`, config.sharing?.mps ? 'mps' : 'timeSlicing');
  if ((config.version ?? 'v1') !== 'v1') throw new Error(`${where} needs version v1`);
  for (const sharing of Object.values(config.sharing ?? {})) {
    assertKeys(sharing, `sharing of ${where}`, 'renameByDefault failRequestsGreaterThanOne resources');
    if (!sharing.resources?.length) throw new Error(`${where} shares no resources`);
    for (const resource of sharing.resources) {
      assertKeys(resource, `a shared resource of ${where}`, 'name replicas');
      if (!resource.name || !Number.isInteger(resource.replicas) || resource.replicas < 2) {
        throw new Error(`a shared resource of ${where} needs a name and at least 2 replicas`);
      }
    }
  }
}
