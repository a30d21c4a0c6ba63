// An apply that never prunes, under a second field manager, takes away all that the commit takes away.
// Whatever such an apply leaves behind must be in one of the tables below, which say why it gives no right.
import { Size } from 'cdk8s';
import fc from 'fast-check';
import { Allocation, Enforcement, GpuCluster, GpuQueueing, NetworkPeer, PodSecurity } from '../../src';
import { cpuPod } from '../../src/admission/probes/ordinary-pod';
import { create, probeContext } from '../../src/admission/probes/probe';
import { identityOf } from '../../src/kube/object-set';
import { EXCEPTIONS, NO_EXCEPTIONS } from '../../src/model/exceptions';
import { passes } from '../../src/model/input';
import { readModel } from '../../src/releases/records';
import { PLATFORM, StandIn } from '../admission/stand-in';
import { changed, chooser, declare, Estate, FIRST_ESTATE, switches } from '../cluster/fixtures/random-changes';
import { newCluster, synth, team, wholePool } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';
import { appliedOver, leftFields } from '../support/field-managers';

/** By kind and path. */
const HARMLESS_FIELDS: Array<[RegExp, why: string]> = [
  [/^ResourceQuota spec\.hard\./, 'a further cap'],
  [/^LimitRange spec\./, 'a default'],
  [/^Namespace metadata\.labels\.pod-security\./, 'a level that was in force, or the cluster default of none'],
  [/^Namespace metadata\.\w+\.(?!gpu-tenancy\/)/, "the user's own, for which we know no empty value"],
  [/^ResourceQuota metadata\.annotations\.gpu-tenancy\/(?!record|suspended|counted|pool-)/, 'read only while external'],
  [/AdmissionPolicy spec\.variables\./, 'no check reads it'],
  [/^ValidatingAdmissionPolicyBinding spec\.validationActions\./, 'a further action'],
  [/^ConfigMap data\.(?!record\.json)/, "a config that no node's label names"],
  [/^Cohort spec\.parentName$/, "Kueue has no empty name, and each tenant's quota still caps what it borrows"],
  [/^(NodeFeatureRule|NodePool|Node|ResourceFlavor|RuntimeClass) /, 'it marks or selects nodes, and grants none'],
];

/** By kind and name, among the objects of a tenant or pool that is still declared. */
const HARMLESS_OBJECTS: Array<[RegExp, why: string]> = [
  [/^(ResourceQuota|LimitRange) /, 'it only limits'],
  [/^NetworkPolicy /, "it goes only where the tenant's network is left open"],
  [/^ValidatingAdmissionPolicy/, 'it only refuses or warns'],
  [/^MutatingAdmissionPolicy/, 'validation judges what it writes'],
  [/^RoleBinding .*-(active|counted|parts)$/, 'a mark counts only beside the quota that names it'],
  [/^ClusterRole(Binding)? gpu-tenancy-(mark|active-namespaces)$/, 'it goes only with all admission'],
  [
    /^(ClusterRole|RoleBinding) \S*gpu-tenancy-compute-domains\./,
    "a domain gets no channel without its namespace's facts",
  ],
  [/^(PriorityClass|RuntimeClass|DeviceClass|ResourceClaimTemplate) /, "a pod needs its namespace's facts to use it"],
  [/^(LocalQueue|ClusterQueue|Cohort|ResourceFlavor|WorkloadPriorityClass) /, 'a queue admits no pod past admission'],
  [/^(ConfigMap|PrometheusRule|NodeFeatureRule|NodePool|Node|Namespace) /, 'it gives no one a right'],
];

/** A binding's name holds its role, which cannot change, and the next output does not know that name. */
const isNamedAfterRole = ({ kind, roleRef, metadata }: any) =>
  kind === 'RoleBinding' && metadata.name.endsWith(`.${roleRef.name}`) && !roleRef.name.startsWith('gpu-tenancy-');

