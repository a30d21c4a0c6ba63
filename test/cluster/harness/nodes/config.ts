import { ConfigMapValues, Stack } from './types';
import { ofKind } from '../objects';

/** The data of the ConfigMap that the values name, or undefined when they name none. */
export function configMapData(config: ConfigMapValues | undefined, stack: Stack): Record<string, string> | undefined {
  if (!config?.name) return undefined;
  if (config.name.includes('.')) {
    throw new Error(`ConfigMap ${config.name} becomes a volume, whose name cannot have dots`);
  }
  if (config.create) return config.data ?? {};
  const namespace = stack.operatorNamespace ?? 'gpu-operator';
  const found = ofKind(stack.objects ?? [], 'ConfigMap').find(
    ({ metadata }) => metadata.name === config.name && metadata.namespace === namespace,
  );
  if (!found) throw new Error(`the values name ConfigMap ${config.name}, which is not in namespace ${namespace}`);
  return found.data ?? {};
}

/** Refuses keys that upstream would refuse or ignore. */
export function assertKeys(value: object | undefined, where: string, known: string): void {
  const unknown = Object.keys(value ?? {}).find((key) => !known.split(' ').includes(key));
  if (unknown) throw new Error(`${where} has the key "${unknown}", on which upstream does not act`);
}
