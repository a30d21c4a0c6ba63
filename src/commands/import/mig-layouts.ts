// A node advertises only the totals of its slices. These are the layouts that there is evidence for.
import { GpuSpec, MigLayout } from '../../hardware/gpu-spec';
import { layoutProblem } from '../../hardware/mig-geometry';
import { GKE_LABEL } from '../../model/discovered-labels';
import { MigEntry } from '../../nvidia/mig-config';
import { NVIDIA } from '../../nvidia/names';
import { asShared } from '../../nvidia/resources';
import { migEntriesOf } from '../../readings/estate/stack';
import { ClusterView, GpuNode } from '../../readings/estate/view';
import { groupBy, isEmpty, sortedBy } from '../../util/collections';
import { same } from '../../util/compare';

const MOST_GPUS = 16;

interface NodeLayout {
  readonly gpus: number;
  /** One for every GPU, or one for each. */
  readonly layouts: readonly MigLayout[];
}

/** @param slices the node's totals, by profile */
export function possibleLayouts(view: ClusterView, node: GpuNode, gpu: GpuSpec, slices: MigLayout): NodeLayout[] {
  const { gpus } = node.hardware;
  const counts = gpus ? [gpus] : Array.from({ length: MOST_GPUS }, (_, index) => index + 1);
  const entries = migEntriesOf(view, node) ?? [];
  const perGpu = [...counts.flatMap((count) => configured(entries, count)), ...implied(node, gpu, slices)];
  const isPossible = (layout: MigLayout): boolean =>
    isEmpty(layout) || (Object.values(layout).every(Number.isInteger) && !layoutProblem(gpu, layout));
  return perGpu
    .filter((layouts) => !layouts.every(isEmpty) && layouts.every(isPossible))
    .map((layouts) => ({
      gpus: layouts.length,
      layouts: layouts.every((layout) => same(layout, layouts[0])) ? [layouts[0]] : layouts,
    }));
}

const inOrder = (layout: MigLayout): MigLayout =>
  Object.fromEntries(
    sortedBy(
      Object.entries(layout).filter(([, count]) => count > 0),
      ([profile]) => profile,
    ),
  );

/** No label gives the card's PCI id, so each device filter is tried. The totals then tell which one applied. */
function configured(entries: readonly MigEntry[], gpus: number): MigLayout[][] {
  const filterOf = (entry: MigEntry): string => JSON.stringify(entry['device-filter'] ?? []);
  return [...groupBy(entries, filterOf).keys()].map((filter) => {
    const applying = entries.filter((entry) => [filter, '[]'].includes(filterOf(entry)));
    return Array.from({ length: gpus }, (_, index) => {
      const last = applying
        .filter(({ devices }) => devices === 'all' || (Array.isArray(devices) && devices.includes(index)))
        .pop();
      return last?.['mig-enabled'] ? inOrder(last['mig-devices'] ?? {}) : {};
    });
  });
}

/** The cases in which the totals allow one layout only. */
function implied({ labels, hardware: { gpus, offers } }: GpuNode, gpu: GpuSpec, slices: MigLayout): MigLayout[][] {
  const [[profile, total], ...others] = Object.entries(slices);
  if (gpus === 1) {
    return [[inOrder(slices)]];
  }
  if (others.length > 0 || offers.size > 1) {
    return [];
  }
  const most = gpu.mig?.profiles.find(({ name }) => name === profile)?.maxInstances ?? NaN;
  // The single strategy needs all GPUs alike, and GKE fills each one.
  const isUniform = offers.has(NVIDIA.gpu) || offers.has(asShared(NVIDIA.gpu));
  const isFilled = `${GKE_LABEL}gpu-partition-size` in labels;
  const count = gpus ?? (isFilled ? total / most : NaN);
  const isCertain = Number.isInteger(count) && (isUniform || total === count * most);
  return isCertain ? [Array.from({ length: count }, () => ({ [profile]: total / count }))] : [];
}
