import { Check, Given, mapOf, oneOf, propsOf, text, withDefault } from './input';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  EXTENDED_RESOURCE,
  hasSyntax,
  LABEL_KEY,
  LABEL_VALUE,
  NameSyntax,
} from '../kube/name-syntax';
import { Labels } from '../kube/object';
import { parseAddress, parseCidr } from '../util/cidr';

// kubectl's YAML parser drops underscores and then reads Go's number syntax, which has more spellings than cdk8s puts
// in quotes.
const GO_NUMBER = /^[-+]?(0o[0-7]+|0x[\da-f]+|0b[01]+|(\.\d+|\d+(\.\d*)?)e[-+]?\d+)$/i;
const QUOTED_NUMBER = /^[-+]?(0x[\da-fA-F_]+|0b[01_]+|(\d[\d_]*)?(\.[\d_]*)?[eE][-+]?\d+)$/;

export function staysText(given: Given, value: string): string {
  const isMisread = !value.startsWith('_') && GO_NUMBER.test(value.replace(/_/g, '')) && !QUOTED_NUMBER.test(value);
  return isMisread ? given.reject('invalid-name', 'choose another', 'which YAML reads as a number') : value;
}

/** Free text that names something, such as a group. */
export const plainName: Check<string> = (given) => staysText(given, text(given));

/** These checks also keep the separators of the grant annotations, quotes and line breaks out of every name. */
function syntax(form: NameSyntax): Check<string> {
  return (given) => {
    const { value } = given;
    if (typeof value !== 'string' || !hasSyntax(value, form)) {
      return given.reject('invalid-name', `use ${form.expected}`);
    }
    // cdk8s inspects `.constructor` on every map that it writes.
    if (value === 'constructor') {
      given.reject('reserved-name', 'choose another', 'which cdk8s cannot write');
    }
    return staysText(given, value);
  };
}

export const dnsLabel = syntax(DNS_LABEL);
export const dnsSubdomain = syntax(DNS_SUBDOMAIN);
export const labelKey = syntax(LABEL_KEY);
export const labelValue = syntax(LABEL_VALUE);
export const extendedResource = syntax(EXTENDED_RESOURCE);

export const labels: Check<Labels> = mapOf(labelKey, labelValue);

export interface Taint {
  readonly key: string;
  readonly value: string;
  readonly effect: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
}

export function taint(given: Given): Taint {
  return propsOf(given, {
    key: labelKey,
    value: withDefault('', labelValue),
    effect: oneOf(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
  });
}

/** The part of a label or taint key before the slash. */
export function keyPrefix(key: string): string {
  return key.includes('/') ? key.slice(0, key.indexOf('/')) : '';
}

export function inDomain(prefix: string, domain: string): boolean {
  return prefix === domain || prefix.endsWith(`.${domain}`);
}

export function keyInDomains(key: string, ...domains: string[]): boolean {
  return domains.some((domain) => inDomain(keyPrefix(key), domain));
}

export function cidrRange(given: Given): string {
  const { value } = given;
  const range = typeof value === 'string' ? parseCidr(value) : undefined;
  if (typeof value !== 'string' || !range) {
    given.reject('invalid-value', 'use a CIDR such as 10.0.0.0/16, or /32 for one IPv4 address');
  }
  if (parseAddress(value.split('/')[0])?.value !== range.first) {
    const fix = "use the network's own address or a longer prefix";
    given.reject('invalid-value', fix, 'which has bits set past its prefix');
  }
  return value.toLowerCase();
}
