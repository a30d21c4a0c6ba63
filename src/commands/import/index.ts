// From a running cluster to a declaration of it.
import { importedCluster, ImportedCluster, ImportOptions } from './cluster';
import { mainFile } from './main-file';
import { Reading } from './reading';
import { tenantsFile } from './tenants-file';

export { readCluster, readClusterDump } from './reading';
export type { ImportedCluster } from './cluster';

interface Imported {
  readonly cluster: ImportedCluster;
  /** The text of each file, by its name. */
  readonly files: Readonly<Record<string, string>>;
}

export function importFrom(reading: Reading, options: ImportOptions): Imported {
  const cluster = importedCluster(reading, options);
  return { cluster, files: { 'main.ts': mainFile(cluster), 'tenants.yaml': tenantsFile(cluster) } };
}
