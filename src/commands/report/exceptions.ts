// Every way out of a closed default that the declaration takes.
import { Exception, WarningReport } from './types';
import { EXCEPTIONS } from '../../model/exceptions';
import { toolkitHardened } from '../../model/posture';
import { findingsOf } from '../../model/rules';
import { ClusterModel, ClusterSettings, NetworkRule, PodScope, PoolModel, TenantModel } from '../../model/types';
import { describeLoan, describePriority } from '../../readings/phrases';
import { keyValuePairs, sortedBy } from '../../util/collections';

/** A setting and what it opens; false where it was not taken. */
type WayOut = readonly [setting: string, detail: string | false | undefined];

const listing = (effect: string, values: readonly string[]): string | false =>
  values.length > 0 && `${effect} ${values.join(', ')}`;

export function exceptionsOf({ settings, pools, tenants }: ClusterModel): Exception[] {
  const taken = (subject: string, ways: readonly WayOut[]): Exception[] =>
    ways.flatMap(([setting, detail]) => (detail ? [{ subject, setting, detail }] : []));
  return [
    ...taken('cluster', clusterWays(settings)),
    ...pools.flatMap((pool) => taken(`pool ${pool.name}`, poolWays(pool))),
    ...tenants.flatMap((tenant) => taken(`tenant ${tenant.name}`, tenantWays(settings, tenant))),
  ];
}

function clusterWays(settings: ClusterSettings): WayOut[] {
  const { enforcement, operator, defaultPriorityClass } = settings;
  const levels = (settings.priorityLevels ?? []).map((level) => `${level.name} (${describePriority(level)})`);
  const unverified =
    settings.gpuStack === 'EXTERNAL'
      ? 'gpuStack'
      : operator.toolkitPreinstalled
        ? 'operator.toolkitPreinstalled'
        : 'allocation';
  return [
    ['enforcement', enforcement !== 'DENY' && `is ${enforcement}, so admission refuses nothing`],
    [
      'allowTolerationOnly',
      settings.tolerationOnly && 'a GPU pod needs no selector, so it can land on any GPU node that has no taint',
    ],
    ['shareUsage', settings.shareUsage && 'every tenant may read all pods, nodes and quotas, and the declaration'],
    ['systemNamespaces', listing("pods may take any pool's GPUs without a grant in", settings.systemNamespaces)],
    ['allowedPriorityClasses', listing("every tenant's pods may preempt others under", settings.priorityClasses)],
    ['PriorityLevel', listing('pods keep these priorities on every pool:', levels)],
    ['defaultPriorityClass', defaultPriorityClass && `every tenant's pods may run under ${defaultPriorityClass}`],
    ['allowedRuntimeClasses', listing("every tenant's pods may run under", settings.runtimeClasses)],
    [
      unverified,
      !toolkitHardened(settings) && 'the container toolkit is not configured from here, so its hardening is unverified',
    ],
    [
      'operator.driverPreinstalled',
      operator.driverPreinstalled && 'the GPU driver is not installed or pinned from here',
    ],
    [
      'operator.cdi',
      toolkitHardened(settings) && !operator.cdi && 'GPUs reach containers through the NVIDIA runtime instead of CDI',
    ],
    ['dns', listing('every tenant may send to', settings.dns.map(describeRule))],
  ];
}

function poolWays({ nodes, tainted, division }: PoolModel): WayOut[] {
  const elsewhere = nodes.kind === 'provisioned' || nodes.kind === 'existing';
  return [
    ['tainted', !tainted && 'is false, so any pod can land on its nodes'],
    [
      'Nodes.manifests',
      nodes.kind === 'manifests' && "Node objects are applied, which replaces each node's whole taint list",
    ],
    [
      `Nodes.${nodes.kind}`,
      elsewhere && 'something else labels and taints its nodes, which these manifests cannot show',
    ],
    ['renameShares', division.unrenamed && 'is false, so a share is advertised under the name of a whole device'],
  ];
}

function tenantWays(settings: ClusterSettings, tenant: TenantModel): WayOut[] {
  const { admission, podSecurity, network, quota } = tenant.enforcement;
  const allowances = EXCEPTIONS.map(({ field, prop, effect }): WayOut => {
    const allowed = tenant.allowed[field];
    return [prop, typeof allowed === 'boolean' ? allowed && effect : listing(effect, allowed)];
  });
  return [
    ['isolation', tenant.isolation === 'NONE' && 'is NONE, so it accepts outsiders on its GPUs'],
    [
      'adoption.admission',
      admission !== 'DENY' &&
        admission !== settings.enforcement &&
        `is ${admission}, so admission refuses none of its requests`,
    ],
    ['adoption.podSecurity', podSecurity !== 'DENY' && `is ${podSecurity}, so it can run privileged pods`],
    ['adoption.network', !network && 'is false, so no default-deny covers it'],
    ['adoption.quota', !quota && 'is false, so no quota caps it'],
    [
      'createNamespace',
      !tenant.createNamespace && 'is false, so something else must give its Namespace the labels that admission reads',
    ],
    ['adminRole', tenant.adminRole && `in place of admin, its admins hold ${tenant.adminRole}`],
    ['extraClusterRoles', listing('in its namespaces, its admins also hold', tenant.extraClusterRoles)],
    ...allowances,
    ...(tenant.loans ?? []).map((loan): WayOut => [
      'GpuLoan',
      `${loan.name} lends it ${describeLoan(loan)}: ${loan.reason}`,
    ]),
    ...tenant.ingress.map((rule): WayOut => ['allowIngressFrom', describeRule(rule)]),
    ...tenant.egress.map((rule): WayOut => ['allowEgressTo', describeRule(rule)]),
  ];
}

function describeRule(rule: NetworkRule): string {
  const own = describeScope(rule);
  return `${describePeer(rule)}${own && `, for its ${own}`}`;
}

function describeScope({ namespace, podLabels = {} }: PodScope): string {
  const labels = keyValuePairs(podLabels).join(', ');
  const terms = [labels, namespace && `in ${namespace}`].filter(Boolean);
  return terms.length > 0 ? `pods ${terms.join(' ')}` : '';
}

function describePeer({ peer, ports }: NetworkRule): string {
  const on =
    ports.map(({ protocol, port, endPort }) => `${protocol} ${port}${endPort ? `-${endPort}` : ''}`).join(' and ') ||
    'every port';
  if (peer.kind === 'cidr') {
    return `${peer.cidr}${peer.except.length > 0 ? ` (except ${peer.except.join(', ')})` : ''} on ${on}`;
  }
  const pods = describeScope(peer.kind === 'tenant' ? (peer.pods ?? {}) : peer);
  return `${peer.kind} ${peer.name}${pods && ` (${pods})`} on ${on}`;
}

/** Open warnings come first. */
export function warningsOf(model: ClusterModel): WarningReport[] {
  const warnings = findingsOf(model)
    .filter(({ stopsSynthesis }) => !stopsSynthesis)
    .map(({ id, subject: { kind, name }, message, reason }) => ({
      id,
      subject: kind === 'cluster' ? kind : `${kind} ${name}`,
      message,
      reason,
    }));
  return sortedBy(warnings, ({ reason }) => (reason === undefined ? '0' : '1'));
}
