// What synthesis and the plan say about a change to a busy tenant. test/cluster/changes.test.ts has what the cluster
// does.
import { App, Size } from 'cdk8s';
import { Enforcement, PoolGroup } from '../../src';
import { planOf } from '../../src/commands/plan';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { Admission } from '../../src/workloads/admit';
import { TENANT_ADMIN } from '../../src/workloads/admit/requesters';
import { DECLARATIONS } from '../released/0.1.0/declarations';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

function changesBetween(before, after) {
  const [from, to] = [before, after].map((declare) => {
    const cluster = newCluster();
    declare(cluster);
    return synthesizedFrom('test', synth(cluster));
  });
  return planOf(from, to)
    .changes.filter(({ impact }) => impact !== 'harmless')
    .map(({ id, message }) => `${id}: ${message}`);
}

const holding = (pools, defaultPool?) => (cluster) => {
  const tenant = team(cluster);
  for (const pool of [wholePool(cluster, 'x'), wholePool(cluster, 'y')].filter(({ poolName }) =>
    pools.includes(poolName),
  )) {
    pool.grant(tenant, { gpus: 2, isDefault: pool.poolName === defaultPool });
  }
};

describe('the plan for a second grant', () => {
  test('is harmless where the first is the default', () => {
    expect(changesBetween(holding('x'), holding('xy', 'x'))).toEqual([]);
  });

  test('says which grant to mark where none is', () => {
    expect(changesBetween(holding('x'), holding('xy'))).toEqual([
      expect.stringMatching(/^placement-changed: .*mark its grant on pool x isDefault/),
    ]);
  });

  test('is refused under running pods where the new one is, since older pods would go uncounted', () => {
    expect(changesBetween(holding('x'), holding('xy', 'y'))).toContainEqual(
      expect.stringMatching(/^change-refused: its grant on x would not count .*mark its grant on x isDefault/),
    );
  });

  test('and its revocation asks nothing of the workloads that stay', () => {
    expect(changesBetween(holding('xy'), holding('x'))).toEqual([expect.stringMatching(/^grant-revoked: /)]);
  });
});

test.each([
  [{ suspended: true }, /^access-revoked: is suspended/],
  [{ allowDelegation: true }, /^exception-added: .*role bindings for outsiders/],
  [{ allowLongLivedTokens: true }, /^exception-added: .*long-lived tokens/],
  [{ allowedDrainBlockers: ['DAEMON_SET'] }, /^exception-added: .*DAEMON_SET/],
])('the plan names %j', (props, expected) => {
  expect(
    changesBetween(
      (cluster) => team(cluster),
      (cluster) => team(cluster, 'team', props),
    ),
  ).toEqual([expect.stringMatching(expected)]);
});

describe.each([
  { adminServiceAccounts: [{ name: 'ci', namespace: 'other' }] },
  { viewerUsers: ['system:serviceaccount:other:ci'] },
  { memberGroups: ['system:serviceaccounts:other'] },
])('%j', (props) => {
  const declare =
    (more = {}, both = {}) =>
    (cluster) => [team(cluster, 'team', { ...more, ...both }), team(cluster, 'other', both)];
  const warnings = (both) => {
    const cluster = newCluster();
    declare(props, both)(cluster);
    return cluster.warnings.map(({ id }) => id).filter((id) => id === 'account-of-outsider');
  };

  test('is a warning and a weakening, unless the two tenants trust each other', () => {
    expect([warnings({}), warnings({ trustDomain: 'staff' })]).toEqual([['account-of-outsider'], []]);
    expect(changesBetween(declare(), declare(props))).toEqual([
      expect.stringMatching(/^access-widened: new /),
      expect.stringMatching(/^trust-widened: tenant other can act as /),
    ]);
  });
});

test('a tenant cannot take the name of any object that we write in its namespace', () => {
  const checked = new Set();
  for (const declare of [DECLARATIONS.company, DECLARATIONS.queued, DECLARATIONS.dra]) {
    const output = synthesizedFrom('test', synth(declare(new App())));
    const admission = new Admission(output);
    for (const object of output.objects.filter(
      ({ metadata }) => metadata.namespace && metadata.labels['gpu-tenancy/tenant'],
    )) {
      const rulesFor = (name) =>
        admission
          .admit({ ...object, metadata: { name, namespace: object.metadata.namespace } }, TENANT_ADMIN)
          .refusals.map(({ rule }) => rule);
      expect(rulesFor(object.metadata.name)).toContain('reserved-name');
      expect(rulesFor('own')).not.toContain('reserved-name');
      checked.add(object.kind);
    }
  }
  expect([...checked].sort()).toEqual([
    'LimitRange',
    'LocalQueue',
    'NetworkPolicy',
    'ResourceClaimTemplate',
    'ResourceQuota',
    'RoleBinding',
  ]);
});

test('a cap on memory limits comes with a default that fits it', () => {
  const defaultsFor = (quota) => {
    const cluster = newCluster();
    team(cluster, 'team', { quota });
    const [limits] = find(synth(cluster), 'LimitRange', 'team-defaults').spec.limits;
    return [limits.defaultRequest.memory, limits.default.memory];
  };
  expect(defaultsFor({ memoryLimit: Size.gibibytes(8) })).toEqual(['128Mi', '1Gi']);
  expect(defaultsFor({ memoryLimit: Size.mebibytes(64) })).toEqual(['64Mi', '64Mi']);
  expect(
    defaultsFor({ memory: Size.gibibytes(8), defaultMemoryRequest: Size.gibibytes(2), memoryLimit: Size.gibibytes(8) }),
  ).toEqual(['2Gi', '2Gi']);
});

test.each([
  [{ quota: { defaultMemoryLimit: Size.gibibytes(1) } }, /memoryLimit is not; set that too/],
  [{ quota: { memoryLimit: Size.gibibytes(1), defaultMemoryLimit: Size.gibibytes(2) } }, /must lie between/],
  [{ suspended: true, adoption: { admission: Enforcement.WARN } }, /admission is what suspends a tenant/],
  [{ allowedNetworkAnnotations: ['example.com/note'] }, /which admission does not refuse/],
  [{ allowedDrainBlockers: ['ALL'] }, /CORDON_TOLERATION/],
])('bad props %# are refused with their fix', (props, expected) => {
  expect(() => team(newCluster(), 'team', props)).toThrow(expected);
});

test("the plan says that the split of a group is refused under running pods, since its pods may carry either pool's class", () => {
  const grouped = (cluster) =>
    new PoolGroup(cluster, 'both', { pools: ['x', 'y'].map((name) => wholePool(cluster, name)) }).grant(team(cluster), {
      gpus: 2,
    });
  expect(changesBetween(grouped, holding('xy', 'x'))).toContainEqual(
    expect.stringMatching(/^change-refused: its grant on y would not count .* the class of pool x/),
  );
});
