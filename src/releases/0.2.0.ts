// How release 0.2.0 differs from the present. CONTRIBUTING.md says what a change of the rendering adds here.
import { alter, Draft, EarlierRelease, Edit, everything, ofKind, omit, Tightening, words } from './release';
import { ARGO_OPTIONS_KEY, FLUX_PRUNE_KEY } from '../manifests/gitops';
import { byGrant, grantName } from '../model/groups';
import { grantedUnits, Holding, holdingsOf, indexOf } from '../model/holdings';
import {
  ANNOTATIONS,
  DOMAIN,
  IMPLIED_LABELS,
  MARK,
  poolClassName,
  RECOUNT_KEY,
  ROSTER,
  USAGE_ROLE,
} from '../model/names';
import { ClusterModel, ClusterSettings, EarlierSetup, QuotaScope } from '../model/types';
import { sortedBy } from '../util/collections';
import { Fields } from '../util/data';
import { atLeast } from '../util/versions';

/** From format 2 to today's. */
const MIGRATIONS: EarlierRelease['migrations'] = {};

/** From today's objects to its own. */
const EDITS: readonly Edit[] = [
  omit(({ metadata }) => ANNOTATIONS.remembered in metadata.annotations || ANNOTATIONS.parts in metadata.annotations),
  alter(ofKind('ResourceQuota', /\./), ({ spec }) => delete (spec as { hard: Fields }).hard[RECOUNT_KEY]),
  alter(everything, ({ metadata: { annotations } }, { model, tenant = '' }) => {
    if (ANNOTATIONS.rules in annotations && !model.settings.earlier?.delegating?.has(tenant)) {
      annotations[ANNOTATIONS.rules] = `${annotations[ANNOTATIONS.rules]}\nno-delegation`.trimStart();
    }
  }),
  alter(everything, keepKnownAnnotations),
  omit(ofKind('NetworkPolicy', /\.allow-pods-\d+$/)),
  omit(({ metadata }) => metadata.name === ROSTER.name || metadata.name === USAGE_ROLE),
  alter(ofKind('ClusterRole', MARK.role), (role) => ((role.rules as Array<{ verbs: string[] }>)[0].verbs = ['get'])),
  omit(({ kind, roleRef, subjects }) => kind === 'RoleBinding' && isEmptyList(subjects) && !isMark(roleRef)),
  alter(everything, omitEmptyValues),
  alter(everything, goWithApplication),
  omit(ofKind('ValidatingAdmissionPolicyBinding', /-(nodes|unmanaged-pods|tenant-labels)\.warn$/)),
  alter(ofKind('ValidatingAdmissionPolicyBinding', /-(nodes|unmanaged-pods|tenant-labels)$/), (binding, { model }) => {
    if (model.settings.enforcement === 'WARN') {
      binding.spec = { ...(binding.spec as object), validationActions: ['Warn', 'Audit'] };
    }
  }),
  alter(ofKind('ClusterQueue'), ({ spec }, { model, tenant = '' }) => {
    if (indexOf(model).tenants.get(tenant)?.queueWeight === undefined) {
      delete (spec as Fields).fairSharing;
    }
  }),
];

/** What its rules have come to refuse since. Rules that it lacked need no entry. */
const TIGHTENED: readonly Tightening[] = [
  {
    rule: 'delegation',
    refuses: 'By default, a role binding for anyone but a service account of the same namespace',
    wayOut: '`allowDelegation`',
  },
  {
    rule: 'ungranted-resource',
    refuses: "Other vendors' accelerators, and a device class that is named under `requests` alone",
    wayOut: '`allowedAccelerators`',
  },
  {
    rule: 'unmanaged-gpu',
    refuses:
      'A pod that could reach a pool and names a device class under `requests` alone, or under DRA any accelerator',
    wayOut: '`systemNamespaces`',
  },
  {
    rule: 'inactive-tenant',
    refuses: 'Devices for the waiting claim of a removed or suspended tenant',
    wayOut: 'Declaring the tenant, without `suspended`',
  },
];

