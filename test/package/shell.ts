import { spawnSync } from 'child_process';
import { join } from 'path';

export const ROOT = join(__dirname, '../..');

/**
 * Runs a program as a user would: without the settings that npm and projen gave this test, or the checkout's tools on
 * PATH.
 */
export function attempt(cwd: string, program: string, ...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(cache|registry))|JEST_|NODE_ENV|INIT_CWD|PROJEN_)/.test(name),
    ),
  );
  env.PATH = process.env
    .PATH!.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':');
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  return { status, stdout, output: stdout + stderr };
}

export function sh(cwd: string, program: string, ...args: string[]): string {
  const { status, stdout, output } = attempt(cwd, program, ...args);
  if (status !== 0) {
    throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${output}`);
  }
  return stdout;
}
