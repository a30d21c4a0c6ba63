// `gpu-tenancy import --out FOLDER ARGS`, which succeeds only if it wrote an app and named what it left out.
import { rmSync } from 'fs';
import { command } from '../../src/cli/commands/import';

async function main([folder, ...args]: string[]): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  let report = '';
  const code = await command.run(['--out', folder, '--kubernetes-version', '1.34', ...args], {
    print: (text) => (report = text),
    note: () => {},
  });
  if (code !== 1 || !report.includes('NVIDIA_VISIBLE_DEVICES') || / 0 (pools|tenants)/.test(report)) {
    throw new Error(`the import ended with ${code}: ${report.slice(0, 1000)}`);
  }
}

void main(process.argv.slice(2));
