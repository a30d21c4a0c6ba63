// A report's page in Chromium, for the test file that imports this.
import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { pathToFileURL } from 'url';
import { Browser, Page } from 'playwright-core';
import { launchChromium } from './chromium';
import { GpuCluster } from '../../src';
import { reportOn } from '../../src/commands/report';
import { ProofReport } from '../../src/commands/report/types';
import { objectsOf, synthesized } from '../commands/report/clusters';
import { loadExample } from '../support/examples';

let browser: Browser;
let folder: string;
let current: Page;
/** The one that `open` made last. */
export const page = new Proxy({} as Page, {
  get: (_, key: keyof Page) =>
    typeof current[key] === 'function' ? (current[key] as any).bind(current) : current[key],
});
/** Errors, dialogs, breaches of the page's own policy and requests for anything but the file. */
let incidents: string[];

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'gpu-tenancy-page-'));
  browser = await launchChromium();
});

afterAll(async () => {
  rmSync(folder, { recursive: true });
  await browser.close();
});

afterEach(async () => {
  await page.close();
  expect(incidents).toEqual([]);
});

export const PHONE = { width: 390, height: 844 };
export const example = (name: string) => loadExample(name).clusters[0];

export async function open(
  source: GpuCluster | object[],
  viewport = { width: 1280, height: 900 },
  proof?: ProofReport,
) {
  const file = pathToFileURL(join(folder, 'report.html'));
  writeFileSync(file, reportOn(synthesized(Array.isArray(source) ? source : objectsOf(source)), proof).render('html'));
  incidents = [];
  current = await browser.newPage({ viewport, hasTouch: viewport === PHONE, offline: true });
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('request', (request) => request.url() === file.href || incidents.push(request.url()));
  await page.goto(file.href);
}

export const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
export const outcome = () => page.getByRole('status').textContent();
export const overflow = () => page.evaluate('document.documentElement.scrollWidth - innerWidth');

/** The tenant's tag on each GPU of a node, as a reader who sees no colour has it. */
export async function tagsOn(node: string) {
  const slots = await page.getByRole('group', { name: node }).locator('.slot').allTextContents();
  return slots.map((text) => text.replace(/pod-\d+/, '') || '--').join(' ');
}

/** The words that are split over two lines anywhere but at a dash or a slash. */
export const brokenWords = () =>
  page.evaluate(`{
  const broken = [];
  const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/[A-Za-z]{2,}/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      range.getClientRects().length > 1 && broken.push(word);
    }
  }
  broken;
}`);

export async function isInView(selector: string) {
  const [{ x, y, width, height }, screen] = [(await page.locator(selector).boundingBox())!, page.viewportSize()!];
  return x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
}

export async function add(tenant: string, count: number) {
  await page.getByLabel('Tenant', { exact: true }).selectOption(tenant);
  await page.getByLabel('Count').fill(String(count));
  await click('Add pod');
  return outcome();
}
