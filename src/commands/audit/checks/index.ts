import { deadNodeFindings, guaranteeFindings } from './capacity';
import { cardFindings } from './cards';
import { misplacedValueFindings, strayMapFindings } from './config-maps';
import { exposureFindings, toolkitFindings } from './exposure';
import { migConfigFindings } from './mig-configs';
import { networkFindings, podSecurityFindings, stagedFindings } from './namespaces';
import { pluginConfigFindings } from './plugin-configs';
import { queueFindings } from './queues';
import { quotaFindings } from './quotas';
import { requestFindings, staleResourceFindings } from './requests';
import { disguiseFindings, plannedSharingFindings, sharingFindings } from './sharing';
import { tolerationFindings } from './tolerations';
import { versionFindings } from './versions';
import { Kind } from '../../../kube/kinds';
import { hasExternalQueues } from '../../../model/queues';
import { NVIDIA } from '../../../nvidia/names';
import { DRA_KINDS, essentialKinds } from '../../../readings/estate/kinds';
import { KUEUE_NAMESPACE } from '../../../readings/estate/queues';
import { configNamespaces, hasOperatorLabels } from '../../../readings/estate/stack';
import { ClusterView } from '../../../readings/estate/view';
import { Synthesized } from '../../../releases/synthesized';
import { drainBlockers, outlivedExceptions, removedTenants } from '../drift/leftovers';
import { outlastedLoans } from '../drift/loans';
import { nextStepFindings } from '../drift/next-steps';
import { nodeFindings } from '../drift/nodes';
import { isApplied, objectFindings } from '../drift/objects';
import { describedLevelFindings } from '../drift/priorities';
import { externalQueueFindings, kueueConfigFindings } from '../drift/queues';
import { reusedNames } from '../drift/reused-names';
import { unreservedVolumes } from '../drift/volumes';
import { daemonSetFindings, podFindings } from '../drift/workloads';
import { AuditFinding, finding } from '../findings';
import { nvLinkFindings } from './nvlink';

export interface Check {
  /** What stays unknown when it cannot run. */
  readonly topic: string;
  /** The check does not run without these, since it would report false findings. */
  readonly needs: readonly Kind[];
  /** Without these it may miss something. */
  readonly wants?: readonly Kind[];
  readonly run: () => Iterable<AuditFinding>;
}

/** The checks for this cluster. A kind that only some clusters have is asked for where there is a sign of it. */
export function checksFor(view: ClusterView, against?: Synthesized): Check[] {
  const { snapshot, stack, declared } = view;
  const { readiness } = snapshot;
  const hasOperator = hasOperatorLabels(snapshot) || snapshot.images.some(({ component }) => component === 'operator');
  const usesDra = declared?.settings.allocation === 'DRA' || view.userPods.some(({ hasClaims }) => hasClaims);
  const operator: Kind[] = hasOperator && declared?.settings.allocation !== 'DRA' ? ['ClusterPolicy'] : [];
  const configs: Kind[] = configNamespaces(stack).length > 0 ? ['ConfigMap'] : [];
  const dra = usesDra ? DRA_KINDS : [];
  const kueue: Kind[] = snapshot.get('Namespace', KUEUE_NAMESPACE) ? ['ClusterQueue'] : [];
  const setup: Kind[] = ['DaemonSet', ...operator, ...configs];
  const check = (
    topic: string,
    needs: Kind[],
    wants: Kind[],
    run: (seen: ClusterView) => Iterable<AuditFinding>,
  ): Check => ({ topic, needs, wants, run: () => run(view) });
  return [
    check('sharing', ['Node', 'Pod'], [...setup, ...dra], sharingFindings),
    check('sharing', [], [], plannedSharingFindings),
    check(`what ${NVIDIA.gpu} is`, ['Node'], setup, disguiseFindings),
    check('unrequested GPUs', [], ['Node', 'Pod', ...operator], exposureFindings),
    check('NVLink', [], [], nvLinkFindings),
    check('the toolkit', [], operator, toolkitFindings),
    check('versions', [], ['Pod', ...operator], versionFindings),
    check('quotas', ['ResourceQuota'], ['Node', 'Pod'], quotaFindings),
    check('queues', [], ['Node', ...kueue], queueFindings),
    check('requests', ['Node'], ['Pod'], requestFindings),
    check('advertised resources', ['Node'], [], staleResourceFindings),
    ...(snapshot.isRepository ? [] : [check('lost capacity', ['Node'], [], deadNodeFindings)]),
    check("the nodes' cards", ['Node'], ['Pod', ...dra], cardFindings),
    // A declaration that has not been applied has promised nothing yet.
    ...(view.records && !snapshot.isRepository
      ? [check('guarantees', dra.length > 0 ? ['Node', 'ResourceSlice'] : ['Node'], [], guaranteeFindings)]
      : []),
    check('default-deny', ['NetworkPolicy'], ['Pod', 'ResourceQuota'], networkFindings),
    check('Pod Security', ['Namespace'], ['Pod', 'ResourceQuota'], podSecurityFindings),
    check('tolerations', ['Node', 'Pod'], [], tolerationFindings),
    ...[pluginConfigFindings, migConfigFindings, strayMapFindings, misplacedValueFindings].map((run) =>
      check('node configs', [...operator, ...configs], ['Node', ...setup], run),
    ),
    check('declared tenants', [], ['ConfigMap'], stagedFindings),
    ...(against ? driftChecks(view, against) : []),
    ...(readiness
      ? [check('what can be enforced next', ['Node', 'Pod', 'DaemonSet'], [], () => nextStepFindings(view, readiness))]
      : []),
  ];
}

