import { readSynthesized } from '../../src/inspect/synthesized';
import { inApplyOrder } from '../../src/manifests/gitops';
import { render } from '../../src/manifests/render';
import { readModel } from '../../src/model/records';
import { NAMES, releasedFile } from '../released/support';
import { synth } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const renderedFrom = (objects: readonly any[]) => plain(inApplyOrder(render(readModel(objects)!).map(({ object }) => object)));
const isMonitoring = ({ kind, metadata }: any) => kind === 'PrometheusRule' || /-(dashboard|dcgm-metrics)$/.test(metadata.name);
const withoutChartLabels = (object: any) => ({ ...object, metadata: { ...object.metadata, labels: { ...object.metadata.labels, owner: undefined } } });
const rendersOf = (objects: readonly any[]) => plain(objects).filter((object: any) => object.metadata.labels?.['gpu-tenancy/stage'] && !isMonitoring(object));

test.each(EXAMPLES)('the records of the %s example render to the objects that carry them', (name) => {
  for (const cluster of loadExample(name).clusters) {
    const objects = synth(cluster);
    expect(renderedFrom(objects)).toEqual(rendersOf(objects));
  }
});

// An earlier release's CEL is not kept. Its digest vouches for it.
const withoutCel = (object: any) => (object.kind.includes('AdmissionPolicy') ? `${object.kind} ${object.metadata.name}` : withoutChartLabels(object));

test.each(NAMES)('the records that 0.1.0 wrote for %s still render to the objects that it wrote', (name) => {
  const { objects } = readSynthesized(releasedFile(name));
  expect(renderedFrom(objects).map(withoutCel)).toEqual(rendersOf(objects).map(withoutCel));
});
