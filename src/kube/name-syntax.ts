// The forms that the API server demands of names.

export interface NameSyntax {
  readonly pattern: RegExp;
  readonly maxLength: number;
  /** What to use, for a message. */
  readonly expected: string;
}

const SUBDOMAIN = '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*';
const LABEL_PART = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const prefixUpTo = (length: number): string => `(?=[^/]{1,${length}}/)${SUBDOMAIN}/`;

function syntax(pattern: string, maxLength: number, expected: string): NameSyntax {
  return { pattern: new RegExp(`^(${pattern})$`), maxLength, expected };
}

export function hasSyntax(name: string, { pattern, maxLength }: NameSyntax): boolean {
  return name.length <= maxLength && pattern.test(name);
}

export const DNS_LABEL = syntax(
  '[a-z0-9]([-a-z0-9]*[a-z0-9])?',
  63,
  'at most 63 lower-case letters, digits and dashes, starting and ending with a letter or digit',
);
export const dnsSubdomainUpTo = (length: number): NameSyntax =>
  syntax(
    SUBDOMAIN,
    length,
    `at most ${length} lower-case letters, digits, dashes and dots, starting and ending with a letter or digit`,
  );
export const DNS_SUBDOMAIN = dnsSubdomainUpTo(253);
export const LABEL_KEY = syntax(
  `(${prefixUpTo(253)})?${LABEL_PART}`,
  317,
  'a Kubernetes key such as example.com/team, with at most 253 characters before the slash and 63 after it',
);
export const LABEL_VALUE = syntax(`(${LABEL_PART})?`, 63, 'at most 63 letters, digits, dashes, underscores and dots');
// The name must still be a key with `requests.` in front, as a quota has it.
export const EXTENDED_RESOURCE = syntax(
  `(?!requests\\.)${prefixUpTo(244)}${LABEL_PART}`,
  308,
  'an extended resource name such as rdma/hca, with at most 244 characters before the slash and 63 after it, ' +
    'and no leading "requests."',
);
export const PORT_NAME = syntax(
  '(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*',
  15,
  'at most 15 lower-case letters, digits and single dashes, with at least one letter',
);
