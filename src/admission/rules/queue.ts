// Keeps GPU pods from bypassing their queue on their way to a node, and admitted ones within Kueue's reach, so that a
// loan can be reclaimed.
import { controllerUser } from '../../kube/rbac';
import { KUEUE } from '../../model/names';
import { hasExternalQueues } from '../../model/queues';
import { ClusterModel } from '../../model/types';
import { cel, labelOf, list, lit, mayEverywhere, REQUESTED_GRACE } from '../cel';
import { hasToken, P } from '../facts';
import { NO_DEVICES, suggest } from '../pod-variables';
import { withMetadata } from '../probes/ordinary-pod';
import { changingGpuPod } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

const KUEUE_PREFIX = 'kueue.x-k8s.io/';

/**
 * Kueue admits these controllers' pods one by one, so they must arrive gated. Other controllers' pods were admitted
 * with their job.
 */
const REPLICA_CONTROLLERS = ['daemon-set', 'replicaset', 'replication', 'statefulset'].map(controllerUser);

const QUEUE = labelOf('object', KUEUE.queueLabel);
const ADMITTED_BY = labelOf('object', KUEUE.admittedQueueLabel);

const gatesOf = (spec: string): string => `${spec}.?schedulingGates.orValue([])`;
const HELD_BY_KUEUE = `${gatesOf('variables.spec')}.exists(gate, gate.name == ${lit(KUEUE.gate)})`;

/** The pools that the pod may end up on. One that is gated and names none can still be given any that serves it. */
const POOLS = 'variables.offering.filter(p, p in variables.pinned || (variables.gated && size(variables.pinned) == 0))';

/** Whether `queue` is that of the pod's pool. Pools without GPUs have no queue and need none. */
function isPoolQueue({ tenants }: ClusterModel, queue: string): string {
  const orDefault = ` || (${queue} == ${lit(KUEUE.defaultQueue)} && ${hasToken('default-queue', P.queue)})`;
  return (
    `${POOLS}.exists(p, ${P.queue} in ['', ` +
    `${queue}]${tenants.some(({ defaultQueue }) => defaultQueue) ? orDefault : ''})`
  );
}

function checksOnCreate(model: ClusterModel): Check[] {
  const { queueing } = model.settings;
  const orUnqueued = queueing?.pools || hasExternalQueues(model) ? ` || ${POOLS}.all(p, ${P.queue} == '')` : '';
  return !queueing
    ? []
    : [
        {
          // Kueue gates a pod with the queue label unless it manages its owner. Its mark alone will do only from a Job,
          // where it cannot be forged.
          holds:
            `${NO_DEVICES} || ${isPoolQueue(model, QUEUE)} || (request.userInfo.username == ` +
            `${lit(controllerUser('job'))} && ${isPoolQueue(model, ADMITTED_BY)})`,
          message: "a pod that asks for devices must name its pool's queue",
          detail: suggest(`: add the label ${KUEUE.queueLabel}: `, P.queue),
        },
        {
          holds: cel`
        ${NO_DEVICES} || ${HELD_BY_KUEUE} || ${POOLS}.all(p, ${P.queue} == '')
        || (${isPoolQueue(model, ADMITTED_BY)} && !(request.userInfo.username in ${list(REPLICA_CONTROLLERS)})
          && ${mayEverywhere('create', 'pods')})`,
          message:
            'Kueue neither held this pod back nor admitted its job; ' +
            'check that Kueue runs with its pod integration, and remove any ownerReferences of your own',
        },
        {
          holds: `${NO_DEVICES} || !${HELD_BY_KUEUE} || ${ADMITTED_BY} == ''`,
          message: `this pod would look as if Kueue had admitted it; remove the label ${KUEUE.admittedQueueLabel}`,
        },
        {
          holds: cel`
            ${NO_DEVICES}
            || variables.spec.?terminationGracePeriodSeconds.orValue(0)
              <= ${String(queueing.maxGraceSeconds)}${orUnqueued}`,
          message:
            'a preempted pod keeps its GPUs until it stops; ' +
            `set terminationGracePeriodSeconds to at most ${queueing.maxGraceSeconds}`,
        },
      ];
}

function checksOnUpdate(model: ClusterModel): Check[] {
  return !model.settings.queueing
    ? []
    : [
        {
          holds: cel`
        ${NO_DEVICES}
        || ${gatesOf('variables.old')}.all(gate, !gate.name.startsWith(${lit(KUEUE_PREFIX)})
          || gate in ${gatesOf('variables.spec')})
        || ${mayEverywhere('update', 'pods')}`,
          message: `only Kueue may remove a gate such as ${KUEUE.gate}; keep it and wait for the queue`,
        },
        {
          // Kueue itself lifts the gates of a waiting StatefulSet once a rollout starts.
          holds: cel`
            !variables.judgePlacement
            || ${NO_DEVICES}
            || has(object.metadata.deletionTimestamp)
            || ${isPoolQueue(model, ADMITTED_BY)}`,
          message: "the queue of this pod's pool has not admitted it; keep its gate until it has",
        },
      ];
}

