import { run } from '../../../src/cli/run';

/** Runs `gpu-tenancy usage`. `json` is what it printed, if that is JSON. */
export async function usage(...args: string[]) {
  const [printed, notes]: string[][] = [[], []];
  const code = await run(['usage', ...args], { print: (text) => printed.push(text), note: (text) => notes.push(text) });
  const text = printed.join('\n');
  return { code, text, notes: notes.join('\n'), json: text.startsWith('{') ? JSON.parse(text) : undefined };
}

export const widest = (text: string) => Math.max(...text.split('\n').map((line) => line.length));
