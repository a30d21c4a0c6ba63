import { load } from 'js-yaml';
import { assertKeys } from './config';
import { Gpu, NodeSpec } from './types';

interface Entry {
  'devices': 'all' | number[];
  'device-filter'?: string | string[];
  'mig-enabled': boolean;
  'mig-devices'?: Record<string, number>;
}

const PROFILE = /^(\d+c\.)?\d+g\.\d+gb([+-][a-z.]+)?$/;

export function wholeGpus(count: number): Gpu[] {
  return Array.from({ length: count }, () => ({}));
}

/** The node's GPUs once the MIG manager has applied a config. Whether a layout fits the card is not judged. */
export function partition(node: NodeSpec, configName: string, data: Record<string, string> | undefined): Gpu[] {
  if (!data) {
    if (configName === 'all-disabled') return wholeGpus(node.gpus);
    throw new Error(`MIG config "${configName}" is selected, but there is no MIG ConfigMap`);
  }
  if (!data['config.yaml']) throw new Error('the MIG ConfigMap has no key "config.yaml"');
  const file = load(data['config.yaml']) as { 'version'?: string; 'mig-configs'?: Record<string, Entry[]> };
  assertKeys(file, 'the MIG config file', 'version mig-configs');
  if (file.version !== 'v1') throw new Error('the MIG config file needs version v1');
  // One bad config makes the whole file unreadable.
  const configs = new Map(Object.entries(file['mig-configs'] ?? {}));
  configs.forEach((config, name) => validate(config, `MIG config "${name}"`));
  const entries = configs.get(configName);
  if (!entries) throw new Error(`the MIG ConfigMap has no config "${configName}"`);

  return wholeGpus(node.gpus).map((_, index) => {
    const [entry, second] = entries.filter((candidate) => covers(candidate, index, node.deviceId));
    if (!entry) throw new Error(`MIG config "${configName}" leaves GPU ${index} uncovered`);
    if (second) throw new Error(`MIG config "${configName}" covers GPU ${index} twice`);
    const instances = Object.entries(entry['mig-devices'] ?? {}).flatMap(([profile, count]) =>
      Array<string>(count).fill(profile),
    );
    return entry['mig-enabled'] ? { instances } : {};
  });
}

function covers(entry: Entry, index: number, deviceId: string | undefined): boolean {
  const filters = [entry['device-filter'] ?? []].flat();
  const passes = filters.length === 0 || filters.some((filter) => Number(filter) === Number(deviceId));
  return passes && (entry.devices === 'all' || entry.devices.includes(index));
}

function validate(entries: Entry[], where: string): void {
  const need = (condition: boolean, what: string) => {
    if (!condition) throw new Error(`${where} needs ${what}`);
  };
  need(Array.isArray(entries) && entries.length > 0, 'a list of entries');
  for (const entry of entries) {
    assertKeys(entry, where, 'devices device-filter mig-enabled mig-devices');
    const counts = Object.entries(entry['mig-devices'] ?? {});
    need(
      entry.devices === 'all' || (Array.isArray(entry.devices) && entry.devices.every(Number.isInteger)),
      'devices: all or a list of integers',
    );
    need(
      [entry['device-filter'] ?? []].flat().every((filter) => typeof filter === 'string'),
      'a quoted device-filter',
    );
    need(typeof entry['mig-enabled'] === 'boolean', 'mig-enabled');
    need(
      entry['mig-enabled'] ? Boolean(entry['mig-devices']) : counts.length === 0,
      'mig-devices exactly when MIG is enabled',
    );
    need(
      counts.every(([profile, count]) => PROFILE.test(profile) && Number.isInteger(count) && count > 0),
      'valid profiles with positive counts',
    );
  }
}
