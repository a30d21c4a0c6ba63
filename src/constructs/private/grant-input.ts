import { extraResources } from './common-props';
import { Division } from '../../hardware/division';
import { profileProblem } from '../../hardware/mig-geometry';
import { Counts } from '../../kube/object';
import { flag, Given, mapOf, optional, propsOf, text, wholeNumber, withDefault } from '../../model/input';
import { all, mapAll } from '../../model/mistakes';
import { dnsLabel } from '../../model/syntax';
import { GrantModel, PoolModel, TenantModel } from '../../model/types';
import { describeAmount, GPUS, layoutsPerGpu, SHARES, unitOf, unitsOf } from '../../model/units';
import { sortedBy, sum } from '../../util/collections';
import { isPlainObject } from '../../util/data';

type Kind = Division['kind'];

interface Amounts {
  readonly gpus?: number;
  readonly shares?: number;
  readonly slices?: Counts;
  readonly extraResources: Counts;
}

/** A grant whose options are each sound. */
type Terms = Omit<GrantModel, 'pool' | 'group'>;

export const AMOUNT_CHECKS = {
  gpus: optional(wholeNumber()),
  shares: optional(wholeNumber()),
  slices: mapOf(sliceName, wholeNumber()),
  extraResources,
};

const DEVICE_CHECKS = {
  'cpu': {},
  'whole': { gpus: AMOUNT_CHECKS.gpus },
  'mig': { slices: AMOUNT_CHECKS.slices, gpus: AMOUNT_CHECKS.gpus },
  'time-sliced': { shares: AMOUNT_CHECKS.shares },
  'mps': { shares: AMOUNT_CHECKS.shares },
};

const guaranteedCount = withDefault(0, wholeNumber(0));
const guaranteedSlices = mapOf(sliceName, guaranteedCount);

function sliceName(given: Given): string {
  const name = text(given);
  return /^\d+g\.[-+.a-z0-9]+$/.test(name) ? name : given.reject('invalid-name', 'use a MIG profile such as 1g.10gb');
}

function inKeyOrder(counts: Counts): Counts {
  const entries = Object.entries(counts).filter(([, count]) => count > 0);
  return Object.fromEntries(sortedBy(entries, ([unit]) => unit));
}

export function amountsByUnit({ gpus = 0, shares = 0, slices, extraResources: extras }: Amounts): Counts {
  return inKeyOrder({ ...slices, [GPUS]: gpus, [SHARES]: shares, ...extras });
}

/** The checks of what grants on pools and on groups have in common. */
function commonChecks(kind: Kind) {
  const devices: object = DEVICE_CHECKS[kind];
  const amountChecks = { ...devices, extraResources };
  const part = (given: Given): Counts => amountsByUnit(propsOf(given.section(), amountChecks));
  return { ...amountChecks, isDefault: flag(false), split: optional(mapOf(dnsLabel, part)) };
}

function termsOf(options: Amounts & Pick<Terms, 'split' | 'isDefault'>, guaranteed: Counts): Terms {
  const { split, isDefault } = options;
  return { amounts: amountsByUnit(options), guaranteed: inKeyOrder(guaranteed), split, isDefault };
}

const countedUnit = (kind: Kind): string => (kind === 'whole' ? GPUS : SHARES);

function poolTerms(given: Given, kind: Kind): Terms {
  const common = commonChecks(kind);
  if (kind === 'cpu') {
    return termsOf(propsOf(given, common), {});
  }
  if (kind === 'mig') {
    const options = propsOf(given, { ...common, guaranteed: guaranteedSlices, guaranteedGpus: guaranteedCount });
    return termsOf(options, { ...options.guaranteed, [GPUS]: options.guaranteedGpus });
  }
  const options = propsOf(given, { ...common, guaranteed: guaranteedCount });
  return termsOf(options, { [countedUnit(kind)]: options.guaranteed });
}

function groupTerms(given: Given, kind: Kind): Terms {
  const guaranteed = (prop: Given): number =>
    isPlainObject(prop.value)
      ? prop.reject('invalid-count', 'use a number of GPUs or shares, or guaranteedSlices')
      : guaranteedCount(prop);
  const checks = { ...commonChecks(kind), guaranteed };
  if (kind === 'mig') {
    const options = propsOf(given, { ...checks, guaranteedSlices });
    return termsOf(options, { ...options.guaranteedSlices, [GPUS]: options.guaranteed });
  }
  const options = propsOf(given, checks);
  return termsOf(options, { [countedUnit(kind)]: options.guaranteed });
}

const holds = (tenant: TenantModel, { name }: PoolModel): boolean => tenant.grants.some(({ pool }) => pool === name);

/** @param given the grant's options */
export function grantModel(given: Given, pool: PoolModel, tenant: TenantModel): GrantModel {
  const [, terms] = all(
    () => {
      if (holds(tenant, pool)) {
        const reason = `tenant '${tenant.name}' already holds a grant on this pool`;
        given.refuse('grant-repeated', reason, 'put everything in one grant');
      }
    },
    () => judged(given, poolTerms(given, pool.division.kind), pool, tenant),
  );
  return { pool: pool.name, ...terms };
}

export interface GroupModel {
  readonly name: string;
  readonly pools: readonly PoolModel[];
}

