import { isConfined } from '../../model/holdings';
import { existingGuardKeys, guardTaint, tolerationOf } from '../../model/membership';
import { KUEUE } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, list } from '../cel';
import { hasToken, P } from '../facts';
import { OFFERS_ALL_ASKED, suggest } from '../pod-variables';
import { Device, deviceOf, gpuPod, ProbePod, withSpec, withToleration } from '../probes/ordinary-pod';
import { changing, changingGpuPod, judgedAsWritten, neverScheduled } from '../probes/pod-attempts';
import { creating, patch, ProbeCase, ProbeContext, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

function checks(model: ClusterModel): Check[] {
  const guardKeys = existingGuardKeys(model);
  const pinnedIfTolerating = guardKeys.length === 0 ? '' : cel`
    && (variables.gated || size(variables.pinned) > 0 || !variables.newTolerations.exists(t, t.?key.orValue('') in ${list(guardKeys)}))`;
  return [
    {
      holds: cel`
        (!variables.judgePlacement || (size(variables.asked) == 0 && !${hasToken('confined')}) || variables.pinned.exists(p, ${OFFERS_ALL_ASKED}))
        ${pinnedIfTolerating}`,
      message: 'a pod that asks for devices, tolerates a pool\'s nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it',
      detail: suggest(': add to the pod\'s spec ', P.fix, '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0'),
    },
  ];
}

function requiredAffinity(...terms: Array<Record<string, string>>): object {
  const nodeSelectorTerms = terms.map((labels) => ({ matchExpressions: Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] })) }));
  return { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
}

function oneTermEscapes(context: ProbeContext): ProbeCase | undefined {
  const device = deviceOf(context, (candidate) => judgedAsWritten(candidate, context));
  const pinnedBy = (...terms: Array<Record<string, string>>): ProbePod => (
    withSpec(gpuPod(context, device as Device), { nodeSelector: undefined, affinity: requiredAffinity(...terms) })
  );
  return device && creating(pinnedBy(device.route.selector), pinnedBy(device.route.selector, { 'kubernetes.io/os': 'linux' }));
}

export const pinPoolRule = defineRule({
  id: 'pin-pool',
  summary: 'GPU pods, and all pods of a NODE tenant, are pinned to a granted pool',
  refuses: 'A GPU pod, or any pod of a `NODE` tenant, that is not [pinned](workloads.md#plain-yaml) to a granted pool',
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'existing-taint',
      title: 'tolerate the taint of existing nodes without being pinned to a granted pool',
      build: (context) => {
        const { settings, pools } = context.model;
        const taint = pools.filter(({ nodes }) => nodes.kind === 'existing').map((pool) => guardTaint(settings, pool)).find(Boolean);
        return taint && !isConfined(context.tenant) ? changing((pod) => withToleration(pod, tolerationOf(taint)))(context) : undefined;
      },
    },
    {
      id: 'unpinned-gpu',
      title: 'ask for a GPU on any node',
      build: changingGpuPod(judgedAsWritten, (pod) => withSpec(pod, { nodeSelector: undefined })),
    },
    { id: 'escaping-affinity-term', title: 'leave the pool through a second affinity term', build: oneTermEscapes },
    {
      id: 'unpinned-cpu',
      title: 'run a CPU-only pod of a NODE tenant on any node',
      build: (context) => (
        isConfined(context.tenant) && !context.model.settings.mutation ? changing((pod) => withSpec(pod, { nodeSelector: undefined }))(context) : undefined
      ),
    },
    {
      id: 'released-unpinned',
      title: 'release a gated GPU pod without pinning it',
      build: (context) => {
        const device = context.model.settings.mutation ? undefined : deviceOf(context);
        if (!device) {
          return undefined;
        }
        const gate = device.route.queue ? KUEUE.gate : 'example.com/hold';
        const pod = neverScheduled(withSpec(gpuPod(context, device), { nodeSelector: undefined, schedulingGates: [{ name: gate }] }), 'gated');
        const metadata = device.route.queue ? { labels: { [KUEUE.admittedQueueLabel]: device.route.queue } } : undefined;
        const releasing = (nodeSelector?: object): ProbeRequest => patch(pod, { metadata, spec: { schedulingGates: null, nodeSelector } });
        return { given: [pod], as: device.route.queue ? 'platform' : undefined, allowed: releasing(device.route.selector), refused: releasing() };
      },
    },
  ],
});