function rightsLeft(first: any[], second: any[]): string[] {
  const written = new Map(second.map((object) => [identityOf(object), object]));
  const namespaces = readModel(second)!.tenants.flatMap((tenant) => tenant.namespaces);
  const isIn = (table: typeof HARMLESS_FIELDS) => (what: string) => table.some(([pattern]) => pattern.test(what));
  return first
    .filter(({ metadata }) => metadata.labels?.['gpu-tenancy/stage'])
    .flatMap((object) => {
      const next = written.get(identityOf(object));
      if (next) {
        const fields = leftFields(object, next).map((path) => `${object.kind} ${path.join('.')}`);
        return fields.filter((field) => !isIn(HARMLESS_FIELDS)(field));
      }
      // The last test shows that such a namespace is closed. Its people can read until their bindings are pruned.
      const isRemoved = object.kind === 'RoleBinding' && !namespaces.includes(object.metadata.namespace);
      const what = `${object.kind} ${object.metadata.name}`;
      return isRemoved || isNamedAfterRole(object) || isIn(HARMLESS_OBJECTS)(what) ? [] : [what];
    });
}

/** The server refuses such a binding, and the apply would stop there. */
const deniesAndWarns = (first: any[], second: any[]) =>
  second
    .filter(({ spec }) => spec?.validationActions)
    .filter((binding) => {
      const earlier = first.find((object) => identityOf(object) === identityOf(binding));
      const actions = [...binding.spec.validationActions, ...(earlier?.spec.validationActions ?? [])];
      return actions.includes('Deny') && actions.includes('Warn');
    })
    .map(identityOf);

const faultsOf = (first: any[], second: any[]) => [...rightsLeft(first, second), ...deniesAndWarns(first, second)];

/** One of these suits each exception that is a list. */
const THINGS = [
  ...['example.com', '192.0.2.1', 'IPC_LOCK', 'nfs', 'DAEMON_SET', 'cni.projectcalico.org/ipv4pools'],
  'io.katacontainers.config.hypervisor.kernel_params',
  'amd.com/gpu',
  'amd.com/gpu',
];
const sampleOf = ({ field, check }: (typeof EXCEPTIONS)[number]) =>
  NO_EXCEPTIONS[field] === false || THINGS.map((thing) => [thing]).find((value) => passes(value, check));

const someOf = (choices: Record<string, unknown[]>) =>
  fc.record(
    Object.fromEntries(Object.entries(choices).map(([prop, values]) => [prop, fc.constantFrom(undefined, ...values)])),
  );

const MODES = Object.values(Enforcement);
const tenants = fc.record({
  props: someOf({
    ...Object.fromEntries(EXCEPTIONS.map((exception) => [exception.prop, [sampleOf(exception)]])),
    memberGroups: [['staff']],
    viewerGroups: [['auditors']],
    adminRole: [undefined, 'edit'],
    extraClusterRoles: [['operator']],
    extraNamespaces: [['more']],
    createNamespace: [true, false],
    allowInternalTraffic: [false],
    quota: [{ cpu: 8, memory: Size.gibibytes(8) }],
  }),
  // Each of these rules out some of the others.
  posture: fc.oneof(
    someOf({ suspended: [true] }),
    fc.constant({ adminGroups: [], adminRole: undefined, extraClusterRoles: undefined }),
    fc.constant({ podSecurity: PodSecurity.RESTRICTED, allowedCapabilities: undefined }),
    fc.record({ adoption: someOf({ admission: MODES, podSecurity: MODES, network: [false], quota: [false] }) }),
  ),
  grants: fc.subarray([0, 1]),
  isOpen: fc.boolean(),
});
const declarations = fc.record({
  props: someOf({
    enforcement: [undefined, ...MODES],
    mutation: [true],
    shareUsage: [true],
    allowTolerationOnly: [true],
    allocation: [undefined, Allocation.DRA],
    dns: [[]],
  }),
  tenant: fc.option(tenants, { freq: 8 }),
  weights: fc.constantFrom(undefined, undefined, 0, 2),
});

