// Files, folders and pipes as bytes and paths. Every failure is an InputError that names the path.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { INPUT_TOO_LARGE, MAX_INPUT_BYTES, MIB } from './limits';
import { STANDARD_INPUT } from './source';
import { InputError } from '../../util/input-error';

const MANIFEST_FILE = /\.(ya?ml|json)$/i;
const PIPE_RETRY_MS = 5;

/** `-` is standard input. */
export function readBytes(path: string): Buffer {
  if (path === '-') return attempt(STANDARD_INPUT, () => readToEnd(0, STANDARD_INPUT));
  const stats = attempt(path, () => fs.statSync(path));
  if (stats.size > MAX_INPUT_BYTES) throw new InputError(`${path}: ${INPUT_TOO_LARGE}`);
  return attempt(path, () => (stats.isFile() ? fs.readFileSync(path) : readPipe(path)));
}

/** The paths in a folder that may hold manifests, in the order of their names. */
export function entriesOf(folder: string): string[] {
  return attempt(folder, () => fs.readdirSync(folder))
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort()
    .map((name) => join(folder, name))
    .filter(mayHoldManifests);
}

function mayHoldManifests(path: string): boolean {
  try {
    const stats = fs.statSync(path);
    return stats.isDirectory() || (stats.isFile() && MANIFEST_FILE.test(path));
  } catch (error) {
    // A link to nowhere matters only if it is named like a manifest. Reading reports that, and any other failure.
    return MANIFEST_FILE.test(path) || !['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

function readPipe(path: string): Buffer {
  const descriptor = fs.openSync(path, 'r');
  try {
    return readToEnd(descriptor, path);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Unlike readFileSync, this stops at the limit, and waits for a non-blocking pipe whose writer is slow. */
function readToEnd(descriptor: number, name: string): Buffer {
  const scratch = Buffer.allocUnsafe(MIB);
  const chunks: Buffer[] = [];
  let size = 0;
  for (let length = readSome(descriptor, scratch); length > 0; length = readSome(descriptor, scratch)) {
    size += length;
    if (size > MAX_INPUT_BYTES) throw new InputError(`${name}: ${INPUT_TOO_LARGE}`);
    chunks.push(Buffer.from(scratch.subarray(0, length)));
  }
  return Buffer.concat(chunks);
}

function readSome(descriptor: number, into: Buffer): number {
  for (;;) {
    try {
      return fs.readSync(descriptor, into);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0; // how Windows ends a pipe
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_RETRY_MS);
    }
  }
}

export function attempt<T>(name: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    throw new InputError(
      `${name}: cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? errno}; check the path and its permissions`,
    );
  }
}
