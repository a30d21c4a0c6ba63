import {
  add,
  brokenWords,
  click,
  example,
  isInView,
  open,
  outcome,
  overflow,
  page,
  PHONE,
  tagsOn,
} from './report-browser';
import { Enforcement } from '../../src';
import { company, fleet, HOSTILE, hostile, objectsOf, twoTeams } from '../commands/report/clusters';
import { newCluster, team, wholePool } from '../support/declare';

test('two teams fill 8 GPUs, and each pod that does not run says why', async () => {
  const cluster = twoTeams();
  team(cluster, 'guest');
  await open(cluster);

  expect(await add('red', 3)).toMatch(/Runs red\/pod-1 takes 3 GPUs on gpu-1 \(GPU 0, 1, 2\)/);
  expect(await add('blue', 3)).toMatch(/Runs .* on gpu-2/);
  expect(await add('blue', 2)).toMatch(/Waits Fragmentation: pool pool has 2 free GPUs, but no one node has 2/);
  expect(await add('red', 1)).toMatch(/Runs/);
  expect(await add('red', 1)).toMatch(/Runs/);
  expect([await tagsOn('gpu-1'), await tagsOn('gpu-2')]).toEqual(['RE RE RE RE', 'BL BL BL RE']);
  expect(await page.locator('.usage').textContent()).toBe('In use: GPUs 8 of 8');

  expect(await add('red', 1)).toMatch(/Waits Under quota, but pool pool has no free GPU/);
  expect(await add('red', 1)).toMatch(/Refused Over quota: red-quota caps GPUs at 6/);
  expect(await add('guest', 1)).toMatch(/Refused guest has no grant/);

  await page.getByRole('button', { name: /^gpu-1, GPU 0: GPU held by red\/pod-1/ }).click();
  await page.locator('.chosen-pod button').click();
  expect(await outcome()).toMatch(/Removed red\/pod-1 blue\/pod-3 now runs.* red\/pod-6 now runs/);
  expect(await tagsOn('gpu-1')).toBe('BL BL RE RE');
  await click('Clear');
  expect(await tagsOn('gpu-1')).toBe('-- -- -- --');
});

test('the simulator and the matrix work by keyboard alone', async () => {
  await open(company());
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };
  const tabTo = async (selector: string) => {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      expect(presses).toBeLessThan(30);
      await press('Tab');
    }
  };
  await tabTo('select');
  await press('ArrowDown', 'Tab', 'Tab', 'ArrowUp', 'Enter', 'Enter');
  expect(await outcome()).toMatch(/fraud\/pod-2 takes 2 GPUs on h100-2/);
  await tabTo('.pods .name');
  await press('Enter');
  expect(await page.locator('.chosen-pod:focus p').textContent()).toMatch(/^fraud\/pod-2 holds 2 GPUs on h100-2/);
  await page.locator('.pods .name').first().focus();
  await press('Tab', 'Enter', 'Enter');
  expect(await page.locator('.pods h3').textContent()).toBe('Pods: 0 running, 0 waiting');

  await tabTo('td');
  await press('ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight');
  expect(await page.locator('.detail').textContent()).toMatch(
    /^partner and search can share a GPU, but not its memory.*do not trust each other.*policies let partner connect to search/,
  );
});

test('the matrix says in letters what each two tenants share', async () => {
  await open(company());
  const rows = await Promise.all(
    [1, 2, 3, 4].map((row) => page.locator('.grid tr').nth(row).locator('td').allTextContents()),
  );
  expect(await page.locator('.grid th[scope=col] .chip > span').allTextContents()).toEqual([
    'fraud',
    'partner',
    'ads',
    'search',
  ]);
  expect(rows).toEqual([
    ['', 'C', 'C', 'C'],
    ['C', '', 'P', 'P→'],
    ['C', 'P', '', '(G)'],
    ['C', 'P', '(G)', ''],
  ]);
});

