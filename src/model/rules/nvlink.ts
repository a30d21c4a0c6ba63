import { NVLINK } from '../../nvidia/nvlink';
import { about, ModelFinding } from '../findings';
import { holdingsOf } from '../holdings';
import { holdsNvLink } from '../nvlink';
import { ClusterModel } from '../types';

export function* nvLinkFindings(model: ClusterModel): Iterable<ModelFinding> {
  for (const tenant of model.tenants.filter(({ allowed }) => allowed.deviceClasses.includes(NVLINK.channelClass))) {
    if (!holdsNvLink(holdingsOf(model, tenant))) {
      yield about(
        'tenant',
        tenant,
        'channel-uncapped',
        `any pod of its can claim ${NVLINK.channelClass}, of which a node has one, and so block a neighbour; ` +
          'remove it from allowedDeviceClasses, and set multiNodeNvLink on the pool',
      );
    }
  }
}
