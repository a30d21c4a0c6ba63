import { readdirSync, readFileSync } from 'fs';
import { join } from 'path';

export const ROOT = join(__dirname, '../..');
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter((file) =>
  file.endsWith('.md'),
);
export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'examples/gitops/README.md',
  ...DOCS.map((file) => `docs/${file}`),
];
export const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
export const snippetsOf = (page: string) =>
  [...read(page).matchAll(/^```(?:ts|typescript)\n([^]*?)^```/gm)].map((match) => match[1]);