function setup(model: ClusterModel): EarlierSetup {
  const { settings, tenants } = model;
  return {
    countsListedClasses: true,
    measuresEveryMigPool: true,
    // Its records say only where delegation is off.
    delegating: new Set(tenants.filter((tenant) => !('delegation' in tenant)).map(({ name }) => name)),
    quotaScopes: new Map(tenants.map((tenant) => [tenant.name, quotaScopes(settings, holdingsOf(model, tenant))])),
  };
}

/**
 * Grants that share a resource name had a quota each. The pods of the default grant, or else of a sole group, needed no
 * class, and their rivals counted only their own classes. Every other quota counted all but its rivals' classes.
 */
function quotaScopes(settings: ClusterSettings, holdings: readonly Holding[]): Map<string, QuotaScope> {
  const grants = [...byGrant(holdings).values()].map((parts) => ({
    ...parts[0],
    parts,
    classes: parts.map(({ pool }) => poolClassName(pool.name)),
    resources: parts
      .flatMap((part) => grantedUnits(part))
      .filter(({ kind }) => kind === 'extra' || settings.allocation !== 'DRA')
      .map(({ resource }) => resource),
  }));
  const rivalsOf = (one: (typeof grants)[number]): typeof grants =>
    sortedBy(
      grants.filter((other) => other !== one && other.resources.some((name) => one.resources.includes(name))),
      ({ grant }) => grantName(grant),
    );
  const contested = grants.filter((one) => rivalsOf(one).length > 0);
  const defaults = contested.filter(({ grant }) => grant.isDefault);
  const groups = contested.filter(({ grant }) => grant.group);
  const classless =
    defaults.find(({ pool }) => pool.gpu) ?? defaults[0] ?? (groups.length === 1 ? groups[0] : undefined);

  const scopes = new Map<string, QuotaScope>();
  for (const one of contested) {
    const rivals = rivalsOf(one);
    const requiredClass = one === classless ? undefined : one.classes[0];
    const scope: QuotaScope = rivals.includes(classless)
      ? { operator: 'In', classes: one.classes, requiredClass }
      : { operator: 'NotIn', classes: rivals.flatMap(({ classes }) => classes), requiredClass };
    one.parts.forEach(({ pool }) => scopes.set(pool.name, scope));
  }
  return scopes;
}

/** It wrote none of our annotations empty, and none of the keys, tokens and columns that came after it. */
function keepKnownAnnotations({ metadata: { annotations } }: Draft): void {
  for (const key of Object.keys(annotations).filter((name) => name.startsWith(`${DOMAIN}/`))) {
    annotations[key] = annotations[key]
      .split('\n')
      .filter((row) => key !== ANNOTATIONS.rules || TOKENS.includes(row.split('=')[0]))
      .map((row) => row.split('|', COLUMNS[key]).join('|'))
      .join('\n');
    if (annotations[key] === '' || !ANNOTATION_NAMES.includes(key.slice(DOMAIN.length + 1))) {
      delete annotations[key];
    }
  }
}

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
const isMark = (roleRef: unknown): boolean => (roleRef as Fields).name === MARK.role;

/** It said no by leaving a field out. */
function omitEmptyValues(object: Draft): void {
  const { labels } = object.metadata;
  const holder = (object.kind === 'NetworkPolicy' ? object.spec : object) as Fields;
  ['subjects', 'ingress', 'egress'].filter((key) => isEmptyList(holder[key])).forEach((key) => delete holder[key]);
  Object.keys(IMPLIED_LABELS)
    .filter((key) => labels[key] === IMPLIED_LABELS[key])
    .forEach((key) => delete labels[key]);
}

/** Only what was never pruned outlasted an Application or a Kustomization. */
function goWithApplication({ metadata: { annotations } }: Draft): void {
  const options = annotations[ARGO_OPTIONS_KEY];
  if (options === 'Delete=false') {
    delete annotations[ARGO_OPTIONS_KEY];
    delete annotations[FLUX_PRUNE_KEY];
  } else if (options?.startsWith('PruneLast')) {
    annotations[ARGO_OPTIONS_KEY] = 'PruneLast=true';
  }
}

// The rest was recorded from the release, and does not change.

const ANNOTATION_NAMES = words(`
  record pools rules ingress egress digest namespace-labels counted pool-quotas pool-classes suspended`);

