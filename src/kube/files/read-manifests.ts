import { EmptySourceError, NotManifestsError } from './extract-objects';
import { readBytes } from './file-system';
import { jsonDocuments } from './json-documents';
import { checkOnlyLists, listedIn } from './kustomization';
import { noteOrigin } from './locations';
import { Source } from './source';
import { Reached, Walker } from './walk';
import { yamlDocuments } from './yaml-documents';
import { isPlainObject } from '../../util/data';
import { InputError } from '../../util/input-error';
import { KubeObject } from '../object';

type FileListener = (file: string, objects: readonly KubeObject[]) => void;

/**
 * The Kubernetes objects in files, folders and standard input (`-`). A file that is reached twice is read once.
 * @param onFile hears which objects came from which file
 */
export function readManifests(paths: readonly string[], onFile: FileListener = () => {}): KubeObject[] {
  const walker = new Walker((kustomization) => listedIn(kustomization).length === 0);
  const files: Array<readonly KubeObject[]> = [];
  for (const path of paths) {
    for (const { read, as, isRepeat } of walker.walk(path)) {
      const { file, values, objects, error } = read;
      if (as === 'kustomization') {
        checkOnlyLists(values[0], file);
      } else if (error && !isPassedOver(error, as)) {
        throw error;
      } else if (!error && !isRepeat) {
        onFile(file, objects);
        files.push(objects);
      }
    }
  }
  return files.flat();
}

/** A folder may hold other files. As for kustomize, a listed file may be empty, and must otherwise hold manifests. */
function isPassedOver(error: InputError, as: Reached): boolean {
  return as === 'found' ? error instanceof NotManifestsError : as === 'listed' && error instanceof EmptySourceError;
}

/** The one JSON value in a file or a pipe, such as what a command printed. */
export function readJson(path: string): unknown {
  const text = new Source(readBytes(path), path).bytes.toString();
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(
      `${path}: is not JSON (${(error as Error).message}); ` +
        `save the command's standard output alone, with --format json`,
    );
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
