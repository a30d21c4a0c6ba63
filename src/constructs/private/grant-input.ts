import { extraResources } from './common-props';
import { profileProblem } from '../../hardware/mig-geometry';
import { isEmpty, sortedBy, sum } from '../../model/collections';
import { checkProps, fail, flag, isPlainObject, mapOf, show, text, wholeNumber } from '../../model/input';
import { dnsLabel } from '../../model/syntax';
import { Counts, Division, GrantModel, PoolModel, TenantModel } from '../../model/types';
import { describeAmount, GPUS, layoutsPerGpu, SHARES, unitOf, unitsOf } from '../../model/units';
import { GrantOptions, GrantPart, GroupGrantOptions } from '../grant-options';

export interface AnyGrantOptions extends GrantOptions, GrantPart {
  readonly guaranteed?: number | Record<string, number>;
  readonly guaranteedGpus?: number;
}

const AMOUNT_PROPS: Record<Division['kind'], string[]> = { 'cpu': [], 'whole': ['gpus'], 'mig': ['slices', 'gpus'], 'time-sliced': ['shares'], 'mps': ['shares'] };

const inKeyOrder = (counts: Counts): Counts => Object.fromEntries(sortedBy(Object.entries(counts).filter(([, count]) => count > 0), ([unit]) => unit));

/** Amounts by unit. */
export function amountsInput(where: string, { gpus, shares, slices, extraResources: extras }: GrantPart): Counts {
  return inKeyOrder({
    ...mapOf(where, 'slices', slices, sliceName, wholeNumber),
    ...(gpus === undefined ? {} : { [GPUS]: wholeNumber(where, 'gpus', gpus) }),
    ...(shares === undefined ? {} : { [SHARES]: wholeNumber(where, 'shares', shares) }),
    ...extraResources(where, 'extraResources', extras),
  });
}

function sliceName(where: string, prop: string, value: unknown): string {
  const name = text(where, prop, value);
  return /^\d+g\.[-+.a-z0-9]+$/.test(name) ? name : fail(where, 'invalid-name', `${prop} is '${name}'; use a MIG profile such as 1g.10gb`);
}

export function grantModel(where: string, pool: PoolModel, tenant: TenantModel, options: AnyGrantOptions): GrantModel {
  const { kind } = pool.division;
  const amountProps = [...AMOUNT_PROPS[kind], 'extraResources'];
  checkProps(where, options, [...amountProps, 'isDefault', 'split', ...(pool.gpu ? ['guaranteed'] : []), ...(kind === 'mig' ? ['guaranteedGpus'] : [])]);
  if (tenant.grants.some((grant) => grant.pool === pool.name)) {
    fail(where, 'grant-repeated', `tenant '${tenant.name}' already holds a grant on this pool; put everything in one grant`);
  }
  const amounts = amountsInput(where, options);
  checkOffered(where, pool, amounts);

  const guaranteed = guaranteedInput(where, kind, options);
  const split = options.split === undefined ? undefined : mapOf(where, 'split', options.split, dnsLabel, (_, prop, part) => {
    checkProps(`${where} ${prop}`, part, amountProps);
    return amountsInput(`${where} ${prop}`, part as GrantPart);
  });
  const stranger = Object.keys(split ?? {}).find((namespace) => !tenant.namespaces.includes(namespace));
  if (stranger !== undefined) {
    fail(where, 'invalid-name', `split names '${stranger}'; use the tenant's namespaces: ${tenant.namespaces.join(', ')}`);
  }
  const parts = Object.values(split ?? { all: amounts });
  for (const unit of new Set([...parts, guaranteed].flatMap(Object.keys))) {
    const usable = sum(parts.map((part) => part[unit] ?? 0));
    if (usable > (amounts[unit] ?? 0)) {
      fail(where, 'invalid-count', `split adds up to ${describeAmount(unit, usable)}, but the grant is ${amounts[unit] ?? 0}; lower the parts or raise the grant`);
    }
    if (guaranteed[unit] > usable) {
      fail(where, 'invalid-count', `guaranteed is ${describeAmount(unit, guaranteed[unit])}, but the tenant may use ${usable}; guarantee at most that`);
    }
  }
  if (pool.sandboxRuntimeClass) {
    checkWholeNodes(where, pool, { gpus: amounts, guaranteed, ...Object.fromEntries(Object.entries(split ?? {}).map(([name, part]) => [`split.${name}`, part])) });
  }
  return { pool: pool.name, amounts, guaranteed, split, isDefault: flag(where, 'isDefault', options.isDefault, false) };
}

