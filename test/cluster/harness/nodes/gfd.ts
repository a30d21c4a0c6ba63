import { Card, profileMemoryMib } from './cards';
import { DeviceGroup, PluginState, WHOLE_GPU } from './device-plugin';
import { Labels } from './types';

/** The labels that GPU Feature Discovery writes. */
export function gfdLabels(card: Card, gpus: number, { migStrategy, sharing, groups }: PluginState): Labels {
  const describe = ({ resource, profile, devices, replicas, renamed }: DeviceGroup) => ({
    [`${resource}.product`]: [
      card.product,
      profile && `MIG-${profile.replaceAll('+', '.')}`,
      replicas > 1 && !renamed && 'SHARED',
    ]
      .filter(Boolean)
      .join('-'),
    [`${resource}.count`]: profile ? devices : gpus,
    [`${resource}.memory`]: profile ? profileMemoryMib(profile) : card.memoryMib,
    [`${resource}.replicas`]: replicas,
    [`${resource}.sharing-strategy`]: replicas > 1 ? sharing : 'none',
  });
  const [major, minor] = card.compute?.split('.') ?? [];
  const labels = Object.assign(
    {
      'nvidia.com/gpu.family': card.family,
      'nvidia.com/gpu.compute.major': major,
      'nvidia.com/gpu.compute.minor': minor,
      'nvidia.com/mig.capable': card.migCapable,
      'nvidia.com/mig.strategy': migStrategy === 'none' ? undefined : migStrategy,
      'nvidia.com/mps.capable': sharing === 'mps',
    },
    // The cards are described even when all of them are partitioned.
    describe({ resource: WHOLE_GPU, devices: gpus, replicas: 0, renamed: false }),
    ...groups.map(describe),
  );
  return Object.fromEntries(
    Object.entries(labels)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [key, String(value)]),
  );
}
