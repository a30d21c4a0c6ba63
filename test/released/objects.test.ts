// A failure here means that the rendering has changed, and the last file in src/releases does not say how it was.
import { FIXTURES, stored } from './support';
import { describeRef } from '../../src/kube/object';
import { identityOf } from '../../src/kube/object-set';
import { conformanceOf } from '../../src/readings/conformance';
import { couldHaveWritten, renderAsWritten } from '../../src/releases';
import { uniqueBy } from '../../src/util/collections';
import { digestOf } from '../../src/util/digest';

const DIGEST = 'gpu-tenancy/digest';

const copy = (value: unknown) => JSON.parse(JSON.stringify(value));
const isPolicy = ({ kind }: any) => kind.endsWith('AdmissionPolicy');
const isMonitoring = ({ kind, metadata }: any) =>
  kind === 'PrometheusRule' || /-(dashboard|dcgm-metrics)$/.test(metadata.name);
const declared = (objects: any[]) =>
  objects.filter((object) => object.metadata.labels?.['gpu-tenancy/stage'] && !isMonitoring(object));

/** Without the chart's own label, and without the CEL, which is recognised and not rendered. */
function comparable(original: any) {
  const object = copy(original);
  delete object.metadata.labels.owner;
  if (isPolicy(object)) {
    delete object.spec;
  }
  if (object.kind.includes('AdmissionPolicy') && DIGEST in object.metadata.annotations) {
    object.metadata.annotations[DIGEST] = 'some';
  }
  return object;
}

const restamp = ({ metadata: { annotations }, spec }: any) =>
  DIGEST in annotations && (annotations[DIGEST] = digestOf(spec));

const PATCHES: Record<string, (object: any) => unknown> = {
  ValidatingAdmissionPolicy: ({ spec }) => (spec.validations[0].expression = 'true'),
  ValidatingAdmissionPolicyBinding: ({ spec }) => (spec.matchResources.objectSelector = { matchLabels: { a: 'b' } }),
  MutatingAdmissionPolicy: ({ spec }) => spec.mutations.pop(),
  MutatingAdmissionPolicyBinding: ({ spec }) => (spec.matchResources.objectSelector = { matchLabels: { a: 'b' } }),
  Namespace: ({ metadata }) => (metadata.annotations['gpu-tenancy/rules'] = 'capability=SYS_ADMIN'),
  NetworkPolicy: ({ spec }) => (spec.egress = [{}]),
  LimitRange: ({ spec }) => (spec.limits = []),
  ResourceQuota: (quota) => (quota.spec = { ...quota.spec, hard: { 'requests.nvidia.com/gpu': '999' } }),
  RoleBinding: (binding) => (binding.subjects = [{ kind: 'User', name: 'eve' }]),
  ClusterRole: ({ rules }) => (rules[0].verbs = ['*']),
  ConfigMap: (map) => (map.data['record.json'] ? (map.data.more = 'data') : (map.data = {})),
  PriorityClass: (object) => (object.value = 1000),
  RuntimeClass: (object) => delete object.scheduling,
  NodeFeatureRule: ({ spec }) => (spec.rules = spec.rules.length > 0 ? [] : [{ labels: { 'gpu-tenancy/pool': 'x' } }]),
  Node: ({ metadata }) => (metadata.labels['gpu-tenancy/pool'] = 'other'),
  NodePool: ({ spec }) => (spec.limits.nodes = '999'),
  DeviceClass: ({ spec }) => (spec.selectors = []),
  ResourceClaimTemplate: ({ spec }) => (spec.spec.devices.requests = []),
  ClusterQueue: ({ spec }) => (spec.namespaceSelector = {}),
  LocalQueue: ({ spec }) => (spec.clusterQueue = 'other'),
  Cohort: (cohort) => (cohort.spec = { parentName: 'other' }),
  ResourceFlavor: (flavor) => (flavor.spec = { nodeLabels: { any: 'node' } }),
  WorkloadPriorityClass: (object) => (object.value += 1),
};

/** Each way to edit the logic of a policy, by name. */
function* logicEdits({ spec }: any): Iterable<[string, (spec: any) => unknown]> {
  yield ['its matches', (edited) => (edited.matchConstraints.resourceRules[0].resources = ['none'])];
  yield ['a further condition', (edited) => (edited.matchConditions = [{ name: 'never', expression: 'false' }])];
  for (const [index, { name }] of (spec.variables ?? []).entries()) {
    yield [`the variable ${name}`, (edited) => (edited.variables[index].expression += ' + []')];
  }
  for (const [index, { message }] of (spec.validations ?? []).entries()) {
    yield [`loosening ${message}`, (edited) => (edited.validations[index].expression += ' || true')];
    yield [`removing ${message}`, (edited) => edited.validations.splice(index, 1)];
  }
}

describe.each(FIXTURES)('what $release wrote for $name', ({ name }) => {
  const { model, objects } = stored(name);
  const differing = (all: any[]) =>
    conformanceOf({ model, objects: all }).differences.map(({ object }) => describeRef(object));

  test('is what its file in src/releases makes of its records', () => {
    const byIdentity = (all: any[]) => new Map(all.map((object) => [identityOf(object), comparable(object)]));
    const made = byIdentity(renderAsWritten(model).map(({ object }) => object));
    const written = byIdentity(declared(objects));
    expect({
      toOmit: [...made.keys()].filter((identity) => !written.has(identity)),
      toAdd: [...written.keys()].filter((identity) => !made.has(identity)),
    }).toEqual({ toOmit: [], toAdd: [] });
    for (const [identity, object] of written) {
      expect({ toAlter: identity, ...made.get(identity) }).toEqual({ toAlter: identity, ...object });
    }
  });

  // Asked apart, since a policy that equals today's shows no patch whatever was recorded.
  test('has only policies whose logic is recorded', () => {
    const unknown = objects.filter((object) => isPolicy(object) && !couldHaveWritten(model.settings, object));
    expect(unknown.map(identityOf)).toEqual([]);
  });

  test('shows no patch', () => {
    expect(differing(objects)).toEqual([]);
  });

  const kindOf = ({ kind, metadata }: any) => `${kind} ${metadata.labels['gpu-tenancy/record'] ?? ''}`;
  test.each(uniqueBy(declared(objects), kindOf).map((object) => [identityOf(object), object]))(
    'shows a patch to %s, whatever digest it carries',
    (identity, object) => {
      const patched = copy(object);
      PATCHES[patched.kind](patched);
      restamp(patched);
      expect(differing(objects.map((other) => (other === object ? patched : other)))).toContain(identity);
    },
  );

  test('is not recognised once any part of the logic of a policy is edited', () => {
    const enforcing = objects.filter((object) => isPolicy(object) && object.metadata.name !== 'gpu-tenancy-templates');
    const unnoticed = enforcing.flatMap((policy) =>
      [...logicEdits(policy)].flatMap(([what, edit]) => {
        const edited = copy(policy);
        edit(edited.spec);
        return couldHaveWritten(model.settings, edited) ? [`${policy.metadata.name}: ${what}`] : [];
      }),
    );
    expect(enforcing.length).toBeGreaterThan(10);
    expect(unnoticed).toEqual([]);
  });
});

test.each([[{ validations: 'none' }], [{ variables: [null] }], [undefined]])(
  'a policy with the spec %j is not recognised',
  (spec) => {
    const { model, objects } = stored('fleet');
    expect(couldHaveWritten(model.settings, { ...objects.find(isPolicy), spec })).toBe(false);
  },
);
