// Every way out of a closed default that the declaration takes.
import { Exception, WarningReport } from './types';
import { keyValuePairs, sortedBy } from '../../model/collections';
import { toolkitHardened } from '../../model/posture';
import { findingsOf } from '../../model/rules';
import { ClusterModel, ClusterSettings, Exceptions, NetworkRule, PoolModel, TenantModel } from '../../model/types';

/** A setting and what it opens; false where it was not taken. */
type WayOut = readonly [setting: string, detail: string | false | undefined];

/** Keyed by the model's own fields, so that a new kind of exception cannot be left out. */
const ALLOWANCES: Record<keyof Exceptions, readonly [setting: string, effect: string]> = {
  capabilities: ['allowedCapabilities', 'an admission policy stands in for Pod Security, and containers may add'],
  priorityClasses: ['allowedPriorityClasses', 'its pods may preempt others under'],
  runtimeClasses: ['allowedRuntimeClasses', 'its pods may run under'],
  deviceClasses: ['allowedDeviceClasses', 'it may claim devices, outside any grant, of'],
  networkAttachments: ['allowedNetworkAttachments', 'its pods may join, beyond any network policy,'],
  volumeTypes: ['allowedVolumeTypes', 'nodes fetch for it, with their own network and credentials, volumes of type'],
  annotations: ['allowedRuntimeAnnotations', 'its pods may instruct the runtime through'],
  externalIps: ['allowedExternalIps', 'its services may take over traffic to'],
  csiDrivers: ['allowedCsiDrivers', 'nodes mount for it, with their own network and credentials, inline volumes of'],
  networkAnnotations: ['allowedNetworkAnnotations', 'its pods may choose their address through'],
  drainBlockers: ['allowedDrainBlockers', 'its pods with devices may block a drain by'],
  nodePorts: ['allowNodePorts', 'its services may open a port on every node'],
  loadBalancers: ['allowLoadBalancers', 'its services may be exposed through load balancers'],
};

const listing = (effect: string, values: readonly string[]): string | false => values.length > 0 && `${effect} ${values.join(', ')}`;

export function exceptionsOf({ settings, pools, tenants }: ClusterModel): Exception[] {
  const taken = (subject: string, ways: readonly WayOut[]): Exception[] => ways.flatMap(([setting, detail]) => (detail ? [{ subject, setting, detail }] : []));
  return [
    ...taken('cluster', clusterWays(settings)),
    ...pools.flatMap((pool) => taken(`pool ${pool.name}`, poolWays(pool))),
    ...tenants.flatMap((tenant) => taken(`tenant ${tenant.name}`, tenantWays(settings, tenant))),
  ];
}

function clusterWays(settings: ClusterSettings): WayOut[] {
  const { enforcement, operator, defaultPriorityClass } = settings;
  const unverified = settings.gpuStack === 'EXTERNAL' ? 'gpuStack' : operator.toolkitPreinstalled ? 'operator.toolkitPreinstalled' : 'allocation';
  return [
    ['enforcement', enforcement !== 'DENY' && `is ${enforcement}, so admission refuses nothing`],
    ['allowTolerationOnly', settings.tolerationOnly && 'a GPU pod needs no selector, so it can land on any GPU node that has no taint'],
    ['systemNamespaces', listing('pods may take any pool\'s GPUs without a grant in', settings.systemNamespaces)],
    ['allowedPriorityClasses', listing('every tenant\'s pods may preempt others under', settings.priorityClasses)],
    ['defaultPriorityClass', defaultPriorityClass && `every tenant's pods may run under ${defaultPriorityClass}`],
    ['allowedRuntimeClasses', listing('every tenant\'s pods may run under', settings.runtimeClasses)],
    [unverified, !toolkitHardened(settings) && 'the container toolkit is not configured from here, so its hardening is unverified'],
    ['operator.driverPreinstalled', operator.driverPreinstalled && 'the GPU driver is not installed or pinned from here'],
    ['operator.cdi', toolkitHardened(settings) && !operator.cdi && 'GPUs reach containers through the NVIDIA runtime instead of CDI'],
    ['dns', listing('every tenant may send to', settings.dns.map(describeRule))],
  ];
}

function poolWays({ nodes, tainted, division }: PoolModel): WayOut[] {
  const elsewhere = nodes.kind === 'provisioned' || nodes.kind === 'existing';
  return [
    ['tainted', !tainted && 'is false, so any pod can land on its nodes'],
    ['Nodes.manifests', nodes.kind === 'manifests' && 'Node objects are applied, which replaces each node\'s whole taint list'],
    [`Nodes.${nodes.kind}`, elsewhere && 'something else labels and taints its nodes, which these manifests cannot show'],
    ['renameShares', division.unrenamed && 'is false, so a share is advertised under the name of a whole device'],
  ];
}

function tenantWays(settings: ClusterSettings, tenant: TenantModel): WayOut[] {
  const { admission, podSecurity, network, quota } = tenant.enforcement;
  const allowances = (Object.keys(ALLOWANCES) as Array<keyof Exceptions>).map((field): WayOut => {
    const [[setting, effect], value] = [ALLOWANCES[field], tenant.allowed[field]];
    return [setting, typeof value === 'boolean' ? value && effect : listing(effect, value)];
  });
  return [
    ['isolation', tenant.isolation === 'NONE' && 'is NONE, so it accepts outsiders on its GPUs'],
    ['adoption.admission', admission !== 'DENY' && admission !== settings.enforcement && `is ${admission}, so admission refuses none of its requests`],
    ['adoption.podSecurity', podSecurity !== 'DENY' && `is ${podSecurity}, so it can run privileged pods`],
    ['adoption.network', !network && 'is false, so no default-deny covers it'],
    ['adoption.quota', !quota && 'is false, so no quota caps it'],
    ['createNamespace', !tenant.createNamespace && 'is false, so something else must give its Namespace the labels that admission reads'],
    ['adminRole', tenant.adminRole && `in place of admin, its admins hold ${tenant.adminRole}`],
    ['extraClusterRoles', listing('in its namespaces, its admins also hold', tenant.extraClusterRoles)],
    ...allowances,
    ...tenant.ingress.map((rule): WayOut => ['allowIngressFrom', describeRule(rule)]),
    ...tenant.egress.map((rule): WayOut => ['allowEgressTo', describeRule(rule)]),
  ];
}

function describeRule({ peer, ports }: NetworkRule): string {
  const on = ports.map(({ protocol, port, endPort }) => `${protocol} ${port}${endPort ? `-${endPort}` : ''}`).join(' and ') || 'every port';
  if (peer.kind === 'cidr') {
    return `${peer.cidr}${peer.except.length > 0 ? ` (except ${peer.except.join(', ')})` : ''} on ${on}`;
  }
  const pods = keyValuePairs(peer.kind === 'namespace' ? peer.podLabels : {});
  return `${peer.kind} ${peer.name}${pods.length > 0 ? ` (pods ${pods.join(', ')})` : ''} on ${on}`;
}

/** Open warnings come first. */
export function warningsOf(model: ClusterModel): WarningReport[] {
  const warnings = findingsOf(model).filter(({ stopsSynthesis }) => !stopsSynthesis)
    .map(({ id, subject: { kind, name }, message, reason }) => ({ id, subject: kind === 'cluster' ? kind : `${kind} ${name}`, message, reason }));
  return sortedBy(warnings, ({ reason }) => (reason === undefined ? '0' : '1'));
}