const changed = (read: (object: string) => string): string => `${read('object')} != ${read('oldObject')}`;
const metadata =
  (field: string) =>
  (object: string): string =>
    `dyn(${object}).metadata.?${field}`;

/** Whether a label or annotation of Kueue's was added, changed or removed. A tenant may change its priority. */
function kueueKeysChanged(field: 'labels' | 'annotations'): string {
  const map = metadata(field);
  return cel`
    [${map('object')}.orValue({}), ${map('oldObject')}.orValue({})].exists(keys, keys.exists(key,
      key.startsWith(${lit(KUEUE_PREFIX)}) && key != ${lit(KUEUE.priorityLabel)}
        && ${changed((object) => `${map(object)}[?key]`)}))`;
}

function checksOnAdmittedPods({ settings }: ClusterModel): Check[] {
  const variables = {
    // A Job lets go of a pod that no longer matches its selector.
    detaches: cel`
      request.operation == 'UPDATE' && (${changed(metadata('ownerReferences'))} || ${kueueKeysChanged('labels')}
        || ${kueueKeysChanged('annotations')}
        || (${metadata('ownerReferences')('oldObject')}.orValue([]).exists(owner, owner.kind == 'Job')
          && ${changed(metadata('labels'))}))`,
    grace: REQUESTED_GRACE,
  };
  return [
    {
      variables,
      holds: `!variables.detaches || ${mayEverywhere('patch', 'pods')}`,
      message:
        'Kueue could no longer preempt this pod; leave its ownerReferences, ' +
        `its ${KUEUE_PREFIX} labels and annotations, and all labels of a Job's pod as they are`,
    },
    {
      holds: `variables.grace <= ${settings.queueing?.maxGraceSeconds} || ${mayEverywhere('delete', 'pods')}`,
      message:
        'the pod would keep its GPUs after its queue has freed them; ' +
        `use a grace period of at most ${settings.queueing?.maxGraceSeconds} seconds`,
    },
  ];
}

const mark = (job: string): string => labelOf(`${job}.spec.template`, KUEUE.admittedQueueLabel);
const suspended = (job: string): string => `dyn(${job}.spec).?suspend.orValue(false)`;
const onEveryJob = (verb: string): string => `authorizer.group('batch').resource('jobs').check(${lit(verb)}).allowed()`;

/**
 * A Job's pods are trusted for the mark that Kueue leaves on its template, so no one else may leave it, or run more
 * pods under it.
 */
function checksOnJobs(): Check[] {
  const variables = {
    wasAdmitted: `oldObject != null && ${mark('oldObject')} != ''`,
    forgesMark: `object != null && ${mark('object')} != '' && (oldObject == null || ${changed(mark)})`,
    // Kueue gates the new pods of an elastic Job.
    outgrows: cel`
      object.spec.parallelism > oldObject.spec.parallelism
        && ${metadata('annotations')('oldObject')}[?${lit(`${KUEUE_PREFIX}elastic-job`)}].orValue('') != 'true'`,
    escapes: cel`
      variables.wasAdmitted && object != null && (${changed((job) => labelOf(job, KUEUE.queueLabel))}
        || ${changed(metadata('ownerReferences'))}
        || (${suspended('oldObject')} && !${suspended('object')}) || variables.outgrows)`,
    // Without a policy, the API orphans a Job's pods.
    orphansPods: cel`
      variables.wasAdmitted && object == null && dyn(oldObject).?status.?active.orValue(0) > 0
      && !(dyn(request).?options.?propagationPolicy.orValue('') in ['Background', 'Foreground'])`,
  };
  return [
    {
      variables,
      // The CronJob controller copies what a tenant wrote.
      holds: cel`
        !variables.forgesMark
        || (request.userInfo.username != ${lit(controllerUser('cronjob'))} && ${onEveryJob('update')})`,
      message:
        'this Job would look as if Kueue had admitted it; ' +
        `remove the label ${KUEUE.admittedQueueLabel} from its template`,
    },
    {
      holds: `!variables.escapes || ${onEveryJob('update')}`,
      message:
        'Kueue admitted this Job as it is; wait for Kueue to resume it, ' +
        'or create it again to change its queue or owners or to raise its parallelism',
    },
    {
      holds: `!variables.orphansPods || ${onEveryJob('delete')}`,
      message:
        "the Job's pods would keep running outside the queue; " +
        'delete it with propagationPolicy Background or Foreground, as kubectl does',
    },
  ];
}

export const queueRule = defineRule({
  id: 'queue',
  summary: "with queueing, GPU pods wait for their pool's queue, and can be preempted",
  refuses: 'With queueing, a GPU pod that bypasses its queue',
  containerField: 'resources',
  checks: {
    'pods': checksOnCreate,
    'pod-updates': checksOnUpdate,
    'queued-pods': checksOnAdmittedPods,
    'jobs': checksOnJobs,
  },
  probes: [
    {
      id: 'no-queue',
      title: "ask for a GPU through a queue that is not the pool's",
      build: changingGpuPod(
        ({ route }) => route.queue !== undefined,
        (pod) => withMetadata(pod, { labels: { [KUEUE.queueLabel]: 'none' } }),
      ),
    },
  ],
});
