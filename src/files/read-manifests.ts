import * as fs from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { EmptySourceError, NotManifestsError } from './extract-objects';
import { attempt, entriesOf, readBytes } from './file-system';
import { InputError } from './input-error';
import { jsonDocuments } from './json-documents';
import { KUSTOMIZATION_FILES, listedPaths } from './kustomization';
import { noteOrigin } from './locations';
import { parseManifests } from './parse-manifests';
import { Source, STANDARD_INPUT } from './source';
import { yamlDocuments } from './yaml-documents';
import { isPlainObject } from '../model/input';
import { KubeObject } from '../model/kube-object';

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
  const text = new Source(readBytes(path), path).bytes.toString();
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path}: is not JSON (${(error as Error).message}); save the command's standard output alone, with --format json`);
  }
}

/**
 * The one map that a YAML or JSON file holds, which `locationOf` knows.
 * @param expected what the file should hold, for messages
 */
export function readData(path: string, expected: string): object {
  const source = new Source(readBytes(path), path);
  // The JSON reader words its errors better, but only the YAML reader refuses a key that appears twice.
  jsonDocuments(source);
  const [document, second] = yamlDocuments(source).filter(({ value }) => value !== null && value !== undefined);
  if (second) throw source.error(second.offset, `a second document starts here; keep one, with ${expected}`);
  if (!isPlainObject(document?.value)) throw source.error(document?.offset ?? 0, `holds no keys; write ${expected}`);
  noteOrigin(document.value, { source, document: { ...document, items: undefined }, path: [] });
  return document.value;
}

class PathReader {
  private readonly visited = new Set<string>();

  constructor(private readonly onFile: FileListener) {}

  public readStandardInput(): KubeObject[] {
    const objects = parseManifests(readBytes('-'), STANDARD_INPUT);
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
    const objects = parseManifests(readBytes(path), path);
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

    return entriesOf(folder).flatMap(path => {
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
