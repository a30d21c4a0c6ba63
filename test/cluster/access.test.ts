// Rights end with the commit that takes them away, and neither data nor guards go by accident.
import { auditAgainst, directly, objectsOf, runOn } from './commands';
import { perform, sync } from './fixtures/gitops-tools';
import { memberOf } from './fixtures/people';
import { recipe, runScript } from './fixtures/recipes';
import { ControlPlane, Identity, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { EVERYTHING } from './run-probes';
import { deploy, outcome } from './support';
import { Enforcement, GpuClusterProps, GpuTenantProps, NetworkPeer } from '../../src';
import { identityOf } from '../../src/kube/object-set';
import { adminOf, find, newCluster, synth, team, wholePool } from '../support/declare';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});
afterEach(() => plane.reset());

type Tenant = GpuTenantProps & { gpus?: number; isOpen?: boolean };

function declared(tenants: Record<string, Tenant>, props: Partial<GpuClusterProps> = {}) {
  const cluster = newCluster({ kubernetesVersion: plane.version, ...props });
  const pool = wholePool(cluster, 'x');
  for (const [name, { gpus = 2, isOpen, ...tenantProps }] of Object.entries(tenants)) {
    const tenant = team(cluster, name, tenantProps);
    if (gpus > 0) {
      pool.grant(tenant, { gpus });
    }
    if (isOpen) {
      tenant.allowIngressFrom(NetworkPeer.namespace('ingress'));
    }
  }
  return cluster;
}

const gpuPod = (namespace: string, gpus = 1, name = 'worker') =>
  pod(namespace, name, {
    limits: { 'nvidia.com/gpu': gpus },
    nodeSelector: { 'gpu-tenancy/pool': 'x' },
    tolerations: [{ key: 'gpu-tenancy/pool', value: 'x', effect: 'NoSchedule' }],
  });
const notes = (namespace: string) => ref('ConfigMap', 'notes', namespace);
const binding = (namespace: string, name: string, role: string, ...subjects: object[]) => ({
  ...ref('RoleBinding', name, namespace),
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
  subjects,
});

const RBAC = 'its role does not allow it';
const verdictOf = (result: Parameters<typeof outcome>[0]) =>
  /cannot \w+ resource/.test(result.message) ? RBAC : outcome(result);
const attempt = async (object: KubeObject, as?: Identity) =>
  verdictOf(await plane.try.create(object, { as, dryRun: true }));
const readsSecrets = async (namespace: string, as: Identity) => (await plane.try.list('Secret', { namespace, as })).ok;
const isThere = async (object: KubeObject) => (await plane.try.get(object)).ok;

async function grantEverywhere(user: string, rule: object) {
  await plane.create({ ...ref('ClusterRole', user), rules: [rule] });
  await plane.create({ ...binding('', user, user, { kind: 'User', name: user }), ...ref('ClusterRoleBinding', user) });
  await plane.policiesSettled();
}

/** With force and without pruning. */
async function applyAs(manager: string, objects: KubeObject[]) {
  await plane.apply(objects, { manager });
  await plane.policiesSettled();
}

