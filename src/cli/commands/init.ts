import { Command, parseCommandLine, UsageError } from '../command';
import { appFiles, exampleFiles, writeApp } from '../starter';

export const command: Command = {
  usage: `usage: gpu-tenancy init [DIR] [--library SPEC]

Starts a cdk8s app in DIR (by default the current folder), with a declaration and a snapshot test.
It overwrites nothing.

  --library SPEC  the npm version, git URL or file: path of cdk8s-gpu-tenancy to depend on
                  (by default, wherever npm installed this command from, or else a copy of it in the app)`,

  run(args, output) {
    const { values, positionals } = parseCommandLine(args, { library: { type: 'string' } });
    if (positionals.length > 1) {
      throw new UsageError('give at most one folder');
    }
    const folder = positionals[0] ?? '.';
    writeApp(folder, { ...exampleFiles(), ...appFiles(values.library) });
    output.print(`Wrote a cdk8s app to ${folder}. There, edit main.ts and run:

  npm install
  npm test          # after a change that you meant: npx jest -u
  npm run synth     # writes dist/ and operator-values.yaml
  npm run report`);
    return 0;
  },
};
