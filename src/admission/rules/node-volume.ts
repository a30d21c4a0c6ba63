import { NODE_FETCHED_VOLUMES, ORDINARY_CSI_DRIVERS } from '../../model/pod-limits';
import { cel, list } from '../cel';
import { hasToken } from '../facts';
import { cpuPod, ProbePod, withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { creating, Probe } from '../probes/probe';
import { Check, defineRule } from '../rule';

const volumeProbe = (type: string, source: object): Probe => ({
  id: `volume-${type.toLowerCase()}`,
  // The restricted level refuses these too.
  overlaps: ['pod-security'],
  title: `have the node fetch a ${type} volume`,
  waived: ({ tenant }) => tenant.allowed.volumeTypes.includes(type) && tenant.podSecurity === 'baseline',
  build: changing((pod) => withSpec(pod, { volumes: [{ name: 'fetched', [type]: source }] })),
});

const naming = (variable: string): string =>
  `' (volume ' + variables.${variable}.map(v, string(v.name)).join(', ') + ')'`;

const NFS_DRIVER = 'nfs.csi.k8s.io';
const withInlineCsi = (pod: ProbePod, driver: string): ProbePod =>
  withSpec(pod, { volumes: [{ name: 'inline', csi: { driver } }] });

export const nodeVolumeRule = defineRule({
  id: 'node-volume',
  summary: "no inline volume that the node fetches on the pod's behalf",
  refuses:
    'Inline volumes that the node fetches, such as `nfs`, `gitRepo` and `csi`, ' +
    'except from drivers for secrets and identities',
  wayOut: 'A volume claim; `allowedVolumeTypes`; `allowedCsiDrivers`',
  field: ['spec', 'volumes'],
  checks: {
    pods: (): Check[] => [
      {
        variables: {
          fetched: cel`
            variables.spec.?volumes.orValue([]).filter(v, v.exists(source, source in ${list(NODE_FETCHED_VOLUMES)}
              && !${hasToken('volume', 'source')}))`,
        },
        holds: 'size(variables.fetched) == 0',
        message:
          'the node fetches such an inline volume itself, outside network policy; ' +
          'use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes',
        detail: naming('fetched'),
      },
      {
        variables: {
          mounted: cel`
            variables.spec.?volumes.orValue([])
              .filter(v, has(v.csi) && !(v.csi.driver in ${list(ORDINARY_CSI_DRIVERS)})
                && !${hasToken('csi-driver', 'v.csi.driver')})`,
        },
        holds: 'size(variables.mounted) == 0',
        message:
          'an inline CSI volume lets the pod choose what the node mounts, outside network policy; ' +
          'use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers',
        detail: naming('mounted'),
      },
    ],
  },
  probes: [
    volumeProbe('gitRepo', { repository: 'any' }),
    volumeProbe('nfs', { server: 'nfs.invalid', path: '/' }),
    {
      id: 'volume-csi',
      title: 'have the node mount a share through an inline CSI volume',
      waived: ({ tenant }) => tenant.allowed.csiDrivers.includes(NFS_DRIVER),
      build: (context) =>
        creating(
          withInlineCsi(cpuPod(context), 'secrets-store.csi.k8s.io'),
          withInlineCsi(cpuPod(context), NFS_DRIVER),
        ),
    },
  ],
});
