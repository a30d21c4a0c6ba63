import { element, field, fill, refill } from './dom';
import { Pager } from './pager';
import { Palette } from './palette';
import { sortedBy } from '../../../util/collections';
import { PageData, PageTenant } from '../page-data';
import { Pair, pairing } from '../pairs';

const TENANTS_PER_PAGE = 16;

/** The cells grow with the square of this. */
const MOST_PRINTED = 4 * TENANTS_PER_PAGE;

const LEVELS: Record<Pair['closest'], { readonly sign: string; readonly meaning: string; readonly answer: string }> = {
  'anything': {
    sign: 'ALL',
    meaning: 'anything: admission or Pod Security does not restrict the pods of one',
    answer: 'can share any GPU and any node',
  },
  'gpu-memory': { sign: 'G', meaning: 'GPU memory and faults', answer: 'can share a GPU, with its memory and faults' },
  'physical-gpu': {
    sign: 'P',
    meaning: 'a GPU, in separate MIG partitions',
    answer: 'can share a GPU, but not its memory',
  },
  'node': { sign: 'N', meaning: 'a node, its kernel and driver', answer: 'share no GPU, but can share a node' },
  'control-plane': { sign: 'C', meaning: 'only the control plane', answer: 'share no GPU and no node' },
};

/** Trust does not make this safe, so it keeps its colour. */
const isOnOneGpu = ({ closest }: Pair): boolean => closest === 'gpu-memory' || closest === 'anything';