test('at 500 nodes and 200 tenants the page stays small, and any node or pair can be reached', async () => {
  await open(fleet(200));
  expect(await page.locator('.inventory').textContent()).toMatch(/200 tenants, 22 pools, 500 nodes/);
  await click('Fill all grants');
  expect(await page.locator(':is(#simulator, #matrix) *').count()).toBeLessThan(4000);
  for (const section of await page.locator('section').all()) {
    expect((await section.boundingBox())!.height).toBeLessThan(2 * 900);
  }
  expect(await overflow()).toBeLessThanOrEqual(0);

  await click('Previous a-training nodes');
  expect(await tagsOn('h100-300')).toMatch(/^\d+ /);
  await page.getByLabel('Filter rows').fill('team-200');
  await page.getByLabel('Filter columns').fill('team-199');
  expect(await page.locator('td.cell').allTextContents()).toEqual(['C']);
  expect(await add('team-200', 1)).toMatch(/Over quota/);
  expect(await tagsOn('team-200-1')).toBe('200 200 200 200');
});

test('hostile trust domains, groups and reasons stay text, and do not stretch the page', async () => {
  await open(hostile());
  const shown = HOSTILE.replace('\u202E', '\\u{202e}');
  await page.locator('td.cell').nth(1).click();
  for (const place of ['.detail', '#isolation', '#warnings']) {
    expect(await page.locator(place).textContent()).toContain(shown);
  }
  expect(await page.locator('img').count()).toBe(0);
  expect(await overflow()).toBeLessThanOrEqual(0);
});

test('a cluster without tenants still shows its GPUs', async () => {
  const cluster = newCluster();
  wholePool(cluster);
  await open(cluster);
  expect(await page.locator('.slot.ungranted').count()).toBe(4);
});

test('filling shared GPUs shows which pods meet on each card', async () => {
  await open(example('time-sliced'));
  await click('Fill all grants');
  expect(await outcome()).toBe('Added 8 pods Every tenant holds all that it was granted. Tenants meet on 2 cards.');
  expect((await page.locator('.gpu').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))).toEqual([
    'GPU 0, shared memory LA pod-1 LA pod-5 VI pod-2 VI pod-6',
    'GPU 1, shared memory LA pod-3 LA pod-7 VI pod-4 VI pod-8',
  ]);
  expect(await page.locator('#isolation .mark.warn').allTextContents()).toEqual(Array(2).fill('! Shares GPU memory'));
});

test('a pod that runs only because a control is off says so, and the next tenant starts afresh', async () => {
  const cluster = twoTeams();
  wholePool(cluster, 'own').grant(
    team(cluster, 'staged', { adoption: { admission: Enforcement.WARN, quota: false } }),
    { gpus: 1 },
  );
  await open(cluster);
  expect(await add('staged', 1)).toMatch(/^✓ Runs staged/);
  expect(await add('staged', 1)).toMatch(/^! Runs past its grant .* staged has 2 GPUs on own \(granted 1\)/);
  await page.getByLabel('Asks for').selectOption('pool gpus');
  await click('Add pod');
  expect(await outcome()).toMatch(/^! Runs without a grant .* only because admission is not enforced/);
  expect(await page.locator('.outcome.warn').count()).toBe(1);

  await page.getByLabel('Tenant', { exact: true }).selectOption('red');
  expect(await page.locator('.outcome:not(.warn)').innerText()).toMatch(/^Add a pod/);
  await click('Fill all grants');
  expect(await outcome()).toMatch(
    /Short of a grant.* red has 3 GPUs on pool \(granted 6\).* Past a grant.* staged has 4 GPUs on own/,
  );
});