function driftChecks(view: ClusterView, against: Synthesized): Check[] {
  const { model } = against;
  const applied = isApplied(view);
  const notApplied = finding(
    'not-applied',
    [],
    `the cluster has no records and no policies of ${model.settings.name}, so nothing is enforced yet`,
    'deal with the workloads that it would refuse or leave without a node, and apply the manifests',
  );
  return [
    applied
      ? {
          topic: 'declared objects',
          needs: [],
          wants: essentialKinds(against),
          run: () => objectFindings(view, against),
        }
      : { topic: 'declared objects', needs: ['ConfigMap', 'ValidatingAdmissionPolicy'], run: () => [notApplied] },
    {
      topic: "the pools' nodes",
      needs: model.settings.allocation === 'DRA' ? ['Node', 'ResourceSlice'] : ['Node'],
      run: () => nodeFindings(view, model, applied),
    },
    { topic: 'running workloads', needs: ['Pod'], wants: ['Node'], run: () => podFindings(view, model) },
    ...(model.settings.priorityLevels?.some(({ existing }) => existing)
      ? [
          {
            topic: 'priority levels',
            needs: ['PriorityClass' as const],
            run: () => describedLevelFindings(view, model),
          },
        ]
      : []),
    { topic: 'running workloads', needs: ['Pod'], run: () => outlastedLoans(view, model) },
    { topic: 'removed tenants', needs: [], wants: ['Namespace', 'Pod'], run: () => removedTenants(view) },
    { topic: 'removed tenants', needs: [], wants: ['Namespace'], run: () => reusedNames(view, model) },
    { topic: 'withdrawn exceptions', needs: [], run: () => outlivedExceptions(view, against) },
    {
      topic: 'queues',
      needs: hasExternalQueues(model) ? ['ClusterQueue', 'LocalQueue', 'ResourceFlavor'] : [],
      run: () => (view.snapshot.known.has('ResourceFlavor') ? externalQueueFindings(view, model) : []),
    },
    { topic: 'queues', needs: [], run: () => (model.settings.queueing ? kueueConfigFindings(view, model) : []) },
    { topic: 'free volumes', needs: [], run: () => unreservedVolumes(view, model) },
    { topic: 'drains', needs: [], wants: ['Node', 'Pod'], run: () => drainBlockers(view) },
    { topic: 'running workloads', needs: ['DaemonSet'], wants: ['Node'], run: () => daemonSetFindings(view, model) },
  ];
}
