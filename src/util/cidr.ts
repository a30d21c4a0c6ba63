import { isIPv4, isIPv6 } from 'net';

interface AddressRange {
  readonly family: 4 | 6;
  readonly first: bigint;
  readonly last: bigint;
}

/** Undefined for anything but a valid CIDR. Host bits are ignored, as Kubernetes ignores them. */
export function parseCidr(cidr: string): AddressRange | undefined {
  const [, address, length] = /^([0-9a-fA-F.:]+)\/(0|[1-9]\d{0,2})$/.exec(cidr) ?? [];
  const parsed = address === undefined ? undefined : parseAddress(address);
  if (!parsed || Number(length) > parsed.bits) {
    return undefined;
  }
  const size = 2n ** BigInt(parsed.bits - Number(length));
  const first = (parsed.value / size) * size;
  return { family: parsed.bits === 32 ? 4 : 6, first, last: first + size - 1n };
}

export function parseAddress(address: string): { bits: number; value: bigint } | undefined {
  if (isIPv4(address)) {
    return { bits: 32, value: address.split('.').reduce((value, part) => value * 256n + BigInt(part), 0n) };
  }
  if (!isIPv6(address) || address.includes('.')) {
    return undefined;
  }
  const [head, tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return { bits: 128, value: groups.reduce((value, group) => value * 65536n + BigInt(`0x${group}`), 0n) };
}

export function cidrContains(outer: string, inner: string): boolean {
  const [a, b] = [parseCidr(outer), parseCidr(inner)];
  return a !== undefined && b !== undefined && a.family === b.family && a.first <= b.first && b.last <= a.last;
}

/**
 * A valid CIDR as its family and network bits, such as `4:00001010`. One block contains another if the other starts
 * with it.
 */
export function prefixBits(cidr: string): string {
  const { family, first } = parseCidr(cidr) as AddressRange;
  return `${family}:${first
    .toString(2)
    .padStart(family === 4 ? 32 : 128, '0')
    .slice(0, Number(cidr.split('/')[1]))}`;
}
