// Whether the entries of a MIG config fit a card.
import { MigEntry } from './mig-config';
import { computeInstanceIn } from './resources';
import { CATALOGUE } from '../hardware/catalogue';
import { GpuSpec, MigLayout } from '../hardware/gpu-spec';
import { demandProblem, LayoutFault, layoutFault, parseProfileName } from '../hardware/mig-geometry';

/** A filter names PCI ids, which no label gives, so of filtered entries it is enough that one fits the node's card. */
export function entriesFault(entries: readonly MigEntry[], cards: readonly GpuSpec[]): LayoutFault | undefined {
  const enabled = entries.filter((entry) => entry['mig-enabled']);
  const unfiltered = enabled.filter((entry) => !entry['device-filter']);
  const onNode = enabled.map((entry) => entryFault(entry, cards));
  return (
    unfiltered.map((entry) => entryFault(entry, cards)).find(Boolean) ??
    enabled.map((entry) => entryFault(entry, [])).find(Boolean) ??
    (enabled.length === entries.length && onNode.every(Boolean) ? onNode[0] : undefined)
  );
}

function entryFault(entry: MigEntry, cards: readonly GpuSpec[]): LayoutFault | undefined {
  const layout = gpuInstancesOf(entry);
  if (!Object.keys(layout).every(parseProfileName)) {
    return undefined;
  }
  const faults = (cards.length > 0 ? cards : cardsWith(layout)).map((card) => layoutFault(card, layout));
  return faults.every(Boolean) ? faults[0] : undefined;
}

const cardsWith = (layout: MigLayout): GpuSpec[] =>
  Object.values(CATALOGUE).filter((card) => !demandProblem(card, layout));

/** The fewest GPU instances that hold an entry's devices: compute instances of one profile are packed together. */
function gpuInstancesOf(entry: MigEntry): MigLayout {
  const instances: Record<string, number> = {};
  for (const [profile, count] of Object.entries(entry['mig-devices'] ?? {}).filter(([, amount]) => amount > 0)) {
    const part = computeInstanceIn(profile);
    const parent = profile.replace(/^\d+c\./, '');
    instances[parent] = (instances[parent] ?? 0) + (part ? (count * part.slices) / part.parentSlices : count);
  }
  return Object.fromEntries(Object.entries(instances).map(([profile, count]) => [profile, Math.ceil(count - 1e-9)]));
}

/** The profiles of an entry that no card in the catalogue has together. */
export function unknownProfiles(entries: readonly MigEntry[]): string[] {
  return Object.keys(entries.map(gpuInstancesOf).find((layout) => cardsWith(layout).length === 0) ?? {});
}

export function singleStrategyFault(
  entries: readonly MigEntry[],
  strategy: string | undefined,
): LayoutFault | undefined {
  const profiles = (entry: MigEntry): string[] => (entry['mig-enabled'] ? profilesOf(entry) : ['whole']);
  const isMixed = (group: readonly MigEntry[]): boolean => new Set(group.flatMap(profiles)).size > 1;
  const mixed = entries.some((entry) => entry['device-filter'])
    ? entries.every((entry) => isMixed([entry]))
    : isMixed(entries);
  return strategy === 'single' && mixed
    ? {
        reason: 'the single strategy needs one profile on every GPU of a node',
        fix: 'use the mixed strategy, or one profile',
      }
    : undefined;
}

export function profilesOf(entry: MigEntry): string[] {
  return Object.entries(entry['mig-devices'] ?? {})
    .filter(([, count]) => count > 0)
    .map(([profile]) => profile);
}
