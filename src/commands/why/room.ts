// Why none of the nodes that a pod may use has room for it.
import { Explanation, totalled } from './answer';
import { describePools, Ground, Site } from './ground';
import { Counts } from '../../kube/object';
import { podRequests } from '../../kube/pod-use';
import { describeCharge } from '../../kube/quota';
import { Steering, steeringOf } from '../../kube/scheduling';
import { PodSpec } from '../../kube/shapes/pods';
import { describeTaint, untolerated } from '../../kube/taints';
import { PoolFacts } from '../../model/facts';
import { describeAmount } from '../../model/units';
import { NodeUnit } from '../../readings/estate/capacity/stock';
import { listSome, plural, sum } from '../../util/collections';

const MEBIBYTE = 2 ** 20;
const OUTAGES = { 'not-ready': 'is not ready', 'cordoned': 'is cordoned' } as Readonly<Record<string, string>>;

const most = (amounts: readonly number[]): number => amounts.reduce((a, b) => Math.max(a, b), 0);
const unitOn = ({ units }: Site, resource: string): NodeUnit => units.get(resource) as NodeUnit;

export function describeCompute(resource: string, amount: number): string {
  if (resource === 'memory') {
    return `${describeCharge(resource, amount < MEBIBYTE ? amount : amount - (amount % MEBIBYTE))} of memory`;
  }
  return resource === 'cpu' ? plural(Number(amount.toFixed(3)), 'CPU') : `room for ${plural(amount, 'pod')}`;
}

export class Room {
  private readonly where: string;
  private readonly steering: Steering;
  /** `cpu`, `memory` and `pods`. */
  private readonly compute: Counts;
  /** The nodes that take pods. */
  private readonly open: readonly Site[];

  constructor(
    spec: PodSpec,
    pools: readonly PoolFacts[],
    private readonly ground: Ground,
  ) {
    const requests = podRequests(spec);
    this.where = describePools(pools);
    this.steering = steeringOf(spec);
    this.compute = { cpu: requests.get('cpu') ?? 0, memory: requests.get('memory') ?? 0, pods: 1 };
    this.open = ground.sites.filter((site) => !this.closure(site));
  }

  /** Undefined if a node has room, or may have. */
  public explain(): Explanation | undefined {
    const { sites, devices, seesUse } = this.ground;
    const oversized = this.tooLarge();
    if (oversized || this.open.length === 0) {
      return oversized ?? this.nodesDown(sites);
    }
    const withDevices = this.open.filter((site) => !this.lackingDevice(site));
    if (!seesUse || withDevices.some((site) => !this.lackingCompute(site))) {
      return undefined;
    }
    const asksDevices = Object.keys(devices).length > 0;
    const lost = sites.filter((site) => this.wouldFitIfWell(site));
    if (withDevices.length > 0 && (asksDevices || lost.length === 0)) {
      return this.shortOfCompute(withDevices);
    }
    return lost.length > 0 ? this.nodesDown(lost) : this.shortOfDevices();
  }

  private amount(resource: string, count: number): string {
    return describeAmount(this.ground.units.find((unit) => unit.resource === resource)?.id ?? resource, count);
  }

  /** Why the node takes no such pod at all. */
  private closure({ outage, facts }: Site): string | undefined {
    const [taint] = untolerated(this.steering, facts.guards).map(describeTaint);
    const named = outage ? outage.detail : taint;
    return named ? `has the taint ${named}` : outage && OUTAGES[outage.cause];
  }

  private lackingDevice(site: Site): string | undefined {
    const { devices } = this.ground;
    return Object.keys(devices).find((resource) => unitOn(site, resource).free < devices[resource]);
  }

  private lackingCompute({ left }: Site): string | undefined {
    return Object.keys(this.compute).find((resource) => left[resource] < this.compute[resource]);
  }

  /** Only a node that is out of service, or advertises less than it has, can pass this and have no room. */
  private wouldFitIfWell(site: Site): boolean {
    const hasDevices = Object.entries(this.ground.devices).every(([resource, count]) => {
      const { capacity, inUse } = unitOn(site, resource);
      return capacity - inUse >= count;
    });
    return hasDevices && !this.lackingCompute(site);
  }

  private tooLarge(): Explanation | undefined {
    const { sites, devices } = this.ground;
    const explanation = (asked: string, largest: string): Explanation => ({
      cause: 'too-large',
      message: `it is larger than any node of ${this.where}`,
      facts: [`It asks for ${asked}, and the largest node that it selects has ${largest}.`],
      fix: `ask for at most ${largest} in each pod`,
    });
    for (const [resource, count] of Object.entries(devices)) {
      const largest = most(sites.map((site) => unitOn(site, resource).capacity));
      if (largest === 0 && this.open.length > 0) {
        return {
          cause: 'node-down',
          message: `no node of ${this.where} that it selects advertises ${resource}`,
          fix: `have the platform check the device plugin on ${listSome(
            this.open.map(({ name }) => name),
            3,
          )}`,
        };
      }
      if (largest > 0 && largest < count) {
        return explanation(this.amount(resource, count), this.amount(resource, largest));
      }
    }
    for (const resource of ['cpu', 'memory']) {
      const largest = most(sites.map(({ facts }) => facts.allocatable[resource] ?? Infinity));
      if (largest < this.compute[resource]) {
        return explanation(describeCompute(resource, this.compute[resource]), describeCompute(resource, largest));
      }
    }
    return undefined;
  }