const MOVES: Readonly<Record<string, readonly [rows: number, columns: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The closest thing that each two tenants share, a page of rows and columns at a time. */
export class Matrix {
  private readonly tenants: readonly PageTenant[];
  private readonly pairOf: ReturnType<typeof pairing>;
  private readonly rows = new Pager('rows', TENANTS_PER_PAGE, () => this.draw());
  private readonly columns = new Pager('columns', TENANTS_PER_PAGE, () => this.draw());
  private readonly rowFilter = element('input', { type: 'search', placeholder: 'tenant or trust domain' });
  private readonly columnFilter = element('input', { type: 'search', placeholder: 'tenant or trust domain' });
  private readonly grid = element('div', { class: 'grid' });
  private readonly detail = element('div', { 'class': 'detail', 'aria-live': 'polite' });

  constructor(
    private readonly data: PageData,
    private readonly palette: Palette,
  ) {
    this.tenants = sortedBy(data.tenants, ({ trustDomain }) => trustDomain ?? '');
    this.pairOf = pairing(data);
  }

  public mount(parent: HTMLElement): void {
    if (this.tenants.length < 2) {
      fill(parent, element('p', { class: 'intro' }, 'There are no two tenants to share anything.'));
      return;
    }
    const entry = (style: string, sign: string, meaning: string): HTMLElement =>
      element('li', {}, element('span', { class: `cell ${style}` }, sign), meaning);
    const legend = element(
      'ul',
      { class: 'key' },
      ...Object.entries(LEVELS).map(([level, { sign, meaning }]) => entry(level, sign, meaning)),
      entry('trusted', '(N)', 'in brackets: they are declared to trust each other'),
      entry('trusted', '→', 'the row can connect to the column'),
      entry('trusted', '?', 'it may, if an address range holds pods'),
    );
    [this.rowFilter, this.columnFilter].forEach((filter) => filter.addEventListener('input', () => this.draw()));
    const filters =
      this.tenants.length > TENANTS_PER_PAGE &&
      element(
        'div',
        { class: 'filters' },
        field('Filter rows', this.rowFilter),
        field('Filter columns', this.columnFilter),
      );
    fill(
      parent,
      element('p', { class: 'intro' }, 'The closest thing that each two tenants can share.'),
      element('div', { class: 'panel matrix' }, element('div', {}, filters, this.grid), this.detail, legend),
    );
    this.draw();
  }

  public draw(): void {
    const [allRows, allColumns] = [this.matching(this.rowFilter), this.matching(this.columnFilter)];
    const [rows, columns] = [this.rows.slice(allRows), this.columns.slice(allColumns)];
    refill(this.grid, [
      element('div', { class: 'pagers' }, this.rows.controls(allRows.length), this.columns.controls(allColumns.length)),
      rows.length > 0 && columns.length > 0 ? this.table(rows, columns) : element('p', {}, 'No tenant matches.'),
    ]);
    fill(this.detail, element('p', { class: 'note' }, 'Choose a cell, or move with the arrow keys.'));
  }

  /** Every pair, whatever the filters, in tables that each fit a sheet. */
  public drawForPrint(): void {
    const printed = this.tenants.slice(0, MOST_PRINTED);
    const pages: PageTenant[][] = [];
    for (let first = 0; first < printed.length; first += TENANTS_PER_PAGE) {
      pages.push(printed.slice(first, first + TENANTS_PER_PAGE));
    }
    const isCut = printed.length < this.tenants.length;
    fill(
      this.grid,
      isCut &&
        element(
          'p',
          {},
          `These are the first ${printed.length} of ${this.tenants.length} tenants. Isolation, below, covers all.`,
        ),
      ...pages.flatMap((rows) => pages.map((columns) => this.table(rows, columns))),
    );
  }

  private matching(filter: HTMLInputElement): PageTenant[] {
    const wanted = filter.value.trim().toLowerCase();
    return this.tenants.filter(
      ({ name, trustDomain = '' }) => name.includes(wanted) || trustDomain.toLowerCase().includes(wanted),
    );
  }

  private table(rows: readonly PageTenant[], columns: readonly PageTenant[]): HTMLElement {
    const cells = rows.map((from) => columns.map((to) => this.cell(from, to)));
    cells.forEach((line, row) =>
      line.forEach((cell, column) =>
        cell.addEventListener('keydown', (event) => {
          if (Object.hasOwn(MOVES, event.key)) {
            event.preventDefault();
            cells[row + MOVES[event.key][0]]?.[column + MOVES[event.key][1]]?.focus();
          }
        }),
      ),
    );
    cells[0]?.[0]?.setAttribute('tabindex', '0');
    const rowHead = ({ name, trustDomain }: PageTenant): HTMLElement =>
      element('th', { scope: 'row' }, this.palette.chip(name), element('small', {}, trustDomain ?? 'trusts no one'));
    return element(
      'table',
      { 'role': 'grid', 'aria-label': 'What each two tenants share' },
      element(
        'tr',
        {},
        element('td'),
        ...columns.map(({ name }) => element('th', { scope: 'col' }, this.palette.chip(name))),
      ),
      ...rows.map((from, row) => element('tr', {}, rowHead(from), ...cells[row])),
    );
  }

  private cell(from: PageTenant, to: PageTenant): HTMLElement {
    const pair = from === to ? undefined : this.pairOf(from, to);
    const lines = pair ? this.describe(from, to, pair) : [`${from.name} itself.`];
    const sign = pair && LEVELS[pair.closest].sign + (pair.guess ? '?' : pair.connects ? '→' : '');
    const cell = element(
      'td',
      {
        'class': `cell ${!pair ? 'self' : pair.trusted && !isOnOneGpu(pair) ? 'trusted' : pair.closest}`,
        'tabindex': '-1',
        'aria-label': lines.join(' '),
      },
      pair?.trusted ? `(${sign})` : sign,
    );
    cell.addEventListener('focus', () => {
      this.grid.querySelector('td[tabindex="0"]')?.setAttribute('tabindex', '-1');
      cell.tabIndex = 0;
      this.grid.querySelector('[aria-selected]')?.removeAttribute('aria-selected');
      cell.ariaSelected = 'true';
      fill(this.detail, element('h3', {}, lines[0]), ...lines.slice(1).map((line) => element('p', {}, line)));
      cell.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    });
    return cell;
  }

  /** The answer, and then its causes. */
  private describe(from: PageTenant, to: PageTenant, { trusted, closest, shared, connects, guess }: Pair): string[] {
    const unrestrained = [from, to].filter(({ restrained }) => !restrained);
    return [
      `${from.name} and ${to.name} ` +
        `${LEVELS[closest].answer}${this.data.hasNodeGaps ? ", once the gaps in the nodes' set-up are closed" : ''}.`,
      ...unrestrained.map(({ name }) => `Admission or Pod Security is not enforced for the pods of ${name}.`),
      ...shared.map(({ what, why }) => `They share ${what}, because ${why}.`),
      trusted ? `Both are in trust domain "${from.trustDomain}".` : 'They do not trust each other.',
      guess
        ? `${from.name} may be able to connect to ${to.name}, if that range holds pods: ${guess}.`
        : `Network policies ${connects ? 'let' : 'do not let'} ${from.name} connect to ${to.name}.`,
    ];
  }
}
