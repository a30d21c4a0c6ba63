import { ApiObject, JsonPatch, Size } from 'cdk8s';
import {
  GpuModel,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  PodSecurity,
  Port,
  SharedTimeSlicedPool,
} from '../../src';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const objectsOf = (tenant: GpuTenant) =>
  synth(tenant.node.scope as any).filter(({ metadata }) => metadata.labels['gpu-tenancy/tenant'] === tenant.namespace);
const DNS = {
  to: [
    {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } },
      podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } },
    },
  ],
  ports: [
    { protocol: 'TCP', port: 53 },
    { protocol: 'UDP', port: 53 },
  ],
};

test('a tenant is a namespace, a quota, three network policies and five bindings, all under its own name', () => {
  expect(
    objectsOf(team(newCluster(), 'search')).map(
      ({ kind, metadata }) => `${kind} ${metadata.namespace ?? '-'} ${metadata.name}`,
    ),
  ).toEqual([
    'Namespace - search',
    'NetworkPolicy search search-allow',
    'NetworkPolicy search search-default-deny',
    'NetworkPolicy search search.allow-pods-1',
    'ResourceQuota search search-quota',
    'RoleBinding search search-active',
    'RoleBinding search search-admins',
    'RoleBinding search search-members',
    'RoleBinding search search-viewers',
    'RoleBinding search search.gpu-tenancy-debug',
  ]);
});

test.each([
  [undefined, 'baseline'],
  [PodSecurity.RESTRICTED, 'restricted'],
])('podSecurity %s enforces %s', (podSecurity, level) => {
  expect(
    find(objectsOf(team(newCluster(), 'team', { podSecurity })), 'Namespace', 'team').metadata.labels[
      'pod-security.kubernetes.io/enforce'
    ],
  ).toBe(level);
});

test('groups, users and service accounts get admin or view', () => {
  const objects = objectsOf(
    team(newCluster(), 'team', {
      adminUsers: ['ci@example.com'],
      adminServiceAccounts: [{ name: 'deployer' }],
      viewerServiceAccounts: [{ name: 'ui', namespace: 'portal' }],
    }),
  );
  const bound = (name: string) => {
    const { roleRef, subjects } = find(objects, 'RoleBinding', name);
    return [
      roleRef.name,
      ...subjects.map((subject: any) => [subject.kind, subject.namespace, subject.name].filter(Boolean).join(' ')),
    ];
  };
  expect(bound('team-admins')).toEqual(['admin', 'Group team', 'User ci@example.com', 'ServiceAccount team deployer']);
  expect(bound('team-viewers')).toEqual(['view', 'ServiceAccount portal ui']);
});

test('the quota counts requests, and is 0 for every GPU resource of the cluster that was not granted', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  const hardware = { gpu: GpuModel.A100_80GB, gpusPerNode: 8, nodes: Nodes.provisioned(100) };
  new MigPartitionedPool(cluster, 'mig', { ...hardware, slices: { '1g.10gb': 3, '4g.40gb': 1 } }).grant(tenant, {
    slices: { '1g.10gb': 2000 },
  });
  new SharedTimeSlicedPool(cluster, 'dev', { ...hardware, replicas: 2 });
  expect(find(objectsOf(tenant), 'ResourceQuota', 'team-quota').spec).toEqual({
    hard: {
      'requests.nvidia.com/gpu': '0',
      'requests.nvidia.com/gpu.shared': '0',
      'requests.nvidia.com/mig-1g.10gb': '2k',
      'requests.nvidia.com/mig-4g.40gb': '0',
    },
  });
});

test('caps are canonical, and CPU and memory caps bring the default requests that they need', () => {
  const quota = {
    cpu: 1.5,
    memory: Size.mebibytes(2048),
    storage: Size.gibibytes(1536),
    objects: { 'pods': 1000, 'jobs.batch': 0 },
  };
  const objects = objectsOf(team(newCluster(), 'team', { quota }));
  expect(find(objects, 'ResourceQuota', 'team-quota').spec.hard).toEqual({
    'requests.cpu': '1500m',
    'requests.memory': '2Gi',
    'requests.storage': '1536Gi',
    'pods': '1k',
    'count/jobs.batch': '0',
    'requests.nvidia.com/gpu': '0',
  });
  expect(find(objects, 'LimitRange', 'team-defaults').spec.limits).toEqual([
    { type: 'Container', defaultRequest: { cpu: '100m', memory: '128Mi' } },
  ]);
});

