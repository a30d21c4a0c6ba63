import { sharedNodes } from './node-shares';
import { StandIn } from './stand-in';
import { Allocation } from '../../src';
import { create } from '../../src/admission/probes/probe';

test.each([Allocation.DEVICE_PLUGIN, Allocation.DRA])(
  "with %s, a pod's share of a node follows its devices",
  (allocation) => {
    const { cluster, cases, expected } = sharedNodes({ allocation });
    const server = new StandIn(cluster);
    const outcomes = Object.entries(cases).map(([title, [pod]]) => [
      title,
      server.refusing(create(pod))[0] ?? 'allowed',
    ]);
    expect(Object.fromEntries(outcomes)).toEqual(expected);
  },
);

test('a refusal names the cause, and the way out', () => {
  const { cluster, cases } = sharedNodes();
  const server = new StandIn(cluster);
  const messageFor = (title: string) => server.send(create(cases[title][0])).refusals[0].message;
  expect(messageFor('no GPU')).toMatch(/has no GPU, .*; remove the pool's toleration .* allowPodsWithoutDevices$/);
  expect(messageFor('more memory')).toMatch(
    /0m of CPU and 102401Mi of memory against 3333m of CPU and 102400Mi of memory; .* allowOversizedPods$/,
  );
  expect(messageFor("another vendor's GPU")).toMatch(/container "main" asks for amd.com\/gpu; .* allowedAccelerators$/);
  expect(messageFor('a device class under requests alone')).toContain('container "main" asks for deviceclass.');
});
