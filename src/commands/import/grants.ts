// What a namespace may use of each pool: from its queues or its quota, or else from what it uses.
import { grouped, GroupNames, ImportedGrant } from './groups';
import { ImportedPool } from './pools';
import { poolsByFlavor } from './queues';
import { Typed } from '../../kube/kinds';
import { Counts, describeRef, refOf } from '../../kube/object';
import { isUnscoped, limitsOf, lowestCap, resourceQuotaKey } from '../../kube/quota';
import { selects } from '../../kube/scheduling';
import { untolerated } from '../../kube/taints';
import { grantName } from '../../model/groups';
import { amountsIn, indexOf } from '../../model/holdings';
import { PoolModel } from '../../model/types';
import { capacityOf, Unit, unitOf, unitsOf } from '../../model/units';
import { mostTogether, reachableQuotasOf } from '../../readings/estate/queues';
import { PodFacts } from '../../readings/estate/snapshot/pods';
import { ClusterView } from '../../readings/estate/view';
import { groupBy, listSome, sortedUnique, sum } from '../../util/collections';

interface Grants {
  readonly grants: readonly ImportedGrant[];
  /** What a person has to decide about them. */
  readonly decisions: readonly string[];
  /** What it uses or may use, and gets no grant for. */
  readonly leftOut: readonly string[];
}

/** One pool's supply of one resource. */
interface Source {
  readonly pool: ImportedPool;
  readonly unit: Unit;
  readonly room: number;
}

interface Part {
  readonly source: Source;
  used: number;
  /** The most that its queues can admit there. */
  queued: number;
  amount: number;
}

const resourceOfKey = (key: string): string => key.replace(/^requests\./, '');

export class GrantFinder {
  /** By resource, with whole GPUs and the largest pool first. */
  private readonly sources = new Map<string, Map<ImportedPool | undefined, Source>>();
  private readonly poolsByNode: ReadonlyMap<string, ImportedPool>;
  private readonly poolsByName: ReadonlyMap<string, PoolModel>;
  private readonly poolsByFlavor: ReadonlyMap<string, readonly ImportedPool[]>;
  private readonly reachable = new Map<string, readonly Source[]>();
  private readonly names: GroupNames;

  constructor(
    private readonly view: ClusterView,
    pools: readonly ImportedPool[],
  ) {
    const all = pools
      .flatMap((pool) => unitsOf(pool.model).map((unit) => ({ pool, unit, room: capacityOf(pool.model, unit) })))
      .sort((a, b) => Number(a.unit.shared) - Number(b.unit.shared) || b.room - a.room);
    for (const [resource, sources] of groupBy(all, ({ unit }) => unit.resource)) {
      this.sources.set(resource, new Map(sources.map((source) => [source.pool, source])));
    }
    this.poolsByNode = new Map(pools.flatMap((pool) => pool.nodes.map(({ name }) => [name, pool])));
    this.poolsByName = new Map(pools.map(({ model }) => [model.name, model]));
    this.poolsByFlavor = poolsByFlavor(view, pools);
    this.names = new GroupNames(this.poolsByName.keys());
  }

  /** @param pods those with devices, running or not */
  public grantsOf(namespace: string, pods: readonly PodFacts[], quotas: ReadonlyArray<Typed<'ResourceQuota'>>): Grants {
    const recorded = this.recorded(namespace);
    if (recorded) {
      return { grants: recorded, decisions: [], leftOut: [] };
    }
    const resources = sortedUnique([
      ...pods.flatMap(({ devices = {} }) => Object.keys(devices)),
      ...quotas.flatMap((quota) => [...limitsOf(quota).keys()]).map(resourceOfKey),
      ...(reachableQuotasOf(this.view).get(namespace) ?? []).map(({ resource }) => resource),
    ]);
    const gpus = resources.filter(this.view.isGpu);
    const extras = resources.filter((resource) => !this.view.isGpu(resource) && this.sources.has(resource));
    const amounts = new Map<PoolModel, Counts>();
    const [decisions, unserved]: string[][] = [[], []];
    for (const resource of [...gpus, ...extras]) {
      const cap = lowestCap(quotas, resourceQuotaKey(resource));
      const isOpen = ({ pool, unit }: Source): boolean => unit.kind !== 'extra' || amounts.has(pool.model);
      const { parts, queued, isStranded } = this.partsOf(namespace, resource, pods, isOpen);
      const used = sum(parts.map((part) => part.used));
      const wanted = queued > 0 ? Math.min(cap, Math.max(queued, used)) : cap === Infinity ? used : cap;
      const total = distribute(parts, Math.floor(wanted));
      for (const { source, amount } of parts.filter((part) => part.amount > 0)) {
        amounts.set(source.pool.model, { ...amounts.get(source.pool.model), [source.unit.id]: amount });
      }
      unserved.push(...(cap > 0 && (total === 0 || isStranded) ? [resource] : []));
      if (total === 0) {
        continue;
      } else if (queued === 0 && cap === Infinity) {
        decisions.push(`no quota caps its ${resource}, so the grant is what its workloads ask for now.`);
      } else if (queued === 0 && (total < cap || (this.sources.get(resource)?.size ?? 0) > parts.length)) {
        decisions.push(`its quota is ${cap} ${resource} on any node. These grants give ${total}, on some pools.`);
      }
    }
    const { grants, dropped } = grouped(amounts, this.names);
    const scoped = quotas.filter(
      (quota) => !isUnscoped(quota) && [...limitsOf(quota).keys()].map(resourceOfKey).some(this.view.isGpu),
    );
    const leftOut = [
      ...(unserved.length > 0
        ? [`no pool gives it ${listSome(unserved)} where it asks, so it has no grant for that`]
        : []),
      ...scoped.map((quota) => `${describeRef(refOf(quota))} has scopes, which no grant can express`),
      ...dropped.map(
        ({ name }) =>
          `its queues also lead to pool ${name}, whose GPUs one quota cannot tell from those that it is granted`,
      ),
    ];
    return { grants, decisions, leftOut };
  }

