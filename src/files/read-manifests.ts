import * as fs from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { EmptySourceError, NotManifestsError } from './extract-objects';
import { InputError } from './input-error';
import { KUSTOMIZATION_FILES, listedPaths } from './kustomization';
import { INPUT_TOO_LARGE, MAX_INPUT_BYTES, MIB } from './limits';
import { parseManifests } from './parse-manifests';
import { Source, STANDARD_INPUT } from './source';
import { KubeObject } from '../model/kube-object';

const MANIFEST_FILE = /\.(ya?ml|json)$/i;
const PIPE_RETRY_MS = 5;

type FileListener = (file: string, objects: readonly KubeObject[]) => void;

/**
 * The Kubernetes objects in files, folders and standard input (`-`). A file that is reached twice is read once.
 * @param onFile hears which objects came from which file
 */
export function readManifests(paths: readonly string[], onFile: FileListener = () => {}): KubeObject[] {
  const reader = new PathReader(onFile);
  return paths.flatMap(path => path === '-' ? reader.readStandardInput() : reader.read(path));
}

/** The one JSON value in a file or a pipe, such as what a command printed. */
export function readJson(path: string): unknown {
  const text = new Source(attempt(path, () => readPipe(path)), path).bytes.toString();
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path}: is not JSON (${(error as Error).message}); save the command's standard output alone, with --format json`);
  }
}

class PathReader {
  private readonly visited = new Set<string>();

  constructor(private readonly onFile: FileListener) {}

  public readStandardInput(): KubeObject[] {
    const objects = parseManifests(attempt(STANDARD_INPUT, () => readToEnd(0, STANDARD_INPUT)), STANDARD_INPUT);
    this.onFile(STANDARD_INPUT, objects);
    return objects;
  }

  public read(path: string): KubeObject[] {
    const stats = attempt(path, () => fs.statSync(path));
    // A pipe, such as the shell's <(...), has no real path.
    const identity = stats.isFile() || stats.isDirectory() ? attempt(path, () => fs.realpathSync(path)) : path;
    if (this.visited.has(identity)) return [];
    if (stats.isDirectory()) {
      this.visited.add(identity);
      return this.readFolder(path);
    }
    if (stats.size > MAX_INPUT_BYTES) throw new InputError(`${path}: ${INPUT_TOO_LARGE}`);
    const objects = parseManifests(attempt(path, () => stats.isFile() ? fs.readFileSync(path) : readPipe(path)), path);
    this.visited.add(identity);
    this.onFile(path, objects);
    return objects;
  }

  private readFolder(folder: string): KubeObject[] {
    const names = attempt(folder, () => fs.readdirSync(folder));
    const listed = names.filter(name => KUSTOMIZATION_FILES.includes(name))
      .map(name => join(folder, name))
      .flatMap(file => listedPaths(attempt(file, () => fs.readFileSync(file)), file));
    if (listed.length > 0) return listed.flatMap(path => this.readListed(isAbsolute(path) ? path : join(folder, path)));

    return names
      .filter(name => !name.startsWith('.') && name !== 'node_modules')
      .sort()
      .map(name => join(folder, name))
      .filter(mayHoldManifests)
      .flatMap(path => {
        try {
          return this.read(path);
        } catch (error) {
          if (error instanceof NotManifestsError) return [];
          throw error;
        }
      });
  }

  /** As for kustomize, a listed file may be empty, and must otherwise hold manifests. */
  private readListed(path: string): KubeObject[] {
    try {
      return this.read(path);
    } catch (error) {
      if (error instanceof EmptySourceError) return [];
      // A plain InputError, so that an outer folder does not skip this one.
      throw error instanceof NotManifestsError ? new InputError(error.message) : error;
    }
  }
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

function attempt<T>(name: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    throw new InputError(`${name}: cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? errno}; check the path and its permissions`);
  }
}
