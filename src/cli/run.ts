import { readFileSync } from 'fs';
import { join } from 'path';
import { Command, ExitCode, Output, UsageError } from './command';
import { printable } from '../util/escapes';

interface Entry {
  readonly summary: string;
  /** Each command loads only its own code. */
  readonly load: () => { command: Command };
}

/* eslint-disable @typescript-eslint/no-require-imports */
export const COMMANDS: Record<string, Entry> = {
  report: { summary: 'say who shares what, from synthesized output', load: () => require('./commands/report') },
  audit: {
    summary: 'report how a cluster or a dump shares and exposes its GPUs',
    load: () => require('./commands/audit'),
  },
  usage: { summary: 'say who holds the GPUs now, or their hours in a period', load: () => require('./commands/usage') },
  why: { summary: 'say why a pod or a workload is not running', load: () => require('./commands/why') },
  verify: { summary: 'try the isolation probes on a cluster, as dry runs', load: () => require('./commands/verify') },
  plan: { summary: 'say what a change to the synthesized output means', load: () => require('./commands/plan') },
  check: { summary: "say whether the cluster would run a team's manifests", load: () => require('./commands/check') },
  place: { summary: "print a team's manifests with their pods placed", load: () => require('./commands/place') },
  nodes: {
    summary: 'print the labels and taints of each pool for a node provisioner',
    load: () => require('./commands/nodes'),
  },
  init: { summary: 'start a cdk8s app with a declaration and a snapshot test', load: () => require('./commands/init') },
  import: { summary: 'start a cdk8s app that declares a running cluster', load: () => require('./commands/import') },
};
/* eslint-enable @typescript-eslint/no-require-imports */

function overview(): string {
  const lines = Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(8)}${summary}`);
  return [
    'usage: gpu-tenancy COMMAND [OPTIONS]',
    '',
    ...lines,
    '',
    'Run gpu-tenancy COMMAND --help for its options.',
  ].join('\n');
}

export async function run([name, ...args]: string[], output: Output): Promise<ExitCode> {
  if (name === '--help' || name === '-h' || name === 'help') {
    output.print(overview());
    return 0;
  }
  if (name === '--version') {
    output.print(
      (JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8')) as { version: string }).version,
    );
    return 0;
  }
  if (name === undefined || !Object.hasOwn(COMMANDS, name)) {
    output.note(`${name === undefined ? '' : `gpu-tenancy: unknown command '${name}'\n\n`}${overview()}`);
    return 2;
  }

  const { command } = COMMANDS[name].load();
  if (args.includes('--help') || args.includes('-h')) {
    output.print(command.usage);
    return 0;
  }
  try {
    return await command.run(args, output);
  } catch (error) {
    // An error exits with 2, so that a script never mistakes it for a verdict.
    const message = printable((error as Error).message);
    output.note(`gpu-tenancy ${name}: ${message}${error instanceof UsageError ? `\n\n${command.usage}` : ''}`);
    return 2;
  }
}
