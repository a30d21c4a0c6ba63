import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from './input-error';
import { documentsOf } from './parse-manifests';
import { Source } from './source';
import { isPlainObject } from '../model/input';

/** The names under which kustomize looks for its file. */
export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

const LISTS = ['resources', 'bases'];
const LEAVE_OBJECTS_ALONE = ['apiVersion', 'kind', 'metadata', 'sortOptions', ...LISTS];

/**
 * The paths that a kustomization lists, relative to its folder. One that does more is refused,
 * since its files are not what the cluster gets. We do not build it, because that can fetch remote sources.
 */
export function listedPaths(bytes: Buffer, file: string): string[] {
  const fields = documentsOf(new Source(bytes, file)).map(({ value }) => value).find(isPlainObject) ?? {};
  if (!isKustomization(fields)) return [];

  const refuse = (problem: string): never => {
    throw new InputError(`${file}: ${problem}; run kubectl kustomize ${shellWord(dirname(file))} > built.yaml and give that file`);
  };
  const changes = changesOf(fields);
  if (changes.length > 0) refuse(`it has ${changes.join(', ')}, so the files in its folder are not what the cluster gets`);

  const paths = LISTS.flatMap(field => fields[field] ?? []).map(String);
  const absent = paths.find(path => !existsSync(resolve(dirname(file), path)));
  if (absent !== undefined) refuse(`it lists ${JSON.stringify(absent)}, which is remote or missing`);
  return paths;
}

/** Flux's Kustomization is an ordinary object, and often has the same file name. */
export function isKustomization({ apiVersion }: Record<string, unknown>): boolean {
  return String(apiVersion ?? 'kustomize.config.k8s.io/').startsWith('kustomize.config.k8s.io/');
}

/** The fields by which a kustomization does more than list files. */
export function changesOf(fields: Record<string, unknown>): string[] {
  return Object.keys(fields).filter(field => !LEAVE_OBJECTS_ALONE.includes(field) && isSet(fields[field]));
}

function isSet(value: unknown): boolean {
  return typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : value !== '';
}

function shellWord(path: string): string {
  return /^[\w./\\:@+-]+$/.test(path) ? path : `'${path.replaceAll('\'', '\'\\\'\'')}'`;
}
