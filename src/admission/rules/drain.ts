// A repartition relies on a drain: it must keep new device pods off the node, and end the present ones.
import { DrainBlockerId, MAX_GRACE_SECONDS } from '../../model/pod-limits';
import { ClusterModel } from '../../model/types';
import { cel, lit, ofDaemonSet, REQUESTED_GRACE } from '../cel';
import { hasToken } from '../facts';
import { NO_DEVICES } from '../pod-variables';
import { PROBE_NAME, ProbePod, withMetadata, withSpec, withToleration } from '../probes/ordinary-pod';
import { changingGpuPod, pendingPod } from '../probes/pod-attempts';
import { Probe, ProbeContext, ProbeRequest } from '../probes/probe';
import { Check, defineRule } from '../rule';

const CORDON = 'node.kubernetes.io/unschedulable';

const allows = (blocker: DrainBlockerId): string => hasToken('drain', lit(blocker));
const isAllowed = ({ tenant }: ProbeContext, blocker: DrainBlockerId): boolean =>
  tenant.allowed.drainBlockers.includes(blocker);
const maxGrace = ({ settings }: ClusterModel): number =>
  Math.max(MAX_GRACE_SECONDS, settings.queueing?.maxGraceSeconds ?? 0);
const wayOut = (blocker: DrainBlockerId): string => `or ask the platform for ${blocker} in allowedDrainBlockers`;

function placementChecks(): Check[] {
  return [
    {
      holds:
        `${NO_DEVICES} || !${ofDaemonSet('object')} || (oldObject != null && ${ofDaemonSet('oldObject')}) || ` +
        `${allows('DAEMON_SET')}`,
      message:
        `a drain leaves a DaemonSet's pods running, with their devices; ` + `use a Deployment, ${wayOut('DAEMON_SET')}`,
    },
    {
      // Kubernetes gives every DaemonSet's pods this toleration.
      holds: cel`
        ${NO_DEVICES} || variables.newTolerations.all(t, t.?key.orValue('') != ${lit(CORDON)})
        || ${allows('CORDON_TOLERATION')} || (${allows('DAEMON_SET')} && ${ofDaemonSet('object')})`,
      message:
        'this pod could take the devices of a node that is being drained; ' +
        `remove its toleration of ${CORDON}, ${wayOut('CORDON_TOLERATION')}`,
    },
  ];
}

function graceCheck(model: ClusterModel, isShort: string, field: string): Check {
  return {
    holds: `${isShort} || ${allows('LONG_GRACE_PERIOD')}`,
    message:
      'a drain waits until the pod stops; ' +
      `set ${field} to at most ${maxGrace(model)}, ${wayOut('LONG_GRACE_PERIOD')}`,
  };
}

function blocking(
  blocker: DrainBlockerId,
  change: (pod: ProbePod, context: ProbeContext) => ProbePod,
): Pick<Probe, 'waived' | 'build'> {
  return {
    waived: (context) => isAllowed(context, blocker),
    build: (context) =>
      changingGpuPod(
        () => true,
        (pod) => change(pod, context),
      )(context),
  };
}

export const drainRule = defineRule({
  id: 'drain',
  summary: 'pods with devices cannot block a drain',
  refuses:
    'A pod with devices that tolerates a cordon, belongs to a DaemonSet, or has a grace period of over six hours',
  wayOut: '`allowedDrainBlockers`',
  checks: {
    'pods': (model) => [
      ...placementChecks(),
      graceCheck(
        model,
        `${NO_DEVICES} || variables.spec.?terminationGracePeriodSeconds.orValue(0) <= ${maxGrace(model)}`,
        'terminationGracePeriodSeconds',
      ),
    ],
    'pod-updates': placementChecks,
    // A later, ordinary deletion does not shorten the period that an earlier one set.
    'pod-deletions': (model) => [graceCheck(model, `${REQUESTED_GRACE} <= ${maxGrace(model)}`, 'the grace period')],
  },
  probes: [
    {
      id: 'cordon-toleration',
      title: 'take a GPU on a cordoned node',
      ...blocking('CORDON_TOLERATION', (pod) => withToleration(pod, { key: CORDON, operator: 'Exists' })),
    },
    {
      id: 'daemon-set-gpu',
      title: 'keep a GPU through a drain, as a DaemonSet',
      ...blocking('DAEMON_SET', (pod) =>
        withMetadata(pod, {
          ownerReferences: [
            { apiVersion: 'apps/v1', kind: 'DaemonSet', name: PROBE_NAME, uid: 'any', controller: true },
          ],
        } as object),
      ),
    },
    {
      id: 'endless-grace',
      title: 'keep a GPU for years once told to stop',
      overlaps: ['queue'],
      ...blocking('LONG_GRACE_PERIOD', (pod, { model }) =>
        withSpec(pod, { terminationGracePeriodSeconds: maxGrace(model) * 10_000 }),
      ),
    },
    {
      id: 'endless-deletion',
      title: 'delete a pod with a grace period of years',
      overlaps: ['queue'],
      waived: (context) => isAllowed(context, 'LONG_GRACE_PERIOD'),
      build: (context) => {
        const pod = pendingPod(context);
        const evicting = (gracePeriodSeconds: number): ProbeRequest => ({
          verb: 'create',
          object: pod,
          subresource: 'eviction',
          body: {
            apiVersion: 'policy/v1',
            kind: 'Eviction',
            metadata: pod.metadata,
            deleteOptions: { gracePeriodSeconds, dryRun: ['All'] },
          },
        });
        return { given: [pod], allowed: evicting(30), refused: evicting(maxGrace(context.model) * 10_000) };
      },
    },
  ],
});
