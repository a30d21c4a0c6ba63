// Joins what was read into one declaration.
import { ImportedOperator, operatorOf } from './operator';
import { withExtras, withNvLink, withQueues } from './pool-uses';
import { ImportedPool, poolsOf, SetUpNode } from './pools';
import { queuesLeftOut } from './queues';
import { Reading } from './reading';
import { Setup, setupOf } from './setup';
import { defaultPriorityClassOf, devicePodsOf, ImportedTenant, tenantsOf } from './tenants';
import { awsHardware, instanceHardware } from '../../hardware/cloud-instances';
import { Typed } from '../../kube/kinds';
import { GKE_LABEL } from '../../model/discovered-labels';
import { DOMAIN } from '../../model/names';
import { PriorityLevelModel } from '../../model/types';
import { NVIDIA } from '../../nvidia/names';
import { isOtherAccelerator } from '../../readings/estate/accelerators';
import { priorityOf } from '../../readings/estate/priorities';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { ClusterView, recordsIn } from '../../readings/estate/view';
import { groupBy, listSome, sortedUnique, unlessEmpty } from '../../util/collections';
import { InputError } from '../../util/input-error';
import { atLeast, parseVersion } from '../../util/versions';

export interface ImportOptions {
  readonly name?: string;
  readonly kubernetesVersion?: string;
  readonly systemNamespaces: readonly string[];
}

export interface ImportedCluster {
  readonly name: string;
  /** Those props of the GpuCluster that are plain values. */
  readonly props: Record<string, unknown>;
  readonly enforcement: 'AUDIT' | 'OFF';
  readonly operator?: ImportedOperator;
  /** The priority classes that tenants use, and the cluster's default. */
  readonly levels: readonly PriorityLevelModel[];
  readonly pools: readonly ImportedPool[];
  readonly tenants: readonly ImportedTenant[];
  /** The kinds of workload that a dump lacks. */
  readonly absent: readonly string[];
  /** What the declaration does not cover, each with the reason. */
  readonly leftOut: readonly string[];
}

export function importedCluster(reading: Reading, options: ImportOptions): ImportedCluster {
  const { snapshot } = reading;
  const records = recordsIn(snapshot);
  const view = new ClusterView(snapshot, { records, systemNamespaces: options.systemNamespaces });
  const kubernetesVersion = versionOf(
    options.kubernetesVersion ??
      reading.serverVersion ??
      newestKubelet(snapshot) ??
      records?.settings.kubernetesVersion,
  );
  const { nodes, leftOut: nodesLeftOut } = setUpNodes(view);
  const hasLabel = (key: string): boolean => [...snapshot.nodes.values()].some(({ labels }) => key in labels);
  const isGke = hasLabel(`${GKE_LABEL}nodepool`) || hasLabel(`${GKE_LABEL}accelerator`);
  const ofNvidia = nodes.filter(({ hardware }) => !hardware.isOtherVendors);
  const operator = operatorOf(view, ofNvidia, isGke);
  const isOurs = operator?.props !== undefined;
  const queued = withNvLink(view, withQueues(view, poolsOf(view, nodes, isOurs)), kubernetesVersion);
  const { pools, leftOut: extrasLeftOut } = withExtras(view, queued, devicePodsOf(view, reading));
  const { tenants, leftOut } = tenantsOf(view, reading, pools);

  const unlessUsual = (value: string | undefined, usual: string): string | undefined =>
    value === usual ? undefined : value;
  const gpuPods = [...snapshot.pods.values()].filter((pod) => view.gpusOf(pod).length > 0);
  const systemNamespaces = [
    ...options.systemNamespaces,
    ...gpuPods.map(({ namespace }) => namespace).filter((name) => view.isSystem(name)),
  ];
  // With an external stack, `gke` also says that shares and slices are named nvidia.com/gpu.
  const hasGkeNames = ofNvidia.every(({ hardware }) => hardware.offers.size === 1 && hardware.offers.has(NVIDIA.gpu));
  return {
    name: options.name ?? records?.settings.name ?? 'cluster',
    props: {
      kubernetesVersion,
      gke: (isGke && (isOurs || hasGkeNames)) || undefined,
      openShift: hasLabel('node.openshift.io/os_id') || undefined,
      operatorNamespace: operator && unlessUsual(view.stack.namespace, 'gpu-operator'),
      nodeLabelPrefix: unlessUsual(records?.settings.nodeLabelPrefix, DOMAIN),
      nodeTaintPrefix: unlessUsual(records?.settings.nodeTaintPrefix, DOMAIN),
      systemNamespaces: unlessEmpty(
        sortedUnique(systemNamespaces).filter((name) => !['kube-system', view.stack.namespace].includes(name)),
      ),
      defaultPriorityClass: defaultPriorityClassOf(snapshot),
    },
    enforcement: atLeast(kubernetesVersion, '1.30') ? 'AUDIT' : 'OFF',
    operator,
    levels: levelsUsedBy(tenants, snapshot),
    pools,
    tenants,
    absent: reading.absent,
    leftOut: [
      ...reading.unread.map((why) => `not read: ${why}`),
      ...(records
        ? [
            'the cluster already has a declaration, of which only the GPU pools and the caps are carried over; ' +
              'applying this one would stop enforcing every control',
          ]
        : []),
      ...nodesLeftOut,
      ...emptyNodePools(snapshot),
      ...queuesLeftOut(view, pools),
      ...extrasLeftOut,
      ...leftOut,
    ],
  };
}

