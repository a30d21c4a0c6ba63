// KServe's LLMInferenceService, laid over its presets.
import { Cursor } from './cursor';
import { KSERVE_GROUP, laidOver, withAnnotations } from './kserve';
import { merged } from './merge';
import { Rollout, surgesFirst } from './rollouts';
import { Finder, FoundTemplate, gathered, named, WorkloadKinds } from './template';
import { Fields } from '../../util/data';
import { KubeObject } from '../object';

const CONFIG = 'LLMInferenceServiceConfig';

const isDataParallel = (parallelism: Cursor): boolean =>
  parallelism.count('data', 0) + parallelism.count('dataLocal', 0) > 0;

/** The pods of one replica: a leader and its workers. */
function groupSize(stage: Cursor): number {
  const parallelism = stage.at('parallelism');
  if (!stage.at('worker').exists) {
    return 1;
  }
  const ranks = Math.floor(parallelism.count('data') / Math.max(1, parallelism.count('dataLocal')));
  return Math.max(1, isDataParallel(parallelism) ? ranks : parallelism.count('pipeline'));
}

/** The presets that KServe adds by itself, under their default names. */
function presetsFor(spec: Cursor): string[] {
  const presetOf = (stage: Cursor, role: string): string => {
    const how = isDataParallel(stage.at('parallelism')) ? 'data' : 'pipeline';
    return stage.at('worker').exists ? `${role}worker-${how}-parallel` : `${role}template`;
  };
  const prefill = spec.at('prefill');
  const stages = prefill.exists ? [presetOf(prefill, 'prefill-'), presetOf(spec, 'decode-')] : [presetOf(spec, '')];
  const scheduler = spec.at('router', 'scheduler');
  const hasScheduler = scheduler.exists && !scheduler.at('pool', 'ref').exists;
  return [...(hasScheduler ? ['scheduler'] : []), ...stages].map((name) => `kserve-config-llm-${name}`);
}

function stagePod(stage: Cursor, key: string, replicas: number): FoundTemplate {
  const holder = stage.at(key);
  return gathered({
    holder,
    spec: holder.fields,
    metadata: stage.pick(['labels', 'annotations']),
    metadataAt: stage.path,
    containers: holder.at('containers').items(),
    mainName: 'main',
    replicas,
  });
}

/** A stage without workers is a Deployment. */
function rolloutOf(stage: Cursor): Rollout | undefined {
  const strategy = stage.at('rolloutStrategy');
  const advice = 'set rolloutStrategy: { maxSurge: 0, maxUnavailable: 1 } if your KServe has that field';
  return !stage.at('worker').exists && surgesFirst(strategy, stage.count('replicas'))
    ? { extraPods: 1, field: strategy.path, advice }
    : undefined;
}

const STAGES = [[], ['prefill'], ['router', 'scheduler']];

const service: Finder = (spec, { root, neighbours }) => {
  const configs = neighbours(`${KSERVE_GROUP}/${CONFIG}`);
  const specOf = (config: KubeObject | undefined): Fields => new Cursor(config?.spec).fields;
  const ownNames = spec
    .at('baseRefs')
    .items()
    .map((reference) => reference.text('name'));
  const asked = merged(...ownNames.map((name) => specOf(named(configs, name))), spec.fields);
  const names = [...presetsFor(new Cursor(asked)), ...ownNames];
  const bases = names.flatMap((name) => named(configs, name) ?? []);
  const missing = names.find((name) => !named(configs, name));
  const hidden = missing && `the ${CONFIG} ${missing}`;

  const base = new Cursor(merged(...bases.map(specOf)));
  const whole = new Cursor(merged(base.fields, spec.fields), spec.path);
  const pods = STAGES.flatMap((path) => {
    const stage = whole.at(...path);
    const groups = stage.count('replicas', stage.at('scaling').count('minReplicas'));
    const counts = { template: groups, worker: groups * (groupSize(stage) - 1) };
    return Object.entries(counts)
      .filter(([key]) => stage.at(key, 'containers').items().length > 0)
      .map(([key, replicas]) => ({
        ...laidOver(stagePod(base.at(...path), key, 0).template, stagePod(spec.at(...path), key, replicas)),
        hidden,
        bases,
        rollout: rolloutOf(stage),
      }));
  });
  // Of the annotations that admission reads, this kind hands on only those of Multus.
  const annotations = root.at('metadata', 'annotations');
  const networks = annotations.pick(
    Object.keys(annotations.fields).filter((key) => key.startsWith('k8s.v1.cni.cncf.io')),
  );
  return pods.map((found) => withAnnotations(found, networks));
};

const config: Finder = (spec) =>
  STAGES.flatMap((path) => ['template', 'worker'].map((key) => stagePod(spec.at(...path), key, 0))).filter(
    ({ template }) => new Cursor(template.spec.containers).items().length > 0,
  );

export const KSERVE_LLM: WorkloadKinds = {
  [`${KSERVE_GROUP}/LLMInferenceService`]: { find: service, queued: 'whole' },
  [`${KSERVE_GROUP}/${CONFIG}`]: { find: config, queued: 'whole', isBase: true },
};
