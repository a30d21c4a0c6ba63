import { areasOfClaim } from './claim-areas';
import { evidenceOf } from './evidence';
import { ClaimReport, ControlReport, Gap } from './types';
import { qualifiedName } from '../../kube/object';
import { trustKey } from '../../model/holdings';
import { Area } from '../../model/promises';
import { findingsOf } from '../../model/rules';
import { ClusterModel, TenantModel } from '../../model/types';
import { otherVendorsResources } from '../../model/units';
import { Conformance } from '../../readings/conformance';
import { namesOf } from '../../readings/conformance/difference';
import { isNetworkLocked } from '../../readings/conformance/safeguards';
import { secondaryNetworksOf } from '../../readings/network/reach';
import { groupBy, listSome, sortedBy, sortedUnique } from '../../util/collections';

interface Control extends Pick<ControlReport, 'framework' | 'id' | 'title' | 'scope'> {
  readonly areas: readonly Area[];
  /** What else it lacks. */
  readonly shortfalls?: (conformance: Conformance) => string[];
}

const SP_800_53 = 'NIST SP 800-53 Rev. 5';

const CONTROLS: readonly Control[] = [
  {
    framework: SP_800_53,
    id: 'SC-2',
    title: 'Separation of System and User Functionality',
    scope: "Tenants' pods stay off system nodes and out of the host, and tenants cannot change the platform's objects.",
    areas: ['admission', 'pod-security', 'nodes', 'integrity'],
  },
  {
    framework: SP_800_53,
    id: 'AC-6',
    title: 'Least Privilege',
    scope:
      'Roles apply only within a namespace, pods run unprivileged, ' +
      'and a tenant gets only the GPUs that it was granted.',
    areas: ['access', 'pod-security', 'admission', 'quota'],
  },
  {
    framework: SP_800_53,
    id: 'SI-7',
    title: 'Software, Firmware, and Information Integrity',
    scope:
      'The GPU stack is pinned by digest, and neither tenants nor nodes can alter what isolates them. ' +
      "Firmware and tenants' images are not covered.",
    areas: ['integrity'],
    shortfalls: unpinnedSoftware,
  },
  {
    framework: 'ISO/IEC 27001:2022',
    id: 'A.8.22',
    title: 'Segregation of networks',
    scope: 'Traffic to and from each tenant is denied unless it was declared, and tenants cannot widen that.',
    areas: ['network'],
    shortfalls: (conformance) => [...unlockedNetworks(conformance), ...sharedSecondaryNetworks(conformance)],
  },
  {
    framework: 'NIST CSF 2.0',
    id: 'PR.AA-05',
    title: 'Access permissions, entitlements and authorizations',
    scope: 'Roles and GPU entitlements are defined in one declaration and enforced. You must review them yourself.',
    areas: ['access', 'quota', 'admission'],
  },
];

export function controlsOf(
  conformance: Conformance,
  gaps: readonly Gap[],
  failed: readonly ClaimReport[],
): ControlReport[] {
  const { model, sound } = conformance;
  const staged = stagedAreas(model);
  return CONTROLS.map(({ areas, shortfalls, ...control }) => {
    const supporting = sound.filter(({ promise }) => areas.includes(promise)).map(({ object }) => object);
    const byKind = groupBy(supporting, ({ kind }) => kind);
    const objects = sortedBy(byKind, ([kind]) => kind).map(([kind, references]): [string, string[]] => [
      kind,
      sortedUnique(references.map(qualifiedName)),
    ]);
    const failures = failed
      .filter(({ rule }) => areasOfClaim(rule).some((area) => areas.includes(area)))
      .map(({ rule, failed: subjects }) => `the claim ${rule} failed on the cluster, for ${listSome(subjects)}`);
    const missing = [
      ...new Set([
        ...failures,
        ...gaps.filter(({ area }) => areas.includes(area)).map(({ object, problem }) => `${object} ${problem}`),
        ...areas.flatMap((area) => staged[area]),
        ...(shortfalls?.(conformance) ?? []),
      ]),
    ];
    const support = missing.length > 0 ? 'partial' : 'supported';
    return {
      ...control,
      status: failures.length > 0 ? 'failed' : objects.length === 0 ? 'unsupported' : support,
      objects: Object.fromEntries(objects),
      evidence: evidenceOf(supporting.flatMap((reference) => conformance.objects.find(reference) ?? [])),
      missing,
    };
  });
}

/** What the declaration itself leaves off. */
function stagedAreas({ settings, pools, tenants }: ClusterModel): Record<Area, string[]> {
  const about = (problem: string, items: ReadonlyArray<{ readonly name: string }>): string[] =>
    items.length > 0 ? [`${problem} ${namesOf(items).join(', ')}`] : [];
  const lacking = (problem: string, has: (enforcement: TenantModel['enforcement']) => boolean): string[] =>
    about(
      `${problem} tenant`,
      tenants.filter(({ enforcement }) => !has(enforcement)),
    );
  const admission =
    settings.enforcement === 'DENY'
      ? lacking('admission refuses nothing for', (enforcement) => enforcement.admission === 'DENY')
      : [`the cluster's enforcement is ${settings.enforcement}, so admission refuses nothing`];
  return {
    'admission': admission,
    'integrity': admission,
    'network': lacking('no default-deny covers', ({ network }) => network),
    'pod-security': lacking('Pod Security is not enforced for', ({ podSecurity }) => podSecurity === 'DENY'),
    'quota': lacking('no quota caps', ({ quota }) => quota),
    'nodes': about(
      'no taint protects pool',
      pools.filter(({ tainted }) => !tainted),
    ),
    'access': [],
  };
}

function unlockedNetworks(conformance: Conformance): string[] {
  const names = namesOf(conformance.model.tenants.filter((tenant) => !isNetworkLocked(conformance, tenant)));
  return names.length > 0
    ? [`admission does not keep tenant ${names.join(', ')} from widening or deleting its network policies`]
    : [];
}

function sharedSecondaryNetworks({ model }: Conformance): string[] {
  const uses = model.tenants.flatMap((tenant) => secondaryNetworksOf(tenant).map((network) => ({ network, tenant })));
  return [...groupBy(uses, ({ network }) => network)]
    .filter(([, group]) => new Set(group.map(({ tenant }) => trustKey(tenant))).size > 1)
    .map(
      ([network, group]) =>
        `no network policy separates tenant ${group.map(({ tenant }) => tenant.name).join(', ')} on the secondary ` +
        `network ${network}`,
    );
}

function unpinnedSoftware({ model }: Conformance): string[] {
  const others = otherVendorsResources(model).map(
    (resource) => `the stack of ${resource} is installed by something else`,
  );
  const { gpuStack, operator } = model.settings;
  const isPinned = {
    operator: operator.operator.digest,
    driver: !operator.driverPreinstalled && operator.driver.digest,
    toolkit: !operator.toolkitPreinstalled && operator.toolkit.digest,
  };
  const unpinned = Object.entries(isPinned)
    .filter(([, digest]) => !digest)
    .map(([component]) => component);
  return [
    ...(gpuStack === 'EXTERNAL'
      ? ['the GPU stack is installed by something else']
      : unpinned.length > 0
        ? [`no digest pins NVIDIA's ${unpinned.join(', ')}`]
        : []),
    ...others,
    ...findingsOf(model)
      .filter(({ id }) => id === 'container-escape')
      .map(({ message }) => message),
  ];
}
