// What a reader of the page is told must be so.
import { add, click, example, isInView, open, outcome, page, PHONE, tagsOn } from './report-browser';
import { company, fleet, objectsOf, twoTeams } from '../commands/report/clusters';
import { newCluster, team, wholePool } from '../support/declare';

const words = async (selector: string) => (await page.locator(selector).innerText()).replace(/\s+/g, ' ');
const unfold = () => page.evaluate('document.querySelectorAll("details").forEach((card) => card.open = true)');
const ask = (what: string) => page.getByLabel('Asks for').selectOption(what);

test("a phone's first screen says who shares GPU memory, and nothing on it is green", async () => {
  await open(example('time-sliced'), PHONE);
  expect(await words('.status >> nth=0')).toMatch(/language and vision share GPU memory .* trust each other/);
  expect(await words('.separations')).toBe('Shares GPU memory: language vision');
  expect([await isInView('.status >> nth=0'), await page.locator('header .good').count()]).toEqual([true, 0]);
});

test('failed proof turns the verdict and its controls red', async () => {
  const claim = { rule: 'foreign-pool', claim: 'c', proved: [], provedInPart: [], unproved: [], failed: ['red'] };
  const claims = [{ ...claim, reasons: ['it was admitted'] }];
  await open(twoTeams(), undefined, { startedAt: '2026-03-04T05:06:07.000Z', leftOut: [], claims });
  expect(await words('.status.bad >> nth=0')).toContain('Not enforced: 1 claim failed on the cluster');
  expect(await page.locator('header .good').count()).toBe(0);
  expect(await words('#controls')).toMatch(/SC-2 [^✓]*✕ failed.* AC-6 [^✓]*✕ failed/);
  expect(await words('#proof')).toContain('failed for red it was admitted');
});

test('a group shows one sum, and its pods fall back in its order', async () => {
  await open(example('mixed-fleet'));
  expect(await words('#scheduling')).toMatch(/granted 12.* cap of 8 on group inference, which tries a100, then l4/);
  const places = [];
  for (let pods = 0; pods < 6; pods++) {
    places.push(/Runs .* on (\w+) node/.exec((await add('serving', 1))!)?.[1]);
  }
  expect(places).toEqual(['a100', 'a100', 'a100', 'a100', 'l4', 'l4']);
  await click('Clear');
  await click('Fill all grants');
  expect(await tagsOn('a100 node 1')).toBe('SE SE SE SE');
  expect(await outcome()).toContain('Every tenant holds all that it was granted');
});

test('a tenant without a quota can take all the GPUs', async () => {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster, 'free', { adoption: { quota: false } }), { gpus: 2 });
  await open(cluster);
  expect(await words('#scheduling')).toContain('No quota keeps these from taking them all: free');
  expect(await words('#scheduling')).not.toContain('No grant reaches');
});

test('a path through an address range is a guess', async () => {
  await open(example('university'));
  await page.getByRole('gridcell', { name: /^vision and genomics/ }).click();
  expect(await words('.detail')).toMatch(/vision may be able to connect to genomics, .*vision allows egress to 10\./);
});

test("without a tenant's quota there is one gap, and what is unknown is said", async () => {
  await open(objectsOf(company()).filter(({ metadata }) => metadata.name !== 'partner-quota'));
  expect(await page.locator('#gaps tbody tr').count()).toBe(1);
  expect(await words('#gaps')).toContain('The record of partner is lost');
});

test('a guarantee is reclaimed from a borrower, and one queue caps all namespaces', async () => {
  await open(example('queueing'));
  await add('speech', 4);
  await add('speech', 4);
  expect(await add('search', 4)).toMatch(
    /Runs .* guarantee of 4, which Kueue reclaims .* Back in the queue: speech\/pod-2/,
  );
  expect(await add('search', 1)).toMatch(/Waits Beyond its guarantee/);
  await click('Clear');
  await add('search', 8);
  expect(await add('search-dev', 1)).toMatch(/Waits Its tenant runs 8 of the 8/);
});

test('a priority evicts a lower one, and a loan has its own cap', async () => {
  const run = async (namespace: string, priority: string, what: string, count: number) => {
    await page.getByLabel('Tenant', { exact: true }).selectOption(namespace);
    await ask(what);
    await page.getByLabel('Priority').selectOption(priority);
    await page.getByLabel('Count').fill(String(count));
    await click('Add pod');
    return outcome();
  };
  await open(example('teams'));
  expect(await run('ranking', 'overnight', 'reserved gpus launch', 4)).toMatch(/^✓ Runs/);
  expect(await run('ranking', 'overnight', 'reserved gpus launch', 4)).toMatch(/^✓ Runs/);
  expect(await run('ranking', 'overnight', 'reserved gpus launch', 1)).toMatch(/Refused Over quota/);
  expect(await run('ranking-prod', 'urgent', 'reserved gpus', 6)).toMatch(
    /evicts pods of lower priority. Evicted: ranking\/pod/,
  );
});

