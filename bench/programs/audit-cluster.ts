// `gpu-tenancy audit ARGS`, which succeeds only if it read SCOPE and had findings.
import { command } from '../../src/cli/commands/audit';

async function main([scope, ...args]: string[]): Promise<void> {
  let report = '';
  const code = await command.run(args, { print: (text) => (report = text), note: () => {} });
  if (code !== 1 || !report.includes(scope)) {
    throw new Error(`the audit ended with ${code}: ${report.slice(-500)}`);
  }
}

void main(process.argv.slice(2));
