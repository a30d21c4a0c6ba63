import { Conformance } from '../inspect/conformance';
import { Difference, PATHS } from '../inspect/conformance/difference';
import { describeAmounts, describeHardware, describeSetUp, describeTrust } from '../inspect/plan/describe';
import { describeDifference } from '../inspect/plan/differences';
import { outsidePaths } from '../inspect/plan/network';
import { exposureOf, EXPOSURES } from '../inspect/plan/sharing';
import { allowancesOf } from '../inspect/plan/tenant-changes';
import { ObjectRef } from '../inspect/references';
import { roleOf, subjectsOf } from '../inspect/role-bindings';
import { isEmpty, keyValuePairs, sortedBy } from '../model/collections';
import { guaranteeOf } from '../model/groups';
import { holdingsOf } from '../model/holdings';
import { configLabels } from '../model/membership';
import { stagedControls } from '../model/posture';
import { subjectNames } from '../model/subjects';
import { PoolModel, TenantModel } from '../model/types';
import { namedNodes } from '../model/units';

const fact = (name: string, values: readonly string[]): string[] => (values.length === 0 ? [] : [`  ${name}: ${values.join(', ')}`]);

/** The facts that a plan compares, a few lines for each pool and tenant. */
export function snapshotOf(conformance: Conformance): string {
  const { settings, pools, tenants } = conformance.model;
  return [
    `cluster ${settings.name}: enforcement ${settings.enforcement}`,
    ...pools.flatMap((pool) => poolLines(conformance, pool)),
    ...tenants.flatMap((tenant) => tenantLines(conformance, tenant)),
    ...patchLines(conformance),
  ].join('\n');
}

/** The kinds of which even a stricter patch is shown, in the order of a tenant's lines. */
const SHOWN_KINDS = ['ResourceQuota', 'NetworkPolicy', 'Namespace', 'RoleBinding'];

/** Paths have lines of their own. A cap of 0 on something further, and what only bears on delivery, say nothing about a tenant. */
function isShown(difference: Difference): boolean {
  const { object, state, effect, field, problem, amount, tenants, promise } = difference;
  if (field === PATHS || (effect === 'unknown' && promise === 'integrity' && tenants.length === 0)) {
    return false;
  }
  const isFurtherZero = amount === 0 && problem.endsWith('where nothing is declared');
  const isClosedPath = object.kind === 'NetworkPolicy';
  return effect !== 'stricter' || (state !== 'foreign' && SHOWN_KINDS.includes(object.kind) && !isFurtherZero && !isClosedPath);
}

function patchLines({ differences, rendered }: Conformance): string[] {
  const shown = differences.filter(isShown).flatMap((difference) => {
    const binding = difference.state === 'missing' && difference.object.kind === 'RoleBinding' && rendered.find(difference.object);
    return binding ? subjectsOf(binding).map((subject) => ({ ...difference, problem: `does not give ${roleOf(binding)} to ${subject}, which is declared` })) : [difference];
  });
  const namespaceOf = ({ name, namespace = name }: ObjectRef): string => namespace;
  const placeOf = ({ owner, object, state }: Difference): string => (owner?.tenant
    ? `2 ${owner.tenant} ${namespaceOf(object) === owner.tenant ? '' : namespaceOf(object)} ${SHOWN_KINDS.indexOf(object.kind)}`
    : `${state === 'missing' ? 0 : 1}`);
  return sortedBy(shown, placeOf).map(describeDifference).map(({ subject, message }) => `patched ${subject}: ${message}`);
}

function poolLines({ model }: Conformance, pool: PoolModel): string[] {
  return [
    `pool ${pool.name}: ${describeHardware(pool)}, ${describeSetUp(pool)}${pool.tainted ? '' : ', not tainted'}`,
    ...fact('nodes', namedNodes(pool)),
    ...fact('config', Object.values(configLabels(model.settings, pool))),
  ];
}

function tenantLines(conformance: Conformance, tenant: TenantModel): string[] {
  const grants = holdingsOf(conformance.model, tenant).flatMap((holding) => fact(`on ${holding.pool.name}`, [
    describeAmounts(holding.grant.amounts) + (holding.grant.group ? ` across group ${holding.grant.group.name}` : ''),
    ...(isEmpty(guaranteeOf(holding.grant)) ? [] : [`guaranteed ${describeAmounts(guaranteeOf(holding.grant))}`]),
    `shares ${EXPOSURES[exposureOf(conformance.model, holding)]} with outsiders`,
  ]));
  return [
    `tenant ${tenant.name}: isolation ${tenant.isolation}, ${describeTrust(tenant)}, Pod Security ${tenant.podSecurity}`,
    ...fact('also in', tenant.namespaces.slice(1)),
    ...fact('admins', subjectNames(tenant.admins)),
    ...fact('members', subjectNames(tenant.members)),
    ...fact('viewers', subjectNames(tenant.viewers)),
    ...grants,
    ...fact('caps', keyValuePairs(tenant.caps)),
    ...fact('runtime class', tenant.runtimeClass ? [tenant.runtimeClass] : []),
    ...allowancesOf(tenant).flatMap(([what, allowed]) => fact(`allowed ${what}`, allowed)),
    ...fact('not enforced', stagedControls(tenant)),
    ...outsidePaths(conformance, tenant).map((path) => `  ${path}`),
  ];
}
