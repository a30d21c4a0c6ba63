import { existsSync } from 'fs';
import { dirname, join } from 'path';
import { PAGES, read, ROOT, snippetsOf } from './support/manual';

const linksOf = (page: string) =>
  [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, path, anchor]) => ({
    link,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

test('the README shows the example that `npm run example` runs', () => {
  expect(snippetsOf('README.md')[0]).toBe(read('examples/readme.ts').replace('export const app', 'const app'));
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)$/gm)].map((match) =>
      match[1]
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replace(/ /g, '-'),
    );
  const broken = linksOf(page).filter(
    ({ target, anchor }) =>
      !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) {
    linksOf(page)
      .filter(({ target }) => PAGES.includes(target))
      .forEach(({ target }) => reached.add(target));
  }
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([]);
});

test('no two pages have one title', () => {
  const titles = PAGES.map((page) => read(page).split('\n')[0]);
  expect([...new Set(titles)]).toEqual(titles);
});
