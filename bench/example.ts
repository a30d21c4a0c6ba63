import { printTable, sideBySide } from './measure';

export function example(): void {
  const { run } = sideBySide({ run: ['npm', 'run', 'example'] }, 3);
  printTable('The first run, once compiled', ['Command', 'Seconds'], [['npm run example', run.seconds.toFixed(1)]]);
}
