import { devicesOf } from '../../src/inspect/scheduling';

const GPU = 'nvidia.com/gpu';
const asking = (count: number) => ({ resources: { limits: { cpu: 1, [GPU]: count } } });
const sidecar = (count: number) => ({ ...asking(count), restartPolicy: 'Always' });

test('an init container holds its devices beside the sidecars before it, and not those after it', () => {
  expect(devicesOf({ initContainers: [asking(4), sidecar(1)], containers: [asking(1)] })).toEqual({ [GPU]: 4 });
  expect(devicesOf({ initContainers: [sidecar(1), asking(4)], containers: [asking(1)] })).toEqual({ [GPU]: 5 });
  expect(devicesOf({ initContainers: [asking(1), sidecar(1)], containers: [asking(2)] })).toEqual({ [GPU]: 3 });
});

test('a pod whose limits name no device, or 0 of one, holds none', () => {
  expect(devicesOf({ containers: [{ resources: { limits: { cpu: 1 } } }, {}] })).toBeUndefined();
  expect(devicesOf({ containers: [asking(0)] })).toBeUndefined();
});
