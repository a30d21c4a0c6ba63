// Draws pools, nodes, GPUs and slices, with the pods that hold them.
import { button, element, refill, removeButton } from './dom';
import { Narrator } from './narrator';
import { Pager } from './pager';
import { Palette } from './palette';
import { groupBy, sum } from '../../../util/collections';
import { nodeName } from '../simulation/machines';
import { Simulator } from '../simulation/simulator';
import { Pod, SimPool, SimSlot, World } from '../simulation/types';

const PAGE = { pools: 5, nodes: 8, slots: 32, holders: 6, overview: 600 };

const nodesPerPage = ({ gpus }: SimPool): number =>
  Math.min(PAGE.nodes, Math.max(1, Math.floor(PAGE.slots / gpus.flat().length)));

const isSliced = ([{ unit }]: readonly SimSlot[]): boolean => unit !== 'gpus' && unit !== 'shares';

export class GpuMap {
  public readonly view = element('div', { class: 'map', tabindex: '-1' });
  private readonly poolPager = new Pager('pools', PAGE.pools, () => this.draw());
  private readonly nodePagers: ReadonlyMap<string, Pager>;
  private readonly grants: ReadonlyMap<
    string,
    ReadonlyArray<{ readonly tenant: string; readonly units: readonly string[] }>
  >;
  private readonly unfolded = new Set<SimPool>();
  private latest?: Pod;
  private chosen?: Pod;

  constructor(
    private readonly world: World,
    private readonly palette: Palette,
    private readonly simulator: Simulator,
    private readonly narrator: Narrator,
    private readonly remove: (pod: Pod) => void,
  ) {
    // Slices need room for their names, and a whole card must not look smaller than a divided one.
    this.view.classList.toggle(
      'wide',
      world.pools.some(({ gpus }) => gpus.some(isSliced)),
    );
    this.nodePagers = new Map(
      world.pools.map((pool) => [pool.name, new Pager(`${pool.name} nodes`, nodesPerPage(pool), () => this.draw())]),
    );
    this.grants = groupBy(
      world.namespaces.flatMap(({ tenant, grants }) => grants.map((grant) => ({ ...grant, tenant }))),
      ({ pool }) => pool,
    );
  }

  /** Turns to a pool, and to the node of a pod on it. */
  public reveal(pool: string, pod?: Pod): void {
    this.poolPager.reveal(this.world.pools.findIndex(({ name }) => name === pool));
    this.latest = pod;
    this.chosen = undefined;
    if (pod?.node !== undefined) {
      this.nodePagers.get(pool)?.reveal(pod.node);
    }
  }

  /** Turns to a running pod, and shows its neighbours. */
  public show(pod: Pod): void {
    this.reveal(pod.pool, pod);
    this.choose(pod);
    this.view.querySelector<HTMLElement>('.chosen-pod')?.focus();
  }

  public draw(): void {
    const { pools } = this.world;
    const running = groupBy(
      this.simulator.pods.filter(({ node }) => node !== undefined),
      ({ pool }) => pool,
    );
    const drawn = this.poolPager.slice(pools).map((pool) => this.poolView(pool, running.get(pool.name) ?? []));
    refill(this.view, [this.poolPager.controls(pools.length), ...drawn], this.view);
  }

  private holdersOf(pool: SimPool, unit?: string): string[] {
    return [
      ...new Set(
        (this.grants.get(pool.name) ?? [])
          .filter(({ units }) => unit === undefined || units.includes(unit))
          .map(({ tenant }) => tenant),
      ),
    ];
  }

  private poolView(pool: SimPool, pods: readonly Pod[]): HTMLElement {
    const pager = this.nodePagers.get(pool.name) as Pager;
    const holders = this.holdersOf(pool);
    const named = this.unfolded.has(pool) ? holders : holders.slice(0, PAGE.holders);
    const holdersByUnit = new Map(
      pool.units.map(({ id, takers }) => [id, [...new Set([...this.holdersOf(pool, id), ...takers])]]),
    );
    const usage = pool.units.map(
      ({ id, noun, perNode }) =>
        `${noun.endsWith(' slice') ? id : `${noun}s`} ` +
        `${sum(pods.filter(({ unit }) => unit === id).map(({ count }) => count))} of ${perNode * pool.nodeCount}`,
    );
    return element(
      'article',
      { 'class': 'pool', 'aria-label': `Pool ${pool.name}` },
      element(
        'div',
        { class: 'pool-head' },
        element('h3', {}, pool.name),
        element(
          'span',
          { class: 'note' },
          pool.description + (pool.isSandboxed ? ', in sandboxes' : '') + (pool.isQueued ? ', queued' : ''),
        ),
        element('span', { class: 'usage' }, `In use: ${usage.join(', ')}`),
      ),
      element(
        'div',
        { class: 'holders' },
        holders.length > 0 ? 'Granted to' : 'Granted to no one',
        ...named.map((tenant) => this.palette.chip(tenant)),
        holders.length > named.length &&
          button(
            `and ${holders.length - named.length} more`,
            () => {
              this.unfolded.add(pool);
              this.draw();
            },
            { 'data-key': `holders ${pool.name}` },
          ),
        pager.controls(pool.nodeCount),
      ),
      pool.nodeCount > nodesPerPage(pool) && this.overview(pool, pods, pager),
      element(
        'div',
        { class: 'nodes' },
        ...pager.indexes(pool.nodeCount).map((node) => this.nodeView(pool, node, holdersByUnit)),
      ),
      this.chosen && pods.includes(this.chosen) && this.chosenView(this.chosen),
    );
  }

