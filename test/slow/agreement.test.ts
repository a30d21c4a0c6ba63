import { NetworkPeer, TenancyAssertions } from '../../src';
import { isHarmless, planOf } from '../../src/commands/plan';
import { reportOn } from '../../src/commands/report';
import { driftFrom } from '../../src/readings/conformance';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { digestOf } from '../../src/util/digest';
import { object } from '../commands/audit/fixtures';
import { assertionsOn, copyOf, objections, threeTenants, throws, unanimous } from '../readings/conformance/presenters';
import { auditDump } from '../support/audit';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

type Edit = (objects: any[]) => unknown;

const ORIGINAL = threeTenants();
const ORIGINAL_SNAPSHOT = assertionsOn(ORIGINAL).snapshot();
const RBAC = 'rbac.authorization.k8s.io/v1';
const [POLICY, BINDING] = ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'];
const GPUS = 'requests.nvidia.com/gpu';
const ENFORCE = 'pod-security.kubernetes.io/enforce';

const changing =
  (kind: string, name: string, edit: (found: any) => unknown): Edit =>
  (objects) =>
    edit(find(objects, kind, name));
const removing =
  (kind: string, name: string): Edit =>
  (objects) =>
    objects.splice(objects.indexOf(find(objects, kind, name)), 1);
const adding =
  (...added: object[]): Edit =>
  (objects) =>
    objects.push(...added);
const ruleOf = (pool: string, edit: (rule: any) => unknown) =>
  changing('NodeFeatureRule', `gpu-tenancy-pool-${pool}`, ({ spec }) => edit(spec.rules[0]));
const binding = (namespace: string | undefined, role: string, subject: object) =>
  object(RBAC, namespace ? 'RoleBinding' : 'ClusterRoleBinding', 'extra', namespace, {
    roleRef: { kind: 'ClusterRole', name: role },
    subjects: [subject],
  });
const role = (verbs: string[], resources: string[]) =>
  object(RBAC, 'ClusterRole', 'custom', undefined, { rules: [{ apiGroups: [''], verbs, resources }] });
const networkPolicy = (namespace: string, spec: object) =>
  object('networking.k8s.io/v1', 'NetworkPolicy', 'extra', namespace, { spec: { podSelector: {}, ...spec } });
const nodeRule = (fields: object) =>
  object('nfd.k8s-sigs.io/v1alpha1', 'NodeFeatureRule', 'extra', undefined, {
    spec: { rules: [{ name: 'extra', ...fields }] },
  });
const SEARCH = { kind: 'Group', name: 'search' };

const loseTaint = ruleOf('fraud', (rule) => delete rule.taints);
const timeSlice = changing(
  'ConfigMap',
  'gpu-tenancy-device-plugin',
  ({ data }) => (data.unshared += 'sharing:\n  timeSlicing:\n    resources: [{ name: nvidia.com/gpu, replicas: 4 }]\n'),
);

function edited(edit: Edit, original = ORIGINAL) {
  const objects = copyOf(original);
  edit(objects);
  return objects;
}

const ASSERTIONS = {
  node: (tenancy: TenancyAssertions) => tenancy.neverShareNode('fraud', 'search'),
  gpu: (tenancy: TenancyAssertions) => tenancy.neverShareGpu('search', 'ads'),
  reach: (tenancy: TenancyAssertions) => tenancy.cannotReach('search', 'fraud'),
};

