import { Snapshot } from './snapshot/snapshot';
import { readModel, RecordError } from '../../model/records';
import { ClusterModel } from '../../model/types';
import { Synthesized } from '../synthesized';

/** The declaration that the cluster carries. Where its records are damaged, an output to compare with stands in, and the comparison names the damage. */
export function recordsIn(snapshot: Snapshot, against?: Synthesized): ClusterModel | undefined {
  try {
    return readModel([...snapshot.all('ConfigMap'), ...snapshot.all('ResourceQuota')]);
  } catch (error) {
    if (against && error instanceof RecordError) {
      return against.model;
    }
    throw error;
  }
}
