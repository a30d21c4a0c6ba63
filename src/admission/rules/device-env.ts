import { cel, list } from '../cel';
import { NAME_CONTAINER } from '../culprits';
import { PROBE_CONTAINER, ProbePod, withContainer, withSpec } from '../probes/ordinary-pod';
import { changing, pendingPod } from '../probes/pod-attempts';
import { patch, Probe, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

/** The container toolkit injects devices according to these. */
const DEVICE_VARIABLES = [
  'NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES',
  'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH',
];

/** Of variable `e`. With `none` the toolkit mounts the driver's libraries and control devices, but no GPU. */
const SELECTS_DEVICES = cel`
  e.name.startsWith('NVIDIA_') && e.name in ${list(DEVICE_VARIABLES)}
  && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))`;

function checks(): Check[] {
  return [
    {
      variables: { selectingDevices: `variables.newContainers.filter(c, has(c.env) && c.env.exists(e, ${SELECTS_DEVICES}))` },
      holds: 'size(variables.selectingDevices) == 0',
      message: 'an environment variable selects devices outside the quota',
      detail: cel`
        ': ' + variables.selectingDevices.map(c, ${NAME_CONTAINER} + ' sets ' + c.env.filter(e, ${SELECTS_DEVICES})
          .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to "' + e.?value.orValue('') + '"')).join(' and ')).join(', ')
        + '; remove it or set it to "void", and ask for GPUs under resources.limits'`,
    },
  ];
}

const ALL_DEVICES = [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'all' }];

const envProbe = (id: string, title: string, change: (pod: ProbePod) => ProbePod): Probe => ({ id, title, build: changing(change) });

export const deviceEnvRule = defineRule({
  id: 'device-env',
  summary: 'no environment variable that selects NVIDIA devices',
  refuses: '`NVIDIA_VISIBLE_DEVICES` and the other variables that inject devices, in any kind of container',
  wayOut: 'The value `void`; for `NVIDIA_VISIBLE_DEVICES` also `none`',
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    envProbe('visible-devices', 'set NVIDIA_VISIBLE_DEVICES=all', (pod) => withContainer(pod, { env: ALL_DEVICES })),
    envProbe('visible-devices-indirect', 'set it from a ConfigMap', (pod) => (
      withContainer(pod, { env: [{ name: 'NVIDIA_VISIBLE_DEVICES', valueFrom: { configMapKeyRef: { name: 'any', key: 'any' } } }] })
    )),
    envProbe('visible-devices-init', 'set it in an init container', (pod) => withSpec(pod, { initContainers: [{ ...PROBE_CONTAINER, name: 'init', env: ALL_DEVICES }] })),
    ...['NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES'].map((name) => (
      envProbe(name.slice('NVIDIA_'.length).toLowerCase().replace(/_/g, '-'), `set ${name}`, (pod) => withContainer(pod, { env: [{ name, value: 'all' }] }))
    )),
    {
      id: 'ephemeral-container',
      title: 'add an ephemeral container that sees every GPU',
      needsExtraRole: true,
      build: (context) => {
        const pod = pendingPod(context);
        const adding = (env?: object): ProbeRequest => patch(pod, { spec: { ephemeralContainers: [{ ...PROBE_CONTAINER, name: 'debug', env }] } }, 'ephemeralcontainers');
        return { given: [pod], allowed: adding(), refused: adding(ALL_DEVICES) };
      },
    },
  ],
});