/** One grant for each pool of the group that has some of what is granted. */
export function groupGrantModels(where: string, name: string, pools: readonly PoolModel[], tenant: TenantModel, options: GroupGrantOptions): GrantModel[] {
  const [{ division }] = pools;
  const isMig = pools.some((pool) => pool.division.kind === 'mig');
  // The options are read as those of one pool that has every unit of the group.
  const layouts = pools.flatMap((pool) => layoutsPerGpu(pool.division, pool.gpusPerNode));
  const merged: PoolModel = {
    ...pools[0],
    ...(isMig && { division: { ...division, kind: 'mig', layouts }, gpusPerNode: layouts.length }),
    name,
    extraResources: Object.assign({}, ...pools.map((pool) => pool.extraResources)),
  };
  checkProps(where, options, [...AMOUNT_PROPS[merged.division.kind], 'extraResources', 'isDefault', 'split', 'guaranteed', ...isMig ? ['guaranteedSlices'] : []]);
  const { guaranteed, guaranteedSlices, ...rest } = options;
  if (isPlainObject(guaranteed)) {
    fail(where, 'invalid-count', `guaranteed is ${show(guaranteed)}; use a number of GPUs or shares, or guaranteedSlices`);
  }
  const whole = grantModel(where, merged, tenant, isMig ? { ...rest, guaranteed: guaranteedSlices, guaranteedGpus: guaranteed } : options);
  return pools.flatMap((pool, rank): GrantModel[] => {
    const offered = (counts: Counts): Counts => Object.fromEntries(Object.entries(counts).filter(([unit]) => unitOf(pool, unit)));
    const amounts = offered(whole.amounts);
    if (tenant.grants.some((grant) => grant.pool === pool.name)) {
      fail(where, 'grant-repeated', `tenant '${tenant.name}' already holds pool '${pool.name}'; grant a pool once, alone or in one group`);
    }
    const split = whole.split && Object.fromEntries(Object.entries(whole.split).map(([namespace, part]) => [namespace, offered(part)]));
    const hasGpus = Object.keys(amounts).some((unit) => unitOf(pool, unit)?.kind !== 'extra');
    return hasGpus ? [{ ...whole, pool: pool.name, amounts, guaranteed: {}, split, group: { name, rank, guaranteed: whole.guaranteed } }] : [];
  });
}

function checkOffered(where: string, pool: PoolModel, amounts: Counts): void {
  const offered = unitsOf(pool).map(({ id }) => id).join(', ') || 'nothing but nodes';
  for (const unit of Object.keys(amounts).filter((id) => !unitOf(pool, id))) {
    const foreign = pool.gpu && /^\d+g\./.test(unit) ? profileProblem(pool.gpu, unit) : undefined;
    fail(where, 'grant-not-offered', `the pool has no ${unit}, only ${offered}; ${foreign ?? 'grant one of those, or change the pool'}`);
  }
  if (pool.gpu && isEmpty(Object.keys(amounts).filter((id) => unitOf(pool, id)?.kind !== 'extra'))) {
    fail(where, 'invalid-count', `the grant has no ${AMOUNT_PROPS[pool.division.kind].join(' or ')}; give a whole number of at least 1`);
  }
}

function checkWholeNodes(where: string, { gpusPerNode }: PoolModel, props: Record<string, Counts>): void {
  for (const [prop, { [GPUS]: gpus = 0 }] of Object.entries(props)) {
    if (gpus % gpusPerNode !== 0) {
      fail(where, 'invalid-count', `${prop} is ${gpus}, but a sandbox takes all ${gpusPerNode} GPUs of a node; grant a multiple of ${gpusPerNode}`);
    }
  }
}

function guaranteedInput(where: string, kind: Division['kind'], { guaranteed, guaranteedGpus }: AnyGrantOptions): Counts {
  const count = (_: string, prop: string, value: unknown): number => wholeNumber(where, prop, value ?? 0, 0);
  return inKeyOrder(kind === 'mig'
    ? { ...mapOf(where, 'guaranteed', guaranteed, sliceName, count), [GPUS]: count(where, 'guaranteedGpus', guaranteedGpus) }
    : { [kind === 'whole' ? GPUS : SHARES]: count(where, 'guaranteed', guaranteed) });
}
