import { NODE_FETCHED_VOLUMES } from '../../model/pod-limits';
import { list } from '../cel';
import { hasToken } from '../facts';
import { withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { Probe } from '../probes/probe';
import { defineRule } from '../rule';

const volumeProbe = (type: string, source: object): Probe => ({
  id: `volume-${type.toLowerCase()}`,
  // The restricted level refuses these too.
  overlaps: ['pod-security'],
  title: `have the node fetch a ${type} volume`,
  waived: ({ tenant }) => tenant.allowed.volumeTypes.includes(type) && tenant.podSecurity === 'baseline',
  build: changing((pod) => withSpec(pod, { volumes: [{ name: 'fetched', [type]: source }] })),
});

export const nodeVolumeRule = defineRule({
  id: 'node-volume',
  summary: 'no inline volume that the node fetches on the pod\'s behalf',
  refuses: 'Inline volumes that the node fetches, such as `nfs` and `gitRepo`',
  wayOut: 'A volume claim; `allowedVolumeTypes`',
  checks: {
    pods: () => [
      {
        holds: `variables.spec.?volumes.orValue([]).all(v, v.all(source, !(source in ${list(NODE_FETCHED_VOLUMES)}) || ${hasToken('volume', 'source')}))`,
        message: `the node fetches inline ${NODE_FETCHED_VOLUMES.join(', ')} volumes itself, outside network policy; `
          + 'use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes',
      },
    ],
  },
  probes: [
    volumeProbe('gitRepo', { repository: 'any' }),
    volumeProbe('nfs', { server: 'nfs.invalid', path: '/' }),
  ],
});
