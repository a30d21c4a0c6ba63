// What a namespace may use of each pool: from its quota, or else from what it uses.
import { ImportedPool } from './pools';
import { groupBy, sum } from '../../model/collections';
import { amountsIn, indexOf } from '../../model/holdings';
import { resourceQuotaKey } from '../../model/names';
import { parseQuantity } from '../../model/quantity';
import { Counts, PoolModel } from '../../model/types';
import { capacityOf, Unit, unitOf, unitsOf } from '../../model/units';
import { PodFacts } from '../audit/snapshot/pods';
import { ClusterView } from '../audit/view';
import { isUnscoped } from '../resource-quotas';
import { selects } from '../scheduling';
import { Typed } from '../shapes';

export interface ImportedGrant {
  readonly pool: PoolModel;
  /** By unit. */
  readonly amounts: Counts;
  readonly isDefault: boolean;
}

interface Grants {
  readonly grants: readonly ImportedGrant[];
  /** What a person has to decide about them. */
  readonly decisions: readonly string[];
  /** Resources that it uses or may use, and that no pool offers. */
  readonly unserved: readonly string[];
}

interface Source {
  readonly pool: ImportedPool;
  readonly unit: Unit;
}

/** The lowest cap under any of these keys. A quota with a scope caps only some pods, so it does not count. */
export function capIn(quotas: ReadonlyArray<Typed<'ResourceQuota'>>, ...keys: string[]): number | undefined {
  const caps = quotas.filter(isUnscoped)
    .flatMap(({ spec }) => keys.map((key) => parseQuantity(spec?.hard?.[key] ?? ''))).filter((cap) => cap >= 0);
  return caps.length > 0 ? Math.min(...caps) : undefined;
}

export class GrantFinder {
  private readonly sources: ReadonlyMap<string, Source[]>;
  private readonly poolsByNode: ReadonlyMap<string, ImportedPool>;

  constructor(private readonly view: ClusterView, private readonly pools: readonly ImportedPool[]) {
    this.sources = groupBy(pools.flatMap((pool) => unitsOf(pool.model).map((unit) => ({ pool, unit }))), ({ unit }) => unit.resource);
    this.poolsByNode = new Map(pools.flatMap((pool) => pool.nodes.map(({ name }) => [name, pool])));
  }

  public grantsOf(namespace: string, pods: readonly PodFacts[], quotas: ReadonlyArray<Typed<'ResourceQuota'>>): Grants {
    const recorded = this.recorded(namespace);
    if (recorded) {
      return { grants: recorded, decisions: [], unserved: [] };
    }
    const capped = quotas.flatMap(({ spec }) => Object.keys(spec?.hard ?? {})).map((key) => key.replace(/^requests\./, ''));
    const resources = new Set([...pods.flatMap((pod) => this.view.gpusOf(pod)), ...capped.filter(this.view.isGpu)]);
    const amounts = new Map<PoolModel, Counts>();
    const [decisions, unserved]: string[][] = [[], []];
    let usual: PoolModel | undefined;
    for (const resource of [...resources].sort()) {
      const cap = capIn(quotas, resourceQuotaKey(resource));
      const parts = this.partsOf(resource, pods, cap);
      for (const { pool: { model }, unit, amount } of parts) {
        amounts.set(model, { ...amounts.get(model), [unit.id]: amount });
      }
      usual ??= parts.length > 1 ? parts[0].pool.model : undefined;
      const total = sum(parts.map(({ amount }) => amount));
      if (parts.length === 0) {
        unserved.push(...cap === 0 ? [] : [resource]);
      } else if (cap === undefined) {
        decisions.push(`no quota caps its ${resource}, so the grant is what it uses now.`);
      } else if (total < cap || (this.sources.get(resource) ?? []).length > 1) {
        decisions.push(`its quota is ${cap} ${resource} on any node. Grants are per pool, and these give ${total}.`);
      }
    }
    return { grants: [...amounts].map(([pool, counts]) => ({ pool, amounts: counts, isDefault: pool === usual })), decisions, unserved };
  }

  /** Each pool first gets what is used there. The rest of a quota goes to those pools, or to the largest if none is used. */
  private partsOf(resource: string, pods: readonly PodFacts[], cap: number | undefined): Array<Source & { amount: number }> {
    const sources = this.sources.get(resource) ?? [];
    const use = new Map<ImportedPool | undefined, number>();
    for (const pod of pods.filter(({ devices }) => devices?.[resource])) {
      const pool = pod.node ? this.poolsByNode.get(pod.node) : sources.find((source) => selects(pod, source.pool.nodes[0]))?.pool;
      use.set(pool, (use.get(pool) ?? 0) + (pod.devices?.[resource] ?? 0));
    }
    const all = sources.map((source) => ({ ...source, used: use.get(source.pool) ?? 0, room: capacityOf(source.pool.model, source.unit), amount: 0 }))
      .sort((a, b) => b.used - a.used || Number(a.unit.shared) - Number(b.unit.shared) || b.room - a.room);
    const parts = all.filter(({ used }, index) => used > 0 || index === 0);
    let left = Math.floor(cap ?? sum(parts.map(({ used }) => used)));
    for (const limit of ['used', 'room'] as const) {
      for (const part of parts) {
        const more = Math.min(left, Math.min(part[limit], part.room) - part.amount);
        part.amount += more;
        left -= more;
      }
    }
    return parts.filter(({ amount }) => amount > 0);
  }

  /** Our own quotas do not name their pools, so these come from the tenant's record on one of them. */
  private recorded(namespace: string): ImportedGrant[] | undefined {
    const { records } = this.view;
    return records && indexOf(records).tenantsByNamespace.get(namespace)?.grants.flatMap((grant) => {
      const pool = this.pools.find(({ model }) => model.name === grant.pool)?.model;
      const amounts = Object.entries(amountsIn(grant, namespace)).flatMap(([id, amount]) => {
        const unit = pool && unitOf(pool, id);
        return unit ? [[id, Math.min(amount, capacityOf(pool, unit))] as const] : [];
      });
      return pool && amounts.length > 0 ? [{ pool, amounts: Object.fromEntries(amounts), isDefault: grant.isDefault }] : [];
    });
  }
}
