import { ApiObject, JsonPatch } from 'cdk8s';
import { changesOf, output, patch, remove } from './support';
import { Allocation, GpuCluster } from '../../../src';
import { planOf } from '../../../src/commands/plan';
import { conformanceOf } from '../../../src/readings/conformance';
import { digestOf } from '../../../src/util/digest';
import { find, newCluster, team, wholePool } from '../../support/declare';
import { deployment, template } from '../check/manifests';

type Edit = (cluster: GpuCluster) => unknown;

const GPU_QUOTA = '/spec/hard/requests.nvidia.com~1gpu';
const patched =
  (kind: string, name: string, operation: JsonPatch): Edit =>
  (cluster) =>
    patch(cluster, kind, name, operation);
const removed =
  (kind: string, name: string): Edit =>
  (cluster) =>
    remove(cluster, kind, name);
const added =
  (apiVersion: string, kind: string, fields: object = {}): Edit =>
  (cluster) =>
    new ApiObject(cluster, 'extra', { apiVersion, kind, metadata: { name: 'extra', namespace: 'team' }, ...fields });

const TENANT_EDITS: Array<[string, Edit, string, string]> = [
  [
    'a raised quota',
    patched('ResourceQuota', 'team-quota', JsonPatch.replace(GPU_QUOTA, '64')),
    'object-patched',
    'has 64 for requests.nvidia.com/gpu',
  ],
  [
    'a quota without its GPUs',
    patched('ResourceQuota', 'team-quota', JsonPatch.remove(GPU_QUOTA)),
    'object-patched',
    'has no cap for requests.nvidia.com/gpu',
  ],
  [
    'a scoped quota',
    patched('ResourceQuota', 'team-quota', JsonPatch.add('/spec/scopes', ['Terminating'])),
    'object-patched',
    'Terminating',
  ],
  [
    'an allow-all rule',
    patched('NetworkPolicy', 'team-allow', JsonPatch.add('/spec/ingress/-', {})),
    'network-opened',
    'ingress from anywhere on every port',
  ],
  [
    'a default-deny for some pods',
    patched('NetworkPolicy', 'team-default-deny', JsonPatch.add('/spec/podSelector/matchLabels', { a: 'b' })),
    'object-patched',
    'has the spec',
  ],
  ['no default-deny', removed('NetworkPolicy', 'team-default-deny'), 'object-patched', 'not among the manifests'],
  [
    "a policy of one's own",
    added('networking.k8s.io/v1', 'NetworkPolicy', {
      spec: { podSelector: {}, ingress: [{ from: [{ namespaceSelector: {} }] }] },
    }),
    'network-opened',
    'every namespace',
  ],
  ["another dialect's policy", added('projectcalico.org/v3', 'NetworkPolicy'), 'object-unjudged', 'is new'],
  [
    'privileged pods',
    patched(
      'Namespace',
      'team',
      JsonPatch.replace('/metadata/labels/pod-security.kubernetes.io~1enforce', 'privileged'),
    ),
    'object-patched',
    'has privileged',
  ],
  [
    'admission off',
    patched('Namespace', 'team', JsonPatch.add('/metadata/labels/gpu-tenancy~1admission', 'off')),
    'object-patched',
    'has off',
  ],
  [
    'another pool',
    patched('Namespace', 'team', JsonPatch.replace('/metadata/annotations/gpu-tenancy~1pools', 'other|')),
    'object-patched',
    'opens pool other',
  ],
  [
    'an exception in an annotation',
    patched('Namespace', 'team', JsonPatch.add('/metadata/annotations/gpu-tenancy~1rules', 'node-ports')),
    'object-patched',
    'gpu-tenancy/rules',
  ],
  [
    'another admin',
    patched('RoleBinding', 'team-admins', JsonPatch.add('/subjects/-', { kind: 'User', name: 'eve' })),
    'object-patched',
    'ClusterRole admin to User eve',
  ],
  ["a binding of one's own", added('rbac.authorization.k8s.io/v1', 'RoleBinding'), 'object-unjudged', 'is new'],
];

