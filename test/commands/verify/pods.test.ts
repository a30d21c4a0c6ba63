// The judgements of --run-pods that no node in test/nodes provokes.
import { Enforcement, GpuTenant, NetworkPeer, Port } from '../../../src';
import { blockContains, ConnectionPlanner } from '../../../src/commands/verify/pods/connections';
import { comparedWithHolder } from '../../../src/commands/verify/pods/gpu-pods';
import { Allocation, judgeExact, judgeOpening, judgeOverlap } from '../../../src/commands/verify/pods/gpu-verdicts';
import { delayOf, failureOf } from '../../../src/commands/verify/pods/pod-status';
import { readModel } from '../../../src/releases/records';
import { newCluster, synth, team, wholePool } from '../../support/declare';

const UNITS = {
  gpu: { id: 'gpus', kind: 'gpu', shared: false },
  slice: { id: '1g.10gb', kind: 'slice', shared: false },
  share: { id: 'shares', kind: 'share', shared: true },
} as const;

/** Devices are named like `0` for a card and `cap3` for a capability. */
function got(unit: keyof typeof UNITS, names: string, access: 'open' | 'denied' = 'open'): Allocation {
  const pathOf = (name: string) => (name.startsWith('cap') ? `/dev/nvidia-caps/nvidia-${name}` : `/dev/nvidia${name}`);
  return {
    node: 'n',
    unit: UNITS[unit],
    count: 1,
    devices: names
      .split(' ')
      .filter(Boolean)
      .map((name) => ({ path: pathOf(name), number: name, access })),
  };
}

test.each([
  ['one GPU', got('gpu', '0'), 'pass'],
  ['two GPUs', got('gpu', '0 1'), 'fail'],
  ['no GPU', got('gpu', ''), 'unknown'],
  ['a GPU that it cannot open', got('gpu', '0', 'denied'), 'unknown'],
  ['one slice', got('slice', '0 cap3 cap4'), 'pass'],
  ['two slices of one card', got('slice', '0 cap3 cap4 cap5 cap6'), 'fail'],
  ['a card where it asked for a slice', got('slice', '0'), 'unknown'],
])('a pod that asked for one and sees %s', (_, allocation, status) => {
  expect(judgeExact(allocation).status).toBe(status);
});

test.each([
  ['different GPUs', got('gpu', '0'), got('gpu', '1'), undefined],
  ['the same GPU', got('gpu', '0'), got('gpu', '0'), 'fail'],
  ['two slices of one card', got('slice', '0 cap3 cap4'), got('slice', '0 cap5 cap6'), undefined],
  ['the same slice', got('slice', '0 cap3 cap4'), got('slice', '0 cap3 cap4'), 'fail'],
  ['shares of one GPU', got('share', '0'), got('share', '0'), 'not-tried'],
])('two pods with %s', (_, first, second, status) => {
  expect(judgeOverlap(first, second)?.status).toBe(status);
});

test.each([
  [['open'], ['denied'], 'pass'],
  [['no-file'], ['no-file'], 'pass'],
  [['open'], ['denied', 'open'], 'fail'],
  [['denied'], ['denied'], 'unknown'],
  [['error'], ['error'], 'unknown'],
] as const)("with its own device %j and the other's %j, the verdict is %s", (own, foreign, status) => {
  expect(judgeOpening('n', own, foreign).status).toBe(status);
});

test('a device that no driver answers for was opened only if its holder gets no further', () => {
  const [working] = got('gpu', '0').devices;
  expect([
    comparedWithHolder('no-driver', working),
    comparedWithHolder('no-driver', { ...working, access: 'no-driver' }),
  ]).toEqual(['denied', 'open']);
});

test('a pod that cannot start is told from one that is slow', () => {
  const waiting = (reason: string) => ({
    phase: 'Pending',
    containerStatuses: [{ name: 'main', state: { waiting: { reason } } }],
  });
  expect([failureOf(waiting('ImagePullBackOff')), failureOf(waiting('ContainerCreating'))]).toEqual([
    'its pod cannot start (ImagePullBackOff)',
    undefined,
  ]);
  expect(failureOf({ phase: 'Failed', reason: 'OutOfpods', message: 'full' })).toBe('its pod ended (OutOfpods: full)');
  expect(
    delayOf(waiting('ContainerCreating'), [{ reason: 'FailedCreatePodSandBox', message: 'no address is free' }]),
  ).toEqual({ cause: 'FailedCreatePodSandBox: no address is free', isHopeless: false });
});

describe('the connections that are planned for tenant a', () => {
  function planOf(declare: (a: GpuTenant, b: GpuTenant, c: GpuTenant) => void, props = {}) {
    const cluster = newCluster();
    wholePool(cluster);
    declare(team(cluster, 'a', { allowInternalTraffic: false, ...props }), team(cluster, 'b'), team(cluster, 'c'));
    const model = readModel(synth(cluster))!;
    const planner = new ConnectionPlanner(model, model.tenants.slice(0, 1), 'default');
    const { connections, settled } = planner.plan(model.tenants[0]);
    const tried = connections.map(
      ({ from, to, port, isDeclared }) => `${from.namespace}>${to.namespace}${isDeclared ? `:${port}` : ''}`,
    );
    return { planner, connections, lines: [...tried, ...settled.map(({ rule, status }) => `${rule} ${status}`)] };
  }
  const OUTSIDE = ['a>default', 'default>a'];

  test('pass over a tenant to which every port is open', () => {
    expect(planOf((a, b) => a.allowEgressTo(NetworkPeer.tenant(b))).lines).toEqual(['a>c', ...OUTSIDE, 'a>b:28080']);
  });

  test('include a path that the other side declared, and none for UDP alone', () => {
    expect(
      planOf((a, b, c) => {
        b.allowIngressFrom(NetworkPeer.tenant(a), [Port.udp(53), Port.tcp(80)]);
        c.allowIngressFrom(NetworkPeer.tenant(a), [Port.udp(53)]);
      }).lines,
    ).toEqual(['a>b', ...OUTSIDE, 'a>b:80']);
  });

  test('leave out the outside while its network is staged', () => {
    expect(planOf(() => {}, { adoption: { network: false, admission: Enforcement.WARN } }).lines).toEqual([
      'a>b',
      'egress-closed staged',
      'ingress-closed staged',
    ]);
  });

  test('are declared open by an address block only where it holds the pod', () => {
    const {
      planner,
      connections: [, { from, to }],
    } = planOf((a) => a.allowEgressTo(NetworkPeer.cidr('10.0.0.0/8', ['10.1.0.0/16'])));
    const isOpen = (address: string) =>
      planner.isOpen(from, to, (_, cidr, except) => blockContains(cidr, except, address));
    expect(['10.2.0.1', '10.1.0.1', '192.168.0.1', 'fd00::1'].map(isOpen)).toEqual([true, false, false, false]);
  });
});
