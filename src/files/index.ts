export { EmptySourceError } from './extract-objects';
export { InputError } from './input-error';
export type { KubeMetadata, KubeObject } from '../model/kube-object';
export { parseManifests } from './parse-manifests';
export { readManifests } from './read-manifests';
