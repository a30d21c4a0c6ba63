// CEL has no clock, but the server stamps a new pod before it is judged, over whatever the client sent.
import { hasLoans, isInPeriod } from '../../model/loans';
import { loanRoutesOf, Route } from '../../model/placement';
import { ClusterModel } from '../../model/types';
import { formatTime } from '../../util/time';
import { cel } from '../cel';
import { tokenValues } from '../facts';
import { IS_ON_LOAN, OWN_CLASS } from '../on-loan';
import { cpuPod, deviceOf, gpuPod, withMetadata, withSpec } from '../probes/ordinary-pod';
import { creating, ProbeCase, ProbeContext } from '../probes/probe';
import { Check, defineRule } from '../rule';

/** The cells of a `loan` token, bound to `loan`. The times are in UTC and to the second, as the stamp is. */
const [CLASS, NAME, FROM, UNTIL] = [0, 1, 2, 3].map((index) => `loan[${index}]`);

function checks(model: ClusterModel): Check[] {
  const variables = {
    loans: cel`
      ${IS_ON_LOAN} ? ${tokenValues('loan')}.map(loan, loan.split('=')).filter(loan, ${CLASS} == ${OWN_CLASS}) : []`,
    // Only a template has no stamp, and its pods are judged when they come.
    stamp: cel`
      [dyn(object.metadata).?creationTimestamp.orValue(dyn(null))].map(time, time == null ? '' : string(time))[0]`,
  };
  const period = `(${FROM} == '' ? '' : 'from ' + ${FROM} + ' ') + 'until ' + ${UNTIL}`;
  const all: Check[] = [
    {
      variables,
      holds: `!${IS_ON_LOAN} || size(variables.loans) > 0`,
      message: "the pod's priority class is that of no loan to this namespace; place the workload on a granted pool",
    },
    {
      holds: cel`
        variables.loans.all(loan, variables.stamp == '' || (${FROM} <= variables.stamp && variables.stamp < ${UNTIL}))`,
      message: 'the loan is not open now; place the workload on a granted pool, or ask the platform to move its times',
      detail: `variables.loans.map(loan, ': ' + ${NAME} + ' is ' + ${period}).join()`,
    },
  ];
  return hasLoans(model) ? all : [];
}

function outsidePeriod(context: ProbeContext): ProbeCase[] {
  const { model, tenant, namespace } = context;
  const now = formatTime(Date.now());
  // The server stamps it anew. This is for what judges a probe without one.
  const pod = withMetadata(cpuPod(context), { creationTimestamp: now });
  return loanRoutesOf(model, tenant, namespace)
    .filter(({ loan }) => loan && !isInPeriod(loan, now))
    .map(({ priorityClass }) => creating(pod, withSpec(pod, { priorityClassName: priorityClass })));
}

/** What the clock is worth depends on this: without the class, the loan's pool is as closed as before. */
function withoutClass(context: ProbeContext): ProbeCase[] {
  const { model, tenant, namespace, routes } = context;
  const isOnlyLent = ({ pool, loan }: Route): boolean =>
    loan !== undefined && isInPeriod(loan, formatTime(Date.now())) && !routes.some((held) => held.pool === pool);
  return loanRoutesOf(model, tenant, namespace)
    .filter(isOnlyLent)
    .flatMap((route) => deviceOf({ ...context, routes: [route] }) ?? [])
    .map((device) => gpuPod(context, device))
    .map((pod) => creating(pod, withSpec(pod, { priorityClassName: undefined })));
}

export const loanRule = defineRule({
  id: 'loan',
  summary: 'a loan admits pods only within its period',
  refuses: "A pod with a loan's priority class before the loan begins, after it ends, or in another namespace",
  wayOut: 'A later `until`, or a grant',
  field: ['spec', 'priorityClassName'],
  checks: { pods: checks },
  probes: [
    { id: 'closed-loan', title: 'start a pod on a loan outside its period', build: outsidePeriod },
    {
      id: 'unclocked-loan',
      title: "use a lent pool without the loan's class",
      overlaps: ['ungranted-resource', 'foreign-pool', 'pin-pool', 'reserved-toleration'],
      build: withoutClass,
    },
  ],
});
