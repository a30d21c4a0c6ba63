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
import { Kind } from '../../live/kinds';
import { Synthesized } from '../../synthesized';
import { drainBlockers, outlivedExceptions, removedTenants } from '../drift/leftovers';
import { nextStepFindings } from '../drift/next-steps';
import { nodeFindings } from '../drift/nodes';
import { essentialKinds, isApplied, objectFindings } from '../drift/objects';
import { Readiness } from '../drift/readiness';
import { daemonSetFindings, podFindings } from '../drift/workloads';
import { AuditFinding, finding } from '../findings';
import { configNamespaces, hasOperatorLabels } from '../stack';
import { ClusterView } from '../view';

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
export function checksFor(view: ClusterView, against?: Synthesized, readiness?: Readiness): Check[] {
  const { snapshot, stack, declared } = view;
  const hasOperator = hasOperatorLabels(snapshot) || snapshot.images.some(({ component }) => component === 'operator');
  const usesDra = declared?.settings.allocation === 'DRA' || view.userPods.some(({ hasClaims }) => hasClaims);
  const operator: Kind[] = hasOperator && declared?.settings.allocation !== 'DRA' ? ['ClusterPolicy'] : [];
  const configs: Kind[] = configNamespaces(stack).length > 0 ? ['ConfigMap'] : [];
  const dra: Kind[] = usesDra ? ['ResourceSlice', 'ResourceClaim'] : [];
  const kueue: Kind[] = snapshot.get('Namespace', 'kueue-system') ? ['ClusterQueue'] : [];
  const setup: Kind[] = ['DaemonSet', ...operator, ...configs];
  const check = (topic: string, needs: Kind[], wants: Kind[], run: (seen: ClusterView) => Iterable<AuditFinding>): Check => (
    { topic, needs, wants, run: () => run(view) }
  );
  return [
    check('sharing', ['Node', 'Pod'], [...setup, ...dra], sharingFindings),
    check('sharing', [], [], plannedSharingFindings),
    check('what nvidia.com/gpu is', ['Node'], setup, disguiseFindings),
    check('unrequested GPUs', [], ['Node', 'Pod', ...operator], exposureFindings),
    check('the toolkit', [], operator, toolkitFindings),
    check('versions', [], ['Pod', ...operator], versionFindings),
    check('quotas', ['ResourceQuota'], ['Node', 'Pod'], quotaFindings),
    check('queues', [], ['Node', ...kueue], queueFindings),
    check('requests', ['Node'], ['Pod'], requestFindings),
    check('advertised resources', ['Node'], [], staleResourceFindings),
    check('default-deny', ['NetworkPolicy'], ['Pod', 'ResourceQuota'], networkFindings),
    check('Pod Security', ['Namespace'], ['Pod', 'ResourceQuota'], podSecurityFindings),
    check('tolerations', ['Node', 'Pod'], [], tolerationFindings),
    ...[pluginConfigFindings, migConfigFindings, strayMapFindings, misplacedValueFindings].map((run) => (
      check('node configs', [...operator, ...configs], ['Node', ...setup], run)
    )),
    check('declared tenants', [], ['ConfigMap'], stagedFindings),
    ...(against ? driftChecks(view, against) : []),
    ...(readiness ? [check('what can be enforced next', ['Node', 'Pod', 'DaemonSet'], [], () => nextStepFindings(view, readiness))] : []),
  ];
}

function driftChecks(view: ClusterView, against: Synthesized): Check[] {
  const { model } = against;
  const applied = isApplied(view);
  const notApplied = finding('not-applied', [], `the cluster has no records and no policies of ${model.settings.name}, so nothing is enforced yet`,
    'deal with the workloads that it would refuse or leave without a node, and apply the manifests');
  return [
    applied
      ? { topic: 'declared objects', needs: [], wants: essentialKinds(against), run: () => objectFindings(view, against) }
      : { topic: 'declared objects', needs: ['ConfigMap', 'ValidatingAdmissionPolicy'], run: () => [notApplied] },
    { topic: 'the pools\' nodes', needs: model.settings.allocation === 'DRA' ? ['Node', 'ResourceSlice'] : ['Node'], run: () => nodeFindings(view, model, applied) },
    { topic: 'running workloads', needs: ['Pod'], wants: ['Node'], run: () => podFindings(view, model) },
    { topic: 'removed tenants', needs: [], wants: ['Namespace', 'Pod'], run: () => removedTenants(view) },
    { topic: 'withdrawn exceptions', needs: [], run: () => outlivedExceptions(view, against) },
    { topic: 'drains', needs: [], wants: ['Node', 'Pod'], run: () => drainBlockers(view) },
    { topic: 'running workloads', needs: ['DaemonSet'], wants: ['Node'], run: () => daemonSetFindings(view, model) },
  ];
}
