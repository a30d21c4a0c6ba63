// A loan stands beside a tenant's grants, and changes none of them. What must hold with loans counted is asked of a
// model in which those of one period have become grants.
import { ClusterModel, GrantModel, LoanModel, TenantModel } from './types';
import { Counts } from '../kube/object';
import { memoize, sortedBy, sortedUnique } from '../util/collections';

export const loansIn = ({ loans = [] }: TenantModel, namespace: string): LoanModel[] =>
  loans.filter((loan) => loan.namespace === namespace);

export const loansOf = memoize(({ tenants }: ClusterModel): readonly LoanModel[] =>
  tenants.flatMap(({ loans = [] }) => loans),
);

export const hasLoans = (model: ClusterModel): boolean => loansOf(model).length > 0;

/** @param time as `formatTime` writes it, so that the order of the texts is that of the times */
export const isInPeriod = ({ from = '', until }: LoanModel, time: string): boolean => from <= time && time < until;

export const describePeriod = ({ from, until }: Pick<LoanModel, 'from' | 'until'>): string =>
  `${from ? `from ${from} ` : ''}until ${until}`;

function added(counts: Counts = {}, more: Counts): Counts {
  const units = sortedUnique([...Object.keys(counts), ...Object.keys(more)]);
  return Object.fromEntries(units.map((unit) => [unit, (counts[unit] ?? 0) + (more[unit] ?? 0)]));
}

/** The loan by itself, as if it were a grant. */
export function asGrant({ pool, namespace, amounts }: LoanModel): GrantModel {
  return { pool, amounts, guaranteed: {}, split: { [namespace]: amounts }, isDefault: false };
}

/** A group's cap covers several pools, so a loan on one of them stays a grant of its own. */
function withLoan(grants: readonly GrantModel[], loan: LoanModel): GrantModel[] {
  const held = grants.find(({ pool, group }) => pool === loan.pool && !group);
  if (!held) {
    return sortedBy([...grants, asGrant(loan)], ({ pool }) => pool);
  }
  const split = held.split && { ...held.split, [loan.namespace]: added(held.split[loan.namespace], loan.amounts) };
  const raised = { ...held, amounts: added(held.amounts, loan.amounts), split };
  return grants.map((grant) => (grant === held ? raised : grant));
}

function counting(model: ClusterModel, counted: readonly LoanModel[]): ClusterModel {
  const tenants = model.tenants.map((tenant): TenantModel => {
    const own = tenant.loans?.filter((loan) => counted.includes(loan));
    return own ? { ...tenant, loans: undefined, grants: own.reduce(withLoan, [...tenant.grants]) } : tenant;
  });
  return { ...model, tenants };
}

/** All that anyone may hold at some time. */
export const withEveryLoan = memoize((model: ClusterModel): ClusterModel =>
  hasLoans(model) ? counting(model, loansOf(model)) : model,
);

/** With the loans that are open at that time as grants. */
export const atTime = (model: ClusterModel, time: string): ClusterModel =>
  hasLoans(model)
    ? counting(
        model,
        loansOf(model).filter((loan) => isInPeriod(loan, time)),
      )
    : model;

export interface LoanPeriod {
  readonly loans: readonly LoanModel[];
  /** With those loans as grants. */
  readonly model: ClusterModel;
}

/** Each set of loans that are open at once, unless a larger set has them all. In the order of time. */
export const loanPeriods = memoize((model: ClusterModel): readonly LoanPeriod[] => {
  const loans = loansOf(model);
  const starts = sortedUnique(loans.map(({ from = '' }) => from));
  return starts.flatMap((start, index) => {
    const open = loans.filter((loan) => isInPeriod(loan, start));
    const next = starts.at(index + 1);
    const staysOpen = next !== undefined && open.every((loan) => isInPeriod(loan, next));
    return staysOpen ? [] : [{ loans: open, model: counting(model, open) }];
  });
});

/** The model without its loans, and then as it is in each period. */
export const overTime = (model: ClusterModel): ClusterModel[] => [
  model,
  ...loanPeriods(model).map((period) => period.model),
];
