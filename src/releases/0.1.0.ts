// How release 0.1.0 differs from 0.2.0.
import {
  alter,
  Draft,
  EarlierRelease,
  Edit,
  everything,
  inStage,
  ofKind,
  omit,
  Tightening,
  withoutAnnotations,
} from './release';
import { canonicalCount } from '../kube/quantity';
import { indexOf } from '../model/holdings';
import { ANNOTATIONS, DEBUG_ROLE, MARK, poolObjectName } from '../model/names';
import { ClusterModel, EarlierSetup, PoolModel, QuotaScope } from '../model/types';
import { NVIDIA } from '../nvidia/names';
import { atLeast } from '../util/versions';

/** It did not name itself in its record. Format 2 only added fields. */
const MIGRATIONS: EarlierRelease['migrations'] = {
  cluster: (spec) => ({ ...spec, writtenBy: spec.writtenBy ?? '0.1.0' }),
};

const LATER_ROLES: readonly unknown[] = [DEBUG_ROLE, MARK.role];
const isPoolQuota = ofKind('ResourceQuota', /\./);

const EDITS: readonly Edit[] = [
  omit(({ kind, metadata }) => kind === 'ClusterRole' && LATER_ROLES.includes(metadata.name)),
  omit(({ kind, roleRef }) => kind === 'RoleBinding' && LATER_ROLES.includes((roleRef as { name: string }).name)),
  omit(({ kind }, { model, pool }) => kind === 'PriorityClass' && !isCountedApart(model, pool)),
  withoutAnnotations(everything, 'argocd.argoproj.io/compare-options'),
  withoutAnnotations(({ kind }) => kind.startsWith('Mutating'), ANNOTATIONS.digest),
  withoutAnnotations(ofKind('ResourceQuota'), ANNOTATIONS.counted, ANNOTATIONS.poolQuotas, ANNOTATIONS.poolClasses),
  withoutAnnotations(isPoolQuota, 'argocd.argoproj.io/sync-options'),
  inStage(isPoolQuota, 'access'),
  inStage(ofKind('Node'), 'guards'),
  inStage(ofKind('NodePool'), 'guards'),
  alter(ofKind('NodePool'), (object, { model, pool = '' }) => takeAsDeclared(object, indexOf(model).pools.get(pool))),
];

const TIGHTENED: readonly Tightening[] = [
  {
    rule: 'foreign-pool',
    refuses: 'A toleration of any key that ends in `/pool`, unless its value names a granted pool',
    wayOut: 'Declaring those nodes as a pool with `Nodes.existing`, and granting it',
  },
  {
    rule: 'pool-priority-class',
    refuses: "A pod with devices that carries another pool's class",
    wayOut: "Its own pool's class",
  },
  {
    rule: 'node-volume',
    refuses: 'Inline `csi` volumes, except from drivers for secrets and identities',
    wayOut: '`allowedCsiDrivers`',
  },
  {
    rule: 'network-policy',
    refuses: 'In a tenant of more than 32 namespaces, a policy that selects another of them by its name alone',
    wayOut: "Adding the tenant's `gpu-tenancy/tenant` label to that selector's `matchLabels`",
  },
  {
    rule: 'node-port',
    refuses: 'A new selector or target for an exposed Service whose exception was withdrawn',
    wayOut: 'The exception',
  },
];

/** Those of rules that it had. */
const LATER_PROBES = ['earlier-prefix', 'miscounted-pool', 'volume-csi', 'drifted-namespace'];

/** It never shortened a class's name, and each pool's quota counted that pool's class alone. */
function setup({ settings, pools }: ClusterModel): EarlierSetup {
  const ownClass = (pool: string): [string, QuotaScope] => {
    const name = poolObjectName(pool);
    return [pool, { operator: 'In', classes: [name], requiredClass: name }];
  };
  const scoped = [...(settings.earlier?.quotaScopes ?? [])];
  return {
    quotaScopes: new Map(scoped.map(([tenant, scopes]) => [tenant, new Map([...scopes.keys()].map(ownClass))])),
    poolClasses: new Map(pools.map(({ name }) => [name, poolObjectName(name)])),
    namesEverySibling: true,
    startsAnyHardware: true,
  };
}

/** It wrote a pool's class only while some quota counted by it. */
function isCountedApart({ settings }: ClusterModel, pool = ''): boolean {
  return [...(settings.earlier?.quotaScopes?.values() ?? [])].some((scopes) => scopes.has(pool));
}

