import { company, objectsOf, reportOnObjects } from './clusters';
import { Allocation, NetworkPeer, Port } from '../../../src';
import { RecordError } from '../../../src/releases/records';
import { find, newCluster, team, wholePool } from '../../support/declare';

const COMPANY = objectsOf(company());

function after(edit: (objects: any[]) => unknown, original = COMPANY) {
  const objects = JSON.parse(JSON.stringify(original));
  edit(objects);
  return reportOnObjects(objects).report;
}

const remove = (kind: string, name: string) => (objects: any[]) =>
  objects.splice(objects.indexOf(find(objects, kind, name)), 1);
const change = (kind: string, name: string, edit: (object: any) => unknown) => (objects: any[]) =>
  edit(find(objects, kind, name));
const add = (apiVersion: string, kind: string, namespace: string | undefined, rest: object) => (objects: any[]) =>
  objects.push({ apiVersion, kind, metadata: { name: 'extra', namespace }, ...rest });
const addPolicy = (namespace: string, spec: object) =>
  add('networking.k8s.io/v1', 'NetworkPolicy', namespace, { spec: { podSelector: {}, ...spec } });
const roleBinding = (role: string, subject: object) => ({
  roleRef: { kind: 'ClusterRole', name: role },
  subjects: [subject],
});
const RBAC = 'rbac.authorization.k8s.io/v1';
const [POLICY, BINDING] = ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'];
const ENFORCE = 'pod-security.kubernetes.io/enforce';

test.each<[string, (objects: any[]) => unknown, RegExp]>([
  [
    'the pod policy is removed',
    remove(POLICY, 'gpu-tenancy-pods'),
    /rules inactive-tenant, loan, node-name, .*reserved-toleration, foreign-pool/,
  ],
  [
    'a rule always holds',
    change(POLICY, 'gpu-tenancy-pods', ({ spec }) => (spec.validations[0].expression = 'true')),
    /edited after synthesis/,
  ],
  [
    'a policy fails open',
    change(POLICY, 'gpu-tenancy-bindings', ({ spec }) => (spec.failurePolicy = 'Ignore')),
    /ignores its own failures/,
  ],
  [
    'a policy has no digest',
    change(POLICY, 'gpu-tenancy-pods', ({ metadata }) => delete metadata.annotations['gpu-tenancy/digest']),
    /lost its gpu-tenancy\/digest/,
  ],
  [
    'a binding only warns',
    change(BINDING, 'gpu-tenancy-pods', ({ spec }) => (spec.validationActions = ['Warn'])),
    /does not deny/,
  ],
  [
    'a binding selects less',
    change(
      BINDING,
      'gpu-tenancy-pods',
      ({ spec }) => (spec.matchResources.objectSelector = { matchLabels: { a: 'b' } }),
    ),
    /edited/,
  ],
  [
    'Pod Security is privileged',
    change('Namespace', 'ads', ({ metadata }) => (metadata.labels[ENFORCE] = 'privileged')),
    /has privileged for .* where baseline/,
  ],
  [
    'Pod Security is unset',
    change('Namespace', 'ads', ({ metadata }) => delete metadata.labels[ENFORCE]),
    /has nothing for the label pod-security/,
  ],
  [
    'a Namespace opts out',
    change('Namespace', 'ads', ({ metadata }) => (metadata.labels['gpu-tenancy/admission'] = 'off')),
    /has off for the label gpu-tenancy\/admission, where deny/,
  ],
  [
    'a Namespace gains a pool',
    change('Namespace', 'ads', ({ metadata }) => (metadata.annotations['gpu-tenancy/pools'] += '\nfraud|a=b')),
    /undeclared row for fraud/,
  ],
  [
    'a Namespace loses its confinement',
    change('Namespace', 'fraud', ({ metadata }) => delete metadata.annotations['gpu-tenancy/rules']),
    /lacks the row for confined/,
  ],
  ['the node rule is removed', remove('NodeFeatureRule', 'gpu-tenancy-pool-fraud'), /nodes of pool fraud/],
  [
    'a node rule takes another node',
    change('NodeFeatureRule', 'gpu-tenancy-pool-dev', ({ spec }) => (spec.rules[0].matchFeatures = [])),
    /does not match exactly l4-1/,
  ],
  [
    'a further rule labels nodes',
    add('nfd.k8s-sigs.io/v1alpha1', 'NodeFeatureRule', undefined, {
      spec: { rules: [{ labels: { 'gpu-tenancy/pool': 'dev' } }] },
    }),
    /into pool dev/,
  ],
  [
    'whole GPUs are time-sliced',
    change('ConfigMap', 'gpu-tenancy-device-plugin', ({ data }) => (data.unshared += 'sharing: {}\n')),
    /shares GPUs .* pool fraud are not set up/,
  ],
  [
    'admins are cluster admins',
    add(RBAC, 'ClusterRoleBinding', undefined, roleBinding('cluster-admin', { kind: 'Group', name: 'ads' })),
    /tenant ads can run pods/,
  ],
  [
    "a neighbour's account may edit",
    add(RBAC, 'RoleBinding', 'fraud', roleBinding('edit', { kind: 'ServiceAccount', name: 'a', namespace: 'ads' })),
    /tenant ads can/,
  ],
])('when %s, isolation is placement only', (_, edit, problem) => {
  const { verdict, gaps, controls } = after(edit);
  expect(gaps).toEqual([expect.objectContaining({ problem: expect.stringMatching(problem) })]);
  expect(verdict).toMatchObject({ status: 'gaps', reliesOn: 'placement-only' });
  expect(controls.flatMap(({ missing }) => missing)).toContainEqual(expect.stringMatching(problem));
});

