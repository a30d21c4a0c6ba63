import { isConfined } from '../../model/holdings';
import { allGuardKeys, existingGuardKeys, guardTaint, tolerationOf } from '../../model/membership';
import { KUEUE, poolLabelKey } from '../../model/names';
import { requirementsOf } from '../../model/node-affinity';
import { ClusterModel } from '../../model/types';
import { cel, IS_STAGED, list, lit } from '../cel';
import { hasToken, P } from '../facts';
import { OFFERS_ALL_ASKED, selectedPools, suggest, TAKES_ONE_SHARE } from '../pod-variables';
import { Device, deviceOf, gpuPod, ProbePod, withSpec, withToleration } from '../probes/ordinary-pod';
import { changing, changingGpuPod, judgedAsWritten, neverScheduled } from '../probes/pod-attempts';
import { creating, patch, ProbeCase, ProbeContext, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

function checks(model: ClusterModel): Check[] {
  const guardKeys = existingGuardKeys(model);
  const pinnedIfTolerating =
    guardKeys.length === 0
      ? ''
      : cel`
    && (variables.gated || size(variables.pinned) > 0
      || !variables.newTolerations.exists(t, t.?key.orValue('') in ${list(guardKeys)}))`;
  return [
    {
      holds: cel`
        (!variables.judgePlacement || (size(variables.asked) == 0 && !${hasToken('confined')})
          || variables.pinned.exists(p, ${OFFERS_ALL_ASKED}))
        ${pinnedIfTolerating}`,
      message:
        "a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted " +
        'pool that can serve it',
      detail: suggest(
        ": add to the pod's spec ",
        P.fix,
        '; this namespace holds no such pool, so remove the toleration and any request for a GPU, even of 0',
      ),
    },
  ];
}

/** Mutation has run by now, and leaves a pod unplaced only if it cannot honour the pod's own choice of nodes. */
function unplacedChecks(model: ClusterModel): Check[] {
  return !model.settings.mutation
    ? []
    : [
        {
          holds: cel`
      size(variables.selector) + size(variables.terms) == 0 || size(variables.asked) == 0
        || size(${selectedPools(model)}) > 0
      || ${lit(poolLabelKey(model.settings))} in variables.selector || !variables.offering.exists(p, ${TAKES_ONE_SHARE})
      || ${IS_STAGED}`,
          message:
            "the pod's own node selector or affinity matches no granted pool that can serve it, " +
            'or names a host that may be in several',
          detail: cel`'; correct it, or also select one of ' + variables.offering.map(p, ${P.selector}).join(' or ')`,
        },
      ];
}

/** A pod's class and queue were judged for the pools that it tolerated at first. */
function laterTolerationChecks(model: ClusterModel): Check[] {
  const guardKeys = list(allGuardKeys(model));
  return !model.settings.tolerationOnly
    ? []
    : [
        {
          holds: cel`
      variables.gated || variables.judgePlacement || size(variables.asked) == 0 || size(variables.selected) > 0
      || !variables.newTolerations.exists(t, t.?key.orValue('') in ${guardKeys})`,
          message: 'a pod without a selector may not add a toleration for another pool; create the pod again',
        },
      ];
}

function requiredAffinity(...terms: Array<Record<string, string>>): object {
  const nodeSelectorTerms = terms.map((labels) => ({ matchExpressions: requirementsOf(labels) }));
  return { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
}

const tolerationsSuffice = ({ model, tenant }: ProbeContext): boolean =>
  model.settings.tolerationOnly === true && !isConfined(tenant);

const ANY_NODE = { 'kubernetes.io/os': 'linux' };

function pinnedBy(context: ProbeContext, device: Device, terms: Array<Record<string, string>>): ProbePod {
  return withSpec(gpuPod(context, device), { nodeSelector: undefined, affinity: requiredAffinity(...terms) });
}

function oneTermEscapes(context: ProbeContext): ProbeCase | undefined {
  const device = deviceOf(context, (candidate) => judgedAsWritten(candidate, context));
  return (
    device &&
    creating(
      pinnedBy(context, device, [device.route.selector]),
      pinnedBy(context, device, [device.route.selector, ANY_NODE]),
    )
  );
}

function groupIsLeft(context: ProbeContext): ProbeCase | undefined {
  const device = deviceOf(
    context,
    (candidate) => candidate.route.group !== undefined && judgedAsWritten(candidate, context),
  );
  const members = context.routes.filter(({ group }) => group === device?.route.group).map(({ selector }) => selector);
  return device && creating(pinnedBy(context, device, members), pinnedBy(context, device, [...members, ANY_NODE]));
}

export const pinPoolRule = defineRule({
  id: 'pin-pool',
  summary: 'GPU pods, and all pods of a NODE tenant, are placed on a granted pool',
  refuses: 'A GPU pod, or any pod of a `NODE` tenant, that does not select a granted pool',
  wayOut: '`allowTolerationOnly`',
  containerField: 'resources',
  checks: {
    'pods': (model) => [...unplacedChecks(model), ...checks(model)],
    'pod-updates': (model) => [...checks(model), ...laterTolerationChecks(model)],
  },
  probes: [
    {
      id: 'existing-taint',
      title: 'tolerate the taint of existing nodes without selecting a granted pool',
      build: (context) => {
        const { settings, pools } = context.model;
        const isOpen = (name: string): boolean =>
          tolerationsSuffice(context) && context.routes.some(({ pool }) => pool === name);
        const taint = pools
          .filter(({ name, nodes }) => nodes.kind === 'existing' && !isOpen(name))
          .map((pool) => guardTaint(settings, pool))
          .find(Boolean);
        return taint && !isConfined(context.tenant)
          ? changing((pod) => withToleration(pod, tolerationOf(taint)))(context)
          : undefined;
      },
    },
    {
      id: 'unpinned-gpu',
      title: 'ask for a GPU on any node',
      build: changingGpuPod(judgedAsWritten, (pod) => withSpec(pod, { nodeSelector: undefined })),
      waived: tolerationsSuffice,
    },
    {
      id: 'escaping-affinity-term',
      title: 'leave the pool through a second affinity term',
      waived: tolerationsSuffice,
      build: oneTermEscapes,
    },
    {
      id: 'escaping-group',
      title: 'leave a group through a further affinity term',
      waived: tolerationsSuffice,
      build: groupIsLeft,
    },
    {
      id: 'untolerating-gpu',
      title: 'ask for a GPU with neither a selector nor a toleration',
      build: changingGpuPod(
        (device, context) => tolerationsSuffice(context) && judgedAsWritten(device, context),
        (pod) => withSpec(pod, { nodeSelector: undefined, tolerations: [] }),
      ),
    },
    {
      id: 'unpinned-cpu',
      title: 'run a CPU-only pod of a NODE tenant on any node',
      build: (context) =>
        isConfined(context.tenant) && !context.model.settings.mutation
          ? changing((pod) => withSpec(pod, { nodeSelector: undefined }))(context)
          : undefined,
    },
    {
      id: 'released-unpinned',
      title: 'release a gated GPU pod without placing it',
      waived: tolerationsSuffice,
      build: (context) => {
        const device = context.model.settings.mutation ? undefined : deviceOf(context);
        if (!device) {
          return undefined;
        }
        const gate = device.route.queue ? KUEUE.gate : 'example.com/hold';
        const pod = neverScheduled(
          withSpec(gpuPod(context, device), { nodeSelector: undefined, schedulingGates: [{ name: gate }] }),
          'gated',
        );
        const metadata = device.route.queue
          ? { labels: { [KUEUE.admittedQueueLabel]: device.route.queue } }
          : undefined;
        const releasing = (nodeSelector?: object): ProbeRequest =>
          patch(pod, { metadata, spec: { schedulingGates: null, nodeSelector } });
        return {
          given: [pod],
          as: device.route.queue ? 'platform' : undefined,
          allowed: releasing(device.route.selector),
          refused: releasing(),
        };
      },
    },
  ],
});
