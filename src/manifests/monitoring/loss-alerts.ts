// Capacity that the pools have lost.
import { Alert, withOwner } from './alert';
import { hasGpuResources } from './coverage';
import { copyLabel, lookUp, promql, SERIES, setLabel, union } from './promql';
import { guaranteesOf } from '../../model/guarantees';
import { ClusterModel } from '../../model/types';

const READY = 'kube_node_status_condition{condition="Ready", status="true"}';

/** By pool and resource: what the nodes that take pods offer, and those that a provisioner may still make. */
function supply(model: ClusterModel): string {
  const living = `${SERIES.node} and on (node) ${READY} == 1 unless on (node) kube_node_spec_unschedulable == 1`;
  const perNode = `max by (pool, resource) (${SERIES.poolResource})`;
  const ofNodes = (counts: string): string => `${perNode} * on (pool) group_left () (${counts})`;
  const advertised = lookUp(
    `${SERIES.advertised} and on (node) (${living})`,
    'pool, kube_resource',
    'resource',
    `group by (pool, kube_resource, resource) (${SERIES.poolResource})`,
  );
  const declared = `max by (pool) (${SERIES.provisionedNodes})`;
  const toCome = `clamp_min(${declared} - count by (pool) (${SERIES.node}), 0) or ${declared}`;
  const parts = [
    hasGpuResources(model) ? advertised : ofNodes(`count by (pool) (${living})`),
    ofNodes(toCome),
    `0 * ${perNode}`,
  ];
  return `sum by (pool, resource) (${union(parts.map((part, index) => setLabel(part, 'part', String(index))))})`;
}

export const LOSS_ALERTS: readonly Alert[] = [
  {
    name: 'GpuNodeNotReady',
    severity: 'warning',
    minutes: 10,
    summary: 'Node {{ $labels.node }} of pool {{ $labels.pool }} is not Ready.',
    runbook: {
      meaning:
        "A pool's node is not Ready, so its GPUs are lost. Its pods count against their quota until they are gone.",
      steps: [
        'Read its conditions with `kubectl describe node <node>`, and repair or replace it.',
        '`gpu-tenancy usage --pool <pool>` says what is left, and whose pods are on it.',
      ],
      limits: 'The alert clears when the Node is deleted, whether or not another takes its place.',
    },
    applies: ({ pools }) => pools.length > 0,
    expr: () => withOwner(`${SERIES.node} and on (node) ${READY} == 0`),
  },
  {
    name: 'GpuGuaranteeUnkept',
    severity: 'warning',
    // A new node advertises nothing until its driver is installed.
    minutes: 20,
    summary:
      'Pool {{ $labels.pool }} lacks {{ $value }} {{ $labels.resource }} to keep its guarantee to tenant ' +
      '{{ $labels.tenant }}.',
    runbook: {
      meaning:
        'The nodes that are Ready and not cordoned advertise too little for a guarantee, if the other tenants take ' +
        'all that they may. With `GpuQueueing`, only their guarantees count against it. `pool` may name a group.',
      steps: [
        'Find the nodes with `gpu-tenancy usage --pool <pool>`, and bring them back or add others.',
        "If that will take long, lower the others' grants, or the guarantee.",
      ],
      limits:
        'Declared nodes that a provisioner has not made count as alive, and so does a node with a foreign taint. ' +
        'Under DRA a living node counts as whole.',
    },
    applies: (model) => guaranteesOf(model).length > 0,
    expr: (model) => {
      const key = 'tenant, granted, resource';
      const needs = `max by (${key}, pool) (${SERIES.guaranteeNeeds})`;
      const left = `sum by (${key}) (0 * ${needs} + on (pool, resource) group_left () ${supply(model)})`;
      const lacking = copyLabel(`max by (${key}) (${needs}) - ${left} > 0`, 'granted', 'pool');
      // Without these every node would seem dead. GpuClusterMetricsMissing says so.
      const inputs = [READY, ...(hasGpuResources(model) ? ['kube_node_status_allocatable'] : [])];
      return promql`max by (tenant, pool, resource) (${lacking}) and on () ${inputs.join(' and on () ')}`;
    },
  },
];
