const ENFORCE_POLICIES =
  'use a network plugin that enforces NetworkPolicy, and turn that on; ' +
  'gpu-tenancy audit --against DIR shows a policy that differs';
const HARDEN_TOOLKIT =
  'install the GPU Operator with operatorValues, ' +
  'or set accept-nvidia-visible-devices-envvar-when-unprivileged = false on the hosts';

/** The rules that are tried with real pods. */
export const POD_RULES = {
  'network-blocked': { summary: 'the network plugin blocks traffic between tenants', fix: ENFORCE_POLICIES },
  'egress-closed': { summary: "a tenant's pod cannot connect to a pod outside the tenants", fix: ENFORCE_POLICIES },
  'ingress-closed': { summary: "a pod outside the tenants cannot connect to a tenant's pod", fix: ENFORCE_POLICIES },
  'path-open': {
    summary: 'a declared path carries a connection',
    fix: "apply the manifests again, and look for a policy of the network plugin's own that closes the path",
  },
  'gpu-hidden': { summary: 'a pod without a request sees no GPU', fix: HARDEN_TOOLKIT },
  'gpu-exact': {
    summary: 'a pod gets exactly the GPUs that it asks for',
    fix: "check that the image does not set NVIDIA_VISIBLE_DEVICES, and that the node has the pool's configs",
  },
  'gpu-apart': {
    summary: 'a pod cannot open the GPU of another pod on its node',
    fix: "check that the node has the pool's configs, and that its runtime limits devices with cgroups",
  },
} as const;

export type PodRule = keyof typeof POD_RULES;
