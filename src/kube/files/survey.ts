// Reads whatever it can of files and folders that were not written for us, and says what it passed over.
import { basename, dirname, join, resolve } from 'node:path';
import { NotManifestsError } from './extract-objects';
import { generatedObjects } from './generators';
import { absentSourceOf, changesOf, listedIn, patchesIn } from './kustomization';
import { deployedTo, IncludeGraph } from './kustomize-tree';
import { MIB } from './limits';
import { FileLocation, locateBy, locationOf } from './locations';
import { namespaceIn } from './variables';
import { ReadFile, readFile, statsOf, Walker } from './walk';
import { Fields } from '../../util/data';
import { KubeObject } from '../object';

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

interface SurveyedFile extends ReadFile {
  readonly named: boolean;
}

/** Fields of a kustomization that the survey follows, or that change nothing but Secrets and annotations. */
const FOLLOWED = [
  'namespace',
  'components',
  'configMapGenerator',
  'helmCharts',
  'secretGenerator',
  'generatorOptions',
  'helmGlobals',
  'commonAnnotations',
  'buildMetadata',
  'configurations',
];

/** A file that is named and cannot be parsed throws, as in `readManifests`. One in a folder never does. */
export function surveyManifests(paths: readonly string[]): Survey {
  const walker = new Walker((_, folder) => folder !== 'listed');
  const [files, kustomizations] = [new Map<string, SurveyedFile>(), new Map<string, ReadFile>()];
  for (const { path, read, as, isRepeat } of paths.flatMap((each) => [...walker.walk(each)])) {
    if (as === 'kustomization') {
      kustomizations.set(resolve(dirname(path)), read);
    } else if (!isRepeat) {
      const mayHoldValues = read.error instanceof NotManifestsError && read.values.length > 0;
      if (as === 'named' && read.error && !mayHoldValues) throw read.error;
      files.set(resolve(path), { ...read, named: as === 'named' });
    }
  }
  return new Tree(files, kustomizations, walker.folders).survey();
}

/** What the kustomizations among some files make of the others. Every key is an absolute path. */
class Tree {
  private readonly graph: IncludeGraph;
  private readonly patches = new Set<string>();
  /** The files from which a kustomization generates objects. */
  private readonly inputs = new Set<string>();
  private readonly generated = new Map<string, readonly KubeObject[]>();
  private readonly unbuilt: Unbuilt[] = [];

  constructor(
    private readonly files: ReadonlyMap<string, SurveyedFile>,
    /** By folder. */
    private readonly kustomizations: ReadonlyMap<string, ReadFile>,
    private readonly folders: ReadonlySet<string>,
  ) {
    this.graph = new IncludeGraph(folders, new Set(kustomizations.keys()));
    kustomizations.forEach((kustomization, folder) => this.follow(kustomization, folder));
  }

  public survey(): Survey {
    const skipped: SkippedFile[] = [];
    const used = new Map<string, readonly KubeObject[]>();
    for (const [path, read] of this.files) {
      const { file, text, values, named, objects } = read;
      const isTaken = named || this.graph.isIncluded(path);
      if (!isTaken && this.inputs.has(path)) continue;
      const why = this.whySkipped(path, read, isTaken);
      if (why) {
        skipped.push({ file, text, values, named, ...why });
      } else {
        used.set(path, objects);
        objects.forEach((object) => this.graph.deployBy(object, path));
      }
    }
    return {
      objects: [...used, ...this.generated].flatMap(([path, objects]) => this.deployed(path, objects)),
      skipped,
      unbuilt: this.unbuilt,
      partialLists: [...this.files.values()].flatMap(({ partialLists }) => partialLists),
      hasFolder: this.folders.size > 0,
    };
  }

  private follow({ file, text, values }: ReadFile, folder: string): void {
    const [fields] = values;
    // The kustomization stands for what it generates.
    for (const path of [...listedIn(fields), basename(file)]) {
      this.graph.include(folder, resolve(folder, path), namespaceIn(fields.namespace));
    }
    const patches = patchesIn(fields).map((path) => resolve(folder, path));
    patches.forEach((path) => this.patches.add(path));
    const generated = generatedObjects(fields, (path) => {
      this.inputs.add(resolve(folder, path));
      return this.input(join(dirname(file), path));
    });
    this.generated.set(resolve(file), generated);

    const changes = changesOf(fields).filter((field) => !FOLLOWED.includes(field));
    if (absentSourceOf(fields, folder) !== undefined) changes.push('a remote or missing source');
    if (changes.length > 0) {
      const texts = [text, ...patches.map((path) => this.files.get(path)?.text)];
      this.unbuilt.push({ file, changes, text: texts.join('\n') });
    }
  }

  private input(path: string): { text: string; value?: object } | undefined {
    const stats = statsOf(path);
    if (!stats?.isFile() || stats.size > MIB) return undefined;
    const { text, values } = this.files.get(resolve(path)) ?? readFile(path);
    return { text, value: values[0] };
  }

  private whySkipped(
    path: string,
    { file, error }: ReadFile,
    isTaken: boolean,
  ): Pick<SkippedFile, 'cause' | 'message'> | undefined {
    if (!isTaken && this.patches.has(path)) {
      return { cause: 'patch', message: `${file}: is a patch` };
    }
    if (error) {
      return { cause: error instanceof NotManifestsError ? 'no manifest' : 'unreadable', message: error.message };
    }
    if (!isTaken && this.kustomizations.has(dirname(path))) {
      return { cause: 'unlisted', message: `${file}: the kustomization beside it does not list it` };
    }
    return undefined;
  }

  /** A file's objects, once for each namespace in which it ends up. */
  private deployed(path: string, objects: readonly KubeObject[]): KubeObject[] {
    return this.graph.destinationsOf(path).flatMap((destination) =>
      objects.map((object) => {
        const copy = deployedTo(object, destination);
        return copy === object ? object : locateBy(copy, (field) => locationOf(object, field));
      }),
    );
  }
}
