import { placeManifests, placementYaml } from '../../commands/place';
import { readManifests } from '../../kube/files';
import { NVIDIA } from '../../nvidia/names';
import { printable } from '../../util/escapes';
import { Command, parseCommandLine, UsageError } from '../command';
import { TEAM_OPTIONS, TEAM_USAGE, teamOf } from '../team-options';

export const command: Command = {
  usage: `usage: gpu-tenancy place FILE... --against DIR --namespace NS [--pool NAME [--slice PROFILE]]
       gpu-tenancy place --values --against DIR --namespace NS [--pool NAME [--slice PROFILE]] [--count N]

Prints the manifests with every GPU pod placed on a pool. For a NODE tenant, it places the other pods too.
A FILE is a file, a folder, or - for standard input.

${TEAM_USAGE}
  --pool NAME     the pool or group for requests of ${NVIDIA.gpu}; only this turns one into a share or a slice
  --slice PROFILE the MIG profile, if the grant has several
  --replace-selectors
                  take away a pod's own choice of hardware, and any selector that its pool does not meet
  --values        read no manifests, and print the fields that a pod needs, for a values file
  --count N       with --values: how many GPUs, slices or shares; 1 by default

Exits with 0, or on an error with 2 and without printing any manifests.`,

  run(args, output) {
    const text = { type: 'string' } as const;
    const { values, positionals: files } = parseCommandLine(args, {
      ...TEAM_OPTIONS,
      'pool': text,
      'slice': text,
      'count': text,
      'values': { type: 'boolean' },
      'replace-selectors': { type: 'boolean' },
    });
    const { pool, slice, count, 'replace-selectors': replaceSelectors } = values;
    if (files.length > 0 === Boolean(values.values)) {
      throw new UsageError('give either FILEs, where - is standard input, or --values');
    }
    if (slice !== undefined && pool === undefined) {
      throw new UsageError('--slice needs --pool');
    }
    if (count !== undefined && !(values.values && /^\d+$/.test(count))) {
      throw new UsageError('--count takes a whole number, and goes with --values; a manifest states its own');
    }
    const team = teamOf(values, files);
    if (values.values) {
      output.print(placementYaml(team, { pool, slice }, count === undefined ? undefined : Number(count)));
    } else {
      const { yaml, notes } = placeManifests(readManifests(files), team, { pool, slice, replaceSelectors });
      notes.forEach((note) => output.note(printable(note)));
      output.print(yaml);
    }
    return 0;
  },
};