describe('at 390 px', () => {
  test.each(['university', 'bank-eks'])('the %s example fits, and no word is broken', async (name) => {
    await open(example(name), PHONE);
    await click('Fill all grants');
    await page.evaluate('document.querySelectorAll("details").forEach((card) => card.open = true)');
    expect(await brokenWords()).toEqual([]);
    expect(await overflow()).toBeLessThanOrEqual(0);
    expect((await page.locator('#exceptions td').last().boundingBox())!.width).toBeGreaterThan(300);
  });

  test('a tap shows a pod and its neighbours, and only Remove removes one', async () => {
    await open(example('time-sliced'), PHONE);
    const pods = () => page.locator('.slot.taken').count();
    await click('Fill all grants');
    await page.getByRole('button', { name: /held by vision\/pod-2/ }).tap();
    expect(await page.locator('.chosen-pod p').textContent()).toBe(
      'vision/pod-2 holds 1 share on l4-1 (GPU 0). Also on that card: language/pod-1, language/pod-5, vision/pod-6.',
    );
    expect([await isInView('.chosen-pod'), await pods()]).toEqual([true, 8]);
    await page.locator('.chosen-pod button').tap();
    expect([await outcome(), await pods()]).toEqual(['Removed vision/pod-2 ', 7]);
    await page.locator('.pods li').getByText('Remove').first().dblclick();
    expect(await pods()).toBe(6);
  });
});

test.each([PHONE, { width: 1280, height: 700 }])(
  'among 20 tenants at %j, the answer for a cell is in view until the filter changes',
  async (viewport) => {
    await open(fleet(20), viewport);
    for (const pair of ['team-001 and team-004', 'team-018 and team-001']) {
      await page.getByRole('gridcell', { name: pair }).click();
      expect(await page.locator('.detail h3').textContent()).toBe(`${pair} share no GPU, but can share a node.`);
      expect(await page.locator('.detail p').first().textContent()).toBe(
        'They share the nodes of pool a-training, because each holds a grant on it.',
      );
      expect([await isInView('.detail'), await isInView('td[aria-selected]')]).toEqual([true, true]);
    }
    await page.getByLabel('Filter rows').fill('team-02');
    expect(await page.locator('.detail').textContent()).toMatch(/^Choose a cell/);
  },
);

test('in print there are no controls, and nothing is folded, paged, cut off or broken', async () => {
  // The printable width of an A4 sheet.
  await open(fleet(20), { width: 688, height: 1000 });
  await page.getByLabel('Filter rows').fill('team-02');
  await page.emulateMedia({ media: 'print' });
  await page.evaluate('dispatchEvent(new Event("beforeprint"))');
  expect(
    await page
      .locator(':is(nav, form, select, input, .outcome, .pager button, details:not([open], .sample)):visible')
      .count(),
  ).toBe(0);
  expect(await page.locator('td.cell:visible').count()).toBe(20 * 20);
  expect(
    await page.evaluate(`[...document.querySelectorAll('.rows, .grid')]
    .filter((box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight).length`),
  ).toBe(0);
  expect(await overflow()).toBeLessThanOrEqual(0);
  expect(await brokenWords()).toEqual([]);
  expect(await page.locator('header').innerText()).toMatch(
    /Declaration [0-9a-f]{16}, synthesized by cdk8s-gpu-tenancy \d/,
  );

  await page.evaluate('dispatchEvent(new Event("afterprint"))');
  expect([await page.locator('td.cell').count(), await page.locator('#isolation details[open]').count()]).toEqual([
    16, 0,
  ]);
});

test('the matrix does not promise separate GPUs while the nodes are not as declared', async () => {
  await open(objectsOf(twoTeams()).filter(({ kind }) => kind !== 'NodeFeatureRule'));
  await page.getByRole('gridcell', { name: 'blue and red' }).click();
  expect(await page.locator('.detail h3').textContent()).toMatch(
    /share no GPU.*, once the gaps in the nodes' set-up are closed/,
  );
});

test('the evidence says what its objects do, and unfolds to all of them', async () => {
  await open(fleet(20));
  const evidence = page.locator('#evidence .cards > details', { hasText: 'NetworkPolicy' });
  await evidence.locator('summary').first().click();
  expect(await evidence.innerText()).toMatch(/For A.8.22[^]*Denies all traffic.*\s+team-001\/team-001-default-deny/);
  expect(await evidence.innerText()).toContain('team-020-default-deny');
});
