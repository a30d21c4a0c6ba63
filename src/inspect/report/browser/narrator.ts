// What the page says about the simulator's pods.
import { groupBy, listSome, plural, sum } from '../../../model/collections';
import { PageData, PageGrant } from '../page-data';
import { nodeName, Simulator } from '../simulation/simulator';
import { PodOutcome, Pod, SimPool } from '../simulation/types';

export interface Announcement {
  readonly tone?: 'good' | 'warn' | 'bad';
  readonly title: string;
  readonly lines: readonly string[];
}

const MOST_NAMED = 4;

export class Narrator {
  private readonly tenants: ReadonlyMap<string, string>;
  private readonly pools: ReadonlyMap<string, SimPool>;

  constructor(private readonly data: PageData, private readonly simulator: Simulator) {
    this.tenants = new Map(data.world.namespaces.map(({ name, tenant }) => [name, tenant]));
    this.pools = new Map(data.world.pools.map((pool) => [pool.name, pool]));
  }

  public tenantOf({ namespace }: Pod): string {
    return this.tenants.get(namespace) ?? namespace;
  }

  public nameOf({ namespace, id }: Pod): string {
    return `${namespace}/pod-${id}`;
  }

  /** Where a pod runs, or what it waits for. */
  public stateOf(pod: Pod): string {
    if (pod.node === undefined) {
      return `Waits for ${this.amountOf(pod)}. ${this.simulator.explain(pod).explanation}`;
    }
    return this.placeOf(pod) + (this.simulator.isGranted(pod) ? '' : ', without a grant');
  }

  public neighboursOf(pod: Pod): string {
    const gpus = this.gpusOf(pod);
    const isBeside = (other: Pod): boolean => (
      other !== pod && other.pool === pod.pool && other.node === pod.node && this.gpusOf(other).some((gpu) => gpus.includes(gpu))
    );
    const names = this.simulator.pods.filter(isBeside).map((other) => this.nameOf(other));
    return names.length > 0 ? `Also on that card: ${listSome(names)}.` : 'No other pod is on that card.';
  }

  public added({ verdict, explanation }: PodOutcome, pod?: Pod): Announcement {
    if (!pod) {
      return { tone: 'bad', title: '✕ Refused', lines: [explanation] };
    }
    const ungranted = this.simulator.isGranted(pod) ? [] : [
      `${pod.namespace} has no grant for this. The pod ${verdict === 'runs' ? 'runs' : 'was let in'} only because admission is not enforced.`,
    ];
    if (verdict === 'waits') {
      return { tone: 'warn', title: '… Waits', lines: [explanation, ...ungranted] };
    }
    const takes = `${this.nameOf(pod)} takes ${this.placeOf(pod)}.`;
    if (ungranted.length > 0) {
      return { tone: 'warn', title: '! Runs without a grant', lines: [takes, ...ungranted] };
    }
    const passed = this.pastGrants(this.holdings().filter(({ keys }) => keys.includes(keyOf({ ...pod, tenant: this.tenantOf(pod) }))));
    return passed.length > 0
      ? { tone: 'warn', title: '! Runs past its grant', lines: [takes, ...passed] }
      : { tone: 'good', title: '✓ Runs', lines: [takes] };
  }

  public removed(pod: Pod, started: readonly Pod[]): Announcement {
    const lines = started.slice(0, MOST_NAMED).map((next) => `${this.nameOf(next)} now runs: ${this.stateOf(next)}.`);
    const more = started.length > MOST_NAMED ? [`So do ${started.length - MOST_NAMED} more.`] : [];
    return { title: `Removed ${this.nameOf(pod)}`, lines: [...lines, ...more] };
  }

  public filled(added: number, isFinished: boolean): Announcement {
    const title = `Added ${plural(added, 'pod')}`;
    if (!isFinished) {
      return { title, lines: ['Fill again for more.'] };
    }
    const holdings = this.holdings();
    const passed = this.pastGrants(holdings);
    const short = holdings.filter(({ held, amount }) => held < amount);
    const lines = short.length > 0 ? [`Short of a grant, because the pool or a quota is full: ${this.listed(short)}.`] : [];
    lines.push(...passed);
    if (lines.length === 0) {
      lines.push('Every tenant holds all that it was granted.');
    }
    const mixed = this.mixedCards();
    lines.push(mixed === 0 ? 'No card holds two tenants.' : `Tenants meet on ${plural(mixed, 'card')}.`);
    return { tone: passed.length > 0 ? 'warn' : undefined, title, lines };
  }

  /** Each grant, with how much of it the tenant's running pods hold. */
  private holdings(): Holding[] {
    const running = groupBy(this.running(), (pod) => keyOf({ ...pod, tenant: this.tenantOf(pod) }));
    const grants = groupBy(this.data.grants, (grant) => keyOf({ ...grant, pool: grant.group ?? grant.pool }));
    return [...grants.values()].map((parts) => (
      { ...parts[0], keys: parts.map(keyOf), held: sum(parts.flatMap((part) => running.get(keyOf(part)) ?? []).map(({ count }) => count)) }
    ));
  }

  private pastGrants(holdings: readonly Holding[]): string[] {
    const past = holdings.filter(({ held, amount }) => held > amount);
    const cause = this.data.world.queueing ? 'no quota stops it and queues are left out here' : 'no quota stops it';
    return past.length > 0 ? [`Past a grant, because ${cause}: ${this.listed(past)}.`] : [];
  }

  private listed(holdings: readonly Holding[]): string {
    const describe = ({ tenant, pool, group, unit, held, amount }: Holding): string => (
      `${tenant} has ${this.amountOf({ pool, unit, count: held })} on ${group ?? pool} (granted ${amount})`
    );
    return listSome(holdings.map(describe), MOST_NAMED);
  }

  private mixedCards(): number {
    const uses = this.running().flatMap((pod) => this.gpusOf(pod).map((gpu) => ({ card: `${pod.pool} ${pod.node} ${gpu}`, pod })));
    const cards = [...groupBy(uses, ({ card }) => card).values()];
    return cards.filter((card) => new Set(card.map(({ pod }) => this.tenantOf(pod))).size > 1).length;
  }

  private running(): Pod[] {
    return this.simulator.pods.filter(({ node }) => node !== undefined);
  }

  private gpusOf({ pool, slots }: Pod): number[] {
    const gpuOfSlot = (this.pools.get(pool) as SimPool).gpus.flatMap((card, gpu) => card.map(() => gpu));
    return [...new Set(slots.map((slot) => gpuOfSlot[slot]))];
  }

  private amountOf({ pool, unit, count }: Pick<Pod, 'pool' | 'unit' | 'count'>): string {
    return plural(count, this.pools.get(pool)?.units.find(({ id }) => id === unit)?.noun ?? unit);
  }

  private placeOf(pod: Pod): string {
    const node = nodeName(this.pools.get(pod.pool) as SimPool, pod.node ?? 0);
    return `${this.amountOf(pod)} on ${node} (GPU ${this.gpusOf(pod).join(', ')})`;
  }
}

interface Holding extends PageGrant {
  /** One for each pool of the grant. */
  readonly keys: readonly string[];
  readonly held: number;
}

const keyOf = ({ tenant, pool, unit }: Omit<PageGrant, 'amount'>): string => `${tenant} ${pool} ${unit}`;
