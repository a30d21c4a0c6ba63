import { gitOpsAnnotations, Retention, Wave } from './gitops';
import { KubeObject, Labels } from '../kube/object';
import { LABELS, Stage } from '../model/names';
import { ClusterModel } from '../model/types';

export type Producer<T> = (model: ClusterModel) => T;

/**
 * One Kubernetes object. Its identity is known as soon as a call makes it necessary;
 * its body is read from the finished model.
 *
 * It says no by a value, never by an omission: a field that is left out stays with whichever manager applied it before,
 * and an object that is left out stays until something prunes it.
 */
export interface Manifest {
  /** The construct id, unique among the objects of its cluster, pool or tenant. Users patch by it. */
  readonly id: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly stage: Stage;
  /** Set where Argo CD is to apply it apart from the rest of its stage. */
  readonly wave?: Wave;
  /** By default it is pruned once it has left the declaration. */
  readonly retention?: Retention;
  readonly labels?: Labels;
  readonly annotations?: Readonly<Record<string, string | undefined | Producer<string | undefined>>>;
  /** Top-level fields, such as `spec`. */
  readonly fields?: Readonly<Record<string, Producer<unknown>>>;
}

/**
 * The object, with each part of its body as `read` gives it: a value, or something that cdk8s resolves to one later.
 */
export function objectOf(manifest: Manifest, read: (produce: Producer<unknown>) => unknown): KubeObject {
  const {
    apiVersion,
    kind,
    name,
    namespace,
    stage,
    wave = stage,
    retention = 'pruned',
    labels,
    annotations,
    fields,
  } = manifest;
  const readInto = (
    target: Record<string, unknown>,
    values: Readonly<Record<string, string | undefined | Producer<unknown>>> = {},
  ): void => {
    for (const key of Object.keys(values)) {
      const given = values[key];
      const value = typeof given === 'function' ? read(given) : given;
      if (value !== undefined) {
        target[key] = value;
      }
    }
  };
  const metadata = { name, namespace, labels: Object.assign({}, labels, { [LABELS.stage]: stage }), annotations: {} };
  const object = { apiVersion, kind, metadata };
  readInto(metadata.annotations, gitOpsAnnotations(wave, retention));
  readInto(metadata.annotations, annotations);
  readInto(object, fields);
  return object;
}
