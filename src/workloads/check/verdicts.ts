// Admission's verdicts on pod templates. Many workloads of one team differ only in what no policy reads, and share one.
import { Typed } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { isExtended } from '../../kube/pod-use';
import { Container, PodSpec } from '../../kube/shapes/pods';
import { KUEUE, TEMPLATE_POLICY } from '../../model/names';
import { formatTime } from '../../util/time';
import { Admission, Admitted, Verdict } from '../admit';
import { containerEssence, MentionTest, mentionTest } from '../admit/essence';
import { TENANT_ADMIN } from '../admit/requesters';
import { admitPodOf } from '../admit/workload-pod';
import { queueOf } from '../routes';
import { Team } from '../team';
import { ReadTemplate } from '../templates';

interface PodVerdict extends Verdict {
  /** As it is admitted. */
  readonly spec: PodSpec;
  /** The queue that it comes through. */
  readonly queue?: string;
}

export class Verdicts {
  private readonly admission: Admission;
  private readonly isMentioned: MentionTest;
  /** What a loan's period is held against. Synthesis must give the same result on every day, so it has none. */
  private readonly now?: string;
  private readonly known = new Map<string, Admitted<Typed<'Pod'>>>();

  constructor(private readonly team: Team) {
    // The warning would only repeat what the pods' own policies say.
    const objects = team.output.objects.filter(({ metadata }) => metadata.name !== TEMPLATE_POLICY);
    this.admission = new Admission({ model: team.output.model, objects });
    this.isMentioned = mentionTest(objects);
    this.now = team.inCode ? undefined : formatTime(Date.now());
  }

  public onObject(object: KubeObject): Verdict {
    return this.admission.admit(this.inNamespace(object), TENANT_ADMIN);
  }

  public onPod(template: ReadTemplate): PodVerdict {
    const { workload } = template;
    const key = this.keyOf(template);
    const routes = this.team.routesIn(this.team.namespaceOf(workload), template.pod.spec);
    const pod = { ...template.pod, metadata: { ...template.pod.metadata, creationTimestamp: this.now } };
    const verdict = this.known.get(key) ?? admitPodOf(this.admission, this.inNamespace(workload), pod, routes);
    this.known.set(key, verdict);
    const { containers, initContainers } = template.pod.spec;
    const { labels } = verdict.object.metadata;
    const queue = labels?.[KUEUE.admittedQueueLabel] ?? labels?.[KUEUE.queueLabel];
    return { ...verdict, queue, spec: { ...verdict.object.spec, containers, initContainers } };
  }

  private inNamespace(object: KubeObject): KubeObject {
    return { ...object, metadata: { ...object.metadata, namespace: this.team.namespaceOf(object) } };
  }

  private keyOf({ workload, pod: { metadata, spec } }: ReadTemplate): string {
    // Of all resources, policies read only the limits of devices.
    const essenceOf = (container: Container): object => ({
      ...containerEssence(container, this.isMentioned),
      resources: Object.entries(container.resources?.limits ?? {}).filter(([name]) => isExtended(name)),
    });
    return JSON.stringify([
      workload.apiVersion,
      workload.kind,
      this.team.namespaceOf(workload),
      queueOf(workload),
      { ...metadata, labels: Object.entries(metadata?.labels ?? {}).filter(([key]) => this.isMentioned(key)) },
      {
        ...spec,
        containers: spec.containers?.map(essenceOf),
        initContainers: spec.initContainers?.map(essenceOf),
        volumes: spec.volumes?.filter((volume) => !('persistentVolumeClaim' in volume)),
      },
    ]);
  }
}
