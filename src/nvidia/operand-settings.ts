// What a running operator's ClusterPolicy says of its operands, for whoever takes over its values.
import { NVIDIA } from './names';
import { IMAGES } from './operator-chart';
import { Typed } from '../kube/kinds';
import { ENV, TOLERATION } from '../kube/shapes/common';
import { CLUSTER_POLICY } from '../kube/shapes/nodes';
import { Misfit, Of, shaped } from '../kube/shapes/shape';
import { unlessEmpty } from '../util/collections';
import { isMap } from '../util/data';

const { spec: POLICY } = CLUSTER_POLICY;

const SETTINGS = {
  ...POLICY,
  driver: { enabled: 'flag', version: 'numberOrText', useNvidiaDriverCRD: 'flag' },
  migManager: { ...POLICY.migManager, env: ENV },
  sandboxWorkloads: { enabled: 'flag' },
  daemonsets: { tolerations: [TOLERATION] },
} as const;

export type OperandSettings = Of<typeof SETTINGS>;

/**
 * The settings that decide whether the operands start at all. Other variables may hold credentials, and are not copied.
 */
const DRIVER_VALUES = ['repository', 'image', 'kernelModuleType', 'usePrecompiled', 'imagePullSecrets', 'rdma'];
const USUAL_DRIVER: Record<string, unknown> = {
  ...IMAGES.driver,
  kernelModuleType: 'auto',
};
const TOOLKIT_VARIABLES =
  /^(CONTAINERD|RUNTIME)_(CONFIG|SOCKET|RUNTIME_CLASS|SET_AS_DEFAULT|CONFIG_SOURCE|DROP_IN_CONFIG)$/;

export function operandSettingsOf(policy: Typed<'ClusterPolicy'>): OperandSettings | Misfit {
  const decoded = shaped(policy, { spec: SETTINGS });
  return decoded instanceof Misfit ? decoded : (decoded.spec ?? {});
}

export function rebootsForMig({ migManager }: OperandSettings): boolean {
  return Boolean(migManager?.env?.some(({ name, value }) => name === 'WITH_REBOOT' && value === 'true'));
}

function isUnusualForDriver([key, value]: [string, unknown]): boolean {
  const isOff = Array.isArray(value) ? value.length === 0 : !value || (isMap(value) && value.enabled === false);
  return DRIVER_VALUES.includes(key) && !isOff && value !== USUAL_DRIVER[key];
}

/** The Helm values without which the operands would not start as they do now. */
export function startupValuesOf(
  { driver = {}, toolkit = {}, daemonsets }: OperandSettings,
  isGke: boolean,
): object | undefined {
  const isNeeded = (name = ''): boolean => TOOLKIT_VARIABLES.test(name) && !(isGke && name === 'RUNTIME_CONFIG_SOURCE');
  const ofDriver = driver.enabled === false ? [] : Object.entries(driver).filter(isUnusualForDriver);
  const env = toolkit.enabled === false ? [] : (toolkit.env ?? []).filter(({ name }) => isNeeded(name));
  const tolerations = (daemonsets?.tolerations ?? []).filter(({ key }) => key !== NVIDIA.gpu);
  return unlessEmpty({
    ...(ofDriver.length > 0 && { driver: Object.fromEntries(ofDriver) }),
    ...(env.length > 0 && { toolkit: { env } }),
    ...(tolerations.length > 0 && { daemonsets: { tolerations } }),
  });
}
