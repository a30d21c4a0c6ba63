// Admission evicts nothing, so a pod that was admitted on a loan can be there when the loan is over.
import { describeRef } from '../../../kube/object';
import { isLoanClass, loanOfClass } from '../../../model/loan-classes';
import { describePeriod, isInPeriod } from '../../../model/loans';
import { ClusterModel } from '../../../model/types';
import { podRef } from '../../../readings/estate/snapshot/pods';
import { ClusterView } from '../../../readings/estate/view';
import { AuditFinding, finding } from '../findings';

export function* outlastedLoans(view: ClusterView, { settings }: ClusterModel): Iterable<AuditFinding> {
  for (const pod of view.userPods.filter(({ priorityClass }) => isLoanClass(priorityClass))) {
    const tenant = view.tenantOf(pod.namespace);
    const loan = tenant && loanOfClass(settings, tenant, pod.namespace, pod.priorityClass);
    if (loan && isInPeriod(loan, view.now)) {
      continue;
    }
    const which = loan
      ? `the loan ${loan.name}, which is ${describePeriod(loan)}`
      : `a loan that is no longer declared, as ${pod.priorityClass}`;
    yield finding(
      'loan-outlasted',
      [podRef(pod)],
      `${describeRef(pod.workload)} ${pod.node ? 'runs' : 'waits for a node'} on ${which}`,
      'delete the pod and place its workload on a granted pool, or give the loan a later until',
    );
  }
}
