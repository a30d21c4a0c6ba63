// What the alerts know of loans. Prometheus's own clock says which are open.
import { Alert } from './alert';
import { FINISHED_PODS } from './cluster-records';
import { promql, SERIES } from './promql';
import { hasLoans } from '../../model/loans';
import { LOAN_CLASS_PREFIX } from '../../model/names';
import { ClusterModel } from '../../model/types';

/** The most that each namespace may hold of a pool. */
export const grantedOrLent = (model: ClusterModel): string =>
  hasLoans(model) ? `(${SERIES.withLoans} or ${SERIES.granted})` : SERIES.granted;

export const LOAN_OUTLASTED: Alert = {
  name: 'GpuLoanOutlasted',
  severity: 'warning',
  minutes: 5,
  summary: 'Pod {{ $labels.namespace }}/{{ $labels.pod }} is on a loan that is over, as {{ $labels.priority_class }}.',
  runbook: {
    meaning: 'A pod that was admitted on a loan still runs or waits, and the loan has ended or was removed.',
    steps: [
      'Ask the tenant to end the pod, or delete it. Its replacement is refused.',
      'If the work should go on, give the loan a later `until`. Synthesis then checks it against the next loans.',
    ],
  },
  // The pods of a cluster's last loan can outlast its removal.
  applies: ({ settings }) => settings.allocation !== 'DRA',
  expr: () => promql`
    group by (namespace, pod, priority_class) (
      kube_pod_info{priority_class=~"${LOAN_CLASS_PREFIX}.+", exported_namespace=""}
      unless on (namespace, pod) ${FINISHED_PODS}
      unless on (namespace, priority_class) (${SERIES.loanEnd} > time()))`,
};
