// What the declaration says should never be seen.
import { Alert, BUSY_RATIO, DEVICE_IN_WORDS, notSystem, withOwner } from './alert';
import { BOUND, FINISHED_PODS } from './cluster-records';
import { expectedTaint, hasExporter, hasGpuResources, hasMigManager, hasRefusals, MIG_STATE_LABEL } from './coverage';
import { allocatedWithGroups } from './groups';
import { DEVICE, kubeLabel, lookUp, lookUpIfKnown, promql, SERIES, union } from './promql';
import { policyName } from '../../model/names';

export const ISOLATION_ALERTS: readonly Alert[] = [
  {
    name: 'GpuUsedWithoutGrant',
    severity: 'critical',
    minutes: 5,
    summary: 'Namespace {{ $labels.namespace }} holds a GPU of pool {{ $labels.pool }} and has no grant of one.',
    applies: (model) => hasExporter(model) || hasGpuResources(model),
    expr: (model) => {
      const sources = [...(hasExporter(model) ? [SERIES.user] : []), ...(hasGpuResources(model) ? [SERIES.requested] : [])];
      const holders = union(sources.map((series) => `group by (namespace, pool) (${series}{${notSystem(model)}})`));
      return lookUpIfKnown(`(${holders}) unless on (namespace, pool) ${SERIES.granted}`, 'namespace', 'tenant', SERIES.namespace, 'namespace, pool');
    },
  },
  {
    name: 'GpuGrantExceeded',
    severity: 'warning',
    minutes: 10,
    summary: 'Namespace {{ $labels.namespace }} holds {{ $value }} {{ $labels.resource }} of pool {{ $labels.pool }}, more than it was granted.',
    applies: hasGpuResources,
    expr: (model) => promql`
      (${allocatedWithGroups(model)} unless ${allocatedWithGroups(model)} <= ${SERIES.granted}) and on (namespace, pool) ${SERIES.granted}`,
  },
  {
    name: 'GpuSharedAcrossTrustDomains',
    severity: 'critical',
    minutes: 5,
    summary: `Tenant {{ $labels.tenant }} shares ${DEVICE_IN_WORDS} with another trust domain.`,
    applies: hasExporter,
    // Tenants with isolation NONE agreed to it, but only on a device that their pool shares out.
    expr: (model) => promql`
      group by (${DEVICE}, pool, tenant) (
        (${SERIES.user}{tenant!=""} and on (${DEVICE})
          count by (${DEVICE}) (group by (${DEVICE}, trust_domain) (${SERIES.user}{${notSystem(model)}})) > 1)
        unless (${SERIES.user}{isolation="NONE"} and on (pool) ${SERIES.pool}{kind=~"time-sliced|mps"})
        unless (${SERIES.user}{isolation="NONE", GPU_I_ID!=""} and on (pool) ${SERIES.pool}{kind="time-sliced-mig"}))`,
  },
  {
    name: 'GpuActiveWithoutPod',
    severity: 'critical',
    minutes: 10,
    summary: `${DEVICE_IN_WORDS} is busy or holds memory, and no pod was allocated it.`,
    applies: hasExporter,
    // The MPS server keeps memory after its last client has left.
    expr: (_, { residueMib }) => withOwner(promql`
      group by (${DEVICE}, pool) (
        ${SERIES.busy} > ${BUSY_RATIO} or (${SERIES.memory} > ${residueMib} unless on (pool) ${SERIES.pool}{kind="mps"}))
      unless on (${DEVICE}) ${SERIES.user}`),
  },
  {
    name: 'GpuPodOnForeignPool',
    severity: 'critical',
    minutes: 5,
    summary: 'Namespace {{ $labels.namespace }} has {{ $value }} pod(s) on node {{ $labels.node }} of pool {{ $labels.pool }}, which its tenant does not hold.',
    applies: ({ pools }) => pools.some(({ tainted }) => tainted),
    expr: () => {
      const pods = `count by (namespace, node) (group by (namespace, pod, node) (kube_pod_info{${BOUND}} unless on (namespace, pod) ${FINISHED_PODS}))`;
      const onPools = lookUp(pods, 'node', 'pool', `${SERIES.node} and on (pool) ${SERIES.pool}{closed="true"}`);
      return promql`
        ${lookUp(onPools, 'namespace', 'tenant', SERIES.namespace)}
        unless on (tenant, pool) ${SERIES.granted} unless on (tenant, pool) ${SERIES.nodesOnly}`;
    },
  },
  {
    name: 'GpuNodeTaintMissing',
    severity: 'critical',
    minutes: 5,
    summary: 'Node {{ $labels.node }} of pool {{ $labels.pool }} lacks its taint, so any pod can land on it.',
    applies: ({ settings, pools }) => pools.some((pool) => expectedTaint(settings, pool)),
    expr: () => withOwner(promql`
      group by (node, pool) (
        ${lookUp(SERIES.node, 'pool', 'key, value, effect', SERIES.poolTaint)} unless on (node, key, value, effect) kube_node_spec_taint)`),
  },
  {
    name: 'GpuNodeResourcesDiffer',
    severity: 'warning',
    // A new node advertises nothing until its driver is installed.
    minutes: 20,
    summary: 'Node {{ $labels.node }} advertises other GPU resources than pool {{ $labels.pool }} declares.',
    applies: hasGpuResources,
    expr: () => {
      const declared = `max by (pool, kube_resource) (${SERIES.poolResource})`;
      const right = `(${SERIES.advertised} == on (pool, kube_resource) group_left () ${declared})`;
      return withOwner(promql`
        group by (node, pool) (${SERIES.advertised} unless ${right})
        or group by (node, pool) ((count by (node, pool) ${right} or 0 * ${SERIES.node}) < on (pool) group_left () count by (pool) (${declared}))`);
    },
  },
  {
    name: 'GpuMigChangeFailed',
    severity: 'warning',
    minutes: 5,
    summary: 'The MIG manager could not partition node {{ $labels.node }} of pool {{ $labels.pool }}.',
    applies: hasMigManager,
    expr: () => withOwner(`${SERIES.node} and on (node) kube_node_labels{${kubeLabel(MIG_STATE_LABEL)}="failed"}`),
  },
  {
    name: 'GpuAdmissionRefusals',
    severity: 'warning',
    minutes: 0,
    summary: 'Policy {{ $labels.policy }} refused about {{ $value | printf "%.0f" }} requests in 10 minutes.',
    applies: hasRefusals,
    // The counter appears with its first refusals already in it, where `increase` would miss them.
    expr: (_, { refusalBurst }) => {
      const refusals = `apiserver_validating_admission_policy_check_total{policy=~"${policyName('.+')}", enforcement_action="deny"}`;
      return promql`
        sum by (policy) (
          ((${refusals} unless ${refusals} offset 10m) and on (job, instance) apiserver_current_inflight_requests offset 10m)
          or increase(${refusals}[10m])) >= ${refusalBurst}`;
    },
  },
];
