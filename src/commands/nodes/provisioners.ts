// Provisioners that give a node its labels and taints as they create it.
import { dump } from 'js-yaml';
import { kubeletCanSet, Marked, Provisioner, quote, taintSpecs } from './marks';
import { ifNvidia } from '../../hardware/vendors';
import { keyInDomains } from '../../model/syntax';
import { PoolModel } from '../../model/types';
import { nodeCount } from '../../model/units';
import { groupBy, keyValuePairs, unlessEmpty } from '../../util/collections';
import { atLeast } from '../../util/versions';

const NODE_RESTRICTION = 'node-restriction.kubernetes.io';

// Every value is quoted: these tools read YAML 1.1, where `on` and `1e3` are not text.
const yaml = (value: object): string => dump(value, { forceQuotes: true, lineWidth: -1, skipInvalid: true }).trimEnd();
const command = (...lines: string[]): string => lines.filter(Boolean).join(' \\\n  ');
const listOption = (name: string, items: string[]): string =>
  items.length === 0 ? '' : quote(`${name}=${items.join(',')}`);

/** What only the user knows. The shell stops where the variable is unset. */
const setting = (name: string, pool?: PoolModel): string =>
  `\${${pool ? `${name}_${pool.name.toUpperCase().replace(/-/g, '_')}` : name}:?}`;
const groupName = (pool: PoolModel, allowed: RegExp): string =>
  allowed.test(pool.name) ? pool.name : `"${setting('NAME', pool)}"`;

const runsOperator = ({ settings, pool }: Marked): boolean =>
  settings.gpuStack === 'OPERATOR' && ifNvidia(pool.gpu) !== undefined;
const bringsDriver = (marked: Marked): boolean => runsOperator(marked) && !marked.settings.operator.driverPreinstalled;

/** The operator has a driver for Ubuntu, and none for Amazon Linux, whose image comes with a driver and a toolkit. */
function amiFamily(marked: Marked): string {
  const { kubernetesVersion } = marked.settings;
  if (!bringsDriver(marked)) {
    return 'AmazonLinux2023';
  }
  if (atLeast(kubernetesVersion, '1.31')) {
    return 'Ubuntu2404';
  }
  return atLeast(kubernetesVersion, '1.29') ? 'Ubuntu2204' : 'Ubuntu2004';
}

function eksctlNotes(marked: Marked): string[] {
  if (!runsOperator(marked)) {
    return [];
  }
  const { driverPreinstalled, toolkitPreinstalled } = marked.settings.operator;
  const notes = ['create it with --install-nvidia-plugin=false: the GPU Operator brings the device plugin'];
  if (driverPreinstalled !== toolkitPreinstalled && marked.settings.allocation === 'DEVICE_PLUGIN') {
    notes.push(
      `this image has ${driverPreinstalled ? 'both a driver and a toolkit' : 'neither a driver nor a toolkit'}; ` +
        'set driverPreinstalled and toolkitPreinstalled alike, or name an ami of your own',
    );
  }
  return notes;
}

export const eksctl: Provisioner = {
  header: '# Merge into your ClusterConfig, and give each group its instanceType.\nmanagedNodeGroups:',
  canSetLabel: kubeletCanSet,
  section: (marked) => ({
    notes: eksctlNotes(marked),
    body: yaml([
      {
        name: marked.pool.name,
        amiFamily: marked.pool.gpu && amiFamily(marked),
        desiredCapacity: nodeCount(marked.pool),
        maxSize: nodeCount(marked.pool),
        labels: marked.labels,
        taints: unlessEmpty(marked.taints),
      },
    ]),
  }),
};

/** How GKE's own stack is told to divide a pool's GPUs. Undefined for a layout that it cannot make. */
function gkeDivision(pool: PoolModel): string[] | undefined {
  const { kind, replicas, layouts } = pool.division;
  const options: string[] = [];
  if (layouts) {
    // It fills every GPU with one profile. The name comes from a file and goes into a command, so it is checked again.
    const profile = pool.gpu?.mig?.profiles.find(
      ({ name, maxInstances }) =>
        /^[\w.+-]+$/.test(name) &&
        layouts.every((layout) => layout[name] === maxInstances && Object.keys(layout).length === 1),
    );
    if (!profile) {
      return undefined;
    }
    options.push(`gpu-partition-size=${profile.name}`);
  }
  if (replicas !== undefined) {
    options.push(`gpu-sharing-strategy=${kind === 'mps' ? 'mps' : 'time-sharing'}`);
    options.push(`max-shared-clients-per-gpu=${Number(replicas)}`);
  }
  return options;
}

