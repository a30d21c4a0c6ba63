// A node has one NVLink channel. Admission cannot read a claim's class, so any claim but a GPU's may be for it.
import { CLAIM_TEMPLATE_PREFIX, poolTaintKey } from '../../model/names';
import { nvLinkPools } from '../../model/nvlink';
import { ClusterModel } from '../../model/types';
import { NVIDIA } from '../../nvidia/names';
import { cel, list, lit } from '../cel';
import { P } from '../facts';
import { deviceOf, gpuPod, placedPod, ProbePod, withSpec } from '../probes/ordinary-pod';
import { creating } from '../probes/probe';
import { Check, defineRule } from '../rule';

const HAS_OWN_CLAIM = cel`
  variables.spec.?resourceClaims.orValue([]).exists(c,
    !c.?resourceClaimTemplateName.orValue('').startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}))`;

const REQUESTED_GPUS = cel`
  ([0.0] + variables.spec.containers.map(c,
    quantity(string(c.?resources.?limits[?${lit(NVIDIA.gpu)}].orValue('0'))).asApproximateFloat())).sum()`;
const CLAIMED_GPUS = `double(size(variables.asked.filter(r, r.startsWith(${lit(CLAIM_TEMPLATE_PREFIX)}))))`;

function checks(model: ClusterModel): Check[] {
  const pools = nvLinkPools(model);
  const sizes = `{${pools.map(({ name, gpusPerNode }) => `${lit(name)}: ${gpusPerNode}.0`).join(', ')}}`;
  const gpus = model.settings.allocation === 'DRA' ? CLAIMED_GPUS : REQUESTED_GPUS;
  // Other taints than ours are tolerated only by pinned pods, which pin-pool sees to.
  const reachesUnpinned = cel`
    variables.newTolerations.exists(t, t.?key.orValue('') == ${lit(poolTaintKey(model.settings))}
      && t.?value.orValue('') in ${list(pools.map(({ name }) => name))})`;
  const check = {
    holds: cel`
      variables.gated || (!variables.judgePlacement && size(variables.newTolerations) == 0)
      || !${HAS_OWN_CLAIM} || (size(variables.pinned) == 0
        ? !${reachesUnpinned} : variables.pinned.all(p, ${gpus} >= ${sizes}[?${P.name}].orValue(0.0)))`,
    message:
      "a claim of its own may take the node's only NVLink channel; " +
      "ask for all the GPUs of a node, or remove the claim or the pool's toleration",
  };
  return pools.length > 0 ? [check] : [];
}

const claiming = (pod: ProbePod): ProbePod =>
  withSpec(pod, {
    resourceClaims: [
      ...(pod.spec.resourceClaims as object[]),
      { name: 'channel', resourceClaimTemplateName: 'channel' },
    ],
  });

export const nvLinkNodeRule = defineRule({
  id: 'nvlink-node',
  summary: "only a pod with all of a node's GPUs can take its NVLink channel",
  refuses: 'On a pool with `multiNodeNvLink`, a pod with a claim of its own and fewer GPUs than a node has',
  wayOut: 'Asking for all the GPUs of a node',
  field: ['spec', 'resourceClaims'],
  checks: { 'pods': checks, 'pod-updates': checks },
  probes: [
    {
      id: 'channel-without-node',
      title: "take a node's NVLink channel without its GPUs",
      build: (context) => {
        // A queue has the pod judged on release.
        const device = deviceOf(
          context,
          ({ route, unit }) => !!route.hasNvLink && !route.queue && unit.granted >= unit.perNode,
        );
        return (
          device &&
          creating(
            claiming(gpuPod(context, device, device.unit.perNode)),
            claiming(placedPod(context, device.route, [])),
          )
        );
      },
    },
  ],
});
