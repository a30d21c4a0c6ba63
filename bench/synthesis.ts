import { readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import { App } from 'cdk8s';
import { declareFleet } from './fleet';
import { Manifest, writeChart } from './helm-chart';
import { node, printTable, program, SCRATCH, sideBySide } from './measure';

const objectsOf = (tenants: number): Manifest[] => declareFleet(new App(), tenants).toJson();
const library = (tenants: number, folder = `library-${tenants}`): string[] =>
  node(program('library'), String(tenants), join(SCRATCH, folder));

export function synthesis(): void {
  const rows = [10, 100, 1000, 5000].map((tenants) => {
    const objects = objectsOf(tenants);
    const input = join(SCRATCH, 'objects.json');
    writeFileSync(input, JSON.stringify(objects));
    const { ours, plain } = sideBySide(
      { ours: library(tenants), plain: node(program('plain-cdk8s'), input, join(SCRATCH, 'plain')) },
      tenants > 1000 ? 3 : 7,
    );

    const [written, reference] = [`library-${tenants}`, 'plain'].map((folder) =>
      readFileSync(join(SCRATCH, folder, 'fleet.k8s.yaml')),
    );
    if (!written.equals(reference)) {
      throw new Error(`at ${tenants} tenants the two programs wrote different bytes`);
    }
    return [
      tenants,
      objects.length,
      ours.seconds.toFixed(2),
      plain.seconds.toFixed(2),
      (ours.seconds / plain.seconds).toFixed(2),
      ours.megabytes.toFixed(0),
      plain.megabytes.toFixed(0),
      (ours.megabytes / plain.megabytes).toFixed(2),
    ];
  });
  printTable(
    'Synthesis',
    ['Tenants', 'Objects', 'Library, s', 'Plain cdk8s, s', 'Ratio', 'Library, MB', 'Plain cdk8s, MB', 'Ratio'],
    rows,
  );
}

/** Synthesis at 1,000 tenants beside what it is compared with. */
function besideSynthesis(title: string, rivals: Record<string, string[]>, rounds: number): void {
  const costs = sideBySide<string>({ synthesis: library(1000), ...rivals }, rounds);
  printTable(
    title,
    ['At 1,000 tenants', 'Seconds', 'Times synthesis'],
    Object.entries(costs).map(([name, { seconds }]) => [
      name,
      seconds.toFixed(2),
      (seconds / costs.synthesis.seconds).toFixed(2),
    ]),
  );
}

export function helm(): void {
  const objects = objectsOf(1000);
  const rendering = (name: string, policyPerTenant: boolean): string[] => {
    writeChart(join(SCRATCH, name), objects, 1000, policyPerTenant);
    return ['helm', 'template', join(SCRATCH, name)];
  };
  besideSynthesis(
    'Helm',
    {
      'helm template, the same objects': rendering('chart-same', false),
      'helm template, policies for each tenant': rendering('chart-per-tenant', true),
    },
    3,
  );
}

export function commands(): void {
  sideBySide({ before: library(990, 'before') }, 1);
  const cli = (...args: string[]): string[] => node(join(__dirname, '../lib/cli/main.js'), ...args);
  const folder = join(SCRATCH, 'library-1000');
  besideSynthesis(
    'Commands',
    {
      'report': cli('report', folder),
      'report --format html': cli('report', folder, '--format', 'html'),
      'plan, ten tenants added': cli('plan', join(SCRATCH, 'before'), folder),
    },
    7,
  );
}
