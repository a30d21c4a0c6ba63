// What files hold besides plain objects: Helm releases, operator Subscriptions, values, loose configs and patches.
import { gpuUseIn } from './gpu-use';
import { ReleaseFinder, releaseOfFile } from './releases';
import { templateOfValues } from './templates';
import { locateBy, locationOf, SkippedFile, Survey } from '../../../kube/files';
import { describeRef, groupOf, KubeObject } from '../../../kube/object';
import { Misfit, shaped } from '../../../kube/shapes/shape';
import { decodeRelease, Release } from '../../../nvidia/chart-values';
import { subscribedOperator, SUBSCRIPTION } from '../../../nvidia/images';
import { ConfigMap, configMapFrom } from '../../../nvidia/installs';
import { looksLikeMigFile } from '../../../nvidia/mig-config';
import { MIG_FILE_KEY } from '../../../nvidia/names';
import { looksLikePluginConfig } from '../../../nvidia/plugin-config';
import { listSome, sortedUnique } from '../../../util/collections';
import { isMap } from '../../../util/data';
import { InputError } from '../../../util/input-error';
import { anyOf } from '../../../util/patterns';
import { mentionsGpus } from '../accelerators';
import { malformedGap } from '../gaps';
import { Snapshot } from '../snapshot/snapshot';

/** Charts that share or hand out accelerators in ways that their values alone do not show. */
const OTHER_GPU_SOFTWARE = anyOf(
  /(^|[^a-z])(hami|kai-scheduler|runai|dra-driver|amd-gpu)/,
  /(^|[^a-z])(v?gpu-(operator|(device-)?plugin|resource-driver)|device-plugins?-gpu)/,
);
/** Charts whose pods watch every GPU of a node, and are the platform's. */
const NODE_AGENTS = /^(dcgm-exporter|nvidia-gpu-exporter|gpu-feature-discovery|node-feature-discovery)$/;

/** Returns the objects that it has dealt with. Throws for a named file that holds nothing of use. */
export function readRepository(survey: Survey, snapshot: Snapshot): Set<KubeObject> {
  const finder = new ReleaseFinder(survey.objects, survey.skipped);
  const understood = readInstallers(survey.objects, finder, snapshot);
  const skipped = survey.skipped.filter(
    (file) => !finder.usedFiles.has(file) && !readLooseFile(file, survey, snapshot),
  );
  noteSkipped(skipped, snapshot);
  noteUnbuilt(survey, snapshot);
  return understood;
}

function readInstallers(objects: readonly KubeObject[], finder: ReleaseFinder, snapshot: Snapshot): Set<KubeObject> {
  const understood = new Set<KubeObject>();
  const unrendered: string[] = [];
  for (const object of objects.filter(({ kind }) => kind !== 'Pod')) {
    if (object.kind === 'Subscription' && groupOf(object) === 'operators.coreos.com') {
      readSubscription(object, snapshot);
    }
    const releases = finder.releasesOf(object);
    if (releases instanceof Misfit) {
      understood.add(object);
      snapshot.gaps.push(malformedGap({ object, misfit: releases }));
      continue;
    }
    for (const release of releases) {
      understood.add(object);
      // In a dump, what a release has installed speaks for it.
      if (snapshot.isRepository && !readRelease(release, snapshot)) {
        unrendered.push(describeRef(release.ref));
      }
    }
  }
  if (unrendered.length > 0) {
    snapshot.gaps.push(
      `the charts of ${listSome(sortedUnique(unrendered))}, which have to do with GPUs; ` +
        'audit the output of helm template',
    );
  }
  return understood;
}

function noteSkipped(skipped: readonly SkippedFile[], snapshot: Snapshot): void {
  const named = skipped.find((file) => file.named);
  if (named) {
    throw new InputError(named.message);
  }
  skipped.forEach(({ file, message }) => snapshot.skipped.push({ file, message }));
  const doubtful = skipped.filter(mayMatter).map(({ file }) => file);
  if (doubtful.length > 0) {
    snapshot.gaps.push(
      `${listSome(doubtful, 5)}, which may hold manifests or ask for GPUs; correct or render these skipped files`,
    );
  }
}

