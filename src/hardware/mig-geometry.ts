import { GpuSpec, MigLayout, MigProfileSpec, MigSpec } from './gpu-spec';
import { memoize } from '../util/collections';

/** Instances of each profile, in the order of `MigSpec.profiles`. */
export type ProfileCounts = readonly number[];

interface Instances {
  readonly profile: MigProfileSpec;
  readonly count: number;
}

type SliceKind = 'computeSlices' | 'memorySlices';

const PROFILE_NAME = /^([1-9]\d*)g\.([1-9]\d*)gb(?:[+-][a-z]+(?:\.[a-z]+)*)?$/;

/** The compute slices and gigabytes that a profile's name states, or undefined if it is not such a name. */
export function parseProfileName(profile: string): { computeSlices: number; memoryGb: number } | undefined {
  const match = PROFILE_NAME.exec(profile);
  return match ? { computeSlices: Number(match[1]), memoryGb: Number(match[2]) } : undefined;
}

/** The gigabytes in a profile's name. They are rounded, so they never decide whether a layout fits. */
export function profileMemoryGb(profile: string): number {
  const parsed = parseProfileName(profile);
  if (!parsed) throw new Error(`'${profile}' is not the name of a MIG profile; write one such as '1g.10gb'`);
  return parsed.memoryGb;
}

/** A layout as a user would type it, the largest profile first. */
export function formatLayout(layout: MigLayout): string {
  const entries = Object.keys(layout)
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((profile) => `'${profile}': ${layout[profile]}`);
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}

/** Why a card cannot have some slices. */
export interface LayoutFault {
  readonly reason: string;
  readonly fix?: string;
}

function sentenceOf(fault: LayoutFault | undefined): string | undefined {
  return fault?.fix ? `${fault.reason}; ${fault.fix}` : fault?.reason;
}

/** Why this card does not offer this profile, or undefined if it does. */
export const profileProblem = (gpu: GpuSpec, profile: string): string | undefined =>
  sentenceOf(profileFault(gpu, profile));

/** Why these are not counts of this card's profiles, however many GPUs they take, or undefined if they are. */
export const demandProblem = (gpu: GpuSpec, demand: MigLayout): string | undefined =>
  sentenceOf(demandFault(gpu, demand));

export const layoutProblem = (gpu: GpuSpec, layout: MigLayout): string | undefined =>
  sentenceOf(layoutFault(gpu, layout));

function profileFault(gpu: GpuSpec, profile: string): LayoutFault | undefined {
  if (!gpu.mig) {
    return {
      reason: `the ${gpu.name} does not support MIG`,
      fix: 'use whole GPUs, time-slicing or MPS, or a card that has MIG',
    };
  }
  const names = gpu.mig.profiles.map(({ name }) => name);
  return names.includes(profile)
    ? undefined
    : { reason: `the ${gpu.name} has no MIG profile '${profile}'`, fix: `use one of ${names.join(', ')}` };
}

function demandFault(gpu: GpuSpec, demand: MigLayout): LayoutFault | undefined {
  for (const profile of Object.keys(demand).sort()) {
    const fault = profileFault(gpu, profile);
    if (fault) return fault;
    const count = demand[profile];
    if (!Number.isSafeInteger(count) || count < 0) {
      const given = typeof count === 'string' ? `'${count}'` : count;
      return { reason: `the count of '${profile}' must be a whole number, 0 or more, got ${given}` };
    }
  }
  return undefined;
}

/** Why one GPU cannot hold this layout, or undefined if it can. An empty layout fits every card. */
export function layoutFault(gpu: GpuSpec, layout: MigLayout): LayoutFault | undefined {
  const fault = demandFault(gpu, layout);
  if (fault || !gpu.mig) return fault;
  const misfit = fitFault(gpu.mig, countsOf(gpu.mig, layout));
  return misfit && { ...misfit, reason: `${formatLayout(layout)} does not fit one ${gpu.name}: ${misfit.reason}` };
}

/**
 * A layout that keeps these slices and makes best use of the room left: the most compute, then the most memory,
 * with the fewest special-purpose slices, then the fewest slices. Undefined when nothing more fits.
 */
export function fullerLayout(gpu: GpuSpec, layout: MigLayout): MigLayout | undefined {
  const { mig } = gpu;
  if (!mig || layoutProblem(gpu, layout)) return undefined;
  const kept = countsOf(mig, layout);
  const merit = (counts: ProfileCounts) => {
    const instances = instancesOf(mig, counts);
    const special = instances.filter(({ profile }) => !profile.name.endsWith('gb'));
    return [
      slicesUsed(instances, 'computeSlices'),
      slicesUsed(instances, 'memorySlices'),
      -total(special),
      -total(instances),
    ];
  };
  const [best] = maximalLayouts(mig)
    .filter((counts) => counts.every((count, i) => count >= kept[i]) && counts.some((count, i) => count > kept[i]))
    .map((counts) => ({ counts, merit: merit(counts) }))
    .sort((a, b) => b.merit.map((value, i) => value - a.merit[i]).find((difference) => difference !== 0) ?? 0);
  return best && layoutOf(mig, best.counts);
}

