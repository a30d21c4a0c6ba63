// Admission's verdicts on pod templates. Many workloads of one team differ only in what no policy reads, and share one.
import { Team } from './team';
import { ReadTemplate } from './workloads';
import { KubeObject } from '../../files';
import { KUEUE, TEMPLATE_POLICY } from '../../model/names';
import { queuedPartOf } from '../../model/pod-templates';
import { Admission, Admitted, Verdict } from '../admit';
import { containerEssence, MentionTest, mentionTest } from '../admit/essence';
import { TENANT_ADMIN } from '../admit/requesters';
import { admitPodOf } from '../admit/workload-pod';
import { at, mapAt } from '../fields';
import { Container, PodSpec } from '../shapes';

interface PodVerdict extends Verdict {
  /** As it is admitted. */
  readonly spec: PodSpec;
}

export class Verdicts {
  private readonly admission: Admission;
  private readonly isMentioned: MentionTest;
  private readonly known = new Map<string, Admitted>();

  constructor(private readonly team: Team) {
    // The warning would only repeat what the pods' own policies say.
    const objects = team.output.objects.filter(({ metadata }) => metadata.name !== TEMPLATE_POLICY);
    this.admission = new Admission({ model: team.output.model, objects });
    this.isMentioned = mentionTest(objects);
  }

  public onObject(object: KubeObject): Verdict {
    return this.admission.admit(this.inNamespace(object), TENANT_ADMIN);
  }

  public onPod(workload: KubeObject, template: ReadTemplate): PodVerdict {
    const key = this.keyOf(workload, template);
    const verdict = this.known.get(key)
      ?? admitPodOf(this.admission, this.inNamespace(workload), template.pod, this.team.routesIn(this.team.namespaceOf(workload)));
    this.known.set(key, verdict);
    const { containers, initContainers } = template.pod.spec;
    return { ...verdict, spec: { ...mapAt(verdict.object, 'spec'), containers, initContainers } };
  }

  private inNamespace(object: KubeObject): KubeObject {
    return { ...object, metadata: { ...object.metadata, namespace: this.team.namespaceOf(object) } };
  }

  private keyOf(workload: KubeObject, { pod: { metadata, spec } }: ReadTemplate): string {
    // Of all resources, policies read only the limits of devices.
    const essenceOf = (container: Container): object => ({
      ...containerEssence(container, this.isMentioned),
      resources: Object.entries(container.resources?.limits ?? {}).filter(([name]) => name.includes('/')),
    });
    return JSON.stringify([
      workload.kind,
      this.team.namespaceOf(workload),
      at(queuedPartOf(workload), 'metadata', 'labels', KUEUE.queueLabel),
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
