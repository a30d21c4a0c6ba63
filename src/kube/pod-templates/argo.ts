// Argo Workflows and Argo Rollouts.
import { Cursor } from './cursor';
import { argoRollout } from './rollouts';
import {
  Context,
  Finder,
  FoundTemplate,
  gathered,
  Held,
  named,
  replicated,
  under,
  WorkloadKind,
  WorkloadKinds,
} from './template';
import { groupBy, isEmpty } from '../../util/collections';
import { Fields } from '../../util/data';
import { parseEmbedded } from '../files/yaml-schema';

/** A step takes these from the DAG or list of steps that calls it, and else from the workflow. */
const FROM_CALLER = ['nodeSelector', 'tolerations', 'affinity'];
const FROM_WORKFLOW = ['securityContext', 'schedulerName', 'serviceAccountName', 'resourceClaims'];

const isSet = (value: unknown): boolean => (typeof value === 'object' && value ? !isEmpty(value) : Boolean(value));

function stepPod(step: Cursor, caller: Cursor | undefined, workflow: Cursor): FoundTemplate[] {
  const own = { ...workflow.at('templateDefaults').fields, ...step.fields };
  const kinds = ['container', 'script', 'resource', 'data'].map((key) => step.at(key));
  const mains = [...kinds, ...step.at('containerSet', 'containers').items()].filter(({ exists }) => exists);
  const volumes = [workflow, step].flatMap((owner) => owner.at('volumes').items());
  const both = (key: string): Fields => ({
    ...workflow.at('podMetadata', key).fields,
    ...step.at('metadata', key).fields,
  });
  const inherited = (keys: string[], owners: Array<Fields | undefined>): Fields =>
    Object.fromEntries(keys.map((key) => [key, owners.map((owner) => owner?.[key]).find(isSet)]));
  const pod = gathered({
    holder: step,
    spec: {
      ...inherited(FROM_CALLER, [own, caller?.fields, workflow.fields]),
      ...inherited(FROM_WORKFLOW, [own, workflow.fields]),
      priorityClassName: own.priorityClassName ?? workflow.fields.podPriorityClassName,
      hostNetwork: workflow.fields.hostNetwork,
      initContainers: own.initContainers,
      volumes: volumes.map(({ value }) => value),
    },
    metadata: { labels: both('labels'), annotations: both('annotations') },
    metadataAt: [...step.path, 'metadata'],
    containers: [...mains, ...step.at('sidecars').items()],
    mainName: 'main',
    lacks: ['runtimeClassName'],
    replicas: 1,
    hidden: own.podSpecPatch || workflow.fields.podSpecPatch ? 'a podSpecPatch' : undefined,
  });
  return mains.length > 0 ? [pod] : [];
}

function tasksOf(step: Cursor): Cursor[] {
  const groups = step.at('steps').items();
  return [...groups.flatMap((group) => group.items()), ...step.at('dag', 'tasks').items()];
}

interface Call {
  readonly step: Cursor;
  readonly caller?: Cursor;
}

/** Each step, once for each different placement that it is called with. */
function callsIn(workflow: Cursor): Call[] {
  const withInlined = (call: Call): Call[] => {
    const inlined = tasksOf(call.step).map((task) => task.at('inline'));
    return [
      call,
      ...inlined.filter(({ exists }) => exists).flatMap((step) => withInlined({ step, caller: call.step })),
    ];
  };
  const written = workflow
    .at('templates')
    .items()
    .flatMap((step) => withInlined({ step }));
  const tasks = written.flatMap(({ step }) => tasksOf(step).map((task) => ({ caller: step, task })));
  const byName = groupBy(tasks, ({ task }) => task.text('template') ?? '');
  return written.flatMap((call) => {
    const name = call.step.text('name');
    const callers = (!call.caller && name && byName.get(name)) || [];
    const unset = FROM_CALLER.filter((key) => !isSet(call.step.fields[key]));
    const distinct = new Map(callers.map(({ caller }) => [JSON.stringify(caller.pick(unset)), caller]));
    return distinct.size > 0 ? [...distinct.values()].map((caller) => ({ step: call.step, caller })) : [call];
  });
}

const workflowPods: Finder = (spec) => callsIn(spec).flatMap(({ step, caller }) => stepPod(step, caller, spec));

/** Undefined for text that is YAML only once the workflow's parameters are filled in. */
function parsed(manifest: string): unknown {
  try {
    return parseEmbedded(manifest);
  } catch {
    return undefined;
  }
}

function createdBy(resource: Cursor): Held[] {
  if (!resource.exists || ['get', 'delete'].includes(resource.text('action') ?? '')) {
    return [];
  }
  const text = resource.text('action') === 'patch' ? undefined : resource.text('manifest');
  return [{ path: resource.at('manifest').path, value: text && parsed(text) }];
}

/** What its `resource` steps create, and the steps that it takes from a WorkflowTemplate which is not at hand. */
function workflowHolds(spec: Cursor, { neighbours }: Context): Held[] {
  const steps = [...new Map(callsIn(spec).map(({ step }) => [step.value, step])).values()];
  const references = [spec.at('workflowTemplateRef'), ...steps.flatMap(tasksOf).map((task) => task.at('templateRef'))];
  const isAtHand = (reference: Cursor): boolean =>
    !reference.fields.clusterScope &&
    named(neighbours('argoproj.io/WorkflowTemplate'), reference.text('name')) !== undefined;
  const unread = references.filter((reference) => reference.exists && !isAtHand(reference));
  return [...steps.flatMap((step) => createdBy(step.at('resource'))), ...unread.map(({ path }) => ({ path }))];
}

const workflow = (...path: string[]): WorkloadKind => ({
  find: under(path, workflowPods),
  holds: under(path, workflowHolds),
  queued: 'whole',
  ends: 'step-by-step',
});

const rollout: Finder = (spec) =>
  replicated(spec).map((found) => ({ ...found, rollout: argoRollout(spec.at('strategy'), found.replicas) }));

export const ARGO: WorkloadKinds = {
  'argoproj.io/Workflow': workflow(),
  'argoproj.io/WorkflowTemplate': workflow(),
  'argoproj.io/CronWorkflow': workflow('workflowSpec'),
  'argoproj.io/Rollout': { find: rollout, queued: 'whole' },
};