function declared({ props, tenant, weights }: typeof declarations extends fc.Arbitrary<infer T> ? T : never) {
  const cluster = newCluster(props);
  const pools = [wholePool(cluster, 'x'), wholePool(cluster, 'y')];
  const stays = team(cluster, 'stays');
  pools[0].grant(stays, { gpus: 1 });
  if (tenant) {
    const holder = team(cluster, 'team', { ...tenant.props, ...tenant.posture });
    const split = tenant.props.extraNamespaces ? { team: { gpus: 1 } } : undefined;
    tenant.grants.forEach((pool, index) => pools[pool].grant(holder, { gpus: 1, isDefault: index === 0, split }));
    if (tenant.isOpen) {
      holder.allowIngressFrom(NetworkPeer.tenant(stays));
      holder.allowEgressTo(NetworkPeer.internet());
    }
  }
  if (weights !== undefined) {
    const queueing = new GpuQueueing(cluster, 'queues');
    if (weights > 0) {
      queueing.weigh(stays, weights);
    }
  }
  return cluster;
}

function outputOf(program: () => GpuCluster): any[] | undefined {
  try {
    return synth(program());
  } catch (error) {
    if (/\[unsupported-combination\]/.test(String(error))) {
      return undefined;
    }
    throw error;
  }
}

const faultsAmong = (outputs: any[][]) => [
  ...new Set(outputs.flatMap((first) => outputs.flatMap((second) => faultsOf(first, second)))),
];

test('each exception is among the random declarations', () => {
  expect(EXCEPTIONS.filter((exception) => !sampleOf(exception)).map(({ prop }) => prop)).toEqual([]);
});

test('between any two random declarations, no right is left', () => {
  const outputs = fc.sample(declarations, { seed: 1, numRuns: 40 }).map((data) => outputOf(() => declared(data)));
  const valid = outputs.filter((output) => output !== undefined);
  expect(valid.length).toBeGreaterThan(20);
  expect(faultsAmong(valid)).toEqual([]);
});

test('nor between any two states of a run of random changes, which has every feature', () => {
  const choose = chooser(1);
  const features = switches(choose);
  const estates: Estate[] = [FIRST_ESTATE];
  while (estates.length < 16) {
    estates.push(changed(estates.at(-1)!, choose, features.next().value).estate);
  }
  expect(faultsAmong(estates.map((estate) => synth(declare(estate))))).toEqual([]);
});

test.each(EXAMPLES)('nor from the %s example to its bare tenants', (name) => {
  for (const objects of loadExample(name).clusters.map(synth)) {
    const bare = newCluster();
    readModel(objects)!.tenants.forEach((tenant) => team(bare, tenant.name, { adminGroups: [] }));
    const withoutLabels = objects.map(({ metadata, ...object }) => {
      const labels = Object.entries(metadata.labels ?? {}).filter(([key]) => key.startsWith('gpu-tenancy/'));
      return { ...object, metadata: { ...metadata, labels: Object.fromEntries(labels) } };
    });
    expect(faultsOf(withoutLabels, synth(bare))).toEqual([]);
  }
});

test('a field or an object that is left out is noticed', () => {
  const cluster = newCluster();
  team(cluster, 'team', { memberGroups: ['staff'] });
  const objects = synth(cluster);
  const omitting = objects.filter(({ metadata }) => metadata.name !== 'team-members');
  const withoutSubjects = objects.map(({ subjects: _subjects, ...object }) => object);
  expect(faultsOf(objects, omitting)).toEqual(['RoleBinding team-members']);
  expect(faultsOf(objects, withoutSubjects)).toContain('RoleBinding subjects');
});

test('a removed tenant, and a namespace that a tenant gives up, are closed although their objects stay', () => {
  const [first, second] = [newCluster(), newCluster()];
  team(first, 'goes');
  team(first, 'stays', { extraNamespaces: ['given-up'] });
  team(second, 'stays');
  const before = synth(first);
  const model = readModel(before)!;
  const server = new StandIn(second, (objects) => appliedOver(before, objects));
  const verdicts = model.tenants.flatMap((tenant) =>
    tenant.namespaces.map((namespace) => [
      namespace,
      server.refusing(create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'notes', namespace } })),
      server.refusing(create(cpuPod(probeContext(model, tenant, namespace))), PLATFORM),
    ]),
  );
  expect(verdicts).toEqual([
    ['goes', ['inactive-tenant'], ['inactive-tenant']],
    ['stays', [], []],
    ['given-up', ['inactive-tenant'], ['inactive-tenant']],
  ]);
});
