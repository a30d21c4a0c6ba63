// How the readers name what they could not make out.
import { FileLocation, locationOf } from '../../kube/files';
import { describeRef, KubeObject, refOf } from '../../kube/object';
import { Malformed } from '../../kube/object-set';

export const describeLocation = ({ file, line }: FileLocation): string => `${file}:${line}`;

export function describeObject(object: KubeObject): string {
  const location = locationOf(object);
  return `${describeRef(refOf(object))}${location ? ` (${describeLocation(location)})` : ''}`;
}

export const malformedGap = ({ object, misfit }: Malformed): string =>
  `${describeObject(object)}: ${misfit}; correct it`;
