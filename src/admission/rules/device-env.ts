import { vendorsIn } from '../../model/posture';
import { ClusterModel } from '../../model/types';
import { CONTROL_VARIABLES, DEVICE_VARIABLES, VARIABLE_PREFIX, VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { cel, list, lit } from '../cel';
import { NAME_CONTAINER } from '../culprits';
import { cpuPod, PROBE_CONTAINER, ProbePod, withContainer, withSpec } from '../probes/ordinary-pod';
import { changing, pendingPod } from '../probes/pod-attempts';
import { creating, patch, Probe, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

/** Of variable `e`. With `none` the toolkit mounts the driver's libraries and control devices, but no GPU. */
const OF_NVIDIA = cel`
  e.name.startsWith(${lit(VARIABLE_PREFIX)}) && e.name in ${list(DEVICE_VARIABLES)}
  && !(e.?value.orValue('') in (e.name == ${lit(VISIBLE_DEVICES)} ? ['void', 'none'] : ['void']))`;

function checks(model: ClusterModel): Check[] {
  const ofVendors = vendorsIn(model).map(
    ({ variablePrefixes }) =>
      `${list(variablePrefixes)}.exists(prefix, e.name.startsWith(prefix)) && e.?value.orValue('') != 'void'`,
  );
  const selectsDevices = [OF_NVIDIA, ...ofVendors].join(' || ');
  return [
    {
      variables: {
        selectingDevices: `variables.newContainers.filter(c, has(c.env) && c.env.exists(e, ${selectsDevices}))`,
      },
      holds: 'size(variables.selectingDevices) == 0',
      message: 'an environment variable selects devices outside the quota',
      detail: cel`
        ': ' + variables.selectingDevices.map(c, ${NAME_CONTAINER} + ' sets ' + c.env.filter(e, ${selectsDevices})
          .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference'
            : ' to "' + e.?value.orValue('') + '"')).join(' and ')).join(', ')
        + '; remove it or set it to "void", and ask for GPUs under resources.limits'`,
    },
  ];
}

const ALL_DEVICES = [{ name: VISIBLE_DEVICES, value: 'all' }];

const envProbe = (id: string, title: string, change: (pod: ProbePod) => ProbePod): Probe => ({
  id,
  title,
  build: changing(change),
});

export const deviceEnvRule = defineRule({
  id: 'device-env',
  summary: 'no environment variable that selects devices',
  refuses:
    `\`${VISIBLE_DEVICES}\` and the other variables that inject devices, in any kind of container; ` +
    "with AMD's cards, its runtime's too",
  wayOut: `The value \`void\`; for \`${VISIBLE_DEVICES}\` also \`none\``,
  containerField: 'env',
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    envProbe('visible-devices', `set ${VISIBLE_DEVICES}=all`, (pod) => withContainer(pod, { env: ALL_DEVICES })),
    envProbe('visible-devices-indirect', 'set it from a ConfigMap', (pod) =>
      withContainer(pod, {
        env: [{ name: VISIBLE_DEVICES, valueFrom: { configMapKeyRef: { name: 'any', key: 'any' } } }],
      }),
    ),
    envProbe('visible-devices-init', 'set it in an init container', (pod) =>
      withSpec(pod, { initContainers: [{ ...PROBE_CONTAINER, name: 'init', env: ALL_DEVICES }] }),
    ),
    ...CONTROL_VARIABLES.map((name) =>
      envProbe(name.slice(VARIABLE_PREFIX.length).toLowerCase().replace(/_/g, '-'), `set ${name}`, (pod) =>
        withContainer(pod, { env: [{ name, value: 'all' }] }),
      ),
    ),
    {
      id: 'vendor-variable',
      title: "select devices through another vendor's runtime",
      build: (context) =>
        vendorsIn(context.model)
          .flatMap(({ variablePrefixes }) => variablePrefixes)
          .map((name) => creating(cpuPod(context), withContainer(cpuPod(context), { env: [{ name, value: 'all' }] }))),
    },
    {
      id: 'ephemeral-container',
      title: 'add an ephemeral container that sees every GPU',
      needsExtraRole: true,
      build: (context) => {
        const pod = pendingPod(context);
        const adding = (env?: object): ProbeRequest =>
          patch(
            pod,
            { spec: { ephemeralContainers: [{ ...PROBE_CONTAINER, name: 'debug', env }] } },
            'ephemeralcontainers',
          );
        return { given: [pod], allowed: adding(), refused: adding(ALL_DEVICES) };
      },
    },
  ],
});
