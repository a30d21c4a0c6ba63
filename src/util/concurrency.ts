/** Like `Promise.all` over `items.map(work)`, with at most `limit` under way. */
export async function mapLimited<T, R>(
  items: readonly T[],
  limit: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  const queue = items.entries();
  let failed = false;
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) {
      if (failed) {
        return;
      }
      results[index] = await work(item).catch((error: unknown) => {
        failed = true;
        throw error;
      });
    }
  };
  await Promise.all(Array.from({ length: limit }, worker));
  return results;
}

/** Runs tasks at the same time, except that those which use the same thing go in the order in which they came. */
export class Turns {
  private readonly lastUser = new Map<string, Promise<unknown>>();

  public take<T>(things: readonly string[], task: () => Promise<T>): Promise<T> {
    const result = Promise.all(things.map((thing) => this.lastUser.get(thing))).then(task);
    things.forEach((thing) => this.lastUser.set(thing, result));
    return result;
  }
}
