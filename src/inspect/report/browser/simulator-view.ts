import { button, element, field, fill, refill, removeButton } from './dom';
import { GpuMap } from './gpu-map';
import { Announcement, Narrator } from './narrator';
import { Pager } from './pager';
import { Palette } from './palette';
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
  private readonly count = element('input', { type: 'number', min: '1', max: '1000', step: '1', value: '1', required: '' });
  private readonly quota = element('p', { class: 'note' });
  private readonly outcome = element('p', { class: 'outcome', role: 'status' });
  private readonly podList = element('div', { class: 'pods', tabindex: '-1' });
  private readonly podPager = new Pager('pods', PODS_PER_PAGE, () => this.drawPods());

  constructor(data: PageData, private readonly palette: Palette) {
    this.world = data.world;
    this.simulator = new Simulator(data.world);
    this.narrator = new Narrator(data, this.simulator);
    this.map = new GpuMap(data.world, palette, this.simulator, this.narrator, (pod) => this.remove(pod));
  }

  public mount(parent: HTMLElement): void {
    const { namespaces, pools, queueing } = this.world;
    const canSimulate = namespaces.length > 0 && pools.length > 0;
    const legend = element('p', { class: 'note legend' },
      'A solid box is a GPU, divided into its MIG slices; a dashed one is shared, including its memory. Tinted units can go to one tenant alone, and hatched ones to no one. ',
      element('span', { class: 'on-screen' },
        'Choose a pod to see its neighbours. The simulator follows grants, GPU quota and capacity. ',
        'Which node and GPU a pod takes is an example; CPU, memory and preemption are left out.',
        queueing && ' So are Kueue\'s queues, which would reclaim guaranteed GPUs from borrowers.'),
      element('span', { class: 'on-paper' }, 'An idle pool is drawn as one of its nodes, and any pods are simulated.'));
    fill(parent, element('div', { class: 'simulator' },
      canSimulate ? this.controls() : element('p', { class: 'panel' }, 'There is nothing to simulate without a tenant and a GPU pool.'),
      element('div', {}, this.map.view, legend)));
    if (canSimulate) {
      this.chooseTenant();
    } else {
      this.map.draw();
    }
  }

  private controls(): HTMLElement {
    fill(this.tenantChoice, ...this.world.namespaces.map(({ name, tenant }) => element('option', { value: name }, name === tenant ? name : `${tenant} (${name})`)));
    this.tenantChoice.addEventListener('change', () => this.chooseTenant());
    this.unitChoice.addEventListener('change', () => this.chooseUnit());
    const form = element('form', {},
      field('Tenant', this.tenantChoice),
      element('div', { class: 'request' }, field('Asks for', this.unitChoice), field('Count', this.count)),
      this.quota,
      element('div', { class: 'actions' },
        element('button', { class: 'primary' }, 'Add pod'), button('Fill all grants', () => this.fillGrants()), button('Clear', () => this.clear())));
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.add();
    });
    return element('div', { class: 'panel controls' }, form, this.outcome, this.podList);
  }

  private get request(): PodRequest {
    const [pool, unit] = this.unitChoice.value.split(' ');
    return { namespace: this.tenantChoice.value, pool, unit, count: this.count.valueAsNumber };
  }

  private chooseTenant(): void {
    const { grants } = this.world.namespaces[this.tenantChoice.selectedIndex];
    const options = this.world.pools.flatMap(({ name, units }) => units.map(({ id, noun }) => ({
      granted: grants.some((grant) => grant.pool === name && grant.units.includes(id)),
      view: element('option', { value: `${name} ${id}` }, `${name}: ${noun}s`),
    })));
    const group = (label: string, granted: boolean): HTMLElement | false => {
      const views = options.filter((option) => option.granted === granted).map(({ view }) => view);
      return views.length > 0 && element('optgroup', { label }, ...views);
    };
    fill(this.unitChoice, group('Granted', true), group('Not granted', false)).selectedIndex = 0;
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
    this.map.reveal(request.pool, pod);
    this.podPager.reveal(0);
    this.announce(this.narrator.added(outcome, pod));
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

  /** Waiting pods first, then the newest. */
  private drawPods(): void {
    const newest = this.simulator.pods.reverse();
    const waiting = newest.filter(({ node }) => node === undefined);
    const pods = [...waiting, ...newest.filter(({ node }) => node !== undefined)];
    const rows = this.podPager.slice(pods).map((pod, row) => element('li', { class: pod.node === undefined ? 'waiting' : undefined },
      this.palette.chip(this.narrator.tenantOf(pod), this.narrator.nameOf(pod)),
      removeButton(this.narrator.nameOf(pod), () => this.remove(pod), { 'data-key': `remove ${row}` }),
      element('small', {}, this.narrator.stateOf(pod))));
    refill(this.podList, [
      element('h3', {}, `Pods: ${pods.length - waiting.length} running, ${waiting.length} waiting`),
      element('ul', {}, ...rows),
      this.podPager.controls(pods.length),
    ], this.podList);
  }
}
