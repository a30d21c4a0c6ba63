// What an object other than a pod takes of a ResourceQuota. Only a quota without scopes counts it.
import { isOfKind } from './decode';
import { pluralOf, Typed } from './kinds';
import { groupOf, KubeObject } from './object';
import { parseQuantity } from './quantity';
import { Charges } from './quota';

export function volumeClaimCharges({ spec }: Pick<Typed<'PersistentVolumeClaim'>, 'spec'>): Charges {
  return [
    ['persistentvolumeclaims', 1],
    ['count/persistentvolumeclaims', 1],
    ['requests.storage', parseQuantity(spec?.resources?.requests?.storage ?? 0)],
  ];
}

function serviceCharges({ spec = {} }: Typed<'Service'>): Charges {
  const isBalanced = spec.type === 'LoadBalancer';
  const takesNodePorts = spec.type === 'NodePort' || (isBalanced && spec.allocateLoadBalancerNodePorts !== false);
  return [
    ['services.loadbalancers', Number(isBalanced)],
    ['services.nodeports', takesNodePorts ? (spec.ports?.length ?? 0) : 0],
  ];
}

/** A Pod has none here, since `podCharges` counts it. */
export function objectCharges(object: KubeObject): Charges {
  const [plural, group] = [pluralOf(object.kind), groupOf(object)];
  if (group !== '') {
    return [[`count/${plural}.${group}`, 1]];
  }
  if (isOfKind(object, 'PersistentVolumeClaim')) {
    return volumeClaimCharges(object);
  }
  if (object.kind === 'Pod') {
    return [];
  }
  return [[plural, 1], [`count/${plural}`, 1], ...(isOfKind(object, 'Service') ? serviceCharges(object) : [])];
}