const OTHER_EDITS: Array<[string, Edit, string, string]> = [
  [
    'a removed policy',
    removed('ValidatingAdmissionPolicy', 'gpu-tenancy-pods'),
    'guard-removed',
    'the declaration needs it',
  ],
  [
    'a removed binding',
    removed('ValidatingAdmissionPolicyBinding', 'gpu-tenancy-pods'),
    'guard-removed',
    'the declaration needs it',
  ],
  [
    'a patched policy',
    patched('ValidatingAdmissionPolicy', 'gpu-tenancy-pods', JsonPatch.remove('/spec/validations/0')),
    'guard-changed',
    'its spec was patched',
  ],
  [
    'a binding that warns',
    patched(
      'ValidatingAdmissionPolicyBinding',
      'gpu-tenancy-pods',
      JsonPatch.replace('/spec/validationActions', ['Warn']),
    ),
    'guard-changed',
    'spec',
  ],
  [
    'a rule without its taint',
    patched('NodeFeatureRule', 'gpu-tenancy-pool-pool', JsonPatch.remove('/spec/rules/0/taints')),
    'object-patched',
    'does not set the taint',
  ],
  ['a removed rule', removed('NodeFeatureRule', 'gpu-tenancy-pool-pool'), 'object-patched', 'not among the manifests'],
  [
    'lost prune protection',
    patched('Namespace', 'team', JsonPatch.remove('/metadata/annotations/kustomize.toolkit.fluxcd.io~1prune')),
    'object-patched',
    'prune',
  ],
  [
    'a config edited in place',
    patched('ConfigMap', 'gpu-tenancy-device-plugin', JsonPatch.replace('/data/unshared', 'version: v1')),
    'object-patched',
    'same key',
  ],
  [
    'a missing config',
    patched('ConfigMap', 'gpu-tenancy-device-plugin', JsonPatch.remove('/data/unshared')),
    'object-patched',
    'lacks the config',
  ],
];

const weakening = (id: string, text: string) =>
  expect.objectContaining({ id, impact: 'weakening', message: expect.stringContaining(text) });

test.each([...TENANT_EDITS, ...OTHER_EDITS])(
  '%s is weakening, alone or beside a declared change',
  (_, edit, id, text) => {
    for (const gpus of [1, 2]) {
      const changes = changesOf((cluster, after) => {
        wholePool(cluster).grant(team(cluster), { gpus: after ? gpus : 1 });
        return after && edit(cluster);
      });
      expect(changes).toContainEqual(weakening(id, text));
    }
  },
);

test.each(TENANT_EDITS)('%s is found on a new tenant too', (_, edit, id, text) => {
  const changes = changesOf((cluster, after) => {
    const pool = wholePool(cluster);
    return after && [pool.grant(team(cluster), { gpus: 1 }), edit(cluster)];
  });
  expect(changes).toContainEqual(weakening(id, text));
});

test('a patch to the labels that are required of an external Namespace is found on a new tenant', () => {
  const labels = JsonPatch.replace(
    '/metadata/annotations/gpu-tenancy~1namespace-labels',
    'gpu-tenancy/tenant=team,pod-security.kubernetes.io/enforce=privileged',
  );
  const changes = changesOf(
    (cluster, after) =>
      after &&
      team(cluster, 'team', { createNamespace: false }) &&
      patch(cluster, 'ResourceQuota', 'team-quota', labels),
  );
  expect(changes).toContainEqual(weakening('object-patched', 'has privileged'));
});

test('a patch that was there before is no change, and its end is one', () => {
  const declare = (isPatched: (after: boolean) => boolean) =>
    changesOf((cluster, after) => {
      wholePool(cluster).grant(team(cluster), { gpus: 1 });
      return isPatched(after) && patch(cluster, 'ResourceQuota', 'team-quota', JsonPatch.add('/spec/hard/pods', '5'));
    });
  expect(declare(() => true)).toEqual([]);
  expect(declare((after) => !after)).toEqual([weakening('object-patched', 'this patch ends')]);
});

test('a stricter patch weakens nothing until it is eased, and disrupts only a tenant that exists', () => {
  const capping = (before: string | undefined, cap: string, exists = true) =>
    changesOf((cluster, after) => {
      const pods = after ? cap : before;
      return (
        (after || exists) &&
        team(cluster) &&
        pods &&
        patch(cluster, 'ResourceQuota', 'team-quota', JsonPatch.add('/spec/hard/pods', pods))
      );
    })
      .filter(({ message }) => message.includes('for pods'))
      .map(({ impact }) => impact);
  expect([capping(undefined, '5'), capping('5', '4'), capping('5', '6'), capping(undefined, '5', false)]).toEqual([
    ['disruptive'],
    ['disruptive'],
    ['weakening'],
    ['harmless'],
  ]);
});

test('a patch that the declaration takes over is no weakening', () => {
  const changes = changesOf(
    (cluster, after) =>
      team(cluster, 'team', { quota: after ? { objects: { pods: 5 } } : {} }) &&
      (after || patch(cluster, 'ResourceQuota', 'team-quota', JsonPatch.add('/spec/hard/pods', '5'))),
  );
  expect(changes.map(({ id }) => id)).toEqual(['quota-shrinks']);
});

test('a policy that changes with the declaration is no patch', () => {
  const changes = changesOf(
    (cluster, after) => after && wholePool(cluster, 'pool', { extraResources: { 'rdma/hca': 1 } }),
  );
  expect(changes.filter(({ impact }) => impact !== 'harmless')).toEqual([]);
});

