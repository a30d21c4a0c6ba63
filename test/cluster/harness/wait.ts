import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = false | undefined | null | '' | 0;

/** Polls until `check` gives a truthy value, and returns it. An error in `check` ends the wait. */
export async function waitFor<T>(
  description: string,
  check: () => T | Falsy | Promise<T | Falsy>,
  timeoutMs = 90_000,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 10; ; pause = Math.min(pause * 1.5, 150)) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up after ${timeoutMs / 1000} s waiting for ${description}`);
    await sleep(pause);
  }
}
