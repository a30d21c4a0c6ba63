import { button, element, field, fill, refill, removeButton } from './dom';
import { GpuMap } from './gpu-map';
import { Announcement, Narrator } from './narrator';
import { Pager } from './pager';
import { Palette } from './palette';
import { groupBy } from '../../../util/collections';
import { PageData } from '../page-data';
import { fillGrants } from '../simulation/fill';
import { Simulator } from '../simulation/simulator';
import { Pod, PodRequest, World } from '../simulation/types';

const PODS_PER_PAGE = 4;

/** Keeps the page responsive on a cluster of any size. */
const MOST_FILLED = 20_000;

const INVITATION: Announcement = { title: '', lines: ['Add a pod to see which GPUs it takes, or why it cannot.'] };

export class SimulatorView {
  private readonly world: World;
  private readonly simulator: Simulator;
  private readonly narrator: Narrator;
  private readonly map: GpuMap;
  private readonly tenantChoice = element('select');
  private readonly unitChoice = element('select');
  private readonly priorityChoice = element('select');
  private readonly priorityField = field('Priority', this.priorityChoice);
  private readonly count = element('input', {
    type: 'number',
    min: '1',
    max: '1000',
    step: '1',
    value: '1',
    required: '',
  });
  private readonly quota = element('p', { class: 'note' });
  private readonly outcome = element('p', { class: 'outcome', role: 'status' });
  private readonly podList = element('div', { class: 'pods', tabindex: '-1' });
  private readonly podPager = new Pager('pods', PODS_PER_PAGE, () => this.drawPods());

  constructor(
    data: PageData,
    private readonly palette: Palette,
  ) {
    this.world = data.world;
    this.simulator = new Simulator(data.world);
    this.narrator = new Narrator(data.world, this.simulator);
    this.map = new GpuMap(data.world, palette, this.simulator, this.narrator, (pod) => this.remove(pod));
  }

  public mount(parent: HTMLElement): void {
    const { namespaces, pools } = this.world;
    const canSimulate = namespaces.length > 0 && pools.length > 0;
    const legend = element(
      'p',
      { class: 'note legend' },
      'A solid box is a GPU, divided into its MIG slices; a dashed one is shared, including its memory. ' +
        'Tinted units can go to one tenant alone, and hatched ones to no one. ',
      element(
        'span',
        { class: 'on-screen' },
        'Choose a pod to see its neighbours. Which node and GPU it takes is an example. CPU and memory are left ',
        'out, and every loan is taken to be open.',
      ),
      element('span', { class: 'on-paper' }, 'An idle pool is drawn as one of its nodes, and any pods are simulated.'),
    );
    fill(
      parent,
      element(
        'div',
        { class: 'simulator' },
        canSimulate
          ? this.controls()
          : element('p', { class: 'panel' }, 'There is nothing to simulate without a tenant and a GPU pool.'),
        element('div', {}, this.map.view, legend),
      ),
    );
    if (canSimulate) {
      this.chooseTenant();
    } else {
      this.map.draw();
    }
  }

