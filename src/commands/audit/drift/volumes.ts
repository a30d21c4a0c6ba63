// Free volumes that Kubernetes offers to tenants' claims, and that admission keeps from them.
import { refOf } from '../../../kube/object';
import { LABELS } from '../../../model/names';
import { ClusterModel } from '../../../model/types';
import { ClusterView } from '../../../readings/estate/view';
import { groupBy, listSome } from '../../../util/collections';
import { AuditFinding, finding } from '../findings';

export function* unreservedVolumes({ snapshot }: ClusterView, { tenants }: ClusterModel): Iterable<AuditFinding> {
  if (tenants.every(({ enforcement }) => enforcement.admission === 'OFF')) {
    return;
  }
  const openClasses = new Set(tenants.flatMap(({ allowed }) => allowed.volumeClasses));
  const free = snapshot
    .all('PersistentVolume')
    .filter(({ metadata, spec }) => !spec?.claimRef && !metadata.labels?.[LABELS.givenTo]);
  for (const [className, volumes] of groupBy(free, ({ spec }) => spec?.storageClassName ?? '')) {
    if (!openClasses.has(className)) {
      yield finding(
        'volume-unreserved',
        volumes.map(refOf),
        `no tenant may have the free volumes ${listSome(volumes.map(({ metadata }) => metadata.name))}, so a claim ` +
          `${className ? `of class ${className}` : 'without a class'} that fits one would wait`,
        "set each volume's spec.claimRef to the claim that it is for, or list its class in allowedVolumeClasses",
      );
    }
  }
}
