// What files hold besides plain objects: Helm releases, operator Subscriptions, values, loose configs and patches.
import { gpuUseIn } from './gpu-use';
import { ReleaseFinder, releaseOfFile } from './releases';
import { templateOfValues } from './templates';
import { InputError, KubeObject, locateBy, locationOf, SkippedFile, Survey } from '../../../files';
import { listSome, sortedUnique } from '../../../model/collections';
import { groupOf } from '../../../model/kube-object';
import { MIG_FILE_KEY } from '../../../model/names';
import { textAt, textMapAt } from '../../fields';
import { describeRef, refOf } from '../../references';
import { SHAPES } from '../../shapes';
import { conform } from '../../shapes/shape';
import { mentionsGpus } from '../accelerators';
import { Release, Snapshot } from '../snapshot/snapshot';
import { ConfigMap } from '../stack/installs';
import { looksLikeMigFile } from '../stack/mig-config';
import { looksLikePluginConfig } from '../stack/plugin-config';

/** Charts that share or hand out accelerators in ways that their values alone do not show. */
const OTHER_GPU_SOFTWARE = /(^|[^a-z])(hami|kai-scheduler|runai|dra-driver|v?gpu-(operator|(device-)?plugin|resource-driver)|device-plugins?-gpu|amd-gpu)/;
/** Charts whose pods watch every GPU of a node, and are the platform's. */
const NODE_AGENTS = /^(dcgm-exporter|nvidia-gpu-exporter|gpu-feature-discovery|node-feature-discovery)$/;

/** Returns the objects that it has dealt with. Throws for a named file that holds nothing of use. */
export function readRepository(survey: Survey, snapshot: Snapshot): Set<KubeObject> {
  const finder = new ReleaseFinder(survey.objects, survey.skipped);
  const understood = new Set<KubeObject>();
  const unrendered: string[] = [];
  for (const object of survey.objects) {
    if (object.kind === 'Subscription' && groupOf(object) === 'operators.coreos.com') {
      readSubscription(object, snapshot);
    }
    for (const release of object.kind === 'Pod' ? [] : finder.releasesOf(object)) {
      understood.add(object);
      // In a dump, what a release has installed speaks for it.
      if (snapshot.isRepository && !readRelease(release, snapshot)) {
        unrendered.push(describeRef(release.ref));
      }
    }
  }
  if (unrendered.length > 0) {
    snapshot.gaps.push(`the charts of ${listSome(sortedUnique(unrendered))}, which have to do with GPUs; audit the output of helm template`);
  }

  const skipped = survey.skipped.filter((file) => !finder.usedFiles.has(file) && !readLooseFile(file, survey, snapshot));
  const named = skipped.find((file) => file.named);
  if (named) {
    throw new InputError(named.message);
  }
  skipped.forEach(({ file, message }) => snapshot.skipped.push({ file, message }));
  const doubtful = skipped.filter(mayMatter).map(({ file }) => file);
  if (doubtful.length > 0) {
    snapshot.gaps.push(`${listSome(doubtful, 5)}, which may hold manifests or ask for GPUs; correct or render these skipped files`);
  }
  const unbuilt = survey.unbuilt.filter(({ text }) => mentionsGpus(text));
  snapshot.isPatched = unbuilt.length > 0;
  if (snapshot.isPatched) {
    const changes = listSome(unbuilt.map(({ file, changes: own }) => `${file} (${own.join(', ')})`), 5);
    snapshot.gaps.push(`what these change about GPUs: ${changes}; audit the output of kubectl kustomize`);
  }
  const others = survey.unbuilt.filter((each) => !unbuilt.includes(each)).map(({ file }) => file);
  if (others.length > 0) {
    snapshot.gaps.push(`what ${listSome(others, 3)} patch or fetch, though none names a GPU; the files were judged as they are written`);
  }
  return understood;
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
  if (chart === 'other') {
    const use = [release.chartName, ref.name].some((name) => NODE_AGENTS.test(name)) ? undefined : gpuUseIn(values);
    snapshot.templates.push(...use ? [templateOfValues(release, use)] : []);
    return !use && !OTHER_GPU_SOFTWARE.test(release.chartName);
  }
  try {
    conform(values, chart === 'operator' ? SHAPES.ClusterPolicy.spec : {}, `the values of ${describeRef(ref)}`);
    snapshot.releases.push(release);
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    snapshot.gaps.push(error.message.replace(/; .*$/, '; correct it'));
  }
  if (isPartial) {
    snapshot.gaps.push(`some values of ${describeRef(ref)}, which are not among the files; audit the output of helm template`);
  }
  return true;
}

/** A channel such as `v24.9` brings the newest release of its line, unless each upgrade needs approval. */
function readSubscription(subscription: KubeObject, snapshot: Snapshot): void {
  if (!/^(nvidia-)?gpu-operator(-certified)?$/.test(textAt(subscription, 'spec', 'name'))) {
    return;
  }
  const isPinned = textAt(subscription, 'spec', 'installPlanApproval') === 'Manual';
  const release = textAt(subscription, 'status', 'installedCSV')
    || (isPinned ? textAt(subscription, 'spec', 'startingCSV') : '');
  const channel = textAt(subscription, 'spec', 'channel');
  snapshot.images.push({
    component: 'operator',
    version: release ? release.replace(/^[^.]*\./, '') : channel || 'latest',
    isLine: !release,
    workload: refOf(subscription),
    location: locationOf(subscription, ['spec', release ? 'startingCSV' : 'channel']),
  });
}

/** Whether the file held the values of NVIDIA's charts, or one of its configs. */
function readLooseFile(skipped: SkippedFile, survey: Survey, snapshot: Snapshot): boolean {
  const { file, cause, text, values } = skipped;
  if (cause === 'patch') {
    // What it patches is not known, but a config in it is whole.
    for (const patch of values.filter(({ kind }) => kind === 'ConfigMap')) {
      const map = {
        kind: 'ConfigMap',
        metadata: { name: textAt(patch, 'metadata', 'name') },
        data: textMapAt(patch, 'data'),
      };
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
  const map: ConfigMap = { kind: 'File', metadata: { name: file }, data: { [MIG_FILE_KEY]: text } };
  snapshot.looseConfigs.push(locateBy(map, ([, , ...field]) => locationOf(values[0], field)));
  return true;
}
