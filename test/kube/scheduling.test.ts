import { devicesOf, isBestEffort, podRequests } from '../../src/kube/pod-use';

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

test('a pod with resources of its own is best-effort or not by those alone', () => {
  const containers = [asking(0)];
  expect(isBestEffort({ containers })).toBe(false);
  expect(isBestEffort({ containers, resources: {} })).toBe(true);
  expect(isBestEffort({ containers: [{}], resources: { requests: { cpu: 1 } } })).toBe(false);
  expect(isBestEffort({ containers: [{}], overhead: { cpu: 1 } })).toBe(true);
});

test("a pod's own limit is its request for huge pages, while its containers' requests stand for memory", () => {
  const containers = [{ resources: { limits: { 'memory': 1, 'hugepages-2Mi': '2Mi' } } }];
  const requests = podRequests({ containers, resources: { limits: { 'memory': 9, 'hugepages-2Mi': '4Mi' } } });
  expect(Object.fromEntries(requests)).toEqual({ 'memory': 1, 'hugepages-2Mi': 4 * 1024 ** 2 });
});
