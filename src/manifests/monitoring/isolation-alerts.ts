// What the declaration says should never be seen.
import { Alert, BUSY_RATIO, DEVICE_IN_WORDS, NOT_IN_SANDBOXES, notSystem, withOwner } from './alert';
import { BOUND, FINISHED_PODS } from './cluster-records';
import { expectedTaint, hasExporter, hasGpuResources, hasMigManager, hasRefusals } from './coverage';
import { allocatedWithGroups } from './groups';
import { grantedOrLent, LOAN_OUTLASTED } from './loans';
import { DEVICE, kubeLabel, lookUp, lookUpIfKnown, promql, SERIES, union } from './promql';
import { policyName } from '../../model/names';
import { NVIDIA } from '../../nvidia/names';

export const ISOLATION_ALERTS: readonly Alert[] = [
  {
    name: 'GpuUsedWithoutGrant',
    severity: 'critical',
    minutes: 5,
    summary: 'Namespace {{ $labels.namespace }} holds a GPU of pool {{ $labels.pool }} and has no grant of one.',
    runbook: {
      meaning: 'A pod holds a GPU, slice or share of a pool on which its namespace has no grant.',
      steps: [
        'Find it with `kubectl get pods -n <namespace> -o wide`.',
        'If the grant was just removed, delete the pod, since admission does not evict.',
        'Otherwise it got past admission. Run `gpu-tenancy audit`, and find its creator in the API audit log ' +
          'before you delete it.',
      ],
      limits: "System namespaces are trusted. On a sandboxed pool the alert goes by pods' requests.",
    },
    applies: (model) => hasExporter(model) || hasGpuResources(model),
    expr: (model) => {
      const sources = [
        ...(hasExporter(model) ? [SERIES.user] : []),
        ...(hasGpuResources(model) ? [SERIES.requested] : []),
      ];
      const holders = union(sources.map((series) => `group by (namespace, pool) (${series}{${notSystem(model)}})`));
      return lookUpIfKnown(
        `(${holders}) unless on (namespace, pool) ${grantedOrLent(model)}`,
        'namespace',
        'tenant',
        SERIES.namespace,
        'namespace, pool',
      );
    },
  },
  {
    name: 'GpuGrantExceeded',
    severity: 'warning',
    minutes: 10,
    summary:
      'Namespace {{ $labels.namespace }} holds {{ $value }} {{ $labels.resource }} of pool {{ $labels.pool }}, ' +
      'more than it was granted.',
    runbook: {
      meaning:
        'The namespace holds more of a resource than its grant on the pool, or a size of slice that it was ' +
        'not granted.',
      steps: [
        'If the grant was lowered, have the tenant scale down, since a quota evicts nothing.',
        'Otherwise check that `kubectl get resourcequota -n <namespace>` matches the manifests.',
      ],
      limits: 'It does not work under DRA, where devices are not extended resources.',
    },
    applies: hasGpuResources,
    expr: (model) => promql`
      (${allocatedWithGroups(model)} unless ${allocatedWithGroups(model)} <= ${grantedOrLent(model)})
      and on (namespace, pool) ${grantedOrLent(model)}`,
  },
  LOAN_OUTLASTED,
  {
    name: 'GpuSharedAcrossTrustDomains',
    severity: 'critical',
    minutes: 5,
    summary: `Tenant {{ $labels.tenant }} shares ${DEVICE_IN_WORDS} with another trust domain.`,
    runbook: {
      meaning:
        'Pods of two trust domains are on one GPU or slice. It fires for each tenant there, except one with ' +
        'isolation `NONE` on a device that its pool shares.',
      steps: [
        'Cordon the node, and list its pods with `kubectl get pods -A --field-selector spec.nodeName=<node>`.',
        "Check whether a grant or a `trustDomain` has just changed, or the node has another pool's " +
          `\`${NVIDIA.pluginConfigLabel}\`.`,
        'Delete the pod that does not belong. Tell the tenant that its GPU memory may have been exposed.',
      ],
      limits:
        'System namespaces do not count as a trust domain. Where no pool is shared, the exporter names one pod for ' +
        `each device, and \`GpuNodeResourcesDiffer\` shows a node that shares its own. ${NOT_IN_SANDBOXES}`,
    },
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
    runbook: {
      meaning: 'A device is more than 5% busy or holds more than `residueMemory`, and is allocated to no pod.',
      steps: [
        'If `GpuExporterMetricsMissing` reports `pod labels` for the node, fix that first, since the device may ' +
          'have a pod.',
        'Cordon the node and run `nvidia-smi` on it. `/proc/<pid>/cgroup` names the pod of each process.',
        "If there is a pod, it reached the GPU without a request. Treat that as a breach, and check the toolkit's " +
          'settings.',
        'If there is none, end the process and reset the GPU before the next tenant gets it.',
        'If idle devices of your card always report more memory, raise `residueMemory`.',
      ],
      limits:
        "A hidden process on a device that has a pod looks like that pod's work. On an MPS pool memory does " +
        'not count, since the server keeps it without clients. Under DRA, an exporter older than 4.8.3 names ' +
        'no pod of a MIG slice, so a slice in use raises the alert. ' +
        NOT_IN_SANDBOXES,
    },
    applies: hasExporter,
    // The MPS server keeps memory after its last client has left.
    expr: (_, { residueMib }) =>
      withOwner(promql`
      group by (${DEVICE}, pool) (
        ${SERIES.busy} > ${BUSY_RATIO}
        or (${SERIES.memory} > ${residueMib} unless on (pool) ${SERIES.pool}{kind="mps"}))
      unless on (${DEVICE}) ${SERIES.user}`),
  },
  {
    name: 'GpuPodOnForeignPool',
    severity: 'critical',
    minutes: 5,
    summary:
      'Namespace {{ $labels.namespace }} has {{ $value }} pod(s) on node {{ $labels.node }} ' +
      'of pool {{ $labels.pool }}, which its tenant does not hold.',
    runbook: {
      meaning: 'A tenant has pods on a node of a pool that it does not hold.',
      steps: [
        'If the pods are older than the taint or than the end of a grant, delete them, since `NoSchedule` evicts ' +
          'nothing.',
        'If they are newer, look for `GpuNodeTaintMissing`, and run `gpu-tenancy audit`.',
      ],
      limits: 'A pool with `tainted: false` is not covered, since any pod may run there.',
    },
    applies: ({ pools }) => pools.some(({ tainted }) => tainted),
    expr: (model) => {
      const running = `kube_pod_info{${BOUND}} unless on (namespace, pod) ${FINISHED_PODS}`;
      const pods = `count by (namespace, node) (group by (namespace, pod, node) (${running}))`;
      const onPools = lookUp(pods, 'node', 'pool', `${SERIES.node} and on (pool) ${SERIES.pool}{closed="true"}`);
      return promql`
        ${lookUp(onPools, 'namespace', 'tenant', SERIES.namespace)}
        unless on (tenant, pool) ${grantedOrLent(model)} unless on (tenant, pool) ${SERIES.nodesOnly}`;
    },
  },
  {
    name: 'GpuNodeTaintMissing',
    severity: 'critical',
    minutes: 5,
    summary: 'Node {{ $labels.node }} of pool {{ $labels.pool }} lacks its taint, so any pod can land on it.',
    runbook: {
      meaning: 'A node lacks the taint that keeps other pods off its pool.',
      steps: [
        'Cordon the node.',
        'For `Nodes.named`, check that Node Feature Discovery runs on it and has `enableTaints`. Otherwise set ' +
          'the taint in whatever provisions the node.',
        'Remove the pods that arrived in the meantime.',
      ],
      limits: 'A pool with `tainted: false` is covered only if `Nodes.existing` lists a taint.',
    },
    applies: ({ settings, pools }) => pools.some((pool) => expectedTaint(settings, pool)),
    expr: () =>
      withOwner(promql`
      group by (node, pool) (
        ${lookUp(SERIES.node, 'pool', 'key, value, effect', SERIES.poolTaint)}
        unless on (node, key, value, effect) kube_node_spec_taint)`),
  },
  {
    name: 'GpuNodeResourcesDiffer',
    severity: 'warning',
    // A new node advertises nothing until its driver is installed.
    minutes: 20,
    summary: 'Node {{ $labels.node }} advertises other GPU resources than pool {{ $labels.pool }} declares.',
    runbook: {
      meaning: "The node's allocatable GPU resources differ from the pool's, in name or in number.",
      steps: [
        'Compare `kubectl describe node <node>` with the pool.',
        "A number below the node's capacity means an unhealthy GPU. No resource at all means that the driver or " +
          'the device plugin is down.',
        `Another name or a larger number means a wrong \`${NVIDIA.pluginConfigLabel}\` or ` +
          `\`${NVIDIA.migConfigLabel}\`. Cordon the node, since it may be sharing GPUs that should be whole.`,
      ],
      limits: 'It does not work under DRA, where devices are not extended resources.',
    },
    applies: hasGpuResources,
    expr: () => {
      const declared = `max by (pool, kube_resource) (${SERIES.poolResource})`;
      const right = `(${SERIES.advertised} == on (pool, kube_resource) group_left () ${declared})`;
      return withOwner(promql`
        group by (node, pool) (${SERIES.advertised} unless ${right})
        or group by (node, pool) ((count by (node, pool) ${right} or 0 * ${SERIES.node})
          < on (pool) group_left () count by (pool) (${declared}))`);
    },
  },
  {
    name: 'GpuMigChangeFailed',
    severity: 'warning',
    minutes: 5,
    summary: 'The MIG manager could not partition node {{ $labels.node }} of pool {{ $labels.pool }}.',
    runbook: {
      meaning: `The node's \`${NVIDIA.migStateLabel}\` is \`failed\`.`,
      steps: [
        "Read the log of the node's `nvidia-mig-manager` pod. The usual causes are a process that still uses a " +
          'GPU, a config key that the ConfigMap no longer has (see `retainedConfigs`), and a machine that needs ' +
          '`rebootForMig`.',
        'Drain the node, fix the cause and delete that pod.',
      ],
      limits: 'An external stack and DRA have no MIG manager, so they are not covered.',
    },
    applies: hasMigManager,
    expr: () => withOwner(`${SERIES.node} and on (node) kube_node_labels{${kubeLabel(NVIDIA.migStateLabel)}="failed"}`),
  },
  {
    name: 'GpuAdmissionRefusals',
    severity: 'warning',
    minutes: 0,
    summary: 'Policy {{ $labels.policy }} refused about {{ $value | printf "%.0f" }} requests in 10 minutes.',
    runbook: {
      meaning: 'One of our policies refused at least `refusalBurst` requests in 10 minutes. None of them took effect.',
      steps: [
        'Find who sent them in the API audit log, or with `kubectl get events -A --field-selector ' +
          'reason=FailedCreate`.',
        'Many refusals by one rule usually mean a controller that retries. Many different rules suggest that ' +
          'someone is probing, or running `gpu-tenancy verify`.',
      ],
      limits:
        'It reads `apiserver_validating_admission_policy_check_total`, which names no pool or tenant. If your ' +
        "provider hides the API server's metrics, list the alert in `disabledAlerts`. Warnings and audit " +
        'entries do not count.',
    },
    applies: hasRefusals,
    // The counter appears with its first refusals already in it, where `increase` would miss them.
    expr: (_, { refusalBurst }) => {
      const byOurPolicies = `policy=~"${policyName('.+')}", enforcement_action="deny"`;
      const refusals = `apiserver_validating_admission_policy_check_total{${byOurPolicies}}`;
      return promql`
        sum by (policy) (
          ((${refusals} unless ${refusals} offset 10m)
            and on (job, instance) apiserver_current_inflight_requests offset 10m)
          or increase(${refusals}[10m])) >= ${refusalBurst}`;
    },
  },
];
