// What the LimitRanges of a namespace write into a container, and hold it to.
import { Typed } from './kinds';
import { Quantities } from './shapes/common';

export interface ContainerRange {
  /** The defaults. */
  readonly requests: Quantities;
  readonly limits: Quantities;
  readonly min: Quantities;
  readonly max: Quantities;
}

/** Where several ranges name a resource, the first one counts. */
export function containerRangeOf(ranges: ReadonlyArray<Typed<'LimitRange'>>): ContainerRange {
  const items = ranges.flatMap(({ spec }) => spec?.limits ?? []).filter(({ type }) => type === 'Container');
  const all = (of: (item: (typeof items)[number]) => Quantities | undefined): Quantities =>
    Object.fromEntries([...items].reverse().flatMap((item) => Object.entries(of(item) ?? {})));
  // The server fills in the defaults that a range leaves out.
  return {
    requests: all((item) => ({ ...item.min, ...item.max, ...item.default, ...item.defaultRequest })),
    limits: all((item) => ({ ...item.max, ...item.default })),
    min: all(({ min }) => min),
    max: all(({ max }) => max),
  };
}
