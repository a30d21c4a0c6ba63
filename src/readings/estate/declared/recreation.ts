// Whether a pod that runs now would be admitted again. Replicas differ only in what no policy reads, so each distinct
// pod is judged once.
import { inactiveTenantRule } from '../../../admission/rules/inactive-tenant';
import { Typed } from '../../../kube/kinds';
import { KubeObject } from '../../../kube/object';
import { Container, PodTemplate } from '../../../kube/shapes/pods';
import { indexOf } from '../../../model/holdings';
import { KUEUE } from '../../../model/names';
import { routesOf } from '../../../model/placement';
import { ADDRESS_RECORDS } from '../../../model/pod-limits';
import { Synthesized } from '../../../releases/synthesized';
import { RecentAnswers } from '../../../util/compare';
import { Admission, Refusal } from '../../../workloads/admit';
import { containerEssence, mentionTest, MentionTest, omitting, UNREAD_FIELDS } from '../../../workloads/admit/essence';
import { podController } from '../../../workloads/admit/requesters';
import { released } from '../../../workloads/admit/workload-pod';

/** For each namespace. Pods come sorted by name, so replicas are neighbours. */
const MOST_REMEMBERED = 16;

// Ephemeral containers are added to a pod that runs, and never come with a new one.
const LEFT_OUT = [...UNREAD_FIELDS.pod, 'ephemeralContainers'];

const APP_ARMOR = 'container.apparmor.';

type Pod = Typed<'Pod'>;

/** How a pod comes to be, which its template does not show. */
interface Making {
  /** A `nodeName` is its own, and not the scheduler's. */
  readonly setsNodeName?: boolean;
  readonly isDaemon?: boolean;
}

export class Recreation {
  /** Why some pod could not be judged. */
  public readonly undecided = new Set<string>();
  private readonly admission: Admission;
  private readonly verdicts = new Map<string, RecentAnswers<Pod, readonly Refusal[]>>();
  private readonly isMentioned: MentionTest;

  constructor(private readonly output: Synthesized) {
    this.admission = new Admission(output);
    this.isMentioned = mentionTest(output.objects);
  }

  /** Why it would be refused if it were created again. */
  public refusalsOfPod({ metadata, spec = {} }: Pod): readonly Refusal[] {
    // The scheduler's binding leaves no owner on the field, so one that has an owner came with the pod.
    const setsNodeName = metadata.managedFields?.some(
      ({ fieldsV1, subresource }) => !subresource && Object.hasOwn(fieldsV1?.['f:spec'] ?? {}, 'f:nodeName'),
    );
    const isDaemon = metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet');
    return this.judge(metadata.namespace ?? 'default', { metadata, spec }, { setsNodeName, isDaemon });
  }

  /** Why its next pod would be refused. */
  public refusalsOfDaemonSet({ metadata, spec }: Typed<'DaemonSet'>): readonly Refusal[] {
    return this.judge(metadata.namespace ?? 'default', spec?.template ?? {}, { setsNodeName: true, isDaemon: true });
  }

  private judge(namespace: string, template: PodTemplate, making: Making): readonly Refusal[] {
    let verdicts = this.verdicts.get(namespace);
    if (!verdicts) {
      verdicts = new RecentAnswers(MOST_REMEMBERED, (pod) => this.refusalsOf(pod));
      this.verdicts.set(namespace, verdicts);
    }
    return verdicts.answerTo(this.essenceOf(namespace, template, making));
  }

  private refusalsOf(pod: Pod): Refusal[] {
    // Of Kubernetes' controllers, only the Job's may create a pod that Kueue has already admitted.
    const verdict = this.admission.admit(pod, podController('job'), (object) => this.ungated(object));
    verdict.undecided.forEach((why) => this.undecided.add(why));
    // A suspended tenant's pods are meant to go on running.
    return verdict.refusals.filter(({ rule }) => rule !== inactiveTenantRule.id);
  }

  /** A gated pod is judged as it would be on release. */
  private ungated(pod: Pod): Pod {
    const { namespace = '', labels } = pod.metadata;
    const { model } = this.output;
    const tenant = labels?.[KUEUE.queueLabel] ? indexOf(model).tenantsByNamespace.get(namespace) : undefined;
    const judged = tenant ? released(pod, routesOf(model, tenant, namespace)) : pod;
    return { ...judged, spec: { ...judged.spec, schedulingGates: undefined } };
  }

  private essenceOf(
    namespace: string,
    { metadata, spec = {} }: PodTemplate,
    { setsNodeName, isDaemon }: Making,
  ): KubeObject {
    const labels: Record<string, string> = {};
    for (const key in metadata?.labels) {
      if (this.isMentioned(key)) {
        labels[key] = metadata.labels[key];
      }
    }
    const annotations: Record<string, string> = {};
    for (const key in metadata?.annotations) {
      // The network plugin writes these once the pod runs.
      if (!ADDRESS_RECORDS.test(key)) {
        annotations[key] = this.isMentioned(key) || key.startsWith(APP_ARMOR) ? metadata.annotations[key] : '';
      }
    }
    const essence = omitting(spec, LEFT_OUT);
    essence.nodeName = setsNodeName ? spec.nodeName : undefined;
    essence.containers = spec.containers?.map(this.containerEssence);
    essence.initContainers = spec.initContainers?.map(this.containerEssence);
    essence.volumes = spec.volumes?.filter((volume) => !('projected' in volume || 'persistentVolumeClaim' in volume));
    const owners = isDaemon ? [{ kind: 'DaemonSet' }] : [];
    const identity = { name: 'pod', namespace, labels, annotations, ownerReferences: owners };
    return { apiVersion: 'v1', kind: 'Pod', metadata: identity, spec: essence };
  }

  private readonly containerEssence = (container: Container): object => containerEssence(container, this.isMentioned);
}
