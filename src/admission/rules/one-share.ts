import { cel } from '../cel';
import { TAKES_ONE_SHARE } from '../pod-variables';
import { withContainer } from '../probes/ordinary-pod';
import { changingGpuPod } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

const ONE_SHARE =
  'a second share gives a container no more of the GPU, and the node would refuse it; ' +
  'set the shared resource to 1 in each container';

const anywhere: Check = {
  // This does not wait for the pod to be placed, so a gated pod is refused when it is created.
  holds: cel`
    size(variables.asked) == 0
    || size(variables.offering) == 0
    || variables.offering.exists(p, ${TAKES_ONE_SHARE})`,
  message: ONE_SHARE,
};

const wherePinned: Check = {
  holds: `!variables.judgePlacement || variables.pinned.all(p, ${TAKES_ONE_SHARE})`,
  message: ONE_SHARE,
};

export const oneShareRule = defineRule({
  id: 'one-share',
  summary: 'a container takes at most one share of a shared GPU or slice',
  refuses: 'Several shares in one container',
  containerField: 'resources',
  checks: {
    'pods': () => [anywhere, wherePinned],
    'pod-updates': () => [wherePinned],
  },
  probes: [
    {
      id: 'two-shares',
      title: 'ask for two shares in one container',
      build: changingGpuPod(
        ({ unit }) => unit.shared && unit.granted > 1,
        (pod, { unit }) => withContainer(pod, { resources: { limits: { [unit.resource]: '2' } } }),
      ),
    },
  ],
});
