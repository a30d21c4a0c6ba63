// The entry point of the report's page.
import { fill } from './dom';
import { Matrix } from './matrix';
import { Palette } from './palette';
import { SimulatorView } from './simulator-view';
import { ELEMENT_IDS, PageData } from '../page-data';

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

const data = JSON.parse(byId(ELEMENT_IDS.data).textContent ?? '') as PageData;
const palette = new Palette(data.tenants.map(({ name }) => name));
new SimulatorView(data, palette).mount(byId(ELEMENT_IDS.simulator));
const matrix = new Matrix(data, palette);
matrix.mount(byId(ELEMENT_IDS.matrix));

for (const sample of document.querySelectorAll<HTMLElement>('details.sample')) {
  const { set, except } = sample.dataset;
  const names = (): string => data.sets[Number(set)].filter((name) => name !== except).join(', ');
  sample.addEventListener('toggle', () => fill(sample.lastElementChild as Element, names()), { once: true });
}

// Paper cannot be unfolded or paged. A sample stays short, since all of them would list every pair of tenants.
window.addEventListener('beforeprint', () => {
  const folded = document.querySelectorAll('details:not([open], .sample)');
  folded.forEach((card) => card.setAttribute('open', ''));
  matrix.drawForPrint();
  window.addEventListener(
    'afterprint',
    () => {
      folded.forEach((card) => card.removeAttribute('open'));
      matrix.draw();
    },
    { once: true },
  );
});