  private choose(pod: Pod): void {
    this.chosen = pod === this.chosen ? undefined : pod;
    this.latest = undefined;
    this.draw();
  }

  private chosenView(pod: Pod): HTMLElement {
    const name = this.narrator.nameOf(pod);
    return element(
      'div',
      { 'class': 'chosen-pod', 'role': 'group', 'aria-label': 'The chosen pod', 'tabindex': '-1' },
      element(
        'p',
        {},
        element('b', {}, name),
        ` holds ${this.narrator.stateOf(pod)}. ${this.narrator.neighboursOf(pod)}`,
      ),
      removeButton(name, () => this.remove(pod), { 'data-key': 'remove chosen' }),
    );
  }

  /** A bar for each node, or each run of nodes, as high as it is full. The pager does the same for the keyboard. */
  private overview(pool: SimPool, pods: readonly Pod[], pager: Pager): HTMLElement {
    const span = Math.ceil(pool.nodeCount / PAGE.overview);
    const sizes = pool.gpus.flat().map(({ size }) => size);
    const barOf = (node = 0): string => String(Math.floor(node / span));
    const podsByBar = groupBy(pods, ({ node }) => barOf(node));
    const shown = new Set(pager.indexes(pool.nodeCount).map(barOf));
    const bars = Array.from({ length: Math.ceil(pool.nodeCount / span) }, (_, index) => {
      const taken = sum((podsByBar.get(String(index)) ?? []).flatMap(({ slots }) => slots.map((slot) => sizes[slot])));
      const bar = element('i', {
        class: shown.has(String(index)) ? 'shown' : undefined,
        title: nodeName(pool, index * span),
      });
      bar.style.setProperty('--full', `${(100 * taken) / (span * pool.gpus.length)}%`);
      bar.addEventListener('click', () => {
        pager.reveal(index * span);
        this.draw();
      });
      return bar;
    });
    return element('div', { 'class': 'overview', 'aria-hidden': 'true' }, ...bars);
  }

  private nodeView(pool: SimPool, node: number, holdersByUnit: ReadonlyMap<string, readonly string[]>): HTMLElement {
    let index = 0;
    const name = nodeName(pool, node);
    const gpus = pool.gpus.map((slots, gpu) => {
      const isShared = pool.units.some(({ id, shared }) => shared && id === slots[0].unit);
      const views = slots.map((slot) =>
        this.slotView(pool, node, index++, slot, `${name}, GPU ${gpu}`, holdersByUnit.get(slot.unit) ?? []),
      );
      const part = (size: number, attributes: Record<string, string>, ...children: HTMLElement[]): HTMLElement => {
        const made = element('div', attributes, ...children);
        made.style.setProperty('--size', String(size));
        return made;
      };
      const { replicas } = pool;
      const unused = 1 - sum(slots.map(({ size }) => size));
      const slices = (): HTMLElement[] => [
        ...slots.flatMap(({ size }, first) =>
          first % replicas === 0
            ? [part(size * replicas, { class: 'slice' }, ...views.slice(first, first + replicas))]
            : [],
        ),
        ...(unused > 0.01 ? [part(unused, { class: 'slice', title: 'not in any slice' })] : []),
      ];
      return element(
        'div',
        { class: `gpu${isShared ? ' shared' : ''}${isSliced(slots) ? ' sliced' : ''}` },
        element('h5', {}, `GPU ${gpu}${isShared ? ', shared memory' : ''}`),
        element('div', { class: 'slots' }, ...(isSliced(slots) ? slices() : views)),
      );
    });
    return element(
      'div',
      { 'class': 'machine', 'role': 'group', 'aria-label': name },
      element('h4', {}, name),
      element('div', { class: 'gpus' }, ...gpus),
    );
  }

  private slotView(
    pool: SimPool,
    node: number,
    index: number,
    { unit }: SimSlot,
    place: string,
    holders: readonly string[],
  ): HTMLElement {
    const pod = this.simulator.machinesOf(pool.name).holderOf(node, index);
    const noun = pool.units.find(({ id }) => id === unit)?.noun ?? unit;
    let view: HTMLElement;
    if (pod) {
      const tenant = this.narrator.tenantOf(pod);
      const label = `${place}: ${noun} held by ${this.narrator.nameOf(pod)}`;
      view = this.palette.paint(
        button(element('b', {}, this.palette.tag(tenant)), () => this.choose(pod), {
          'class': `slot taken${pod === this.latest ? ' latest' : ''}`,
          'aria-pressed': String(pod === this.chosen),
          'title': label,
          'aria-label': label,
          'data-key': `slot ${pool.name} ${node} ${index}`,
          // The list of pods offers the same by keyboard, without a stop for every slot.
          'tabindex': '-1',
        }),
        tenant,
      );
      view.append(element('span', {}, `pod-${pod.id}`));
    } else {
      const whose =
        holders.length === 0
          ? 'granted to no one'
          : holders.length === 1
            ? `for ${holders[0]} alone`
            : `for any of ${holders.length} tenants`;
      view = element('span', {
        class: `slot${holders.length === 0 ? ' ungranted' : holders.length === 1 ? ' owned' : ''}`,
        title: `${place}: free ${noun}, ${whose}`,
      });
      if (holders.length === 1) {
        this.palette.paint(view, holders[0]);
      }
    }
    if (unit !== 'gpus' && unit !== 'shares') {
      view.append(element('small', {}, unit));
    }
    return view;
  }
}
