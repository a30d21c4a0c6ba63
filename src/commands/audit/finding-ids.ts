// Every finding of the audit, in the order of the output. Users name these in scripts, so an id never changes.
import { VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { NVIDIA } from '../../nvidia/names';
import { error, note, warning } from '../../outcome';

/** These need no declaration. */
export const GENERAL_FINDINGS = {
  'sharing-time-slicing': error('namespaces share GPUs by time-slicing'),
  'sharing-mps': error('namespaces share GPUs through MPS'),
  'sharing-software': error(
    'namespaces share a GPU with limits in software only',
    "HAMi, Volcano's vGPU and the fractions of KAI and Run:ai are recognised, by their default resource names and " +
      'annotations.',
  ),
  'sharing-mig-instance': error(
    'namespaces share the memory of a MIG instance',
    'Compute instances, such as `1c.3g.20gb`, share the memory of their GPU instance.',
  ),
  'sharing-mig': warning('namespaces share a node by MIG slices'),
  'sharing-whole-gpu': warning('namespaces share a node by whole GPUs'),
  'sharing-cpu-only': warning(
    "pods without a GPU run beside another namespace's GPU pods",
    'Like every `sharing-` finding, it is reported only if the namespaces share that node in no closer way.',
  ),
  'gpu-is-share': error(
    `${NVIDIA.gpu} is a share of a GPU`,
    "Without discovery's labels, a node that has no MIG and advertises more GPUs than its cloud's labels give it " +
      'is taken to be time-sliced.',
  ),
  'gpu-is-slice': warning(`${NVIDIA.gpu} is a MIG slice`),
  'unrequested-gpu': error(
    'a pod can see GPUs that it did not request',
    "It runs on a GPU node and is privileged, has `SYS_ADMIN`, mounts the host's devices or runtime socket, or " +
      `has a CDI annotation. Where the toolkit obeys it, \`${VISIBLE_DEVICES}\` counts too, and so does NVIDIA's ` +
      'runtime class without a request. A claim with admin access also counts.',
  ),
  'nvlink-shared': error(
    "tenants can map each other's GPU memory over NVLink",
    'The device plugin has `imex.channelIDs`, the DRA driver runs host-managed IMEX, or a GPU namespace claims ' +
      "the IMEX daemon's class.",
  ),
  'toolkit-unhardened': warning(
    'the container toolkit gives GPUs to any container that names them',
    `The operator's toolkit obeys \`${VISIBLE_DEVICES}\` in unprivileged containers. Ignoring this id also ` +
      'drops its `not checked` line.',
  ),
  'published-escape': error(
    'the operator or the toolkit has published container escapes',
    'Both the configured and the running version count. It is a note if the declaration names that version and ' +
      'acknowledges `container-escape`.',
  ),
  'version-unknown': note(
    'a version could not be checked for published escapes',
    'The operator or the toolkit runs under a digest, or a tag that is not a version.',
  ),
  'quota-ineffective': error(
    'a quota key caps nothing',
    `The server never counts the key, as with \`limits.${NVIDIA.gpu}\`, or no node has that GPU resource.`,
  ),
  'quota-missing': warning(
    'a GPU namespace has no quota on a GPU resource',
    'Only quotas without a scope count, and only resources that nodes advertise.',
  ),
  'quota-exceeds-hardware': warning(
    'a quota is larger than all the hardware',
    'Declared nodes that an autoscaler can add count as hardware.',
  ),
  'queue-exceeds-hardware': warning(
    'queues promise more than the hardware',
    "Kueue's nominal quotas add up to more than the cluster has, or than a flavor's nodes have.",
  ),
  'queue-open': warning(
    'a queue with GPUs is open to every namespace',
    'The ClusterQueue has an empty `namespaceSelector`. A resource that may stand for DRA devices counts as a GPU.',
  ),
  'request-unservable': warning(
    'a pod asks for GPUs that no node can give',
    'A pending pod or a template asks for a resource, or an amount, that no node or config offers.',
  ),
  'stale-resource': warning(
    'a node advertises a resource that it no longer has',
    'The node can allocate none of it, or lists it under both its plain and its `.shared` name.',
  ),
  'gpu-given-twice': error(
    'a node has given out more than its cards',
    "What pods hold through the device plugin and through DRA needs more cards than discovery or the node's instance " +
      'type gives it.',
  ),
  'more-devices-than-cards': error(
    'a node advertises more than its cards',
    'Its whole GPUs, slices, shares and DRA devices need more cards than it has, so one can be given out twice.',
  ),
  'gpus-lost': warning(
    'a node offers fewer GPUs than it has',
    'A Ready node has cards of which neither a device plugin nor a DRA driver offers anything healthy.',
  ),
  'node-not-ready': warning(
    'a node of a pool, or with GPUs, is not Ready',
    'Its GPUs are lost, and its pods count against their quota until they are gone.',
  ),
  'guarantee-unkept': warning(
    'the living nodes cannot keep a guarantee',
    "The nodes that take the pool's pods advertise too little, if the other tenants take all that they may. " +
      'Declared nodes that a provisioner has not made count as alive.',
  ),
  'no-default-deny': warning(
    'a GPU namespace does not deny network traffic by default',
    'No policy selects all its pods in one direction, or a policy opens them to every namespace on every port. A ' +
      "network plugin's own policies are not read. Ignoring this id also drops its `not checked` line.",
  ),
  'no-pod-security': error(
    'a GPU namespace does not enforce Pod Security',
    'Its labels enforce neither `baseline` nor `restricted`. A cluster-wide default and other policy engines are ' +
      'not read.',
  ),
  'reserved-toleration': warning(
    'a toleration reaches nodes that are reserved for others',
    'A pod can be scheduled on a pool that its namespace does not hold, or from a GPU namespace onto system ' +
      'nodes. On tainted GPU nodes outside the pools, it finds a toleration that has no key or no value, that names ' +
      'another GPU namespace, or that is in a namespace without GPUs.',
  ),
  'missing-config': error(
    'a label or setting names a config that is missing or unreadable',
    `The labels are \`${NVIDIA.pluginConfigLabel}\` and \`${NVIDIA.migConfigLabel}\`. A config in another namespace ` +
      'counts as missing.',
  ),
  'invalid-config': error(
    'the device plugin or the MIG manager refuses a config',
    'It is a warning for a plugin config that no node is known to use.',
  ),
  'config-ignored': warning(
    'a config, or a part of one, is ignored',
    'Its reader drops a key, nothing reads a ConfigMap or a Helm value, or a MIG config leaves out a GPU.',
  ),
  'config-not-applied': warning(
    'a config has not taken effect on a node',
    'The node advertises something other than its config gives, or its MIG change is pending.',
  ),
  'impossible-mig-layout': error(
    'a MIG layout cannot be applied',
    "It does not fit the node's cards or the `single` strategy, and the node's state is not `success`. A config " +
      "that no node names is reported if it fits no card that has its profiles. No label gives a card's PCI id, so " +
      'it is enough that one entry with a `device-filter` fits.',
  ),
  'mig-failed': error('the MIG manager failed on a node', 'The layout itself fits the cards.'),
  'staged': note(
    'a tenant has a control that is not yet enforced',
    'What that control would prevent is not reported again.',
  ),
};

/** These compare the cluster with the manifests of `--against`. */
export const DRIFT_FINDINGS = {
  'not-applied': warning(
    'the declaration has not been applied',
    "The cluster has no declaration, or another. An object that is as the cluster's own records have it is not " +
      'reported again, nor are the resources, labels and taints of the named nodes of a pool that changes.',
  ),
  'policy-missing': error('a declared admission policy or binding is missing'),
  'policy-not-enforcing': error(
    'an admission policy or binding differs from the declaration',
    'For example, it only warns.',
  ),
  'object-missing': error('a declared object is missing'),
  'object-changed': error(
    'an object differs from the declaration',
    'It may also differ from the manifests. It is a note if the object is only stricter.',
  ),
  'object-left-over': warning('an object is no longer declared', 'An example is the quota of a removed tenant.'),
  'object-foreign': error(
    'an object that is not ours gives more than was declared',
    'It is a role binding, a network policy or a node rule. It is a note if it only lets someone read.',
  ),
  'exception-outlived': error(
    'a Service, an Ingress, a network policy or a claim uses an exception that its tenant does not have',
  ),
  'volume-unreserved': warning(
    'a free volume was given to no tenant',
    "A tenant's claim of its class is refused that volume, and waits instead of getting a new one.",
  ),
  'tenant-left-over': warning("a removed tenant's namespace still has pods, Services or role bindings"),
  'name-reused': warning(
    "a tenant has, or would get, an earlier tenant's namespace with all that is in it",
    'After the apply, it shows only by role bindings that are older than the present quota.',
  ),
  'node-missing': warning(
    'a declared node is not in the cluster',
    'A named node is absent, or no node has the labels of a pool of existing nodes.',
  ),
  'node-undeclared': error(
    'a pool has nodes that were not declared',
    'A node that the pool does not name has its label, or the pool has too many nodes.',
  ),
  'node-label-missing': error('a node lacks a label of its pool'),
  'node-taint-missing': error('a node lacks a taint of its pool'),
  'wrong-gpu-model': error('a node has another GPU model than declared'),
  'wrong-gpu-count': error('a node has another number of GPUs than declared'),
  'resources-differ': error(
    'a node advertises other resources than declared',
    'DRA devices and the way of sharing count too.',
  ),
  'foreign-pod': error('a pod runs on a pool that its namespace does not hold'),
  'would-refuse': warning(
    'a workload would be refused when its pods are created again',
    "The audit runs the policies in the manifests, a copy of Pod Security's checks and the GPU quota on pods and " +
      'DaemonSets, and names the rules. A dump shows that a pod set `nodeName` only with `--show-managed-fields`.',
  ),
  'would-strand': warning(
    'a workload would lose its nodes',
    "A DaemonSet does not tolerate a pool's taint, a pod on a pool would fit no node when it is created again, " +
      "or a GPU pod waits for a node that none of its tenant's pools can give it.",
  ),
  'pod-uncounted': warning(
    'a pod escapes the quota of its pool',
    'Its priority class dates from before the declaration, or the declaration is not applied yet and would change ' +
      'how it is counted.',
  ),
  'loan-outlasted': warning(
    'a pod has outlasted its loan',
    "The loan has ended or was removed, by this machine's clock. " +
      'Synthesis may have promised its GPUs to another tenant.',
  ),
  'queue-outside-grant': warning(
    "a queue of your own leads outside its tenant's grants",
    'Its flavor selects no pool, a pool that is not granted or one without `externalQueues`, or it admits more than ' +
      'the grant.',
  ),
  'kueue-config': warning(
    "Kueue's configuration undoes what the queues promise",
    'It evicts jobs that start slowly, ignores the weights or does not know NVLink channels. A timeout that you ' +
      'have set is a note.',
  ),
  'agent-misses-pools': note(
    'a node agent does not run on the pools',
    'A DaemonSet outside the tenants does not tolerate a pool that it selects.',
  ),
  'drain-blocked': warning(
    "a disruption budget can never let a pool's node drain",
    'The budget needs every replica, or two budgets select one pod.',
  ),
  'ready-to-enforce': note(
    'a control that is not yet enforced would refuse no pod that runs',
    'The fix gives the next edit to the declaration.',
  ),
  'check-before-enforcing': note('the cluster does not show whether a control can be enforced'),
  'not-ready-to-enforce': note('a control that is not yet enforced would refuse something that runs'),
};

export const AUDIT_FINDINGS = { ...GENERAL_FINDINGS, ...DRIFT_FINDINGS };
