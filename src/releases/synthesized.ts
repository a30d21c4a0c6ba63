import { isEarlier, renderAsWritten } from '.';
import { readModel } from './records';
import { readManifests } from '../kube/files';
import { KubeObject } from '../kube/object';
import { identityOf } from '../kube/object-set';
import { ClusterModel } from '../model/types';
import { InputError } from '../util/input-error';

/** One cluster's synthesized output: the objects as they stand, and the declaration that their records carry. */
export interface Synthesized {
  readonly objects: readonly KubeObject[];
  readonly model: ClusterModel;
}

/** Reads a file, a folder or `-`. */
export function readSynthesized(path: string): Synthesized {
  return synthesizedFrom(path, readManifests([path]));
}

/** @param path where the objects came from, for messages */
export function synthesizedFrom(path: string, objects: readonly KubeObject[]): Synthesized {
  const model = readModel(objects);
  if (!model) {
    throw new InputError(
      `${path}: no GpuCluster's records are among these ${objects.length} objects; ` +
        'give the file or folder that it was synthesized to',
    );
  }
  return { objects, model };
}

/** What the release behind an output would write for a changed model. An earlier one's CEL comes from that output. */
export function synthesizedLike(output: Synthesized, model: ClusterModel): Synthesized {
  const policies = isEarlier(model.settings)
    ? output.objects.filter(({ kind }) => kind.endsWith('AdmissionPolicy'))
    : [];
  const stored = new Map(policies.map((policy) => [identityOf(policy), policy]));
  return { model, objects: renderAsWritten(model).map(({ object }) => stored.get(identityOf(object)) ?? object) };
}
