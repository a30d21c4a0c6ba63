// The entry point of the report's page.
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

// Paper cannot be unfolded or paged.
window.addEventListener('beforeprint', () => {
  const folded = document.querySelectorAll('details:not([open])');
  folded.forEach((card) => card.setAttribute('open', ''));
  matrix.drawForPrint();
  window.addEventListener('afterprint', () => {
    folded.forEach((card) => card.removeAttribute('open'));
    matrix.draw();
  }, { once: true });
});
