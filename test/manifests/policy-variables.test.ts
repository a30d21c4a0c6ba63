import { readdirSync } from 'fs';
import { join } from 'path';
import { GpuLoan, PriorityLevel } from '../../src';
import { readSynthesized } from '../../src/releases/synthesized';
import { changed, chooser, declare, Estate, FIRST_ESTATE, switches } from '../cluster/fixtures/random-changes';
import { newCluster, synth, team, wholePool } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';

/** The tables of named nodes grow in number with the fleet. They read no variable, so one that stays does no harm. */
const namesIn = ({ spec }: any): string[] =>
  (spec.variables ?? [])
    .filter(({ name, expression }: any) => !/^namedNodes\d+$/.test(name) || expression.includes('variables.'))
    .map(({ name }: any) => name);
const policiesIn = (objects: readonly any[]) => objects.filter(({ kind }) => kind.endsWith('AdmissionPolicy'));

function withManyFeatures(): any[] {
  const cluster = newCluster({ mutation: true, allowTolerationOnly: true });
  new PriorityLevel(cluster, 'urgent', { value: 100 });
  const tenant = team(cluster, 'team', { allowedPriorityClasses: ['urgent'] });
  const [x, y] = [wholePool(cluster, 'x'), wholePool(cluster, 'y')];
  [x, y].forEach((pool) => pool.grant(tenant, { gpus: 1, isDefault: pool === x }));
  new GpuLoan(cluster, 'more', { pool: x, tenant, gpus: 1, until: '2030-01-01T00:00:00Z', reason: 'a deadline' });
  return synth(cluster);
}

function randomStates(): any[][] {
  const choose = chooser(1);
  const features = switches(choose);
  const estates: Estate[] = [FIRST_ESTATE];
  while (estates.length < 24) {
    estates.push(changed(estates.at(-1)!, choose, features.next().value).estate);
  }
  return estates.map((estate) => synth(declare(estate)));
}

const PRESENT = policiesIn(
  [withManyFeatures(), ...randomStates(), ...EXAMPLES.flatMap((name) => loadExample(name).clusters.map(synth))].flat(),
);

/** The variables of these policies that some present output of the same policy lacks. */
function leftBehind(policies: readonly any[]): string[] {
  const left = policies.flatMap((earlier) =>
    PRESENT.filter(({ metadata }) => metadata.name === earlier.metadata.name)
      .map(namesIn)
      .flatMap((names) => namesIn(earlier).filter((name) => !names.includes(name)))
      .map((name) => `${earlier.metadata.name} ${name}`),
  );
  return [...new Set(left)];
}

test('a policy names the same variables in every output, so none stays with another field manager', () => {
  expect(leftBehind(PRESENT)).toEqual([]);
});

test.each(['0.1.0', '0.2.0'])('and it names those that release %s wrote', (release) => {
  const folder = join(__dirname, '../released', release);
  const stored = readdirSync(folder)
    .filter((file) => file.endsWith('.k8s.yaml'))
    .flatMap((file) => policiesIn(readSynthesized(join(folder, file)).objects));
  expect(stored.length).toBeGreaterThan(0);
  expect(leftBehind(stored)).toEqual([]);
});