test.each<[string, (objects: any[]) => unknown, string, RegExp]>([
  [
    'a raised quota',
    change('ResourceQuota', 'fraud-quota', ({ spec }) => (spec.hard['requests.nvidia.com/gpu'] = '1k')),
    'PR.AA-05',
    /has 1k for .* where 16/,
  ],
  [
    'a dropped zero',
    change('ResourceQuota', 'ads-quota', ({ spec }) => delete spec.hard['requests.nvidia.com/gpu']),
    'AC-6',
    /has no cap for requests.nvidia.com\/gpu,/,
  ],
  [
    'a scoped quota',
    change('ResourceQuota', 'ads-quota', ({ spec }) => (spec.scopes = ['BestEffort'])),
    'AC-6',
    /counts only the pods in scope/,
  ],
  ['a removed default-deny', remove('NetworkPolicy', 'ads-default-deny'), 'A.8.22', /is missing/],
  [
    'a one-way default-deny',
    change('NetworkPolicy', 'ads-default-deny', ({ spec }) => (spec.policyTypes = ['Ingress'])),
    'A.8.22',
    /has the spec .*\["Ingress"]/,
  ],
  [
    'an unprotected default-deny',
    change('NetworkPolicy', 'ads-default-deny', ({ metadata }) => (metadata.labels = {})),
    'A.8.22',
    /lost the label/,
  ],
  [
    'an opening on more ports',
    change('NetworkPolicy', 'partner-allow', ({ spec }) => delete spec.egress.at(-1).ports),
    'A.8.22',
    /egress to namespace search/,
  ],
  [
    'an added policy',
    addPolicy('ads', { egress: [{ to: [{ ipBlock: { cidr: '0.0.0.0/0' } }] }] }),
    'A.8.22',
    /opens egress to 0.0.0.0\/0/,
  ],
  [
    'an added admin',
    change('RoleBinding', 'ads-admins', ({ subjects }) => subjects.push({ kind: 'User', name: 'eve' })),
    'AC-6',
    /admin to User eve/,
  ],
  [
    'a second, different copy',
    (objects) => objects.unshift({ ...find(objects, POLICY, 'gpu-tenancy-pods'), spec: {} }),
    'SI-7',
    /2 copies that differ/,
  ],
])('%s is a gap in its control, and leaves the basis as it was', (_, edit, id, problem) => {
  const { verdict, gaps, controls } = after(edit);
  expect(gaps).toEqual([expect.objectContaining({ problem: expect.stringMatching(problem) })]);
  expect(verdict).toMatchObject({ status: 'gaps', reliesOn: 'partitioning' });
  expect(controls.find((control) => control.id === id)).toMatchObject({
    status: 'partial',
    missing: expect.arrayContaining([expect.stringMatching(problem)]),
  });
});

