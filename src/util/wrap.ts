import { printable } from './escapes';

/** Breaks at spaces, and indents the further lines under the first, and by `hang` more. */
export function wrapped(prefix: string, text: string, { width, hang = 0 }: { width: number; hang?: number }): string {
  const [first, ...words] = printable(text).split(' ');
  const lines = [prefix + first];
  for (const word of words) {
    if (lines[lines.length - 1].length + 1 + word.length > width) {
      lines.push(' '.repeat(prefix.length + hang) + word);
    } else {
      lines[lines.length - 1] += ` ${word}`;
    }
  }
  return lines.join('\n');
}
