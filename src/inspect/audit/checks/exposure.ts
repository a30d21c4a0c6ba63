import { describeRef, ObjectRef } from '../../references';
import { selects } from '../../scheduling';
import { AuditFinding, finding, guess, located } from '../findings';
import { Exposure, PodFacts } from '../snapshot/pods';
import { NodeFacts, nodeRef, podRef, TemplateFacts } from '../snapshot/snapshot';
import { pluginConfigOf, pluginOf } from '../stack';
import { ACCEPT_VARIABLE, Toolkit, toolkitOf } from '../stack/toolkit';
import { ClusterView } from '../view';

/** A way that works, unless `unless` is so. */
interface Way extends Exposure {
  readonly unless?: string;
}

/** Undefined under GKE's own plugin, which mounts devices itself, without NVIDIA's runtime. */
export function toolkitOn({ snapshot, stack }: ClusterView, node: NodeFacts): Toolkit | undefined {
  const plugin = pluginOf(stack, node);
  const isGke = !stack.operator && !plugin?.owner && 'cloud.google.com/gke-accelerator' in node.labels;
  return isGke ? undefined : toolkitOf(stack, plugin, pluginConfigOf(snapshot, plugin, node));
}

/** Every toolkit that a repository's pod may meet. */
export function toolkitsOf({ snapshot, stacks }: ClusterView): Toolkit[] {
  return stacks.flatMap((stack) => (stack.plugins.length > 0 ? stack.plugins : [undefined]).map((plugin) => (
    toolkitOf(stack, plugin, pluginConfigOf(snapshot, plugin, { labels: {} }))
  )));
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
    const ways = waysOf(view, template, toolkits)
      .map((way) => (template.isGuess
        ? { ...way, unless: way.unless ?? 'its chart uses these values in another way' }
        : way));
    yield* findingOf(template, ways, [template.workload], template);
  }
  for (const { namespace, claim, node } of view.claimedDevices().filter(({ adminAccess }) => adminAccess)) {
    const object = { kind: 'ResourceClaim', namespace, name: claim };
    yield finding('unrequested-gpu', [object, nodeRef({ name: node })], `${describeRef(object)} has admin access to GPUs that others hold`, 'remove adminAccess from the claim');
  }
}

function mayRunOnGpus(view: ClusterView, template: TemplateFacts): boolean {
  const { share, runtimeClass, exposures, selector, terms } = template;
  const isAimed = Boolean(share) || view.gpusOf(template).length > 0 || view.isNvidiaRuntime(runtimeClass)
    || exposures.some(({ via, cause }) => via === 'variable' || cause.includes('nvidia'))
    || /nvidia/.test(JSON.stringify([selector, terms]));
  return isAimed && (view.gpuNodes.size === 0 || [...view.gpuNodes.values()].some((node) => selects(template, node)));
}

function waysOf(view: ClusterView, { exposures, runtimeClass }: PodFacts, toolkits: readonly Toolkit[]): Way[] {
  const hasClass = view.isNvidiaRuntime(runtimeClass);
  const open = toolkits.filter(({ obeysVariable, isDefaultRuntime }) => (
    obeysVariable !== false && (hasClass || isDefaultRuntime !== false)
  ));
  return exposures.flatMap((exposure): Way[] => {
    if (exposure.via === 'host') {
      return [exposure];
    }
    if (open.length === 0 || (exposure.via === 'runtime' && !hasClass)) {
      return [];
    }
    const doubts = [
      exposure.via === 'runtime' && 'its image is not one',
      !hasClass && open.some(({ isDefaultRuntime }) => !isDefaultRuntime) && 'NVIDIA\'s runtime is not the node\'s default',
      (open.length < toolkits.length || open.some(({ obeysVariable }) => !obeysVariable))
        && 'the toolkit on the node ignores the variable',
    ];
    return [{ ...exposure, unless: doubts.filter(Boolean).join(' or ') || undefined }];
  });
}

function findingOf(
  { workload }: PodFacts, ways: readonly Way[], objects: ObjectRef[], template?: TemplateFacts,
): AuditFinding[] {
  if (ways.length === 0) {
    return [];
  }
  const certain = ways.filter(({ unless }) => !unless);
  const shown = certain.length > 0 ? certain : ways;
  const found = finding('unrequested-gpu', objects,
    `${describeRef(workload)} can see GPUs that it did not request: ${shown.map(({ cause }) => cause).join('; ')}`,
    'remove that and ask for GPUs under resources.limits; if it is part of the platform, pass its namespace to --system-namespace');
  const [{ unless, field }] = shown;
  return [located(unless ? guess(found, unless) : found, template?.locate(field))];
}

export function* toolkitFindings({ stacks }: ClusterView): Iterable<AuditFinding> {
  for (const stack of stacks) {
    const { operator } = stack;
    const { managed, obeysVariable, isDefaultRuntime } = toolkitOf(stack);
    if (operator && managed && obeysVariable) {
      const withoutCdi = 'ACCEPT_NVIDIA_VISIBLE_DEVICES_AS_VOLUME_MOUNTS="true" there and DEVICE_LIST_STRATEGY=volume-mounts in devicePlugin.env';
      const more = isDefaultRuntime === false ? '' : `, ${isDefaultRuntime ? 'with' : 'and without CDI also'} ${withoutCdi}`;
      const found = finding('toolkit-unhardened', [operator.ref],
        `any pod${isDefaultRuntime ? '' : ' with runtime class nvidia'} gets every GPU of its node if its image or environment sets NVIDIA_VISIBLE_DEVICES`,
        `set ${ACCEPT_VARIABLE}="false" in the operator's toolkit.env${more}`);
      yield located(operator.release?.isPartial
        ? guess(found, 'its other values harden it')
        : found, operator.locate(['toolkit', 'env']));
    }
  }
}
