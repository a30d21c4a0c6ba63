import { mergeValues, Values } from './values-merge';
import { nodeLabels, startupTaints, toleratedTaints } from '../model/membership';
import { DOMAIN, MIG_CONFIG_MAP, PLUGIN_CONFIG_MAP } from '../model/names';
import { migStrategy, toolkitHardened } from '../model/posture';
import { inDomain, keyPrefix } from '../model/syntax';
import { ClusterModel, ClusterSettings, OperatorModel, Pin } from '../model/types';
import { ACCEPT_MOUNTS, ACCEPT_VARIABLE } from '../nvidia/device-injection';
import { NVIDIA } from '../nvidia/names';
import { MIG_DISABLED, UNSHARED } from '../nvidia/node-configs';
import { CONTROL_PLANE, GKE_DRIVER_FOLDER, NFD } from '../nvidia/operator-chart';
import { sortedUnique, uniqueBy } from '../util/collections';
import { atLeast } from '../util/versions';

const exists = (key: string, effect = 'NoSchedule'): Values => ({ key, operator: 'Exists', effect });
const env = (variables: Record<string, string>): Values => ({
  env: Object.entries(variables).map(([name, value]) => ({ name, value })),
});

/** The Helm values under which the GPU Operator serves every pool. None for an external stack. */
export function operatorValues(model: ClusterModel): Values {
  const { settings } = model;
  if (settings.gpuStack === 'EXTERNAL') {
    return {};
  }
  const parts = [
    tolerations(model),
    discovery(model),
    settings.allocation === 'DRA' ? draDriver(model) : devicePlugin(model),
    software(settings.operator),
    ...(settings.gke ? gke(settings) : []),
  ];
  return parts.reduce((values, part) => mergeValues(values, part).merged);
}

/** Tolerating by key keeps these still when a pool is added. A start-up taint may last until the GPUs are ready. */
export function poolTolerations({ settings, pools }: ClusterModel): Values[] {
  const taints = pools.flatMap((pool) => [...toleratedTaints(settings, pool), ...startupTaints(pool)]);
  return uniqueBy([{ key: NVIDIA.gpu, effect: 'NoSchedule' }, ...taints], ({ key, effect }) => `${key} ${effect}`).map(
    ({ key, effect }) => exists(key, effect),
  );
}

/** Helm replaces lists, so both repeat the chart's own entries. */
function tolerations(model: ClusterModel): Values {
  const ours = poolTolerations(model);
  return { daemonsets: { tolerations: ours }, [NFD]: { worker: { tolerations: [CONTROL_PLANE, ...ours] } } };
}

function discovery({ settings, pools }: ClusterModel): Values {
  const named = pools.filter(({ nodes }) => nodes.kind === 'named');
  const prefixes = named.flatMap((pool) => Object.keys(nodeLabels(settings, pool))).map(keyPrefix);
  const extraLabelNs = sortedUnique([NVIDIA.domain, ...prefixes.filter((prefix) => inDomain(prefix, 'kubernetes.io'))]);
  return named.length === 0 ? {} : { [NFD]: { master: { config: { enableTaints: true, extraLabelNs } } } };
}

function devicePlugin(model: ClusterModel): Values {
  const { settings, pools } = model;
  const { cdi, rebootForMig } = settings.operator;
  // Without CDI the plugin itself uses the variable that the toolkit now ignores, so devices travel as mounts instead.
  const hardening = !toolkitHardened(settings)
    ? {}
    : {
        toolkit: env({
          [ACCEPT_VARIABLE]: 'false',
          ...(cdi ? {} : { [ACCEPT_MOUNTS]: 'true' }),
        }),
      };
  return {
    ...hardening,
    cdi: { enabled: cdi },
    mig: { strategy: migStrategy(model) },
    devicePlugin: {
      config: { name: PLUGIN_CONFIG_MAP, default: UNSHARED.key },
      ...(toolkitHardened(settings) && !cdi ? env({ DEVICE_LIST_STRATEGY: 'volume-mounts' }) : {}),
    },
    migManager: {
      config: { name: MIG_CONFIG_MAP, default: MIG_DISABLED.key },
      ...(rebootForMig ? env({ WITH_REBOOT: 'true' }) : {}),
    },
    ...(pools.some((pool) => pool.sandboxRuntimeClass)
      ? { sandboxWorkloads: { enabled: true, mode: 'kata', defaultWorkload: 'container' } }
      : {}),
  };
}

function draDriver({ settings, pools }: ClusterModel): Values {
  return {
    ...(pools.some((pool) => pool.multiNodeNvLink) && { draDriver: { computeDomains: { enabled: true } } }),
    gpuCluster: { deployCR: true },
    clusterPolicy: { deployCR: false },
    ...(settings.operator.driverPreinstalled ? {} : { driver: { nvidiaDriverCRD: { enabled: true } } }),
  };
}

function software({ operator, driver, toolkit, driverPreinstalled, toolkitPreinstalled }: OperatorModel): Values {
  // The operator joins an operand's digest with "@" itself; the chart always joins its own version with ":".
  const operand = ({ version, digest }: Pin): Values | undefined =>
    (digest ?? version) ? { version: digest ?? version } : undefined;
  const own =
    operator.version === undefined
      ? undefined
      : { version: [operator.version, operator.digest].filter(Boolean).join('@') };
  const sections = {
    operator: own,
    validator: own,
    driver: driverPreinstalled ? { enabled: false } : operand(driver),
    toolkit: toolkitPreinstalled ? { enabled: false } : operand(toolkit),
  };
  return Object.fromEntries(Object.entries(sections).filter(([, section]) => section !== undefined));
}

function gke({ kubernetesVersion, operatorNamespace, allocation, operator }: ClusterSettings): Values[] {
  // GKE admits a pod of a critical priority class only where a quota names that class. In the chart, the quota exists
  // before the operator's first pod does, and before our manifests can be applied.
  const critical = {
    scopeName: 'PriorityClass',
    operator: 'In',
    values: ['system-cluster-critical', 'system-node-critical'],
  };
  const quota = {
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: `${DOMAIN}-critical-pods`, namespace: operatorNamespace },
    // There are several agents on every node, and the quota is not there to cap them.
    spec: { hard: { pods: '1M' }, scopeSelector: { matchExpressions: [critical] } },
  };
  const parts: Values[] = [{ extraObjects: [quota] }];
  const hasToolkit = allocation === 'DEVICE_PLUGIN' && !operator.toolkitPreinstalled;
  if (hasToolkit && atLeast(kubernetesVersion, '1.33')) {
    // Otherwise the toolkit writes a containerd config under which the operator's own pods do not start.
    parts.push({ toolkit: env({ RUNTIME_CONFIG_SOURCE: 'file' }) });
  }
  if (operator.driverPreinstalled) {
    parts.push({ hostPaths: { driverInstallDir: GKE_DRIVER_FOLDER } });
    parts.push(hasToolkit ? { toolkit: { installDir: GKE_DRIVER_FOLDER } } : {});
  }
  return parts;
}