describe('an apply that prunes nothing', () => {
  test.each(['harness', 'argocd-controller'])('by %s takes each right away, and gives it back', async (manager) => {
    const generous: Record<string, Tenant> = {
      people: { memberGroups: ['people-staff'], viewerUsers: ['val'] },
      demoted: {},
      revoked: {},
      excepted: { allowNodePorts: true, allowInternalTraffic: false, isOpen: true },
      suspended: {},
      staged: { adoption: { admission: Enforcement.WARN } },
      removed: {},
      stays: {},
    };
    const { objects } = await deploy(plane, declared(generous));
    const door = { ...ref('Service', 'door', 'excepted'), spec: { type: 'NodePort', ports: [{ port: 80 }] } };
    const ownAccount = { kind: 'ServiceAccount', name: 'default' };
    const rights = async () => ({
      member: await attempt(notes('people'), memberOf('people')),
      viewer: verdictOf(await plane.try.list('Pod', { namespace: 'people', as: { user: 'val' } })),
      admin: await attempt(binding('demoted', 'own', 'view', ownAccount), adminOf('demoted')),
      grant: await attempt(gpuPod('revoked'), adminOf('revoked')),
      exception: await attempt(door, adminOf('excepted')),
      paths: (await plane.get(ref('NetworkPolicy', 'excepted-allow', 'excepted'))).spec.ingress?.length ?? 0,
      suspended: [await attempt(notes('suspended'), adminOf('suspended')), await attempt(gpuPod('suspended'))],
      staged: await attempt(pod('staged', 'pinned', { nodeName: 'general' }), adminOf('staged')),
      removed: [await attempt(notes('removed'), adminOf('removed')), await attempt(gpuPod('removed'))],
      stays: [await attempt(notes('stays'), adminOf('stays')), await attempt(gpuPod('stays'), adminOf('stays'))],
    });
    const before = await rights();
    expect(new Set(Object.values(before).flat())).toEqual(new Set(['allowed', 1]));

    const strict = declared({
      people: {},
      demoted: { adminRole: 'edit' },
      revoked: { gpus: 0 },
      excepted: { allowInternalTraffic: false },
      suspended: { suspended: true },
      staged: {},
      stays: {},
    });
    await applyAs(manager, synth(strict));
    expect(await rights()).toEqual({
      member: RBAC,
      viewer: RBAC,
      admin: RBAC,
      grant: 'ungranted-resource',
      exception: 'node-port',
      paths: 0,
      suspended: ['inactive-tenant', 'inactive-tenant'],
      staged: 'node-name',
      removed: ['inactive-tenant', 'inactive-tenant'],
      stays: ['allowed', 'allowed'],
    });

    await applyAs('a-third', objects);
    expect(await rights()).toEqual(before);
  });

  test("by a second manager ends the whole cluster's WARN", async () => {
    await deploy(plane, declared({ a: {} }, { enforcement: Enforcement.WARN }));
    const outsider = await plane.try.create(gpuPod('default'), { dryRun: true });
    expect([outsider.ok, outsider.warnings.join()]).toEqual([true, expect.stringContaining('[unmanaged-gpu]')]);

    await applyAs('argocd-controller', synth(declared({ a: {} })));
    expect([await attempt(gpuPod('default')), await attempt(gpuPod('a'))]).toEqual(['unmanaged-gpu', 'allowed']);
  });
});

test('an admin who may do everything in the namespace cannot outlast a suspension by copying its marks', async () => {
  const tenant = { allowDelegation: true, extraClusterRoles: [EVERYTHING.metadata.name] };
  await plane.create(EVERYTHING);
  const { objects } = await deploy(plane, declared({ a: tenant }));
  const as = adminOf('a');
  await grantEverywhere(as.user, { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] });
  const { subjects, roleRef } = find(objects, 'RoleBinding', 'a-active');
  await plane.create(binding('a', 'copy', roleRef.name, ...subjects), { as });
  await plane.create(binding('a', 'all', EVERYTHING.metadata.name, { kind: 'Group', name: 'system:serviceaccounts' }), {
    as,
  });
  expect(await attempt(notes('a'), as)).toBe('allowed');

  await sync(plane, objects, synth(declared({ a: { ...tenant, suspended: true } })));
  expect(await attempt(notes('a'), as)).toBe('inactive-tenant');
});

test('one who may only read everything cannot bind the mark at all', async () => {
  const { objects } = await deploy(plane, declared({ a: { allowDelegation: true } }));
  const as = adminOf('a');
  await grantEverywhere(as.user, { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] });
  const { subjects, roleRef } = find(objects, 'RoleBinding', 'a-active');
  expect(await attempt(binding('a', 'copy', roleRef.name, ...subjects), as)).toContain('not currently held');
  expect(await attempt(binding('a', 'copy', 'view', ...subjects), as)).toBe('allowed');
});

