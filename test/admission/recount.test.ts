import { PLATFORM, StandIn } from './stand-in';
import { Allocation, PoolGroup } from '../../src';
import { patch } from '../../src/admission/probes/probe';
import { holdingsOf } from '../../src/model/holdings';
import { lapsesBetween, ledgerOf } from '../../src/model/ledger';
import { ANNOTATIONS } from '../../src/model/names';
import { chooser, ROCE } from '../cluster/fixtures/random-changes';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

/** A tenant with some of five pools, alone or in a group. DRA has no groups, and counts by name only RDMA. */
function randomTenant(allocation: Allocation, { below }: ReturnType<typeof chooser>) {
  const cluster = newCluster({ allocation });
  const tenant = team(cluster);
  const pools = ['v', 'w', 'x', 'y', 'z']
    .filter(() => below(3) > 0)
    .map((name) => wholePool(cluster, name, { extraResources: { [ROCE]: 4 } }));
  const amounts = () => ({ gpus: 1, extraResources: below(3) > 0 ? { [ROCE]: 1 } : undefined });
  const grouped = allocation === Allocation.DRA ? [] : pools.splice(below(3), below(4));
  if (grouped.length > 0) {
    new PoolGroup(cluster, 'any', { pools: grouped }).grant(tenant, amounts());
  }
  const favoured = below(4);
  pools.forEach((pool, index) => pool.grant(tenant, { ...amounts(), isDefault: index === favoured }));

  const objects = synth(cluster);
  const model = cluster._declaration.model();
  const ledger = ledgerOf(model.settings, holdingsOf(model, model.tenants[0]));
  return { objects, ledger, quota: find(objects, 'ResourceQuota', 'team-quota') };
}

test.each([Allocation.DEVICE_PLUGIN, Allocation.DRA])(
  'with %s, the policy finds in two abridged ledgers the lapses that plan finds in the whole ones',
  (allocation) => {
    const choose = chooser(1);
    const tenants = Array.from({ length: 16 }, () => randomTenant(allocation, choose));
    const outcomes = new Set<boolean>();
    for (const before of tenants) {
      const used = Object.fromEntries(before.ledger.flatMap(({ keys }) => keys).map((key) => [key, '1']));
      const server = new StandIn(before.objects).given({ ...before.quota, status: { used } });
      for (const after of tenants) {
        const annotations = { [ANNOTATIONS.ledger]: after.quota.metadata.annotations[ANNOTATIONS.ledger] };
        const { refusals } = server.send(patch(before.quota, { metadata: { annotations } }), PLATFORM);
        const named = refusals.flatMap(
          ({ message }) => /counting of (.*) as it/.exec(message)?.[1].split(' and ') ?? [],
        );
        const lapsing = new Set(lapsesBetween(before.ledger, after.ledger).map(({ to }) => to.grant));
        expect(named.sort()).toEqual([...lapsing].sort());
        outcomes.add(named.length > 0);
      }
    }
    expect(outcomes.size).toBe(2);
  },
);
