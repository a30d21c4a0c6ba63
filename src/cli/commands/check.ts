import { CHECK_FINDINGS, checkManifests } from '../../commands/check';
import { readManifests } from '../../kube/files';
import { EXIT_CODES, FORMATS, render } from '../../outcome';
import { listed } from '../cluster-options';
import { choice, Command, parseCommandLine, UsageError } from '../command';
import { TEAM_OPTIONS, TEAM_USAGE, teamOf } from '../team-options';

export const command: Command = {
  usage: `usage: gpu-tenancy check FILE... --against DIR --namespace NS [OPTIONS]

Says whether the cluster would run these manifests if the tenant's admin applied them. It needs no cluster.
A FILE is a file, a folder, or - for standard input.

${TEAM_USAGE}
  --format        ${FORMATS.join(', ')}; text by default
  --ignore ID     leave out the findings with this id (repeatable)

Exits with 0 if it would, with 1 if it would not, and with 2 on bad input or if it could not tell.`,

  run(args, output) {
    const { values, positionals: files } = parseCommandLine(args, {
      ...TEAM_OPTIONS,
      format: { type: 'string', default: 'text' },
      ignore: { type: 'string', multiple: true },
    });
    const format = choice('--format', values.format, FORMATS);
    const ignore = listed(values.ignore).map((id) => choice('--ignore', id, Object.keys(CHECK_FINDINGS)));
    if (files.length === 0) {
      throw new UsageError('no FILE is given; name the manifests, or - for standard input');
    }
    const team = teamOf(values, files);
    const outcome = checkManifests(readManifests(files), team, ignore);
    output.print(render(outcome, format, { artifact: files.find((path) => path !== '-') ?? 'manifests' }));
    return EXIT_CODES[outcome.status];
  },
};
