import { TenantSet } from './tenant-set';
import { Sharing, TenantNetwork } from './types';
import { groupBy } from '../../model/collections';
import { TenantModel } from '../../model/types';
import { Conformance } from '../conformance';
import { Reach } from '../network/reach';

export interface Paths {
  readonly network: TenantNetwork;
  readonly sharing: Sharing[];
}

/** Each tenant's connections to the others. */
export function pathsByTenant({ model, objects }: Conformance): Map<TenantModel, Paths> {
  const reach = new Reach(model, objects);
  const outgoing = reach.connections();
  const incoming = groupBy([...outgoing].flatMap(([from, targets]) => targets.map((to) => ({ from, to }))), ({ to }) => to.name);
  const senders = new TenantSet(model.tenants.filter((tenant) => reach.isOpen(tenant, 'egress')));
  const receivers = new TenantSet(model.tenants.filter((tenant) => reach.isOpen(tenant, 'ingress')));

  return new Map([...outgoing].map(([tenant, reaches]) => {
    const [sendsAnywhere, acceptsAnyone] = [reach.isOpen(tenant, 'egress'), reach.isOpen(tenant, 'ingress')];
    const sets: Array<[string, TenantSet | false]> = [
      ['a path out, to', new TenantSet(reaches)],
      ['a path in, from', new TenantSet((incoming.get(tenant.name) ?? []).map(({ from }) => from))],
      ['unlimited egress, to', sendsAnywhere && receivers],
      ['unlimited ingress, from', acceptsAnyone && senders],
    ];
    const sharing = sets.flatMap(([what, set]): Sharing[] => (set ? [{ layer: 'network', what, ...set.seenBy(tenant) }] : []));
    return [tenant, { network: { sendsAnywhere, acceptsAnyone, reaches: reaches.map(({ name }) => name).sort() }, sharing }];
  }));
}
