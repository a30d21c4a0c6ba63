import { run } from '../../../src/cli/run';

/** Runs `gpu-tenancy why`. The fields of its JSON, if it printed that, stand beside the exit code. */
export async function why(...args: string[]) {
  const [printed, notes]: string[][] = [[], []];
  const code = await run(['why', ...args], { print: (text) => printed.push(text), note: (text) => notes.push(text) });
  const text = printed.join('\n');
  return { code, text, notes: notes.join('\n'), ...(text.startsWith('{') ? JSON.parse(text) : {}) };
}
