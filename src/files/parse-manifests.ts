import { extractObjects } from './extract-objects';
import { jsonDocuments } from './json-documents';
import { Document, Source } from './source';
import { yamlDocuments } from './yaml-documents';
import { KubeObject } from '../model/kube-object';

/** The Kubernetes objects in the bytes of one file, in order. Throws an InputError that starts with `sourceName`. */
export function parseManifests(bytes: Buffer, sourceName: string): KubeObject[] {
  const source = new Source(bytes, sourceName);
  return extractObjects(source, documentsOf(source));
}

export function documentsOf(source: Source): Document[] {
  return jsonDocuments(source) ?? yamlDocuments(source);
}
