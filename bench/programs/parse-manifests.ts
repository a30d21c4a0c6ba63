// Reads a file with the library's own reader, whose compiled folder is the first argument.
import type * as Files from '../../src/kube/files';

// eslint-disable-next-line @typescript-eslint/no-require-imports
(require(process.argv[2]) as typeof Files).readManifests([process.argv[3]]);
