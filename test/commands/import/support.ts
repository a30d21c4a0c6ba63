import { mkdirSync, readFileSync, writeFileSync } from 'fs';
import { join } from 'path';
import { transformSync } from 'esbuild';
import * as library from '../../../src';
import { synth } from '../../support/declare';

/** Runs an imported main.ts against the sources. */
export function loadApp(folder: string): { cluster: library.GpuCluster; objects: any[] } {
  const { code } = transformSync(readFileSync(join(folder, 'main.ts'), 'utf8'), { loader: 'ts', format: 'cjs' });
  const module = { exports: {} as any };
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const load = (name: string) => (name === 'cdk8s-gpu-tenancy' ? library : require(name));
  new Function('module', 'require', '__dirname', code)(module, load, folder);
  return { cluster: module.exports.cluster, objects: synth(module.exports.cluster) };
}

export function editFile(folder: string, name: string, edit: (text: string) => string): void {
  writeFileSync(join(folder, name), edit(readFileSync(join(folder, name), 'utf8')));
}

export function writeDump(folder: string, items: unknown[]): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'dump.json'), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return join(folder, 'dump.json');
}

export function binding(namespace: string, role: string, ...subjects: object[]) {
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role };
  return {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'RoleBinding',
    metadata: { name: `old-${role}`, namespace },
    roleRef,
    subjects,
  };
}
