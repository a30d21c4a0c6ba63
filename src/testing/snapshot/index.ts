// The records as lines. Each function takes the fields that it has a phrase for, and passes on all the rest.
import { fact, remainingFacts } from './facts';
import { patchLines } from './patches';
import { CATALOGUE } from '../../hardware/catalogue';
import { ROLES } from '../../model/environments';
import { guaranteeOf } from '../../model/groups';
import { Holding, holdingsOf } from '../../model/holdings';
import { configLabels } from '../../model/membership';
import { DOMAIN } from '../../model/names';
import { stagedControls } from '../../model/posture';
import { OMITTED } from '../../model/records';
import { subjectNames } from '../../model/subjects';
import { ClusterModel, ClusterSettings, EnvironmentModel, PoolModel, TenantModel } from '../../model/types';
import { namedNodes } from '../../model/units';
import { Conformance } from '../../readings/conformance';
import { exposureOf, EXPOSURES } from '../../readings/exposure';
import { describePaths } from '../../readings/network/paths';
import { dnsPaths, outsidePaths } from '../../readings/network/tenant-paths';
import {
  allowancesOf,
  describeAmounts,
  describeDivision,
  describeHardware,
  describeLoan,
  describePriority,
  describeSetUp,
  describeTrust,
} from '../../readings/phrases';
import { isEmpty, keyValuePairs, unlessEmpty } from '../../util/collections';

/** Not the constructs' defaults, so that a release which changes one of those changes users' snapshots. */
const USUAL_SETTINGS: Partial<ClusterSettings> = {
  ...OMITTED.cluster,
  gpuStack: 'OPERATOR',
  allocation: 'DEVICE_PLUGIN',
  operatorNamespace: 'gpu-operator',
  recordNamespace: 'gpu-operator',
  operator: {
    operator: {},
    driver: {},
    toolkit: {},
    driverPreinstalled: false,
    toolkitPreinstalled: false,
    rebootForMig: false,
    cdi: true,
  },
  openShift: false,
  nodeLabelPrefix: DOMAIN,
  nodeTaintPrefix: DOMAIN,
  mutation: false,
  systemNamespaces: ['gpu-operator', 'kube-system'],
};

export function snapshotOf(conformance: Conformance): string {
  const { settings, pools, tenants } = conformance.model;
  return [
    ...clusterLines(settings),
    ...pools.flatMap((pool) => poolLines(settings, pool)),
    ...tenants.flatMap((tenant) => tenantLines(conformance, tenant)),
    ...patchLines(conformance),
  ].join('\n');
}

function clusterLines(settings: ClusterSettings): string[] {
  // An upgrade of the library alone changes no line.
  const { name, enforcement, priorityLevels = [], dns, trimmings, writtenBy, earlier, ...rest } = settings;
  return [
    `cluster ${name}: enforcement ${enforcement}`,
    ...remainingFacts({ ...rest, ...trimmings }, USUAL_SETTINGS),
    ...fact('dns', describePaths('egress', dnsPaths(settings))),
    ...priorityLevels.flatMap(({ name: level, value, preempts, ...more }) => [
      `priority ${level}: ${describePriority({ value, preempts })}`,
      ...remainingFacts(more, { existing: false }),
    ]),
  ];
}

function poolLines(settings: ClusterSettings, pool: PoolModel): string[] {
  const { name, gpu, gpusPerNode, nodes, division, retained, sandboxRuntimeClass, tainted, ...rest } = pool;
  const card = Object.values(CATALOGUE).find((known) => known.name === gpu?.name) ?? { name: gpu?.name };
  const source = { ...nodes, names: undefined, count: undefined };
  return [
    `pool ${name}: ${describeHardware(pool)}, ${describeSetUp(pool)}${tainted ? '' : ', not tainted'}`,
    ...fact('nodes', namedNodes(pool)),
    ...fact('config', Object.values(configLabels(settings, pool))),
    ...fact('retained', retained.map(describeDivision)),
    ...remainingFacts({ ...rest, nodes: source, gpu }, { ...OMITTED.pool, nodes: { kind: 'named' }, gpu: card }),
  ];
}

function tenantLines(conformance: Conformance, tenant: TenantModel): string[] {
  const { name, isolation, trustDomain, podSecurity, namespaces, admins, members, viewers, ...others } = tenant;
  const { grants, loans = [], caps, runtimeClass, allowed, extraClusterRoles, environments = [], ...more } = others;
  const { ingress, egress, enforcement, ...rest } = more;
  const { network, quota, ...modes } = enforcement;
  return [
    `tenant ${name}: isolation ${isolation}, ${describeTrust(tenant)}, Pod Security ${podSecurity}`,
    ...fact('also in', namespaces.slice(1)),
    ...ROLES.flatMap((role) => fact(role, subjectNames(tenant[role]))),
    ...holdingsOf(conformance.model, tenant).flatMap((holding) => grantLines(conformance.model, holding)),
    ...loans.flatMap((loan) => {
      const { name: id, pool, namespace, amounts, from, until, ...further } = loan;
      return [...fact(`loan ${id}`, [describeLoan(loan)]), ...remainingFacts(further, {}, ` of loan ${id}`)];
    }),
    ...fact('caps', keyValuePairs(caps)),
    ...fact('runtime class', runtimeClass ? [runtimeClass] : []),
    ...allowancesOf(tenant).flatMap(([what, things]) => fact(`allowed ${what}`, things)),
    ...fact('not enforced', stagedControls(tenant)),
    ...environments.flatMap(environmentLines),
    // Paths are read from the policies, so that patches show. Without policies, only the record has them.
    ...outsidePaths(conformance, tenant).map((path) => `  ${path}`),
    ...remainingFacts({ ...rest, enforcement: modes, ...(!network && { ingress, egress }) }, OMITTED.tenant),
  ];
}

function grantLines(model: ClusterModel, holding: Holding): string[] {
  const { pool, amounts, guaranteed, group, split, ...rest } = holding.grant;
  const guarantee = guaranteeOf(holding.grant);
  const parts = Object.entries(split ?? {}).map(([namespace, part]) => `${describeAmounts(part)} for ${namespace}`);
  return [
    ...fact(`on ${pool}`, [
      describeAmounts(amounts) + (group ? ` across group ${group.name}` : ''),
      ...(isEmpty(guarantee) ? [] : [`guaranteed ${describeAmounts(guarantee)}`]),
      `shares ${EXPOSURES[exposureOf(model, holding)]} with outsiders`,
    ]),
    ...fact(`split on ${pool}`, parts),
    ...remainingFacts({ ...rest, choice: group && group.rank + 1 }, { isDefault: false }, ` on ${pool}`),
  ];
}

function environmentLines(environment: EnvironmentModel): string[] {
  const { namespace, admins, members, viewers, quota, isolated, ...rest } = environment;
  const own = (name: string, values: readonly string[]): string[] =>
    fact(`${name} in ${namespace}`, unlessEmpty(values) ?? ['none']);
  return [
    ...ROLES.flatMap((role) => (environment[role] ? own(role, subjectNames(environment[role])) : [])),
    ...(quota ? own('caps', keyValuePairs(quota.caps)) : []),
    ...(isolated ? own('network', ['isolated']) : []),
    ...remainingFacts({ ...rest, ...quota, caps: undefined }, OMITTED.tenant, ` in ${namespace}`),
  ];
}
