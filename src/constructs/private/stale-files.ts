// `app.synth()` writes into its folder and clears nothing. An earlier file there would be applied with the new ones,
// and would bring back whatever the declaration has lost since.
import { existsSync, readdirSync, readFileSync, statSync } from 'fs';
import { join } from 'path';
import { App, YamlOutputType } from 'cdk8s';
import { WAVE_KEY } from '../../manifests/gitops';
import { LABELS } from '../../model/names';
import { listSome } from '../../util/collections';

const WATCHED = Symbol.for('cdk8s-gpu-tenancy.watchedFolder');

/**
 * Makes the app's `synth` fail where it leaves an earlier output in its folder. It deletes none, since that of a
 * renamed cluster looks like another app's. A validator cannot do this: it also runs for `toJson`, which writes
 * nothing.
 */
export function refuseStaleFiles(app: App): void {
  if (WATCHED in app || typeof app.synth !== 'function') {
    return;
  }
  Object.defineProperty(app, WATCHED, { value: true });
  const synth = app.synth.bind(app);
  app.synth = () => {
    const before = manifestFiles(app).map((file) => ({ file, written: writtenAt(file) }));
    synth();
    const untouched = before.filter(({ file, written }) => writtenAt(file) === written).map(({ file }) => file);
    const stale = untouched.filter(holdsOurObjects);
    if (stale.length > 0) {
      throw new Error(
        `${app.outdir} still holds output that this app no longer writes, and applying it would undo changes: ` +
          `${listSome(stale, 10)}; delete what is stale, or clear the folder first as \`cdk8s synth\` does, ` +
          'and give each app an outdir of its own [output-stale]',
      );
    }
  };
}

const writtenAt = (file: string): bigint => statSync(file, { bigint: true }).mtimeNs;

function holdsOurObjects(file: string): boolean {
  const text = readFileSync(file, 'utf8');
  return [LABELS.stage, WAVE_KEY].every((key) => text.includes(` ${key}: `));
}

/** Those in the folder, and in the folders that cdk8s makes for charts. Any other may be another app's. */
function manifestFiles(app: App): string[] {
  const { outdir, outputFileExtension, yamlOutputType } = app;
  if (!existsSync(outdir)) {
    return [];
  }
  const isChartFolder = (name: string): boolean =>
    yamlOutputType === YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE ||
    app.node.tryFindChild(name.replace(/^\d{4}-/, '')) !== undefined;
  const chartFolders = readdirSync(outdir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && isChartFolder(entry.name))
    .map(({ name }) => join(outdir, name));
  const isManifest = (name: string): boolean => name.endsWith(outputFileExtension) || /\.ya?ml$/.test(name);
  return [outdir, ...chartFolders].flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && isManifest(entry.name))
      .map(({ name }) => join(folder, name)),
  );
}
