// Reads whatever it can of files and folders that were not written for us, and says what it passed over.
import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { extractObjects, NotManifestsError } from './extract-objects';
import { attempt, entriesOf, readBytes } from './file-system';
import { generatedObjects } from './generators';
import { InputError } from './input-error';
import { changesOf, isKustomization, KUSTOMIZATION_FILES } from './kustomization';
import { deployedTo, IncludeGraph, mapsIn, textsIn } from './kustomize-tree';
import { MIB } from './limits';
import { FileLocation, locateBy, locationOf, noteOrigin } from './locations';
import { documentsOf } from './parse-manifests';
import { Source, STANDARD_INPUT } from './source';
import { namespaceIn } from './variables';
import { isPlainObject } from '../model/input';
import { Fields, KubeObject } from '../model/kube-object';

/** A file that gave no objects. */
export interface SkippedFile {
  readonly file: string;
  readonly cause: 'unreadable' | 'no manifest' | 'patch' | 'unlisted';
  /** A whole message, which starts with the file. */
  readonly message: string;
  /** Its first MiB. */
  readonly text: string;
  /** The maps in it, such as Helm values. `locationOf` knows them. */
  readonly values: readonly Fields[];
  /** Whether the user named the file itself. */
  readonly named: boolean;
}

/** A kustomization that does more than the survey follows. */
interface Unbuilt {
  readonly file: string;
  /** Such as `patches`. */
  readonly changes: readonly string[];
  /** Its own text, and that of its patches. */
  readonly text: string;
}

export interface Survey {
  /** In the namespaces that kustomize, Flux or Argo CD give them, and otherwise as they are written. */
  readonly objects: readonly KubeObject[];
  readonly skipped: readonly SkippedFile[];
  readonly unbuilt: readonly Unbuilt[];
  /** Lists that are one page of a longer one. */
  readonly partialLists: readonly FileLocation[];
  readonly hasFolder: boolean;
}

interface ReadFile extends Pick<SkippedFile, 'file' | 'text' | 'values' | 'named'> {
  readonly objects: readonly KubeObject[];
  readonly error?: InputError;
}

/** Fields of a kustomization that the survey follows, or that change nothing but Secrets and annotations. */
const FOLLOWED = [
  'namespace', 'components', 'configMapGenerator', 'helmCharts',
  'secretGenerator', 'generatorOptions', 'helmGlobals', 'commonAnnotations', 'buildMetadata', 'configurations',
];

/** A file that is named and cannot be parsed throws, as in `readManifests`. One in a folder never does. */
export function surveyManifests(paths: readonly string[]): Survey {
  const surveyor = new Surveyor();
  paths.forEach(path => surveyor.start(path));
  return surveyor.finish();
}

class Surveyor {
  /** By absolute path, like the next two. */
  private readonly files = new Map<string, ReadFile>();
  private readonly folders = new Set<string>();
  private readonly kustomizations = new Map<string, ReadFile>();
  private readonly visited = new Set<string>();
  private readonly partialLists: FileLocation[] = [];

  public start(path: string): void {
    if (path !== '-' && attempt(path, () => fs.statSync(path)).isDirectory()) {
      this.visit(path, true);
    } else if (this.isNew(path, 'file')) {
      const read = this.read(path, true);
      if (read.error && !(read.error instanceof NotManifestsError && read.values.length > 0)) throw read.error;
      this.files.set(resolve(path), read);
    }
  }