/** One grant for each pool of the group that has some of what is granted. */
export function groupGrantModels(given: Given, group: GroupModel, tenant: TenantModel): GrantModel[] {
  const merged = asOnePool(group);
  const [terms] = all(
    () => judged(given, groupTerms(given, merged.division.kind), merged, tenant),
    () => {
      const held = group.pools.find((pool) => holds(tenant, pool));
      if (held) {
        const reason = `tenant '${tenant.name}' already holds pool '${held.name}'`;
        given.refuse('grant-repeated', reason, 'grant a pool once, alone or in one group');
      }
    },
  );
  return group.pools.flatMap((pool, rank): GrantModel[] => {
    const offered = (counts: Counts): Counts =>
      Object.fromEntries(Object.entries(counts).filter(([unit]) => unitOf(pool, unit)));
    const amounts = offered(terms.amounts);
    const parts = Object.entries(terms.split ?? {}).map(([namespace, part]) => [namespace, offered(part)] as const);
    const split = terms.split && Object.fromEntries(parts);
    const membership = { name: group.name, rank, guaranteed: terms.guaranteed };
    const grant = { pool: pool.name, amounts, guaranteed: {}, split, isDefault: terms.isDefault, group: membership };
    return hasGpus(pool, amounts) ? [grant] : [];
  });
}

/** A pool that has every unit of the group. */
function asOnePool({ name, pools }: GroupModel): PoolModel {
  const [first] = pools;
  const isMig = pools.some((pool) => pool.division.kind === 'mig');
  const layouts = pools.flatMap((pool) => layoutsPerGpu(pool.division, pool.gpusPerNode));
  return {
    ...first,
    ...(isMig && { division: { ...first.division, kind: 'mig', layouts }, gpusPerNode: layouts.length }),
    name,
    extraResources: Object.assign({}, ...pools.map((pool) => pool.extraResources)),
  };
}

function hasGpus(pool: PoolModel, amounts: Counts): boolean {
  return Object.keys(amounts).some((unit) => unitOf(pool, unit)?.kind !== 'extra');
}

/** Refuses terms that the pool cannot meet, or that contradict each other. */
function judged(given: Given, terms: Terms, pool: PoolModel, tenant: TenantModel): Terms {
  checkOffered(given, pool, terms.amounts);
  all(
    () => checkSplitNamespaces(given.prop('split'), terms, tenant),
    () => checkSums(given, terms),
    () => checkWholeNodes(given, terms, pool),
  );
  return terms;
}

function checkOffered(given: Given, pool: PoolModel, amounts: Counts): void {
  const unoffered = Object.keys(amounts).filter((id) => !unitOf(pool, id));
  mapAll(unoffered, (unit) => {
    const offered = unitsOf(pool).map(({ id }) => id);
    const reason = `the pool has no ${unit}, only ${offered.join(', ') || 'nothing but nodes'}`;
    const foreign = pool.gpu && /^\d+g\./.test(unit) ? profileProblem(pool.gpu, unit) : undefined;
    given.refuse('grant-not-offered', reason, foreign ?? 'grant one of those, or change the pool');
  });
  if (pool.gpu && !hasGpus(pool, amounts)) {
    const devices = Object.keys(DEVICE_CHECKS[pool.division.kind]).join(' or ');
    given.refuse('invalid-count', `the grant has no ${devices}`, 'give a whole number of at least 1');
  }
}

function checkSplitNamespaces(given: Given, { split = {} }: Terms, { namespaces }: TenantModel): void {
  const strangers = Object.keys(split).filter((namespace) => !namespaces.includes(namespace));
  mapAll(strangers, (name) => {
    const fix = `use the tenant's namespaces: ${namespaces.join(', ')}`;
    given.prop(name).refuse('invalid-name', `split names '${name}'`, fix);
  });
}

function checkSums(given: Given, { amounts, guaranteed, split }: Terms): void {
  const parts = split ? Object.values(split) : [amounts];
  const units = new Set([...parts, guaranteed].flatMap(Object.keys));
  mapAll([...units], (unit) => {
    const usable = sum(parts.map((part) => part[unit] ?? 0));
    const granted = amounts[unit] ?? 0;
    if (usable > granted) {
      const reason = `split adds up to ${describeAmount(unit, usable)}, but the grant is ${granted}`;
      given.prop('split').refuse('invalid-count', reason, 'lower the parts or raise the grant');
    }
    if (guaranteed[unit] > usable) {
      const reason = `guaranteed is ${describeAmount(unit, guaranteed[unit])}, but the tenant may use ${usable}`;
      given.prop('guaranteed').refuse('invalid-count', reason, 'guarantee at most that');
    }
  });
}

function checkWholeNodes(given: Given, { amounts, guaranteed, split = {} }: Terms, pool: PoolModel): void {
  if (!pool.sandboxRuntimeClass) {
    return;
  }
  const counts: Array<[Given, Counts]> = [
    [given.prop('gpus'), amounts],
    [given.prop('guaranteed'), guaranteed],
    ...Object.entries(split).map(([name, part]): [Given, Counts] => [given.prop('split').prop(name), part]),
  ];
  mapAll(counts, ([prop, { [GPUS]: gpus = 0 }]) => {
    if (gpus % pool.gpusPerNode !== 0) {
      const objection = `but a sandbox takes all ${pool.gpusPerNode} GPUs of a node`;
      prop.as(gpus).reject('invalid-count', `grant a multiple of ${pool.gpusPerNode}`, objection);
    }
  });
}
