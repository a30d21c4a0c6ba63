import { takersOf } from './takers';
import { PoolReport, UnitReport } from './types';
import { profileMemoryGb } from '../../hardware/mig-geometry';
import { Counts } from '../../kube/object';
import { byGrant, guaranteedOnPool, guaranteeOf } from '../../model/groups';
import { mostByTenant } from '../../model/guarantees';
import { holdersOf, Holding, holdingsOf } from '../../model/holdings';
import { loansOf, withEveryLoan } from '../../model/loans';
import { isQueued } from '../../model/queues';
import { ClusterModel, PoolModel } from '../../model/types';
import { capacityOf, nodeCount, Unit, unitsOf } from '../../model/units';
import { Conformance } from '../../readings/conformance';
import { sum } from '../../util/collections';

export function poolsOf(conformance: Conformance): PoolReport[] {
  const { model } = conformance;
  return model.pools.map((pool) => ({
    name: pool.name,
    division: pool.division.kind,
    gpu: pool.gpu?.name,
    nodes: nodeCount(pool),
    gpusPerNode: pool.gpusPerNode,
    holders: holdersOf(model, pool).map(({ tenant }) => tenant.name),
    queues: pool.externalQueues ? 'external' : isQueued(model.settings, pool) ? 'declared' : undefined,
    units: unitsOf(pool).map((unit) => unitReport(conformance, pool, unit)),
  }));
}

function unitReport(conformance: Conformance, pool: PoolModel, unit: Unit): UnitReport {
  const { model, unrecorded } = conformance;
  const holdings = holdersOf(model, pool).filter(({ grant }) => grant.amounts[unit.id] > 0);
  const reachable = sum(holdersOf(withEveryLoan(model), pool).map(({ grant }) => grant.amounts[unit.id] ?? 0));
  const [capacity, granted] = [capacityOf(pool, unit), sum(mostByTenant(holdings, unit.id).values())];
  const guaranteedHere = (holding: Holding): Counts =>
    isQueued(model.settings, pool) ? guaranteedOnPool(model)(holding) : holding.grant.guaranteed;
  const takers = takersOf(conformance, pool, unit);
  return {
    id: unit.id,
    resource: unit.resource,
    meaning: meaningOf(pool, unit),
    capacity,
    granted,
    guaranteed: sum(holdings.map((holding) => guaranteedHere(holding)[unit.id] ?? 0)),
    oversubscribed: Math.max(0, granted - capacity),
    unreachable: takers.length + unrecorded.length > 0 ? 0 : Math.max(0, capacity - reachable),
    takers: takers.map(({ name }) => name),
    takersOfAll: takers.filter(({ takesAll }) => takesAll).map(({ name }) => name),
    grants: holdings.map((holding) => grantReport(model, holding, unit)),
    loans: loansOf(model)
      .filter((loan) => loan.pool === pool.name && loan.amounts[unit.id] > 0)
      .map(({ name, namespace, amounts, from, until }) => ({ name, namespace, amount: amounts[unit.id], from, until })),
  };
}

function grantReport(model: ClusterModel, { tenant, grant }: Holding, unit: Unit): UnitReport['grants'][number] {
  const { amounts, group, split } = grant;
  const parts = (group && byGrant(holdingsOf(model, tenant)).get(group.name)) ?? [];
  const shares = Object.entries(split ?? {}).map(([namespace, part]) => [namespace, part[unit.id] ?? 0] as const);
  return {
    tenant: tenant.name,
    amount: amounts[unit.id],
    guaranteed: guaranteeOf(grant)[unit.id] ?? 0,
    ...(group && { group: group.name, order: parts.map(({ pool }) => pool.name) }),
    ...(split && { split: Object.fromEntries(shares) }),
  };
}

function meaningOf({ gpu, division, sandboxRuntimeClass }: PoolModel, unit: Unit): string {
  const others = `up to ${(division.replicas ?? 1) - 1} more`;
  if (!gpu || unit.kind === 'extra') {
    return 'a device that its own plugin defines';
  }
  if (unit.kind === 'gpu') {
    return (
      `a whole ${gpu.name} with ${gpu.memoryGb} ` +
      `GB${sandboxRuntimeClass ? `, passed through to a ${sandboxRuntimeClass} sandbox` : ''}`
    );
  }
  if (unit.kind === 'slice') {
    const profile = gpu.mig?.profiles.find(({ name }) => name === unit.id);
    const slice =
      `a hardware partition of one ${gpu.name} with ${profileMemoryGb(unit.id)} GB and ` +
      `${profile?.computeSlices}/${gpu.mig?.computeSlices} of its compute`;
    return unit.shared ? `time on ${slice}, whose memory and faults are shared with ${others}` : slice;
  }
  return division.kind === 'mps'
    ? `1/${division.replicas} of one ${gpu.name}'s compute and ${gpu.memoryGb} GB, capped in software; ` +
        `its faults are shared with ${others}`
    : `time on one ${gpu.name}, with no memory of its own; the ${gpu.memoryGb} GB and faults are shared with ${others}`;
}