const COLUMNS: Record<string, number> = { [ANNOTATIONS.pools]: 9, [ANNOTATIONS.ingress]: 6, [ANNOTATIONS.egress]: 6 };

const TOKENS = words(`
  confined home sandbox priority-class runtime-class capability device-class attachment volume annotation node-ports
  load-balancers external-ip default-queue csi-driver network-annotation drain no-delegation group`);

const PROBES = words(`
  suspended-pod suspended-write node-name ungranted-resource ungranted-resource-init two-shares existing-claim
  keyless-toleration control-plane-toleration later-keyless-toleration copied-toleration earlier-prefix
  valueless-toleration foreign-selector later-toleration existing-taint unpinned-gpu escaping-affinity-term
  escaping-group untolerating-gpu unpinned-cpu released-unpinned uncounted-pool miscounted-pool outside-sandbox
  visible-devices visible-devices-indirect visible-devices-init imex-channels mig-config-devices mig-monitor-devices
  ephemeral-container cdi-annotation nri-annotation nri-pod-annotation nri-container-annotation
  gke-device-annotation kata-annotation later-annotation status-annotation secondary-network later-network
  chosen-address later-address critical-priority unlisted-priority runtime-class-nvidia runtime-class-nvidia-cdi
  runtime-class-nvidia-legacy anti-affinity-everywhere anti-affinity-named volume-gitrepo volume-nfs volume-csi
  probe-host no-queue cordon-toleration daemon-set-gpu endless-grace endless-deletion own-binding own-claim
  own-claim-template ingress-from-anywhere ingress-from-all-namespaces egress-to-anywhere egress-to-private-range
  delete-default-deny unlabel-default-deny blunt-allow-policy forged-record delete-role-binding raise-quota
  taken-name delegated-role leave-tenancy grant-itself self-made-tenant drifted-namespace node-port load-balancer
  later-node-port external-ip node-moves-pool node-moves-pool-status node-switches-sharing unmanaged-gpu
  unmanaged-node-name unmanaged-toleration privileged capability-sys-admin capability-ipc-lock host-path
  host-network host-pid host-port past-quota`);

const POD_VARIABLES = {
  $allTolerations: '- 4e5bb06ca81f4d66',
  $asked:
    '034b237fa9adb7a5 31f0170e71f7b552 53ee7c3a297f7270 6becf45851ef9e94 84f8157d9d7547fa ' +
    '8bf3202381ebfe94 a4236fdfe63dc71b c99c022328e6aef1',
  $groups: '- 0bd29497b9994ae7',
  $pinned: 'd4fc3ccdab494c7b e793b33bf9d7a7f6 e94416bbbf974aaf',
  $pinnedToOne: '- e94416bbbf974aaf',
  $reachable: '- 2d760facdcea2dc3',
  $selected: '- d4fc3ccdab494c7b e94416bbbf974aaf',
  $tolerated: '- 44549e5e2643671a',
};

const PLACEMENT_RULES = {
  'foreign-pool': '13c690e48111bc0f',
  'pool-priority-class': '1c1c7a75456f39ce 8cc317f2762faa41 af8c5b1a8d647d53 fa71168c73a11e4b',
  'reserved-toleration': 'c4d2e3e79f4c0f08',
  'sandbox': '1fd6f368070988b8',
};

