// Joins what was read into one declaration.
import { ImportedOperator, operatorOf } from './operator';
import { ImportedPool, poolsOf, SetUpNode } from './pools';
import { Reading } from './reading';
import { Setup, setupOf } from './setup';
import { ImportedTenant, tenantsOf } from './tenants';
import { InputError } from '../../files';
import { groupBy, listSome, sortedUnique, unlessEmpty } from '../../model/collections';
import { GKE_LABEL } from '../../model/discovered-labels';
import { DOMAIN, NVIDIA } from '../../model/names';
import { atLeast, parseVersion } from '../../model/versions';
import { isOtherAccelerator } from '../audit/accelerators';
import { recordsIn } from '../audit/records';
import { ClusterView } from '../audit/view';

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
  readonly pools: readonly ImportedPool[];
  readonly tenants: readonly ImportedTenant[];
  /** What the declaration does not cover, each with the reason. */
  readonly leftOut: readonly string[];
}

export function importedCluster(reading: Reading, options: ImportOptions): ImportedCluster {
  const records = recordsIn(reading);
  const view = new ClusterView(reading, { records, systemNamespaces: options.systemNamespaces });
  const kubernetesVersion = versionOf(options.kubernetesVersion ?? reading.serverVersion ?? reading.kubeletVersion ?? records?.settings.kubernetesVersion);
  const { nodes, leftOut: nodesLeftOut } = setUpNodes(view);
  const hasLabel = (key: string): boolean => [...reading.nodes.values()].some(({ labels }) => key in labels);
  const isGke = hasLabel(`${GKE_LABEL}nodepool`) || hasLabel(`${GKE_LABEL}accelerator`);
  const operator = operatorOf(view, nodes, isGke);
  const isOurs = operator?.props !== undefined;
  const pools = poolsOf(view, nodes, isOurs);
  const { tenants, leftOut } = tenantsOf(view, reading, pools);

  const unlessUsual = (value: string | undefined, usual: string): string | undefined => (value === usual ? undefined : value);
  const gpuPods = [...reading.pods.values()].filter((pod) => view.gpusOf(pod).length > 0);
  const systemNamespaces = [...options.systemNamespaces, ...gpuPods.map(({ namespace }) => namespace).filter((name) => view.isSystem(name))];
  // With an external stack, `gke` also says that shares and slices are named nvidia.com/gpu.
  const hasGkeNames = nodes.every(({ hardware }) => hardware.offers.size === 1 && hardware.offers.has(NVIDIA.gpu));
  return {
    name: options.name ?? records?.settings.name ?? 'cluster',
    props: {
      kubernetesVersion,
      gke: (isGke && (isOurs || hasGkeNames)) || undefined,
      openShift: hasLabel('node.openshift.io/os_id') || undefined,
      operatorNamespace: operator && unlessUsual(view.stack.namespace, 'gpu-operator'),
      nodeLabelPrefix: unlessUsual(records?.settings.nodeLabelPrefix, DOMAIN),
      nodeTaintPrefix: unlessUsual(records?.settings.nodeTaintPrefix, DOMAIN),
      systemNamespaces: unlessEmpty(sortedUnique(systemNamespaces).filter((name) => !['kube-system', view.stack.namespace].includes(name))),
      defaultPriorityClass: reading.defaultPriorityClass,
    },
    enforcement: atLeast(kubernetesVersion, '1.30') ? 'AUDIT' : 'OFF',
    operator,
    pools,
    tenants,
    leftOut: [
      ...reading.unread.map((why) => `not read: ${why}`),
      ...records ? ['the cluster already has a declaration, of which only the GPU pools and the caps are carried over; '
        + 'applying this one would stop enforcing every control'] : [],
      ...nodesLeftOut,
      ...leftOut,
    ],
  };
}

function versionOf(version: string | undefined): string {
  const [major, minor] = parseVersion(version ?? '') ?? [];
  if (major !== 1) {
    throw new InputError(`the version of Kubernetes is ${version ?? 'not in the dump'}; give it with --kubernetes-version, such as 1.34`);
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
    refused.push(...others.map((resource) => ({ name, why: `${resource} is not a GPU resource that a pool can offer` })));
  }
  const leftOut = [...groupBy(refused, ({ why }) => why)].map(([why, group]) => (
    `${group.length === 1 ? 'node' : 'nodes'} ${listSome(sortedUnique(group.map(({ name }) => name)))}: ${why}`
  ));
  return { nodes, leftOut: leftOut.sort() };
}
