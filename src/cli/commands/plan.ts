import { formatPlan, FORMATS, isHarmless, plansOf } from '../../commands/plan';
import { EXIT_CODES } from '../../outcome';
import { nameOf, readClusters, readEarlierClusters } from '../../readings/clusters';
import { listSome, sortedUnique } from '../../util/collections';
import { show } from '../../util/data';
import { choice, Command, parseCommandLine, UsageError } from '../command';
import { joinResults } from '../several-clusters';

export const command: Command = {
  usage: `usage: gpu-tenancy plan OLD NEW [--format ${FORMATS.join('|')}] [--cluster NAME] [--allow-empty]

Says what it means for nodes and tenants to apply NEW in place of OLD.

  OLD, NEW        a synthesized file or folder; one of them may be - for standard input
  --format        text by default; markdown shortens each section to fit in a pull request's comment
  --cluster NAME  only this one of a folder's clusters
  --allow-empty   treat an OLD that is missing or empty as a first install

Exits with 0 if the change is harmless, with 1 if it disrupts or weakens, and with 2 on bad input.`,

  run(args, output) {
    const { values, positionals } = parseCommandLine(args, {
      'format': { type: 'string' },
      'cluster': { type: 'string' },
      'allow-empty': { type: 'boolean' },
    });
    if (positionals.length !== 2) {
      throw new UsageError(`expected two paths, OLD and NEW, got ${positionals.length}`);
    }
    const [oldPath, newPath] = positionals;
    if (oldPath === '-' && newPath === '-') {
      throw new UsageError('standard input can be read only once; give a path for OLD or NEW');
    }
    const format = choice('--format', values.format ?? 'text', FORMATS);
    const before = readEarlierClusters(oldPath);
    if (before.length === 0 && !values['allow-empty']) {
      throw new Error(
        `${oldPath} is missing or holds no manifests; check the path, or add --allow-empty for a first install`,
      );
    }
    const after = readClusters(newPath);
    const plans = plansOf(before, after, values.cluster);
    if (plans.length === 0) {
      const names = sortedUnique([...before, ...after].map(nameOf));
      throw new Error(`there is no cluster ${show(values.cluster)} on either side; use one of ${listSome(names)}`);
    }
    output.print(
      joinResults(
        plans.map((plan) => formatPlan(plan, format)),
        format,
      ),
    );
    return plans.every(isHarmless) ? EXIT_CODES.clean : EXIT_CODES.findings;
  },
};
