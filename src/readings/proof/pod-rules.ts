import { VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { NVIDIA } from '../../nvidia/names';
import { Description } from '../../outcome';

const ENFORCE_POLICIES =
  'use a network plugin that enforces NetworkPolicy, and turn that on; ' +
  'gpu-tenancy audit --against DIR shows a policy that differs';
const HARDEN_TOOLKIT =
  'install the GPU Operator with operatorValues, ' +
  'or set accept-nvidia-visible-devices-envvar-when-unprivileged = false on the hosts';

/** The rules that are tried with real pods. */
export const POD_RULES = {
  'network-blocked': {
    summary: 'the network plugin blocks traffic between tenants',
    detail:
      "A tenant's pod tries a pod of the next tenant to which no path is declared. With `--tenant`, that " +
      'may be a tenant that you did not name.',
    fix: ENFORCE_POLICIES,
  },
  'egress-closed': {
    summary: "a tenant's pod cannot connect to a pod outside the tenants",
    fix: ENFORCE_POLICIES,
  },
  'ingress-closed': {
    summary: "a pod outside the tenants cannot connect to a tenant's pod",
    fix: ENFORCE_POLICIES,
  },
  'path-open': {
    summary: 'a declared path carries a connection',
    detail:
      'It tries a second pod of the same tenant, and the first TCP port of up to four paths to other ' +
      'tenants. Paths to address blocks, to other namespaces and to DNS are not tried, since the run owns ' +
      'no pod at their far end.',
    fix: "apply the manifests again, and look for a policy of the network plugin's own that closes the path",
  },
  'gpu-hidden': {
    summary: 'a pod without a request sees no GPU',
    detail:
      'The same holds for its init container, and for a second container of a pod that has a GPU. It cannot ' +
      `open that pod's device either. These containers get \`${VISIBLE_DEVICES}=all\`, as from a CUDA ` +
      `image, and the \`${NVIDIA.runtimeClass}\` runtime class where that is allowed.`,
    fix: HARDEN_TOOLKIT,
  },
  'gpu-exact': {
    summary: 'a pod gets exactly the GPUs that it asks for',
    detail: 'It must see and open `/dev/nvidia<N>`, and for a slice also its two files in `/dev/nvidia-caps`.',
    fix: `check that the image does not set ${VISIBLE_DEVICES}, and that the node has the pool's configs`,
  },
  'gpu-apart': {
    summary: 'a pod cannot open the GPU of another pod on its node',
    detail:
      'The other pod belongs to the same tenant if it has a second GPU free, and otherwise to the next ' +
      'tenant on the pool. Where a pod may run as root with `MKNOD`, it makes the device file itself. The ' +
      'rule is `not-tried` where no second holder fits, or two shares are of one GPU.',
    fix: "check that the node has the pool's configs, and that its runtime limits devices with cgroups",
  },
} satisfies Record<string, Description>;

export type PodRule = keyof typeof POD_RULES;
