import { objectsOf, reportOnCluster, reportOnObjects, twoTeams } from './clusters';
import { readSynthesized } from '../../../src/inspect/synthesized';
import { RELEASE } from '../../../src/model/release';
import { NAMES, releasedFile } from '../../released/support';
import { team } from '../../support/declare';
import { EXAMPLES, loadExample } from '../../support/examples';

const released = (name: string) => reportOnObjects([...readSynthesized(releasedFile(name)).objects]);

test('every supporting object of every example and stored output has a purpose, and every policy its rules', () => {
  const reports = [...EXAMPLES.flatMap((name) => loadExample(name).clusters).map(reportOnCluster), ...NAMES.map(released)];
  for (const { objects, evidence } of reports.flatMap(({ report }) => report.controls)) {
    expect(evidence.flatMap(({ names }) => names).sort()).toEqual(Object.values(objects).flat().sort());
    expect(evidence.filter(({ purpose }) => purpose === 'Is as declared')).toEqual([]);
    expect(evidence.filter(({ kind, rules }) => kind === 'ValidatingAdmissionPolicy' && rules.length === 0)).toEqual([]);
  }
});

test('the text form says what a policy enforces', () => {
  expect(reportOnCluster(twoTeams()).render('text')).toMatch(/gpu-tenancy-pods checks these rules: inactive-tenant \([^)]+\);\s+node-name\s+\(pods\s+go\s+through\s+the\s+scheduler\)/);
});

test('the digest follows the declaration, and not the order of its objects', () => {
  const cluster = twoTeams();
  const { digest } = reportOnCluster(cluster).report.cluster;
  expect(reportOnObjects(objectsOf(cluster).reverse()).report.cluster.digest).toBe(digest);
  team(cluster, 'guest');
  expect(reportOnCluster(cluster).report.cluster.digest).not.toBe(digest);
});

test('a report on older output names both versions', () => {
  expect(released('company').summary()).toContain(`synthesized by cdk8s-gpu-tenancy 0.1.0 and read by ${RELEASE}.`);
});
