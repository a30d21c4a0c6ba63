import { existsSync, readFileSync } from 'fs';
import { join } from 'path';
import { load } from 'js-yaml';
import {
  Allocation,
  GpuCluster,
  GpuModel,
  GpuStack,
  MigPartitionedPool,
  Nodes,
  OperatorOptions,
  SharedMpsPool,
  TaintEffect,
} from '../../src';
import { emptyFolder } from '../cli/folders';
import { newCluster, synth, team, wholePool } from '../support/declare';

const NFD = 'node-feature-discovery';
const DIGEST = `sha256:${'a'.repeat(64)}`;
const HARDENING = { name: 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED', value: 'false' };
const A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 1 };

const mig = (cluster: GpuCluster) =>
  new MigPartitionedPool(cluster, 'mig', { ...A100, nodes: Nodes.named(['a']), slices: { '7g.80gb': 1 } });
const mps = (cluster: GpuCluster) =>
  new SharedMpsPool(cluster, 'mps', { ...A100, nodes: Nodes.named(['b']), replicas: 2 });
const tolerating = (key: string, effect = 'NoSchedule') => ({ key, operator: 'Exists', effect });
const env = (name: string, value: unknown) => ({ env: [{ name, value }] });

function clusterWith(operator: OperatorOptions, ...pools: Array<(cluster: GpuCluster) => unknown>) {
  const cluster = newCluster({ operator });
  (pools.length > 0 ? pools : [mig]).forEach((declare) => declare(cluster));
  return cluster;
}

test("the operator's agents and its discovery worker tolerate every taint, and keep the chart's own tolerations", () => {
  const values = clusterWith({}, (cluster) =>
    wholePool(cluster, 'pool', { extraNodeTaints: [{ key: 'a.io/spot', effect: TaintEffect.NO_EXECUTE }] }),
  ).operatorValues;
  const ours = [tolerating('a.io/spot', 'NoExecute'), tolerating('gpu-tenancy/pool'), tolerating('nvidia.com/gpu')];
  expect(values.daemonsets.tolerations).toEqual(ours);
  expect(values[NFD].worker.tolerations).toEqual([
    expect.objectContaining({ key: 'node-role.kubernetes.io/control-plane' }),
    ...ours,
  ]);
});

test('another pool or tenant leaves the values as they are', () => {
  expect(
    clusterWith({}, mig, (cluster) => wholePool(cluster).grant(team(cluster), { gpus: 1 })).operatorValues,
  ).toEqual(clusterWith({}).operatorValues);
});

test.each([
  ['mixed', 'mixed', [mig]],
  ['none', 'none', [mps]],
  ['', null, [mig, mps]],
])("the strategy is '%s' in the values and %s in the patch", (inValues, inPatch, pools) => {
  const cluster = clusterWith({}, ...pools);
  expect([cluster.operatorValues.mig.strategy, cluster.clusterPolicyPatch.spec.mig.strategy]).toEqual([
    inValues,
    inPatch,
  ]);
});

test.each<[OperatorOptions, object]>([
  [{}, { cdi: { enabled: true }, toolkit: { env: [HARDENING] } }],
  [{ cdi: false }, { cdi: { enabled: false }, devicePlugin: env('DEVICE_LIST_STRATEGY', 'volume-mounts') }],
  [{ rebootForMig: true }, { migManager: env('WITH_REBOOT', 'true') }],
  [{ driverPreinstalled: true }, { driver: { enabled: false } }],
  [{ pin: { version: 'v26.7.0', digest: DIGEST } }, { operator: { version: `v26.7.0@${DIGEST}` } }],
  [
    { driver: { version: '580.82.07' }, toolkit: { version: 'v1.19.1', digest: DIGEST } },
    { driver: { version: '580.82.07' }, toolkit: { version: DIGEST } },
  ],
])('%j sets %j', (options, expected) => {
  expect(clusterWith(options).operatorValues).toMatchObject(expected);
});

test('a preinstalled toolkit is not configured, and draws a warning', () => {
  const cluster = clusterWith({ toolkitPreinstalled: true, toolkit: { version: 'v1.19.1' } });
  expect(cluster.operatorValues.toolkit).toEqual({ enabled: false });
  expect(cluster.warnings.map(({ id }) => id)).toEqual(['hardening-unverified']);
});

test.each<OperatorOptions>([
  { toolkit: { version: 'v1.17.7' } },
  { pin: { version: 'v25.3.0' } },
  { values: { toolkit: { version: 'v1.17.7-ubuntu20.04' } } },
])('%j has a published escape, which stops synthesis until it is acknowledged', (options) => {
  const cluster = clusterWith(options);
  expect(() => synth(cluster)).toThrow(/CVE-2025-23266.*\[container-escape\]/);
  cluster.acknowledge('container-escape', 'the fix is scheduled');
  expect(() => synth(cluster)).not.toThrow();
});

