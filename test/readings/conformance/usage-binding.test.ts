import { copyOf, objections, threeTenants, unanimous } from './presenters';
import { conformanceOf } from '../../../src/readings/conformance';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { find, newCluster, synth, team } from '../../support/declare';

const NAME = 'gpu-tenancy-usage';

function shared() {
  const cluster = newCluster({ shareUsage: true });
  team(cluster, 'ads', { viewerGroups: ['auditors'] });
  const search = team(cluster, 'search', { memberGroups: ['staff'], viewerGroups: ['auditors'] });
  search.addNamespace('search-prod', { adminGroups: ['on-call'] });
  return copyOf(synth(cluster));
}

function patched(objects: any[], patch: (binding: any) => unknown) {
  const copy = copyOf(objects);
  patch(find(copy, 'ClusterRoleBinding', NAME));
  return copy;
}

const differencesIn = (objects: any[]) => conformanceOf(synthesizedFrom('dist', objects)).differences;

test('one binding lists the people of every namespace, each once', () => {
  const { subjects } = find(shared(), 'ClusterRoleBinding', NAME);
  expect(subjects.map(({ name }: any) => name)).toEqual(['ads', 'auditors', 'on-call', 'search', 'staff']);
});

test('a further subject is looser for every tenant, a missing one is stricter, and their order is nothing', () => {
  const objects = shared();
  expect(differencesIn(patched(objects, ({ subjects }) => subjects.push({ kind: 'User', name: 'eve' })))).toMatchObject(
    [{ effect: 'looser', promise: 'access', tenants: ['ads', 'search'], problem: expect.stringContaining('User eve') }],
  );
  expect(differencesIn(patched(objects, ({ subjects }) => subjects.pop()))).toMatchObject([{ effect: 'stricter' }]);
  expect(differencesIn(patched(objects, ({ subjects }) => subjects.reverse()))).toEqual([]);
});

test('every presenter objects to a binding that gives a tenant another role', () => {
  const objects = threeTenants();
  const changed = patched(objects, (binding) => {
    binding.roleRef.name = 'cluster-admin';
    binding.subjects = [{ kind: 'Group', name: 'ads' }];
  });
  expect(objections(objects, changed)).toEqual(unanimous(true));
  expect(objections(objects, objects)).toEqual(unanimous(false));
});
