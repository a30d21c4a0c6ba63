// eslint's import/no-cycle would make the linter a quarter slower, and much more so on one file.
import { existsSync, readdirSync, readFileSync } from 'fs';
import { dirname, join, relative } from 'path';

const SRC = join(__dirname, '../src');

/** An `import type` is left out, since nothing of it remains at run time. */
function importsOf(file: string): string[] {
  const statements = readFileSync(file, 'utf8').matchAll(/^(?:import|export) (?!type )[^;]*? from '(\.[^']*)';/gm);
  const targets = [...statements].map(([, path]) => join(dirname(file), path));
  return targets.map((target) => (existsSync(`${target}.ts`) ? `${target}.ts` : join(target, 'index.ts')));
}

function cyclesIn(graph: Map<string, string[]>): string[][] {
  const cycles: string[][] = [];
  const finished = new Set<string>();
  const visit = (file: string, trail: string[]) => {
    if (trail.includes(file)) {
      cycles.push(trail.slice(trail.indexOf(file)));
    } else if (!finished.has(file)) {
      graph.get(file)!.forEach((imported) => visit(imported, [...trail, file]));
      finished.add(file);
    }
  };
  graph.forEach((_, file) => visit(file, []));
  return cycles;
}

const files = readdirSync(SRC, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
const GRAPH = new Map(files.map((file) => [file, importsOf(join(SRC, file)).map((path) => relative(SRC, path))]));

test('no files of src import each other in a cycle', () => {
  expect(cyclesIn(GRAPH)).toEqual([]);
});

test('an import that closes one is found', () => {
  const closed = new Map([...GRAPH, [join('util', 'collections.ts'), ['index.ts']]]);
  expect(cyclesIn(closed)).toContainEqual(expect.arrayContaining([join('util', 'collections.ts')]));
});
