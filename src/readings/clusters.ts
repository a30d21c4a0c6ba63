// Tells apart the clusters in a folder that one app wrote.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { EmptySourceError, readManifests } from '../kube/files';
import { KubeObject } from '../kube/object';
import { isOurs } from '../model/names';
import { isClusterRecord } from '../model/records';
import { Synthesized, synthesizedFrom } from '../releases/synthesized';
import { listSome, sortedBy } from '../util/collections';
import { show } from '../util/data';
import { InputError } from '../util/input-error';

export const nameOf = ({ model }: Synthesized): string => model.settings.name;

/** Objects by the absolute path of their file. */
type Files = ReadonlyMap<string, readonly KubeObject[]>;

/** Every cluster in a file, a folder or `-`, sorted by name. */
export function readClusters(path: string): Synthesized[] {
  return clustersIn(path, readFiles(path));
}

/** The same for the output that a change starts from, which has no cluster if it is missing or holds no objects. */
export function readEarlierClusters(path: string): Synthesized[] {
  try {
    const files = path === '-' || existsSync(path) ? readFiles(path) : new Map<string, never[]>();
    return [...files.values()].every((objects) => objects.length === 0) ? [] : clustersIn(path, files);
  } catch (error) {
    if (error instanceof EmptySourceError) {
      return [];
    }
    throw error;
  }
}

function readFiles(path: string): Files {
  const files = new Map<string, readonly KubeObject[]>();
  readManifests([path], (file, objects) => files.set(resolve(file), objects));
  return files;
}

function clustersIn(path: string, files: Files): Synthesized[] {
  const recordFiles = [...files].filter(([, own]) => own.some(isClusterRecord)).map(([file]) => file);
  if (recordFiles.length < 2) {
    return [synthesizedFrom(path, [...files.values()].flat())];
  }

  const owners = new Map([...files.keys()].map((file) => [file, recordFileOf(file, recordFiles)]));
  const stray = [...files].find(([file, own]) => owners.get(file) === undefined && own.some(isOurs));
  if (stray) {
    throw new InputError(
      `${stray[0]}: nothing tells which of the clusters in ${path} its objects belong to; ` +
        'give each cluster a file or a folder of its own',
    );
  }
  // A file of no cluster's, such as a chart of workloads, may be applied to any of them.
  const clusters = recordFiles.map((recordFile) =>
    synthesizedFrom(
      recordFile,
      [...files].flatMap(([file, own]) => ((owners.get(file) ?? recordFile) === recordFile ? own : [])),
    ),
  );
  const names = clusters.map(nameOf);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) {
    throw new InputError(`${path}: several clusters are named ${show(repeated)}; give the file or folder of one`);
  }
  return sortedBy(clusters, nameOf);
}

/**
 * A file belongs to a cluster if it has that cluster's record, or if the nearest folder with any record has only that
 * one.
 */
function recordFileOf(file: string, recordFiles: readonly string[]): string | undefined {
  for (const holder of pathsAbove(file)) {
    const inside = recordFiles.filter((recordFile) => pathsAbove(recordFile).includes(holder));
    if (inside.length > 0) {
      return inside.length === 1 ? inside[0] : undefined;
    }
  }
  return undefined;
}

/** The path itself, and then each folder that it is in. */
function pathsAbove(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...pathsAbove(dirname(path))];
}

/** The cluster of that name, or all of them if no name is given. Throws rather than return none. */
export function chooseClusters(path: string, clusters: readonly Synthesized[], name?: string): Synthesized[] {
  const chosen = clusters.filter((cluster) => nameOf(cluster) === (name ?? nameOf(cluster)));
  if (chosen.length === 0) {
    throw new InputError(`${path}: there is no cluster ${show(name)}; use one of ${listSome(clusters.map(nameOf))}`);
  }
  return chosen;
}
