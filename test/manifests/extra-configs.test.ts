import { load } from 'js-yaml';
import { planOf } from '../../src/commands/plan';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { find, newCluster, synth, wholePool } from '../support/declare';

const SHARED = { version: 'v1', sharing: { timeSlicing: { resources: [{ name: 'nvidia.com/gpu', replicas: 4 }] } } };
const SLICES = [{ 'devices': 'all', 'mig-enabled': true, 'mig-devices': { '1g.10gb': 7 } }];

test("configs of the user's own stand beside ours in both ConfigMaps", () => {
  const cluster = newCluster({
    operator: { extraPluginConfigs: { t4: SHARED }, extraMigConfigs: { 'all-1g.10gb': SLICES } },
  });
  wholePool(cluster);
  const { devicePlugin, migManager } = cluster.operatorValues;
  const [plugin, mig] = [devicePlugin, migManager].map(
    ({ config }) => find(synth(cluster), 'ConfigMap', config.name).data,
  );
  expect(Object.keys(plugin).sort()).toEqual(['t4', 'unshared']);
  expect(load(plugin.t4)).toEqual(SHARED);
  expect((load(mig['config.yaml']) as any)['mig-configs']).toEqual({
    'all-1g.10gb': SLICES,
    'all-disabled': expect.anything(),
  });
});

test.each([
  [{ extraPluginConfigs: { unshared: SHARED } }, 'which the library always writes'],
  [{ extraPluginConfigs: { 'no label': SHARED } }, '[invalid-name]'],
  [{ extraPluginConfigs: { t4: 'version: v1' } }, 'use a plain object'],
  [{ extraMigConfigs: { small: SLICES[0] } }, 'use a list of entries'],
])('%j is refused', (operator, message) => {
  expect(() => newCluster({ operator })).toThrow(message);
});

test('a plan says that such a key goes', () => {
  const [old, current] = [{ t4: SHARED }, {}].map((extraPluginConfigs) =>
    synthesizedFrom('dist', synth(newCluster({ operator: { extraPluginConfigs } }))),
  );
  expect(JSON.stringify(planOf(old, current).changes)).toMatch(/config-key-removed.*extraPluginConfigs loses t4/);
  expect(JSON.stringify(planOf(current, old).changes)).not.toContain('config-key-removed');
});
