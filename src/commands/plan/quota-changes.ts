import { Change, change } from './change';
import { Counts } from '../../kube/object';
import { parseQuantity } from '../../kube/quantity';
import { guaranteeOf, placeOfGrant } from '../../model/groups';
import { amountsIn } from '../../model/holdings';
import { Route, routesOf } from '../../model/placement';
import { ClusterModel, GrantModel, TenantModel } from '../../model/types';
import { describeAmount } from '../../model/units';
import { aboutTenant, describeAmounts } from '../../readings/phrases';
import { changedKeys, paired } from '../../util/compare';

/** The pools of a group repeat its amounts, and so the changes to them. */
export function grantChanges(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  return new Map([...changesByPool(from, to)].map((each) => [JSON.stringify(each), each])).values();
}

function* groupChanges(subject: string, old: GrantModel, current: GrantModel): Iterable<Change> {
  if (old.group && old.group.name !== current.group?.name) {
    yield change(
      'placement-changed',
      subject,
      `pool ${old.pool} leaves its grant on group ${old.group.name} for one on ${placeOfGrant(current)}; ` +
        'synthesize and roll out the workloads that were placed on the group',
    );
  } else if (current.group && !old.group) {
    yield change(
      'other-change',
      subject,
      `its pods on pool ${old.pool} now count against its cap on group ${current.group.name}`,
    );
  } else if (old.group?.rank !== current.group?.rank) {
    yield change(
      'other-change',
      subject,
      `the order of ${placeOfGrant(current)} changes, which newly synthesized workloads follow`,
    );
  }
}

function* changesByPool(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  const subject = aboutTenant(to);
  const byPool = (tenant?: TenantModel): Map<string, GrantModel> =>
    new Map(tenant?.grants.map((grant) => [grant.pool, grant]));
  for (const [old, current, pool] of paired(byPool(from), byPool(to))) {
    if (old && current) {
      yield* groupChanges(subject, old, current);
      yield* amountChanges(subject, `its grant on ${placeOfGrant(current)}`, old.amounts, current.amounts);
      yield* amountChanges(
        subject,
        `its guarantee on ${placeOfGrant(current)}`,
        guaranteeOf(old),
        guaranteeOf(current),
      );
      for (const namespace of old.split || current.split
        ? to.namespaces.filter((name) => from?.namespaces.includes(name))
        : []) {
        yield* amountChanges(
          subject,
          `the part of namespace ${namespace} on ${placeOfGrant(current)}`,
          amountsIn(old, namespace),
          amountsIn(current, namespace),
        );
      }
    } else if (current) {
      yield change(
        'quota-grows',
        subject,
        `is granted ${describeAmounts(current.amounts)} on pool ` +
          `${pool}${current.group ? `, within its cap on group ${current.group.name}` : ''}`,
      );
    } else if (old) {
      const lost = `loses ${describeAmounts(old.amounts)} on pool ${pool}`;
      const pods = 'pods that were already admitted stay on the pool, and pending ones can still start there';
      const workloads = old.group
        ? `; workloads placed on group ${old.group.name} still name the pool and will be refused, ` +
          `so roll them out again`
        : '';
      yield change('grant-revoked', subject, `${lost}; ${pods}, so delete them${workloads}`);
    }
  }
}

function* amountChanges(subject: string, what: string, before: Counts, after: Counts): Iterable<Change> {
  for (const unit of changedKeys(before, after)) {
    const [old, current] = [before[unit] ?? 0, after[unit] ?? 0];
    const move = `${what} goes from ${describeAmount(unit, old)} to ${current}`;
    if (current !== old) {
      yield current > old
        ? change('quota-grows', subject, move)
        : change('quota-shrinks', subject, `${move}; running pods stay, but may not be replaced`);
    }
  }
}

export function* capChanges(from: TenantModel, to: TenantModel): Iterable<Change> {
  for (const key of changedKeys(from.caps, to.caps)) {
    const [old, current]: Array<string | undefined> = [from.caps[key], to.caps[key]];
    const id =
      current === undefined
        ? 'quota-lifted'
        : old === undefined || parseQuantity(current) < parseQuantity(old)
          ? 'quota-shrinks'
          : 'quota-grows';
    yield change(id, aboutTenant(to), `its cap on ${key} goes from ${old ?? 'none'} to ${current ?? 'none'}`);
  }
}

/**
 * The fields that the pods of a remaining grant must change. A second pool with the same resource name is enough to
 * cause this.
 */
export function* placementChanges(
  before: ClusterModel,
  after: ClusterModel,
  from: TenantModel,
  to: TenantModel,
): Iterable<Change> {
  const routes = (model: ClusterModel, tenant: TenantModel): Map<string, Route> =>
    new Map(routesOf(model, tenant, tenant.name).map((route) => [route.pool, route]));
  const isDefaultTaken = routesOf(after, to, to.name).some(({ externalQueues }) => externalQueues);
  for (const [old, current, pool] of paired(routes(before, from), routes(after, to))) {
    if (!old || !current) {
      continue;
    }
    const needs = (route: Route): Record<string, string | undefined> => ({
      'priority class': route.priorityClass,
      'runtime class': route.runtimeClass,
      'queue': old.queue && current.queue && route.queue,
      'resource name': route.units
        .filter(({ id }) => [old, current].every(({ units }) => units.some((unit) => unit.id === id)))
        .map(({ resource }) => resource)
        .join(', '),
    });
    const [was, is] = [needs(old), needs(current)];
    // A class that is no longer needed stays allowed.
    for (const what of changedKeys(was, is).filter((key) => key !== 'priority class' || is[key] !== undefined)) {
      const fix =
        what === 'priority class' && was[what] === undefined && !isDefaultTaken
          ? `mark its grant on pool ${pool} isDefault to keep them as they are, or `
          : '';
      yield change(
        'placement-changed',
        aboutTenant(to),
        `the ${what} of its pods on pool ${pool} goes from ${was[what] ?? 'none'} to ${is[what] ?? 'none'}; ` +
          `${fix}synthesize and roll out its workloads again`,
      );
    }
    if (old.isDefault && !current.isDefault) {
      yield change(
        'placement-changed',
        aboutTenant(to),
        `pool ${pool} is no longer its default, so workloads that name no pool will move`,
      );
    }
  }
}
