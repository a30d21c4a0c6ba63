// What the page says about the simulator's pods.
import { groupBy, listSome, plural, sum, uniqueBy } from '../../../util/collections';
import { nodeName } from '../simulation/machines';
import { Simulator } from '../simulation/simulator';
import { PodOutcome, Pod, SimPool, World } from '../simulation/types';

export interface Announcement {
  readonly tone?: 'good' | 'warn' | 'bad';
  readonly title: string;
  readonly lines: readonly string[];
}

const MOST_NAMED = 4;

/** A tenant's grant of one unit, with how much of it its running pods hold. */
interface Holding {
  readonly tenant: string;
  /** The pool or the group. */
  readonly on: string;
  readonly pool: string;
  readonly unit: string;
  readonly amount: number;
  readonly held: number;
}

const keyOf = ({ tenant, on, unit }: Pick<Holding, 'tenant' | 'on' | 'unit'>): string => `${tenant} ${on} ${unit}`;

export class Narrator {
  constructor(
    private readonly world: World,
    private readonly simulator: Simulator,
  ) {}

  public tenantOf(pod: Pod): string {
    return this.simulator.tenantOf(pod);
  }

  public nameOf({ namespace, id }: Pod): string {
    return `${namespace}/pod-${id}`;
  }

  /** Where a pod runs, or what it waits for. */
  public stateOf(pod: Pod): string {
    if (pod.node === undefined) {
      return `Waits for ${this.amountOf(pod)}. ${this.simulator.explain(pod).explanation}`;
    }
    const [grant] = this.simulator.grantsFor(pod);
    const notes = [
      ...(grant ? [] : ['without a grant']),
      ...(grant?.isLoan ? [`on the loan ${grant.via}`] : []),
      ...(pod.priority ? [`at priority ${pod.priority}`] : []),
    ];
    return [this.placeOf(pod), ...notes].join(', ');
  }

  public neighboursOf(pod: Pod): string {
    const gpus = this.gpusOf(pod);
    const isBeside = (other: Pod): boolean =>
      other !== pod &&
      other.pool === pod.pool &&
      other.node === pod.node &&
      this.gpusOf(other).some((gpu) => gpus.includes(gpu));
    const names = this.simulator.pods.filter(isBeside).map((other) => this.nameOf(other));
    return names.length > 0 ? `Also on that card: ${listSome(names)}.` : 'No other pod is on that card.';
  }

  public added({ verdict, cause, explanation, place }: PodOutcome, pod?: Pod): Announcement {
    if (!pod) {
      return { tone: 'bad', title: '✕ Refused', lines: [explanation] };
    }
    const ungranted =
      this.simulator.grantsFor(pod).length > 0
        ? []
        : [
            `${pod.namespace} has no grant for this. ` +
              `The pod ${verdict === 'runs' ? 'runs' : 'was let in'} only because admission is not enforced.`,
          ];
    if (verdict === 'waits') {
      return { tone: 'warn', title: '… Waits', lines: [explanation, ...ungranted] };
    }
    const takes = `${this.nameOf(pod)} takes ${this.placeOf(pod)}.`;
    if (ungranted.length > 0) {
      return { tone: 'warn', title: '! Runs without a grant', lines: [takes, ...ungranted] };
    }
    const evicted = listSome((place?.victims ?? []).map((victim) => this.nameOf(victim)));
    if (evicted) {
      const fate = cause === 'reclaims' ? 'Back in the queue' : 'Evicted';
      return { tone: 'good', title: '✓ Runs', lines: [takes, explanation, `${fate}: ${evicted}.`] };
    }
    const passed = this.pastGrants(this.holdings().filter((holding) => keyOf(holding) === this.holdingKeyOf(pod)));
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
    const lines =
      short.length > 0 ? [`Short of a grant, because the pool or a quota is full: ${this.listed(short)}.`] : [];
    lines.push(...passed);
    if (lines.length === 0) {
      const someAreClosed = this.world.namespaces.some(({ closed }) => closed);
      lines.push(`Every ${someAreClosed ? 'active ' : ''}tenant holds all that it was granted.`);
    }
    const mixed = this.mixedCards();
    lines.push(mixed === 0 ? 'No card holds two tenants.' : `Tenants meet on ${plural(mixed, 'card')}.`);
    return { tone: passed.length > 0 ? 'warn' : undefined, title, lines };
  }

  private holdingKeyOf(pod: Pod): string {
    const on = this.simulator.grantsFor(pod)[0]?.via ?? pod.pool;
    return keyOf({ tenant: this.tenantOf(pod), on, unit: pod.unit });
  }

  /** Loans and closed namespaces are left out. */
  private holdings(): Holding[] {
    const running = groupBy(this.running(), (pod) => this.holdingKeyOf(pod));
    const grants = this.world.namespaces.flatMap(({ tenant, closed, grants: ways }) =>
      ways
        .filter(({ isLoan }) => !isLoan && !closed)
        .flatMap(({ pool, via = pool, units, caps }) =>
          units.map((unit) => ({ tenant, on: via, pool, unit, amount: caps[unit] })),
        ),
    );
    return uniqueBy(grants, keyOf).map((grant) => ({
      ...grant,
      held: sum((running.get(keyOf(grant)) ?? []).map(({ count }) => count)),
    }));
  }

  private pastGrants(holdings: readonly Holding[]): string[] {
    const past = holdings.filter(({ held, amount }) => held > amount);
    return past.length > 0 ? [`Past a grant, because no quota stops it: ${this.listed(past)}.`] : [];
  }

  private listed(holdings: readonly Holding[]): string {
    const describe = ({ tenant, on, pool, unit, held, amount }: Holding): string =>
      `${tenant} has ${this.amountOf({ pool, unit, count: held })} on ${on} (granted ${amount})`;
    return listSome(holdings.map(describe), MOST_NAMED);
  }

  private poolNamed(name: string): SimPool {
    return this.simulator.machinesOf(name).pool;
  }

  private mixedCards(): number {
    const uses = this.running().flatMap((pod) =>
      this.gpusOf(pod).map((gpu) => ({ card: `${pod.pool} ${pod.node} ${gpu}`, pod })),
    );
    const cards = [...groupBy(uses, ({ card }) => card).values()];
    return cards.filter((card) => new Set(card.map(({ pod }) => this.tenantOf(pod))).size > 1).length;
  }

  private running(): Pod[] {
    return this.simulator.pods.filter(({ node }) => node !== undefined);
  }

  private gpusOf({ pool, slots }: Pod): number[] {
    const gpuOfSlot = this.poolNamed(pool).gpus.flatMap((card, gpu) => card.map(() => gpu));
    return [...new Set(slots.map((slot) => gpuOfSlot[slot]))];
  }

  private amountOf({ pool, unit, count }: Pick<Pod, 'pool' | 'unit' | 'count'>): string {
    return plural(count, this.simulator.machinesOf(pool).unit(unit).noun);
  }

  private placeOf(pod: Pod): string {
    const node = nodeName(this.poolNamed(pod.pool), pod.node ?? 0);
    return `${this.amountOf(pod)} on ${node} (GPU ${this.gpusOf(pod).join(', ')})`;
  }
}