/** A NodePool had the user's requirements alone, and its limit counted cards even where they were shared. */
function takeAsDeclared(nodePool: Draft, pool: PoolModel | undefined): void {
  const spec = nodePool.spec as { limits: Record<string, string>; template: { spec: { requirements: unknown } } };
  if (pool?.nodes.kind === 'karpenter') {
    spec.template.spec.requirements = pool.nodes.requirements;
    if (pool.gpu) {
      spec.limits[NVIDIA.gpu] = canonicalCount(pool.nodes.count * pool.gpusPerNode);
    }
  }
}

// Recorded from the release.

const POD_VARIABLES = {
  $asked: '034b237fa9adb7a5 6becf45851ef9e94 84f8157d9d7547fa c99c022328e6aef1',
};

const PLACEMENT_RULES = {
  'foreign-pool': '92c08358ce2adbb7',
  'pin-pool': '0e612b5b2153befc 953492a98e4b8448',
  'reserved-toleration': 'c4d2e3e79f4c0f08',
  'sandbox': '1fd6f368070988b8',
};

const POLICIES: EarlierRelease['policies'] = {
  'pods': {
    rules:
      'anti-affinity device-annotation device-env foreign-pool network-attachment node-name node-volume ' +
      'one-share pin-pool pod-claim pool-priority-class priority-class probe-host queue reserved-toleration ' +
      'runtime-class sandbox ungranted-resource',
    fixed: '6b70743603526690',
    varying: {
      ...POD_VARIABLES,
      ...PLACEMENT_RULES,
      'pod-claim': 'be663fd1403bec39 fee8a365e5593d46',
      'priority-class': 'c4542e2f1a336110',
      'queue': '- 8fc9b8219965946d',
      'runtime-class': 'c6a560ccd5487829',
    },
  },
  'pod-updates': {
    rules:
      'device-annotation device-env foreign-pool network-attachment one-share pin-pool pool-priority-class ' +
      'queue reserved-toleration sandbox',
    fixed: '2f07aed60ec40ad5',
    varying: { ...POD_VARIABLES, ...PLACEMENT_RULES, queue: '- 2a6c1a3414c1b4ad' },
  },
  'bindings': { rules: 'binding', fixed: '0b2959f866d5bcf5' },
  'claims': { rules: 'device-claim', fixed: '512ade31c023bbb0' },
  'network-policies': { rules: 'network-policy', fixed: '8e0848f1468cc243' },
  'managed-objects': { rules: 'managed-object', fixed: '37b20772386d4e52' },
  'services': { rules: 'external-ip node-port', fixed: '11ba193294dd5041' },
  'namespaces': { rules: 'namespace', fixed: 'c8c97fa07d1776ae' },
  'baseline': {
    rules: 'baseline',
    fixed: 'e8efdc006845f354',
    varying: { baseline: '7d824b48a47411e0 b1455e73d7e842de b288d62e9caf657b' },
  },
  'nodes': { rules: 'node-labels', fixed: '88296ba99ed47446', varying: { 'node-labels': 'c78549d67273ed80' } },
  'unmanaged-pods': {
    rules: 'unmanaged-gpu',
    fixed: 'a91b2799d200cf10',
    varying: { '$match': 'e76432702e7cd458 fc8ae9681991e82e', 'unmanaged-gpu': '022e7d4aa970c283 af350e4049398811' },
  },
  'unmanaged-tolerations': {
    rules: 'unmanaged-toleration',
    fixed: 'f2607884450b7851',
    varying: { $match: '13647ebaa49dbb6a 657fd161235413d9' },
  },
  'external-namespaces': { rules: 'namespace-drift', fixed: '6cbfc26d6149cffa' },
  'external-objects': { rules: 'namespace-drift', fixed: '51f6565c33d3c5c5' },
  'queued-pods': { rules: 'queue', fixed: '96372ec9b089fae4', varying: { queue: '09532f6e9c1c725e' } },
  'jobs': { rules: 'queue', fixed: '84f3841b12f0835e' },
  'placement': {
    fixed: '83f101181bca7fa2',
    varying: { ...POD_VARIABLES, $chosen: '1fe5287234c64173', $mutations: '13ada5c4ebc9d684 d433ec4bcc33035f' },
  },
};

const checkCounts: EarlierRelease['checkCounts'] = ({ queueing, kubernetesVersion }) => ({
  'pods': { queue: queueing ? 4 : 0 },
  'pod-updates': { queue: queueing ? 2 : 0 },
  'baseline': { baseline: atLeast(kubernetesVersion, '1.34') ? 12 : 11 },
});

export const RELEASE_0_1_0: EarlierRelease = {
  version: '0.1.0',
  format: 1,
  migrations: MIGRATIONS,
  setup,
  edits: EDITS,
  policies: POLICIES,
  checkCounts,
  passes: (probe) => !LATER_PROBES.includes(probe),
  tightened: TIGHTENED,
};
