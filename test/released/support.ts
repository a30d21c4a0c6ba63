import { join } from 'path';
import { App } from 'cdk8s';
import { DECLARATIONS as FIRST } from './0.1.0/declarations';
import { DECLARATIONS as SECOND } from './0.2.0/declarations';
import { GpuCluster } from '../../src';
import { run } from '../../src/cli/run';
import { RELEASE } from '../../src/model/release';
import { ClusterModel } from '../../src/model/types';
import { renderAsWritten } from '../../src/releases';
import { readModel } from '../../src/releases/records';
import { readSynthesized } from '../../src/releases/synthesized';

const RELEASES: Record<string, Record<string, (app: App) => GpuCluster>> = { '0.1.0': FIRST, '0.2.0': SECOND };

/** No two releases use the same name, so a name alone finds its files. */
export const FIXTURES = Object.entries(RELEASES).flatMap(([release, programs]) =>
  Object.entries(programs).map(([name, declare]) => ({ release, name, declare })),
);

export const NAMES = FIXTURES.map(({ name }) => name);

/** A file that a release wrote. Never write one again: users have files like these. */
export function releasedFile(name: string, suffix = 'k8s.yaml'): string {
  return join(__dirname, FIXTURES.find((fixture) => fixture.name === name)!.release, `${name}.${suffix}`);
}

/** A fixture as it is read, with objects that a test may change. */
export const stored = (name: string) => readSynthesized(releasedFile(name)) as { model: ClusterModel; objects: any[] };

/** The objects of today's output as an earlier release would have written them, but for the policies' CEL. */
export function asWrittenBy(release: string, objects: readonly object[]): any[] {
  const relabelled = JSON.stringify(objects).replace(`\\"writtenBy\\":\\"${RELEASE}`, `\\"writtenBy\\":\\"${release}`);
  return renderAsWritten(readModel(JSON.parse(relabelled))!).map(({ object }) => object);
}

export async function command(...args: string[]) {
  const printed: string[] = [];
  const print = (text: string) => void printed.push(text);
  const code = await run(args, { print, note: print, write: print });
  return { code, text: printed.join('\n') };
}
