import { takersOf } from './takers';
import { PoolReport, UnitReport } from './types';
import { profileMemoryGb } from '../../hardware/mig-geometry';
import { sum } from '../../model/collections';
import { grantedOnPool, guaranteedOnPool, guaranteeOf } from '../../model/groups';
import { holdersOf, Holding } from '../../model/holdings';
import { ClusterModel, Counts, PoolModel } from '../../model/types';
import { capacityOf, nodeCount, Unit, unitsOf } from '../../model/units';
import { Conformance } from '../conformance';

export function poolsOf(conformance: Conformance): PoolReport[] {
  const { model } = conformance;
  return model.pools.map((pool) => ({
    name: pool.name,
    division: pool.division.kind,
    gpu: pool.gpu?.name,
    nodes: nodeCount(pool),
    gpusPerNode: pool.gpusPerNode,
    units: unitsOf(pool).map((unit) => unitReport(model, pool, unit, takersOf(conformance, pool, unit))),
  }));
}

function unitReport(model: ClusterModel, pool: PoolModel, unit: Unit, takers: string[]): UnitReport {
  const holdings = holdersOf(model, pool).filter(({ grant }) => grant.amounts[unit.id] > 0);
  const grants = holdings.map(({ tenant, grant }) => (
    { tenant: tenant.name, amount: grant.amounts[unit.id], guaranteed: guaranteeOf(grant)[unit.id] ?? 0, ...(grant.group && { group: grant.group.name }) }
  ));
  const onPool = (part: (holding: Holding) => Counts): number => sum(holdings.map((holding) => part(holding)[unit.id] ?? 0));
  const [capacity, granted] = [capacityOf(pool, unit), onPool(grantedOnPool(model))];
  return {
    id: unit.id,
    resource: unit.resource,
    meaning: meaningOf(pool, unit),
    capacity,
    granted,
    guaranteed: onPool(guaranteedOnPool(model)),
    oversubscribed: Math.max(0, granted - capacity),
    unreachable: takers.length > 0 ? 0 : Math.max(0, capacity - sum(grants.map(({ amount }) => amount))),
    takers,
    grants,
  };
}

function meaningOf({ gpu, division, sandboxRuntimeClass }: PoolModel, unit: Unit): string {
  const others = `up to ${(division.replicas ?? 1) - 1} more`;
  if (!gpu || unit.kind === 'extra') {
    return 'a device that its own plugin defines';
  }
  if (unit.kind === 'gpu') {
    return `a whole ${gpu.name} with ${gpu.memoryGb} GB${sandboxRuntimeClass ? `, passed through to a ${sandboxRuntimeClass} sandbox` : ''}`;
  }
  if (unit.kind === 'slice') {
    const profile = gpu.mig?.profiles.find(({ name }) => name === unit.id);
    const slice = `a hardware partition of one ${gpu.name} with ${profileMemoryGb(unit.id)} GB and ${profile?.computeSlices}/${gpu.mig?.computeSlices} of its compute`;
    return unit.shared ? `time on ${slice}, whose memory and faults are shared with ${others}` : slice;
  }
  return division.kind === 'mps'
    ? `1/${division.replicas} of one ${gpu.name}'s compute and ${gpu.memoryGb} GB, capped in software; its faults are shared with ${others}`
    : `time on one ${gpu.name}, with no memory of its own; the ${gpu.memoryGb} GB and faults are shared with ${others}`;
}
