export { EmptySourceError } from './extract-objects';
export { InputError } from './input-error';
export type { KubeMetadata, KubeObject } from '../model/kube-object';
export { locationOf } from './locations';
export type { FileLocation } from './locations';
export type { FieldPath } from './outline';
export { parseManifests } from './parse-manifests';
export { readJson, readManifests } from './read-manifests';
export { STANDARD_INPUT } from './source';
