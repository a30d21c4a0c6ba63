// Each test states a value that upstream needs, or the warning for a declaration that upstream cannot serve.
import {
  Allocation,
  CpuPool,
  GpuCluster,
  GpuClusterProps,
  GpuModel,
  GpuStack,
  Isolation,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  OperatorOptions,
  SharedMpsPool,
  SharedTimeSlicedPool,
  TaintEffect,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const NFD = 'node-feature-discovery';
const DIGEST = `sha256:${'a'.repeat(64)}`;
const ONE_A100 = { gpu: GpuModel.A100_80GB, gpusPerNode: 1, nodes: Nodes.provisioned(1) };
const GKE_TAINT = { key: 'nvidia.com/gpu', value: 'present', effect: TaintEffect.NO_SCHEDULE };

function declared(props: Partial<GpuClusterProps>, declare: (cluster: GpuCluster) => unknown = wholePool) {
  const cluster = newCluster(props);
  declare(cluster);
  return cluster;
}

/** The messages of one warning. The declaration must still synthesize. */
function warned(cluster: GpuCluster, id: string) {
  synth(cluster);
  return cluster.warnings.filter((warning) => warning.id === id).map(({ message }) => message);
}

describe('GKE', () => {
  test('shares, slices and the CPU pods of a NODE tenant tolerate its taint, which no provisioner is asked to set', () => {
    const cluster = newCluster({ gke: true });
    const [sharing, slicing] = [
      team(cluster, 'a', { isolation: Isolation.NONE }),
      team(cluster, 'b', { isolation: Isolation.NODE }),
    ];
    const shares = new SharedTimeSlicedPool(cluster, 'shares', { ...ONE_A100, replicas: 2 });
    shares.grant(sharing, { shares: 1 });
    new MigPartitionedPool(cluster, 'mig', { ...ONE_A100, slices: { '1g.10gb': 7 } }).grant(slicing, {
      slices: { '1g.10gb': 1 },
    });
    for (const { tolerations } of [sharing.placement(), slicing.placement(), slicing.placement({ count: 0 })]) {
      expect(tolerations).toContainEqual({ ...GKE_TAINT, operator: 'Equal' });
    }
    expect(shares.nodeTaints.map(({ key }) => key)).toEqual(['gpu-tenancy/pool']);
  });

  test('the taint is tolerated once where it is declared too, and not on a CPU pool', () => {
    const cluster = newCluster({ gke: true });
    const tenant = team(cluster);
    wholePool(cluster, 'gpu', { extraNodeTaints: [GKE_TAINT] }).grant(tenant, { gpus: 1 });
    new CpuPool(cluster, 'cpu', { nodes: Nodes.provisioned(1) }).grant(tenant);
    const keys = (poolName: string) => tenant.placement({ poolName }).tolerations.map(({ key }) => key);
    expect([keys('gpu'), keys('cpu')]).toEqual([['gpu-tenancy/pool', 'nvidia.com/gpu'], ['gpu-tenancy/pool']]);
  });

  test.each([Allocation.DEVICE_PLUGIN, Allocation.DRA])(
    'the chart carries a quota for the critical classes under %s',
    (allocation) => {
      expect(
        declared({ gke: true, allocation, operatorNamespace: 'nvidia' }).operatorValues.extraObjects,
      ).toMatchObject([
        {
          kind: 'ResourceQuota',
          metadata: { namespace: 'nvidia' },
          spec: {
            hard: { pods: '1M' },
            scopeSelector: {
              matchExpressions: [
                {
                  scopeName: 'PriorityClass',
                  operator: 'In',
                  values: ['system-cluster-critical', 'system-node-critical'],
                },
              ],
            },
          },
        },
      ]);
    },
  );

  test.each([
    [true, '1.33', 'file'],
    [true, '1.32', undefined],
    [false, '1.33', undefined],
  ])("with gke %s on %s, the toolkit's RUNTIME_CONFIG_SOURCE is %s", (gke, kubernetesVersion, value) => {
    const { env } = declared({ gke, kubernetesVersion }).operatorValues.toolkit;
    expect(env.find(({ name }) => name === 'RUNTIME_CONFIG_SOURCE')?.value).toBe(value);
  });

  test("Google's driver and the toolkit beside it are in the folder that is writable there", () => {
    const folder = '/home/kubernetes/bin/nvidia';
    expect(declared({ gke: true, operator: { driverPreinstalled: true } }).operatorValues).toMatchObject({
      hostPaths: { driverInstallDir: folder },
      toolkit: { installDir: folder },
      migManager: { env: [{ name: 'WITH_REBOOT', value: 'true' }] },
    });
    expect(declared({ gke: true }).operatorValues.hostPaths).toBeUndefined();
  });

  test('its own stack advertises shares as nvidia.com/gpu', () => {
    const cluster = newCluster({ gke: true, gpuStack: GpuStack.EXTERNAL });
    const tenant = team(cluster, 'team', { isolation: Isolation.NONE });
    new SharedTimeSlicedPool(cluster, 'shares', { ...ONE_A100, replicas: 2 }).grant(tenant, { shares: 2 });
    expect(find(synth(cluster), 'ResourceQuota', 'team-quota').spec.hard['requests.nvidia.com/gpu']).toBe('2');
    expect(cluster.operatorValues).toEqual({});
  });

  test.each([
    [GpuStack.EXTERNAL, 1],
    [GpuStack.OPERATOR, 0],
  ])('MPS on the %s stack draws %i warnings of hostIPC', (gpuStack, count) => {
    const cluster = declared({ gpuStack }, (scope) => new SharedMpsPool(scope, 'mps', { ...ONE_A100, replicas: 2 }));
    expect(warned(cluster, 'mps-needs-host-ipc')).toHaveLength(count);
  });

  test.each([
    [{}, [GKE_TAINT], 1],
    [{ gpuStack: GpuStack.EXTERNAL }, [{ ...GKE_TAINT, key: 'dedicated' }], 1],
    [{ gpuStack: GpuStack.EXTERNAL }, [GKE_TAINT], 0],
    [{ gke: true }, [GKE_TAINT], 0],
  ])('its label in a cluster of %j with the taints %j draws %i warnings', (props, taints, count) => {
    const nodes = Nodes.existing({ count: 1, labels: { 'cloud.google.com/gke-nodepool': 'a' }, taints });
    expect(
      warned(
        declared(props, (cluster) => wholePool(cluster, 'pool', { nodes })),
        'gke-not-declared',
      ),
    ).toHaveLength(count);
  });

  test('it is not OpenShift, and needs a chart that can carry the quota', () => {
    expect(() => newCluster({ gke: true, openShift: true })).toThrow('[unsupported-combination]');
    expect(() => newCluster({ gke: true, operator: { pin: { version: 'v25.10.1' } } })).toThrow(
      '[unsupported-version]',
    );
  });
});

describe('OpenShift', () => {
  const patchOf = (operator: OperatorOptions) => declared({ openShift: true, operator }).clusterPolicyPatch.spec;

  test('a pinned operand has the repository and image without which the operator refuses its version', () => {
    expect(
      patchOf({
        driver: { version: '580.173.02' },
        toolkit: { digest: DIGEST },
        values: { gfd: { version: 'v0.20.0' } },
      }),
    ).toMatchObject({
      driver: { repository: 'nvcr.io/nvidia', image: 'driver', version: '580.173.02' },
      toolkit: { repository: 'nvcr.io/nvidia/k8s', image: 'container-toolkit', version: DIGEST },
      gfd: { repository: 'nvcr.io/nvidia', image: 'k8s-device-plugin', version: 'v0.20.0' },
    });
  });

  test("the operator's pin gives the validator no version, and what is not pinned keeps the catalogue's image", () => {
    expect(JSON.stringify(patchOf({ pin: { version: 'v26.7.0', digest: DIGEST } }))).not.toMatch(
      /"(version|repository|image)"/,
    );
  });

  test("a mirror of one's own is kept, and completed", () => {
    const mirror = { repository: 'mirror.example.com' };
    expect(
      patchOf({
        pin: { version: 'v26.7.0' },
        driver: { version: '580' },
        values: { driver: mirror, validator: mirror },
      }),
    ).toMatchObject({
      driver: { ...mirror, image: 'driver', version: '580' },
      validator: { ...mirror, image: 'gpu-operator', version: 'v26.7.0' },
    });
  });

  test('its discovery is told to set taints, to keep them, and to tolerate those that it does not by itself', () => {
    const evicting = { key: 'example.com/spot', effect: TaintEffect.NO_EXECUTE };
    const cluster = declared({ openShift: true }, (scope) => wholePool(scope, 'pool', { extraNodeTaints: [evicting] }));
    expect(cluster.discoveryPatch.spec).toEqual({
      enableTaints: true,
      extraLabelNs: ['nvidia.com'],
      prunerOnDelete: false,
      operand: { workerTolerations: expect.arrayContaining([{ ...evicting, operator: 'Exists' }]) },
    });
    expect(() => declared({}).discoveryPatch).toThrow('[unsupported-combination]');
  });
});

describe("NVIDIA's stack", () => {
  test.each<[OperatorOptions, number]>([
    [{}, 1],
    [{ pin: { version: 'v26.7.0' } }, 1],
    [{ driver: { version: '590.48.01' } }, 1],
    [{ driverPreinstalled: true, driver: { version: '595' } }, 1],
    [{ driver: { version: '580.173.02' } }, 0],
    [{ values: { driver: { version: '580.173.02' } } }, 0],
    [{ pin: { version: 'v26.3.3' } }, 0],
    [{ driverPreinstalled: true }, 0],
  ])('under %j, a V100 or a P40 draws %i warnings, and a T4 none', (operator, count) => {
    const counts = [GpuModel.V100_SXM2_32GB, GpuModel.P40, GpuModel.T4].map(
      (gpu) =>
        warned(
          declared({ operator }, (cluster) => wholePool(cluster, 'pool', { gpu })),
          'driver-too-new',
        ).length,
    );
    expect(counts).toEqual([count, count, 0]);
  });

  test.each([
    ['v26.3.3', '1g.10gb+me', 1],
    ['v26.3.3', '1g.10gb', 0],
    ['v26.7.0', '1g.10gb+me', 0],
    [undefined, '1g.10gb+me', 0],
  ])('operator %s and the profile %s draw %i warnings', (version, profile, count) => {
    const cluster = declared(
      { operator: { pin: { version } } },
      (scope) => new MigPartitionedPool(scope, 'mig', { ...ONE_A100, slices: { [profile]: 1 } }),
    );
    expect(warned(cluster, 'mig-profile-misnamed')).toHaveLength(count);
  });

  test("the operator and discovery's master and collector can run on the pools, and prefer any other node", () => {
    const values = declared({}).operatorValues;
    for (const { tolerations, affinity } of [values.operator, values[NFD].master, values[NFD].gc]) {
      expect(tolerations.map(({ key }) => key)).toEqual([
        'node-role.kubernetes.io/control-plane',
        'gpu-tenancy/pool',
        'nvidia.com/gpu',
      ]);
      expect(affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]).toEqual({
        weight: 100,
        preference: {
          matchExpressions: ['gpu-tenancy/pool', 'nvidia.com/gpu.present'].map((key) => ({
            key,
            operator: 'DoesNotExist',
          })),
        },
      });
    }
  });

  test('an uninstall leaves named nodes their marks', () => {
    const provisioned = declared({}, (cluster) => wholePool(cluster, 'pool', { nodes: Nodes.provisioned(1) }));
    expect([declared({}), provisioned].map(({ operatorValues }) => operatorValues[NFD].postDeleteCleanup)).toEqual([
      false,
      undefined,
    ]);
  });

  test("one's own values replace those defaults, and contradict nothing", () => {
    const own = {
      operator: { tolerations: [], affinity: null },
      [NFD]: { postDeleteCleanup: true },
      ccManager: { defaultMode: 'on' },
    };
    const cluster = declared({ operator: { values: own } }, (scope) =>
      wholePool(scope, 'pool', { sandboxRuntimeClass: 'kata-qemu-nvidia-gpu' }),
    );
    expect(cluster.operatorValues).toMatchObject(own);
    expect(() => synth(cluster)).not.toThrow();
  });

  test.each([
    ['node-restriction.kubernetes.io', Nodes.named(['a']), 1],
    ['node-restriction.kubernetes.io', Nodes.provisioned(1), 0],
    ['example.com', Nodes.named(['a']), 0],
  ])('the prefix %s is open to nodes only through discovery (%#)', (nodeLabelPrefix, nodes, count) => {
    expect(
      warned(
        declared({ nodeLabelPrefix }, (cluster) => wholePool(cluster, 'pool', { nodes })),
        'label-prefix-open',
      ),
    ).toHaveLength(count);
  });

  test.each([
    [['kata-qemu-nvidia-gpu'], '1.34', 'off', []],
    [['kata-qemu-nvidia-gpu'], '1.33', 'off', ['KubeletPodResourcesGet']],
    [['kata-qemu-nvidia-gpu-snp'], '1.34', undefined, []],
    [['own-class'], '1.34', undefined, []],
    [['kata-qemu-nvidia-gpu', 'kata-qemu-nvidia-gpu-tdx'], '1.34', undefined, ['nvidia.com/cc.mode=off']],
  ])(
    'the sandboxes %j on %s get the confidential mode %s, and the warnings %j',
    (classes, kubernetesVersion, mode, warnings) => {
      const cluster = declared({ kubernetesVersion }, (scope) =>
        classes.map((sandboxRuntimeClass, index) => wholePool(scope, `pool-${index}`, { sandboxRuntimeClass })),
      );
      expect(cluster.operatorValues.ccManager?.defaultMode).toBe(mode);
      expect(warned(cluster, 'sandbox-needs-setup')).toEqual(warnings.map((text) => expect.stringContaining(text)));
    },
  );
});

test.each([
  ["without the Service's address", [NetworkPeer.kubeDns(), NetworkPeer.nodeLocalDns()], 1],
  ['with it', [NetworkPeer.nodeLocalDns('10.96.0.10')], 0],
  ['beside Cloud DNS', [NetworkPeer.gkeCloudDns(), NetworkPeer.nodeLocalDns()], 0],
])('NodeLocal DNSCache %s draws its warning only if needed', (_, dns, count) => {
  expect(warned(declared({ dns }), 'dns-address-closed')).toHaveLength(count);
});
