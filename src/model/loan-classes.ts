// A pod is on a loan by its priority class: a quota counts that class, and admission has a clock for it.
import { loansIn } from './loans';
import { LOAN_CLASS_PREFIX, loanClassName } from './names';
import { levelsOf } from './priorities';
import { ClusterSettings, LoanModel, TenantModel } from './types';

export const isLoanClass = (name = ''): boolean => name.startsWith(LOAN_CLASS_PREFIX);

/** By level, the class that gives a pod that priority on the loan. */
export function loanLevelClasses(settings: ClusterSettings, tenant: TenantModel, loan: LoanModel): Map<string, string> {
  return new Map(levelsOf(settings, tenant).map(({ name }) => [name, loanClassName(loan.name, name)]));
}

/** The plain one comes first. */
export function loanClassesOf(settings: ClusterSettings, tenant: TenantModel, loan: LoanModel): string[] {
  return [loanClassName(loan.name), ...loanLevelClasses(settings, tenant, loan).values()];
}

/** The namespace's loan that a pod of this class is on. */
export function loanOfClass(
  settings: ClusterSettings,
  tenant: TenantModel,
  namespace: string,
  priorityClass = '',
): LoanModel | undefined {
  return loansIn(tenant, namespace).find((loan) => loanClassesOf(settings, tenant, loan).includes(priorityClass));
}