test("a path that opens for more of the tenant's pods is weakening", () => {
  const policy = (podSelector: object) =>
    added('networking.k8s.io/v1', 'NetworkPolicy', { spec: { podSelector, ingress: [{}] } });
  const changes = changesOf(
    (cluster, after) => team(cluster) && policy(after ? {} : { matchLabels: { app: 'web' } })(cluster),
  );
  expect(changes).toContainEqual(weakening('network-opened', 'ingress from anywhere on every port'));
});

test('a guard that arrives without a change of settings may refuse more', () => {
  const changes = changesOf(
    (cluster, after) => after || remove(cluster, 'ValidatingAdmissionPolicyBinding', 'gpu-tenancy-services'),
  );
  expect(changes.map(({ id }) => id)).toEqual(['control-tightened']);
});

test('a release that only words a refusal differently is harmless', () => {
  const before = output(newCluster());
  const after = JSON.parse(JSON.stringify(before));
  const policy = after.objects.find(({ kind }: any) => kind === 'ValidatingAdmissionPolicy');
  policy.spec.validations[0].message = 'no';
  policy.metadata.annotations['gpu-tenancy/digest'] = digestOf(policy.spec);
  expect(planOf(before, after).changes.map(({ impact }) => impact)).toEqual(['harmless']);
});

test('a patched policy is found on a first install too', () => {
  const cluster = newCluster();
  patch(cluster, 'ValidatingAdmissionPolicy', 'gpu-tenancy-pods', JsonPatch.remove('/spec/validations/0'));
  expect(planOf(undefined, output(cluster)).changes).toContainEqual(weakening('guard-changed', 'was patched'));
});

test('a policy cannot hide a patch by dropping its digest', () => {
  const cluster = newCluster();
  patch(
    cluster,
    'ValidatingAdmissionPolicy',
    'gpu-tenancy-pods',
    JsonPatch.remove('/spec/validations/0'),
    JsonPatch.remove('/metadata/annotations/gpu-tenancy~1digest'),
  );
  expect(planOf(undefined, output(cluster)).changes).toContainEqual(
    weakening('guard-changed', 'lost its gpu-tenancy/digest'),
  );
});

test.each([Allocation.DEVICE_PLUGIN, Allocation.DRA])(
  'under %s, dropping any cap of a quota is weakening',
  (allocation) => {
    const cluster = newCluster({ allocation, kubernetesVersion: '1.34' });
    wholePool(cluster).grant(team(cluster), { gpus: 1 });
    wholePool(cluster, 'other').grant(team(cluster, 'neighbour'), { gpus: 1 });
    const before = output(cluster);
    expect(conformanceOf(before).differences).toEqual([]);
    const keys = Object.keys(find([...before.objects], 'ResourceQuota', 'team-quota').spec.hard);
    expect(keys).toHaveLength(allocation === Allocation.DRA ? 5 : 1);
    for (const key of keys) {
      const after = JSON.parse(JSON.stringify(before));
      delete find(after.objects, 'ResourceQuota', 'team-quota').spec.hard[key];
      expect(planOf(before, after).changes).toEqual([weakening('object-patched', `has no cap for ${key}`)]);
    }
  },
);

test.each([
  [0.7, '0.7'],
  [1000, '1e3'],
])('a cap of %d cores that is respelt as %s is no change', (cpu, spelling) => {
  expect(
    changesOf(
      (cluster, after) =>
        team(cluster, 'team', { quota: { cpu } }) &&
        after &&
        patch(cluster, 'ResourceQuota', 'team-quota', JsonPatch.replace('/spec/hard/requests.cpu', spelling)),
    ),
  ).toEqual([]);
});

test('a MIG config with an alias is refused, not followed', () => {
  const declare = (cluster: GpuCluster) =>
    patch(cluster, 'ConfigMap', 'gpu-tenancy-mig', JsonPatch.add('/data/config.yaml', 'mig-configs: { a: &a [*a] }'));
  expect(() => changesOf(declare)).toThrow('is not YAML without aliases');
});

test('a first install without one of the policies says so', () => {
  const cluster = newCluster();
  remove(cluster, 'ValidatingAdmissionPolicyBinding', 'gpu-tenancy-services');
  expect(planOf(undefined, output(cluster)).changes).toContainEqual(
    weakening('guard-removed', 'the declaration needs it'),
  );
});

test('a workload among the manifests is harmless', () => {
  const addWorkload = added('apps/v1', 'Deployment', { spec: deployment(template()).spec });
  const changes = changesOf((cluster, after) => team(cluster) && after && addWorkload(cluster));
  expect(changes).toEqual([
    expect.objectContaining({ impact: 'harmless', message: expect.stringContaining('Deployment team/extra') }),
  ]);
});

test('two different objects of one name are refused', () => {
  const { model, objects } = output(newCluster());
  const twice = { model, objects: [...objects, { ...objects[0], spec: {} }] };
  expect(() => planOf({ model, objects }, twice)).toThrow(/ClusterRole \S+ is there twice/);
});
