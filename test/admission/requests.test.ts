// Requests that no probe makes, because they need a cluster in mid-change, an older object or a deletion's options.
import { kubelet, PLATFORM, Request, StandIn, user } from './stand-in';
import { GpuQueueing } from '../../src';
import { cpuPod, gpuPod } from '../../src/admission/probes/ordinary-pod';
import { create, patch, probeContext } from '../../src/admission/probes/probe';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function declare(props = {}) {
  const cluster = newCluster();
  wholePool(cluster).grant(team(cluster, 'team', props), { gpus: 2 });
  return cluster;
}

const OBJECTS = synth(declare());
const { model } = new StandIn(OBJECTS);
const context = probeContext(model, model.tenants[0]);
const [route] = context.routes;
const [POD, GPU_POD] = [cpuPod(context), gpuPod(context, { route, unit: route.units[0] })];

const serverWith = (edit: (objects: any[]) => unknown) =>
  new StandIn(OBJECTS, (objects) => {
    edit(objects);
    return objects;
  });

test('a pod with devices waits until the quota was written for its grant, and one without does not', () => {
  const halfApplied = serverWith((objects) => {
    find(objects, 'ResourceQuota', 'team-quota').metadata.annotations['gpu-tenancy/counted'] = 'old=nvidia.com/gpu';
  });
  expect(halfApplied.refusing(create(GPU_POD))).toEqual(['quota-pending']);
  expect(halfApplied.refusing(create(POD))).toEqual([]);
  expect(new StandIn(OBJECTS).refusing(create(GPU_POD))).toEqual([]);
});

describe('a binding', () => {
  const body = { apiVersion: 'v1', kind: 'Binding', target: { kind: 'Node', name: 'pool-1' } };
  const binding: Request = { verb: 'create', object: GPU_POD, subresource: 'binding', body };
  const scheduler = user('system:kube-scheduler');

  test('is for the scheduler alone', () => {
    const server = new StandIn(OBJECTS).given(GPU_POD);
    expect(server.refusing(binding, scheduler)).toEqual([]);
    expect(server.refusing(binding)).toEqual(['binding']);
  });

  test("is refused to the scheduler too once the tenant's quota is pruned", () => {
    const pruned = new StandIn(OBJECTS, (objects) => objects.filter(({ kind }) => kind !== 'ResourceQuota'));
    expect(pruned.given(GPU_POD).refusing(binding, scheduler)).toEqual(['gpu-tenancy-bindings']);
  });
});

test("a node's pool is the platform's to change once it is cordoned, and never its kubelet's", () => {
  const taints = [{ key: 'gpu-tenancy/pool', value: 'pool', effect: 'NoSchedule' }];
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'pool-1' }, spec: { taints } };
  const server = new StandIn(OBJECTS).given(node);
  const untaint = patch(node, { spec: { taints: null } });
  expect(server.refusing(untaint, PLATFORM)).toEqual(['node-marks']);
  server.given({ ...node, spec: { taints, unschedulable: true } });
  expect(server.refusing(untaint, kubelet('pool-1'))).toEqual(['node-labels']);
  expect(server.refusing(untaint, PLATFORM)).toEqual([]);
  expect(server.refusing(patch(node, { spec: { unschedulable: true } }), kubelet('pool-1'))).toEqual([]);
});

test('a suspended tenant can delete a pod and release its finalizer, but not enter or relabel it', () => {
  const held = { ...POD, metadata: { ...POD.metadata, finalizers: ['example.com/hold'] } };
  const exec: Request = { verb: 'connect', object: held, subresource: 'exec' };
  const server = new StandIn(declare({ suspended: true })).given(held);
  expect(server.refusing({ verb: 'delete', object: held })).toEqual([]);
  expect(server.refusing(patch(held, { metadata: { finalizers: null } }))).toEqual([]);
  expect(server.refusing(patch(held, { metadata: { labels: { any: 'label' } } }))).toEqual(['inactive-tenant']);
  expect(server.refusing(exec)).toEqual(['inactive-tenant']);
  expect(new StandIn(OBJECTS).given(held).refusing(exec)).toEqual([]);
});

test('a deletion cannot ask for a grace period of years', () => {
  const server = new StandIn(OBJECTS).given(POD);
  const deleting = (gracePeriodSeconds: number) =>
    server.refusing({ verb: 'delete', object: POD, body: { gracePeriodSeconds } });
  expect([60, 100_000_000].map(deleting)).toEqual([[], ['drain']]);
});

test("an admitted Job's pods cannot be orphaned", () => {
  const cluster = declare();
  new GpuQueueing(cluster, 'queueing');
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'train', namespace: 'team' },
    spec: { template: { metadata: { labels: { 'kueue.x-k8s.io/local-queue-name': 'team.pool' } }, spec: POD.spec } },
    status: { active: 1 },
  };
  const server = new StandIn(cluster).given(job);
  const deleting = (propagationPolicy: string) =>
    server.refusing({ verb: 'delete', object: job, body: { propagationPolicy } });
  expect(['Background', 'Orphan'].map(deleting)).toEqual([[], ['queue']]);
});

test('an update is judged by what it changes, so a Service older than the policies can still be labelled', () => {
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'web', namespace: 'team' },
    spec: { type: 'NodePort', ports: [{ port: 80 }] },
  };
  const server = new StandIn(OBJECTS).given(service);
  expect(server.refusing(patch(service, { metadata: { labels: { any: 'label' } } }))).toEqual([]);
  expect(server.refusing(patch(service, { spec: { ports: [{ port: 22 }] } }))).toEqual(['node-port']);
});

test('a policy that cannot be run is an error, and no answer', () => {
  const broken = serverWith((objects) => {
    find(objects, 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods').spec.validations[0].expression = 'object.absent';
  });
  expect(() => broken.refusing(create(POD))).toThrow('the policy gpu-tenancy-pods could not be run');
});
