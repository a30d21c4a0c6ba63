import { loadAll } from 'js-yaml';
import { EXAMPLES, loadExample } from './support/examples';
import { entryOf, linesOf, printBeside } from './support/short-form';

const valuesEntry = (values: object) => ({ title: 'Operator values', lines: linesOf(values) });

/** What hardly depends on a declaration, as the README's example has it. */
function shared() {
  const { files, clusters } = loadExample('readme');
  const objects = loadAll(files['prod.k8s.yaml']).filter(({ kind }: any) => /AdmissionPolicy|^ClusterRole$/.test(kind));
  return [...objects.map(entryOf), valuesEntry(clusters[0].operatorValues)];
}

test('what the examples share is as it was', () => {
  expect(printBeside([], shared())).toMatchSnapshot();
});

test.each(EXAMPLES)('the %s example writes what it wrote before', (name) => {
  const { files, clusters } = loadExample(name);
  const parts = [
    ...Object.entries(files).map(([file, text]) => `# ${file}\n${printBeside(shared(), loadAll(text).map(entryOf))}`),
    ...clusters
      .filter(({ operatorValues }) => Object.keys(operatorValues).length > 0)
      .map((cluster) => `# ${cluster.node.id}\n${printBeside(shared(), [valuesEntry(cluster.operatorValues)])}`),
  ];
  expect(parts.join('\n\n')).toMatchSnapshot();
});

test.each(EXAMPLES)('the %s example leaves no warning unanswered', (name) => {
  expect(loadExample(name).clusters.flatMap(({ warnings }) => warnings)).toEqual([]);
});
