import { Check, checkProps, fail, mapOf, oneOf, show } from './input';
import { Labels, Taint } from './types';

// These checks also keep the separators of the grant annotations, quotes and line breaks out of every name.
const DNS_LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';
const DNS_SUBDOMAIN = '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*';
const LABEL_PART = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const prefixUpTo = (length: number): string => `(?=[^/]{1,${length}}/)${DNS_SUBDOMAIN}/`;

// kubectl's YAML parser drops underscores and then reads Go's number syntax, which has more spellings than cdk8s puts in quotes.
const GO_NUMBER = /^[-+]?(0o[0-7]+|0x[\da-f]+|0b[01]+|(\.\d+|\d+(\.\d*)?)e[-+]?\d+)$/i;
const QUOTED_NUMBER = /^[-+]?(0x[\da-fA-F_]+|0b[01_]+|(\d[\d_]*)?(\.[\d_]*)?[eE][-+]?\d+)$/;

export function checkStaysText(where: string, prop: string, value: string): string {
  const isMisread = !value.startsWith('_') && GO_NUMBER.test(value.replace(/_/g, '')) && !QUOTED_NUMBER.test(value);
  return isMisread ? fail(where, 'invalid-name', `${prop} is ${show(value)}, which YAML reads as a number; choose another`) : value;
}

function syntax(pattern: string, maxLength: number, expected: string): Check<string> {
  const regex = new RegExp(`^(${pattern})$`);
  return (where, prop, value) => {
    if (typeof value !== 'string' || value.length > maxLength || !regex.test(value)) {
      fail(where, 'invalid-name', `${prop} is ${show(value)}; use ${expected}`);
    }
    checkStaysText(where, prop, value);
    // cdk8s inspects `.constructor` on every map that it writes.
    if (value === 'constructor') {
      fail(where, 'reserved-name', `${prop} is 'constructor', which cdk8s cannot write; choose another`);
    }
    return value;
  };
}

export const dnsLabel = syntax(DNS_LABEL, 63, 'at most 63 lower-case letters, digits and dashes, starting and ending with a letter or digit');
export const dnsSubdomain = syntax(DNS_SUBDOMAIN, 253, 'at most 253 lower-case letters, digits, dashes and dots, starting and ending with a letter or digit');
export const labelKey = syntax(`(${prefixUpTo(253)})?${LABEL_PART}`, 317,
  'a Kubernetes key such as example.com/team, with at most 253 characters before the slash and 63 after it');
export const labelValue = syntax(`(${LABEL_PART})?`, 63, 'at most 63 letters, digits, dashes, underscores and dots');
// The name must still be a key with `requests.` in front, as a quota has it.
export const extendedResource = syntax(`(?!requests\\.)${prefixUpTo(244)}${LABEL_PART}`, 308,
  'an extended resource name such as rdma/hca, with at most 244 characters before the slash and 63 after it, and no leading "requests."');

export function labels(where: string, prop: string, value: unknown): Labels {
  return mapOf(where, prop, value, labelKey, labelValue);
}

export function taint(where: string, prop: string, value: unknown): Taint {
  checkProps(`${where} ${prop}`, value, ['key', 'value', 'effect']);
  const given = value as Partial<Taint>;
  return {
    key: labelKey(where, `${prop}.key`, given.key),
    value: labelValue(where, `${prop}.value`, given.value ?? ''),
    effect: oneOf(where, `${prop}.effect`, given.effect, ['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
  };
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
