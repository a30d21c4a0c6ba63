// What one kustomization says.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Fields, isPlainObject } from '../../util/data';
import { InputError } from '../../util/input-error';

/** The names under which kustomize looks for its file. */
export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

const LEAVE_OBJECTS_ALONE = ['apiVersion', 'kind', 'metadata', 'sortOptions', 'resources', 'bases'];

export const mapsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isPlainObject) : []);
export const textsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];

export function listedIn({ resources, bases, components }: Fields): string[] {
  return [resources, bases, components].flatMap((paths) => paths ?? []).map(String);
}

export function patchesIn({ patches, patchesJson6902, patchesStrategicMerge }: Fields): string[] {
  const paths = [patches, patchesJson6902].flatMap(mapsIn).map(({ path }) => path);
  return [paths, patches, patchesStrategicMerge].flatMap(textsIn).filter((path) => !path.includes('\n'));
}

export function absentSourceOf(fields: Fields, folder: string): string | undefined {
  return listedIn(fields).find((path) => !existsSync(resolve(folder, path)));
}

/**
 * Throws for a kustomization that does more than list files, since they are then not what the cluster gets.
 * We do not build it, because that can fetch remote sources.
 */
export function checkOnlyLists(fields: Fields, file: string): void {
  const folder = dirname(file);
  const refuse = (problem: string): never => {
    throw new InputError(
      `${file}: ${problem}; run kubectl kustomize ${shellWord(folder)} > built.yaml and give that file`,
    );
  };
  const changes = changesOf(fields);
  if (changes.length > 0) {
    refuse(`it has ${changes.join(', ')}, so the files in its folder are not what the cluster gets`);
  }
  const absent = absentSourceOf(fields, folder);
  if (absent !== undefined) refuse(`it lists ${JSON.stringify(absent)}, which is remote or missing`);
}

/** Flux's Kustomization is an ordinary object, and often has the same file name. */
export function isKustomization({ apiVersion }: Fields): boolean {
  return String(apiVersion ?? 'kustomize.config.k8s.io/').startsWith('kustomize.config.k8s.io/');
}

/** The fields by which a kustomization does more than list files. */
export function changesOf(fields: Fields): string[] {
  return Object.keys(fields).filter((field) => !LEAVE_OBJECTS_ALONE.includes(field) && isSet(fields[field]));
}

function isSet(value: unknown): boolean {
  return typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : value !== '';
}

function shellWord(path: string): string {
  return /^[\w./\\:@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
