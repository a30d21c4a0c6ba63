import { assertionsOn, copyOf, objections, threeTenants, throws, unanimous } from './presenters';
import { reportOn } from '../../../src/commands/report';
import { kindOf, KINDS } from '../../../src/kube/kinds';
import { Shape } from '../../../src/kube/shapes/shape';
import { conformanceOf, driftFrom } from '../../../src/readings/conformance';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { uniqueBy } from '../../../src/util/collections';
import { pathText } from '../../../src/util/data';
import { find } from '../../support/declare';

const ORIGINAL = threeTenants();
const DIST = synthesizedFrom('dist', ORIGINAL);

/** For each field that a shape names, a value in which that field alone has the wrong type. */
function spoilt(shape: Shape): Array<{ path: Array<string | number>; value: unknown }> {
  if (typeof shape === 'string') {
    return shape === 'any' ? [] : [{ path: [], value: [[]] }];
  }
  const isList = Array.isArray(shape);
  const inner = Object.entries(shape).flatMap(([key, part]) =>
    spoilt(part).map(({ path, value }) => ({
      path: [isList ? 0 : key, ...path],
      value: isList ? [value] : { [key]: value },
    })),
  );
  return [{ path: [], value: 7 }, ...inner];
}

/** The reader of files judges the metadata. */
const spoiltBodies = (shape: Shape) => spoilt(shape).filter(({ path }) => path.length > 0 && path[0] !== 'metadata');

const cannotBeRead = (name: string, path: Array<string | number>) => ({
  object: { name },
  effect: 'unknown',
  field: pathText(path),
  problem: expect.stringContaining(`cannot be read, since ${pathText(path)} must be`),
});

const OURS = uniqueBy(
  ORIGINAL.filter((object: any) => kindOf(object) && !object.metadata.labels['gpu-tenancy/record']),
  ({ kind }: any) => kind,
).filter((object: any) => spoiltBodies(KINDS[kindOf(object)!].shape).length > 0);

test.each<any>(OURS)('whichever field of our $kind is malformed, its effect is unknown', (object) => {
  for (const { path, value } of spoiltBodies(KINDS[kindOf(object)!].shape)) {
    const objects = ORIGINAL.map((one: any) => (one === object ? { ...one, ...(value as object) } : one));
    const patched = { model: DIST.model, objects };
    const expected = [cannotBeRead(object.metadata.name, path)];
    expect(conformanceOf(patched).differences).toMatchObject(expected);
    expect(driftFrom(DIST, objects)).toMatchObject(expected);
    expect(driftFrom(patched, ORIGINAL)).toMatchObject(expected);
  }
});

test.each([
  'RoleBinding',
  'ClusterRoleBinding',
  'NetworkPolicy',
  'NodeFeatureRule',
  'NodePool',
  'Node',
  'ResourceQuota',
  'LimitRange',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
] as const)('so is that of a malformed %s that is not ours', (kind) => {
  const { group, versions, clusterWide, shape } = KINDS[kind];
  const apiVersion = [group, versions[0]].filter(Boolean).join('/');
  const metadata = { name: 'extra', namespace: clusterWide ? undefined : 'search' };
  const { path, value } = spoiltBodies(shape).at(-1)!;
  const objects = [...ORIGINAL, { apiVersion, kind, metadata, ...(value as object) }];
  expect(conformanceOf({ model: DIST.model, objects }).differences).toMatchObject([cannotBeRead('extra', path)]);
});

test("a team's workload beside the output is no fault for a variable that Flux fills in later", () => {
  const metadata = { name: 'web', namespace: 'search' };
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { replicas: '${REPLICAS}' } };
  const { differences, objects } = conformanceOf({ model: DIST.model, objects: [...ORIGINAL, deployment] });
  expect(objects.malformed.size).toBe(1);
  expect(differences).toEqual([]);
});

test.each<[string, string, object]>([
  ['LimitRange', 'search-defaults', { spec: { limits: 'none' } }],
  ['NetworkPolicy', 'search-allow', { spec: { podSelector: {}, policyTypes: ['Ingress'], ingress: { from: [] } } }],
  ['RoleBinding', 'search-admins', { subjects: { kind: 'User', name: 'eve' } }],
  ['NodeFeatureRule', 'gpu-tenancy-pool-pool', { spec: { rules: {} } }],
])('a malformed %s is never taken for a stricter one', (kind, name, fields) => {
  const objects = copyOf(ORIGINAL);
  Object.assign(find(objects, kind, name), fields);
  expect(objections(ORIGINAL, objects)).toEqual(unanimous(true));
  expect(throws(() => assertionsOn(objects).cannotReach('search', 'fraud'))).toBe(true);
});

test('the report vouches for no isolation beside a binding that cannot be read', () => {
  const binding = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: 'extra' },
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'Group', name: 'search' }, null],
  };
  const reliesOn = (objects: any[]) => reportOn(synthesizedFrom('dist', objects)).report.verdict.reliesOn;
  expect(reliesOn(ORIGINAL)).toBe('device');
  expect(reliesOn([...ORIGINAL, binding])).toBe('placement-only');
});