export function countsOf(mig: MigSpec, layout: MigLayout): ProfileCounts {
  return mig.profiles.map(({ name }) => layout[name] ?? 0);
}

export function layoutOf(mig: MigSpec, counts: ProfileCounts): MigLayout {
  return Object.fromEntries(instancesOf(mig, counts).map(({ profile, count }) => [profile.name, count]));
}

/** Every layout that one GPU can hold, the empty one too. */
export function validLayouts(mig: MigSpec): ProfileCounts[] {
  const grownFrom = (counts: ProfileCounts, first: number): ProfileCounts[] =>
    fitFault(mig, counts)
      ? []
      : [counts, ...counts.flatMap((_, index) => (index < first ? [] : grownFrom(withOneMore(counts, index), index)))];
  return grownFrom(countsOf(mig, {}), 0);
}

/** Every layout to which nothing can be added. Each valid layout is a part of one of them. */
export const maximalLayouts = memoize((mig: MigSpec): readonly ProfileCounts[] =>
  validLayouts(mig).filter((counts) => counts.every((_, index) => fitFault(mig, withOneMore(counts, index)))),
);

function withOneMore(counts: ProfileCounts, index: number): ProfileCounts {
  return counts.map((count, i) => (i === index ? count + 1 : count));
}

// The driver places each instance at fixed offsets. On every known card, that is possible exactly when these sums hold.
function fitFault(mig: MigSpec, counts: ProfileCounts): LayoutFault | undefined {
  const instances = instancesOf(mig, counts);
  return (
    instanceLimitFault(instances) ??
    sliceFault(mig, instances, 'computeSlices') ??
    sliceFault(mig, instances, 'memorySlices') ??
    mediaEngineFault(instances)
  );
}

function instanceLimitFault(instances: Instances[]): LayoutFault | undefined {
  const over = instances.find(({ profile, count }) => count > profile.maxInstances);
  return (
    over && {
      reason: `a GPU holds at most ${over.profile.maxInstances} of '${over.profile.name}', not ${over.count}`,
      fix: 'lower the count, or move the rest to another GPU',
    }
  );
}

function sliceFault(mig: MigSpec, instances: Instances[], kind: SliceKind): LayoutFault | undefined {
  const used = slicesUsed(instances, kind);
  if (used <= mig[kind]) return undefined;
  const terms = instances.map(({ profile, count }) => `${count} x ${profile[kind]} for ${profile.name}`);
  const slices = `${used} ${kind === 'computeSlices' ? 'compute' : 'memory'} slices`;
  return {
    reason: `it needs ${slices} (${terms.join(' + ')}) and the GPU has ${mig[kind]}`,
    fix: 'remove a slice, choose a smaller profile, or move a slice to another GPU',
  };
}

function mediaEngineFault(instances: Instances[]): LayoutFault | undefined {
  const owners = instances.filter(({ profile }) => /\+me(\.all)?$/.test(profile.name));
  if (total(owners) > 1) {
    return {
      reason: `only one slice of a GPU can have the media extensions, not ${total(owners)} (${namesOf(owners)})`,
      fix: 'keep one, and move the others to another GPU',
    };
  }
  const soleOwner = owners.find(({ profile }) => profile.name.endsWith('+me.all'));
  const rivals = instances.filter((other) => other !== soleOwner && !other.profile.name.endsWith('-me'));
  if (soleOwner && rivals.length > 0) {
    return {
      reason: `${soleOwner.profile.name} takes all the media engines, which leaves none for ${namesOf(rivals)}`,
      fix: 'put only profiles that end in -me beside it',
    };
  }
  return undefined;
}

function instancesOf(mig: MigSpec, counts: ProfileCounts): Instances[] {
  return mig.profiles
    .map((profile, i) => ({ profile, count: counts[i] }))
    .filter(({ count }) => count > 0)
    .reverse();
}

function slicesUsed(instances: Instances[], kind: SliceKind): number {
  return instances.reduce((sum, { profile, count }) => sum + count * profile[kind], 0);
}

function total(instances: Instances[]): number {
  return instances.reduce((sum, { count }) => sum + count, 0);
}

function namesOf(instances: Instances[]): string {
  return instances.map(({ profile }) => profile.name).join(', ');
}
