// The one way from paths to files: through folders, links and what kustomizations list.
import * as fs from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { documentsOf, extractObjects, NotManifestsError } from './extract-objects';
import { entriesOf, readBytes } from './file-system';
import { isKustomization, KUSTOMIZATION_FILES, listedIn, patchesIn } from './kustomization';
import { MIB } from './limits';
import { FileLocation, noteOrigin } from './locations';
import { Source, STANDARD_INPUT } from './source';
import { Fields, isPlainObject } from '../../util/data';
import { InputError } from '../../util/input-error';
import { KubeObject } from '../object';

export interface ReadFile {
  readonly file: string;
  /** Its first MiB. */
  readonly text: string;
  /** The maps in it, such as Helm values. `locationOf` knows them. */
  readonly values: readonly Fields[];
  readonly objects: readonly KubeObject[];
  /** Lists that are one page of a longer one. */
  readonly partialLists: readonly FileLocation[];
  /** Why it gave no objects. */
  readonly error?: InputError;
}

/** By the user, by a kustomization, or in a folder. */
export type Reached = 'named' | 'listed' | 'found';

export interface Visit {
  /** As it was reached. */
  readonly path: string;
  readonly read: ReadFile;
  /** A kustomization comes before all that it lists. */
  readonly as: Reached | 'kustomization';
  /** Another path has led to the same file before. */
  readonly isRepeat: boolean;
}

/** Whether to read a folder's other files too, beside those that its kustomization lists. */
type UnlistedPolicy = (kustomization: Fields, folder: Reached) => boolean;

/** Reads each file once, and only when the caller asks for the next. Whether to throw is the caller's choice. */
export class Walker {
  /** Those that it has entered, as absolute paths. */
  public readonly folders = new Set<string>();
  private readonly entered = new Set<string>();
  private readonly files = new Map<string, ReadFile>();

  constructor(private readonly readsUnlisted: UnlistedPolicy) {}

  /** `-` is standard input. */
  public *walk(path: string, as: Reached = 'named'): Iterable<Visit> {
    const stats = path === '-' ? undefined : statsOf(path);
    if (stats?.isDirectory()) {
      yield* this.walkFolder(path, as);
    } else if (!stats || stats.isFile() || as === 'named') {
      yield this.visit(path, as);
    }
  }

  private *walkFolder(folder: string, as: Reached): Iterable<Visit> {
    // A folder that was listed may later be wanted whole.
    const key = `${as === 'listed'} ${identityOf(folder)}`;
    if (this.entered.has(key)) return;
    this.entered.add(key);
    this.folders.add(resolve(folder));

    const path = KUSTOMIZATION_FILES.map((name) => join(folder, name)).find((each) => statsOf(each)?.isFile());
    const candidate = path === undefined ? undefined : readFile(path);
    const fields = candidate?.values[0];
    if (!path || !fields || !isKustomization(fields)) {
      yield* this.walkEntries(folder);
      const isBroken = candidate?.error && !(candidate.error instanceof NotManifestsError);
      if (path && isBroken) yield this.visit(path, 'found');
      return;
    }

    this.files.set(identityOf(path), candidate);
    yield { path, read: candidate, as: 'kustomization', isRepeat: false };
    if (this.readsUnlisted(fields, as)) yield* this.walkEntries(folder);
    for (const listed of [...listedIn(fields), ...patchesIn(fields)]) {
      const target = isAbsolute(listed) ? listed : join(folder, listed);
      if (fs.existsSync(target)) yield* this.walk(target, 'listed');
    }
  }

  private *walkEntries(folder: string): Iterable<Visit> {
    let entries: string[] = [];
    try {
      entries = entriesOf(folder);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const read = { file: folder, text: '', values: [], objects: [], partialLists: [], error };
      yield { path: folder, read, as: 'found', isRepeat: false };
    }
    for (const entry of entries) yield* this.walk(entry, 'found');
  }

  private visit(path: string, as: Reached): Visit {
    const identity = identityOf(path);
    const earlier = this.files.get(identity);
    const read = earlier ?? readFile(path);
    this.files.set(identity, read);
    return { path, read, as, isRepeat: earlier !== undefined };
  }
}

/** Undefined for a path that leads nowhere. Reading it says why. */
export const statsOf = (path: string): fs.Stats | undefined => (fs.existsSync(path) ? fs.statSync(path) : undefined);

/** A pipe, such as the shell's <(...), has no real path. */
function identityOf(path: string): string {
  const stats = path === '-' ? undefined : statsOf(path);
  return stats?.isFile() || stats?.isDirectory() ? fs.realpathSync(path) : path;
}

export function readFile(path: string): ReadFile {
  const file = path === '-' ? STANDARD_INPUT : path;
  const values: Fields[] = [];
  const partialLists: FileLocation[] = [];
  let text = '';
  try {
    const source = new Source(readBytes(path), file);
    text = source.bytes.toString('utf8', 0, MIB);
    const documents = documentsOf(source);
    for (const document of documents) {
      const { value } = document;
      if (!isPlainObject(value)) continue;
      noteOrigin(value, { source, document, path: [] });
      values.push(value);
      if (isPlainObject(value.metadata) && value.metadata.continue && 'items' in value) {
        partialLists.push({ file, line: source.lineAt(document.offset) });
      }
    }
    return { file, text, values, partialLists, objects: extractObjects(source, documents) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, text, values, partialLists, objects: [], error };
  }
}
