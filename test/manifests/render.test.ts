import { inApplyOrder } from '../../src/manifests/gitops';
import { render } from '../../src/manifests/render';
import { readModel } from '../../src/releases/records';
import { synth } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const renderedFrom = (objects: readonly any[]) =>
  plain(inApplyOrder(render(readModel(objects)!).map(({ object }) => object)));
const isMonitoring = ({ kind, metadata }: any) =>
  kind === 'PrometheusRule' || /-(dashboard|dcgm-metrics)$/.test(metadata.name);
const rendersOf = (objects: readonly any[]) =>
  plain(objects).filter((object: any) => object.metadata.labels?.['gpu-tenancy/stage'] && !isMonitoring(object));

test.each(EXAMPLES)('the records of the %s example render to the objects that carry them', (name) => {
  for (const cluster of loadExample(name).clusters) {
    const objects = synth(cluster);
    expect(renderedFrom(objects)).toEqual(rendersOf(objects));
  }
});
