import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { capabilitiesOf, startDevicePlugins } from './device-plugin';
import {
  cniConfig,
  containerdConfig,
  KUBELET_CONFIG,
  kubeletKubeconfig,
  RUNTIME_WRAPPER,
  Toolkit,
  TOOLKITS,
} from './node-config';
import { nodePackages, VERSION } from './packages';
import { ControlPlane, derive, NodeSpec, ref, Stack, startControlPlane, waitFor } from '../../cluster/harness';
import { ProcessSet } from '../../cluster/harness/processes';

export interface RealNode {
  name: string;
  /** The name of its network namespace. */
  network: string;
}

export interface RealNodeSpec extends NodeSpec {
  /** By default what the operator's values make of it. */
  toolkit?: Toolkit;
}

function ip(commands: string[], network?: string): void {
  execFileSync('ip', [...(network ? ['-netns', network] : []), '-batch', '-'], { input: commands.join('\n') });
}

/** A number from 1 that no other test file in the sandbox has. */
function claimNumber(): number {
  for (let number = 1; ; number++) {
    if (mkdirSync(`/run/claimed-${number}`, { recursive: true })) return number;
  }
}

/** Starts a control plane that kubelets can reach. */
export function startPlaneForNodes(): Promise<ControlPlane> {
  if (!existsSync('/run/gpu-tenancy-sandbox')) {
    throw new Error('these tests change the network, so run them with npm run test:nodes');
  }
  const address = `10.87.0.${claimNumber()}`;
  ip([`address add ${address}/32 dev lo`]);
  return startControlPlane({ version: VERSION, addressForKubelets: address });
}

/** Starts a kubelet and containerd, with the labels, taints and devices that the stand-in derives from the stack. */
export async function startNode(plane: ControlPlane, node: RealNodeSpec, stack: Stack): Promise<RealNode> {
  const { labels, taints, resources, devices } = derive(node, stack);
  const { name, toolkit = toolkitOf(stack) } = node;
  const number = claimNumber();
  const network = `node-${number}`;
  const [router, address, pods] = [`10.88.${number}.1`, `10.88.${number}.2`, `10.89.${number}.0/24`];
  ip([
    `netns add ${network}`,
    `link add ${network} type veth peer name eth0 netns ${network}`,
    `address add ${router}/24 dev ${network}`,
    `link set ${network} up`,
    `route add ${pods} via ${address}`,
  ]);
  ip(
    ['link set lo up', `address add ${address}/24 dev eth0`, 'link set eth0 up', `route add default via ${router}`],
    network,
  );

  const processes = new ProcessSet();
  const path = (file: string) => join(processes.folder, file);
  ['cni', 'plugins'].forEach((folder) => mkdirSync(path(folder)));
  const files = {
    'containerd.toml': containerdConfig(toolkit),
    'cni/test.conflist': JSON.stringify(cniConfig(pods)),
    'kubelet.json': JSON.stringify({ ...KUBELET_CONFIG, registerWithTaints: taints }),
    'kubeconfig': JSON.stringify(kubeletKubeconfig(plane.kubeconfig, name)),
    'capabilities': [...new Set(devices.flatMap(capabilitiesOf))].join(' '),
    'toolkit.jq': toolkit === 'missing' ? '' : TOOLKITS[toolkit],
    'nvidia-runtime': RUNTIME_WRAPPER,
  };
  Object.entries(files).forEach(([file, content]) => writeFileSync(path(file), content, { mode: 0o700 }));
  processes.run(name, [
    'nsenter',
    `--net=/run/netns/${network}`,
    'bash',
    join(__dirname, 'node.sh'),
    name,
    processes.folder,
    nodePackages(),
    String(node.gpus),
    `--node-ip=${address}`,
  ]);

  const whileRunning = (description: string, check: (status: any) => boolean) =>
    waitFor(`node ${name} ${description}`, async () => {
      processes.assertRunning();
      const { ok, body } = await plane.try.get(ref('Node', name));
      return ok && check(body.status);
    });
  await whileRunning('to be ready', ({ conditions = [] }) =>
    conditions.some(({ type, status }: any) => type === 'Ready' && status === 'True'),
  );
  await plane.patch(ref('Node', name), { metadata: { labels } });
  await startDevicePlugins(path('plugins'), devices);
  await whileRunning('to advertise its GPUs', ({ allocatable }) =>
    Object.entries(resources).every(([key, count]) => allocatable[key] === String(count)),
  );
  return { name, network };
}

function toolkitOf({ operatorValues }: Stack): Toolkit {
  const { env = [] } = (operatorValues?.toolkit ?? {}) as { env?: { name: string; value: string }[] };
  const hardened = env.some(
    ({ name, value }) => name === 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED' && value === 'false',
  );
  return hardened ? 'hardened' : 'obeys-variable';
}
