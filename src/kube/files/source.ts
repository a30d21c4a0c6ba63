import { isUtf8 } from 'node:buffer';
import { INPUT_TOO_LARGE, MAX_INPUT_BYTES, MAX_OBJECT_BYTES, MIB, OBJECT_TOO_LARGE } from './limits';
import { InputError } from '../../util/input-error';

export const LINE_FEED = 0x0a;
export const SPACE = 0x20;
/** Stands for a file's name. */
export const STANDARD_INPUT = 'standard input';
const BOM = Buffer.from('\uFEFF');
const LINE_COUNT_STEP = 4096;
const SAVE_AS_UTF8 = 'save the file as UTF-8 text';

/** One top-level value of a source, and the bytes that it was read from. */
export interface Document {
  readonly value: unknown;
  readonly offset: number;
  readonly end: number;
  /** Absent for JSON. */
  readonly yaml?: {
    /** Where its text starts, with the `---` and the comments above the value. */
    readonly start: number;
    /** Which of the values in that text it is. There are several where a `...` ends one. */
    readonly index: number;
    /** The text holds this value alone, and kubectl would read it so as part of another stream. */
    readonly standsAlone: boolean;
  };
  /**
   * For a list that can be parsed item by item: the offsets of the dashes, or brackets and commas, around the items.
   */
  readonly items?: { readonly syntax: 'yaml' | 'json'; readonly cuts: readonly number[] };
}

/** A file's text as UTF-8. It stays in bytes because the dump of a large cluster is longer than a string can be. */
export class Source {
  public readonly bytes: Buffer;
  /** The line at each multiple of LINE_COUNT_STEP, as far as lines have been counted. */
  private readonly lineCounts = [1];

  constructor(
    raw: Buffer,
    public readonly name: string,
  ) {
    this.checkSize(raw);
    const encoding = utf16Encoding(raw);
    const bytes = encoding ? this.fromUtf16(raw, encoding) : raw;
    this.checkSize(bytes);
    this.bytes = withoutMarks(bytes);

    const zero = this.bytes.indexOf(0);
    if (zero >= 0) throw this.error(zero, `has a zero byte, so it is binary or mixes encodings; ${SAVE_AS_UTF8}`);
    if (!isUtf8(this.bytes)) throw this.error(this.firstLineNotUtf8(), `is neither UTF-8 nor UTF-16; ${SAVE_AS_UTF8}`);
  }

  /** The text of one object. */
  public text(start: number, end: number): string {
    if (end - start > MAX_OBJECT_BYTES) throw this.error(start, OBJECT_TOO_LARGE);
    return this.bytes.toString('utf8', start, end);
  }

  /** The offset of the line after the one at `offset`, or the end of the source. */
  public nextLine(offset: number): number {
    return this.bytes.indexOf(LINE_FEED, offset) + 1 || this.bytes.length;
  }

  /** An error that names the file, and the line that is `linesBelow` the one at `offset`. */
  public error(offset: number, problem: string, linesBelow = 0): InputError {
    return new InputError(`${this.name}:${this.lineAt(offset) + linesBelow}: ${problem}`);
  }

  /** The number of the line at `offset`, from 1. */
  public lineAt(offset: number): number {
    const { lineCounts } = this;
    const step = Math.floor(offset / LINE_COUNT_STEP);
    for (let i = lineCounts.length; i <= step; i++) {
      lineCounts.push(lineCounts[i - 1] + this.lineFeeds((i - 1) * LINE_COUNT_STEP, i * LINE_COUNT_STEP));
    }
    return lineCounts[step] + this.lineFeeds(step * LINE_COUNT_STEP, offset);
  }

  private lineFeeds(start: number, end: number): number {
    const { bytes } = this;
    let count = 0;
    for (let i = start; i < end; i++) {
      if (bytes[i] === LINE_FEED) count++;
    }
    return count;
  }

  private checkSize(bytes: Buffer): void {
    if (bytes.length > MAX_INPUT_BYTES) throw new InputError(`${this.name}: ${INPUT_TOO_LARGE}`);
  }

  private fromUtf16(raw: Buffer, encoding: string): Buffer {
    const decoder = new TextDecoder(encoding, { fatal: true });
    const chunks: Buffer[] = [];
    try {
      for (let start = 0; start < raw.length; start += MIB) {
        chunks.push(
          Buffer.from(decoder.decode(raw.subarray(start, start + MIB), { stream: start + MIB < raw.length })),
        );
      }
    } catch {
      throw new InputError(`${this.name}: starts as UTF-16 but is cut short or mixes encodings; ${SAVE_AS_UTF8}`);
    }
    return Buffer.concat(chunks);
  }

  private firstLineNotUtf8(): number {
    let start = 0;
    while (isUtf8(this.bytes.subarray(start, this.nextLine(start)))) start = this.nextLine(start);
    return start;
  }
}

/** Drops the byte order mark, and those that joining files leaves: at the start of a line, or between JSON values. */
function withoutMarks(bytes: Buffer): Buffer {
  const parts: Buffer[] = [];
  let start = 0;
  for (let mark = bytes.indexOf(BOM); mark >= 0; mark = bytes.indexOf(BOM, mark + BOM.length)) {
    const neighbours = String.fromCharCode(bytes[mark - 1], bytes[mark + BOM.length]);
    if (mark === start || /^[\r\n]|^[}\]][{[]/.test(neighbours)) {
      if (mark > start) parts.push(bytes.subarray(start, mark));
      start = mark + BOM.length;
    }
  }
  return parts.length === 0 ? bytes.subarray(start) : Buffer.concat([...parts, bytes.subarray(start)]);
}

// Without a mark, the zero half of the first character gives the byte order: YAML and JSON start in ASCII.
function utf16Encoding([first, second]: Buffer): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return undefined;
}
