// CEL for a pod that carries a loan's class. To the rules, that loan's pool is then all that its namespace holds.
import { lit } from './cel';
import { P, readTable } from './facts';
import { hasLoans } from '../model/loans';
import { ANNOTATIONS, LOAN_CLASS_PREFIX } from '../model/names';
import { ClusterModel } from '../model/types';

/** Read from the object, since no mutation gives a pod such a class. */
export const OWN_CLASS = "dyn(object.spec).?priorityClassName.orValue('')";

export const IS_ON_LOAN = `${OWN_CLASS}.startsWith(${lit(LOAN_CLASS_PREFIX)})`;

/** A cluster without loans pays nothing for them, and refuses their classes like any other. */
export function ifOnLoan(model: ClusterModel, onLoan: string, otherwise: string): string {
  return hasLoans(model) ? `(${IS_ON_LOAN} ? ${onLoan} : ${otherwise})` : otherwise;
}

/** The rows of the pools that the pod may use. */
export function usablePools(model: ClusterModel): string {
  const lent = `${readTable(ANNOTATIONS.loans)}.filter(p, ${P.priorityClass} == ${OWN_CLASS})`;
  return ifOnLoan(model, lent, readTable(ANNOTATIONS.pools));
}

/** The names of the pools that are lent to the namespace, at whatever time. */
export const LENT_POOLS = `${readTable(ANNOTATIONS.loans)}.map(p, string(${P.name}))`;