function noteUnbuilt({ unbuilt }: Survey, snapshot: Snapshot): void {
  const aboutGpus = unbuilt.filter(({ text }) => mentionsGpus(text));
  snapshot.isPatched = aboutGpus.length > 0;
  if (snapshot.isPatched) {
    const changed = aboutGpus.map(({ file, changes }) => `${file} (${changes.join(', ')})`);
    snapshot.gaps.push(`what these change about GPUs: ${listSome(changed, 5)}; audit the output of kubectl kustomize`);
  }
  const others = unbuilt.filter((each) => !aboutGpus.includes(each)).map(({ file }) => file);
  if (others.length > 0) {
    snapshot.gaps.push(
      `what ${listSome(others, 3)} patch or fetch, though none names a GPU; the files were judged as they are written`,
    );
  }
}

function mayMatter({ cause, text, values }: SkippedFile): boolean {
  if (cause === 'unreadable') {
    return text === '' || mentionsGpus(text) || (/\bapiVersion"?:/.test(text) && /\b(kind|items)"?:/.test(text));
  }
  return cause === 'no manifest' && values.some((value) => !('kind' in value) && gpuUseIn(value));
}

/** False for one that has to do with GPUs, and that only rendering would show. */
function readRelease(release: Release, snapshot: Snapshot): boolean {
  const { chart, ref, values, isPartial } = release;
  if (!chart) {
    const use = [release.chartName, ref.name].some((name) => NODE_AGENTS.test(name)) ? undefined : gpuUseIn(values);
    snapshot.templates.push(...(use ? [templateOfValues(release, use)] : []));
    return !use && !OTHER_GPU_SOFTWARE.test(release.chartName);
  }
  const decoded = decodeRelease(release, chart);
  if (decoded instanceof Misfit) {
    snapshot.gaps.push(`the values of ${describeRef(ref)}: ${decoded}; correct it`);
  } else {
    snapshot.releases.push(decoded);
  }
  if (isPartial) {
    snapshot.gaps.push(
      `some values of ${describeRef(ref)}, which are not among the files; audit the output of helm template`,
    );
  }
  return true;
}

function readSubscription(object: KubeObject, snapshot: Snapshot): void {
  const subscription = shaped(object, SUBSCRIPTION);
  if (subscription instanceof Misfit) {
    snapshot.gaps.push(malformedGap({ object, misfit: subscription }));
    return;
  }
  const operator = subscribedOperator(subscription, object);
  if (operator) {
    snapshot.images.push(operator);
  }
}

/** Whether the file held the values of NVIDIA's charts, or one of its configs. */
function readLooseFile(skipped: SkippedFile, survey: Survey, snapshot: Snapshot): boolean {
  const { file, cause, text, values } = skipped;
  if (cause === 'patch') {
    // What it patches is not known, but a config in it is whole.
    for (const patch of values.filter(({ kind }) => kind === 'ConfigMap')) {
      const name = isMap(patch.metadata) ? String(patch.metadata.name ?? '') : '';
      const map = configMapFrom({ name }, patch.data);
      snapshot.looseConfigs.push(locateBy(map, (field) => locationOf(patch, field)));
    }
    return false;
  }
  if (cause !== 'no manifest' || !snapshot.isRepository) {
    return false;
  }
  const release = releaseOfFile(skipped, survey.skipped);
  if (release) {
    return readRelease(release, snapshot);
  }
  if (values.length !== 1 || !(looksLikeMigFile(text) || looksLikePluginConfig(text))) {
    return false;
  }
  const map: ConfigMap = { apiVersion: 'v1', kind: 'File', metadata: { name: file }, data: { [MIG_FILE_KEY]: text } };
  snapshot.looseConfigs.push(locateBy(map, ([, , ...field]) => locationOf(values[0], field)));
  return true;
}
