import { mkdirSync, renameSync, rmSync, writeFileSync } from 'fs';
import { dirname } from 'path';
import { IConstruct } from 'constructs';
import { toYaml } from '../../manifests/config-maps';

/** Writes a file that is no manifest, whole or not at all, unless one of the constructs has errors. */
export function writeYaml(file: string, constructs: readonly IConstruct[], content: () => unknown): void {
  const errors = constructs.flatMap(({ node }) => node.validate());
  if (errors.length > 0) {
    throw new Error(`${file} was not written:\n  ${errors.join('\n  ')}`);
  }
  const yaml = toYaml(content());
  const partial = `${file}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(partial, yaml);
    renameSync(partial, file);
  } catch (error) {
    rmSync(partial, { force: true });
    throw new Error(`${file} was not written: ${(error as Error).message}`);
  }
}
