import { GpuSpec, MigLayout } from '../../src/hardware/gpu-spec';

/** Every way to take from 0 to `most[profile]` of each profile. */
export function layoutsUpTo(most: MigLayout): MigLayout[] {
  return Object.entries(most).reduce<MigLayout[]>(
    (layouts, [name, max]) =>
      layouts.flatMap((layout) => [layout, ...Array.from({ length: max }, (_, i) => ({ ...layout, [name]: i + 1 }))]),
    [{}],
  );
}

export function sumOf(layouts: readonly MigLayout[]): MigLayout {
  const sum: Record<string, number> = {};
  for (const [name, count] of layouts.flatMap(Object.entries)) sum[name] = (sum[name] ?? 0) + count;
  return sum;
}

export function profileNames(gpu: GpuSpec): string[] {
  return gpu.mig!.profiles.map(({ name }) => name);
}
