import { estate } from './estates';
import { Enforcement, GpuCluster, GpuModel, Nodes, SharedTimeSlicedPool } from '../../../src';
import { deviceOf, gpuPod, withSpec } from '../../../src/admission/probes/ordinary-pod';
import { probeContext } from '../../../src/admission/probes/probe';
import { indexOf } from '../../../src/model/holdings';
import { Recreation } from '../../../src/readings/estate/declared/recreation';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { Admission } from '../../../src/workloads/admit';
import { UNREAD_FIELDS } from '../../../src/workloads/admit/essence';
import { TENANT_ADMIN } from '../../../src/workloads/admit/requesters';
import { pod } from '../../commands/audit/fixtures';
import { find, newCluster, synth, team, wholePool } from '../../support/declare';

const outputOf = (cluster: GpuCluster) => synthesizedFrom('test', synth(cluster));
const rulesOf = (refusals: ReadonlyArray<{ rule: string }>) => refusals.map(({ rule }) => rule);

const asking = (namespace: string, count = 1, spec = {}) =>
  pod(namespace, 'p', undefined, { limits: { 'nvidia.com/gpu': count }, ...spec });

test('mutation saves a pod that only asks for a GPU', () => {
  const refusals = (mutation: boolean) =>
    new Admission(outputOf(estate({ mutation }, false))).admit(asking('isolated'), TENANT_ADMIN).refusals;
  expect([false, true].map(refusals).map(rulesOf)).toEqual([['pin-pool'], []]);
});

test.each<[object, string[]]>([
  [{ rack: 'rented', zone: 'b' }, ['pin-pool']],
  [{ zone: 'b' }, []],
  [{ 'kubernetes.io/hostname': 'named-1' }, ['pin-pool']],
  [{ 'kubernetes.io/hostname': 'unknown' }, []],
])('mutation pins no pod to its own pool whose selector names another: %j', (nodeSelector, expected) => {
  const cluster = newCluster({ mutation: true });
  wholePool(cluster, 'named');
  wholePool(cluster, 'rented', {
    nodes: Nodes.existing({ count: 1, labels: { rack: 'rented', zone: 'b' } }),
    tainted: false,
  });
  wholePool(cluster, 'own', { nodes: Nodes.provisioned(1) }).grant(team(cluster), { gpus: 1 });
  expect(
    rulesOf(
      new Admission(outputOf(cluster)).admit(asking('team', 1, { nodeSelector }), TENANT_ADMIN).refusals.slice(0, 1),
    ),
  ).toEqual(expected);
});

test('a staged tenant is only warned', () => {
  const cluster = newCluster();
  team(cluster, 'staged', { adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.WARN } });
  const { refusals, warnings } = new Admission(outputOf(cluster)).admit(
    pod('staged', 'p', 'node', { hostPID: true }),
    TENANT_ADMIN,
  );
  expect([refusals, rulesOf(warnings)]).toEqual([[], ['pod-security', 'node-name']]);
});

test('a key named like a member of every object is only a key', () => {
  const written = {
    ...asking('isolated', 0, { nodeSelector: { 'constructor': 'x', 'gpu-tenancy/pool': 'isolated' } }),
  };
  written.metadata.annotations = JSON.parse('{"constructor":"x","__proto__":"y"}');
  const verdict = new Admission(outputOf(estate({}, false))).admit(written, TENANT_ADMIN);
  expect(verdict).toMatchObject({ refusals: [], warnings: [], undecided: [] });
});

test('a policy that cannot be run gives no verdict', () => {
  const objects = synth(estate({}, false));
  find(objects, 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods').spec.validations[0].expression = 'unheardOf(object)';
  const { undecided } = new Admission(synthesizedFrom('test', objects)).admit(asking('sharer', 0), TENANT_ADMIN);
  expect(undecided).toEqual([expect.stringContaining('gpu-tenancy-pods could not be run')]);
});

describe('a pod that runs, if it were created again', () => {
  const refusalsOf = (cluster: GpuCluster, { metadata, spec }: any) =>
    rulesOf(new Recreation(outputOf(cluster)).refusalsOfPod({ apiVersion: 'v1', kind: 'Pod', metadata, spec }));

  test('is not taken for a sharer where mutation sends it to whole GPUs of the same name', () => {
    const cluster = newCluster({ mutation: true });
    const tenant = team(cluster);
    new SharedTimeSlicedPool(cluster, 'a-shared', {
      gpu: GpuModel.L4,
      gpusPerNode: 1,
      nodes: Nodes.named(['n']),
      replicas: 4,
      renameShares: false,
    }).grant(tenant, { shares: 4, isDefault: true });
    wholePool(cluster).grant(tenant, { gpus: 2 });
    expect(refusalsOf(cluster, asking('team', 2))).toEqual([]);
    expect(refusalsOf(cluster, asking('team', 2, { nodeSelector: { 'gpu-tenancy/pool': 'a-shared' } }))).toEqual([
      'one-share',
    ]);
  });

  test("is refused for tolerating a reserved taint of the node's life cycle", () => {
    const cluster = newCluster({ reservedTaints: ['node.kubernetes.io/unschedulable'] });
    team(cluster);
    const tolerating = (key: string) =>
      refusalsOf(cluster, asking('team', 0, { tolerations: [{ key, operator: 'Exists' }] }));
    expect(['node.kubernetes.io/unschedulable', 'node.kubernetes.io/disk-pressure'].map(tolerating)).toEqual([
      ['reserved-toleration'],
      [],
    ]);
  });

  test('is judged as Kueue would release it', () => {
    const cluster = estate({}, true);
    const { model } = outputOf(cluster);
    const context = probeContext(model, indexOf(model).tenants.get('isolated')!);
    const stoppingIn = (seconds: number) =>
      withSpec(gpuPod(context, deviceOf(context)!), {
        terminationGracePeriodSeconds: seconds,
        nodeSelector: undefined,
      });
    const limit = model.settings.queueing!.maxGraceSeconds;
    expect([limit, limit + 1].map((seconds) => refusalsOf(cluster, stoppingIn(seconds)))).toEqual([[], ['queue']]);
  });

  test('shares its verdict with its replicas, since no policy reads what sets them apart', () => {
    const output = outputOf(estate({ mutation: true }, true));
    const policies = output.objects.filter(({ kind }) => kind.endsWith('AdmissionPolicy'));
    const expressions = JSON.stringify(policies, (key, value) => (key.startsWith('message') ? undefined : value));
    expect(
      [...UNREAD_FIELDS.pod, ...UNREAD_FIELDS.container].filter((field) =>
        new RegExp(`[.?]${field}\\b`).test(expressions),
      ),
    ).toEqual([]);

    const admit = jest.spyOn(Admission.prototype, 'admit');
    const recreation = new Recreation(output);
    const replica = (serial: string, variable = 'SHARD') => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: {
        name: serial,
        namespace: 'sharer',
        labels: { index: serial },
        annotations: { 'cni.example.com/ip': serial },
      },
      spec: {
        nodeName: serial,
        hostname: serial,
        volumes: [{ name: serial, projected: {} }],
        containers: [{ args: [serial], env: [{ name: variable, value: serial }] }],
      },
    });
    expect(
      [replica('1'), replica('2'), replica('all', 'NVIDIA_VISIBLE_DEVICES')].map((one) =>
        rulesOf(recreation.refusalsOfPod(one)),
      ),
    ).toEqual([[], [], ['device-env']]);
    expect(admit).toHaveBeenCalledTimes(2);
    admit.mockRestore();
  });
});