  public finish(): Survey {
    const graph = new IncludeGraph(this.folders, new Set(this.kustomizations.keys()));
    const patches = new Set<string>();
    const inputs = new Set<string>();
    const unbuilt: Unbuilt[] = [];
    const generated: Array<[folder: string, objects: KubeObject[]]> = [];
    for (const [folder, { file, text, values: [fields] }] of this.kustomizations) {
      const namespace = namespaceIn(fields.namespace);
      // The kustomization stands for what it generates.
      [...listedIn(fields), basename(file)].forEach(path => graph.include(folder, resolve(folder, path), namespace));
      const own = patchesIn(fields).map(path => resolve(folder, path));
      own.forEach(path => patches.add(path));
      generated.push([resolve(file), generatedObjects(fields, path => {
        inputs.add(resolve(folder, path));
        return this.input(join(dirname(file), path));
      })]);
      const absent = listedIn(fields).filter(path => !fs.existsSync(resolve(folder, path)));
      const changes = [
        ...changesOf(fields).filter(field => !FOLLOWED.includes(field)),
        ...(absent.length > 0 ? ['a remote or missing source'] : []),
      ];
      if (changes.length > 0) {
        unbuilt.push({ file, changes, text: [text, ...own.map(path => this.files.get(path)?.text)].join('\n') });
      }
    }

    const skipped: SkippedFile[] = [];
    const used: Array<[path: string, objects: readonly KubeObject[]]> = [];
    for (const [path, { objects, error, ...read }] of this.files) {
      const isTaken = read.named || graph.isIncluded(path);
      if (!isTaken && inputs.has(path)) continue;
      if (!isTaken && patches.has(path)) {
        skipped.push({ ...read, cause: 'patch', message: `${read.file}: is a patch` });
      } else if (error) {
        skipped.push({
          ...read,
          cause: error instanceof NotManifestsError ? 'no manifest' : 'unreadable',
          message: error.message,
        });
      } else if (!isTaken && this.kustomizations.has(dirname(path))) {
        skipped.push({ ...read, cause: 'unlisted', message: `${read.file}: the kustomization beside it does not list it` });
      } else {
        used.push([path, objects]);
        objects.forEach(object => graph.deployBy(object, path));
      }
    }
    const objects = [
      ...used,
      ...generated,
    ].flatMap(([path, own]) => graph.destinationsOf(path).flatMap(destination => own.map(object => {
      const copy = deployedTo(object, destination);
      return copy === object ? object : locateBy(copy, field => locationOf(object, field));
    })));
    return { objects, skipped, unbuilt, partialLists: this.partialLists, hasFolder: this.folders.size > 0 };
  }

  /** Of a folder that is not `whole`, only what its kustomization lists is read. */
  private visit(path: string, whole: boolean): void {
    const stats = fs.existsSync(path) ? fs.statSync(path) : undefined;
    if (!stats?.isDirectory()) {
      if ((!stats || stats.isFile()) && this.isNew(path, 'file')) this.files.set(resolve(path), this.read(path, false));
      return;
    }
    if (!this.isNew(path, whole ? 'whole' : 'listed')) return;
    this.folders.add(resolve(path));
    const kustomization = this.kustomizationIn(path);
    if (whole || !kustomization) {
      this.entries(path).forEach(entry => this.visit(entry, true));
    }
    const fields = kustomization?.values[0] ?? {};
    for (const listed of [...listedIn(fields), ...patchesIn(fields)]) {
      const target = join(path, relative(path, resolve(path, listed)));
      if (fs.existsSync(target)) this.visit(target, false);
    }
  }

  private entries(folder: string): string[] {
    try {
      return entriesOf(folder);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.files.set(resolve(folder), { file: folder, text: '', values: [], objects: [], named: false, error });
      return [];
    }
  }

  private kustomizationIn(folder: string): ReadFile | undefined {
    const file = KUSTOMIZATION_FILES.map(name => join(folder, name))
      .find(path => fs.existsSync(path) && fs.statSync(path).isFile());
    const read = this.kustomizations.get(resolve(folder)) ?? (file ? this.read(file, false) : undefined);
    if (!read?.values[0] || !isKustomization(read.values[0])) return undefined;
    this.isNew(read.file, 'file');
    this.kustomizations.set(resolve(folder), read);
    return read;
  }

  private isNew(path: string, role: string): boolean {
    // A pipe, such as the shell's <(...), has no real path.
    const stats = fs.existsSync(path) ? fs.statSync(path) : undefined;
    const key = `${role} ${stats?.isFile() || stats?.isDirectory() ? fs.realpathSync(path) : path}`;
    return !this.visited.has(key) && Boolean(this.visited.add(key));
  }

  private input(path: string): { text: string; value?: object } | undefined {
    const stats = fs.existsSync(path) ? fs.statSync(path) : undefined;
    if (!stats?.isFile() || stats.size > MIB) return undefined;
    const { text, values: [value] } = this.files.get(resolve(path)) ?? this.read(path, false);
    return { text, value };
  }

  private read(path: string, named: boolean): ReadFile {
    const file = path === '-' ? STANDARD_INPUT : path;
    const values: Fields[] = [];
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
          this.partialLists.push({ file, line: source.lineAt(document.offset) });
        }
      }
      return { file, text, values, named, objects: extractObjects(source, documents) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { file, text, values, named, objects: [], error };
    }
  }
}

function listedIn({ resources, bases, components }: Fields): string[] {
  return [resources, bases, components].flatMap(textsIn);
}

function patchesIn({ patches, patchesJson6902, patchesStrategicMerge }: Fields): string[] {
  const paths = [patches, patchesJson6902].flatMap(mapsIn).map(({ path }) => path);
  return [paths, patches, patchesStrategicMerge].flatMap(textsIn).filter(path => !path.includes('\n'));
}
