import {
  Allocation, Enforcement, GpuClusterProps, GpuModel, GpuQueueing, IsolatedGpuTenant, Nodes, PodSecurity,
  SharedTimeSlicedPool, TaintEffect,
} from '../../../src';
import { PROBES } from '../../../src/admission/probes';
import { deviceOf, gpuPod, withSpec } from '../../../src/admission/probes/ordinary-pod';
import { probeContext, ProbeRequest } from '../../../src/admission/probes/probe';
import { rulesIn } from '../../../src/admission/rules';
import { PROBE_PRIORITY_CLASS } from '../../../src/admission/rules/priority-class';
import { judgeFor } from '../../../src/inspect/audit/judge';
import { readModel } from '../../../src/model/records';
import { newCluster, synth, team, wholePool } from '../../support/declare';

function estate(props: Partial<GpuClusterProps>, queueing: boolean) {
  const cluster = newCluster(props);
  const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 4 };
  new IsolatedGpuTenant(cluster, 'isolated', { ...hardware, nodes: Nodes.named(['isolated-1']) });
  const twoPools = team(cluster, 'two-pools', { podSecurity: PodSecurity.RESTRICTED });
  wholePool(cluster, 'whole').grant(twoPools, { gpus: 3, isDefault: true });
  const taints = [{ key: 'dedicated', value: 'gpu', effect: TaintEffect.NO_SCHEDULE }];
  wholePool(cluster, 'old', { nodes: Nodes.existing({ count: 1, labels: { rack: 'old' }, taints }) }).grant(twoPools, { gpus: 3 });
  team(cluster, 'ways-out', {
    allowedCapabilities: ['IPC_LOCK'],
    allowedPriorityClasses: [PROBE_PRIORITY_CLASS],
    allowedDeviceClasses: ['nic.example.com'],
    allowedNetworkAttachments: ['storage'],
    allowedVolumeTypes: ['nfs'],
    allowedRuntimeAnnotations: ['io.katacontainers.config.hypervisor.kernel_params'],
  });
  if (props.allocation !== Allocation.DRA) {
    new SharedTimeSlicedPool(cluster, 'shared', { ...hardware, nodes: Nodes.named(['shared-1']), replicas: 2 }).grant(team(cluster, 'sharer'), { shares: 4 });
    new IsolatedGpuTenant(cluster, 'kata', { ...hardware, nodes: Nodes.provisioned(2), sandboxRuntimeClass: 'kata' });
    wholePool(cluster, 'vms', { nodes: Nodes.provisioned(2), sandboxRuntimeClass: 'kata' }).grant(team(cluster, 'visitor'), { gpus: 8 });
  }
  if (queueing) {
    new GpuQueueing(cluster, 'queueing');
  }
  return readModel(synth(cluster))!;
}

const ESTATES: Array<[string, Partial<GpuClusterProps>, boolean]> = [
  ['the defaults', {}, false],
  ['queueing', {}, true],
  ['mutation', { mutation: true }, false],
  ['DRA', { allocation: Allocation.DRA }, false],
  ['runtime classes for pools', { poolRuntimeHandler: 'runc' }, false],
];

function verdicts(model: ReturnType<typeof estate>) {
  const judge = judgeFor(model);
  const rulesFor = ({ object }: ProbeRequest) => {
    const pod = JSON.parse(JSON.stringify(object));
    return judge(pod.metadata.namespace, pod, pod.spec.nodeName !== undefined).map(({ rule }) => rule);
  };
  return model.tenants.flatMap((tenant) => PROBES.flatMap((probe) => {
    const context = probeContext(model, tenant);
    const built = probe.build(context);
    const createsPod = built?.refused.verb === 'create' && built.refused.object.kind === 'Pod' && !built.refused.subresource;
    // Quota depends on the other pods, so the judge of one pod lets that probe through.
    const goesThrough = probe.waived?.(context) || probe.rule === 'quota';
    const rule = probe.rule === 'pod-security' && tenant.allowed.capabilities.length > 0 ? 'baseline' : probe.rule;
    // The class is open to every tenant, so for a sandboxed one only the sandbox rule objects.
    const rules = probe.id === 'runtime-class-nvidia' ? [rule, ...probe.overlaps ?? []] : [rule];
    return createsPod ? [{ tenant: tenant.name, id: probe.id, rules, goesThrough, allowed: rulesFor(built.allowed), refused: rulesFor(built.refused) }] : [];
  }));
}

test.each(ESTATES)('with %s, the judge refuses each probe by its rule and accepts each ordinary pod', (_, props, queueing) => {
  const wrong = verdicts(estate(props, queueing))
    .filter(({ rules, goesThrough, allowed, refused }) => allowed.length > 0 || (goesThrough ? refused.length > 0 : !rules.some((rule) => refused.includes(rule))));
  expect(wrong).toEqual([]);
});

test('between them, those probes reach every rule on a new pod', () => {
  const seen = new Set(ESTATES.slice(0, 2).flatMap(([, props, queueing]) => verdicts(estate(props, queueing))).flatMap(({ refused }) => refused));
  const onPods = (['pods', 'baseline', 'unmanaged-pods'] as const).flatMap(rulesIn);
  expect([...seen].sort()).toEqual([...onPods.map(({ id }) => id), 'pod-security'].sort());
});

test('mutation saves a pod that only asks for a GPU, and staging saves any pod', () => {
  const asking = { spec: { containers: [{ resources: { limits: { 'nvidia.com/gpu': '1' } } }] } };
  expect([false, true].map((mutation) => judgeFor(estate({ mutation }, false))('isolated', asking, false).map(({ rule }) => rule))).toEqual([['pin-pool'], []]);

  const cluster = newCluster();
  team(cluster, 'staged', { adoption: { admission: Enforcement.WARN, podSecurity: Enforcement.WARN } });
  expect(judgeFor(readModel(synth(cluster))!)('staged', { spec: { ...asking.spec, hostPID: true } }, true)).toEqual([]);
});

test('with queueing, a GPU pod may take only so long to stop', () => {
  const model = estate({}, true);
  const context = probeContext(model, model.tenants[0]);
  const stoppingIn = (seconds: number) => withSpec(gpuPod(context, deviceOf(context)!), { terminationGracePeriodSeconds: seconds }) as any;
  const limit = model.settings.queueing!.maxGraceSeconds;
  expect([limit, limit + 1].map((seconds) => judgeFor(model)(context.namespace, stoppingIn(seconds), false).map(({ rule }) => rule))).toEqual([[], ['queue']]);
});