test('DRA and an external stack have no ClusterPolicy', () => {
  const [dra, external] = [newCluster({ allocation: Allocation.DRA }), newCluster({ gpuStack: GpuStack.EXTERNAL })];
  expect(dra.operatorValues).toMatchObject({ gpuCluster: { deployCR: true }, clusterPolicy: { deployCR: false } });
  expect(external.operatorValues).toEqual({});
  expect(() => dra.clusterPolicyPatch).toThrow('[unsupported-combination]');
  expect(() => external.clusterPolicyPatch).toThrow('[unsupported-combination]');
});

describe("values of one's own", () => {
  test('are merged: maps by key, lists without repeats, env by name', () => {
    const socket = { name: 'CONTAINERD_SOCKET', value: '/run/k3s/containerd/containerd.sock' };
    const cluster = clusterWith({
      values: {
        daemonsets: {
          tolerations: [{ effect: 'NoSchedule', operator: 'Exists', key: 'nvidia.com/gpu' }, tolerating('mine')],
        },
        toolkit: { env: [socket, HARDENING] },
        gds: { enabled: true },
      },
    });
    expect(cluster.operatorValues).toMatchObject({
      daemonsets: { tolerations: [tolerating('gpu-tenancy/pool'), tolerating('nvidia.com/gpu'), tolerating('mine')] },
      toolkit: { env: [HARDENING, socket] },
      gds: { enabled: true },
    });
    expect(() => synth(cluster)).not.toThrow();
  });

  test.each<[object, string]>([
    [{ mig: { strategy: 'single' } }, "mig.strategy is 'single', but the declaration needs 'mixed'"],
    [{ mig: null }, 'mig is null'],
    [{ daemonsets: { tolerations: {} } }, 'daemonsets.tolerations'],
    [{ toolkit: env(HARDENING.name, 'true') }, 'toolkit.env has'],
    [{ toolkit: { enabled: false } }, 'toolkitPreinstalled'],
    [{ devicePlugin: { enabled: false } }, 'need the device plugin'],
    [{ devicePlugin: { config: { create: true } } }, 'among the manifests'],
    [{ devicePlugin: env('MIG_STRATEGY', 'none') }, 'MIG_STRATEGY'],
    [{ gfd: env('MIG_STRATEGY', 'none') }, 'MIG_STRATEGY'],
    [{ devicePlugin: env('DEVICE_LIST_STRATEGY', 'envvar') }, 'DEVICE_LIST_STRATEGY'],
    [{ migManager: { enabled: false } }, 'MIG manager'],
    [{ clusterPolicy: { deployCR: false } }, 'clusterPolicy.deployCR'],
    [{ sandboxWorkloads: { enabled: true, defaultWorkload: 'vm-passthrough' } }, 'sandboxWorkloads.defaultWorkload'],
    [{ [NFD]: { master: { config: { enableTaints: false } } } }, 'enableTaints'],
    [{ [NFD]: { master: { config: { noPublish: true } } } }, 'noPublish'],
  ])('%j is a contradiction', (values, message) => {
    const synthesize = () => synth(clusterWith({ values: { ...values } }));
    expect(synthesize).toThrow(message);
    expect(synthesize).toThrow('[values-conflict]');
  });

  test('may turn the bundled discovery off, with a reminder where named nodes depend on it', () => {
    const values = { nfd: { enabled: false } };
    expect(() =>
      synth(clusterWith({ values }, (cluster) => wholePool(cluster, 'pool', { nodes: Nodes.provisioned(1) }))),
    ).not.toThrow();
    expect(() => synth(clusterWith({ values }))).toThrow(/nfd.enabled is false.*enableTaints/);
    expect(() =>
      synth(clusterWith({ values: { ...values, [NFD]: { master: { config: { enableTaints: true } } } } })),
    ).not.toThrow();
  });

  test('reach the patch, bar those of the chart itself', () => {
    const { spec } = clusterWith({
      pin: { version: 'v26.7.0' },
      values: { gds: { enabled: true }, platform: { openshift: true }, nameOverride: 'gpu' },
    }).clusterPolicyPatch;
    expect(Object.keys(spec).sort()).toEqual([
      'cdi',
      'daemonsets',
      'devicePlugin',
      'gds',
      'mig',
      'migManager',
      'toolkit',
      'validator',
    ]);
  });
});

test('values that change after they were read stop synthesis', () => {
  const cluster = clusterWith({});
  expect(cluster.operatorValues.mig.strategy).toBe('mixed');
  mps(cluster);
  expect(() => synth(cluster)).toThrow('[values-stale]');
});

test('the values file is written only for a declaration that holds', () => {
  const [good, bad] = ['good', 'bad'].map((name) => join(emptyFolder(), name, 'values.yaml'));
  const cluster = clusterWith({ driver: { version: '580' } });
  cluster.writeOperatorValues(good);
  expect(load(readFileSync(good, 'utf8'))).toEqual(cluster.operatorValues);
  expect(() => clusterWith({ values: { cdi: { enabled: false } } }).writeOperatorValues(bad)).toThrow(
    'was not written',
  );
  expect(existsSync(bad)).toBe(false);
});