/** Karpenter has no node of these now, so nothing shows their cards. */
function emptyNodePools(snapshot: Snapshot): string[] {
  const inUse = new Set([...snapshot.nodes.values()].map(({ labels }) => labels['karpenter.sh/nodepool']));
  const hasGpus = ({ spec }: Typed<'NodePool'>): boolean =>
    /gpu/i.test(JSON.stringify(spec?.template ?? {})) ||
    (spec?.template?.spec?.requirements ?? []).some(({ values = [] }) =>
      values.some((type) => instanceHardware(type) ?? awsHardware(type)),
    );
  return snapshot
    .all('NodePool')
    .filter((pool) => !inUse.has(pool.metadata.name) && hasGpus(pool))
    .map(
      ({ metadata }) => `NodePool ${metadata.name}: it has no node now that shows its GPUs; declare the pool by hand`,
    );
}

function levelsUsedBy(tenants: readonly ImportedTenant[], snapshot: Snapshot): PriorityLevelModel[] {
  const allowed = tenants.flatMap(({ props }) => (props.allowedPriorityClasses as string[] | undefined) ?? []);
  return sortedUnique([...allowed, defaultPriorityClassOf(snapshot) ?? []].flat()).flatMap((name) => {
    const found = snapshot.get('PriorityClass', name);
    return found ? [{ name, ...priorityOf(found), existing: true }] : [];
  });
}

/** No kubelet is newer than the API server, so the newest is the closest. */
function newestKubelet({ nodes }: Snapshot): string | undefined {
  let newest: string | undefined;
  for (const { kubeletVersion = '' } of nodes.values()) {
    if (parseVersion(kubeletVersion) && atLeast(kubeletVersion, newest ?? '0.0')) {
      newest = kubeletVersion;
    }
  }
  return newest;
}

function versionOf(version: string | undefined): string {
  const [major, minor] = parseVersion(version ?? '') ?? [];
  if (major !== 1) {
    throw new InputError(
      `the version of Kubernetes is ${version ?? 'not in the dump'}; give it with --kubernetes-version, such as 1.34`,
    );
  }
  if (minor < 28) {
    throw new InputError(`the cluster runs Kubernetes ${version}, and the library needs 1.28; upgrade it first`);
  }
  return `${major}.${minor}`;
}

function setUpNodes(view: ClusterView): { nodes: SetUpNode[]; leftOut: string[] } {
  const nodes: SetUpNode[] = [];
  const refused: Array<{ name: string; why: string }> = [];
  // Like nodes share one object, since what is derived from a division is remembered for each.
  const setups = new Map<string, Setup>();
  for (const node of view.gpuNodes.values()) {
    const setup = setupOf(view, node);
    if (typeof setup === 'string') {
      refused.push({ name: node.name, why: setup });
    } else {
      const key = JSON.stringify(setup);
      setups.set(key, setups.get(key) ?? setup);
      nodes.push({ ...node, setup: setups.get(key) ?? setup });
    }
  }
  for (const { name, capacity } of view.snapshot.nodes.values()) {
    const others = Object.keys(capacity).filter(isOtherAccelerator);
    refused.push(
      ...others.map((resource) => ({
        name,
        why: `${resource} is not a resource that import knows; declare its pool with GpuModel.custom`,
      })),
    );
  }
  const leftOut = [...groupBy(refused, ({ why }) => why)].map(
    ([why, group]) =>
      `${group.length === 1 ? 'node' : 'nodes'} ${listSome(sortedUnique(group.map(({ name }) => name)))}: ${why}`,
  );
  return { nodes, leftOut: leftOut.sort() };
}