test('no binding or token that an admin makes outlasts the tenant, unless that is allowed', async () => {
  const open = { allowDelegation: true, allowLongLivedTokens: true };
  const staged = { adoption: { admission: Enforcement.WARN } };
  const { objects } = await deploy(plane, declared({ a: {}, open, staged }));
  const token = async (namespace: string, expirationSeconds: number, as?: Identity, more = {}) => {
    const body = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec: { expirationSeconds, ...more } };
    const account = ref('ServiceAccount', 'default', namespace);
    return verdictOf(await plane.try.create(account, { as, subresource: 'token', body }));
  };
  const tokenSecret = (namespace: string) => ({
    ...ref('Secret'),
    metadata: { name: 'token', namespace, annotations: { 'kubernetes.io/service-account.name': 'default' } },
    type: 'kubernetes.io/service-account-token',
  });
  const tenYears = 10 * 365 * 24 * 3600;
  const lasting = async (name: string, as: Identity | undefined) => [
    await attempt(binding(name, 'friend', 'admin', { kind: 'User', name: 'friend' }), as),
    await attempt(binding(name, 'next-door', 'view', { kind: 'ServiceAccount', name: 'x', namespace: 'other' }), as),
    await token(name, tenYears, as),
    await attempt(tokenSecret(name), as),
  ];
  const as = adminOf('a');
  expect(await lasting('a', as)).toEqual(['delegation', 'delegation', 'long-lived-token', 'long-lived-token']);
  for (const [name, who] of [
    ['open', adminOf('open')],
    ['staged', adminOf('staged')],
    ['a', undefined],
  ] as const) {
    expect(await lasting(name, who)).toEqual(Array(4).fill('allowed'));
  }

  const worker = await plane.create(gpuPod('a'), { as });
  const node = { user: `system:node:${await plane.bound('a', 'worker')}`, groups: ['system:nodes'] };
  const boundObjectRef = { apiVersion: 'v1', kind: 'Pod', name: 'worker', uid: worker.metadata.uid };
  await plane.waitFor(
    "the node to get its pod's token",
    async () => (await token('a', tenYears, node, { boundObjectRef })) === 'allowed',
  );
  await grantEverywhere('operator', { apiGroups: ['*'], resources: ['rolebindings', 'clusterroles'], verbs: ['*'] });
  const ownAccounts = [
    { kind: 'ServiceAccount', name: 'default' },
    { kind: 'Group', name: 'system:serviceaccounts:a' },
    { kind: 'User', name: 'system:serviceaccount:a:default' },
  ];
  expect([
    await token('a', 24 * 3600, as),
    await attempt(ref('Secret', 'password', 'a'), as),
    await attempt(binding('a', 'chart', 'edit', ...ownAccounts), as),
    await attempt(binding('a', 'managed', 'view', { kind: 'User', name: 'operator' }), { user: 'operator' }),
  ]).toEqual(Array(4).fill('allowed'));
  const refusal = await plane.try.create(binding('a', 'friend', 'view', { kind: 'User', name: 'eve' }), { as });
  expect(refusal.message).toMatch(/allowDelegation.* User eve/);

  expect(await readsSecrets('a', as)).toBe(true);
  await sync(plane, objects, synth(declared({ open, staged })));
  expect(await readsSecrets('a', as)).toBe(false);
});