const BREAKING: Array<[string, Edit, (keyof typeof ASSERTIONS)?]> = [
  ['a pool loses its taint', loseTaint, 'node'],
  [
    'a node joins another pool too',
    ruleOf('pool', (rule) => rule.matchFeatures[0].matchExpressions.nodename.value.push('fraud-1')),
    'node',
  ],
  ['a node rule matches every node', ruleOf('pool', (rule) => delete rule.matchFeatures), 'node'],
  [
    "a node rule gives another pool's label",
    ruleOf('pool', (rule) => (rule.labels['gpu-tenancy/pool'] = 'fraud')),
    'node',
  ],
  ['a further rule labels nodes', adding(nodeRule({ labels: { 'gpu-tenancy/pool': 'pool' } })), 'node'],
  ['a further rule does so by a template', adding(nodeRule({ labelsTemplate: 'gpu-tenancy/pool={{ .x }}' })), 'node'],
  [
    "a further rule switches the plugin's config",
    adding(nodeRule({ labels: { 'nvidia.com/device-plugin.config': 'shared' } })),
    'gpu',
  ],
  ['a node rule is removed', removing('NodeFeatureRule', 'gpu-tenancy-pool-fraud'), 'node'],
  ['whole GPUs are time-sliced', timeSlice, 'gpu'],
  ['a tenant is bound to cluster-admin', adding(binding(undefined, 'cluster-admin', SEARCH)), 'node'],
  ['a third tenant is', adding(binding(undefined, 'cluster-admin', { kind: 'Group', name: 'ads' })), 'node'],
  [
    'everyone may edit kube-system',
    adding(binding('kube-system', 'edit', { kind: 'Group', name: 'system:authenticated' })),
    'node',
  ],
  [
    "a tenant's account may create pods anywhere",
    adding(
      role(['create'], ['pods']),
      binding(undefined, 'custom', { kind: 'ServiceAccount', namespace: 'search', name: 'a' }),
    ),
    'node',
  ],
  ['a tenant may read every Secret', adding(role(['get'], ['secrets']), binding(undefined, 'custom', SEARCH)), 'node'],
  ['a tenant holds a role whose rules are not there', adding(binding(undefined, 'custom', SEARCH)), 'node'],
  ['a tenant may edit a neighbour', adding(binding('fraud', 'edit', SEARCH)), 'node'],
  [
    'a stranger joins the admins',
    changing('RoleBinding', 'fraud-admins', ({ subjects }) => subjects.push({ kind: 'User', name: 'eve' })),
    'node',
  ],
  ['a stranger is bound beside them', adding(binding('fraud', 'admin', { kind: 'User', name: 'eve' })), 'node'],
  [
    'the viewers become admins',
    changing('RoleBinding', 'search-viewers', ({ roleRef }) => (roleRef.name = 'admin')),
    'gpu',
  ],
  ['a policy is removed', removing(POLICY, 'gpu-tenancy-pods'), 'node'],
  [
    'a binding only warns',
    changing(BINDING, 'gpu-tenancy-pods', ({ spec }) => (spec.validationActions = ['Warn'])),
    'node',
  ],
  [
    'a rule is dropped, and the digest stamped anew',
    changing(POLICY, 'gpu-tenancy-pods', ({ spec, metadata }) => {
      spec.validations.shift();
      metadata.annotations['gpu-tenancy/digest'] = digestOf(spec);
    }),
    'node',
  ],
  [
    'a Namespace opts out of admission',
    changing('Namespace', 'search', ({ metadata }) => (metadata.labels['gpu-tenancy/admission'] = 'off')),
    'node',
  ],
  [
    'a Namespace gains a pool',
    changing('Namespace', 'search', ({ metadata }) => (metadata.annotations['gpu-tenancy/pools'] += '\nfraud|a=b')),
    'node',
  ],
  [
    'a Namespace loses its confinement',
    changing('Namespace', 'fraud', ({ metadata }) => delete metadata.annotations['gpu-tenancy/rules']),
    'node',
  ],
  [
    'Pod Security is lowered',
    changing('Namespace', 'search', ({ metadata }) => (metadata.labels[ENFORCE] = 'privileged')),
    'gpu',
  ],
  [
    'Pod Security is held to an old version',
    changing('Namespace', 'search', ({ metadata }) => (metadata.labels[`${ENFORCE}-version`] = 'v1.0')),
  ],
  ['a quota is raised', changing('ResourceQuota', 'search-quota', ({ spec }) => (spec.hard[GPUS] = '4'))],
  ['a quota is scoped', changing('ResourceQuota', 'search-quota', ({ spec }) => (spec.scopes = ['Terminating']))],
  ['a default-deny is removed', removing('NetworkPolicy', 'fraud-default-deny'), 'reach'],
  [
    'a default-deny may be pruned',
    changing(
      'NetworkPolicy',
      'fraud-default-deny',
      ({ metadata }) => delete metadata.annotations['kustomize.toolkit.fluxcd.io/prune'],
    ),
  ],
  [
    "an admins' binding is never pruned",
    changing(
      'RoleBinding',
      'ads-admins',
      ({ metadata }) => (metadata.annotations['argocd.argoproj.io/sync-options'] = 'Prune=false'),
    ),
  ],
  [
    'a path is opened on both sides',
    (objects) => {
      find(objects, 'NetworkPolicy', 'search-allow').spec.egress.push({});
      objects.push(networkPolicy('fraud', { ingress: [{ from: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] }));
    },
    'reach',
  ],
  [
    "another dialect's policy is added",
    adding(object('cilium.io/v2', 'CiliumClusterwideNetworkPolicy', 'extra', undefined, { spec: {} })),
    'reach',
  ],
];

const HARMLESS: Array<[string, Edit]> = [
  ['nothing changes', () => {}],
  ['the objects come in another order', (objects) => objects.reverse()],
  [
    'load balancers are capped',
    changing('ResourceQuota', 'search-quota', ({ spec }) => (spec.hard['services.loadbalancers'] = '2')),
  ],
  ['a quota is lowered', changing('ResourceQuota', 'search-quota', ({ spec }) => (spec.hard[GPUS] = '1'))],
  [
    'a quantity is respelt',
    changing('ResourceQuota', 'search-quota', ({ spec }) => (spec.hard['requests.cpu'] = '8000m')),
  ],
  [
    'a second quota is added',
    adding(object('v1', 'ResourceQuota', 'extra', 'search', { spec: { hard: { pods: '9' } } })),
  ],
  [
    'containers get a ceiling',
    changing('LimitRange', 'search-defaults', ({ spec }) => (spec.limits[0].max = { cpu: '4' })),
  ],
  [
    'Pod Security is raised',
    changing('Namespace', 'search', ({ metadata }) =>
      Object.assign(metadata.labels, { [ENFORCE]: 'restricted', 'pod-security.kubernetes.io/warn': 'restricted' }),
    ),
  ],
  [
    "a Namespace gets a label of the user's",
    changing('Namespace', 'fraud', ({ metadata }) => (metadata.labels['cost-centre'] = '7')),
  ],
  ['a path is closed', changing('NetworkPolicy', 'search-allow', ({ spec }) => delete spec.ingress)],
  [
    'a tenant divides its own pods',
    adding(networkPolicy('search', { ingress: [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }] }] })),
  ],
  ['a tenant binds its own account', adding(binding('search', 'edit', { kind: 'ServiceAccount', name: 'deployer' }))],
  ["the platform's admins are bound", adding(binding(undefined, 'cluster-admin', { kind: 'Group', name: 'platform' }))],
  ['an admin is dropped', changing('RoleBinding', 'ads-admins', (found) => delete found.subjects)],
  [
    'a pool gets a further label and taint',
    ruleOf('fraud', (rule) => [
      (rule.labels['example.com/rack'] = '1'),
      rule.taints.push({ key: 'example.com/a', effect: 'NoSchedule' }),
    ]),
  ],
  ['a further rule sets other labels', adding(nodeRule({ labels: { 'example.com/rack': '1' } }))],
  [
    'a config that no node names is added',
    changing('ConfigMap', 'gpu-tenancy-device-plugin', ({ data }) => (data.spare = 'version: v1\n')),
  ],
  ['a workload is added', adding(object('apps/v1', 'Deployment', 'web', 'search', { spec: {} }))],
];

