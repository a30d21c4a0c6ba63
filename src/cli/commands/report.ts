import { chooseClusters, readClusters } from '../../inspect/clusters';
import { FORMATS, reportOn } from '../../inspect/report';
import { choice, Command, parseCommandLine, UsageError } from '../command';
import { joinResults, onlyCluster } from '../several-clusters';

export const command: Command = {
  usage: `usage: gpu-tenancy report PATH [--format ${FORMATS.join('|')}] [--cluster NAME]

Says who gets which GPUs, who shares what, and which controls the manifests support.
PATH is a synthesized file or folder, or - for standard input.

  --format        text by default; html is one cluster's page, with a GPU map and a simulator
  --cluster NAME  only this one of a folder's clusters

Exits with 1 if the manifests no longer hold what was declared.`,

  run(args, output) {
    const { values, positionals } = parseCommandLine(args, { format: { type: 'string', default: 'text' }, cluster: { type: 'string' } });
    const format = choice('--format', values.format, FORMATS);
    if (positionals.length !== 1) {
      throw new UsageError(`got ${positionals.length} paths; give the one file or folder that a cluster was synthesized to`);
    }
    const chosen = chooseClusters(positionals[0], readClusters(positionals[0]), values.cluster);
    const reports = (format === 'html' ? [onlyCluster(chosen, 'a page shows one cluster')] : chosen).map(reportOn);
    output.print(joinResults(reports.map(({ render }) => render(format)), format));
    return reports.some(({ report }) => report.gaps.length > 0) ? 1 : 0;
  },
};
