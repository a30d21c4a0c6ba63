import { TenantSet } from './tenant-set';
import { Sharing, TenantNetwork } from './types';
import { TenantModel } from '../../model/types';
import { Conformance } from '../../readings/conformance';
import { Reach } from '../../readings/network/reach';
import { groupBy, unlessEmpty } from '../../util/collections';

export interface Paths {
  readonly network: TenantNetwork;
  readonly sharing: Sharing[];
}

/** Each tenant's connections to the others. */
export function pathsByTenant({ model, objects }: Conformance): Map<TenantModel, Paths> {
  const reach = new Reach(model, objects);
  const links = reach.connections().map(({ from, to, reasons }) => ({
    from,
    to,
    guess: reasons.every(({ isGuess }) => isGuess) ? reasons[0].rules : undefined,
  }));
  const [bySender, byReceiver] = [groupBy(links, ({ from }) => from), groupBy(links, ({ to }) => to)];
  const senders = new TenantSet(model.tenants.filter((tenant) => reach.isOpen(tenant, 'egress')));
  const receivers = new TenantSet(model.tenants.filter((tenant) => reach.isOpen(tenant, 'ingress')));

  return new Map(
    model.tenants.map((tenant) => {
      const [sendsAnywhere, acceptsAnyone] = [reach.isOpen(tenant, 'egress'), reach.isOpen(tenant, 'ingress')];
      const [out, into] = [bySender.get(tenant) ?? [], byReceiver.get(tenant) ?? []];
      const ends = (some: typeof links, end: 'from' | 'to', isGuess: boolean): TenantSet =>
        new TenantSet(some.filter(({ guess }) => Boolean(guess) === isGuess).map((link) => link[end]));
      const sets: Array<[what: string, set: TenantSet | false, isGuess?: true]> = [
        ['a path out, to', ends(out, 'to', false)],
        ['a path in, from', ends(into, 'from', false)],
        ['an address range may be a path out, to', ends(out, 'to', true), true],
        ['an address range may be a path in, from', ends(into, 'from', true), true],
        ['unlimited egress, to', sendsAnywhere && receivers],
        ['unlimited ingress, from', acceptsAnyone && senders],
      ];
      const sharing = sets.flatMap(([what, set, isGuess]): Sharing[] =>
        set ? [{ layer: 'network', what, isGuess, ...set.seenBy(tenant) }] : [],
      );
      const guesses = out.flatMap(({ to, guess }) => (guess ? [{ tenant: to.name, rules: guess }] : []));
      const reaches = out.map(({ to }) => to.name).sort();
      return [tenant, { network: { sendsAnywhere, acceptsAnyone, reaches, guesses: unlessEmpty(guesses) }, sharing }];
    }),
  );
}