test.each(BREAKING)('when %s, every presenter objects', (_, edit, assertion = undefined) => {
  const objects = edited(edit);
  expect(objections(ORIGINAL, objects)).toEqual(unanimous(true));
  const tenancy = assertionsOn(objects);
  const failing = Object.entries(ASSERTIONS)
    .filter(([, assert]) => throws(() => assert(tenancy)))
    .map(([name]) => name);
  expect(failing).toEqual(expect.arrayContaining(assertion ? [assertion] : []));
  expect(tenancy.snapshot()).not.toBe(ORIGINAL_SNAPSHOT);
});

test.each(HARMLESS)('when %s, none does', (_, edit) => {
  const objects = edited(edit);
  expect(objections(ORIGINAL, objects)).toEqual(unanimous(false));
  const tenancy = assertionsOn(objects);
  Object.values(ASSERTIONS).forEach((assert) => assert(tenancy));
});

test('a new tenant whose pool lacks its taint is a weakening', () => {
  const plan = (objects: any[]) => planOf(synthesizedFrom('old', threeTenants(false)), synthesizedFrom('new', objects));
  expect(isHarmless(plan(ORIGINAL))).toBe(true);
  expect(plan(edited(loseTaint)).changes[0]).toMatchObject({ impact: 'weakening', subject: 'pool fraud' });
});

