import { readSynthesized } from '../../src/releases/synthesized';
import { objectsOf, reportOnCluster, reportOnObjects } from '../commands/report/clusters';
import { NAMES, releasedFile } from '../released/support';
import { EXAMPLES, loadExample } from '../support/examples';

const released = (name: string) => reportOnObjects([...readSynthesized(releasedFile(name)).objects]);

test.each(EXAMPLES)('the untouched output of the example %s has no gaps', (name) => {
  const { clusters, workloads } = loadExample(name);
  for (const cluster of clusters) {
    const { report, render } = reportOnObjects([...objectsOf(cluster), ...(clusters.length === 1 ? workloads : [])]);
    expect(report.gaps).toEqual([]);
    expect(render('text')).not.toMatch(/undefined|NaN|\[object/);
  }
});

test('every supporting object of every example and stored output has a purpose, and every policy its rules', () => {
  const reports = [
    ...EXAMPLES.flatMap((name) => loadExample(name).clusters).map(reportOnCluster),
    ...NAMES.map(released),
  ];
  for (const { objects, evidence } of reports.flatMap(({ report }) => report.controls)) {
    expect(evidence.flatMap(({ names }) => names).sort()).toEqual(Object.values(objects).flat().sort());
    expect(evidence.filter(({ purpose }) => purpose === 'Is as declared')).toEqual([]);
    expect(evidence.filter(({ kind, rules }) => kind === 'ValidatingAdmissionPolicy' && rules.length === 0)).toEqual(
      [],
    );
  }
});
