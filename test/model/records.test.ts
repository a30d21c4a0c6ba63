import { readFileSync } from 'fs';
import { join } from 'path';
import { tenantRecord } from '../../src/model/records';
import { findingsOf } from '../../src/model/rules';
import { readModel } from '../../src/releases/records';
import { find, newCluster, synth, team } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const readme = () => plain(synth(loadExample('readme').clusters[0]));
const recordOf = (objects: any[], name: string) =>
  objects.find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === name).data;

test.each(EXAMPLES)('the output of the %s example gives its declaration back whole', (name) => {
  for (const cluster of loadExample(name).clusters) {
    expect(readModel(synth(cluster).reverse())).toEqual(plain(cluster._declaration.model()));
  }
});

test('records of format 1 stay readable', () => {
  // Written by the first release. Never regenerate it: a change that breaks this test needs a migration.
  const model = readModel(JSON.parse(readFileSync(join(__dirname, 'format-1.json'), 'utf8')))!;
  expect(model.pools.map(({ name, division, tainted }) => [name, division.kind, tainted])).toEqual([
    ['dev', 'time-sliced', true],
    ['fraud', 'whole', true],
    ['inference', 'mig', true],
  ]);
  expect(model.tenants[1]).toMatchObject({
    name: 'search',
    trustDomain: 'staff',
    admins: { groups: ['search'], users: [] },
    enforcement: { admission: 'DENY', network: true },
    grants: [
      { pool: 'dev', amounts: { shares: 8 } },
      { pool: 'inference', amounts: { '1g.10gb': 4 } },
    ],
  });
  expect(findingsOf(model)).toEqual([]);
});

test.each([
  ['a later format', '{"formatVersion":4,"spec":{}}', /gpu-tenancy-pool-dev: its record has format 4 .* upgrade/],
  ['a format that never was', '{"formatVersion":0,"spec":{}}', /its record has format 0/],
  ['broken JSON', '{', /its pool record is damaged/],
  ['missing fields', '{"formatVersion":1,"spec":{"name":"dev"}}', /its pool record is damaged/],
])('%s is refused', (_, record, message) => {
  const objects = readme();
  recordOf(objects, 'gpu-tenancy-pool-dev')['record.json'] = record;
  expect(() => readModel(objects)).toThrow(message);
});

test('no records give no model; part of a cluster, or two clusters, an error', () => {
  const objects = readme();
  expect(readModel(objects.filter(({ kind }: any) => kind === 'Namespace'))).toBeUndefined();
  expect(() => readModel(objects.filter(({ kind }: any) => kind === 'ResourceQuota'))).toThrow(/give the whole output/);
  expect(() => readModel([...objects, ...objects])).toThrow(/several clusters/);
});

test('a look-alike without the label that admission protects is no record', () => {
  const forged = {
    kind: 'ConfigMap',
    metadata: { name: 'forged', labels: { 'gpu-tenancy/record': 'cluster' } },
    data: { 'record.json': '{' },
  };
  expect(readModel([...readme(), forged])).toEqual(readModel(readme()));
});

test.each([
  { allowNodePorts: true, namespaceLabels: { suspended: 'yes' } },
  { suspended: true },
  { allowedCsiDrivers: ['nfs.csi.k8s.io'] },
  { memberGroups: ['staff'] },
])('a tenant with %j has a record of format 3, which reads back', (props) => {
  const cluster = newCluster();
  team(cluster, 'team', props);
  const objects = synth(cluster);
  const stored = find(objects, 'ResourceQuota', 'team-quota').metadata.annotations['gpu-tenancy/record'];
  expect(JSON.parse(stored).formatVersion).toBe(3);
  expect(tenantRecord(readModel(objects).tenants[0])).toBe(stored);
});
