import { readFileSync } from 'fs';
import { join } from 'path';
import { ROOT } from './shell';
import { TenancyAssertions } from '../../src';
import { planOf } from '../../src/commands/plan';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { synth } from '../support/declare';
import { STRUCTS } from '../support/every-prop';

/** These declare nothing on a cluster. */
const OTHER_STRUCTS = {
  results: ['NamespaceMetadata', 'Placement', 'Warning'],
  workloads: ['CustomKind', 'PlaceOptions', 'PlacementOptions', 'PodRequest'],
  imports: ['FromManifestsOptions', 'GpuTenantAttributes', 'GrantAttributes'],
  // A file has a tenant's own props.
  files: ['TenantFileProps'],
};

/** Our objects' names are never hashed, so it changes nothing of ours. */
const WITHOUT_EFFECT = ['GpuClusterProps.disableResourceNameHashes'];

const CASES = Object.entries(STRUCTS).flatMap(([struct, { declare, usual, needs, changed }]) =>
  Object.entries(changed).map(([prop, value]) => {
    const before = { ...usual, ...needs?.[prop] };
    return { struct, name: `${struct}.${prop}`, sides: [before, { ...before, [prop]: value }], declare };
  }),
);

beforeAll(() => void jest.spyOn(console, 'warn').mockImplementation(() => {}));

test('each prop of the compiled API has a case', () => {
  const structs = Object.values<any>(JSON.parse(readFileSync(join(ROOT, '.jsii'), 'utf8')).types).filter(
    ({ datatype, name }) => datatype && !Object.values(OTHER_STRUCTS).flat().includes(name),
  );
  const props = structs.flatMap(({ name, properties = [] }) => properties.map((prop: any) => `${name}.${prop.name}`));
  const covered = CASES.filter(({ struct }) => struct !== 'Calls').map(({ name }) => name);
  expect([...covered, ...WITHOUT_EFFECT].sort()).toEqual(props.sort());
});

test.each(CASES)('a change to $name shows in the snapshot, and in the plan both ways', ({ sides, declare }) => {
  const [before, after] = sides.map(declare);
  expect(TenancyAssertions.fromCluster(after).snapshot()).not.toBe(TenancyAssertions.fromCluster(before).snapshot());
  const [old, current] = [before, after].map((cluster) => synthesizedFrom('output', synth(cluster)));
  expect(planOf(old, current).changes).not.toEqual([]);
  expect(planOf(current, old).changes).not.toEqual([]);
});
