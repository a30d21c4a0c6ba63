import { GpuTenantProps } from '../../../src';
import { planOf } from '../../../src/commands/plan';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { find, newCluster, synth, team } from '../../support/declare';

function objectsOf(tenants: Record<string, GpuTenantProps>) {
  const cluster = newCluster();
  Object.entries(tenants).forEach(([name, props]) => team(cluster, name, props));
  return synth(cluster);
}

const messages = (id: string, before: any[], after: any[]) =>
  planOf(synthesizedFrom('old', before), synthesizedFrom('new', after))
    .changes.filter((change) => change.id === id)
    .map(({ message }) => message);

test.each<[GpuTenantProps, number]>([
  [{ adminGroups: ['strangers'] }, 1],
  [{ adminGroups: ['a', 'strangers'] }, 0],
  [{ adminGroups: ['leads'], memberGroups: ['a'] }, 0],
  [{ adminGroups: [] }, 0],
])('a tenant whose people become %j draws %i warnings', (props, count) => {
  expect(messages('name-reused', objectsOf({ a: {} }), objectsOf({ a: props }))).toHaveLength(count);
});

test('a new tenant draws one only where the Namespace of an earlier one is left', () => {
  const [without, withIt] = [objectsOf({}), objectsOf({ a: {} })];
  expect(messages('name-reused', without, withIt)).toEqual([]);
  expect(messages('name-reused', [...without, find(withIt, 'Namespace', 'a')], withIt)).toEqual([
    expect.stringContaining('namespace a is left from an earlier tenant a'),
  ]);
});

test('the removal of a tenant says what a later one would inherit', () => {
  expect(messages('tenant-removed', objectsOf({ a: {} }), objectsOf({}))).toEqual([
    expect.stringContaining('a later tenant of that name would inherit'),
  ]);
});
