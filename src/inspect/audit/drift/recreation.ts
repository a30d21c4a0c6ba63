// Whether a pod that runs now would be admitted again. Replicas differ only in what no policy reads, so each distinct pod is judged once.
import { inactiveTenantRule } from '../../../admission/rules/inactive-tenant';
import { indexOf } from '../../../model/holdings';
import { KubeObject } from '../../../model/kube-object';
import { KUEUE } from '../../../model/names';
import { routesOf } from '../../../model/placement';
import { ADDRESS_RECORDS } from '../../../model/pod-limits';
import { Admission, Refusal } from '../../admit';
import { containerEssence, MentionTest, mentionTest, omitting, UNREAD_FIELDS } from '../../admit/essence';
import { podController } from '../../admit/requesters';
import { released } from '../../admit/workload-pod';
import { RecentAnswers } from '../../compare';
import { at, listAt, mapAt } from '../../fields';
import { Container, PodTemplate } from '../../shapes';
import { Synthesized } from '../../synthesized';
import { Judge } from '../snapshot/pods';

/** For each namespace. Pods come sorted by name, so replicas are neighbours. */
const MOST_REMEMBERED = 16;

// Ephemeral containers are added to a pod that runs, and never come with a new one.
const LEFT_OUT = [...UNREAD_FIELDS.pod, 'ephemeralContainers'];

const APP_ARMOR = 'container.apparmor.';

export class Recreation {
  /** Why some pod could not be judged. */
  public readonly undecided = new Set<string>();
  private readonly admission: Admission;
  private readonly verdicts = new Map<string, RecentAnswers<KubeObject, readonly Refusal[]>>();
  private readonly isMentioned: MentionTest;

  constructor(private readonly output: Synthesized) {
    this.admission = new Admission(output);
    this.isMentioned = mentionTest(output.objects);
  }

  public readonly judge: Judge = (namespace, template, setsNodeName) => {
    let verdicts = this.verdicts.get(namespace);
    if (!verdicts) {
      verdicts = new RecentAnswers(MOST_REMEMBERED, (pod) => this.refusalsOf(pod));
      this.verdicts.set(namespace, verdicts);
    }
    return verdicts.answerTo(this.essenceOf(namespace, template, setsNodeName));
  };

  private refusalsOf(pod: KubeObject): Refusal[] {
    // Of Kubernetes' controllers, only the Job's may create a pod that Kueue has already admitted.
    const verdict = this.admission.admit(pod, podController('job'), (object) => this.ungated(object));
    verdict.undecided.forEach((why) => this.undecided.add(why));
    // A suspended tenant's pods are meant to go on running.
    return verdict.refusals.filter(({ rule }) => rule !== inactiveTenantRule.id);
  }

  /** A gated pod is judged as it would be on release. */
  private ungated(pod: KubeObject): KubeObject {
    const { namespace = '', labels } = pod.metadata;
    const { model } = this.output;
    const tenant = labels?.[KUEUE.queueLabel] ? indexOf(model).tenantsByNamespace.get(namespace) : undefined;
    const judged = tenant ? released(pod, routesOf(model, tenant, namespace)) : pod;
    return { ...judged, spec: { ...mapAt(judged, 'spec'), schedulingGates: undefined } };
  }

  private essenceOf(namespace: string, { metadata, spec = {} }: PodTemplate, setsNodeName: boolean): KubeObject {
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
    const owners = listAt(metadata, 'ownerReferences').filter((owner) => at(owner, 'kind') === 'DaemonSet').map(() => ({ kind: 'DaemonSet' }));
    const identity = { name: 'pod', namespace, labels, annotations, ownerReferences: owners };
    return { apiVersion: 'v1', kind: 'Pod', metadata: identity, spec: essence };
  }

  private readonly containerEssence = (container: Container): object => containerEssence(container, this.isMentioned);
}
