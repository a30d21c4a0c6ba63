import { devNull } from 'node:os';
import { ControlPlane } from './control-plane';
import { binariesFor, CRD_FOLDER, VERSIONS } from './settings';
import bundle from '../../../projenrc/bundle';

export default async function globalSetup({ maxWorkers }: { maxWorkers: number }): Promise<void> {
  // Workers inherit this, so no program that a test starts can find the machine's own cluster.
  process.env.KUBECONFIG = devNull;
  bundle();
  VERSIONS.forEach(binariesFor);
  if (!CRD_FOLDER) {
    process.stderr.write(
      '\nKUBE_TEST_CRDS is not set: custom resources get schemaless CRDs, so their fields are not validated.\n',
    );
  }
  await ControlPlane.share(maxWorkers);
}
