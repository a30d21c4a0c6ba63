// The edge at which an object gets its type.
import { copyOrigin } from './files/locations';
import { Kind, kindOf, KINDS, Typed } from './kinds';
import { KubeObject } from './object';
import { Misfit, Shape, shaped } from './shapes/shape';

/** The object without its null fields, or the first field of the wrong type. An unknown kind stays as it is. */
export function decode(object: KubeObject): KubeObject | Misfit {
  const kind = kindOf(object);
  const decoded = kind ? (shaped<Shape>(object, KINDS[kind].shape) as KubeObject | Misfit) : object;
  if (decoded !== object && !(decoded instanceof Misfit)) {
    copyOrigin(object, decoded);
  }
  return decoded;
}

/** Only for an object that `decode` returned, that we rendered, or that an API server has validated. */
export function isOfKind<K extends Kind>(object: KubeObject, ...kinds: K[]): object is KubeObject & Typed<K> {
  return kinds.includes(kindOf(object) as K);
}
