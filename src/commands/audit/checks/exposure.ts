import { describeRef, ObjectRef } from '../../../kube/object';
import { selects } from '../../../kube/scheduling';
import { ACCEPT_MOUNTS, ACCEPT_VARIABLE, VISIBLE_DEVICES } from '../../../nvidia/device-injection';
import { namesNvidia, Toolkit, toolkitOf } from '../../../nvidia/toolkit';
import { located } from '../../../outcome/finding';
import { toolkitOn, toolkitsOf } from '../../../readings/estate/configs';
import { Exposure } from '../../../readings/estate/snapshot/exposures';
import { nodeRef } from '../../../readings/estate/snapshot/nodes';
import { PodFacts, podRef, TemplateFacts } from '../../../readings/estate/snapshot/pods';
import { ClusterView } from '../../../readings/estate/view';
import { AuditFinding, finding, guess } from '../findings';

/** A way that works, unless `unless` is so. */
interface Way extends Exposure {
  readonly unless?: string;
}

export function* exposureFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const pod of view.userPods) {
    const node = pod.exposures.length > 0 ? view.snapshot.nodes.get(pod.node ?? '') : undefined;
    // Without a device plugin a node shows no GPUs, but NVIDIA's runtime runs on no other.
    if (node && (view.gpuNodes.has(node.name) || view.isNvidiaRuntime(pod.runtimeClass))) {
      const toolkit = toolkitOn(view, node);
      yield* findingOf(pod, waysOf(view, pod, toolkit ? [toolkit] : []), [podRef(pod), nodeRef(node)]);
    }
  }
  const toolkits = toolkitsOf(view);
  for (const template of view.userTemplates.filter((each) => each.exposures.length > 0 && mayRunOnGpus(view, each))) {
    const ways = waysOf(view, template, toolkits).map((way) =>
      template.isGuess ? { ...way, unless: way.unless ?? 'its chart uses these values in another way' } : way,
    );
    yield* findingOf(template, ways, [template.workload], template);
  }
  for (const { namespace, claim, node } of view.claimedDevices().filter(({ adminAccess }) => adminAccess)) {
    const object = { kind: 'ResourceClaim', namespace, name: claim };
    yield finding(
      'unrequested-gpu',
      [object, nodeRef({ name: node })],
      `${describeRef(object)} has admin access to GPUs that others hold`,
      'remove adminAccess from the claim',
    );
  }
}

function isAimedAtGpus({ via, container, subject }: Exposure): boolean {
  return via === 'variable' || via === 'annotation' || namesNvidia(container) || namesNvidia(subject);
}

/** @param isOfValues it is read from a chart's values, which name no container */
function describeExposure({ via, container, subject }: Exposure, isOfValues = false): string {
  const holder = isOfValues ? 'a container in the values' : `container ${container}`;
  return {
    privileged: `${holder} is privileged`,
    capability: `${holder} has CAP_SYS_ADMIN`,
    variable: `${holder} sets ${VISIBLE_DEVICES}`,
    mount: `${holder} mounts ${subject}`,
    hostPath: `it mounts the host's ${subject}`,
    annotation: `it has the annotation ${subject}`,
    runtimeClass: `it uses runtime class ${subject} without a request, so a CUDA image gets every GPU`,
  }[via];
}

function mayRunOnGpus(view: ClusterView, template: TemplateFacts): boolean {
  const { share, runtimeClass, exposures, selector, terms } = template;
  const isAimed =
    Boolean(share) ||
    view.gpusOf(template).length > 0 ||
    view.isNvidiaRuntime(runtimeClass) ||
    exposures.some(isAimedAtGpus) ||
    namesNvidia(JSON.stringify([selector, terms]));
  return isAimed && (view.gpuNodes.size === 0 || [...view.gpuNodes.values()].some((node) => selects(template, node)));
}

function waysOf(view: ClusterView, { exposures, runtimeClass }: PodFacts, toolkits: readonly Toolkit[]): Way[] {
  const hasClass = view.isNvidiaRuntime(runtimeClass);
  const open = toolkits.filter(
    ({ obeysVariable, isDefaultRuntime }) => obeysVariable !== false && (hasClass || isDefaultRuntime !== false),
  );
  return exposures.flatMap((exposure): Way[] => {
    if (exposure.via !== 'variable' && exposure.via !== 'runtimeClass') {
      return [exposure];
    }
    if (open.length === 0 || (exposure.via === 'runtimeClass' && !hasClass)) {
      return [];
    }
    const doubts = [
      exposure.via === 'runtimeClass' && 'its image is not one',
      !hasClass &&
        open.some(({ isDefaultRuntime }) => !isDefaultRuntime) &&
        "NVIDIA's runtime is not the node's default",
      (open.length < toolkits.length || open.some(({ obeysVariable }) => !obeysVariable)) &&
        'the toolkit on the node ignores the variable',
    ];
    return [{ ...exposure, unless: doubts.filter(Boolean).join(' or ') || undefined }];
  });
}

function findingOf(
  { workload }: PodFacts,
  ways: readonly Way[],
  objects: ObjectRef[],
  template?: TemplateFacts,
): AuditFinding[] {
  if (ways.length === 0) {
    return [];
  }
  const certain = ways.filter(({ unless }) => !unless);
  const shown = certain.length > 0 ? certain : ways;
  const causes = shown.map((way) => describeExposure(way, template?.isGuess));
  const found = finding(
    'unrequested-gpu',
    objects,
    `${describeRef(workload)} can see GPUs that it did not request: ${causes.join('; ')}`,
    'remove that and ask for GPUs under resources.limits; ' +
      'if it is part of the platform, pass its namespace to --system-namespace',
  );
  const [{ unless, field }] = shown;
  return [located(unless ? guess(found, unless) : found, template?.locate, field)];
}

export function* toolkitFindings({ stacks }: ClusterView): Iterable<AuditFinding> {
  for (const { operator } of stacks) {
    const { managed, obeysVariable, isDefaultRuntime } = toolkitOf(operator);
    if (operator && managed && obeysVariable) {
      const withoutCdi = `${ACCEPT_MOUNTS}="true" there and DEVICE_LIST_STRATEGY=volume-mounts in devicePlugin.env`;
      const more =
        isDefaultRuntime === false ? '' : `, ${isDefaultRuntime ? 'with' : 'and without CDI also'} ${withoutCdi}`;
      const found = finding(
        'toolkit-unhardened',
        [operator.ref],
        `any pod${isDefaultRuntime ? '' : ' with runtime class nvidia'} gets every GPU of its node if its image ` +
          `or environment sets ${VISIBLE_DEVICES}`,
        `set ${ACCEPT_VARIABLE}="false" in the operator's toolkit.env${more}`,
      );
      yield located(operator.release?.isPartial ? guess(found, 'its other values harden it') : found, operator.locate, [
        'toolkit',
        'env',
      ]);
    }
  }
}
