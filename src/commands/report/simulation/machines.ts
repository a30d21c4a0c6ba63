// The nodes of one pool, and which pod holds each slot.
import { known } from './known';
import { Pod, SimPool, SimUnit } from './types';
import { sum } from '../../../util/collections';

export function nodeName({ name, nodeNames }: SimPool, node: number): string {
  return nodeNames[node] ?? `${name} node ${node + 1}`;
}

export class Machines {
  private readonly units: ReadonlyMap<string, SimUnit>;
  /** The slots of each unit on a node, in the order in which they are handed out. */
  private readonly order: ReadonlyMap<string, readonly number[]>;
  /** By node, then by slot. Only nodes that have had a pod are here. */
  private readonly holders = new Map<number, Map<number, Pod>>();

  constructor(public readonly pool: SimPool) {
    this.units = new Map(pool.units.map((unit) => [unit.id, unit]));
    this.order = handOutOrder(pool);
  }

  public unit(id: string): SimUnit {
    return known(this.units, id);
  }

  public get usedNodes(): number[] {
    return [...this.holders.keys()].sort((a, b) => a - b);
  }

  public holderOf(node: number, slot: number): Pod | undefined {
    return this.holders.get(node)?.get(slot);
  }

  /** Those that hold the unit there. */
  public podsOn(node: number, unit: string): Pod[] {
    return [...new Set(this.holders.get(node)?.values())].filter((pod) => pod.unit === unit);
  }

  public freeSlots(unit: string, node: number): number[] {
    const held = this.holders.get(node);
    return known(this.order, unit).filter((slot) => !held?.has(slot));
  }

  /** On all the nodes together. */
  public freeUnits(unit: string): number {
    const untouched = (this.pool.nodeCount - this.holders.size) * this.unit(unit).perNode;
    return untouched + sum(this.usedNodes.map((node) => this.freeSlots(unit, node).length));
  }

  /** The scheduler spreads pods, and does not pack GPUs. */
  public emptiestNodeFor(unit: string, count: number): number | undefined {
    let best: { node: number; taken: number } | undefined;
    for (let node = 0; node < this.pool.nodeCount && best?.taken !== 0; node++) {
      const taken = this.holders.get(node)?.size ?? 0;
      if (taken < (best?.taken ?? Infinity) && this.freeSlots(unit, node).length >= count) {
        best = { node, taken };
      }
    }
    return best?.node;
  }

  public seat(pod: Pod, node: number, slots: readonly number[]): void {
    const held = this.holders.get(node) ?? new Map<number, Pod>();
    slots.forEach((slot) => held.set(slot, pod));
    this.holders.set(node, held);
    Object.assign(pod, { pool: this.pool.name, node, slots });
  }

  public unseat(pod: Pod): void {
    pod.slots.forEach((slot) => this.holders.get(pod.node ?? -1)?.delete(slot));
    Object.assign(pod, { node: undefined, slots: [] });
  }

  public clear(): void {
    this.holders.clear();
  }
}

/** Shares are spread over the GPUs in turn, as the device plugin does. Whole GPUs and slices are taken in order. */
function handOutOrder({ gpus, units }: SimPool): Map<string, number[]> {
  const slots = gpus
    .flatMap((gpu) => gpu.map(({ unit }, round) => ({ unit, round })))
    .map((slot, index) => ({ ...slot, index }));
  return new Map(
    units.map(({ id, shared }) => [
      id,
      slots
        .filter(({ unit }) => unit === id)
        .sort((a, b) => (shared ? a.round - b.round : 0))
        .map(({ index }) => index),
    ]),
  );
}