test.each([
  [
    'with no default, each leaves out the other',
    false,
    ['NotIn gpu-tenancy-pool-small', 'NotIn gpu-tenancy-pool-large'],
  ],
  [
    'the default also counts pods without a class',
    true,
    ['NotIn gpu-tenancy-pool-small', 'Exists,NotIn gpu-tenancy-pool-large'],
  ],
])('only pools that share a resource name get a quota each: %s', (_, isDefault, [ofLarge, ofSmall]) => {
  const cluster = newCluster();
  const [both, one] = [team(cluster, 'both'), team(cluster, 'one')];
  const large = wholePool(cluster, 'large');
  large.grant(both, { gpus: 2, isDefault });
  large.grant(one, { gpus: 2 });
  wholePool(cluster, 'small').grant(both, { gpus: 4 });
  const scopeOf = ({ scopeSelector }) =>
    scopeSelector?.matchExpressions.map(({ operator, values }) => `${operator} ${values ?? ''}`.trim()).join();
  const quotas = synth(cluster).filter(({ kind, spec }) => kind === 'ResourceQuota' && spec.hard);
  expect(
    Object.fromEntries(
      quotas.map(({ metadata, spec }) => [metadata.name, [spec.hard['requests.nvidia.com/gpu'], scopeOf(spec)]]),
    ),
  ).toEqual({
    'both-quota': ['6', undefined],
    'both.large': ['2', ofLarge],
    'both.small': ['4', ofSmall],
    'one-quota': ['2', undefined],
  });
  expect(both.placement({ pool: large }).priorityClassName).toBe(isDefault ? undefined : 'gpu-tenancy-pool-large');
});

test('traffic is denied except inside the tenant and to DNS', () => {
  const objects = objectsOf(team(newCluster()));
  const everyPod = { podSelector: {}, policyTypes: ['Ingress', 'Egress'] };
  expect(find(objects, 'NetworkPolicy', 'team-default-deny').spec).toEqual(everyPod);
  expect(find(objects, 'NetworkPolicy', 'team-allow').spec).toEqual({
    ...everyPod,
    ingress: [{ from: [{ podSelector: {} }] }],
    egress: [{ to: [{ podSelector: {} }] }, DNS],
  });
});

test('a path to another tenant is opened on both sides, in one direction', () => {
  const cluster = newCluster();
  const [client, server] = ['client', 'server'].map((name) => team(cluster, name, { allowInternalTraffic: false }));
  client.allowEgressTo(NetworkPeer.tenant(server), [Port.tcp(8000)]);
  const peer = (name: string) => [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } }];
  const ports = [{ protocol: 'TCP', port: 8000 }];
  const [from, to] = ['client', 'server'].map((name) => find(synth(cluster), 'NetworkPolicy', `${name}-allow`).spec);
  expect([from.ingress, from.egress]).toEqual([[], [DNS, { to: peer('server'), ports }]]);
  expect([to.ingress, to.egress]).toEqual([[{ from: peer('client'), ports }], [DNS]]);
});

test('an isolated tenant holds all of its pool', () => {
  const tenant = new IsolatedGpuTenant(newCluster(), 'fraud', {
    gpu: GpuModel.H200,
    gpusPerNode: 8,
    nodes: Nodes.provisioned(2),
    extraResources: { 'rdma/hca': 4 },
  });
  expect(tenant.pool.poolName).toBe('fraud');
  expect(find(objectsOf(tenant), 'ResourceQuota', 'fraud-quota').spec.hard).toEqual({
    'requests.nvidia.com/gpu': '16',
    'requests.rdma/hca': '8',
  });
});

test('every object is in the tree, and a patch to one survives later grants', () => {
  const cluster = newCluster();
  const tenant = team(cluster);
  ApiObject.of(tenant.node.findChild('Quota')).addJsonPatch(JsonPatch.add('/spec/hard/services.loadbalancers', '2'));
  wholePool(cluster).grant(tenant, { gpus: 3 });
  const objects = synth(cluster);
  expect(find(objects, 'ResourceQuota', 'team-quota').spec.hard).toEqual({
    'requests.nvidia.com/gpu': '3',
    'services.loadbalancers': '2',
  });
  expect(cluster.node.findAll().filter(ApiObject.isApiObject)).toHaveLength(objects.length);
});

test('the number of policies does not grow with tenants, nor does their text', () => {
  const policiesWith = (tenants: number, pools: number, props = {}) => {
    const cluster = newCluster();
    Array.from({ length: pools }, (_, index) => wholePool(cluster, `pool-${index}`, props))
      .slice(0, tenants)
      .forEach((pool, index) => pool.grant(team(cluster, `team-${index}`), { gpus: 1 }));
    return synth(cluster).filter(({ kind }) => kind.includes('Admission'));
  };
  const provisioned = { nodes: Nodes.provisioned(1) };
  expect(policiesWith(20, 20, provisioned)).toEqual(policiesWith(1, 1, provisioned));
  // The rules on nodes list the named ones, so there the text follows the nodes alone.
  expect(policiesWith(20, 20)).toEqual(policiesWith(1, 20));
  expect(policiesWith(20, 20)).toHaveLength(policiesWith(1, 1).length);
});
