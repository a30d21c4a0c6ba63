// Loans that come, go or change. A plan does not look at the clock, so it is the same on every day.
import { Change, change } from './change';
import { LoanModel, TenantModel } from '../../model/types';
import { aboutTenant, describeLoan } from '../../readings/phrases';
import { same } from '../../util/compare';

const PODS_STAY = 'pods that run on it stay, and audit --against names them';

export function* loanChanges(from: TenantModel | undefined, to: TenantModel): Iterable<Change> {
  const subject = aboutTenant(to);
  const [before, after] = [from?.loans ?? [], to.loans ?? []];
  for (const loan of before.filter(({ name }) => !after.some((other) => other.name === name))) {
    const message = `its loan ${loan.name} of ${describeLoan(loan)} is removed; ${PODS_STAY}`;
    yield change('grant-revoked', subject, `${message}; they count against its grants from now on`);
  }
  for (const loan of after) {
    const old = before.find(({ name }) => name === loan.name);
    if (!old) {
      yield change('quota-grows', subject, `gets the loan ${loan.name} of ${describeLoan(loan)}: ${loan.reason}`);
    } else if (!same({ ...old, reason: '' }, { ...loan, reason: '' })) {
      const move = `its loan ${loan.name} goes from ${describeLoan(old)} to ${describeLoan(loan)}`;
      yield covers(loan, old)
        ? change('quota-grows', subject, move)
        : change('quota-shrinks', subject, `${move}; ${PODS_STAY}`);
    } else if (old.reason !== loan.reason) {
      yield change('other-change', subject, `the reason for its loan ${loan.name} is now: ${loan.reason}`);
    }
  }
}

/** Whether the one admits every pod that the other does. */
function covers(loan: LoanModel, other: LoanModel): boolean {
  const isSamePlace = loan.pool === other.pool && loan.namespace === other.namespace;
  const lastsAsLong = (loan.from ?? '') <= (other.from ?? '') && loan.until >= other.until;
  const hasAsMuch = Object.entries(other.amounts).every(([unit, amount]) => loan.amounts[unit] >= amount);
  return isSamePlace && lastsAsLong && hasAsMuch;
}
