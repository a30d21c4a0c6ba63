import { Sharing, TenantSample } from './types';
import { trustKey } from '../../model/holdings';
import { TenantModel } from '../../model/types';
import { groupBy } from '../../util/collections';

const NAMES_SHOWN = 6;

export type Member = Pick<TenantModel, 'name' | 'trustDomain'>;

/** Some tenants, which any tenant can have split into those it trusts and outsiders without a walk over all of them. */
export class TenantSet {
  private readonly byTrust: ReadonlyMap<string, readonly Member[]>;
  private readonly list: readonly string[];
  private readonly names: ReadonlySet<string>;

  constructor(public readonly members: readonly Member[]) {
    this.byTrust = groupBy(members, trustKey);
    this.list = members.map(({ name }) => name);
    this.names = new Set(this.list);
  }

  public seenBy(tenant: Member): Pick<Sharing, 'trusted' | 'outsiders' | 'members'> {
    const own = this.byTrust.get(trustKey(tenant)) ?? [];
    const trusted: TenantSample = {
      count: own.length - Number(this.names.has(tenant.name)),
      names: own
        .slice(0, NAMES_SHOWN + 1)
        .map(({ name }) => name)
        .filter((name) => name !== tenant.name)
        .slice(0, NAMES_SHOWN),
    };
    const names: string[] = [];
    for (const domain of this.byTrust.values()) {
      if (names.length === NAMES_SHOWN) {
        break;
      }
      names.push(...(domain === own ? [] : domain.slice(0, NAMES_SHOWN - names.length).map(({ name }) => name)));
    }
    return { trusted, outsiders: { count: this.members.length - own.length, names }, members: this.list };
  }
}
