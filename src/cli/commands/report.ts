import { FORMATS, readProof, reportOn } from '../../commands/report';
import { EXIT_CODES } from '../../outcome';
import { chooseClusters, readClusters } from '../../readings/clusters';
import { choice, Command, parseCommandLine, UsageError } from '../command';
import { joinResults, onlyCluster } from '../several-clusters';

export const command: Command = {
  usage: `usage: gpu-tenancy report PATH [--format ${FORMATS.join('|')}] [--cluster NAME] [--verified FILE]

Says who gets which GPUs, who shares what, and which controls the manifests support.
PATH is a synthesized file or folder, or - for standard input.

  --format         text by default; html is one cluster's page, with a GPU map and a simulator
  --cluster NAME   only this one of a folder's clusters
  --verified FILE  the output of verify --format json; adds which claims were proved on the cluster, and when

Exits with 0 if the manifests match their declaration, with 1 if they have gaps or a claim failed on the cluster,
and with 2 on bad input.`,

  run(args, output) {
    const text = { type: 'string' } as const;
    const { values, positionals } = parseCommandLine(args, {
      format: { ...text, default: 'text' },
      cluster: text,
      verified: text,
    });
    const format = choice('--format', values.format, FORMATS);
    if (positionals.length !== 1) {
      throw new UsageError(
        `got ${positionals.length} paths; give the one file or folder that a cluster was synthesized to`,
      );
    }
    const chosen = chooseClusters(positionals[0], readClusters(positionals[0]), values.cluster);
    const { verified } = values;
    const proof =
      verified === undefined
        ? undefined
        : readProof(verified, onlyCluster(chosen, '--verified is for one cluster').model);
    const reports = (format === 'html' ? [onlyCluster(chosen, 'a page shows one cluster')] : chosen).map((one) =>
      reportOn(one, proof),
    );
    output.print(
      joinResults(
        reports.map(({ render }) => render(format)),
        format,
      ),
    );
    const isBroken = reports.some(({ report }) => ['gaps', 'failed'].includes(report.verdict.status));
    return isBroken ? EXIT_CODES.findings : EXIT_CODES.clean;
  },
};