function gkeNotes(marked: Marked): string[] {
  const { settings, pool } = marked;
  const notes: string[] = [];
  if (ifNvidia(pool.gpu) && !settings.gke) {
    notes.push(
      "set gke: true on the GpuCluster, or pods may not tolerate GKE's own taint and the GPU Operator may not start",
    );
  }
  if (runsOperator(marked) && !bringsDriver(marked)) {
    notes.push("apply Google's driver installer DaemonSet: GKE installs no driver where its device plugin is off");
  }
  if (pool.gpu && !runsOperator(marked) && !gkeDivision(pool)) {
    notes.push(
      'GKE fills every GPU with one MIG profile, so it cannot make this layout; change it, or use the operator',
    );
  }
  return notes;
}

export const gke: Provisioner = {
  header: '# Set the variables first. --num-nodes counts in each zone of the node pool.',
  canSetLabel: (key) => kubeletCanSet(key) || keyInDomains(key, NODE_RESTRICTION),
  taintProblems: (taints) =>
    [...groupBy(taints, ({ key }) => key)]
      .filter(([, group]) => group.length > 1)
      .map(([key]) => `gcloud takes one taint for each key, and ${key} has several; give each a key of its own`),
  dividesGpus: true,
  section: (marked) => {
    const { pool, labels, taints } = marked;
    const accelerator = [
      `type=${setting('ACCELERATOR', pool)}`,
      `count=${Number(pool.gpusPerNode)}`,
      ...(runsOperator(marked) ? ['gpu-driver-version=disabled'] : (gkeDivision(pool) ?? [])),
    ];
    const withoutOwnPlugin = runsOperator(marked) ? { 'gke-no-default-nvidia-gpu-device-plugin': 'true' } : {};
    return {
      notes: gkeNotes(marked),
      body: command(
        `gcloud container node-pools create ${groupName(pool, /^[a-z].{0,39}$/)} --cluster="${setting('CLUSTER')}"`,
        `--machine-type="${setting('MACHINE_TYPE', pool)}" ${quote(`--num-nodes=${nodeCount(pool)}`)}`,
        // The operator has no driver for GKE's default image, Container-Optimized OS.
        bringsDriver(marked) ? '--image-type=UBUNTU_CONTAINERD' : '',
        ifNvidia(pool.gpu) ? `--accelerator="${accelerator.join(',')}"` : '',
        listOption('--node-labels', keyValuePairs({ ...labels, ...withoutOwnPlugin })),
        listOption('--node-taints', taintSpecs(taints)),
      ),
    };
  },
};

export const aks: Provisioner = {
  header: '# Set the variables first.',
  canSetLabel: (key) => kubeletCanSet(key) && !keyInDomains(key, 'kubernetes.azure.com'),
  taintProblems: (taints) =>
    taints
      .filter(({ value }) => value === '')
      .map(({ key }) => `az refuses a taint without a value, so this command will fail; give the taint ${key} one`),
  section: (marked) => {
    const { pool } = marked;
    const labels = keyValuePairs(marked.labels).map(quote).join(' ');
    return {
      body: command(
        `az aks nodepool add --name ${groupName(pool, /^[a-z][a-z0-9]{0,11}$/)} --cluster-name ` +
          `"${setting('CLUSTER')}" --resource-group "${setting('RESOURCE_GROUP')}"`,
        `--node-vm-size "${setting('VM_SIZE', pool)}" ${quote(`--node-count=${nodeCount(pool)}`)}`,
        bringsDriver(marked) ? '--gpu-driver none' : '',
        labels && `--labels ${labels}`,
        listOption('--node-taints', taintSpecs(marked.taints)),
      ),
    };
  },
};

export const kubelet: Provisioner = {
  header: '# Flags for the kubelet. They count only when a node first registers.',
  canSetLabel: kubeletCanSet,
  section: ({ labels, taints }) => ({
    body: [listOption('--node-labels', keyValuePairs(labels)), listOption('--register-with-taints', taintSpecs(taints))]
      .filter(Boolean)
      .join(' '),
  }),
};

export const clusterApi: Provisioner = {
  header: "# Merge each document into the pool's MachineDeployment.",
  canSetLabel: () => true,
  section: ({ pool, labels, taints }) => {
    const unsynced = Object.keys(labels).filter(
      (key) =>
        !key.startsWith('node-role.kubernetes.io/') && !keyInDomains(key, NODE_RESTRICTION, 'node.cluster.x-k8s.io'),
    );
    const patterns = unsynced.map((key) => `^${key.replace(/\./g, '\\.')}$`);
    const machine = unlessEmpty(
      taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect, propagation: 'Always' })),
    );
    return {
      notes: [
        ...(unsynced.length > 0
          ? [
              `Cluster API cannot set ${unsynced.join(', ')} unless its controller has ` +
                `${listOption('--additional-sync-machine-labels', patterns)}`,
            ]
          : []),
        ...(machine ? ['it cannot set the taints unless the feature gate MachineTaintPropagation is on'] : []),
      ],
      body: `---\n${yaml({
        apiVersion: 'cluster.x-k8s.io/v1beta2',
        kind: 'MachineDeployment',
        metadata: { name: pool.name },
        spec: { template: { metadata: { labels }, spec: machine && { taints: machine } } },
      })}`,
    };
  },
};
