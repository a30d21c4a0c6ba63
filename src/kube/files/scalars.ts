// What an unquoted scalar means to kubectl, whose parser follows neither version of YAML: it takes booleans from 1.1,
// numbers from Go, and leaves a timestamp as text.

const spellings = (value: unknown, words: string): Array<[string, unknown]> =>
  words.split(' ').map((word) => [word, value]);

const WORDS = new Map([
  ...spellings(true, 'y Y yes Yes YES true True TRUE on On ON'),
  ...spellings(false, 'n N no No NO false False FALSE off Off OFF'),
  ...spellings(null, '~ null Null NULL'),
  ...spellings(NaN, '.nan .NaN .NAN'),
  ...spellings(Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...spellings(-Infinity, '-.inf -.Inf -.INF'),
]);

const LONGEST_WORD = 'false'.length;

const NUMBER_START = '-+.0123456789';
/** Nearly every number in a manifest, and much quicker to read. */
const SMALL_INTEGER = /^[1-9]\d{0,14}$/;
const INTEGER = /^([-+]?)(0b[01]+|0o?[0-7]+|0x[\da-f]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
/** After a leading point, an underscore must stand between digits. Elsewhere it may stand anywhere. */
const STRAY_UNDERSCORE = /(?<!\d)_|_(?!\d)/;

/** Undefined beyond 64 bits, where Go gives up. */
function integerOf(digits: string): bigint | undefined {
  // Go reads what follows `0b` as a number of its own, with a sign.
  const [, sign, magnitude] = INTEGER.exec(digits.replace(/^0b([-+])/, '$10b')) ?? [];
  if (magnitude === undefined) return undefined;
  const integer = BigInt(magnitude.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
  const fitted = sign ? BigInt.asIntN(64, integer) : BigInt.asUintN(64, integer);
  return fitted === integer ? integer : undefined;
}

/** A bigint for an integer that a number would round. Undefined for what is no number. */
function numberOf(text: string): number | bigint | undefined {
  if (!NUMBER_START.includes(text[0]) || (text.startsWith('.') && STRAY_UNDERSCORE.test(text))) return undefined;
  if (SMALL_INTEGER.test(text)) return Number(text);
  const digits = text.replaceAll('_', '');
  const integer = integerOf(digits);
  if (integer !== undefined) return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** Null, a boolean, a number, a bigint, or else the text itself. */
export function plainValue(text: string): unknown {
  return text.length <= LONGEST_WORD && WORDS.has(text) ? WORDS.get(text) : (numberOf(text) ?? text);
}
