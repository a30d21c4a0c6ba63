// The options of the GPU Operator.
import { versionInValues } from '../../manifests/user-values';
import { Values } from '../../manifests/values-merge';
import { Check, Checked, flag, Given, mapOf, optional, PropChecks, propsOf, text } from '../../model/input';
import { labelValue } from '../../model/syntax';
import { OperatorModel, Pin } from '../../model/types';
import { MIG_DISABLED, UNSHARED } from '../../nvidia/node-configs';
import { unlessEmpty } from '../../util/collections';
import { isPlainObject } from '../../util/data';
import { isBefore } from '../../util/versions';
import { OperatorOptions } from '../cluster-props';

const isEntryList = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isPlainObject);
const plainObject = copied<Values>(isPlainObject, 'a plain object');

const OPERATOR_CHECKS = {
  pin: optional(pin),
  driver: optional(pin),
  toolkit: optional(pin),
  driverPreinstalled: flag(false),
  toolkitPreinstalled: flag(false),
  rebootForMig: optional(flag(false)),
  cdi: optional(flag(true)),
  extraPluginConfigs: mapOf(configKey, plainObject),
  extraMigConfigs: mapOf(configKey, copied<object>(isEntryList, 'a list of entries')),
  values: optional(plainObject),
} satisfies PropChecks<OperatorOptions>;

export type OperatorInput = Checked<typeof OPERATOR_CHECKS>;

export function operatorOptions(given: Given): OperatorInput {
  return propsOf(given.section(), OPERATOR_CHECKS, [checkPin]);
}

export function operatorModel(options: OperatorInput, gke: boolean): OperatorModel {
  const operator = pinOf(options, 'pin');
  return {
    operator,
    driver: pinOf(options, 'driver'),
    toolkit: pinOf(options, 'toolkit'),
    driverPreinstalled: options.driverPreinstalled,
    toolkitPreinstalled: options.toolkitPreinstalled,
    rebootForMig: options.rebootForMig ?? gke,
    cdi: options.cdi ?? !predatesCdi(operator),
    extraPluginConfigs: unlessEmpty(options.extraPluginConfigs),
    extraMigConfigs: unlessEmpty(options.extraMigConfigs),
  };
}

/** Without a pin, the version is the one in the user's values. */
export function pinOf(options: OperatorInput, prop: 'pin' | 'driver' | 'toolkit'): Pin {
  const { version, digest } = options[prop] ?? {};
  const inValues = (): string | undefined => versionInValues(options.values ?? {}, prop === 'pin' ? 'operator' : prop);
  return { version: version ?? (digest === undefined ? inValues() : undefined), digest };
}

const predatesCdi = ({ version }: Pin): boolean => isBefore(version, '25.10');

function checkPin(options: OperatorInput, given: Given): void {
  const operator = pinOf(options, 'pin');
  if (operator.digest !== undefined && operator.version === undefined) {
    const reason = 'pin has a digest but no version, and the chart needs both to name the image';
    given.prop('pin').refuse('invalid-value', reason, 'add the version');
  }
  if (options.cdi && predatesCdi(operator)) {
    const objection = `but operator ${operator.version} still passes devices in a variable that we disable`;
    given.prop('cdi').reject('unsupported-combination', 'remove cdi or raise the pin', objection);
  }
}

function pin(given: Given): Pin {
  const matching = (pattern: RegExp, fix: string): Check<string | undefined> =>
    optional((prop) =>
      typeof prop.value === 'string' && pattern.test(prop.value) ? prop.value : prop.reject('invalid-value', fix),
    );
  return propsOf(given, {
    version: matching(/^\w[-\w.]{0,127}$/, 'use an image tag such as v26.7.0'),
    digest: matching(/^sha256:[0-9a-f]{64}$/, 'use sha256: and 64 hex digits'),
  });
}

function configKey(given: Given): string {
  text(given);
  const key = labelValue(given);
  const isOurs = key === UNSHARED.key || key === MIG_DISABLED.key;
  return isOurs ? given.reject('reserved-name', 'remove it', 'which the library always writes') : key;
}

/** Plain data, which the user cannot change afterwards. */
function copied<T>(isSound: (value: unknown) => boolean, form: string): Check<T> {
  return (given) =>
    isSound(given.value)
      ? (JSON.parse(JSON.stringify(given.value)) as T)
      : given.reject('invalid-value', `use ${form}`);
}
