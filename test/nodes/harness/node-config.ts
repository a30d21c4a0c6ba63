// The files that node.sh finds in /run/node.
import { readFileSync } from 'node:fs';
import { IMAGES } from './images';

/** What the runtime handler `nvidia` does to a container, as a jq filter on its OCI spec. */
export const TOOLKITS = {
  'hardened': '.',
  'obeys-variable': `if any(.process.env[]; . == "NVIDIA_VISIBLE_DEVICES=all")
    then .linux.devices += [{path: "/dev/nvidia0", type: "c", major: 60, minor: 0, fileMode: 438}] else . end`,
  'allows-every-device': '.linux.resources.devices += [{allow: true, type: "c", major: 60, access: "rwm"}]',
  'adds-a-gpu': `if any(.linux.devices[]?; .major == 60)
    then .linux.devices += [{path: "/dev/nvidia9", type: "c", major: 60, minor: 9, fileMode: 438}] else . end`,
};

/** With `missing`, the node has no handler `nvidia`. */
export type Toolkit = keyof typeof TOOLKITS | 'missing';

/** Like NVIDIA's runtime, it edits the spec of a new container and then hands over to runc. */
export const RUNTIME_WRAPPER = `#!/bin/sh
for argument; do
  if [ "$previous" = --bundle ]; then
    spec=$(jq --from-file /run/node/toolkit.jq "$argument/config.json") || exit
    printf %s "$spec" > "$argument/config.json"
  fi
  previous=$argument
done
exec runc "$@"
`;

export function containerdConfig(toolkit: Toolkit): string {
  const cri = 'plugins."io.containerd.grpc.v1.cri"';
  const handler = (name: string, program: string) => `
    [${cri}.containerd.runtimes.${name}]
      runtime_type = "io.containerd.runc.v2"
      options = { BinaryName = "${program}" }`;
  return `
    version = 2
    [${cri}]
      sandbox_image = "${IMAGES.pause}"
      restrict_oom_score_adj = true
      disable_cgroup = true
      disable_apparmor = true
      disable_hugetlb_controller = true
    [${cri}.cni]
      bin_dir = "/run/packages/conda/lib/cni"
      conf_dir = "/run/node/cni"
    ${handler('runc', 'runc')}
    ${toolkit === 'missing' ? '' : handler('nvidia', '/run/node/nvidia-runtime')}
  `;
}

/** With ptp, even two pods of one node talk through the node's forward chain. */
export function cniConfig(subnet: string): object {
  return {
    cniVersion: '0.4.0',
    name: 'test',
    plugins: [{ type: 'ptp', ipam: { type: 'host-local', subnet, routes: [{ dst: '0.0.0.0/0' }] } }],
  };
}

/** CPU and memory limits are accepted and not applied. Access to devices is enforced. */
export const KUBELET_CONFIG = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
  cgroupDriver: 'cgroupfs',
  cgroupsPerQOS: false,
  enforceNodeAllocatable: [],
  failSwapOn: false,
  localStorageCapacityIsolation: false,
  evictionHard: { 'memory.available': '0%' },
  imageGCHighThresholdPercent: 100,
  makeIPTablesUtilChains: false,
  oomScoreAdj: 0,
  nodeStatusUpdateFrequency: '2s',
  resolvConf: '',
  // It is open to anyone, and only the sandbox can reach it.
  authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
};

/** The kubelet acts as the node's own user, so that NodeRestriction and our policies apply to it. */
export function kubeletKubeconfig(adminKubeconfig: string, name: string): object {
  const config = JSON.parse(readFileSync(adminKubeconfig, 'utf8'));
  const [{ cluster }, { user }] = [config.clusters[0], config.users[0]];
  config.clusters[0].cluster = {
    'server': cluster.server,
    'certificate-authority-data': readFileSync(cluster['certificate-authority'], 'base64'),
  };
  config.users[0].user = {
    ...user,
    'as': `system:node:${name}`,
    'as-groups': ['system:nodes', 'system:authenticated'],
  };
  return config;
}
