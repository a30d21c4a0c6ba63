// What NVIDIA's container toolkit hands to a container, as far as the operator and the plugin show it.
import { ACCEPT_VARIABLE } from './device-injection';
import { Operator, PluginInstall } from './installs';
import { NVIDIA } from './names';
import { PluginConfig } from './plugin-config';
import { envEntry } from '../kube/containers';
import { atLeast, parseVersion } from '../util/versions';

/** Values of the variable that ask for no device. */
export const NO_DEVICE_VALUES = ['', 'void', 'none'];

/** A mount here names devices, as the variable does. */
export const isDeviceMount = (path: string): boolean => /^(\/var)?\/run\/nvidia-container-devices(\/|$)/.test(path);

/** Whether a normalised path of the host is, or contains, a GPU's device file. */
export const holdsGpuFiles = (path: string): boolean => /^\/(dev\/?)?$|^\/dev\/nvidia/.test(path);

/** Whether a pod's annotation has the runtime add NVIDIA's devices through CDI. */
export const injectsDevices = (key: string, value: string): boolean =>
  /^(nvidia\.)?cdi\.k8s\.io(\/|$)/.test(key) && value.includes(NVIDIA.prefix);

/** A sign that a name, a path or a selector has to do with NVIDIA's GPUs. */
export const namesNvidia = (text = ''): boolean => text.includes('nvidia');

/** Whether a runtime class gives NVIDIA's container runtime, going by its name. Kata's classes for GPUs do not. */
export const isNvidiaRuntimeName = (name: string): boolean => namesNvidia(name) && !name.startsWith('kata');

const DEFAULT_RUNTIME_VARIABLES = ['NVIDIA_RUNTIME', 'CONTAINERD', 'CRIO', 'DOCKER'].map(
  (runtime) => `${runtime}_SET_AS_DEFAULT`,
);

export interface Toolkit {
  /** Whether the operator installs it. The settings of any other are on the host. */
  readonly managed: boolean;
  /** In an unprivileged container. Undefined where nothing shows it, like the next. */
  readonly obeysVariable?: boolean;
  /** Whether a pod gets NVIDIA's runtime without a runtime class. */
  readonly isDefaultRuntime?: boolean;
}

const flag = (value: string | undefined): boolean | undefined =>
  value === undefined ? undefined : !/^(false|f|0)$/i.test(value);

export function toolkitOf(operator?: Operator, plugin?: PluginInstall, config?: PluginConfig): Toolkit {
  const { toolkit, cdi } = operator?.spec ?? {};
  const version = operator?.version ?? '';
  // From 25.10 the operator uses CDI unless it is told not to, and then leaves the default runtime alone.
  const isRecent = parseVersion(version) ? atLeast(version, '25.10') : undefined;
  const usesCdi = cdi?.enabled !== false && isRecent;
  if (operator && toolkit?.enabled !== false) {
    const flagOf = (name: string): boolean | undefined => flag(envEntry(toolkit?.env, name)?.value);
    const stated = DEFAULT_RUNTIME_VARIABLES.map(flagOf).find((value) => value !== undefined);
    return {
      managed: true,
      obeysVariable: flagOf(ACCEPT_VARIABLE) ?? true,
      isDefaultRuntime: stated ?? (usesCdi === undefined ? undefined : !usesCdi),
    };
  }
  // A plugin that hands out GPUs through the variable works only where the toolkit obeys it.
  const unstated = plugin && !plugin.steering && usesCdi !== false ? 'cdi-cri' : 'envvar';
  const strategy = String(plugin?.listStrategy ?? config?.flags?.plugin?.deviceListStrategy ?? unstated);
  const obeysVariable = strategy.includes('envvar') || undefined;
  // The plugin needs NVIDIA's runtime itself, so without a class it has it by default.
  return {
    managed: false,
    obeysVariable,
    isDefaultRuntime: (plugin?.steering && !plugin.runtimeClass && obeysVariable) || undefined,
  };
}
