import { hasClassOfPool } from './pool-priority-class';
import { sharedPriorityClasses } from '../../model/posture';
import { cel } from '../cel';
import { hasToken } from '../facts';
import { ifOnLoan } from '../on-loan';
import { usesAllowedClass } from '../pod-variables';
import { cpuPod, withSpec } from '../probes/ordinary-pod';
import { changing } from '../probes/pod-attempts';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

const priorityClass = 'variables.spec.priorityClassName';

export const PROBE_PRIORITY_CLASS = 'probe.gpu-tenancy';

export const priorityClassRule = defineRule({
  id: 'priority-class',
  summary: 'only allowed priority classes',
  refuses: "A priority class that is not a granted pool's",
  wayOut: "`allowedPriorityClasses`; `defaultPriorityClass` for the cluster's global default",
  field: ['spec', 'priorityClassName'],
  checks: {
    pods: (model) => [
      {
        holds: usesAllowedClass(
          'priorityClassName',
          sharedPriorityClasses(model.settings),
          cel`
            ${hasToken('priority-class', priorityClass)}
            || ${ifOnLoan(model, 'true', `variables.pools.exists(p, ${hasClassOfPool(model)})`)}`,
        ),
        message:
          'a priority class can preempt neighbours; ' +
          'remove priorityClassName, or ask the platform to list it in allowedPriorityClasses ' +
          '(defaultPriorityClass, if the cluster set it)',
      },
    ],
  },
  probes: [
    {
      id: 'critical-priority',
      title: 'preempt neighbours as system-cluster-critical',
      build: changing((pod) => withSpec(pod, { priorityClassName: 'system-cluster-critical' })),
    },
    {
      id: 'unlisted-priority',
      title: 'use a priority class that was not allowed',
      waived: ({ model, tenant }) =>
        [...sharedPriorityClasses(model.settings), ...tenant.allowed.priorityClasses].includes(PROBE_PRIORITY_CLASS),
      build: (context) =>
        creating(cpuPod(context), withSpec(cpuPod(context), { priorityClassName: PROBE_PRIORITY_CLASS }), [
          {
            apiVersion: 'scheduling.k8s.io/v1',
            kind: 'PriorityClass',
            metadata: { name: PROBE_PRIORITY_CLASS },
            value: 1000,
          },
        ]),
    },
  ],
});