  /** The pools that it uses or that its queues lead to, the busiest first; or else the largest with the resource. */
  private partsOf(
    namespace: string,
    resource: string,
    pods: readonly PodFacts[],
    isOpen: (source: Source) => boolean,
  ): { parts: Part[]; queued: number; isStranded: boolean } {
    const sources = this.sources.get(resource) ?? new Map<ImportedPool | undefined, Source>();
    const parts = new Map<Source, Part>();
    const partOn = (source: Source): Part => {
      const part = parts.get(source) ?? { source, used: 0, queued: 0, amount: 0 };
      parts.set(source, part);
      return part;
    };
    const ways = (reachableQuotasOf(this.view).get(namespace) ?? [])
      .filter((quota) => quota.resource === resource)
      .flatMap((quota) =>
        (this.poolsByFlavor.get(quota.flavor) ?? [])
          .flatMap((pool) => sources.get(pool) ?? [])
          .filter(isOpen)
          .map((source) => ({ source, quota })),
      );
    for (const [source, same] of groupBy(ways, (way) => way.source)) {
      partOn(source).queued = mostTogether(same.map(({ quota }) => quota));
    }
    const queued = mostTogether([...new Set(ways.map(({ quota }) => quota))]);
    const askers = groupBy(
      pods.filter(({ devices }) => devices?.[resource]),
      ({ node }) => node !== undefined,
    );
    // What waits in a namespace with a queue goes where that sends it.
    const waiting = queued > 0 ? [] : (askers.get(false) ?? []);
    let isStranded = false;
    for (const pod of [...(askers.get(true) ?? []), ...waiting]) {
      const options = pod.node
        ? [sources.get(this.poolsByNode.get(pod.node)) ?? []].flat()
        : this.reachableBy(pod, resource);
      const source = [...parts.keys()].find((known) => options.includes(known)) ?? options.find(isOpen);
      isStranded ||= !source;
      if (source) {
        partOn(source).used += pod.devices?.[resource] ?? 0;
      }
    }
    for (const source of parts.size === 0 && !isStranded ? sources.values() : []) {
      if (isOpen(source)) {
        partOn(source);
        break;
      }
    }
    return { parts: [...parts.values()].sort((a, b) => b.used - a.used), queued, isStranded };
  }

  /** Those that it selects, first the ones whose taints it tolerates. Admission may add tolerations that it lacks. */
  private reachableBy(pod: PodFacts, resource: string): readonly Source[] {
    const key = JSON.stringify([resource, pod.selector, pod.terms, pod.tolerations]);
    const barriersOf = ({ pool }: Source): number => untolerated(pod, pool.nodes[0].guards).length;
    const sources =
      this.reachable.get(key) ??
      [...(this.sources.get(resource)?.values() ?? [])]
        .filter(({ pool }) => selects(pod, pool.nodes[0]))
        .sort((a, b) => barriersOf(a) - barriersOf(b));
    this.reachable.set(key, sources);
    return sources;
  }

  /** Our own quotas do not name their pools, so these come from the tenant's record on one of them. */
  private recorded(namespace: string): ImportedGrant[] | undefined {
    const { records } = this.view;
    const tenant = records && indexOf(records).tenantsByNamespace.get(namespace);
    const present = tenant?.grants.filter(({ pool }) => this.poolsByName.has(pool));
    return (
      present &&
      [...groupBy(present, grantName)].flatMap(([name, parts]) => {
        parts.sort((a, b) => (a.group?.rank ?? 0) - (b.group?.rank ?? 0));
        const pools = parts.map(({ pool }) => this.poolsByName.get(pool) as PoolModel);
        const roomFor = (id: string): number =>
          sum(pools.flatMap((pool) => [unitOf(pool, id) ?? []].flat().map((unit) => capacityOf(pool, unit))));
        const amounts = parts
          .flatMap((grant) => Object.entries(amountsIn(grant, namespace)))
          .map(([id, amount]) => [id, Math.min(amount, roomFor(id))] as const)
          .filter(([, amount]) => amount > 0);
        const grant = { name: this.names.of(pools, name), pools, isDefault: parts[0].isDefault };
        return amounts.length > 0 ? [{ ...grant, amounts: Object.fromEntries(amounts) }] : [];
      })
    );
  }
}

/** Each pool first gets what is used there, then what its queues admit, and then the rest. Returns what was given. */
function distribute(parts: readonly Part[], wanted: number): number {
  let left = wanted;
  for (const limitOf of [({ used }: Part) => used, ({ queued }: Part) => queued, () => Infinity]) {
    for (const part of parts) {
      const more = Math.max(0, Math.min(left, Math.floor(Math.min(limitOf(part), part.source.room)) - part.amount));
      part.amount += more;
      left -= more;
    }
  }
  return wanted - left;
}
