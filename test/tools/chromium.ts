import { existsSync } from 'fs';
import { delimiter, join } from 'path';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error('chromium is not on PATH; install it, as .ci/run does');
  }
  return chromium.launch({ executablePath });
}