  private controls(): HTMLElement {
    fill(
      this.tenantChoice,
      ...this.world.namespaces.map(({ name, tenant, closed }) => {
        const notes = [...(name === tenant ? [] : [name]), ...(closed === 'suspended' ? [closed] : [])];
        return element('option', { value: name }, notes.length > 0 ? `${tenant} (${notes.join(', ')})` : tenant);
      }),
    );
    this.tenantChoice.addEventListener('change', () => this.chooseTenant());
    this.unitChoice.addEventListener('change', () => this.chooseUnit());
    [this.count, this.priorityChoice].forEach((input) =>
      input.addEventListener('input', () => this.announce(INVITATION)),
    );
    const form = element(
      'form',
      // After Back, a browser would restore the choices but not what follows from them.
      { autocomplete: 'off' },
      field('Tenant', this.tenantChoice),
      element('div', { class: 'request' }, field('Asks for', this.unitChoice), field('Count', this.count)),
      this.priorityField,
      this.quota,
      element(
        'div',
        { class: 'actions' },
        element('button', { class: 'primary' }, 'Add pod'),
        button('Fill all grants', () => this.fillGrants()),
        button('Clear', () => this.clear()),
      ),
    );
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.add();
    });
    return element('div', { class: 'panel controls' }, form, this.outcome, this.podList);
  }

  private get request(): PodRequest {
    const [pool, unit, via] = this.unitChoice.value.split(' ');
    const priority = this.priorityChoice.value || undefined;
    return { namespace: this.tenantChoice.value, pool, via, unit, count: this.count.valueAsNumber, priority };
  }

  private chooseTenant(): void {
    const { grants, priorities } = this.world.namespaces[this.tenantChoice.selectedIndex];
    const option = (label: string, pool: string, unit: string, ...via: string[]): HTMLElement => {
      const { noun } = this.simulator.machinesOf(pool).unit(unit);
      return element('option', { value: [pool, unit, ...via].join(' ') }, `${label}: ${noun}s`);
    };
    const ways = grants.flatMap(({ units, ...grant }) => units.map((unit) => ({ ...grant, unit })));
    const granted = [...groupBy(ways, ({ pool, via = pool, unit }) => `${via} ${unit}`).values()].map((parts) => {
      const [{ pool, via, isLoan, unit }] = parts;
      const pools = parts.map((part) => part.pool).join(', then ');
      return via ? option(`${via} (${isLoan ? 'loan on ' : ''}${pools})`, pool, unit, via) : option(pool, pool, unit);
    });
    const others = this.world.pools.flatMap(({ name, units }) =>
      units
        .filter(({ id }) => !ways.some(({ pool, unit, isLoan }) => pool === name && unit === id && !isLoan))
        .map(({ id }) => option(name, name, id)),
    );
    const group = (label: string, options: HTMLElement[]): HTMLElement | false =>
      options.length > 0 && element('optgroup', { label }, ...options);
    fill(this.unitChoice, group('Granted', granted), group('Not granted', others)).selectedIndex = 0;
    fill(
      this.priorityChoice,
      ...priorities.map(({ name, value }) => element('option', { value: name }, `${name || 'none named'} (${value})`)),
    );
    this.priorityField.hidden = priorities.length === 1;
    this.chooseUnit();
  }

  /** The answer to the previous request must not be mistaken for the answer to this one. */
  private chooseUnit(): void {
    this.map.reveal(this.request.pool);
    this.announce(INVITATION);
  }

  private add(): void {
    const { request } = this;
    const { outcome, pod } = this.simulator.submit(request);
    this.map.reveal(pod?.pool ?? request.pool, pod);
    this.podPager.reveal(0);
    const announcement = this.narrator.added(outcome, pod);
    // An eviction may free more than the pod takes.
    this.simulator.retry();
    this.announce(announcement);
  }

  private remove(pod: Pod): void {
    this.simulator.remove(pod);
    this.announce(this.narrator.removed(pod, this.simulator.retry()));
  }

  private fillGrants(): void {
    const { length } = fillGrants(this.simulator, this.world, MOST_FILLED);
    this.map.reveal(this.request.pool);
    this.announce(this.narrator.filled(length, length < MOST_FILLED));
  }

  private clear(): void {
    this.simulator.clear();
    this.announce({ title: 'Cleared', lines: ['Every GPU is free.'] });
  }

  private announce({ tone, title, lines }: Announcement): void {
    fill(this.outcome, element('b', {}, title), ' ', lines.join(' ')).className = `outcome ${tone ?? ''}`;
    this.draw();
  }

  private draw(): void {
    const quota = this.simulator.quotaOf(this.request);
    fill(this.quota, quota ? `Quota: ${quota.used} of ${quota.hard} used` : 'No quota caps this');
    this.map.draw();
    this.drawPods();
  }

  private podName(pod: Pod): HTMLElement {
    const chip = this.palette.chip(this.narrator.tenantOf(pod), this.narrator.nameOf(pod));
    return pod.node === undefined ? chip : button(chip, () => this.map.show(pod), { class: 'name' });
  }

  /** Waiting pods first, then the newest. */
  private drawPods(): void {
    const newest = this.simulator.pods.reverse();
    const waiting = newest.filter(({ node }) => node === undefined);
    const pods = [...waiting, ...newest.filter(({ node }) => node !== undefined)];
    const rows = this.podPager.slice(pods).map((pod, row) =>
      element(
        'li',
        { class: pod.node === undefined ? 'waiting' : undefined },
        this.podName(pod),
        removeButton(this.narrator.nameOf(pod), () => this.remove(pod), { 'data-key': `remove ${row}` }),
        element('small', {}, this.narrator.stateOf(pod)),
      ),
    );
    refill(
      this.podList,
      [
        element('h3', {}, `Pods: ${pods.length - waiting.length} running, ${waiting.length} waiting`),
        element('ul', {}, ...rows),
        this.podPager.controls(pods.length),
      ],
      this.podList,
    );
  }
}