test('under DRA, a dropped zero on the class of a pool that was not granted is a gap', () => {
  const cluster = newCluster({ allocation: Allocation.DRA, kubernetesVersion: '1.34' });
  wholePool(cluster).grant(team(cluster, 'neighbour'), { gpus: 1 });
  team(cluster);
  const key = 'gpu.pool.gpu-tenancy.deviceclass.resource.k8s.io/devices';
  const { gaps } = after(
    change('ResourceQuota', 'team-quota', ({ spec }) => delete spec.hard[key]),
    objectsOf(cluster),
  );
  expect(gaps).toEqual([expect.objectContaining({ problem: expect.stringContaining(`has no cap for ${key}`) })]);
});

test('networks are only partly segregated once tenants can delete their default-deny', () => {
  const { controls } = after(remove(BINDING, 'gpu-tenancy-managed-objects'));
  expect(controls.find(({ id }) => id === 'A.8.22')).toMatchObject({
    status: 'partial',
    missing: [expect.stringMatching(/widening or deleting/)],
  });
});

test('a NODE tenant whose pool has lost its taint shares nodes', () => {
  const { verdict } = after(
    change('NodeFeatureRule', 'gpu-tenancy-pool-fraud', ({ spec }) => delete spec.rules[0].taints),
  );
  expect(verdict).toMatchObject({ unmet: ['fraud'], tenantsByBasis: { device: ['fraud'] } });
});

test('a tenant whose record went with its quota still counts as an outsider', () => {
  const cluster = newCluster();
  ['a', 'b'].forEach((name) => team(cluster, name));
  expect(after(remove('ResourceQuota', 'b-quota'), objectsOf(cluster)).verdict.reliesOn).toBe('device');
});

test('a path needs both sides, whichever policies open them', () => {
  const reaches = (...edits: Array<(objects: any[]) => unknown>) =>
    after((objects) => edits.forEach((edit) => edit(objects))).isolation.tenants[0].network.reaches;
  const sendAnywhere = addPolicy('ads', { egress: [{}] });
  const acceptByLabel = addPolicy('fraud', {
    ingress: [
      { from: [{ namespaceSelector: { matchExpressions: [{ key: 'gpu-tenancy/tenant', operator: 'Exists' }] } }] },
    ],
  });
  expect([reaches(), reaches(sendAnywhere), reaches(acceptByLabel), reaches(sendAnywhere, acceptByLabel)]).toEqual([
    [],
    [],
    [],
    ['fraud'],
  ]);
});

test("what is stricter than declared, or the tenant's own business, is no gap", () => {
  const cluster = newCluster();
  team(cluster).allowEgressTo(NetworkPeer.cidr('10.0.0.0/8', ['10.1.0.0/16']), [Port.tcp(80, 90)]);
  const egressTo = (cidr: string, port: number) =>
    addPolicy('team', { egress: [{ to: [{ ipBlock: { cidr } }], ports: [{ port }] }] });
  const gapsAfter = (edit: (objects: any[]) => unknown) => after(edit, objectsOf(cluster)).gaps.length;
  expect([egressTo('10.2.0.0/16', 85), egressTo('10.0.0.0/9', 85), egressTo('10.2.0.0/16', 91)].map(gapsAfter)).toEqual(
    [0, 1, 1],
  );
  expect(gapsAfter(change('Namespace', 'team', ({ metadata }) => (metadata.labels[ENFORCE] = 'restricted')))).toBe(0);
  expect(
    gapsAfter(add(RBAC, 'RoleBinding', 'team', roleBinding('edit', { kind: 'ServiceAccount', name: 'deployer' }))),
  ).toBe(0);
  expect(gapsAfter((objects) => objects.reverse())).toBe(0);
});

test('a role that the declaration does not know is listed as an exception', () => {
  const { exceptions, gaps } = after(
    add(RBAC, 'ClusterRoleBinding', undefined, roleBinding('view', { kind: 'Group', name: 'ads' })),
  );
  expect(exceptions.at(-1)).toMatchObject({ subject: 'tenant ads', setting: 'ClusterRoleBinding extra' });
  expect(gaps).toEqual([]);
});

test("output without its cluster's record is refused", () => {
  expect(() => after(remove('ConfigMap', 'gpu-tenancy-cluster'))).toThrow(RecordError);
});