const POLICIES: EarlierRelease['policies'] = {
  'pods': {
    rules:
      'anti-affinity device-annotation device-env drain foreign-pool inactive-tenant network-attachment ' +
      'network-identity node-name node-volume one-share pin-pool pod-claim pool-priority-class ' +
      'priority-class probe-host queue quota-pending reserved-toleration runtime-class sandbox ' +
      'ungranted-resource',
    fixed: '06bcea8c81752ac2',
    varying: {
      ...POD_VARIABLES,
      ...PLACEMENT_RULES,
      'drain': 'bd242f60e6857177',
      'pin-pool':
        '0e612b5b2153befc 33718906a5b1aa42 6b5b00afec2b640c 6c22f2974a17dc5b 805d8b1e631a147b ' + '953492a98e4b8448',
      'pod-claim': 'be663fd1403bec39 fee8a365e5593d46',
      'priority-class': '6471dfea3c7e21dc ab5a27b1e05a15c3',
      'queue': '- 43ba23351eae33ae 50d12beb865cadc7 8fc9b8219965946d d201938d476466b3',
      'runtime-class': 'c6a560ccd5487829',
    },
  },
  'pod-updates': {
    rules:
      'device-annotation device-env drain foreign-pool network-attachment network-identity one-share ' +
      'pin-pool pool-priority-class queue reserved-toleration sandbox',
    fixed: '1ac03d36dd273345',
    varying: {
      ...POD_VARIABLES,
      ...PLACEMENT_RULES,
      'pin-pool': '0e612b5b2153befc 953492a98e4b8448 ad70e9439cb644de fb6d0f84f1fb8211',
      'queue': '- 2a6c1a3414c1b4ad 5139009ba2d17cd3',
    },
  },
  'pod-deletions': { rules: 'drain', fixed: '524cf704b943bca1', varying: { drain: '061b76113f9047d7' } },
  'bindings': { rules: 'binding inactive-tenant', fixed: '8de46a27b0f0a9d3' },
  'claims': { rules: 'device-claim', fixed: '512ade31c023bbb0' },
  'new-claims': { rules: 'inactive-tenant', fixed: '111fb5479a2a84a1' },
  'network-policies': { rules: 'network-policy', fixed: 'd4817295b67fa5db' },
  'managed-objects': { rules: 'managed-object', fixed: '37b20772386d4e52' },
  'own-objects': { rules: 'delegation reserved-name', fixed: 'b3200c4f573f6779' },
  'services': { rules: 'external-ip node-port', fixed: '455c97f402abc8e5' },
  'inactive-namespaces': { rules: 'inactive-tenant', fixed: '516d69c0469f9a0a' },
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
    varying: {
      '$match': 'e76432702e7cd458 fc8ae9681991e82e',
      'unmanaged-gpu': '022e7d4aa970c283 4bb65d2925b5203e af350e4049398811 f7aadd07a946230f',
    },
  },
  'unmanaged-tolerations': {
    rules: 'unmanaged-toleration',
    fixed: 'f2607884450b7851',
    varying: { $match: '13647ebaa49dbb6a 657fd161235413d9' },
  },
  'tenant-labels': { rules: 'tenant-label', fixed: 'a531c8ad8eccaf0d' },
  'external-namespaces': { rules: 'namespace-drift', fixed: '72b77c8f2542c20f' },
  'external-objects': { rules: 'namespace-drift', fixed: '51f6565c33d3c5c5' },
  'queued-pods': { rules: 'queue', fixed: '770bc3787c128a68', varying: { queue: '09532f6e9c1c725e' } },
  'jobs': { rules: 'queue', fixed: '84f3841b12f0835e' },
  'placement': {
    fixed: 'b55e1e04b116b380',
    varying: {
      ...POD_VARIABLES,
      $chosen: 'a327c6ef0f297f26 b08284b5151221f8',
      $existingSelectors: '4ca1e872b6690de1',
      $knownLabels: '4ca1e872b6690de1',
      $mutations: '13ada5c4ebc9d684 219f0188e44edaee 811c7db83c6b54ea d433ec4bcc33035f',
      $spread: '- 20f77b46b22d8bac c34ff866e1798e8c',
    },
  },
  'templates': {},
};

const checkCounts: EarlierRelease['checkCounts'] = ({ queueing, mutation, tolerationOnly, kubernetesVersion }) => ({
  'pods': { 'queue': queueing ? 4 : 0, 'pin-pool': mutation ? 2 : 1 },
  'pod-updates': { 'queue': queueing ? 2 : 0, 'pin-pool': tolerationOnly ? 2 : 1 },
  'baseline': { baseline: atLeast(kubernetesVersion, '1.34') ? 12 : 11 },
});

export const RELEASE_0_2_0: EarlierRelease = {
  version: '0.2.0',
  format: 2,
  migrations: MIGRATIONS,
  setup,
  edits: EDITS,
  policies: POLICIES,
  checkCounts,
  passes: (probe) => PROBES.includes(probe),
  tightened: TIGHTENED,
};
