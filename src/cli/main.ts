#!/usr/bin/env node
import { fstatSync, writeFileSync } from 'node:fs';
import { run } from './run';

const line = (text: string): string => (text.endsWith('\n') ? text : `${text}\n`);

function printFailed(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may close the pipe early.
  if (error.code !== 'EPIPE') {
    process.stderr.write(`gpu-tenancy: cannot write the result: ${error.message}\n`);
    process.exit(2);
  }
}

function print(text: string): void {
  try {
    // On a file, process.stdout drops without an error whatever a filling disk does not take.
    if (fstatSync(process.stdout.fd).isFile()) {
      writeFileSync(process.stdout.fd, line(text));
    } else {
      process.stdout.write(line(text));
    }
  } catch (error) {
    printFailed(error as NodeJS.ErrnoException);
  }
}

process.stdout.on('error', printFailed);
// A note that cannot be written must neither change the exit code nor cut short a clean-up.
process.stderr.on('error', () => {});

void run(process.argv.slice(2), { print, note: (text) => process.stderr.write(line(text)) }).then((code) => {
  process.exitCode = code;
});
