import { extractObjects } from './extract-objects';
import { jsonDocuments } from './json-documents';
import { KubeObject } from '../model/kube-object';
import { Source } from './source';
import { yamlDocuments } from './yaml-documents';

/** The Kubernetes objects in the bytes of one file, in order. Throws an InputError that starts with `sourceName`. */
export function parseManifests(bytes: Buffer, sourceName: string): KubeObject[] {
  const source = new Source(bytes, sourceName);
  return extractObjects(source, jsonDocuments(source) ?? yamlDocuments(source));
}