test('audit warns of a name that is used again, before and after the apply', async () => {
  const { objects: both } = await deploy(plane, declared({ a: {}, b: {} }));
  const reused = async (objects: KubeObject[]) =>
    (await auditAgainst(plane, objects)).findings.filter(({ id }) => id === 'name-reused').flatMap(objectsOf);
  // The server counts in whole seconds.
  const nextSecond = async () => {
    const now = async () => (await plane.create(notes('default'), { dryRun: true })).metadata.creationTimestamp;
    const start = await now();
    await plane.waitFor('the next second', async () => (await now()) !== start);
  };
  await nextSecond();
  for (const name of ['a', 'b']) {
    await plane.create(binding(name, 'ci', 'admin', { kind: 'ServiceAccount', name: 'ci' }), { as: adminOf(name) });
  }
  await nextSecond();
  expect(await reused(both)).toEqual([]);

  const without = synth(declared({ b: {} }));
  await sync(plane, both, without);
  expect([await reused(without), await reused(both)]).toEqual([[], ['Namespace a']]);
  await sync(plane, without, both);
  expect(await reused(both)).toEqual(['RoleBinding a/ci']);
});

describe("a tenant's Namespace", () => {
  test('outlasts kubectl --prune and verify, and goes by the steps of the manual', async () => {
    const cluster = declared({ a: {}, b: {}, theirs: { createNamespace: false } });
    const { objects } = await deploy(plane, cluster);
    await runScript(plane, 'kubectl apply -f dist', objects);
    await plane.create({ ...notes('a'), data: { model: 'weights' } }, { as: adminOf('a') });

    const { results } = await directly(plane, () => runOn(plane, 'verify', '--quiet', '--tenant', 'a'));
    const rules = ['delegation', 'long-lived-token', 'namespace-deletion'];
    expect(results.filter(({ rule }) => rules.includes(rule)).map(({ status }) => status)).toEqual(
      Array(3).fill('pass'),
    );

    const next = synth(declared({ b: {}, theirs: { createNamespace: false } }));
    const { failure } = await runScript(plane, 'kubectl apply -f dist --prune -l gpu-tenancy/stage', next);
    expect(failure).toMatch(/\[namespace-deletion\].*kubectl annotate namespace a gpu-tenancy\/delete=a/);
    await plane.policiesSettled();
    expect((await plane.get(ref('Namespace', 'a'))).status.phase).toBe('Active');
    expect([await attempt(gpuPod('a')), await attempt(gpuPod('b'))]).toEqual(['inactive-tenant', 'allowed']);

    await plane.patch(ref('Namespace', 'b'), { metadata: { annotations: { 'gpu-tenancy/delete': 'a' } } });
    const deleting = async (name: string) =>
      verdictOf(await plane.try.delete(ref('Namespace', name), { dryRun: true }));
    expect([await deleting('b'), await deleting('theirs')]).toEqual(['namespace-deletion', 'allowed']);

    const steps = recipe('remove-a-team.md', 'kubectl annotate');
    expect((await runScript(plane, steps, [], { NAMESPACE: 'a' })).failure).toBe('');
    expect(await isThere(ref('Namespace', 'a'))).toBe(false);
  });

  test('outlasts kubectl delete -f', async () => {
    const { objects } = await deploy(plane, declared({ a: {} }));
    // However slowly it goes, the guard is deleted only after the attempt on the Namespace.
    for (const object of objects.slice(0, objects.indexOf(find(objects, 'Namespace', 'a')))) {
      await plane.delete(object);
    }
    await plane.policiesSettled();
    expect(verdictOf(await plane.try.delete(ref('Namespace', 'a')))).toBe('namespace-deletion');
  });
});

