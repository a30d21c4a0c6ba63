export function known<T>(items: ReadonlyMap<string, T>, name: string): T {
  const item = items.get(name);
  if (item === undefined) {
    throw new Error(`the simulated cluster has no '${name}'`);
  }
  return item;
}
