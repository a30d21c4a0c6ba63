// Capacity that the pools have lost.
import { describeAmount } from '../../../model/units';
import { unkeptGuarantees } from '../../../readings/estate/capacity/losses';
import { NodeStock, PoolStock, stockOf } from '../../../readings/estate/capacity/stock';
import { nodeRef } from '../../../readings/estate/snapshot/nodes';
import { ClusterView } from '../../../readings/estate/view';
import { plural, sum } from '../../../util/collections';
import { AuditFinding, finding } from '../findings';

export function* deadNodeFindings(view: ClusterView): Iterable<AuditFinding> {
  for (const stock of stockOf(view).pools) {
    const dead = stock.nodes.filter(({ outage }) => outage?.cause === 'not-ready');
    if (dead.length > 0) {
      const where = stock.pool ? `in pool ${stock.name}` : `among those with ${stock.name}`;
      const lost = lostOn(stock, dead);
      const some = `${dead.length} of ${plural(stock.nodes.length, 'node')} ${dead.length === 1 ? 'is' : 'are'}`;
      yield finding(
        'node-not-ready',
        dead.map(nodeRef),
        `${some} not Ready ${where}` + (lost && `, which takes away ${lost}`),
        'read their conditions with kubectl describe node, and repair or replace them',
      );
    }
  }
}

function lostOn({ units }: PoolStock, nodes: readonly NodeStock[]): string {
  return units
    .map(({ id, resource }) => ({ id, lost: sum(nodes.map((node) => node.units.get(resource)?.capacity ?? 0)) }))
    .filter(({ lost }) => lost > 0)
    .map(({ id, lost }) => describeAmount(id, lost))
    .join(', ');
}

export function* guaranteeFindings(view: ClusterView): Iterable<AuditFinding> {
  const stocks = new Map(stockOf(view).pools.map((stock) => [stock.pool, stock]));
  for (const { tenant, on, pools, unit, guaranteed, needed, left, isQueued } of unkeptGuarantees(view)) {
    const isImpaired = ({ outage, units }: NodeStock): boolean =>
      outage !== undefined || (units.get(unit.resource)?.advertised ?? 0) < (units.get(unit.resource)?.capacity ?? 0);
    const impaired = pools.flatMap((pool) => stocks.get(pool)?.nodes ?? []).filter(isImpaired);
    const lowered = isQueued ? 'guarantees' : "others' grants or the guarantee";
    const others = `others ${isQueued ? 'are guaranteed' : 'may take'} ${needed - guaranteed}`;
    yield finding(
      'guarantee-unkept',
      impaired.map(nodeRef),
      `tenant ${tenant.name} is guaranteed ${describeAmount(unit.id, guaranteed)} on ${on}, ` +
        `but the nodes that take pods have ${left}${needed > guaranteed ? `, and ${others}` : ''}`,
      `bring back ${describeAmount(unit.id, needed - left)}, or lower the ${lowered}; ` +
        `gpu-tenancy usage --pool ${on} says what is wrong with each node`,
    );
  }
}