test("the manual's script prunes what a GitOps tool would, and nothing else", async () => {
  const { objects } = await deploy(
    plane,
    declared({ a: { extraClusterRoles: ['view'] }, b: {} }, { shareUsage: true }),
  );
  const own = { ...ref('Secret'), metadata: { name: 'own', namespace: 'b', labels: { 'gpu-tenancy/stage': 'mine' } } };
  await plane.create(own, { as: adminOf('b') });
  const next = synth(declared({ a: {} }));
  const script = recipe('gitops.md', 'kubectl delete');
  const left = async () => {
    const present = await Promise.all([...objects, own].map(async (one) => ((await isThere(one)) ? [one] : [])));
    return present.flat().map(identityOf);
  };

  const broken = [...next, { ...ref('ConfigMap', 'broken', 'nowhere') }];
  expect((await runScript(plane, script, broken)).failure).toContain('nowhere');
  expect(await left()).toHaveLength(objects.length + 1);

  expect((await runScript(plane, script, next)).failure).toBe('');
  const remembered = objects.map(identityOf).filter((identity) => /^ResourceQuota b\/b\.x\./.test(identity));
  const kept = [
    ...next.map(identityOf),
    'Namespace b',
    'NetworkPolicy b/b-default-deny',
    'Secret b/own',
    ...remembered,
  ];
  expect((await left()).sort()).toEqual(kept.sort());
  await plane.policiesSettled();
  expect([await readsSecrets('a', adminOf('a')), await readsSecrets('b', adminOf('b'))]).toEqual([true, false]);
  expect(await runScript(plane, script, next)).toEqual({ failure: '', stdout: expect.not.stringContaining('deleted') });
});

describe('caps and pools hold once', () => {
  const annotation = (object: KubeObject, key: string): string => object.metadata.annotations[key] ?? '';
  const goesUnderFlux = (object: KubeObject) => annotation(object, 'kustomize.toolkit.fluxcd.io/prune') !== 'disabled';
  const isGuard = (object: KubeObject) => object.metadata.labels['gpu-tenancy/stage'] === 'guards';

  test.each<[string, (object: KubeObject) => boolean, string]>([
    [
      'the Application',
      (object) => !annotation(object, 'argocd.argoproj.io/sync-options').includes('Delete=false'),
      'allowed',
    ],
    ["Flux's guards", (object) => isGuard(object) && goesUnderFlux(object), 'allowed'],
    ['both Kustomizations', goesUnderFlux, 'closed'],
  ])('%s is deleted', async (_, goes, ordinary) => {
    const { objects } = await deploy(plane, declared({ a: {}, b: { gpus: 0 } }));
    await perform(
      plane,
      objects.filter(goes).map((object) => ({ verb: 'prune', object })),
    );
    await plane.policiesSettled();
    const asController = async (object: KubeObject) => (await attempt(object)).replace(/.*no params found.*/, 'closed');
    const verdicts = await Promise.all([gpuPod('a', 3), gpuPod('b'), gpuPod('default')].map(asController));
    expect(verdicts).toEqual([
      ...(ordinary === 'closed' ? ['closed', 'closed'] : ['quota', 'ungranted-resource']),
      'unmanaged-gpu',
    ]);
    expect(await asController(gpuPod('a'))).toBe(ordinary);
    expect(await attempt(notes('a'), adminOf('a'))).toBe(ordinary === 'closed' ? RBAC : 'allowed');
  });
});

test('uninstalling by the manual leaves the data and the pods, and nothing that refuses', async () => {
  const { objects } = await deploy(plane, declared({ a: {}, b: { suspended: true } }));
  await plane.create(notes('a'), { as: adminOf('a') });
  await plane.create(gpuPod('a'), { as: adminOf('a') });
  expect((await runScript(plane, recipe('uninstall.md', 'kubectl delete'))).failure).toBe('');
  await plane.policiesSettled();

  const present = await Promise.all(objects.map(async (object) => ((await isThere(object)) ? [object] : [])));
  expect(present.flat().map(identityOf)).toEqual(['Namespace a', 'Namespace b']);
  expect([await isThere(notes('a')), await isThere(gpuPod('a'))]).toEqual([true, true]);
  expect([await attempt(gpuPod('b', 4)), await attempt(gpuPod('default'))]).toEqual(['allowed', 'allowed']);
  expect(Object.keys((await plane.get(ref('Namespace', 'a'))).metadata.labels).join()).not.toContain('gpu-tenancy/');
});
