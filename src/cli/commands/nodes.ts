import { nodeInstructions, TARGETS } from '../../commands/nodes';
import { chooseClusters, readClusters } from '../../readings/clusters';
import { listSome } from '../../util/collections';
import { show } from '../../util/data';
import { choice, Command, parseCommandLine, UsageError } from '../command';
import { onlyCluster } from '../several-clusters';

export const command: Command = {
  usage: `usage: gpu-tenancy nodes DIR --for ${TARGETS.join('|')} [--cluster NAME] [--pool POOL [--node NODE]...]

Prints the commands or config that give each pool's nodes their labels and taints. It runs nothing.

  DIR             a synthesized file or folder, or - for standard input
  --for           the tool that will set them
  --cluster NAME  which of a folder's clusters; not needed if only one has the pool
  --pool POOL     only this pool
  --node NODE     with --for kubectl, label and taint this node (repeatable)

Exits with 0, with 1 if the provisioner cannot set a label or a taint, and with 2 on bad input.`,

  run(args, output) {
    const { values, positionals } = parseCommandLine(args, {
      for: { type: 'string' },
      cluster: { type: 'string' },
      pool: { type: 'string' },
      node: { type: 'string', multiple: true },
    });
    if (positionals.length !== 1) {
      throw new UsageError(`expected one file or folder, got ${positionals.length}`);
    }
    const target = choice('--for', values.for, TARGETS);
    if (values.node && (target !== 'kubectl' || values.pool === undefined)) {
      throw new UsageError('--node needs --for kubectl and --pool');
    }
    const clusters = chooseClusters(positionals[0], readClusters(positionals[0]), values.cluster);
    const withPool = clusters.filter(({ model }) => model.pools.some(({ name }) => name === values.pool));
    const { settings, pools } = onlyCluster(
      withPool.length > 0 ? withPool : clusters,
      'what this prints is run against one cluster',
    ).model;
    const chosen = pools.filter(({ name }) => name === (values.pool ?? name));
    if (chosen.length === 0) {
      throw new Error(
        pools.length === 0
          ? `${positionals[0]}: the cluster has no pools; declare one`
          : `there is no pool ${show(values.pool)}; use one of ${listSome(pools.map(({ name }) => name))}`,
      );
    }
    const { text, problems } = nodeInstructions(settings, chosen, target, values.node);
    output.print(text);
    problems.forEach((problem) => output.note(`gpu-tenancy nodes: ${problem}`));
    return problems.length > 0 ? 1 : 0;
  },
};
