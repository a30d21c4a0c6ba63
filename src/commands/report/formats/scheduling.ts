// Who gets a GPU.
import { Card, Line, paragraph, Section } from './blocks';
import { describePeriod } from '../../../model/loans';
import { describeAmount } from '../../../model/units';
import { without } from '../../../util/compare';
import { PoolReport, Report, UnitReport } from '../types';
import { describePool } from '../wording';

const QUEUES = {
  declared: "Pods wait in their tenant's queue. Idle GPUs are lent, and taken back for a guarantee.",
  external: 'Queues that the declaration does not make send pods here. The grants still cap them.',
};

export function schedulingSection({ scheduling, unknown }: Report): Section {
  const lost = unknown.tenants.length > 0 ? ` The grants of ${unknown.tenants.join(', ')} are unknown.` : '';
  return {
    id: 'scheduling',
    title: 'Scheduling',
    blocks: [
      paragraph(`A grant is a limit, and only a guarantee reserves GPUs. Neither separates tenants.${lost}`),
      { kind: 'cards', cards: scheduling.pools.map(poolCard) },
    ],
  };
}

function poolCard(pool: PoolReport): Card {
  const { name, units, holders, queues, gpu } = pool;
  const warning =
    (units.some(({ oversubscribed }) => oversubscribed > 0) && 'oversubscribed') ||
    (units.some(({ takers }) => takers.length > 0) && 'not capped') ||
    (units.some(({ unreachable }) => unreachable > 0) && 'not all granted');
  const heldBy: Line = holders.length > 0 ? { lead: 'Held by', items: holders } : 'No tenant holds it.';
  return {
    title: name,
    note: describePool(pool),
    mark: warning ? { text: warning, tone: 'warn' } : undefined,
    facts: [
      ...(gpu ? [] : [['Nodes', [heldBy]] as const]),
      ...units.map((unit) => [unit.resource, unitLines(unit)] as const),
      ...(queues ? [['Queues', [QUEUES[queues]]] as const] : []),
    ],
  };
}

function unitLines(unit: UnitReport): Line[] {
  const { id, meaning, capacity, granted, guaranteed, oversubscribed, unreachable, takersOfAll, grants, loans } = unit;
  const takersOfSome = without(unit.takers, takersOfAll);
  const lent = loans.map((loan) => `${loan.namespace} ${loan.amount} ${describePeriod(loan)} (${loan.name})`);
  const lines: Array<Line | false> = [
    `One unit is ${meaning}.`,
    `Capacity ${capacity}, granted ${granted}, guaranteed ${guaranteed}.`,
    oversubscribed > 0 && `Oversubscribed by ${describeAmount(id, oversubscribed)}: pods can wait while under quota.`,
    takersOfAll.length > 0 && { lead: 'No quota keeps these from taking them all', items: takersOfAll },
    takersOfSome.length > 0 && { lead: 'These can take more than they were granted', items: takersOfSome },
    unreachable > 0 && `No grant reaches ${describeAmount(id, unreachable)}.`,
    grants.length > 0 && { lead: 'Grants', items: grants.map((grant) => describeGrant(grant, capacity)) },
    lent.length > 0 && { lead: 'Loans, beyond the grants', items: lent },
  ];
  return lines.filter((line) => line !== false);
}

function describeGrant(grant: UnitReport['grants'][number], capacity: number): string {
  const { tenant, amount, guaranteed, group, order = [], split = {} } = grant;
  const parts = Object.entries(split).map(([namespace, part]) => `${part} for ${namespace}`);
  const notes = [...(guaranteed ? [`${guaranteed} guaranteed${group ? ' on the group' : ''}`] : []), ...parts];
  const cap = group
    ? `up to ${Math.min(amount, capacity)}, within its cap of ${amount} on group ${group}, ` +
      `which tries ${order.join(', then ')}`
    : amount;
  return `${tenant} ${cap}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}