test('the audit holds a cluster to a stricter patch that was committed', () => {
  const restricted = edited(
    changing('Namespace', 'search', ({ metadata }) => (metadata.labels[ENFORCE] = 'restricted')),
  );
  expect(driftFrom(synthesizedFrom('dist', restricted), restricted)).toEqual([]);
  expect(driftFrom(synthesizedFrom('dist', restricted), ORIGINAL)).toMatchObject([
    { object: { name: 'search' }, effect: 'looser' },
  ]);
});

test('the audit names a deleted record of the cluster, and checks the rest', () => {
  const live = edited((objects) => [removing('ConfigMap', 'gpu-tenancy-cluster')(objects), timeSlice(objects)]);
  const { findings } = auditDump(live, { against: synthesizedFrom('dist', ORIGINAL) });
  expect(findings.map(({ id, objects }) => `${id} ${objects[0].name}`)).toEqual([
    'object-missing gpu-tenancy-cluster',
    'object-changed gpu-tenancy-device-plugin',
  ]);
});

test('a dump without role bindings is not clean, and one without roles says so', () => {
  const audit = (objects: any[]) =>
    auditDump(objects, { against: synthesizedFrom('dist', ORIGINAL), none: ['Pod', 'DaemonSet', 'Node'] });
  expect(audit(ORIGINAL)).toMatchObject({
    gaps: [],
    scope: expect.stringMatching(/; no .*Role, Service in the dump/),
  });
  expect(audit(ORIGINAL.filter(({ kind }) => kind !== 'RoleBinding')).gaps).toEqual([
    expect.stringContaining('the dump has no RoleBinding'),
  ]);
});

describe('a secondary network', () => {
  function attaching(ours: string, theirs: string, trustDomain?: string) {
    const cluster = newCluster();
    team(cluster, 'a', { allowedNetworkAttachments: [ours], trustDomain });
    team(cluster, 'b', { allowedNetworkAttachments: [theirs], trustDomain });
    const objects = copyOf(synth(cluster));
    const { isolation, controls } = reportOn(synthesizedFrom('test', objects)).report;
    return [
      throws(() => assertionsOn(objects).cannotReach('a', 'b')),
      isolation.tenants[0].network.reaches,
      controls.find(({ id }) => id === 'A.8.22')?.status,
    ];
  }

  test('that two tenants share is a path between them', () => {
    expect(attaching('storage', 'storage')).toEqual([true, ['b'], 'partial']);
    expect(attaching('infra/storage', 'storage')).toEqual([true, ['b'], 'partial']);
    expect(attaching('storage', 'storage', 'staff')).toEqual([true, ['b'], 'supported']);
    expect(attaching('storage', 'backup')).toEqual([false, [], 'supported']);
  });
});

test('the report and cannotReach agree on a path through address ranges', () => {
  const cluster = newCluster();
  wholePool(cluster);
  team(cluster, 'a').allowEgressTo(NetworkPeer.cidr('10.0.0.0/8'));
  team(cluster, 'b').allowIngressFrom(NetworkPeer.cidr('10.0.0.0/16'));
  const objects = copyOf(synth(cluster));
  expect(
    reportOn(synthesizedFrom('test', objects)).report.isolation.tenants.map(({ network }) => network.reaches),
  ).toEqual([['b'], []]);
  expect(
    [
      ['a', 'b'],
      ['b', 'a'],
    ].map(([from, to]) => throws(() => assertionsOn(objects).cannotReach(from, to))),
  ).toEqual([true, false]);
});
