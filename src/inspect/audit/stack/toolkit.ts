// What NVIDIA's container toolkit does with NVIDIA_VISIBLE_DEVICES, as far as the stack shows it.
import type { Stack } from '.';
import { envValue, PluginInstall } from './installs';
import { PluginConfig } from './plugin-config';
import { atLeast, parseVersion } from '../../../model/versions';

export const ACCEPT_VARIABLE = 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED';

export interface Toolkit {
  /** Whether the operator installs it. The settings of any other are on the host. */
  readonly managed: boolean;
  /** In an unprivileged container. Undefined where nothing shows it, like the next. */
  readonly obeysVariable?: boolean;
  /** Whether a pod gets NVIDIA's runtime without a runtime class. */
  readonly isDefaultRuntime?: boolean;
}

const flag = (value: string | undefined): boolean | undefined => (value === undefined
  ? undefined
  : !/^(false|f|0)$/i.test(value));

export function toolkitOf({ operator }: Stack, plugin?: PluginInstall, config?: PluginConfig): Toolkit {
  const { toolkit, cdi } = operator?.spec ?? {};
  const version = operator?.version ?? '';
  // From 25.10 the operator uses CDI unless it is told not to, and then leaves the default runtime alone.
  const isRecent = parseVersion(version) ? atLeast(version, '25.10') : undefined;
  const usesCdi = cdi?.enabled !== false && isRecent;
  if (operator && toolkit?.enabled !== false) {
    const stated = [
      'NVIDIA_RUNTIME_SET_AS_DEFAULT',
      'CONTAINERD_SET_AS_DEFAULT',
      'CRIO_SET_AS_DEFAULT',
      'DOCKER_SET_AS_DEFAULT',
    ]
      .map((name) => flag(envValue(toolkit?.env, name))).find((value) => value !== undefined);
    return {
      managed: true,
      obeysVariable: flag(envValue(toolkit?.env, ACCEPT_VARIABLE)) ?? true,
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