test('a sandbox takes a whole node, a suspended tenant is refused as such, and a new count clears the answer', async () => {
  const cluster = newCluster();
  wholePool(cluster, 'vms', { sandboxRuntimeClass: 'kata' }).grant(team(cluster, 'guest'), { gpus: 4 });
  wholePool(cluster).grant(team(cluster, 'paused', { suspended: true }), { gpus: 4 });
  await open(cluster);
  expect(await add('guest', 1)).toMatch(/Refused A sandbox takes all 4 GPUs/);
  await page.getByLabel('Count').fill('4');
  expect(await outcome()).toMatch(/Add a pod/);
  expect(await add('paused', 1)).toMatch(/Refused paused is suspended/);
  await click('Fill all grants');
  expect(await outcome()).toMatch(/^Added 1 pod Every active tenant/);
});

test("after Back, the quota is the chosen tenant's", async () => {
  const cluster = newCluster();
  const pool = wholePool(cluster);
  [1, 3].forEach((gpus) => pool.grant(team(cluster, `team-${gpus}`), { gpus }));
  await open(cluster);
  await page.getByLabel('Tenant', { exact: true }).selectOption('team-3');
  await page.goto('about:blank');
  await page.goBack();
  const chosen = await page.getByLabel('Tenant', { exact: true }).inputValue();
  expect(await words('form .note')).toBe(`Quota: 0 of ${chosen.slice(-1)} used`);
});

test('in print the controls are on the first sheet, and each object is evidence once', async () => {
  await open(example('bank-eks'), { width: 688, height: 1016 });
  await page.emulateMedia({ media: 'print' });
  await page.evaluate('dispatchEvent(new Event("beforeprint"))');
  expect(await isInView('#controls')).toBe(true);
  const items = await page.locator('#evidence li').allTextContents();
  expect(items.filter((item) => item.endsWith('-default-deny'))).toHaveLength(
    new Set(items.filter((item) => item.endsWith('-default-deny'))).size,
  );
  expect((await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g)!.length).toBeLessThanOrEqual(8);
});

test('nothing scrolls inside the page, and each shortened list unfolds', async () => {
  await open(fleet(40));
  await page.locator('#isolation').getByText('and 28 more', { exact: true }).click();
  const card = page.locator('#isolation .cards > details', { has: page.locator('summary b', { hasText: 'team-039' }) });
  await card.locator('summary').first().click();
  await card.getByText(/^the API server .* more\)/).click();
  await card.getByText(/team-038, team-040/).waitFor();
  await unfold();
  const scrolling = `[...document.querySelectorAll('main *')].filter((box) =>
    /auto|scroll/.test(getComputedStyle(box).overflowY) && box.scrollHeight > box.clientHeight + 1).length`;
  expect(await page.evaluate(scrolling)).toBe(0);
});

test.each([PHONE, undefined])('long names are whole at %j', async (viewport) => {
  const cluster = newCluster();
  const pool = wholePool(cluster);
  const long = 'department-of-computational-biology-and-medicine';
  ['east', 'west'].forEach((end) => pool.grant(team(cluster, `${long}-${end}`), { gpus: 2 }));
  await open(cluster, viewport);
  await click('Fill all grants');
  const cut = `[...document.querySelectorAll('.chip span, .machine h4, .grid small')].filter((box) =>
    box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1).length`;
  expect(await page.evaluate(cut)).toBe(0);
});

test('a divided card is as wide as a whole one, and a slice as wide as its part', async () => {
  await open(company());
  const widths = async (selector: string) =>
    Promise.all((await page.locator(selector).all()).map(async (box) => Math.round((await box.boundingBox())!.width)));
  expect(new Set(await widths('.gpu')).size).toBe(1);
  const [half, quarter] = await widths('.slice');
  expect(Math.abs(half - 2 * quarter)).toBeLessThanOrEqual(2);
});

test('it follows a dark theme, and prints light', async () => {
  await open(company());
  const ink = () => page.evaluate<string>('getComputedStyle(document.body).color');
  const light = await ink();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await ink()).not.toBe(light);
  await page.emulateMedia({ media: 'print' });
  expect(await ink()).toBe(light);
});
