// The API server rewrites a quantity into its canonical form, so any other form would never reach "in sync".

function reduce(value: number, step: number, suffixes: readonly string[]): string {
  let [rest, index] = [value, 0];
  while (rest !== 0 && rest % step === 0 && index < suffixes.length - 1) {
    [rest, index] = [rest / step, index + 1];
  }
  return rest === 0 ? '0' : `${rest}${suffixes[index]}`;
}

/** 2000 is `2k`. */
export const canonicalCount = (count: number): string => reduce(count, 1000, ['', 'k', 'M', 'G', 'T']);

/** 1.5 is `1500m`. */
export const canonicalCores = (cores: number): string =>
  reduce(Math.round(cores * 1000), 1000, ['m', '', 'k', 'M', 'G']);

/** 1536 MiB is `1536Mi`, and 2048 MiB is `2Gi`. */
export const canonicalKibibytes = (kibibytes: number): string =>
  reduce(kibibytes, 1024, ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei']);

const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+))([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;

/** NaN for what is not a Kubernetes quantity. */
export function parseQuantity(quantity: string | number): number {
  const [, digits, suffix = ''] = QUANTITY.exec(String(quantity).trim()) ?? [];
  if (suffix.endsWith('i')) {
    return Number(digits) * 1024 ** ('KMGTPE'.indexOf(suffix[0]) + 1);
  }
  return Number(suffix.length === 1 ? `${digits}e${3 * ('num kMGTPE'.indexOf(suffix) - 3)}` : digits + suffix);
}

/** The form in which the server stores a quantity. Any other value is returned unchanged. */
export function canonicalQuantity(quantity: string): string {
  const amount = parseQuantity(quantity);
  if (Number.isNaN(amount)) {
    return quantity;
  }
  return quantity.endsWith('i') && amount % 1024 === 0 ? canonicalKibibytes(amount / 1024) : canonicalCores(amount);
}
