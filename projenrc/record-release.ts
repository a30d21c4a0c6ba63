// Prints what a release's file under src/releases must record of today's admission: its policies and its probes.
import { PROBES } from '../src/admission/probes';
import { KubeObject } from '../src/kube/object';
import { admissionManifests, admissionManifestsFor } from '../src/manifests/admission';
import { objectOf } from '../src/manifests/manifest';
import { policyName, TEMPLATE_POLICY } from '../src/model/names';
import { ClusterModel, ClusterSettings, PoolModel, TenantModel } from '../src/model/types';
import { fixedDigest, formOf, partsOf, RecordedPolicy } from '../src/releases/policy-logic';
import { readSynthesized } from '../src/releases/synthesized';
import { sortedUnique } from '../src/util/collections';

interface Variation {
  readonly settings?: Partial<ClusterSettings>;
  readonly pool?: Partial<PoolModel>;
  readonly tenant?: Partial<TenantModel>;
}

const QUEUEING = { priorities: {}, unrationed: [], maxGraceSeconds: 600 };
const LONG_NAME = 'a-pool-whose-name-is-too-long-for-the-label-of-a-priority-class';
const GRANT = { pool: 'pool', amounts: { gpus: 1 }, guaranteed: {}, isDefault: false };
const TAINT = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' } as const;

/** Everything that the CEL depends on. A choice that is missing here makes genuine output look edited. */
const CHOICES: ReadonlyArray<readonly Variation[]> = [
  [{ settings: { allocation: 'DEVICE_PLUGIN' } }],
  [{ settings: { mutation: true } }],
  [{ settings: { tolerationOnly: true } }],
  [
    { settings: { queueing: QUEUEING } },
    { settings: { queueing: { ...QUEUEING, pools: ['pool'] } } },
    { settings: { queueing: { ...QUEUEING, unrationed: ['nvidia.com/nic'], maxGraceSeconds: 86_400 } } },
  ],
  [{ tenant: { defaultQueue: true } }],
  [{ tenant: { grants: [{ ...GRANT, group: { name: 'group', rank: 0, guaranteed: {} } }] } }],
  [{ pool: { extraResources: { 'rdma/hca': 1 } } }, { pool: { extraResources: { 'nvidia.com/nic': 1 } } }],
  [{ pool: { nodes: { kind: 'existing', count: 1, labels: { rack: 'old' }, taints: [TAINT] } } }],
  [{ pool: { name: LONG_NAME } }],
  [
    {
      settings: {
        kubernetesVersion: '1.30',
        nodeLabelPrefix: 'labels.example.com',
        nodeTaintPrefix: 'taints.example.com',
        reservedTaints: ['reserved'],
        defaultPriorityClass: 'usual',
        priorityClasses: ['shared'],
        runtimeClasses: ['shared'],
        poolRuntimeHandler: 'runc',
      },
    },
    { settings: { kubernetesVersion: '1.37' } },
  ],
];

/** A model for each combination of the choices. The pool that is varied is a second one. */
export function variedModels(): ClusterModel[] {
  const { settings, pools, tenants } = readSynthesized('test/released/0.1.0/dra.k8s.yaml').model;
  const combinations = CHOICES.reduce<Variation[][]>(
    (all, options) => all.flatMap((chosen) => [chosen, ...options.map((option) => [...chosen, option])]),
    [[]],
  );
  return combinations.map((chosen) => {
    const varied = <T extends object>(base: T, part: keyof Variation): T =>
      Object.assign({}, base, ...chosen.map((variation) => variation[part]));
    return {
      settings: varied({ ...settings, earlier: undefined }, 'settings'),
      pools: [pools[0], varied({ ...pools[0], name: 'second' }, 'pool')],
      tenants: [varied({ ...tenants[0], createNamespace: false }, 'tenant')],
    };
  });
}

function policiesOf(model: ClusterModel): KubeObject[] {
  return [...admissionManifests(model.settings), ...admissionManifestsFor(model.settings, model.tenants[0])]
    .filter(({ kind, name }) => kind.endsWith('AdmissionPolicy') && name !== TEMPLATE_POLICY)
    .map((manifest) => objectOf(manifest, (produce) => produce(model)));
}

/** By policy id, from the policies of many declarations. */
export function recordedPolicies(policies: Iterable<KubeObject>): Record<string, RecordedPolicy> {
  const variants = new Map<string, Map<string, Map<string, unknown>>>();
  for (const policy of policies) {
    const id = policy.metadata.name.slice(policyName('').length);
    variants.set(id, (variants.get(id) ?? new Map()).set(JSON.stringify(policy.spec), partsOf(policy)));
  }
  return Object.fromEntries([...variants].map(([id, distinct]) => [id, recordOf([...distinct.values()])]));
}

function recordOf(variants: ReadonlyArray<ReadonlyMap<string, unknown>>): RecordedPolicy {
  const names = sortedUnique(variants.flatMap((parts) => [...parts.keys()]));
  const valuesOf = (name: string): unknown[] => [
    ...new Map(variants.map((parts) => [JSON.stringify(parts.get(name)), parts.get(name)])).values(),
  ];
  const varying = names.filter((name) => valuesOf(name).length > 1);
  const forms = varying.map((name) => [name, sortedUnique(valuesOf(name).map(formOf)).join(' ')]);
  return {
    rules: names.filter((name) => !name.startsWith('$')).join(' ') || undefined,
    fixed: fixedDigest(variants[0], varying),
    varying: forms.length > 0 ? Object.fromEntries(forms) : undefined,
  };
}

if (require.main === module) {
  const policies = { ...recordedPolicies(variedModels().flatMap(policiesOf)), templates: {} };
  console.log(JSON.stringify({ policies, probes: PROBES.map(({ id }) => id).join(' ') }, null, 2));
}
