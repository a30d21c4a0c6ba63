import { GpuTenant } from '../../src';
import { exceptionsOf } from '../../src/commands/report/exceptions';
import { ExceptionProp, EXCEPTIONS } from '../../src/model/exceptions';
import { ANNOTATIONS } from '../../src/model/names';
import { tenantRecord } from '../../src/model/records';
import { allowancesOf } from '../../src/readings/phrases';
import { newCluster } from '../support/declare';

// In the order of the tokens that release 0.2.0 stored.
const SAMPLES: Partial<Record<ExceptionProp, [value: string | true, token: string]>> = {
  allowedPriorityClasses: ['high', 'priority-class=high'],
  allowedRuntimeClasses: ['gvisor', 'runtime-class=gvisor'],
  allowedCapabilities: ['IPC_LOCK', 'capability=IPC_LOCK'],
  allowedDeviceClasses: ['nic', 'device-class=nic'],
  allowedNetworkAttachments: ['rdma', 'attachment=rdma'],
  allowedVolumeTypes: ['nfs', 'volume=nfs'],
  allowedRuntimeAnnotations: ['io.katacontainers.x', 'annotation=io.katacontainers.x'],
  allowNodePorts: [true, 'node-ports'],
  allowLoadBalancers: [true, 'load-balancers'],
  allowedExternalIps: ['10.0.0.1', 'external-ip=10.0.0.1'],
  allowedCsiDrivers: ['nfs.csi.k8s.io', 'csi-driver=nfs.csi.k8s.io'],
  allowedNetworkAnnotations: ['ipam.cilium.io/pool', 'network-annotation=ipam.cilium.io/pool'],
  allowedDrainBlockers: ['DAEMON_SET', 'drain=DAEMON_SET'],
  allowDelegation: [true, 'delegation'],
  allowLongLivedTokens: [true, 'long-lived-tokens'],
};

function declared(props: ExceptionProp[]) {
  const cluster = newCluster();
  const given = props.map((prop) => [prop, SAMPLES[prop]![0] === true || [SAMPLES[prop]![0]]]);
  const { annotations } = new GpuTenant(cluster, 'ads', Object.fromEntries(given)).namespaceMetadata();
  return { model: cluster._declaration.model(), tokens: annotations[ANNOTATIONS.rules] };
}

test.each(EXCEPTIONS.filter(({ prop }) => prop in SAMPLES))(
  '$prop alone reaches the record, the facts, the plan and the report',
  ({ prop, field, noun }) => {
    const { model, tokens } = declared([prop]);
    const [tenant] = model.tenants;
    expect(Object.keys(JSON.parse(tenantRecord(tenant)).spec.allowed)).toEqual([field]);
    expect(tokens).toBe(SAMPLES[prop]![1]);
    expect(allowancesOf(tenant).flatMap(([what, things]) => (things.length > 0 ? [what] : []))).toEqual([noun]);
    expect(exceptionsOf(model).filter(({ subject }) => subject === 'tenant ads')).toMatchObject([{ setting: prop }]);
  },
);

test('tokens keep the order in which they were stored', () => {
  const { tokens } = declared(Object.keys(SAMPLES) as ExceptionProp[]);
  expect(tokens.split('\n')).toEqual(Object.values(SAMPLES).map(([, token]) => token));
});

test.each(['prop', 'token', 'noun'] as const)('no two exceptions have the same %s', (column) => {
  expect(new Set(EXCEPTIONS.map((row) => row[column])).size).toBe(EXCEPTIONS.length);
});
