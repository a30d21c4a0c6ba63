// Kinds that run groups of pods from plain templates: JobSet, LeaderWorkerSet, Volcano and AppWrapper.
import { Cursor } from './cursor';
import { Context, Finder, FoundTemplate, Held, job, podTemplate, under, WorkloadKinds } from './template';

const jobSet: Finder = (spec) =>
  spec
    .at('replicatedJobs')
    .items()
    .flatMap((each) => job(each.at('template', 'spec'), each.count('replicas')));

function leaderWorkerSet(spec: Cursor, sets = 1): FoundTemplate[] {
  const groups = sets * spec.count('replicas');
  const group = spec.at('leaderWorkerTemplate');
  const leaders = podTemplate(group.at('leaderTemplate'), groups);
  const workers = Math.max(0, group.count('size') - leaders.length);
  return [...leaders, ...podTemplate(group.at('workerTemplate'), groups * workers)];
}

const disaggregatedSet: Finder = (spec) =>
  spec
    .at('roles')
    .items()
    .flatMap((role) => leaderWorkerSet(role.at('spec'), spec.count('slices')));

/** A pod without a priority class gets its job's. */
const volcanoJob: Finder = (spec) =>
  spec
    .at('tasks')
    .items()
    .flatMap((task) => podTemplate(task.at('template'), task.count('replicas', 0)))
    .map(({ template, ...found }) => {
      const priorityClassName = template.spec.priorityClassName || spec.text('priorityClassName');
      return { ...found, template: { ...template, spec: { ...template.spec, priorityClassName } } };
    });

/** `podSets` tell of the pods of a kind that is not known. Their paths start at the component. */
function wrappedTemplates(component: Cursor, { templatesIn }: Context): FoundTemplate[] {
  const known = templatesIn(component.at('template'));
  const declared = (podSet: Cursor): FoundTemplate[] =>
    component.follow(podSet.text('path') ?? '').flatMap((cursor) => podTemplate(cursor, podSet.count('replicas')));
  return known.length > 0 ? known : component.at('podSets').items().flatMap(declared);
}

const appWrapper: Finder = (spec, context) =>
  spec
    .at('components')
    .items()
    .flatMap((component) => wrappedTemplates(component, context));

const otherComponents = (spec: Cursor, context: Context): Held[] =>
  spec
    .at('components')
    .items()
    .filter((component) => wrappedTemplates(component, context).length === 0)
    .map((component) => component.at('template'));

export const POD_GROUPS: WorkloadKinds = {
  'jobset.x-k8s.io/JobSet': { find: jobSet, queued: 'whole', ends: 'together', runByJobs: true },
  'leaderworkerset.x-k8s.io/LeaderWorkerSet': { find: (spec) => leaderWorkerSet(spec), queued: 'by-pod' },
  'disaggregatedset.x-k8s.io/DisaggregatedSet': { find: disaggregatedSet, queued: 'never' },
  'batch.volcano.sh/Job': { find: volcanoJob, queued: 'never', ends: 'together' },
  'batch.volcano.sh/CronJob': { find: under(['jobTemplate', 'spec'], volcanoJob), queued: 'never', ends: 'together' },
  'workload.codeflare.dev/AppWrapper': { find: appWrapper, holds: otherComponents, queued: 'whole', ends: 'together' },
};