  private faultOf(site: Site): string {
    const resource = this.lackingDevice(site) ?? '';
    const short = (): string => {
      const { advertised, capacity } = unitOn(site, resource);
      return `advertises ${advertised} of its ${this.amount(resource, capacity)}`;
    };
    return `${site.name} ${this.closure(site) ?? short()}`;
  }

  private nodesDown(lost: readonly Site[]): Explanation {
    const [resource] = Object.keys(this.ground.devices);
    const which = lost.length === 1 ? 'the node' : 'the nodes';
    return {
      cause: 'node-down',
      message: `${which} of ${this.where} that could take it ${lost.length === 1 ? 'is' : 'are'} out of service`,
      facts: [
        `${listSome(
          lost.map((site) => this.faultOf(site)),
          5,
        )}.`,
        ...(resource && this.open.length > 0 ? [this.askedAndFree(this.scarcest())] : []),
      ],
      fix: `the platform brings ${lost.length === 1 ? lost[0].name : 'one of them'} back into service`,
    };
  }

  private shortOfCompute(sites: readonly Site[]): Explanation {
    const shareOf = (site: Site): number =>
      Math.min(
        ...Object.entries(this.compute).map(([resource, asked]) =>
          asked > 0 ? (site.left[resource] ?? asked) / asked : 1,
        ),
      );
    const [nearest] = [...sites].sort((a, b) => shareOf(b) - shareOf(a));
    const resource = this.lackingCompute(nearest) as string;
    const [device] = Object.keys(this.ground.devices);
    const has = device
      ? `has ${this.amount(device, unitOn(nearest, device).free)} free, but`
      : 'comes nearest, and has';
    const left = describeCompute(resource, nearest.left[resource]);
    const noun = { cpu: 'CPU', memory: 'memory' }[resource] ?? 'room for pods';
    const mayAskLess = resource !== 'pods' && nearest.left[resource] > 0;
    return {
      cause: 'cpu-or-memory',
      message: `${noun} is short in ${this.where}`,
      facts: [
        `It asks for ${describeCompute(resource, this.compute[resource])}. ${nearest.name} ${has} only ${left} left.`,
      ],
      fix: `${mayAskLess ? `ask for at most ${left}, or ` : ''}a pod on ${nearest.name} ends`,
    };
  }

  /** The device that the most nodes lack. */
  private scarcest(): string {
    const { devices } = this.ground;
    const lackers = (resource: string): number =>
      this.open.filter((site) => unitOn(site, resource).free < devices[resource]).length;
    return Object.keys(devices).sort((a, b) => lackers(b) - lackers(a))[0];
  }

  private askedAndFree(resource: string): string {
    const free = this.open.map((site) => unitOn(site, resource).free);
    const capacity = sum(this.ground.sites.map((site) => unitOn(site, resource).capacity));
    const spread = sum(free) > most(free) ? `, at most ${most(free)} on one node` : '';
    const asked = this.amount(resource, this.ground.devices[resource]);
    return `It asks for ${asked}. Free: ${sum(free)} of ${capacity}${spread}.`;
  }

  private shortOfDevices(): Explanation {
    const resource = this.scarcest();
    const asked = this.ground.devices[resource];
    const freeOn = (site: Site): number => unitOn(site, resource).free;
    const isScattered = sum(this.open.map(freeOn)) >= asked;
    const largest = most(this.open.map(freeOn));
    const [nearest] = this.open
      .filter((site) => unitOn(site, resource).advertised >= asked)
      .sort((a, b) => freeOn(b) - freeOn(a));
    const holds = (isScattered && nearest ? [nearest] : this.ground.sites).flatMap(
      (site) => unitOn(site, resource).holds,
    );
    const closed = this.ground.sites.filter((site) => !this.open.includes(site));
    const fixes = [
      nearest
        ? `pods on ${nearest.name} give up ${this.amount(resource, asked - freeOn(nearest))}`
        : 'the platform adds a node',
      ...(largest > 0 ? [`it asks for at most ${largest}`] : []),
    ];
    return {
      cause: isScattered ? 'scattered' : 'pool-full',
      message: isScattered ? `what is free in ${this.where} is scattered` : `${this.where} is full`,
      facts: [
        this.askedAndFree(resource),
        ...(closed.length > 0
          ? [
              `${listSome(
                closed.map((site) => this.faultOf(site)),
                5,
              )}.`,
            ]
          : []),
      ],
      held: {
        resource,
        node: isScattered ? nearest?.name : undefined,
        by: totalled(holds.map(({ namespace, amount }) => ({ name: namespace, amount }))),
      },
      fix: fixes.join(', or '),
    };
  }
}
