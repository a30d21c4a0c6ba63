import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { join } from 'path';
import { Yaml } from 'cdk8s';
import { GpuCluster, GpuClusterProps } from '../../src';
import { run } from '../../src/cli/run';
import { newCluster, synth } from '../support/declare';

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function emptyFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'gpu-tenancy-')));
  return folders[folders.length - 1];
}

export function folderOf(objects: any[], edit = (text: string) => text) {
  const folder = emptyFolder();
  writeFileSync(join(folder, 'cluster.yaml'), edit(Yaml.stringify(...objects)));
  return folder;
}

/** A folder with the output of a declaration. */
export function synthesize(
  declare: (cluster: GpuCluster) => unknown,
  props: Partial<GpuClusterProps> = {},
  edit?: (text: string) => string,
) {
  const cluster = newCluster(props);
  declare(cluster);
  return folderOf(synth(cluster), edit);
}

export async function gpuTenancy(...args: string[]) {
  const [printed, noted]: string[][] = [[], []];
  const code = await run(args, { print: (text) => printed.push(text), note: (text) => noted.push(text) });
  return { code, stdout: printed.join('\n'), stderr: noted.join('\n') };
}
